"""The command that shares out things or a pool: something new, or what is held already."""

from msgspec.structs import replace

from tracker.language.verbs.gifts import KIND, POOL, settle_name, split_off_count
from tracker.language.verbs.purse import held_by
from tracker.language.verbs.shares import note_shares, share_out
from tracker.model.amounts import in_figures, is_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.sheet import THING, Item
from tracker.model.text import parse_name, quote
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.patients import only_the_living
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet, things
from tracker.rules.sheets.items import new_item
from tracker.rules.sheets.money import add_to_purse, as_a_thing, is_money, money_name, money_of
from tracker.rules.sheets.pools import foes_worth_xp, pools_on, xp_on_offer
from tracker.rules.sheets.table_fields import XP

PURSE, LOOT = "purse", "loot"
SOURCE = "source"
"""Where `from=` is kept when it is one of those two, so that it is never taken for a combatant."""


def _settle(args: Args) -> None:
    if args.text("who")[:1].isdigit() and is_amount(args.text("who")) and "count" not in args.values:
        args.values.update(who="pcs", count=args.text("who"))  # As in `split 100 xp`.
    fight, who = args.fight, quote(args.text("who"))
    only_the_living(args)
    if args.text("from").lower() in (PURSE, LOOT):
        args.values[SOURCE] = args.values.pop("from").lower()
    elif (
        args.text("name").lower() in (PURSE, LOOT) and "from" not in args.values and "name" not in args.quoted
    ):
        args.values.update({SOURCE: args.text("name").lower(), "name": money_name(fight)})
    if is_amount(args.text("name")) and "count" not in args.values:
        args.values.update(name=money_name(fight), count=in_figures(args.text("name")))
    split_off_count(args)
    is_held = bool(args.values.keys() & {"from", SOURCE})
    holders = [each.sheet for each in (*args.creatures("from"), *args.creatures())]
    settle_name(args, [*holders, fight.scene.purse], [THING], takes_pools=True)
    name, is_pool = args.text("name"), args.text("kind") == POOL
    if is_pool and is_held:
        raise Refusal(f"{name} is a pool, so it is not taken from anyone; leave out from=.")
    if not (is_held or "count" in args.values or (is_pool and name == XP.key)):
        held = "" if is_pool else ", or whose, with from=purse, from=loot or from=WHO"
        raise Refusal(f"Say how much, as in split {who} {quote(name)} 100{held}.")


def _xp_of_the_beaten(fight: Fight, ask: Ask) -> int:
    foes, total = foes_worth_xp(fight), xp_on_offer(fight)
    if not total:
        raise Refusal("No beaten foe has xp that is not shared out already; give an amount.")
    fight.scene.xp_shared += tuple(who.id for who in foes)
    fight.scene.xp_off_record = 0
    ask.say("for the beaten foes")
    return total


def _split_pool(fight: Fight, args: Args, ask: Ask, takers: list[Combatant]) -> None:
    key = args.text("name")
    label = sheet.field_for(fight.game, takers[0].sheet, key).label
    count = args.number("count", low=1) or _xp_of_the_beaten(fight, ask)
    each, rest = divmod(count, len(takers))
    if not each:
        raise Refusal(f"{count} {label} does not go round {len(takers)}; give hands the same to each.")
    for who in takers:
        own = sheet.field_for(fight.game, who.sheet, key).key
        fight.set_stat(who, own, min(MAX_NUMBER, who.stats.get(own, 0) + each))
    ask.say("· {:,} each", each)
    if rest:
        ask.say("· the {} left over goes to nobody", rest)
    note_shares(ask, takers, count, label)


def _still_looted(fight: Fight, who: Combatant) -> int:
    return min(who.looted, money_of(fight, who.sheet))


def _on_hand(args: Args, name: str) -> list[tuple[Combatant, Item, int]]:
    """Who has some to give up, and how many."""
    fight = args.fight
    if args.text(SOURCE) != LOOT:
        held = [(who, things.find_thing(who.sheet, name)) for who in args.creatures("from")]
        found = [(who, thing, thing.stats["count"]) for who, thing in held if thing and thing.stats["count"]]
        if not found:
            raise Refusal(f"There is no {name} to take from {args.text('from')}.")
        return found
    if not is_money(fight, Item(THING, name)):
        raise Refusal(f"from=loot is for {money_name(fight)}; for {name}, say who has it with from=WHO.")
    looters = [who for who in fight.roster if _still_looted(fight, who)]
    if not looters:
        raise Refusal(f"Nobody has looted {name} that is not shared out already.")
    return [(who, held_by(who.sheet, name), _still_looted(fight, who)) for who in looters]


