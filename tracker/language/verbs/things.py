"""Commands that give, use, pass on and loot things."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.language.verbs.gear import give_of_kind, with_article
from tracker.language.verbs.gifts import KIND, POOL, settle_gift
from tracker.language.verbs.shares import share_out
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.sheet import GEAR, THING, Item, Sheet, likeness, with_stats
from tracker.model.text import listing, parse_name, quote
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, Command, Param, Pick
from tracker.rules.commands.likelihood import (
    once_it_is_decided,
)
from tracker.rules.commands.patients import only_the_living, pass_over_the_dead, settle_for_item
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet, things
from tracker.rules.sheets.editing import add_to_pool
from tracker.rules.sheets.items import another, give_item, item_summary, new_item
from tracker.rules.sheets.links import with_gear_ids
from tracker.rules.sheets.money import is_money
from tracker.rules.sheets.table_fields import public_name

EVERYTHING = "everything"


def name_and_count(args: Args) -> tuple[str, int | None]:
    return parse_name(args.text("name")), args.number("count") if "count" in args.values else None


def given(game: Rules, ask: Ask, args: Args, who: Sheet) -> tuple[Sheet, Item, int]:
    """The sheet after a `give`, the thing, and how many more they have.

    Figures with no count change a thing that they have, and give no more of it.
    """
    name, count = name_and_count(args)
    kind, owned = game.kinds[THING], things.find_thing(who, name)
    earlier = None if owned else things.used_up(who, name)
    like = owned or (earlier and with_stats(earlier, count=1)) or new_item(kind, name)
    if not (owned or earlier or args.edits):
        entry = args.entry("name", lambda: args.library.get(THING, name))
        like = entry.item if entry and entry.item else like
    had = things.count_of(who, name)
    who, thing = give_item(game, ask, who, like, args.edits)
    if count is None:
        count = thing.stats["count"] - had if args.edits or not owned else 1
    if had + count < 0:
        ask.limit(f"{who.name} has {had or 'no'} {thing.name}, and that takes {-count}")
    return things.with_count(who, thing, had + count), thing, max(count, -had)


def _give_gear(fight: Fight, args: Args, ask: Ask, kind: ItemKind) -> None:
    name, count = name_and_count(args)
    if args.text("count").startswith(("+", "-")) or not 0 < (count or 1) <= (
        MAX_ITEMS if kind.repeats else 1
    ):
        raise Refusal(
            f"{name} is {with_article(kind.name)}; {kind.name} changes one, and discard takes one away."
        )
    for _ in range(count or 1):
        give_of_kind(kind, fight, args, ask)


def _give_to_pool(fight: Fight, args: Args, ask: Ask) -> None:
    count = args.number("count", 1)
    for who in args.creatures():
        pool = sheet.field_for(fight.game, who.sheet, args.text("name"))
        had, label = who.stats.get(pool.key, 0), pool.label
        if had + count < 0:
            ask.limit(f"{who.name} has {had} {label}, and that takes {-count}")
        moved = add_to_pool(fight, ask, who, pool.key, label, count)
        ask.note("{} gets {} {}" if count >= 0 else "{} parts with {} {}", who, moved, label)


def _settle_give(args: Args) -> None:
    """The dead earn nothing, though the GM may name one to put a thing on the body, or to take one off."""
    pass_over_the_dead(args)
    settle_gift(args)
    if args.text("kind") == POOL and not args.text("count").startswith("-"):
        only_the_living(args)


def give(fight: Fight, args: Args, ask: Ask) -> None:
    kind = args.text("kind", THING)
    if kind == POOL:
        _give_to_pool(fight, args, ask)
    elif kind != THING:
        _give_gear(fight, args, ask, fight.game.kinds[kind])
    else:
        _give_thing(fight, args, ask)


def _give_thing(fight: Fight, args: Args, ask: Ask) -> None:
    for named in args.creatures():
        new, thing, more = given(fight.game, ask, args, named.sheet)
        who, now = fight.write(named, new), things.count_of(new, thing.name)
        ask.say("{}", item_summary(fight.game.kinds[THING], with_stats(thing, count=now)))
        if more:
            ask.note(
                "{} gets {}" if more > 0 else "{} parts with {}", who, things.counted(thing.name, abs(more))
            )
        else:
            ask.note("{}'s {} changes", who, thing.name)


def _at_hand(who: Combatant) -> list[Item]:
    return [thing for thing in who.owned(THING) if thing.stats["count"]]


def _needs_a_user(args: Args) -> bool:
    return args.fight.current is None or args.fight.scene.ended


def _user(args: Args) -> Combatant:
    """When it is nobody's turn, whoever it is used on."""
    if _needs_a_user(args) and "who" in args.values and "by" not in args.values:
        args.values["by"] = args.text("who")
    return args.actor


