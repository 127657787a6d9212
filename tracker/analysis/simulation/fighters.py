"""One combatant in a run: the sheet that they share, their wounds, and the tags that they bear."""

from functools import lru_cache

from tracker.analysis.simulation.shared_sheets import Begun, SharedSheet, SharedSheets
from tracker.model.combatant import Combatant
from tracker.model.scene import Scene
from tracker.model.sheet import Tag
from tracker.rules import dying
from tracker.rules.combat.death_save import Tally
from tracker.rules.fight import Fight
from tracker.rules.sheets.resting import rested
from tracker.rules.sheets.sheet import new_sheet
from tracker.rules.tag_layers import all_layers, by_name
from tracker.rules.tag_stats import follow_tags
from tracker.rules.tags import timeless
from tracker.rules.tracks import is_down, refit
from tracker.rules.turn_loop import SheetRule


class Team:
    def __init__(self) -> None:
        self.fighters: list[Fighter] = []
        self.standing: set[Fighter] = set()
        """Those who are not beaten, counting those who have yet to arrive."""

    def in_play(self) -> "list[Fighter]":
        return [who for who in self.fighters if not who.is_out]


@lru_cache(maxsize=1024)
def _bearing(effects: tuple[Tag, ...]) -> SheetRule:
    return lambda fight, ask, who: follow_tags(fight, ask, fight.change_sheet(who, tags=effects))


@lru_cache(maxsize=4096)
def _stacked(layers: tuple[Tag, ...]) -> tuple[tuple[Tag, ...], SheetRule]:
    """The tags that they make, and the change to a sheet. One change serves, whenever they end."""
    tags = by_name(layers)
    return tags, _bearing(tuple(map(timeless, tags)))


def _begun(scene: Scene, id: int) -> Begun:
    if id == scene.place() or id in scene.holding:
        return "turn"
    return "interruption" if id in (scene.turn, *scene.interrupted) else ""


class Fighter:
    def __init__(self, sheets: SharedSheets, fight: Fight, who: Combatant, team: Team, enemies: Team) -> None:
        self.game, self.team, self.enemies = fight.game, team, enemies
        self.id, self.side, self.joins = who.id, who.side, who.joins
        scene, game = fight.scene, fight.game
        is_out = not fight.is_standing(who) or who.id not in scene.order
        # Someone who is down even after a rest is dead, or has been taken out for good.
        away = who.away or who.id not in scene.order or (who.down and is_down(game, rested(game, who.sheet)))
        if who.side == "event":
            who = Combatant(refit(fight.ruleset, new_sheet(game, who.name)))
        else:
            team.fighters.append(self)
        sheet = sheets.of(who, _begun(scene, self.id))
        tracks = [fight.track(who, name) for name in sheets.duels.tracks]
        left, temp = [track.now for track in tracks], tuple(track.temp for track in tracks)
        tally = None if dying.stability(who.sheet) else dying.tally_of(who.sheet)
        self._first = sheet, left, temp, who.tags, who.down, away, is_out, tally
        self.taken = self.spent = 0
        """Over all runs."""
        self.reset()

    def reset(self) -> None:
        """`is_out` is for anyone who neither strikes nor is struck: the beaten, the absent and events.

        `tally` is of their death saves, and None once they are stable.
        """
        self.sheet, left, self.temp, self.tags, self.down, self.away, self.is_out, self.tally = self._first
        self.left = left.copy()
        self.has_fallen = False
        """In this run. Being down from the start is no fall."""
        self.has_opened = False
        self.target: Fighter | None = None
        self.attackers = 0
        self.sustains: tuple[Fighter, ...] = ()
        """Those with a tag that ends if this one falls."""

    @property
    def stats(self) -> dict[str, int]:
        return self.sheet.who.stats

    def harm(self, track: int, amount: int) -> None:
        if temp := self.temp[track]:
            absorbed = min(temp, amount)
            self.temp = (*self.temp[:track], temp - absorbed, *self.temp[track + 1 :])
            self.taken += absorbed
            amount -= absorbed
        left = self.left[track]
        if amount < left:
            self.left[track] = left - amount
            self.taken += amount
        else:
            self._empty(track, amount - left)
        if self.sheet.feels_wounds:
            self.sheet = self.sheet.wounded(*self.left)

    def _empty(self, track: int, excess: int) -> None:
        self.taken += self.left[track]
        self.left[track] = 0
        if not self.is_out and self.sheet.fatal[track]:
            self.has_fallen, self.down, self.tally = True, self.game.falls_when_emptied, Tally()
            self.away = self.sheet.deadly[track]
            self.go_out()
        if excess and (following := self.sheet.duels.spills[track]):
            self.harm(following, excess)

    def go_out(self) -> None:
        self.is_out = True
        self.team.standing.discard(self)
        if self.target:
            self.target.attackers -= 1
            self.target = None
        self.sheet = self.sheet.after(self.game.leaves_play)
        if self.sustains:
            self.stop_sustaining()

    def stop_sustaining(self) -> None:
        for bearer in self.sustains:
            layers = all_layers(bearer.tags)
            bearer.bear([tag for tag in layers if not (tag.source and tag.source.who == self.id)])
        self.sustains = ()

    def come_in(self) -> None:
        self.is_out = self.down = self.away = False
        self.team.standing.add(self)

    def heal(self, track: int, amount: int) -> None:
        left, sheet = self.left, self.sheet
        left[track] = min(sheet.maxima[track], left[track] + amount)
        if sheet.feels_wounds:
            self.sheet = sheet.wounded(*left)
        if self.is_out and all(now or not fatal for now, fatal in zip(left, sheet.fatal, strict=True)):
            self.come_in()

    def sheet_with(self, tag: Tag) -> SharedSheet:
        """The one that they would have if they gained it."""
        _, change = _stacked((*all_layers(self.tags), tag))
        return self.sheet.after(change)

    def bear(self, layers: list[Tag]) -> None:
        """Their tags become these."""
        was = self.sheet.maxima
        self.tags, change = _stacked(tuple(layers))
        self.sheet = self.sheet.after(change)
        if self.sheet.maxima != was:
            # Wounds stay, but a maximum that falls empties no track.
            changes = zip(self.left, was, self.sheet.maxima, strict=True)
            self.left = [left and max(1, left + now - before) for left, before, now in changes]
