"""Making the players' version of a fight."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from tracker import games
from tracker.library.campaign.outcome import outcome_of
from tracker.model.combatant import Combatant
from tracker.model.sheet import TOP, Tag
from tracker.play.gate import Gate
from tracker.players.visible import VisibleFight, visible_fight
from tracker.public.fight import Gauge, PublicCombatant, PublicFight, PublicTag, Recap
from tracker.rules import tags
from tracker.rules.fight import Fight
from tracker.rules.secret_tags import without_secret_tags
from tracker.rules.tag_layers import not_secret
from tracker.rules.tracks import fallen_word, in_words
from tracker.rules.turns import upcoming
from tracker.rules.visibility import shows_figures

MOST_LINES = 30
UNNAMED = "The party"
"""In place of the name of a fight that has not started."""


def public_combatant(fight: Fight, who: Combatant, name: str) -> PublicCombatant:
    game, who = fight.game, replace(who, sheet=without_secret_tags(fight.ruleset, who.sheet))
    tracks = {} if who.side == "event" else {key: fight.track(who, key) for key in game.tracks}
    wounds = [track for key, track in tracks.items() if track.max and not game.tracks[key].is_resource]
    worst = min(wounds, key=lambda track: track.now / (track.max or 1), default=None)
    if who.away:
        condition = "fled"
    elif who.down:
        condition = fallen_word(who)
    elif game.is_beaten(fight, who):
        condition = game.emptied_word
    else:
        condition = in_words(worst) if worst else ""
    figures = shows_figures(fight, who)
    return PublicCombatant(
        name,
        who.side,
        who.down,
        condition,
        {key: Gauge(track.now, track.max) for key, track in tracks.items() if figures},
        [PublicTag(tag.name, _rounds_left(fight, tag)) for tag in not_secret(who.sheet)],
    )


def _rounds_left(fight: Fight, tag: Tag) -> int | None:
    """One that ends at a hidden foe's place is counted from the place before, as their turn is."""
    order = fight.scene.order
    if tag.ends == "place" and tag.anchor in order and fight.combatants[tag.anchor].hidden:
        earlier = [id for id in order[: order.index(tag.anchor)] if not fight.combatants[id].hidden]
        tag = replace(tag, anchor=earlier[-1] if earlier else TOP)
    return tags.rounds_left(fight, tag)


def spelled(parts: Sequence[str | int], names: dict[int, str]) -> str:
    """A line of the log for the players. It is empty if it names anyone whom they do not know."""
    if any(isinstance(part, int) and part not in names for part in parts):
        return ""
    return "".join(names[part] if isinstance(part, int) else part for part in parts)


def _told_lines(opened: Gate, visible: VisibleFight) -> Iterator[tuple[int, str]]:
    """The log as the players have it, newest first, each line with its round."""
    names = visible.names
    for number, played, amended in opened.log():
        if amended or number in visible.held_back:
            continue
        round = played.round
        for line in reversed(played.lines):
            if round and (text := spelled(line.public, names)):
                yield round, text
            if line.tone == "round":
                round -= 1


def public_fight(opened: Gate, visible: VisibleFight | None = None) -> PublicFight:
    visible = visible or visible_fight(opened)
    fight, names = visible.fight, visible.names
    scene, after = fight.scene, upcoming(fight, visible_only=True)
    has_started, is_playing = bool(scene.round), not scene.ended
    log = [text for _, text in islice(_told_lines(opened, visible), MOST_LINES)] if has_started else []
    return PublicFight(
        name=opened.name if has_started else UNNAMED,
        game=fight.game.key,
        round=scene.round,
        ended=scene.ended,
        turn=names[fight.current.id] if fight.current and is_playing else None,
        next=names[after[0].id] if after and is_playing else None,
        combatants=[public_combatant(fight, who, names[who.id]) for who in fight.roster if who.id in names],
        log=log[::-1],
        labels={key: spec.label for key, spec in fight.game.tracks.items()},
        setting=games.of(fight).display.scene_label(fight) if has_started else "",
    )


def public_recap(opened: Gate) -> Recap:
    """This alone reads the whole log."""
    visible = visible_fight(opened)
    fight = visible.fight
    # A round that opens with a hidden turn has not begun, for all that the players know.
    log = [(min(round, fight.scene.round), text) for round, text in _told_lines(opened, visible)]
    outcome = outcome_of(fight) if fight.scene.ended else ""
    return Recap(public_fight(opened, visible), fight.game.title, outcome, log[::-1])