def _chosen(args: Args) -> Item:
    return args.item("name", _user(args), things.usable(args.fight.game, _user(args).sheet), "thing to use")


def _track_harmed(args: Args) -> str:
    thing = _chosen(args)
    return things.track_of(args.fight.game, thing) if "damage" in thing.traits else ""


def _settle_use(args: Args) -> None:
    if "who" in args.values and not _nothing_to_use(args):
        settle_for_item(args, _chosen(args))


def use(fight: Fight, args: Args, ask: Ask) -> None:
    thing, user = _chosen(args), args.able_actor(ask)
    if "damage" in thing.traits and "who" not in args.values:
        raise Refusal(f"{thing.name} does damage, so say on whom: use {quote(thing.name)} WHO")
    things.use(fight, ask, user, thing, args.creatures() or [user])


def _hand_over(args: Args, ask: Ask, giver: Combatant, taker: Combatant, item: Item, count: int) -> None:
    fight = args.fight
    taker = fight.latest(taker)
    if item.kind == THING:
        heap = things.heap_for(taker.sheet, item)
        things.add(fight, ask, giver, item, -count)
        things.add(fight, ask, taker, heap, count)
        if "#" in heap.name and heap.name != item.name:
            ask.say("· its figures differ from theirs, so it is kept as {}", heap.name)
        return
    left, item = fight.drop_item(giver, item).sheet, another(taker.sheet, replace(item, links={}))
    left, got = fight.game.hand_over(ask, left, taker.sheet, item)
    fight.write(giver, left)
    fight.write(taker, with_gear_ids(got, args.stamp + taker.origin) if taker.origin else got)


def note_moved(
    ask: Ask, template: str, who: object, item: Item, count: int, *others: Combatant, tone: str = ""
) -> None:
    """In the log, and for the players under any alias."""
    ask.note(template, who, things.counted(item.name, count), *others, tone=tone)
    ask.tell(template, who, things.counted(public_name(item), count), *others)


def portable(who: Combatant) -> list[Item]:
    gear = [item for item in who.items if item.kind in GEAR and things.NATURAL.key not in item.stats]
    return gear + _at_hand(who)


def _settle_pass(args: Args) -> None:
    if args.text("count", "1") != "1":
        giver = args.creature()
        if (item := args.item("name", giver, portable(giver), "thing to pass on")).kind != THING:
            raise Refusal(f"{item.name} is one piece of gear; pass each on its own, with no count.")


def pass_on(fight: Fight, args: Args, ask: Ask) -> None:
    giver, taker = args.creature(), args.creature("to")
    if giver.id == taker.id:
        raise Refusal(f"{giver.name} has it already; name someone else to take it.")
    item = args.item("name", giver, portable(giver), "thing to pass on")
    count = args.number("count", 1, low=1) if item.kind == THING else 1
    _hand_over(args, ask, giver, taker, item, count)
    note_moved(ask, "{} passes {} to {}", giver, item, count, taker)


def _spoils(args: Args) -> list[tuple[Combatant, Item]]:
    fight = args.fight
    if "from" in args.values:
        fallen = args.creatures("from")
    else:
        fallen = [
            who for who in fight.roster if who.side == "foe" and not who.away and not fight.is_standing(who)
        ]
    return [(who, item) for who in fallen for item in portable(who)]


def kinds_of_spoils(args: Args) -> set[str]:
    return {item.kind for _, item in _spoils(args)}


def _share_spoils(
    fight: Fight, ask: Ask, spoils: list[tuple[Combatant, Item]], takers: list[Combatant]
) -> None:
    """Alike things are heaped together first, so that as little as possible is left over."""
    heaps: dict[str, list[Item]] = {}
    for who, item in spoils:
        if item.kind != THING:
            raise Refusal(f"{item.name} is one piece of gear, so name just one to take it.")
        fight.write(who, things.with_count(fight.latest(who).sheet, item, 0))
        heaps.setdefault(likeness(item), []).append(item)
    for heap in heaps.values():
        share_out(fight, ask, heap[0], sum(item.stats["count"] for item in heap), takers)


