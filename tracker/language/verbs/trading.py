"""The commands that buy and sell, for the party's money."""

from tracker.language.verbs.gear import equip_with
from tracker.language.verbs.gifts import POOL, settle_name, split_off_count
from tracker.language.verbs.things import portable
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_ITEMS, MAX_NUMBER, Refusal
from tracker.model.sheet import THING, Item, with_stats
from tracker.model.text import brief, parse_name, spellings, split_number
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import in_any_number
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.patients import only_the_living
from tracker.rules.fight import Fight
from tracker.rules.sheets import money, things
from tracker.rules.sheets.items import another, item_summary, new_item, owned_item
from tracker.rules.sheets.links import users_of
from tracker.rules.sheets.money import PRICE, money_name, money_of
from tracker.rules.sheets.table_fields import public_name


def _kinds_for_sale(args: Args) -> list[str]:
    return [kind.name for kind in args.fight.game.item_kinds if kind.in_library]


def _note_trade(
    fight: Fight, ask: Ask, template: str, who: Combatant, item: Item, count: int, cost: int
) -> None:
    """In the log, and for the players under any alias."""
    amount = f"{cost:,} {money_name(fight)}"
    ask.note(template, who, things.counted(item.name, count), amount)
    ask.tell(template, who, things.counted(public_name(item), count), amount)


def _settle_count_and_price(args: Args) -> None:
    """`Rope for 3` gives a price. With a count too, that could be for each or for them all."""
    name = args.text("name")
    is_priced = name.endswith(" for") and "count" in args.values and "name" not in args.quoted
    if is_priced:
        if PRICE.key in args.values:
            raise Refusal("The price is given twice; give it once.")
        args.values.update(name=name.removesuffix(" for"), price=args.values.pop("count"))
    split_off_count(args)
    if is_priced and args.text("count", "1") != "1":
        raise Refusal("Say what each one costs, with price= in place of for.")


# Buying


def _settle_buy(args: Args) -> None:
    only_the_living(args)
    _settle_count_and_price(args)
    kinds = _kinds_for_sale(args)
    if "kind" in args.values:
        kinds = [args.choice("kind", kinds)]
    if entry := in_any_number(args.library, args.text("name"), *kinds):
        args.values.update(name=entry.name, kind=entry.kind)
        return
    settle_name(args, [who.sheet for who in args.creatures()], kinds, takes_pools=True)
    name, kind = args.text("name"), args.text("kind", THING)
    if kind == POOL:
        raise Refusal(f"{name} is a pool, which cannot be bought; give adds to it.")
    if kind != THING:
        raise Refusal(f"The library has no {kind} {name}; put it there, and then it can be bought.")


def _for_sale(args: Args, who: Combatant) -> Item:
    """The library's, or else more of a thing that they have had, or else a new thing."""
    name, kind = parse_name(args.text("name")), args.text("kind", THING)
    entry = args.entry("name", lambda: args.library.get(kind, name))
    known = things.find_thing(who.sheet, name) or things.used_up(who.sheet, name)
    return (entry.item if entry else known) or new_item(args.fight.game.kinds[THING], name)


def _receive(args: Args, ask: Ask, who: Combatant, item: Item, count: int) -> None:
    fight, kind = args.fight, args.fight.game.kinds[item.kind]
    if item.kind == THING:
        heap = things.heap_for(fight.latest(who).sheet, item)
        things.add(fight, ask, who, heap, count)
        ask.note("{} gets {}", who, things.counted(heap.name, count))
        return
    if not kind.repeats and (count > 1 or owned_item(who.sheet, item.kind, item.name)):
        raise Refusal(f"{who.name} can have only one {item.name}, and that would make more.")
    for _ in range(count):
        equip_with(args, ask, fight.latest(who), another(fight.latest(who).sheet, item), [])


