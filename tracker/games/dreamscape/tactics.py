"""How the simulator plays a DreamScape turn: one spell or one attack."""

from math import ceil

from tracker.games.dreamscape.attack import attack_with
from tracker.games.dreamscape.commands import reload_once
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.casting import Caster, end_spell
from tracker.model.combatant import Combatant, Item
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.contract.tactics import Plan, Tactics
from tracker.rules.fight import Fight


class Planned(Caster):
    def __init__(self, fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> None:
        super().__init__(fight, ask, who)
        self.plan = plan

    def blow(self, target: Combatant, spell: Item) -> Blow:
        return self.plan.weigh(self.who, target, spell)[0]

    def summoned(self, spell: Item) -> Combatant | None:
        return None


class DreamScapeTactics(Tactics):
    def take_turn(self, fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> None:
        if "allowance" in who.stats and _work_magic(fight, ask, who, plan):
            return
        if choice := plan.attack(who):
            target, (blow,), _ = choice
            if not _reload_instead(fight, ask, who, blow.weapon):
                self.combat.strike(fight, ask, who, [(target, blow)])

    def item_blow(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
        return attack_with(args, ask, attacker, target, item)


def _work_magic(fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> bool:
    """Go on with a spell, or start one that beats the weapon. False if the turn is still free."""
    mp = who.tracks["mp"].now
    spell = next((item for item in who.items if item.kind == active.ACTIVE and active.needed(item)), None)
    if spell and active.needed(spell) > mp:
        end_spell(fight, ask, who, spell, "dropped")
        who, spell = fight.latest(who), None
    if spell is None:
        choice = _choose_spell(fight, who, plan, mp)
        if choice is None:
            return False
        spell = Planned(fight, ask, who, plan).start(choice[0], [choice[1]])
    elif "damage" in spell.traits and all(target.down for target in active.targets(fight, spell)):
        spell = active.aimed(spell, [plan.enemy(who)])
    elif spell.targets and not active.targets(fight, spell):
        spell = active.aimed(spell, [who])
    if budgets.allowance(fight, who):
        Planned(fight, ask, who, plan).invest(spell)
    return True


def _choose_spell(fight: Fight, who: Combatant, plan: Plan, mp: int) -> tuple[Item, Combatant] | None:
    affordable = [item for item in who.items if item.kind == "spell" and 0 < item.stats["cost"] <= mp]
    if not affordable:
        return None
    room = budgets.complexity_limit(fight, who) - budgets.complexity_used(who)
    best, best_rate = None, 0.0
    enemy = plan.enemy(who)
    for spell in affordable:
        if spell.stats["complexity"] > room or "sustained" in spell.stats:
            continue
        if "damage" in spell.traits:
            # The allowance is d8 + PER, so PER + 4 is a fair guess at what a turn brings.
            turns = ceil(spell.stats["cost"] / (who.stats["per"] + 4))
            rate = plan.weigh(who, enemy, spell)[1] / turns
            if rate > best_rate:
                best, best_rate = spell, rate
        elif "heal" in spell.traits:
            hurt = [
                friend
                for friend in plan.friends(who)
                if 2 * friend.tracks["hp"].lost > friend.tracks["hp"].max
            ]
            if hurt:
                return spell, min(hurt, key=lambda friend: friend.tracks["hp"].now)
    weapon = plan.attack(who)
    return (best, enemy) if best and (weapon is None or best_rate > weapon[2]) else None


def _reload_instead(fight: Fight, ask: Ask, who: Combatant, weapon: str) -> bool:
    for item in who.items:
        if item.name == weapon and item.stats.get("unloaded"):
            reload_once(fight, ask, who, item)
            return True
    return False