def loot(fight: Fight, args: Args, ask: Ask) -> None:
    """Every thing, or all of one thing, or one piece of gear."""
    takers = args.creatures()
    spoils = [(who, item) for who, item in _spoils(args) if all(who.id != taker.id for taker in takers)]
    if args.text("name", EVERYTHING).lower() == EVERYTHING:
        spoils = [(who, item) for who, item in spoils if item.kind == THING]
        if not spoils:
            raise Refusal("The fallen have no things. Name a weapon or an armour to take it, or use give.")
    else:
        name = args.named("name", list(dict.fromkeys(item.name for _, item in spoils)), "loot")
        spoils = [(who, item) for who, item in spoils if item.name == name]
        if spoils[0][1].kind != THING:
            spoils = spoils[:1]
    if len(takers) > 1:
        _share_spoils(fight, ask, spoils, takers)
        return
    for who, item in spoils:
        taker, count = fight.latest(takers[0]), item.stats.get("count", 1)
        _hand_over(args, ask, who, taker, item, count)
        if is_money(fight, item):
            fight.change(taker, looted=taker.looted + count)
        note_moved(ask, "{} takes {} from {}", taker, item, count, who, tone="good")


def _picks(game: Rules, items: Iterable[Item]) -> list[Pick]:
    return list(
        {
            item.name: Pick(item.name, item_summary(game.kinds[item.kind], item, minor=False))
            for item in items
        }.values()
    )


def _known_things(args: Args) -> list[Pick]:
    in_library = [entry.item for entry in args.library.entries(THING) if entry.item]
    in_play = [thing for who in args.fight.roster for thing in who.owned(THING)]
    return _picks(args.fight.game, [*in_library, *in_play])


def _loot_picks(args: Args) -> list[Pick]:
    items = [item for _, item in _spoils(args)]
    counts: Counter[str] = Counter()
    for item in items:
        if item.kind == THING:
            counts[item.name] += item.stats["count"]
    gear = _picks(args.fight.game, [item for item in items if item.kind != THING])
    if not counts:
        return gear
    everything = Pick(EVERYTHING, listing((things.counted(*each) for each in counts.items()), "and", 4))
    return [everything, *(Pick(name, f"all {count:,}") for name, count in counts.items()), *gear]


def _nothing_to_use(args: Args) -> str | None:
    if any(things.usable(args.fight.game, who.sheet) for who in args.fight.roster):
        return None
    return "Nobody has a thing to use; give hands one out."


def _has_several(args: Args) -> bool:
    return things.count_of(args.one().sheet, args.text("name")) > 1


def commands(game: Game) -> tuple[Command, ...]:
    kind = game.kinds[THING]
    user = replace(BY, prompt="Who uses it?", wanted=_needs_a_user)
    what = Param(
        "name",
        prompt="Use what?",
        choices=lambda args: _picks(game, things.usable(game, _user(args).sheet)),
        menu="always",
    )
    on_whom = Param(
        "who",
        "who",
        optional=True,
        prompt="On whom?",
        wanted=lambda args: any(key in _chosen(args).traits for key in ("heal", "damage", "tag")),
        hostile=lambda args: tags.is_harmful(args.fight, _chosen(args)),
        harms=_track_harmed,
    )
    return (
        Command(
            "give",
            "Give someone a thing, more of one, or gear from the library",
            give,
            settle=_settle_give,
            options=(KIND,),
            params=(
                Param("who", "who", prompt="Give to whom?"),
                Param(
                    "name",
                    "name",
                    prompt=f"What? For example 30 coin, or {kind.example}",
                    choices=_known_things,
                ),
                Param("count", "number", optional=True),
            ),
            fields=(sheet.NAME, *kind.fields),
            key="g",
            group="Things",
            aliases=(THING,),
            repeatable=True,
        ),
        Command(
            "use",
            "Use a thing, and use it up",
            use,
            settle=_settle_use,
            params=(what, on_whom),
            uses_turn=True,
            options=(user,),
            prompted=(user, what, on_whom),
            key="Q",
            on_phones="Use",
            in_words=("use {name}", "on {who}"),
            group="Things",
            unavailable=_nothing_to_use,
            repeatable=True,
        ),
        Command(
            "pass",
            "Hand a thing or a piece of gear to someone else",
            pass_on,
            settle=_settle_pass,
            params=(
                Param("who", "one", prompt="Who hands it over?"),
                Param(
                    "name",
                    prompt="What?",
                    choices=lambda args: _picks(game, portable(args.one())),
                    menu="always",
                ),
                Param("to", "one", prompt="To whom?"),
                Param("count", "number", optional=True, prompt="How many?", wanted=_has_several, blank="1"),
            ),
            key="p",
            group="Things",
        ),
        Command(
            "loot",
            "Loot the fallen, or share, buy or sell",
            loot,
            settle=only_the_living,
            params=(
                Param("who", "who", prompt="Who takes it?"),
                Param("name", optional=True, prompt="Take what?", choices=_loot_picks, menu="always"),
            ),
            options=(Param("from", "who"),),
            key="$",
            group="Things",
            needs_fight=True,
            likely=once_it_is_decided,
        ),
    )
