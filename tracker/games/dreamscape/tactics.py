"""DreamScape's own moves in the simulator: reloading, spells with their mods, and luck."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean

import msgspec
from msgspec.structs import replace

from tracker.games.dreamscape.attack import MISSED, Attack, attack_with, sustained_by
from tracker.games.dreamscape.commands import reload_once
from tracker.games.dreamscape.sheet import MODIFIER, SPELL, STATS, expression_roll, pools
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.casting import Caster, end_spell
from tracker.games.dreamscape.spells.changes import with_mod
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item, Sheet, with_stats
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient
from tracker.rules.bosses import uses
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Variant
from tracker.rules.contract.rules import Rules
from tracker.rules.contract.tactics import Move, SecondThought, Tactics, WeaponAttack, purpose_of
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item

MOST_CASTINGS = 10
"""In one turn. It bounds the work for a caster whose allowance is huge."""


class ShootOrReload(WeaponAttack):
    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> bool:
        weapon = owned_item(who.sheet, "weapon", self.variant.weapon)
        if weapon and weapon.stats.get("unloaded"):
            reload_once(fight, ask, who, weapon)
            return False
        return super().pay(fight, ask, who)


class _Payer(Caster):
    """It stops short of the effect, which the simulator applies."""

    ignitions = 0

    def summoned(self, spell: Item) -> None:
        return None

    def take_effect(self, spell: Item, struck: list[Combatant]) -> None:
        self.ignitions += 1


def _allowances(fight: Fight, who: Combatant) -> list[int]:
    """What they may have to invest on this turn, each as likely as the next."""
    if (left := budgets.allowance(fight, who)) is not None:
        return [left]
    roll = budgets.allowance_roll(who.stats["per"])
    least, most = roll.span()
    return [min(shown + roll.bonus, who.tracks["mp"].now) for shown in range(least, most + 1)]


def _castings(who: Combatant, spell: Item, mana: int) -> int:
    """How many that much mana would see through, within their pools and its uses."""
    limits = [who.stats.get(key, 0) // cost for key, cost in pools(spell).items() if cost]
    known = active.original(who, spell)
    if known and "uses" in known.stats:
        limits.append(uses.remaining(known))
    return min([mana // spell.stats["cost"], MOST_CASTINGS, *limits])


def _can_finish(payer: _Payer, spell: Item) -> bool:
    """Whether another copy could be started and would ignite on this turn."""
    fight, who = payer.fight, payer.who
    can_pay = _castings(who, spell, budgets.allowance(fight, who) or 0) > 0
    return can_pay and budgets.fits(fight, who, spell.stats["complexity"])


class Spellwork(Move):
    def __init__(self, fight: Fight, who: Combatant, spell: Item) -> None:
        known = active.as_known(spell)
        super().__init__(msgspec.json.encode(known))
        self.spell, self.purpose, self.is_begun = spell, purpose_of(spell), spell.kind == active.ACTIVE
        if self.purpose == "help" and active.is_hostile(spell):
            self.purpose = "hinder"
        self.buildup = budgets.buildup(fight, who, spell)
        self.tag = tags.tag_from(spell, sustained_by(who, spell))
        self.track, self.summons = "hp", spell.traits.get("summons", "")
        if "heal" in spell.traits:
            self.healing = expression_roll("healing", spell.traits["heal"], who)
        if self.purpose == "harm" and "sustained" not in spell.stats:
            self.repeat_cost = spell.stats["cost"]
        if self.repeat_cost and not self.is_begun:
            self.times = fmean(max(1, _castings(who, spell, mana)) for mana in _allowances(fight, who))

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> int:
        for spell in active.unfinished(who):
            if budgets.shortfall(who, spell) and "lit" not in spell.stats:
                end_spell(fight, ask, who, spell, "dropped")
        payer = _Payer(Args(fight), ask, who)
        payer.roll_allowance_if_yet_to()
        spell = self.spell if self.is_begun else payer.start(self.spell, [])
        if active.needed(spell) and budgets.allowance(fight, payer.who):
            payer.invest(spell)
        else:
            payer.progress(spell)
        again = active.as_known(self.spell)
        while self.repeat_cost and 0 < payer.ignitions < MOST_CASTINGS and _can_finish(payer, again):
            payer.invest(payer.start(again, []))
        return payer.ignitions

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        return [attack_with(Args(fight), Lenient(), who, target, self.spell)]


def _versions(game: Rules, who: Combatant, spell: Item) -> Iterator[Item]:
    """The spell as it is, and with each of their own mods."""
    yield spell
    for mod in who.owned(MODIFIER.name):
        with suppress(Refusal):
            modded = with_mod(game, spell, mod)
            if purpose_of(modded) == purpose_of(spell) in ("harm", "heal"):
                yield modded


class DreamScapeTactics(Tactics):
    def moves(self, fight: Fight, who: Combatant) -> list[Move]:
        spells = active.unfinished(who)
        dearest_first = sorted(who.owned(SPELL.name), key=lambda spell: -spell.stats["cost"])
        for known in dearest_first:
            if not active.copies(who.sheet, known.name):
                spells += _versions(fight.game, who, known)
        affordable = [spell for spell in spells if not budgets.shortfall(who, spell)]
        return [*super().moves(fight, who), *(Spellwork(fight, who, spell) for spell in affordable)]

    def attack(self, variant: Variant) -> Move:
        return ShootOrReload(self.combat, variant)

    def combat_sheet(self, who: Sheet) -> Sheet:
        who = super().combat_sheet(who)
        stats = {key: who.stats[key] for key in (*STATS, "superhuman") if key in who.stats}
        gear = [*(with_stats(weapon, unloaded=0) for weapon in who.owned("weapon")), *who.owned("armour")]
        has_luck = int(who.stats.get("luck", 0) > 0)
        return replace(
            who, stats=stats | {"luck": has_luck}, items=tuple(gear), tracks={"hp": who.tracks["hp"]}
        )

    def second_thought(
        self, attacker: Combatant, target: Combatant, blow: Blow, degree: int
    ) -> SecondThought | None:
        """Luck rolls a miss again."""
        if isinstance(blow, Attack) and degree == MISSED and attacker.stats["luck"]:
            return SecondThought(by_target=False, stat="luck", amount=1, degree=None)
        return None
