"""Spells: the mana allowance, the complexity budget, and building a spell until it ignites."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tracker.games.dreamscape.attack import how_it_lands, sustained_by
from tracker.games.dreamscape.sheet import SPELL, expression_roll
from tracker.model.combatant import Combatant, Item, Target, with_stats
from tracker.model.fields import flag, number
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.attack import resolve
from tracker.rules.combat.blow import Blow
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll
from tracker.rules.tracks import heal, set_now

ACTIVE = "active spell"
"""The kind of a caster's working copy of a spell. It has targets, the mana `invested`, and `lit`."""
ACTIVE_KIND = ItemKind(ACTIVE, (*SPELL.fields, number("invested", "Invested", 0), flag("lit", "Ignited")), "")

Aimer = Callable[[Combatant, Item], Blow]


@lru_cache(maxsize=64)
def allowance_roll(per: int) -> Roll:
    return make_roll("allowance", (8,), ("PER", per))


def draw_mana(ask: Ask, roll: Roll, mp: int) -> int:
    total = ask.roll(roll)
    if total > mp:
        ask.say("· only {} MP left", mp)
    return min(total, mp)


class IgnitesNextTurn(Struct, frozen=True):
    roll: Roll
    mp: int
    needed: int
    is_decisive: bool = True

    def attempt(self, ask: Ask) -> bool:
        return draw_mana(ask, self.roll, self.mp) >= self.needed


def roll_allowance(fight: Fight, ask: Ask, who: Combatant) -> None:
    for item in who.items:
        if item.kind in ("spell", ACTIVE):
            if mp := who.tracks["mp"].now:
                ask.about(who)
                drawn = draw_mana(ask, allowance_roll(who.stats["per"]), mp)
                fight.set_stat(who, "allowance", drawn)
                ask.note("{} can invest {}", who, drawn, tone="mana")
            return


def allowance(fight: Fight, who: Combatant) -> int | None:
    """What is left of it. None outside the caster's turn."""
    if fight.scene.turn != who.id or "allowance" not in who.stats:
        return None
    return min(who.stats["allowance"], who.tracks["mp"].now)


def complexity_limit(fight: Fight, who: Combatant) -> int:
    cog = who.stats["cog"]
    return max(0, cog - 1 if fight.house_rule("complexity-limit") == "strict" else cog)


def complexity_used(who: Combatant) -> int:
    return sum([item.stats["complexity"] for item in who.items if item.kind == ACTIVE])


def needed(spell: Item) -> int:
    return 0 if "lit" in spell.stats else max(0, spell.stats["cost"] - spell.stats.get("invested", 0))


def targets(fight: Fight, spell: Item) -> list[Combatant]:
    """Those it is aimed at who are still in the fight, in turn order."""
    ids = [target.who for target in spell.targets]
    return [fight.combatants[id] for id in fight.scene.order if id in ids and fight.combatants[id].tracks]


def aimed(spell: Item, everyone: list[Combatant]) -> Item:
    return replace(spell, targets=tuple([Target(who.id) for who in everyone]))


def _check_budget(fight: Fight, ask: Ask, who: Combatant, spell: Item, more: int) -> None:
    used, limit = complexity_used(who), complexity_limit(fight, who)
    if more > 0 and used + more > limit:
        ask.limit(f"{who.name}'s complexity is {used} of {limit}, and {spell.name} needs {more} more")
    ask.say("complexity {} of {}", used + more, limit)


def cast(fight: Fight, ask: Ask, who: Combatant, known: Item, everyone: list[Combatant]) -> Item:
    """Start a spell. It takes no mana yet."""
    _check_budget(fight, ask, who, known, known.stats["complexity"])
    spell = Item(ACTIVE, known.name, known.stats | {"invested": 0}, known.traits)
    spell = aimed(spell, everyone) if everyone else spell
    fight.set_item(who, spell)
    ask.say("· needs {} mana", spell.stats["cost"])
    ask.note("{} starts {}", who, spell.name, tone="mana")
    ask.tell("{} starts a spell", who)
    return spell


