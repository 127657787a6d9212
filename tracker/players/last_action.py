"""What a player is offered and told just after an action of theirs."""

from tracker.language.vocabulary import find_command
from tracker.model.action import step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.players.blind import public_roll
from tracker.players.items import items_named, uses_an_aliased_thing
from tracker.players.sheets import secret_tags, without_secret_tags
from tracker.rules.combat.check import Check
from tracker.rules.commands.who import refer_to
from tracker.rules.rolls import make_roll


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
    latest = {offer.verb: offer for offer in played.offers if offer.who == own.id}
    if latest and _used_an_aliased_thing(opened, played, own):
        return {}
    for offer in latest.values():
        command = find_command(opened.game, offer.verb)
        if command.on_phones and step_of(offer.key) not in secret_tags(own.sheet):
            label = command.on_phones
            if offer.key in played.action.rolls:
                label += f": roll {step_of(offer.key)} again"
            if command.spends:
                left = without_secret_tags(opened.fight.ruleset, own.sheet).stats[command.spends]
                label += f" ({left} left)"
            found[label] = f"{command.name} {refer_to([own])}"
    return found


def rolls_told(opened: Gate, outcome: Outcome, own: Combatant) -> list[str]:
    """What their dice showed, in an action that they made or answered. A check has its sum too."""
    fight, played = outcome.state.fight, outcome.state.past.last
    if not (outcome.lines and played and own.name in (played.author, *played.answered_by)):
        return []
    if played.action.rolls and _used_an_aliased_thing(opened, played, own):
        return []
    checks = [attempt.gamble for attempt in outcome.attempts or () if isinstance(attempt.gamble, Check)]
    sums = {roll.step: roll for check in checks for roll in (check.roll, check.opposed) if roll}
    told = []
    for key, rolled in played.action.rolls.items():
        roll = public_roll(fight, own, sums.get(step_of(key)) or make_roll(step_of(key), ()))
        if roll and rolled.who == own.id:
            shown = sum(rolled.shown)
            if roll.dice:
                told.append(f"{roll.step} {roll.formula(str(shown))} = {shown + roll.bonus}")
            else:
                told.append(f"{roll.step} {shown} on {rolled.dice}")
    return told
