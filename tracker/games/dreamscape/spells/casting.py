"""Building a spell until it ignites, and what it then does."""

from tracker.games.dreamscape.attack import attack_with, is_a_blow, sustained_by
from tracker.games.dreamscape.sheet import SPELL, damage_by, expression_roll, pool_name, pools
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.active import needed
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.sheet import Item, Sheet, Source, with_stats, without_stat
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import summons, uses
from tracker.rules.combat.aiming import ask_for_target
from tracker.rules.combat.attack import resolve
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import foe_named
from tracker.rules.fight import Fight
from tracker.rules.sheets.editing import add_to_pool
from tracker.rules.tracks import heal, set_now


class Caster:
    """One caster's work within one action."""

    def __init__(self, args: Args, ask: Ask, who: Combatant) -> None:
        self.args, self.fight, self.ask, self.id = args, args.fight, ask, who.id
        self.has_just_aimed = False
        """The targets were named in this action, so they are meant, even if they are down."""

    @property
    def who(self) -> Combatant:
        return self.fight.combatants[self.id]

    def summoned(self, spell: Item) -> Sheet | None:
        """The sheet of whatever the spell summons."""
        name = spell.traits.get("summons")
        if not name:
            return None
        entry = self.args.entry(f"summons {name}", lambda: foe_named(self.args.library, spell, "summons"))
        if entry is None or entry.sheet is None or entry.sheet.side == "pc":
            raise Refusal(f"{spell.name} summons {name}, and the library has no such foe.")
        return entry.sheet

    def roll_allowance_if_yet_to(self) -> None:
        if budgets.is_yet_to_roll(self.fight, self.who):
            budgets.roll_allowance(self.fight, self.ask, self.who)

    def _check_budget(self, spell: Item, more: int) -> None:
        who = self.who
        used, limit = budgets.complexity_used(who), budgets.complexity_limit(self.fight, who)
        if not budgets.fits(self.fight, who, more):
            self.ask.limit(
                f"{who.name}'s complexity is {used} of {limit}, and {spell.name} needs {more} more"
            )
        self.ask.say("· complexity {} of {}", used + more, limit)

    def _check_pools(self, spell: Item) -> None:
        who = self.who
        for key in budgets.short_pools(who, spell):
            has = f"{who.stats.get(key, 0)} {pool_name(key)}"
            self.ask.limit(f"{who.name} has {has}, and {spell.name} takes {spell.stats[key]}")

    def _warn_if_short(self, spell: Item) -> None:
        if needed(spell) and (short := budgets.shortfall(self.who, spell)):
            self.ask.say("· cannot be finished: {}", short)

    def start(self, known: Item, everyone: list[Combatant]) -> Item:
        """It takes no mana yet."""
        fight, ask = self.fight, self.ask
        spell = active.aimed(active.begun(self.who, known), everyone)
        if needed(spell):
            self._check_pools(spell)
        uses.spend(fight, ask, self.who, SPELL.name, known.name)
        self._check_budget(spell, spell.stats["complexity"])
        who = fight.set_item(self.who, spell)
        spell = who.items[-1]  # With the key that it has been given.
        if needed(spell):
            ask.say("· needs {} mana", spell.stats["cost"])
        ask.note("{} starts {}", who, spell.name, tone="mana")
        ask.tell("{} starts a spell", who)
        ask.confide("{} starts {}", who, spell.name)
        return spell

    def invest(self, spell: Item, wish: int | None = None) -> int:
        """Put in `wish`, or as much as is allowed, and never more than it needs. Returns how much."""
        fight, ask, who = self.fight, self.ask, self.who
        left, mp = budgets.allowance(fight, who) or 0, who.tracks["mp"].now
        amount = min(needed(spell), (left or needed(spell)) if wish is None else wish)
        if amount > left:
            when = "" if fight.scene.turn == who.id else " outside their turn"
            ask.limit(f"{who.name} has {left} mana allowance left{when}, and {amount} is more than that")
        paid = min(amount, mp)
        if "allowance" in who.stats:
            fight.set_stat(who, "allowance", max(0, left - amount))
        fight.change(set_now(fight, who, "mp", mp - paid), spent=who.spent + paid)
        spell = with_stats(spell, invested=spell.stats["invested"] + amount)
        ask.say("{}/{} · MP {} → {}", spell.stats["invested"], spell.stats["cost"], mp, mp - paid)
        self._warn_if_short(spell)
        ask.note("{} puts {} into {}", who, amount, spell.name, tone="mana")
        progress = f"{spell.stats['invested']}/{spell.stats['cost']}"
        ask.confide("{} puts {} into {}, now {}", who, amount, spell.name, progress)
        self.progress(spell)
        return amount

    def modify(self, spell: Item, changed: Item) -> None:
        self._check_budget(spell, changed.stats["complexity"] - spell.stats["complexity"])
        self.ask.say("· {}/{} mana", changed.stats["invested"], changed.stats["cost"])
        if "lit" in spell.stats and needed(changed):
            changed = with_stats(changed, paid=spell.stats["invested"] - active.at_risk(spell))
            self.ask.say("· the old effect holds until that is paid")
        self._warn_if_short(changed)
        self.ask.note("{} modifies {}", self.who, spell.name, tone="mana")
        self.ask.confide("{} modifies {}", self.who, spell.name)
        self.progress(changed)

    def progress(self, spell: Item) -> None:
        """Store the spell as it now stands. Once it is paid for, it takes effect."""
        if needed(spell):
            self.fight.set_item(self.who, spell)
        elif "lit" in spell.stats:
            self._renew(spell)
        else:
            self._ignite(spell)

    def _hold_or_let_go(self, spell: Item) -> None:
        if sustained_by(self.who, spell):
            self.fight.set_item(self.who, with_stats(without_stat(spell, "paid"), lit=1))
        else:
            self.fight.drop_item(self.who, spell)

    def _ignite(self, spell: Item) -> None:
        fight, ask = self.fight, self.ask
        self._check_pools(spell)
        struck = self._targets(spell)
        if struck and all(target.who != struck[0].id for target in spell.targets):
            spell = active.aimed(spell, struck)
        self._hold_or_let_go(spell)
        ask.say("{}", spell.traits.get("effect", ""))
        for key, cost in pools(spell).items():
            if cost and self.who.stats.get(key):
                add_to_pool(fight, ask, self.who, key, pool_name(key), -cost)
        ask.note("{}'s {} ignites", self.who, spell.name, tone="mana", public=True)
        if known := active.original(self.who, spell):
            castings = min(MAX_NUMBER, known.stats.get("castings", 0) + 1)
            fight.set_item(self.who, with_stats(known, castings=castings))
        if struck or not spell.targets or "damage" in spell.traits:
            self.take_effect(spell, struck)
        if sheet := self.summoned(spell):
            summons.summon(fight, ask, self.who, Source(self.id, spell.key), sheet)

    def _targets(self, spell: Item) -> list[Combatant]:
        fight = self.fight
        if self.has_just_aimed or not spell.targets:
            return active.targets(fight, spell)
        if fit := active.fit_targets(fight, spell):
            return fit
        lost = active.targets(fight, spell)
        why = f"{lost[0].name} is down" if lost and not lost[0].away else "Its target has left the fight"
        other = ask_for_target(fight, self.ask, self.who, spell.name, why, active.is_hostile(fight, spell))
        return [other] if other else []

    def take_effect(self, spell: Item, struck: list[Combatant]) -> None:
        fight, ask, who = self.fight, self.ask, self.who
        damage, healing = spell.traits.get("damage"), spell.traits.get("heal")
        if struck and is_a_blow(fight, spell):
            blows = [(target, attack_with(self.args, ask, who, target, spell)) for target in struck]
            struck = resolve(fight, ask, who, blows)
        elif damage:
            ask.about(who)
            total = sum(damage_by(who, spell).roll(ask))
            ask.note("{} damage at no target; apply it with damage", total, tone="reminder")
        else:
            struck = struck or [who]
            self._tag(spell, struck)
        if healing and struck:
            ask.about(who)
            amount = max(0, ask.roll(expression_roll("healing", healing, who)))
            # A spell that both harms and heals feeds its caster.
            for target in [who] if damage else struck:
                heal(fight, ask, target, "hp", amount)

    def _tag(self, spell: Item, everyone: list[Combatant]) -> None:
        if tag := tags.tag_from(spell, sustained_by(self.who, spell)):
            for target in everyone:
                tags.inflict(self.fight, self.ask, target, tag)

    def _renew(self, spell: Item) -> None:
        """A mod to a sustained spell is paid for. Only fresh mana brings fresh damage or healing."""
        fight, source = self.fight, Source(self.id, spell.key)
        is_paid_for = active.at_risk(spell) > 0
        self._hold_or_let_go(spell)
        self.ask.say("{}", spell.traits.get("effect", ""))
        self.ask.note("{}'s {} changes", self.who, spell.name, tone="mana", public=True)
        holders = tags.remove_from_source(fight, self.ask, source, but=summons.TAG)
        if is_paid_for and spell.traits.keys() & {"damage", "heal"}:
            self.take_effect(spell, self._targets(spell))
        elif holders or active.is_hostile(fight, spell):
            self._tag(spell, holders)
        else:
            self._tag(spell, active.fit_targets(fight, spell) if spell.targets else [self.who])


def end_spell(fight: Fight, ask: Ask, who: Combatant, spell: Item, how: str) -> None:
    fight.drop_item(who, spell)
    if active.at_risk(spell):
        ask.say("· {} mana lost", active.at_risk(spell))
    ask.note("{}'s {} is {}", who, spell.name, how, tone="mana")
    ask.confide("{}'s {} is {}", who, spell.name, how)
    if "lit" in spell.stats:
        tags.remove_from_source(fight, ask, Source(who.id, spell.key))
