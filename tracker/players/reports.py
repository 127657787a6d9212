"""What has just happened to one character, from the record of the action."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.language.vocabulary import find_command
from tracker.model.action import Action, OwnRoll
from tracker.model.combatant import Combatant
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.play.gate import Gate
from tracker.play.history.replay import CORRECTIONS
from tracker.players.fights import MOST_LINES, spelled
from tracker.players.items import in_known_words
from tracker.players.visible import VisibleFight
from tracker.public.phone import PublicRoll, Report


class Recent(NamedTuple):
    """An action that could still be news."""

    played: Played
    asked: set[int]
    """Those whose players were asked for a roll in it, or in an earlier version of it."""
    put: set[str]
    """The keys of the rolls that were asked for, likewise."""
    is_held_back: bool
    is_old: bool
    """The players have been told of something since."""


def recent_actions(opened: Gate, visible: VisibleFight) -> list[Recent]:
    """Newest first. How far back they go depends on nothing that is secret."""
    found: list[Recent] = []
    told = 0
    for number, played, amended in opened.log():
        asked = {roll.who for roll in played.own_rolls if roll.is_asked}
        put = {roll.key for roll in played.own_rolls if roll.was_put}
        if amended:
            found[-1].asked.update(asked)
            found[-1].put.update(put)
            continue
        if told >= MOST_LINES or played.round < visible.fight.scene.round - 1:
            break
        found.append(Recent(played, asked, put, number in visible.held_back, is_old=told > 0))
        if played.round and number not in visible.held_back:
            told += sum(1 for line in played.lines if line.public and spelled(line.public, visible.names))
    return found


def _is_their_deed(opened: Gate, action: Action, own: Combatant) -> bool:
    meaning = action.meaning
    if meaning is None or own.id not in (meaning.actor, *meaning.strikers):
        return False
    return find_command(opened.game, meaning.verb).uses_turn


def _told(lines: Sequence[LogLine], own: Combatant, names: dict[int, str], in_full: bool) -> Iterator[str]:
    """Of their own deed they hear all that came of it, and of any other, what names them."""
    for line in lines:
        parts = line.aside if own.id in line.aside else line.public
        if (in_full or own.id in parts) and (text := spelled(parts, names)):
            yield text


def _shown(rolls: Iterable[OwnRoll], own: Combatant, put: Container[str] = ()) -> list[PublicRoll]:
    """Of dice that a secret tag changed, and that they were not asked for, they get only the verdict."""
    shown = []
    for roll in rolls:
        step = ", ".join(filter(None, (roll.step, roll.edge)))
        if not roll.has_secret_dice or roll.was_put or roll.key in put:
            working = in_known_words(own.sheet, roll.working)
            shown.append(PublicRoll(step, working, roll.total, roll.is_partial, roll.counts, roll.verdict))
        elif roll.counts:
            shown.append(PublicRoll(step, "", None, False, True, roll.verdict))
    return shown


def known_rolls(rolls: Iterable[OwnRoll], own: Combatant, was_asked: bool) -> list[OwnRoll]:
    return [roll for roll in rolls if roll.who == own.id and (was_asked or not roll.is_private)]


def _of_open_action(opened: Gate, own: Combatant, names: dict[int, str], is_asked: bool) -> Report | None:
    """Its lines stand only if it is finished, so they are told only to one who has a hand in it."""
    question, pending = opened.question, opened.state.pending
    if question is None or pending is None or pending.action.line.partition(" ")[0] in CORRECTIONS:
        return None
    rolls = known_rolls(question.own_rolls, own, is_asked)
    if not (is_asked or any(roll.is_asked for roll in rolls)):
        return None
    lines = list(_told(question.lines, own, names, _is_their_deed(opened, pending.action, own)))
    return Report(lines, _shown(rolls, own)) if lines or rolls else None


def _of_finished_action(opened: Gate, own: Combatant, names: dict[int, str], each: Recent) -> Report | None:
    played, was_asked = each.played, own.id in each.asked
    if each.is_held_back and not was_asked:
        return None
    rolls, lines = known_rolls(played.own_rolls, own, was_asked), []
    if played.round or played.author == own.name:
        lines = list(_told(played.lines, own, names, _is_their_deed(opened, played.action, own)))
    return Report(lines, _shown(rolls, own, each.put), each.is_old) if lines or rolls else None


def own_report(
    opened: Gate, own: Combatant, names: dict[int, str], recent: list[Recent], is_asked: bool
) -> Report | None:
    """While they are asked something new, no older roll is shown beside it."""
    if report := _of_open_action(opened, own, names, is_asked):
        return report
    for each in recent:
        if report := _of_finished_action(opened, own, names, each):
            if not is_asked:
                return report
            return Report(report.lines, [], is_old=True) if report.lines else None
    return None
