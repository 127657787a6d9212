"""One combatant in a run: their sheet, their wounds, and the tags that they bear."""

from functools import lru_cache

from tracker.analysis.simulation.best_moves import MoveCache
from tracker.analysis.simulation.shared_sheets import Change, SharedSheet
from tracker.model.combatant import Combatant
from tracker.model.sheet import Tag
from tracker.rules import tag_layers
from tracker.rules.ask import Ask
from tracker.rules.bosses import summons
from tracker.rules.fight import Fight
from tracker.rules.tag_stats import follow_tags
from tracker.rules.tags import timeless


class Team:
    def __init__(self) -> None:
        self.fighters: list[Fighter] = []
        self.standing = 0
        """How many are not beaten, counting those who have yet to arrive."""

    def in_play(self) -> "list[Fighter]":
        return [fighter for fighter in self.fighters if not fighter.is_out]


@lru_cache(maxsize=1024)
def _bearing(layers: tuple[Tag, ...]) -> Change:
    effects = tuple(map(timeless, layers))
    if effects != layers:
        return _bearing(effects)  # One change serves, whenever they end.

    def change(fight: Fight, ask: Ask, who: Combatant) -> None:
        follow_tags(fight, ask, fight.change_sheet(who, tags=tag_layers.by_name(layers)))

    return change


def _leave_play(fight: Fight, ask: Ask, who: Combatant) -> None:
    fight.game.leaves_play(fight, ask, who)


class Fighter:
    __slots__ = (
        *("_first", "attackers", "sheet", "enemies", "has_fallen", "has_opened", "id", "is_here", "is_out"),
        *("is_summoned", "left", "name", "cache", "best", "team", "spent", "sustains", "tags"),
        *("taken", "target", "timers"),
    )

    def __init__(self, cache: MoveCache, fight: Fight, who: Combatant, team: Team, enemies: Team) -> None:
        self.cache, self.id, self.name, self.is_summoned = cache, who.id, who.name, who.is_summoned
        self.team, self.enemies = team, enemies
        team.fighters.append(self)
        sheet = cache.sheets.shared(who, is_in_turn=who.id == fight.scene.turn)
        tracks = [fight.track(who, name) for name in cache.sheets.tracks]
        self._first = sheet, [track.now + track.temp for track in tracks], not fight.is_standing(who)
        self.taken = self.spent = 0
        """Over all runs."""
        self.reset()

    def reset(self) -> None:
        sheet, left, self.is_out = self._first
        self.sheet, self.best = sheet, self.cache[sheet]
        self.left = left.copy()
        self.is_here = True
        self.has_fallen = False
        """In this run. Being down from the start is no fall."""
        self.has_opened = False
        self.target: Fighter | None = None
        self.attackers = 0
        self.tags: tuple[Tag, ...] = ()
        self.timers: tuple[tuple[Fighter, Tag], ...] = ()
        """The tags, on anyone, that end by this fighter's turns."""
        self.sustains: tuple[tuple[Fighter, Tag], ...] = ()
        """Those that end if this fighter falls."""

    def hold(self, sheet: SharedSheet) -> None:
        self.sheet, self.best = sheet, self.cache[sheet]

    def harm(self, track: int, amount: int) -> None:
        left = self.left[track]
        if amount < left:
            self.left[track] = left - amount
            self.taken += amount
            return
        self.left[track] = 0
        self.taken += left
        if not self.is_out and self.sheet.fatal[track]:
            self.has_fallen = True
            self.go_out()

    def go_out(self) -> None:
        self.is_out = True
        self.team.standing -= 1
        if self.target:
            self.target.attackers -= 1
            self.target = None
        self.hold(self.sheet.after(_leave_play))
        for bearer, tag in self.sustains:
            bearer.lose(tag)
        self.sustains = ()

    def come_in(self) -> None:
        self.is_out, self.is_here = False, True
        self.team.standing += 1

    def heal(self, track: int, amount: int) -> None:
        left, sheet = self.left, self.sheet
        left[track] = max(left[track], min(sheet.maxima[track], left[track] + amount))
        if (
            self.is_out
            and self.is_here
            and all(n or not fatal for n, fatal in zip(left, sheet.fatal, strict=True))
        ):
            self.come_in()

    def bears(self, name: str) -> bool:
        return any(tag.name == name for tag in self.tags)

    def sheet_with(self, tag: Tag) -> SharedSheet:
        """The one that they would hold if they gained it."""
        return self._sheet_bearing((*self.tags, tag))

    def _sheet_bearing(self, layers: tuple[Tag, ...]) -> SharedSheet:
        return self.sheet.after(_bearing(layers))

    def gain(self, tag: Tag) -> None:
        self._bear((*self.tags, tag))

    def lose(self, tag: Tag) -> None:
        if tag in self.tags:
            index = self.tags.index(tag)
            self._bear(self.tags[:index] + self.tags[index + 1 :])
        if self.is_summoned and self.is_here and not self.bears(summons.TAG):
            self.is_here = False
            if not self.is_out:
                self.go_out()

    def _bear(self, layers: tuple[Tag, ...]) -> None:
        was = self.sheet.maxima
        self.tags = layers
        self.hold(self._sheet_bearing(layers))
        if self.sheet.maxima != was:
            # Wounds stay, but a maximum that falls empties no track.
            changes = zip(self.left, was, self.sheet.maxima, strict=True)
            self.left = [left and max(1, left + now - before) for left, before, now in changes]
