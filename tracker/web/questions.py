"""Which questions and offers are a player's own, and how they are put to them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from tracker.language.vocabulary import find_command
from tracker.model.action import Action, step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.play.gate import Gate
from tracker.play.history.deeds import CORRECTIONS
from tracker.play.outcome import Outcome
from tracker.play.question import Question, is_defence
from tracker.rules.ask import Choice
from tracker.rules.combat.aiming import NOBODY
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll, read_typed, tidy_typed
from tracker.rules.tag_layers import layers
from tracker.rules.visibility import public_names
from tracker.web.blind import public_roll
from tracker.web.moves import Button

ROLL = "roll"


class Put(Struct):
    """A question as the page shows it: a roll if it has dice, and otherwise a choice."""

    prompt: str
    dice: str = ""
    formula: str = ""
    buttons: list[Button] = []
    about: str = ""
    """The attack that a roll belongs to."""


class Own(NamedTuple):
    put: Put
    roll: Roll | None = None
    lines: Mapping[str, str] = {}
    """For each button, what it says to the gate."""
    is_early: bool = False
    """It is their initiative, and the rules have yet to come to them."""

    def line_for(self, answer: str) -> str:
        if self.roll is None:
            if answer not in self.lines:
                raise Refusal("That is not one of the choices.")
            return self.lines[answer]
        typed = tidy_typed(answer)
        if typed != ROLL:
            if not re.fullmatch(r"[0-9]{1,6}(\+[0-9]{1,6}){0,99}", typed):
                raise Refusal("Give what the dice show, such as 13, with nothing added.")
            try:
                read_typed(typed, self.roll)
            except Refusal as refusal:
                raise Refusal(str(refusal).partition(", or =N")[0].rstrip(".") + ".") from None
        return typed


def _attack_told(fight: Fight, own: Combatant, question: Question) -> str:
    stake, names = question.stake, public_names(fight)
    if stake is None or not isinstance(stake.gamble, Blow):
        return ""
    if stake.who.id == own.id:
        return f"You attack {names.get(stake.target.id, 'something')} with {stake.gamble.weapon}"
    attacker = names.get(stake.who.id)
    return f"{attacker} attacks you with {stake.gamble.weapon}" if attacker else "Something attacks you"


def _of_roll(fight: Fight, own: Combatant, roll: Roll, about: str = "", is_early: bool = False) -> Own | None:
    shown = public_roll(fight, own, roll)
    if shown is None:
        return None
    return Own(
        Put(f"Roll for {shown.step}", shown.name, shown.formula(), about=about), shown, is_early=is_early
    )


def _early_initiative(opened: Gate, own: Combatant) -> Own | None:
    """Everyone is asked at once, though the rules take their answers one by one."""
    fight, question, pending = opened.fight, opened.question, opened.state.pending
    if not (question and pending and pending.action.line.startswith("start")) or fight.scene.dice == "auto":
        return None
    is_rolled = own.initiative is not None or any(
        rolled.who == own.id for rolled in pending.action.rolls.values()
    )
    follows_a_leader = any(who.group == own.group != 0 and who.id < own.id for who in fight.roster)
    roll = fight.game.initiative(fight, own)
    if fight.scene.round or is_rolled or follows_a_leader or roll is None:
        return None
    return _of_roll(fight, own, roll, is_early=True)


def _of_choice(fight: Fight, own: Combatant, question: Question, choice: Choice) -> Own | None:
    names = public_names(fight)
    if choice.names_someone:
        labels = {option.key for option in choice.options}
        lines = {
            names[who.id]: f"@{who.label}" for who in fight.roster if who.id in names and who.label in labels
        }
        lines["Nobody"] = NOBODY
        return Own(Put("Your target is gone. Who now?", buttons=[*map(Button, lines)]), lines=lines)
    if not (is_defence(question.key) and question.stake and isinstance(question.stake.gamble, Blow)):
        return None  # Whether something works is the GM's call.
    prompt = _attack_told(fight, own, question)
    buttons = [Button(option.name, option.told) for option in choice.options]
    return Own(Put(prompt, buttons=buttons), lines={option.name: option.name for option in choice.options})


def _names_the_hidden(fight: Fight, action: Action) -> bool:
    named = action.meaning.people.values() if action.meaning else ()
    return any(fight.combatants[id].hidden for ids in named for id in ids if id in fight.combatants)


def own_question(opened: Gate, own: Combatant) -> Own | None:
    fight, question, pending = opened.fight, opened.question, opened.state.pending
    if question is None or pending is None or pending.action.line.startswith(CORRECTIONS):
        return None
    if question.who is None or question.who.id != own.id:
        return _early_initiative(opened, own)
    if question.stake is None and _names_the_hidden(fight, pending.action):
        return None  # Such as damage dealt to a hidden foe on their turn.
    if question.choice:
        return _of_choice(fight, own, question, question.choice)
    return _of_roll(fight, own, question.roll, _attack_told(fight, own, question)) if question.roll else None


def _knows_of(played: Played, own: Combatant) -> bool:
    """A check that the GM made for them in private is not theirs to hear of."""
    return own.name in (played.author, *played.answered_by) or any(
        own.id in line.public for line in played.lines
    )


def own_offers(opened: Gate, own: Combatant) -> dict[str, str]:
    """Each button's label, and its line."""
    played, found = opened.last, {}
    if played is None or opened.question or not _knows_of(played, own):
        return {}
    latest = {offer.verb: offer for offer in played.offers if offer.who == own.id}
    for offer in latest.values():
        command = find_command(opened.game, offer.verb)
        is_a_secrets = any(
            layer.secret and layer.name == step_of(offer.key) for tag in own.tags for layer in layers(tag)
        )
        if command.on_phones and not is_a_secrets:
            about = f": roll {step_of(offer.key)} again" if offer.key in played.action.rolls else ""
            found[command.on_phones + about] = f"{command.name} {refer_to([own])}"
    return found


def rolls_told(outcome: Outcome, own: Combatant) -> list[str]:
    """What their dice showed, in an action that they made or answered. A check has its sum too."""
    fight, played = outcome.state.fight, outcome.state.past.last
    if not (outcome.lines and played and own.name in (played.author, *played.answered_by)):
        return []
    checks = [stake.gamble for stake in outcome.stakes or () if isinstance(stake.gamble, Check)]
    sums = {roll.step: roll for check in checks for roll in (check.roll, check.opposed) if roll}
    told = []
    for key, rolled in played.action.rolls.items():
        roll = public_roll(fight, own, sums.get(step_of(key)) or make_roll(step_of(key), ()))
        if roll and rolled.who == own.id:
            shown = sum(rolled.shown)
            working = (
                f"{roll.formula(str(shown))} = {shown + roll.bonus}"
                if roll.dice
                else f"{rolled.dice}[{shown}]"
            )
            told.append(f"{roll.step} {working}")
    return told
