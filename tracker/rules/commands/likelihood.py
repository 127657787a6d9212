"""How likely a command is to be wanted with someone just now. The menu on Enter is in that order."""

from collections.abc import Callable

from tracker.model.combatant import Combatant
from tracker.rules.combat.aiming import are_enemies, is_one_side_left, on_side
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import is_dead

NEVER, SELDOM, SOMETIMES, OFTEN, NOW, FIRST = range(6)
Likelihood = Callable[[Fight, Combatant], int]


def always(how_likely: int) -> Likelihood:
    return lambda _, __: how_likely


def if_they(test: Callable[[Combatant], object], how_likely: int) -> Likelihood:
    return lambda _, who: how_likely if test(who) else NEVER


def in_play(fight: Fight) -> bool:
    return bool(fight.scene.round) and not fight.scene.ended


def on_their_turn(how_likely: int) -> Likelihood:
    return lambda fight, who: how_likely if in_play(fight) and who is fight.current else NEVER


def of_an_attack(fight: Fight, who: Combatant) -> int:
    """By them, on their turn; or on them, by an enemy whose turn it is. The beaten seldom fight on."""
    actor = fight.current
    is_a_target = actor and who.tracks and are_enemies(actor, who) and fight.is_standing(who)
    if not (actor and in_play(fight) and (who is actor or is_a_target)) or is_one_side_left(fight):
        return NEVER
    is_a_caster = actor.owned("spell") and not actor.owned("weapon")
    return NOW if fight.is_standing(actor) and not is_a_caster else OFTEN


def of_healing(fight: Fight, who: Combatant) -> int:
    if is_dead(who.sheet) or not any(track.lost for track in who.tracks.values()):
        return NEVER
    return SOMETIMES if who.side == "foe" else NOW if who.down else OFTEN


def of_an_interruption(fight: Fight, who: Combatant) -> int:
    if who is fight.current or who.down or who.away:
        return NEVER
    return NOW if who.id in fight.scene.holding else SELDOM


def once_it_is_decided(fight: Fight, _: Combatant) -> int:
    if fight.scene.ended:
        return NOW
    return FIRST if fight.scene.round and is_one_side_left(fight) else SELDOM


def between_fights(fight: Fight, _: Combatant) -> int:
    return SELDOM if in_play(fight) else OFTEN


def of_adding(fight: Fight, who: Combatant) -> int:
    lacks_foes = not (fight.scene.round or fight.scene.between_fights or any(on_side(fight, True)))
    return FIRST if lacks_foes else between_fights(fight, who)


def while_a_side_is_missing(is_foe: bool) -> Likelihood:
    """Before the fight starts."""
    return lambda fight, _: NEVER if fight.scene.round or any(on_side(fight, is_foe)) else FIRST
