"""A caster's budgets and spells as they are shown, on the sheet and in the turn's panel."""

from tracker.games.dreamscape.attack import attack_with
from tracker.games.dreamscape.sheet import SPELL, pool_name, pools
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.active import ACTIVE, needed
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.model.text import listing
from tracker.rules.ask import Lenient
from tracker.rules.bosses import uses
from tracker.rules.combat.building import Buildup
from tracker.rules.commands.args import Args
from tracker.rules.contract.display import Course, Row, TurnPanel
from tracker.rules.fight import Fight
from tracker.rules.sheets.things import effect_in_words


def figures_of(spell: Item) -> str:
    """`L2 cx5 12 MP`, or for one under way, `L2 cx5 9/12 MP`."""
    stats = spell.stats
    costs = [f"{cost} {pool_name(key)}" for key, cost in pools(spell).items() if cost]
    if stats["cost"] or not costs:
        invested = f"{stats['invested']}/" if "invested" in stats and needed(spell) else ""
        costs.insert(0, f"{invested}{stats['cost']} MP")
    return f"L{stats['level']} cx{stats['complexity']} {', '.join(costs)}"


def status_of(fight: Fight, who: Combatant, spell: Item) -> tuple[str, str, Buildup | None]:
    """How it stands in a few words; their tone; and if it can be finished, its buildup."""
    if "lit" in spell.stats and not needed(spell):
        return "sustained", "mana", None
    if budgets.shortfall(who, spell):
        return "cannot afford", "bad", None
    if spell.kind != ACTIVE and not uses.has_any_left(spell):
        return "no uses left", "dim", None
    if spell.kind != ACTIVE and not budgets.fits(fight, who, spell.stats["complexity"]):
        return "does not fit", "warn", None
    buildup = budgets.buildup(fight, who, spell)
    fewest, most = buildup.turns() or (1, 1)
    if most == 1:
        return "ignites now", "good", buildup
    return f"{fewest} turns" if fewest == most else f"{fewest}–{most} turns", "", buildup


def about_spell(fight: Fight, spell: Item) -> str:
    """Whom it is for, and what it does."""
    names, traits = [who.name for who in active.targets(fight, spell)], spell.traits
    parts = (
        names and f"at {listing(names, 'and', 3)}",
        traits.get("mods"),
        "summons" in traits and f"summons {traits['summons']}",
        effect_in_words(fight, spell),
    )
    return " · ".join(str(part) for part in parts if part)


def _budget_rows(fight: Fight, who: Combatant) -> list[Row]:
    rows = []
    if (left := budgets.allowance(fight, who)) is not None:
        rows.append(Row("Allowance", f"{left} left", (left, 8 + who.stats["per"]), "mana"))
    used, limit = budgets.complexity_used(who), budgets.complexity_limit(fight, who)
    return [*rows, Row("Complexity", f"{used}/{limit}", (used, limit), "bad" if used > limit else "mana")]


def _course(fight: Fight, who: Combatant, spell: Item, target: Combatant | None) -> Course:
    status, tone, buildup = status_of(fight, who, spell)
    target = next(iter(active.fit_targets(fight, spell)), target)
    blow = None
    if target and buildup and "damage" in spell.traits:
        blow = attack_with(Args(fight), Lenient(), who, target, spell)
    text = about_spell(fight, spell)
    return Course(spell.name, figures_of(spell), status, tone, text, buildup, blow, spell.kind == ACTIVE)


def turn_panel(fight: Fight, who: Combatant, target: Combatant | None) -> TurnPanel | None:
    """Each spell once: under way if it is, else as it is known."""
    idle = [spell for spell in who.owned(SPELL.name) if not active.copies(who.sheet, spell.name)]
    courses = [_course(fight, who, spell, target) for spell in (*who.owned(ACTIVE), *idle)]
    return TurnPanel(_budget_rows(fight, who), courses) if courses else None


def _active_rows(fight: Fight, who: Combatant, spell: Item) -> list[Row]:
    about = about_spell(fight, spell)
    if not needed(spell):
        return [Row(spell.name, " · ".join(filter(None, ("sustained", about))), tone="mana")]
    invested, cost = spell.stats["invested"], spell.stats["cost"]
    rows = [Row(spell.name, f"{invested}/{cost}", (invested, cost), "mana")]
    if about:
        rows.append(Row("", f"  {about}"))
    buildup = budgets.buildup(fight, who, spell)
    if short := budgets.shortfall(who, spell):
        return [*rows, Row("", f"  cannot afford: {short}", tone="bad")]
    if buildup.turns() == (1, 1):
        return [*rows, Row("", "  can ignite this turn", tone="good")]
    return [*rows, Row("", "  ignites next turn:", buildup=buildup)]


def working_rows(fight: Fight, who: Combatant) -> list[Row]:
    """The budgets, and the spells under way."""
    begun = who.owned(ACTIVE)
    if not (begun or who.owned(SPELL.name)):
        return []
    rows = [*_budget_rows(fight, who), *(row for spell in begun for row in _active_rows(fight, who, spell))]
    return [row._replace(is_in_panel=True) for row in rows]


def known_rows(fight: Fight, who: Combatant) -> list[Row]:
    rows = []
    for spell in who.owned(SPELL.name):
        text = " · ".join(filter(None, (figures_of(spell), about_spell(fight, spell))))
        rows.append(Row(spell.name, text, is_in_panel=True))
    if mods := who.owned("modifier"):
        rows.append(Row("Mods", ", ".join(mod.name for mod in mods)))
    return rows
