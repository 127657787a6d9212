"""What the players may know, as a filter on the state. Their screens are drawn from this alone."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.log import LogLine
from tracker.model.text import split_number
from tracker.play.open_fight import OpenFight
from tracker.rules import tags
from tracker.rules.fight import Fight
from tracker.rules.tracks import in_words
from tracker.rules.turns import can_act, upcoming

LOOK_BACK = 200
"""How many actions are searched for lines that the players may see."""
MOST_LINES = 30


class Shown(Struct):
    name: str
    side: str
    down: bool
    condition: str
    tracks: dict[str, dict[str, int]]
    tags: list[dict[str, Any]]

    def figures(self, labels: dict[str, str]) -> str:
        return "  ".join(f"{labels[key]} {track['now']}/{track['max']}" for key, track in self.tracks.items())

    def tag_list(self) -> str:
        return ", ".join(f"{tag['name']} {tag['rounds'] or ''}".strip() for tag in self.tags)


class PlayersView(Struct):
    name: str
    game: str
    round: int
    ended: bool
    turn: str | None
    next: str | None
    combatants: list[Shown]
    log: list[str]
    labels: dict[str, str]
    setting: str
    question: None = None

    @property
    def status(self) -> str:
        if self.ended:
            stage = "The fight is over"
        elif self.round:
            stage = f"Round {self.round}"
        else:
            stage = "Get ready"
        return " · ".join(filter(None, (stage, self.setting)))


def public_names(fight: Fight) -> dict[int, str]:
    """Copies are numbered in the order that they were seen, so that no gap gives one away."""
    alike: dict[str, list[Combatant]] = {}
    stems = Counter(split_number(who.name)[0].casefold() for who in fight.combatants.values())
    for who in sorted(fight.combatants.values(), key=lambda who: who.seen):
        if not who.hidden:
            stem = split_number(who.name)[0]
            is_copy = stem.casefold() in fight.scene.copies or stems[stem.casefold()] > 1
            alike.setdefault(stem if is_copy and who.side != "pc" else who.name, []).append(who)
    return {
        who.id: f"{stem} {number}" if len(copies) > 1 else stem
        for stem, copies in alike.items()
        for number, who in enumerate(copies, 1)
    }


def _shown(fight: Fight, who: Combatant, name: str) -> Shown:
    game = fight.game
    tracks = {} if who.side == "event" else {key: fight.track(who, key) for key in game.tracks}
    wounds = [track for key, track in tracks.items() if not game.tracks[key].is_resource]
    worst = min(wounds, key=lambda track: track.now / (track.max or 1), default=None)
    if who.away:
        condition = "fled"
    elif who.down:
        condition = "down"
    else:
        condition = in_words(worst) if worst else ""
    figures = who.side == "pc" or fight.scene.numbers
    return Shown(
        name,
        who.side,
        who.down,
        condition,
        {key: {"now": track.now, "max": track.max} for key, track in tracks.items() if figures},
        [{"name": tag.name, "rounds": tags.rounds_left(fight, tag)} for tag in who.tags],
    )


def _without_a_hidden_turn(fight: Fight) -> Fight:
    """During a hidden foe's turn, the one before seems to go on; at the very start, the next has begun."""
    if fight.current is None or not fight.current.hidden:
        return fight
    shown = fight.copy()
    scene, order, done = shown.scene, fight.scene.order, fight.next_index
    earlier = [(id, scene.round) for id in (*reversed(scene.interrupted), *reversed(order[:done]))]
    earlier += [(id, scene.round - 1) for id in reversed(order) if scene.round > 1]
    later = [(id, scene.round) for id in order[done:]]
    acting = (
        (id, round)
        for id, round in earlier + later
        if not fight.combatants[id].hidden and can_act(fight.combatants[id], round)
    )
    scene.turn, scene.round = next(acting, (None, scene.round))
    scene.interrupted, scene.resume = (), None
    return shown


def _newest_first(opened: OpenFight) -> Iterator[LogLine]:
    for _, played, amended in islice(opened.log(), LOOK_BACK):
        if not amended:
            yield from reversed(played.lines)


def players_view(opened: OpenFight) -> PlayersView:
    fight = opened.fight
    names = public_names(fight)
    log: list[str] = []
    for line in _newest_first(opened):
        if line.public and all(part in names for part in line.public if isinstance(part, int)):
            log.append("".join(names[part] if isinstance(part, int) else part for part in line.public))
            if len(log) == MOST_LINES:
                break
    shown = _without_a_hidden_turn(fight)
    after = upcoming(shown, visible_only=True)
    playing = not fight.scene.ended
    return PlayersView(
        opened.name,
        fight.game.key,
        shown.scene.round,
        fight.scene.ended,
        names[shown.current.id] if shown.current and playing else None,
        names[after[0].id] if after and playing else None,
        [_shown(shown, who, names[who.id]) for who in fight.roster if not who.hidden],
        log[::-1],
        {key: spec.label for key, spec in fight.game.tracks.items()},
        games.of(fight).display.setting(fight),
    )