def _wanted(args: Args, ask: Ask, name: str, there: int) -> int:
    count = args.number("count", there, low=1)
    if count > there:
        ask.limit(f"There is only {there:,} {name} there, and that needs {count:,}")
    return count


def _collected(fight: Fight, args: Args, ask: Ask) -> tuple[Item, int]:
    """The heap to be shared, taken from wherever it was."""
    name = parse_name(args.text("name"))
    if args.text(SOURCE) == PURSE:
        thing = held_by(fight.scene.purse, name)
        count = _wanted(args, ask, name, thing.stats["count"])
        add_to_purse(fight, ask, thing, -min(count, thing.stats["count"]))
        return thing, count
    if not args.values.keys() & {"from", SOURCE}:
        sheets = (*(who.sheet for who in args.creatures()), fight.scene.purse)
        known = next(filter(None, (things.find_thing(each, name) for each in sheets)), None)
        entry = args.entry("name", lambda: args.library.get(THING, name))
        like = (entry.item if entry else None) or known or new_item(fight.game.kinds[THING], name)
        return like, args.number("count", low=1)
    on_hand = _on_hand(args, name)
    if len({thing.key for _, thing, _ in on_hand}) > 1:
        raise Refusal(f"Their {name} differ in their figures; share out one holder's at a time.")
    count = left = _wanted(args, ask, name, sum(has for _, _, has in on_hand))
    for who, thing, has in on_hand:
        if taken := min(left, has):
            fight.write(who, things.with_count(who.sheet, thing, thing.stats["count"] - taken))
            fight.change(who, looted=max(0, who.looted - taken) if is_money(fight, thing) else who.looted)
            ask.say("· {:,} from {}", taken, who.name)
            left -= taken
    return on_hand[0][1], count


def split(fight: Fight, args: Args, ask: Ask) -> None:
    takers = args.creatures()
    if args.text("kind") == POOL:
        _split_pool(fight, args, ask, takers)
    else:
        share_out(fight, ask, *_collected(fight, args, ask), takers)


def _heaps(args: Args) -> list[Pick]:
    """What was looted comes first, since that is when a split is most wanted."""
    fight, money = args.fight, as_a_thing(args.fight).name
    party, picks = [who for who in fight.roster if who.side == "pc"], []
    if looted := sum(_still_looted(fight, who) for who in fight.roster):
        picks.append(Pick(f"The {money} just looted", f"{looted:,}", f"{quote(money)} from={LOOT}"))
    picks.append(Pick(money, "a new amount"))
    for thing in fight.scene.purse.items:
        count, text = thing.stats["count"], f"{quote(thing.name)} from={PURSE}"
        picks.append(Pick(f"The purse's {thing.name}", f"{count:,}", text))
    pools = [XP, *(field for who in party for field in pools_on(fight.game, who.sheet))]
    picks += [Pick(field.key, "a new amount") for field in dict.fromkeys(pools)]
    for who in party:
        if count := money_of(fight, who.sheet):
            picks.append(
                Pick(f"{who.name}'s {money}", f"{count:,}", f"{quote(money)} from={refer_to([who])}")
            )
    return picks


def _how_much(args: Args) -> str:
    offered = xp_on_offer(args.fight) if args.text("name") == XP.key else 0
    question = f"How much {args.text('name')} in all?"
    return f"{question} Enter alone: the beaten foes' {offered:,}." if offered else question


def _lacks_an_amount(args: Args) -> bool:
    return args.values.keys().isdisjoint(("from", "count")) and not args.text("name")[:1].isdigit()


def _as_typed(text: str) -> Pick:
    """It may hold its amount, as `250 gold` does."""
    has_an_amount = any(word[0].isdigit() for word in text.split())
    return Pick(text, "a new amount", text if has_an_amount else "")


_WHO = Param("who", "who", prompt="Who shares it?")
_NAME = Param("name", "name", prompt="Share out what?", choices=_heaps)
_COUNT = Param("count", "number", optional=True, prompt=_how_much, wanted=_lacks_an_amount)

SPLIT = Command(
    "split",
    "Share out money, things or xp",
    split,
    settle=_settle,
    params=(_WHO, _NAME, _COUNT),
    options=(Param("from", "who"), KIND),
    prompted=(_WHO, replace(_NAME, menu="unnumbered", otherwise=_as_typed), _COUNT),
    group="Things",
)
