"""What a player is offered just after an action of theirs."""

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.play.gate import Gate
from tracker.players.reports import Recent, known_rolls
from tracker.rules.commands.who import refer_to
from tracker.rules.secret_tags import without_secret_tags


def own_offers(opened: Gate, own: Combatant, recent: list[Recent]) -> dict[str, str]:
    """Each button's label, and its line. They are offered nothing for a roll that they do not know of."""
    if opened.question or not recent or recent[0].played is not opened.last:
        return {}
    played, was_asked = recent[0].played, own.id in recent[0].asked
    steps = {roll.key: roll.step for roll in known_rolls(played.own_rolls, own, was_asked)}
    if not steps or (recent[0].is_held_back and not was_asked):
        return {}
    offers, keys, found = (
        [offer for offer in played.offers if offer.who == own.id],
        list(played.action.rolls),
        {},
    )
    for offer in offers:
        command = find_command(opened.game, offer.verb)
        if not command.on_phones or (offer.key in keys and offer.key not in steps):
            continue
        label, line = command.on_phones, f"{command.name} {refer_to([own])}"
        if offer.key in steps:
            label += f": roll {steps[offer.key]} again"
            if len(offers) > 1:
                line += f" roll={keys.index(offer.key) + 1}"
        if command.spends:
            label += f" ({without_secret_tags(opened.fight.ruleset, own.sheet).stats[command.spends]} left)"
        found[label] = line
    return found
