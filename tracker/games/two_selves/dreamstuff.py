"""Dreamstuff: boosting a roll with it, and the abilities that it fuels."""

from tracker.games.two_selves import sheet
from tracker.games.two_selves.rolls import BOOST
from tracker.model import fields
from tracker.model.action import Amendment, Spend
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.sheet import Item
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import uses
from tracker.rules.commands.args import Args
from tracker.rules.commands.offers import pick_offer
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import things
from tracker.rules.sheets.editing import add_to_pool


def boost(played: Played, args: Args) -> Amendment:
    offer = pick_offer(played, args, "boost")
    who, points = args.fight.combatants[offer.who], args.number("points", 1, low=1)
    left = who.stats["dreamstuff"]
    if points > left and "force" not in args.flags:
        raise Limit(f"{who.name} has {left} Dreamstuff, not {points}")
    working = f"+{BOOST * points} · Dreamstuff {left} → {max(0, left - points)}"
    note = LogLine(f"{who.name} spends {points} Dreamstuff", working, "mana", (who.id,))
    return Amendment(note, offer.key, points, spend=Spend(who.id, "dreamstuff", points, points))


def _pay(fight: Fight, ask: Ask, who: Combatant, points: int) -> None:
    left = who.stats["dreamstuff"]
    if points > left:
        ask.limit(f"{who.name} has {left} Dreamstuff, not {points}")
    paid = add_to_pool(fight, ask, who, "dreamstuff", "Dreamstuff", -points)
    fight.change(who, spent=who.spent + paid)


def spend(fight: Fight, args: Args, ask: Ask) -> None:
    who, points = args.creature(), args.number("points", 1, low=1)
    if not sheet.in_dream(fight.ruleset):
        ask.limit("Dreamstuff can be spent only in the dream world")
    _pay(fight, ask, who, points)
    ask.note("{} spends {} Dreamstuff", who, points, tone="mana")


def _pay_for(fight: Fight, ask: Ask, who: Combatant, ability: Item) -> None:
    if not sheet.in_dream(fight.ruleset):
        ask.limit(f"{ability.name} works only in the dream world")
    uses.spend(fight, ask, who, ability.kind, ability.name)
    if ability.stats["cost"]:
        _pay(fight, ask, fight.latest(who), ability.stats["cost"])


ABILITY = ItemKind(
    "ability",
    (
        fields.number("cost", "Cost", 1, hint="in Dreamstuff"),
        *things.effect_fields([arena.track for arena in sheet.ARENAS.values()]),
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
    ),
    'Wings cost=2 text="Flies for a scene"',
    has_figure_column=False,
    pay=_pay_for,
)
