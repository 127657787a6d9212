"""Commands that give, change and discard weapons, spells and the like."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from msgspec.structs import replace

from tracker.model.amounts import is_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Edit, Field, by_name
from tracker.model.sheet import GEAR, THING, Item, Sheet
from tracker.model.text import brief, parse_name, quote, slip_for
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import foe_named
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import editing, sheet
from tracker.rules.sheets.items import another, item_summary, new_item, owned_item
from tracker.rules.sheets.links import (
    FOE,
    link_fields,
    pointing_at,
    target_of,
    users_of,
    with_gear_ids,
)
from tracker.rules.sheets.things import counted

FROM_LIBRARY = "library"
"""A flag that `settle` adds: what is given changes the library's entry, and does not make a new one."""


def _without_figure(kind: ItemKind, who: Sheet, name: str) -> tuple[str, str]:
    """`Crowbar 2` ends in a figure. `Glock 17` does not, and nor does `Sabre 2` for someone with a Sabre."""
    stem, _, last = name.rpartition(" ")
    is_a_copy = owned_item(who, kind.name, name) or (last.isdigit() and owned_item(who, kind.name, stem))
    return (stem, last) if stem and re.fullmatch("[+-]?[0-9]", last) and not is_a_copy else (name, "")


def item_meant(kind: ItemKind, args: Args, who: Sheet) -> tuple[Item, list[Edit]]:
    """The library's item of that name if its main figure is not given, else a plain one; and the figures."""
    name = parse_name(args.text("name"))
    edits = [Edit(key, args.text(key)) for key in kind.positional if key in args.values] + args.edits
    if kind.in_library and (not edits or FROM_LIBRARY in args.flags):
        entry = args.entry("name", lambda: args.library.get(kind.name, name))
        if entry and entry.item:
            return (another(who, entry.item) if kind.repeats else entry.item), edits
    if kind.figure and all(edit.key != kind.figure for edit in edits):
        stem, figure = _without_figure(kind, who, name)
        if figure:
            return new_item(kind, stem), [Edit(kind.figure, figure), *edits]
    return new_item(kind, name), edits


def refuse_signs(edits: Iterable[Edit], named: Mapping[str, Field]) -> None:
    """`str=+2` could add 2 or set it to 2, unless the value is one that has a sign of its own."""
    for key, value, operator in edits:
        field = named.get(key)
        if field and field.is_number and field.bounds[0] >= 0 and operator == "=" and value[:1] in ("+", "-"):
            raise Refusal(f"Write {key}{value[0]}={value[1:]} to change it by that, or {key}=N to set it.")


def _refuse_signed_figures(kind: ItemKind, args: Args, owned: Item) -> None:
    named = by_name(kind.fields)
    refuse_signs([*(Edit(key, args.text(key)) for key in kind.positional), *args.edits], named)
    for key, value, _ in args.edits:
        had = owned.traits.get(key, "+")
        if key in ("damage", "heal") and value[:1] in ("+", "-") and had[0] not in "+-":
            raise Refusal(f"Give all of the new figure, as in {key}={had}{value}.")


def _mistyped(name: str, theirs: list[str]) -> str | None:
    """One letter changed for another is as likely a new name: Mail and Maul, or Bolt A and Bolt B."""
    letters = sorted(name.casefold())
    near = (each for each in theirs if len(each) != len(name) or sorted(each.casefold()) == letters)
    return None if re.search("[0-9]", name) else slip_for(name, near)


def _gives_main_figure(kind: ItemKind, args: Args) -> bool:
    main = kind.figure or ("damage" if kind.has_field("damage") else kind.fields[0].key)
    return main in args.values or any(edit.key == main for edit in args.edits)


def _settle(kind: ItemKind, args: Args) -> None:
    """A number that ends a name may be meant for a figure, and a name with no figures may be a slip."""
    name = parse_name(args.text("name"))
    sheets = [who.sheet for who in args.creatures()]
    owned = [item for each in sheets if (item := owned_item(each, kind.name, name))]
    if owned:
        _refuse_signed_figures(kind, args, owned[0])
    if owned or "name" in args.quoted:
        return
    stem, _, last = name.rpartition(" ")
    is_bare = not (args.edits or args.values.keys() & kind.positional)
    if is_bare and kind.in_library and args.library.get(kind.name, name):
        return
    if kind.name in GEAR and not _gives_main_figure(kind, args) and args.library.get(kind.name, name):
        args.flags.add(FROM_LIBRARY)
        return
    has_its_figure = any(edit.key == (kind.figure or kind.fields[0].key) for edit in args.edits)
    if kind.figure and not has_its_figure and last.isdigit() and owned_item(sheets[0], kind.name, stem):
        raise Refusal(f"They have a {stem}; write {stem} +{last} to change it, or {quote(name)} for another.")
    if stem and is_amount(last) and not (has_its_figure or kind.figure):
        advice = f"give figures as in {kind.example}"
    elif meant := _mistyped(name, [each.name for each in sheets[0].owned(kind.name)]):
        advice = f"did you mean their {meant}? If not, give another name"
    elif is_bare and (meant := slip_for(name, (each.name for each in args.library.entries(kind.name)))):
        advice = f"did you mean {meant}? If not, give its figures"
    else:
        return
    raise Refusal(f"There is no {kind.name} {brief(name)}; {advice}, or write {quote(name, always=True)}.")