def invest(fight: Fight, ask: Ask, who: Combatant, spell: Item, wish: int | None, aimer: Aimer) -> None:
    """Put mana into a spell: `wish`, or as much as is allowed, and never more than it needs."""
    who = fight.latest(who)
    left, mp = allowance(fight, who) or 0, who.tracks["mp"].now
    if wish is None:
        wish = left or needed(spell)
    amount = min(needed(spell), wish)
    if amount > left:
        when = "" if fight.scene.turn == who.id else " outside their turn"
        ask.limit(f"{who.name} has {left} mana allowance left{when}, and {amount} is more than that")
    paid = min(amount, mp)
    if "allowance" in who.stats:
        fight.change(who, stats=who.stats | {"allowance": max(0, left - amount)})
    fight.change(set_now(fight, who, "mp", mp - paid), spent=who.spent + paid)
    spell = with_stats(spell, invested=spell.stats["invested"] + amount)
    ask.say("{}/{} · MP {} → {}", spell.stats["invested"], spell.stats["cost"], mp, mp - paid)
    ask.note("{} puts {} into {}", who, amount, spell.name, tone="mana")
    progress(fight, ask, who, spell, aimer)


def modify(fight: Fight, ask: Ask, who: Combatant, spell: Item, changed: Item, aimer: Aimer) -> None:
    _check_budget(fight, ask, who, spell, changed.stats["complexity"] - spell.stats["complexity"])
    ask.say("· {}/{} mana", changed.stats["invested"], changed.stats["cost"])
    ask.note("{} modifies {}", who, spell.name, tone="mana")
    progress(fight, ask, who, changed, aimer)


def progress(fight: Fight, ask: Ask, who: Combatant, spell: Item, aimer: Aimer) -> None:
    """Store the spell as it now stands. Once it is paid for, it ignites."""
    if needed(spell) or "lit" in spell.stats:
        fight.set_item(who, spell)
        return
    if sustained_by(who, spell):
        who = fight.set_item(who, with_stats(spell, lit=1))
    else:
        who = fight.drop_item(who, spell)
    ask.say("{}", spell.traits.get("effect", ""))
    ask.note("{}'s {} ignites", who, spell.name, tone="mana", public=True)
    _take_effect(fight, ask, who, spell, aimer)


def _take_effect(fight: Fight, ask: Ask, who: Combatant, spell: Item, aimer: Aimer) -> None:
    struck = targets(fight, spell)
    damage, healing = spell.traits.get("damage"), spell.traits.get("heal")
    if not struck and spell.targets:
        ask.limit(f"{spell.name}'s target has left the fight, so aim it again with at=WHO")
    if struck and (damage or how_it_lands(fight, spell) != "auto"):
        struck = resolve(fight, ask, who, [(target, aimer(target, spell)) for target in struck])
    elif damage:
        ask.about(who)
        total = ask.roll(expression_roll("damage", damage, who))
        ask.note("{} damage at no target; apply it with damage", total, tone="reminder")
    else:
        struck = struck or [who]
        if tag := tags.tag_from(spell, sustained_by(who, spell)):
            for target in struck:
                tags.inflict(fight, ask, target, tag)
    if healing and struck:
        ask.about(who)
        amount = max(0, ask.roll(expression_roll("healing", healing, who)))
        # A spell that both harms and heals feeds its caster.
        for target in [who] if damage else struck:
            heal(fight, ask, target, "hp", amount)


def end_spell(fight: Fight, ask: Ask, who: Combatant, spell: Item, how: str) -> None:
    fight.drop_item(who, spell)
    if needed(spell):
        ask.say("{} mana lost", spell.stats["invested"])
    ask.note("{}'s {} is {}", who, spell.name, how, tone="mana")
    if source := sustained_by(who, spell):
        tags.remove_from_source(fight, ask, source)


def drain(fight: Fight, ask: Ask, who: Combatant, spell: Item, amount: int) -> None:
    before = spell.stats["invested"]
    fight.set_item(who, with_stats(spell, invested=max(0, before - amount)))
    ask.say("{} → {} of {}", before, max(0, before - amount), spell.stats["cost"])
    ask.note("{}'s {} is drained", who, spell.name, tone="mana")
