"""What the players may know, as a filter on the state. Their screens are drawn from this alone."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import TOP, Combatant, Tag
from tracker.model.history import Played
from tracker.play.gate import Gate
from tracker.play.history.patches import take_back
from tracker.rules import tags
from tracker.rules.fight import Fight
from tracker.rules.tag_layers import not_secret
from tracker.rules.tracks import in_words
from tracker.rules.turns import upcoming
from tracker.rules.visibility import as_known_to, public_names, shows_figures, without_secrets

MOST_LINES = 30
UNNAMED = "The party"
"""In place of the name of a fight that has not started."""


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


def _shown_as(fight: Fight, who: Combatant, name: str) -> Shown:
    game, who = fight.game, without_secrets(fight, who)
    tracks = {} if who.side == "event" else {key: fight.track(who, key) for key in game.tracks}
    wounds = [track for key, track in tracks.items() if not game.tracks[key].is_resource]
    worst = min(wounds, key=lambda track: track.now / (track.max or 1), default=None)
    if who.away:
        condition = "fled"
    elif who.down:
        condition = "down"
    elif game.is_beaten(fight, who):
        condition = game.emptied_word
    else:
        condition = in_words(worst) if worst else ""
    figures = shows_figures(fight, who)
    return Shown(
        name,
        who.side,
        who.down,
        condition,
        {key: {"now": track.now, "max": track.max} for key, track in tracks.items() if figures},
        [{"name": tag.name, "rounds": _rounds_left(fight, tag)} for tag in not_secret(who)],
    )


def _rounds_left(fight: Fight, tag: Tag) -> int | None:
    """One that ends at a hidden foe's place is counted from the place before, as their turn is."""
    order = fight.scene.order
    if tag.ends == "place" and tag.anchor in order and fight.combatants[tag.anchor].hidden:
        earlier = [id for id in order[: order.index(tag.anchor)] if not fight.combatants[id].hidden]
        tag = replace(tag, anchor=earlier[-1] if earlier else TOP)
    return tags.rounds_left(fight, tag)


class Seeming(NamedTuple):
    """The fight with no sign of a hidden foe's turn."""

    fight: Fight
    names: dict[int, str]
    """Of those who are known."""
    held_back: Collection[int] = ()
    """The actions that passed the turn to a hidden foe, by number. What they did is not shown yet."""


def _last_open_turn(opened: Gate, fight: Fight) -> tuple[int, int, dict[int, Played]] | None:
    """Whose turn the players last saw begin, its round, and each `next` since then, newest first."""
    turn, round, passes = fight.scene.turn, fight.scene.round, {}
    for number, played, _ in opened.log():
        turn, round = played.before.scene.get("turn", turn), played.before.scene.get("round", round)
        if not (round and isinstance(round, int) and isinstance(turn, int | None)):
            return None
        if played.action.line.partition(" ")[0] == "next" and not fight.scene.ended:
            passes[number] = played
        if turn and turn in fight.scene.order and not fight.combatants[turn].hidden:
            return turn, round, passes
    return None


def as_it_seems(opened: Gate, viewer: Combatant | None = None) -> Seeming:
    """During a hidden foe's turn, the one before seems to go on; at the very start, the next has begun."""
    fight = as_known_to(opened.fight, viewer)
    names = public_names(fight)
    if fight.current is None or not fight.current.hidden:
        return Seeming(fight, names)
    shown, passes = fight.copy(), dict[int, Played]()
    scene = shown.scene
    if last := _last_open_turn(opened, fight):
        scene.turn, scene.round, passes = last
    elif first := upcoming(fight, visible_only=True):
        scene.turn, scene.round = first[0].id, first[1]
    else:
        scene.turn = None
    scene.interrupted, scene.resume = (), None
    for played in passes.values():
        take_back(shown, played)
    return Seeming(shown, names, passes.keys())


def told_lines(opened: Gate, seeming: Seeming) -> Iterator[tuple[int, str]]:
    """The log as the players have it, newest first, each line with its round."""
    names = seeming.names
    for number, played, amended in opened.log():
        if amended or number in seeming.held_back:
            continue
        round = played.round
        for line in reversed(played.lines):
            named = [part for part in line.public if isinstance(part, int)]
            if round and line.public and all(id in names for id in named):
                yield round, "".join(names[part] if isinstance(part, int) else part for part in line.public)
            if line.tone == "round":
                round -= 1


def players_view(opened: Gate, seeming: Seeming | None = None) -> PlayersView:
    seeming = seeming or as_it_seems(opened)
    fight, names = seeming.fight, seeming.names
    scene, after = fight.scene, upcoming(fight, visible_only=True)
    has_started, is_playing = bool(scene.round), not scene.ended
    log = [text for _, text in islice(told_lines(opened, seeming), MOST_LINES)] if has_started else []
    return PlayersView(
        name=opened.name if has_started else UNNAMED,
        game=fight.game.key,
        round=scene.round,
        ended=scene.ended,
        turn=names[fight.current.id] if fight.current and is_playing else None,
        next=names[after[0].id] if after and is_playing else None,
        combatants=[_shown_as(fight, who, names[who.id]) for who in fight.roster if who.id in names],
        log=log[::-1],
        labels={key: spec.label for key, spec in fight.game.tracks.items()},
        setting=games.of(fight).display.setting(fight) if has_started else "",
    )
