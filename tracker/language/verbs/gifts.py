"""What the words that name a thing come to: how many, and of what. A new thing is the last resort."""

import re
from collections.abc import Iterable

from tracker import games
from tracker.model.amounts import has_dice, in_figures, is_amount
from tracker.model.errors import Refusal
from tracker.model.sheet import GEAR, THING, Sheet
from tracker.model.text import quote, slip_for, spellings
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import in_any_number
from tracker.rules.commands.command import Param, fixed
from tracker.rules.sheets.money import metal_of, money_name
from tracker.rules.sheets.sheet import is_pool
from tracker.rules.sheets.table_fields import XP

POOL = "pool"
KIND = Param("kind", choices=fixed(THING))
_WITH_A_UNIT = re.compile(r"([+-]?[0-9][0-9,.]*)([^\W\d_]+|[$£€¥])")
_AFTER_A_SIGN = re.compile(r"([$£€¥])([0-9][0-9,.]*)")


def split_off_count(args: Args) -> None:
    """`30 coin` and `30gp` mean the same as `coin 30`."""
    if "count" in args.values or "name" in args.quoted:
        return
    first, _, rest = args.text("name").partition(" ")
    if rest and first in ("a", "an"):
        args.values.update(name=rest, count="1")
    elif rest and is_amount(first):
        args.values.update(name=rest, count=in_figures(first))
    elif joined := _WITH_A_UNIT.fullmatch(args.text("name")):
        if joined[2].lower() in ("k", "m"):
            raise Refusal(f"Write {first} in figures, and say of what, as in 1,000 coin.")
        args.values.update(name=joined[2], count=joined[1])
    elif joined := _AFTER_A_SIGN.fullmatch(args.text("name")):
        args.values.update(name=joined[1], count=joined[2])


def _among(name: str, names: Iterable[str]) -> str | None:
    """In the singular or the plural, or for coins, by another name for that metal."""
    by_key = {each.casefold(): each for each in names}
    spelt = [by_key[key] for key in spellings(name) if key in by_key]
    metal = metal_of(name)
    return next(iter(spelt or [each for each in by_key.values() if metal and metal_of(each) == metal]), None)


def _pools(args: Args, sheets: list[Sheet]) -> dict[str, str]:
    game = args.fight.game
    own = (key for sheet in sheets for key in sheet.stats if is_pool(game, key))
    usual = {name: field.key for name, field in game.field_names.items() if field.is_pool}
    named = {name: key for key in own for name in (key, key.removeprefix(game.pool_prefix))}
    named.pop(XP.key, None)  # Each sheet says for itself which pool that is.
    return usual | named


def _why_no_new_thing(args: Args, name: str, known: list[str]) -> str:
    game, word, who = args.fight.game, name.casefold(), quote(args.text("who", "WHO"))
    count = args.text("count", "1")
    if word in game.track_names:
        return f"{name} is a track; write heal {who} {count} {game.track_names[word]}."
    if (field := game.field_names.get(word)) and field.is_number:
        return f"{name} is on the sheet; write set {who} {field.key}+={count}."
    for kind in game.item_kinds:
        if args.library.get(kind.name, name):
            return f"{name} is in the library; write {kind.name} {who} {quote(name)}."
    for owner in args.fight.roster:
        if any(item.kind in GEAR and item.name.casefold() == word for item in owner.items):
            return f"{name} is {owner.name}'s gear; pass hands it over, and weapon or armour makes another."
    if meant := slip_for(name, [*known, *game.track_names, *_pools(args, [])]):
        return f"There is no {name}; did you mean {meant}?"
    for other in games.books():
        if word in other.track_names or (word in other.field_names and other.field_names[word].is_pool):
            return f"{name} is on the sheet in {other.title}, but not in {game.title}."
    return ""


def settle_name(args: Args, sheets: list[Sheet], kinds: list[str], takes_pools: bool = False) -> None:
    """Find what the name means: a thing on one of those sheets, an entry of those kinds, or a pool."""
    library = args.library
    split_off_count(args)
    name = args.text("name")
    if not (args.edits or has_dice(args.text("count")) or args.number("count", 1)):
        raise Refusal(f"That comes to no {name} at all.")
    theirs = [thing.name for sheet in sheets for thing in (*sheet.owned(THING), *sheet.used_up)]
    if "kind" in args.values:
        args.values["kind"] = args.choice("kind", kinds)
        return
    if owned := _among(name, theirs):
        args.values["name"] = owned
        return
    if entry := in_any_number(library, name, *kinds):
        args.values.update(name=entry.name, kind=entry.kind)
        return
    if args.edits:
        return
    if takes_pools and (pool := _among(name, pools := _pools(args, sheets))):
        args.values.update(name=pools[pool], kind=POOL)
        return
    in_play = [thing.name for who in args.fight.roster if who.side == "pc" for thing in who.owned(THING)]
    in_play += [thing.name for thing in args.fight.scene.purse.items]
    if anothers := _among(name, in_play):
        args.values["name"] = anothers
    elif money := _among(name, [money_name(args.fight)]):
        args.values["name"] = money if metal_of(name) else name
    elif reason := _why_no_new_thing(
        args, name, [*in_play, *(each.name for each in library.entries(*kinds))]
    ):
        raise Refusal(f"{reason} For a new thing of that name, add kind=thing.")


def settle_gift(args: Args) -> None:
    settle_name(args, [who.sheet for who in args.creatures()], [THING, *GEAR], takes_pools=True)


def settle_purse(args: Args) -> None:
    if args.fight.scene.party is None:
        raise Refusal("A purse is a party's; add one with party, or make one with join.")
    settle_name(args, [args.fight.scene.purse, *(who.sheet for who in args.creatures("from"))], [THING])
