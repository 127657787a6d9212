"""The course of an attack, from the first roll to the wounds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.combat.kinds import Damage
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import seen_as
from tracker.rules.tracks import harm


class Struck(NamedTuple):
    """How one blow went."""

    attacker: Combatant
    target: Combatant
    blow: Blow
    defence: str
    degree: int


Aftermath = Callable[[Fight, Ask, Struck], None]


def resolve(
    fight: Fight,
    ask: Ask,
    attacker: Combatant,
    blows: Sequence[tuple[Combatant, Blow]],
    aftermath: Aftermath | None = None,
) -> list[Combatant]:
    """Each target defends in turn; then a damage roll serves all whom it fits. Returns who was hit."""
    first = ask.declare(attacker, blows)
    if not ask.plays_out:
        return []
    several = len(blows) > 1
    landed, backlashes = [], []
    for attempt, (target, blow) in enumerate(blows, first):
        ask.about(attacker, target, attempt)
        ask.stage = 0
        attack_total = blow.roll_attack(ask)
        defence, degree = NO_DEFENCE, 0
        if attack_total is not None:
            ask.stage = 1
            defence = NO_DEFENCE if blow.is_certain(attack_total) else ask.defend(blow, attack_total)
            degree = blow.contest(ask, attack_total, defence)
        if backlash := blow.backlash(degree):
            backlashes.append((attempt, target, blow.track, backlash))
        if degree > 0:
            ask.stage = 2
            soak = blow.landed(degree).soak(ask) if several else 0
            landed.append((attempt, target, blow, defence, degree, soak))
        ask.note(blow.headline(degree), attacker, target, blow.weapon, tone=blow.tone(degree))
        ask.tell(blow.told(degree), attacker, target, seen_as(attacker.sheet, blow.weapon))
        if degree <= 0 and aftermath and blow.has_aftermath:
            aftermath(fight, ask, Struck(attacker, target, blow, defence, degree))
    ask.stage = 2
    powers: dict[Damage | None, tuple[int, ...]] = {}
    for attempt, target, blow, defence, degree, soak in landed:
        wounding = blow.landed(degree)
        is_rolled = wounding.dealt in powers
        if not is_rolled:
            ask.about(attacker, target, attempt if powers else -first)
            powers[wounding.dealt] = wounding.power(ask)
        power = powers[wounding.dealt]
        ask.about(attacker, target, attempt)
        if not several:
            soak = wounding.soak(ask)
        elif sum(power) and is_rolled:
            ask.say("damage {}", sum(power))
        if not blow.harmless:
            harm(fight, ask, target, blow.track, wounding.damage(ask, degree, power, soak), attacker)
        if tag := blow.tag_at(degree):
            tags.inflict(fight, ask, target, tag)
        if aftermath and blow.has_aftermath:
            aftermath(fight, ask, Struck(attacker, target, blow, defence, degree))
    for attempt, target, track, backlash in backlashes:
        ask.about(attacker, target, attempt)
        harm(fight, ask, attacker, track, max(0, ask.roll(backlash)), target)
    return [target for _, target, *_ in landed]