def equip_with(args: Args, ask: Ask, who: Combatant, like: Item, edits: list[Edit]) -> None:
    """Give them an item like this one, or change the one that they have of its name."""
    fight, kind = args.fight, args.fight.game.kinds[like.kind]
    is_new = owned_item(who.sheet, kind.name, like.name) is None
    who, item = editing.equipped(fight, ask, who, like, edits)
    if who.origin and is_new and kind.name in GEAR:
        who = replace(who, sheet=with_gear_ids(who.sheet, args.stamp + who.origin))
    ask.say("{}", item_summary(kind, item))
    ask.note("{} gets {}" if is_new else "{}'s {} changes", fight.put(who), item.name)
    _check_links(args, ask, who, item, {edit.key for edit in edits} if not is_new else item.traits.keys())


def give_of_kind(kind: ItemKind, fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        equip_with(args, ask, who, *item_meant(kind, args, who.sheet))


def _check_links(args: Args, ask: Ask, who: Combatant, item: Item, keys: Collection[str]) -> None:
    """Say now if it names something that is not there, and not when it is needed."""
    game = args.fight.game
    for field in link_fields(game, item):
        name = item.traits[field.key]
        if field.key not in keys or field.refers_to not in (FOE, THING):
            continue
        if field.refers_to == THING and not target_of(who.sheet, item, field):
            ask.note("{} has no {} for {} yet", who, name, item.name, tone="warn")
        elif field.refers_to == FOE:
            if foe := args.entry(f"{field.key} {name}", partial(foe_named, args.library, item, field.key)):
                args.fight.set_item(who, pointing_at(item, field.key, foe.id, foe.name))
            else:
                ask.note("The library has no foe {} for {} yet", name, item.name, tone="warn")


def _things(args: Args) -> list[Item]:
    kinds = args.fight.game.kinds
    return [
        item for item in args.one().items if item.kind in kinds and args.text("kind", item.kind) == item.kind
    ]


def discard(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    item = args.item("name", who, _things(args), "thing to discard")
    ask.note("{} loses {}", fight.drop_item(who, item), counted(item.name, item.stats.get("count", 1)))
    for user in users_of(fight.game, who.sheet, item):
        ask.note("{}'s {} still needs {}", who, user.name, item.name, tone="warn")
    fight.game.discarded(fight, ask, who, item)


def with_article(noun: str) -> str:
    if noun == "armour":
        return noun
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def _item_command(kind: ItemKind) -> Command:
    def known(args: Args) -> list[Pick]:
        owned = [item for who in args.many() for item in who.owned(kind.name)]
        in_library = [entry.item for entry in args.library.entries(kind.name) if entry.item]
        return [Pick(item.name, item_summary(kind, item)) for item in (*owned, *in_library)]

    by_key = {field.key: field for field in kind.fields}
    positional = [
        Param(
            key,
            "number" if by_key[key].is_number else "word",
            optional=True,
            choices=fixed(*by_key[key].choices),
        )
        for key in kind.positional
    ]
    return Command(
        kind.name,
        f"Give or change {with_article(kind.name)}",
        partial(give_of_kind, kind),
        settle=partial(_settle, kind),
        params=(
            Param("who", "who", prompt=f"Whose {kind.name}?"),
            Param(
                "name", "name", prompt=f"Which? For example {kind.example}", choices=known, may_hold="figure"
            ),
            *positional,
        ),
        fields=(sheet.NAME, *kind.fields),
        pool_prefix=kind.pool_prefix,
        group="Sheets",
        aliases=kind.aliases,
    )


def commands(game: Game) -> tuple[Command, ...]:
    return (
        *(_item_command(kind) for kind in game.item_kinds if kind.name != THING),
        Command(
            "discard",
            "Take a thing off a sheet",
            discard,
            params=(
                Param("who", "one", prompt="Who loses something?"),
                Param(
                    "name",
                    "name",
                    prompt="Discard what?",
                    choices=lambda args: [Pick(i.name, i.kind) for i in _things(args)],
                    menu="always",
                ),
            ),
            options=(Param("kind", choices=fixed(*game.kinds)),),
            group="Sheets",
        ),
    )
