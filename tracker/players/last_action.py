"""What a player is offered and told just after an action of theirs."""

from tracker.language.vocabulary import find_command
from tracker.model.action import Action, step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.players.blind import public_roll
from tracker.players.items import items_named, uses_an_aliased_thing
from tracker.players.roll_names import WHICH_COUNTS, step_told
from tracker.players.sheets import secret_steps, without_secret_tags
from tracker.rules.combat.check import Check
from tracker.rules.commands.who import refer_to
from tracker.rules.rolls import AGAIN, make_roll


def _knows_of(played: Played, own: Combatant) -> bool:
    """A check that the GM made for them in private is not theirs to hear of."""
    return own.name in (played.author, *played.answered_by) or any(
        own.id in line.public for line in played.lines
    )


def _used_an_aliased_thing(opened: Gate, played: Played, own: Combatant) -> bool:
    if played.action.meaning and played.action.meaning.attempt_ids:
        return False  # An attack or a check.
    if items_named(played.action) - {item.name for item in own.items}:
        # It may have been used up.
        try:
            own = opened.engine.before_last_action(opened.state).combatants.get(own.id, own)
        except Refusal:
            return True
    return uses_an_aliased_thing(own.sheet, played.action)


def own_offers(opened: Gate, own: Combatant) -> dict[str, str]:
    """Each button's label, and its line."""
    played, found = opened.last, {}
    if played is None or opened.question or not _knows_of(played, own):
        return {}
    offers = [offer for offer in played.offers if offer.who == own.id]
    if offers and _used_an_aliased_thing(opened, played, own):
        return {}
    keys = list(played.action.rolls)
    for offer in offers:
        command = find_command(opened.game, offer.verb)
        if command.on_phones and step_of(offer.key) not in secret_steps(own.sheet):
            label, line = command.on_phones, f"{command.name} {refer_to([own])}"
            if offer.key in keys:
                step = step_told(own.sheet, played.action, step_of(offer.key))
                label += f": roll {step.removesuffix(AGAIN)} again"
                if len(offers) > 1:
                    line += f" roll={keys.index(offer.key) + 1}"
            if command.spends:
                left = without_secret_tags(opened.fight.ruleset, own.sheet).stats[command.spends]
                label += f" ({left} left)"
            found[label] = line
    return found


def _roll_told(outcome: Outcome, action: Action, own: Combatant, key: str) -> str | None:
    attempt = next((each for each in outcome.attempts or () if each.owns(key)), None)
    is_check = attempt is not None and isinstance(attempt.gamble, Check)
    roller = own
    if attempt and is_check:  # As they were then, without any tag that failing has brought.
        roller = attempt.who if attempt.who.id == own.id else attempt.target
    roll = public_roll(outcome.state.fight, roller, outcome.asked.get(key) or make_roll(step_of(key), ()))
    if roll is None:
        return None
    step, rolled = step_told(own.sheet, action, roll.step, attempt), action.rolls[key]
    shown = sum(rolled.shown)
    if is_check:
        return f"{step} {roll.formula(str(shown))} = {shown + roll.bonus}"
    return f"{step} {shown} on {rolled.dice}"


def rolls_told(opened: Gate, outcome: Outcome, own: Combatant) -> list[str]:
    """What their dice showed, in an action that they made or answered. A check has its sum too."""
    played = outcome.state.past.last
    if not (outcome.lines and played and own.name in (played.author, *played.answered_by)):
        return []
    if played.action.rolls and _used_an_aliased_thing(opened, played, own):
        return []
    told = []
    for key, rolled in played.action.rolls.items():
        if rolled.who == own.id and (text := _roll_told(outcome, played.action, own, key)):
            told.append(text)
            if (roll := outcome.asked.get(key)) and roll.pairs_for and roll.step.endswith(AGAIN):
                told.append(WHICH_COUNTS[roll.pairs_for])
    return told
