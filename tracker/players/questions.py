"""Which questions are a player's own, and how they are put to them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tracker.language.vocabulary import find_command
from tracker.model.action import Action, Meaning
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.expressions import groups_of
from tracker.play.gate import Gate
from tracker.play.history.replay import CORRECTIONS
from tracker.play.own_rolls import EDGES, known_roll
from tracker.play.question import Attempt, Question, is_defence
from tracker.players.items import in_known_words
from tracker.public.phone import Button, PublicQuestion
from tracker.rules.ask import Choice
from tracker.rules.combat.aiming import NOBODY
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.fight import Fight
from tracker.rules.rolls import AGAIN, Roll, read_typed, tidy_typed
from tracker.rules.visibility import as_known_to, public_names

ROLL = "roll"
LARGEST_PAD = 20
LANDED = 2
"""The stage of an attack at which its blow has landed."""


class OwnQuestion(NamedTuple):
    put: PublicQuestion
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
            if not re.fullmatch(r"-?[0-9]{1,6}(\+-?[0-9]{1,6}){0,99}", typed):
                raise Refusal("Give what the dice show, such as 13, with nothing added.")
            try:
                read_typed(typed, self.roll)
            except Refusal as refusal:
                raise Refusal(str(refusal).partition(", or =N")[0].rstrip(".") + ".") from None
        return typed


def _attack_told(fight: Fight, own: Combatant, question: Question) -> str:
    attempt, names = question.attempt, public_names(fight)
    if attempt is None or not isinstance(attempt.gamble, Blow):
        return ""
    weapon = in_known_words(attempt.who.sheet, attempt.gamble.weapon)
    if attempt.who.id == own.id:
        return f"You attack {names.get(attempt.target.id, 'something')} with {weapon}"
    attacker = names.get(attempt.who.id)
    if question.stage == LANDED:
        return f"{attacker}'s {weapon} has hit you" if attacker else "Something has hit you"
    return f"{attacker} attacks you with {weapon}" if attacker else "Something attacks you"


def _trap_told(fight: Fight, own: Combatant, attempt: Attempt | None) -> str:
    if not (attempt and isinstance(attempt.gamble, Check) and attempt.gamble.is_trap):
        return ""
    if attempt.gamble.opposed is None:
        return "You try to save against a trap"
    other = attempt.target if attempt.who.id == own.id else attempt.who
    return f"You are up against {public_names(fight).get(other.id, 'something')}"


def _prompt_for(roll: Roll) -> str:
    if not roll.pairs_for:
        return f"Roll for {roll.step}"
    number = 2 if roll.step.endswith(AGAIN) else 1
    return f"Roll for {roll.step.removesuffix(AGAIN)} with {EDGES[roll.pairs_for]} ({number} of 2)"


def _faces(roll: Roll) -> list[int]:
    """A button for each is quicker than a keyboard, which on some phones has no minus either."""
    low, high = roll.span()
    is_one_number = (
        len(groups_of(roll.expression)) == 1 if roll.expression else len(roll.dice) == 1 or low < 0
    )
    if roll.expression and is_one_number:
        low, high = groups_of(roll.expression)[0].span()
    return list(range(low, high + 1)) if is_one_number and high - low < LARGEST_PAD else []


def _of_roll(
    own: Combatant, roll: Roll | None, about: str = "", is_early: bool = False
) -> OwnQuestion | None:
    if roll is None:
        return None
    formula = in_known_words(own.sheet, roll.formula())
    put = PublicQuestion(_prompt_for(roll), roll.name, formula, about=about, faces=_faces(roll))
    return OwnQuestion(put, roll, is_early=is_early)


def _early_initiative(opened: Gate, own: Combatant, action: Action) -> OwnQuestion | None:
    """Everyone is asked at once, though the rules take their answers one by one."""
    fight = opened.fight
    is_starting = action.meaning and find_command(opened.game, action.meaning.verb).rolls_initiative
    if not is_starting or fight.scene.dice == "auto":
        return None
    is_rolled = own.initiative is not None or any(rolled.who == own.id for rolled in action.rolls.values())
    follows_a_leader = any(who.group == own.group != 0 and who.id < own.id for who in fight.roster)
    roll = fight.game.initiative(fight, own)
    if fight.scene.round or is_rolled or follows_a_leader or roll is None:
        return None
    return _of_roll(own, known_roll(fight, own, own.sheet, Meaning(""), roll, None), is_early=True)


def _of_choice(fight: Fight, own: Combatant, question: Question, choice: Choice) -> OwnQuestion | None:
    names = public_names(fight)
    if choice.names_someone:
        known = {who.label: names[who.id] for who in fight.roster if who.id in names}
        options = [option for option in choice.options if option.key in known]
        buttons = [*(Button(known[option.key], option.detail) for option in options), Button("Nobody")]
        lines = {known[option.key]: f"@{option.key}" for option in options} | {"Nobody": NOBODY}
        return OwnQuestion(PublicQuestion("Your target is gone. Who now?", buttons=buttons), lines=lines)
    if not (is_defence(question.key) and question.attempt and isinstance(question.attempt.gamble, Blow)):
        return None  # Whether something works is the GM's call.
    prompt = _attack_told(fight, own, question)
    buttons = [Button(option.name, in_known_words(own.sheet, option.told)) for option in choice.options]
    lines = {option.name: option.name for option in choice.options}
    return OwnQuestion(PublicQuestion(prompt, buttons=buttons), lines=lines)


def own_question(opened: Gate, own: Combatant) -> OwnQuestion | None:
    fight, question, pending = as_known_to(opened.fight, own), opened.question, opened.state.pending
    if question is None or pending is None:
        return None
    if pending.action.meaning and pending.action.meaning.verb in CORRECTIONS:
        return None
    if question.who is None or question.who.id != own.id:
        return _early_initiative(opened, own, pending.action)
    if question.choice:
        return _of_choice(fight, own, question, question.choice)
    assert question.roll
    meaning, attempt = pending.action.meaning or Meaning(""), question.attempt
    # The question has them as they are by now, with any secret tag that an earlier blow has left.
    roll = known_roll(fight, question.who, own.sheet, meaning, question.roll, attempt)
    return _of_roll(own, roll, _attack_told(fight, own, question) or _trap_told(fight, own, attempt))
