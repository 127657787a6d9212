"""What limits a caster: the mana allowance, the complexity budget, and their pools."""

from functools import lru_cache

from tracker.games.dreamscape.sheet import pool_name, pools
from tracker.games.dreamscape.spells.active import ACTIVE, needed
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.model.text import listing
from tracker.rules.ask import Ask
from tracker.rules.combat.building import Buildup
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll


@lru_cache(maxsize=64)
def allowance_roll(per: int) -> Roll:
    return make_roll("allowance", (8,), ("PER", per))


def roll_allowance(fight: Fight, ask: Ask, who: Combatant) -> None:
    mp = who.tracks["mp"].now
    if not mp:
        return
    ask.about(who)
    total = ask.roll(allowance_roll(who.stats["per"]))
    if total > mp:
        ask.say("· only {} MP left", mp)
    fight.set_stat(who, "allowance", min(total, mp))
    ask.note("{} can invest {}", who, min(total, mp), tone="mana")


def uses_mana(who: Combatant) -> bool:
    return any(item.kind in ("spell", ACTIVE) and item.stats["cost"] for item in who.items)


def allowance(fight: Fight, who: Combatant) -> int | None:
    """What is left of it. None outside the caster's turn."""
    if fight.scene.turn != who.id or "allowance" not in who.stats:
        return None
    return min(who.stats["allowance"], who.tracks["mp"].now)


def is_yet_to_roll(fight: Fight, who: Combatant) -> bool:
    """Their turn began with no spell to spend mana on, or no mana."""
    return fight.scene.turn == who.id and not fight.scene.interrupted and "allowance" not in who.stats


def complexity_limit(fight: Fight, who: Combatant) -> int:
    cog = who.stats["cog"]
    return max(0, cog - 1 if fight.house_rule("complexity-limit") == "strict" else cog)


def complexity_used(who: Combatant) -> int:
    return sum([item.stats["complexity"] for item in who.items if item.kind == ACTIVE])


def fits(fight: Fight, who: Combatant, more: int) -> bool:
    return more <= 0 or complexity_used(who) + more <= complexity_limit(fight, who)


def short_pools(who: Combatant, spell: Item) -> list[str]:
    """The keys of those that could not pay for it to ignite."""
    if "lit" in spell.stats:
        return []
    return [key for key, cost in pools(spell).items() if cost > who.stats.get(key, 0)]


def shortfall(who: Combatant, spell: Item) -> str:
    """Such as `4 MP short`. Empty if they can afford to finish it."""
    lacking = [
        f"{spell.stats[key] - who.stats.get(key, 0)} {pool_name(key)}" for key in short_pools(who, spell)
    ]
    if (mana := needed(spell) - who.tracks["mp"].now) > 0:
        lacking.insert(0, f"{mana} MP")
    return f"{listing(lacking, 'and')} short" if lacking else ""


def buildup(fight: Fight, who: Combatant, spell: Item, wish: int | None = None) -> Buildup:
    """If all their mana goes into it, or on this turn only `wish`.

    MP never cut an allowance short before a spell that can be afforded is finished.
    """
    left = None if is_yet_to_roll(fight, who) else allowance(fight, who) or 0
    if wish is not None:
        left = wish if left is None else min(wish, left)
    each_turn = None if shortfall(who, spell) else allowance_roll(who.stats["per"])
    return Buildup(needed(spell), left, each_turn)