def buy(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        item = _for_sale(args, who)
        if money.is_money(fight, item):
            raise Refusal(f"{item.name} is the money itself; give hands it out.")
        if PRICE.key not in args.values and PRICE.key not in item.stats:
            raise Refusal(
                f"{brief(item.name)} has no price in the library; say what one costs, as in price=10."
            )
        price = args.number(PRICE.key, item.stats.get(PRICE.key, 0), low=0)
        count = args.number("count", 1, 1, MAX_NUMBER if item.kind == THING else MAX_ITEMS)
        _receive(args, ask, who, with_stats(item, price=item.stats.get(PRICE.key, price)), count)
        money.pay(fight, ask, who, price * count, things.counted(item.name, count))
        _note_trade(fight, ask, "{} buys {} for {}", who, item, count, price * count)


def _priced(fight: Fight, item: Item) -> Pick:
    kind = fight.game.kinds[item.kind]
    return Pick(
        item.name, f"{item.stats[PRICE.key]:,} · {item_summary(kind, item, minor=False)}".rstrip(" ·")
    )


def _stock(args: Args) -> list[Pick]:
    items = [entry.item for entry in args.library.entries(*_kinds_for_sale(args)) if entry.item]
    items += [thing for who in args.many() for thing in who.owned(THING)]
    return [_priced(args.fight, item) for item in items if PRICE.key in item.stats]


def _what_to_buy(args: Args) -> str:
    fight, buyers = args.fight, args.creatures()
    funds = [f"{who.name} has {money_of(fight, who.sheet):,} {money_name(fight)}" for who in buyers[:1]]
    if money.has_the_purse(fight, buyers[0]):
        funds.append(f"the purse {money_of(fight, fight.scene.purse):,}")
    return f"Buy what? For example 2 Rope price=5. {', and '.join(funds)}."


# Selling


def _wares(args: Args) -> list[Item]:
    return [item for item in portable(args.creature()) if not money.is_money(args.fight, item)]


def _settle_sale(args: Args) -> None:
    only_the_living(args)
    _settle_count_and_price(args)
    owned = {item.name.casefold(): item.name for item in _wares(args)}
    name = args.text("name")
    if f"{name} {args.text('count')}".casefold() in owned:  # Their second Dagger is Dagger 2.
        name = f"{name} {args.values.pop('count')}"
    args.values["name"] = next((owned[each] for each in spellings(name) if each in owned), name)


def _sold(args: Args) -> Item:
    return args.item("name", args.creature(), _wares(args), "thing to sell")


def _worth(args: Args, item: Item) -> int | None:
    """Its own price, or else that of its namesake in the library. A Sword 2 is a Sword."""
    if PRICE.key in item.stats:
        return item.stats[PRICE.key]
    get, (stem, _) = args.library.get, split_number(item.name)
    entry = args.entry(f"price {item.name}", lambda: get(item.kind, item.name) or get(item.kind, stem))
    return entry.item.stats.get(PRICE.key) if entry and entry.item else None


def sell(fight: Fight, args: Args, ask: Ask) -> None:
    who, item = args.creature(), _sold(args)
    count = args.number("count", 1, low=1)
    price = args.number(PRICE.key, low=0) if PRICE.key in args.values else _worth(args, item)
    if price is None:
        raise Refusal(f"{item.name} has no price; say what one fetches, as in price=10.")
    if item.kind == THING:
        things.add(fight, ask, who, item, -count)
    elif count > 1:
        raise Refusal(f"{item.name} is one piece of gear; sell each on its own, with no count.")
    else:
        fight.drop_item(who, item)
    takings = price * count
    if "half" in args.flags:
        ask.say("· half of {:,}", takings)
        takings //= 2
    if takings:
        things.add(fight, ask, who, money.as_a_thing(fight), takings)
    _note_trade(fight, ask, "{} sells {} for {}", who, item, count, takings)
    if not owned_item(fight.latest(who).sheet, item.kind, item.name):
        for user in users_of(fight.game, who.sheet, item):
            ask.note("{}'s {} still needs {}", who, user.name, item.name, tone="warn")


def _on_sale(args: Args) -> list[Pick]:
    picks = []
    for item in _wares(args):
        worth = _worth(args, item)
        price = "no price" if worth is None else f"{worth:,} {money_name(args.fight)}"
        picks.append(
            Pick(item.name, price + (f" · has {item.stats['count']:,}" if item.kind == THING else ""))
        )
    return picks


def _usual_price(args: Args) -> str:
    worth = _worth(args, _sold(args))
    return "" if worth is None else str(worth)


COMMANDS = (
    Command(
        "buy",
        "Buy something from the library",
        buy,
        settle=_settle_buy,
        params=(
            Param("who", "who", prompt="Who buys?"),
            Param("name", "name", prompt=_what_to_buy, choices=_stock),
            Param("count", "number", optional=True),
        ),
        options=(
            Param(PRICE.key, "number"),
            Param("kind", choices=lambda args: [Pick(kind) for kind in _kinds_for_sale(args)]),
        ),
        group="Things",
    ),
    Command(
        "sell",
        "Sell a thing or a piece of gear",
        sell,
        settle=_settle_sale,
        params=(
            Param("who", "one", prompt="Who sells?"),
            Param("name", "name", prompt="Sell what?", choices=_on_sale, menu="always"),
            Param(
                "count",
                "number",
                optional=True,
                prompt="How many?",
                wanted=lambda args: _sold(args).stats.get("count", 1) > 1,
                blank="1",
            ),
        ),
        options=(Param(PRICE.key, "number", prompt="What does one fetch?", blank=_usual_price),),
        flags=("half",),
        group="Things",
    ),
)
