"""The description of one value on a sheet. Commands, forms, imports and the save check all read these."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.model.damage import parts_of, written
from tracker.model.dice import parse_dice, tidy_dice
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.text import brief, choose, listing, parse_name, without_commas

Value = int | str

_WHOLE = re.compile(r"([+-]?[0-9]{1,12})(?:[.,]0{1,2})?")
_YES = ("yes", "y", "true", "on", "1", "x")
_NO = ("no", "n", "false", "off", "0")


REFILL = ".refill"
"""After the key of a pool, it names what a rest brings the pool back up to."""


class Field(Struct, frozen=True):
    key: str
    label: str
    parse: Callable[[str], Value]
    default: Value | None = None
    """Stored when a sheet is made. With None, the value is absent until it is set."""
    show: Callable[[Value], str] = str
    choices: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    is_number: bool = False
    is_flag: bool = False
    section: str = ""
    hint: str = ""
    inherits: str = ""
    """The stat whose value it has until it is given one."""
    inferred: bool = False
    """The game decides it when it is not given, so an export must always give it."""
    is_list: bool = False
    """It holds phrases, with semicolons between them."""
    is_pool: bool = False
    """Play spends and earns it, so each fight's part in it is added up."""
    raises_refill: bool = False
    """For a pool: setting it above what a rest gives back raises that too."""
    is_derived: bool = False
    """The game works it out unless it is given, and adds any tags' part itself."""
    is_minor: bool = False
    """A change to it alone is not worth telling, as when play keeps changing it."""
    is_rare: bool = False
    """References leave it out. So do forms, until it is set or more are asked for."""
    needs: str = ""
    """The trait of its item without which it means nothing."""
    zeroed_by: frozenset[str] = frozenset()
    """Its default turns into 0 when its item comes to have all of these traits."""
    opposite: str = ""
    """For a flag, the title of a spreadsheet column that says the reverse."""
    bounds: tuple[int, int] = (0, MAX_NUMBER)
    refers_to: str = ""
    """The kind of item or library entry that it names. It follows that one through any renaming."""
    earlier: str = ""
    """For a house rule, how a fight that was saved before it existed plays, if not by its default."""


class Edit(NamedTuple):
    """`key=value`, `key+=value` or `key-=value`."""

    key: str
    value: str
    operator: str = "="

    def applied_to(self, present: int) -> int:
        amount = parse_number(self.value, self.key)
        return {"=": amount, "+=": present + amount, "-=": present - amount}[self.operator]


def parse_number(text: str, what: str, low: int = -MAX_NUMBER, high: int = MAX_NUMBER) -> int:
    match = _WHOLE.fullmatch(without_commas(text).strip().replace("−", "-"))
    if not match:
        raise Refusal(f"{what} must be a whole number, not {brief(text)}.")
    if not low <= int(match[1]) <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}, not {match[1]}.")
    return int(match[1])


def parse_flag(text: str, what: str) -> int:
    if text.lower() not in _YES + _NO:
        raise Refusal(f"{what} must be yes or no, not {brief(text)}.")
    return int(text.lower() in _YES)


def number(
    key: str,
    label: str,
    default: int | None = None,
    low: int = 0,
    high: int = MAX_NUMBER,
    *,
    aliases: tuple[str, ...] = (),
    section: str = "",
    hint: str = "",
    is_pool: bool = False,
) -> Field:
    def parse(text: str) -> int:
        return parse_number(text, label, low, high)

    return Field(
        key,
        label,
        parse,
        default,
        aliases=aliases,
        is_number=True,
        section=section,
        hint=hint,
        is_pool=is_pool,
        bounds=(low, high),
    )


def refill(pool: Field) -> Field:
    return number(
        pool.key + REFILL, f"{pool.label} at rest", section=pool.section, hint="a rest refills it to this"
    )


def own_pool(prefix: str, key: str) -> Field:
    """A pool that the GM has named."""
    return number(key, parse_name(key.removeprefix(prefix)), section="Pools", is_pool=True)


def signed(key: str, label: str, default: int | None = None, hint: str = "") -> Field:
    return number(key, label, default, -MAX_NUMBER, hint=hint)


def flag(key: str, label: str, hint: str = "", section: str = "") -> Field:
    return Field(
        key,
        label,
        lambda text: parse_flag(text, label),
        show=lambda value: "yes" if value else "no",
        choices=("no", "yes"),
        is_number=True,
        is_flag=True,
        hint=hint,
        section=section,
    )


def choice(key: str, label: str, choices: Sequence[str], default: str | None = None, hint: str = "") -> Field:
    return Field(
        key,
        label,
        lambda word: choose(word, choices, label.lower()),
        default,
        choices=tuple(choices),
        hint=hint,
    )


def new_rule(key: str, label: str, default: str, earlier: str) -> Field:
    """A house rule whose default is not how the game used to be played."""
    return replace(choice(key, label, (default, earlier), default), earlier=earlier)


def words(key: str, label: str, hint: str = "", section: str = "") -> Field:
    return Field(key, label, str.strip, hint=hint, section=section)


def phrases(key: str, label: str, hint: str, section: str, aliases: tuple[str, ...] = ()) -> Field:
    return Field(key, label, str.strip, aliases=aliases, section=section, hint=hint, is_list=True)


def split_phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(";") if phrase.strip()]


def dice(key: str, label: str, default: str | None = None, stats: tuple[str, ...] = ()) -> Field:
    def parse(text: str) -> str:
        parse_dice(text, stats)
        return tidy_dice(text, stats)

    hint = f"7, 2d6+3 or 1d6+{stats[0].upper()}" if stats else "7 or 2d6+3"
    return Field(key, label, parse, default, hint=hint)


def damage(key: str, label: str, default: str | None = None, stats: tuple[str, ...] = ()) -> Field:
    """Dice that may name their kinds."""

    def parse(text: str) -> str:
        parts = parts_of(text, stats)
        return written(parts)

    hint = f"7, 1d6+{stats[0].upper()} or 2d6 fire" if stats else "7, 2d6+3 or 2d6 fire"
    return Field(key, label, parse, default, hint=hint)


def plain_dice(key: str, label: str, default: str, hint: str, most: int = 1) -> Field:
    """Up to `most` alike dice, with nothing added."""

    def parse(text: str) -> str:
        parsed = parse_dice(f"d{text}" if text.isdigit() else text)
        count, sides = len(parsed.dice), set(parsed.dice)
        if count > most or len(sides) != 1 or min(sides) < 2 or parsed.constant or parsed.expression:
            several = f", or up to {most} alike, such as 2d10" if most > 1 else ""
            raise Refusal(f"{label} must be one die, such as {listing(('d6', 'd12', 'd20'))}{several}.")
        return f"{count if count > 1 else ''}d{parsed.dice[0]}"

    return Field(key, label, parse, default, hint=hint)


def by_name(fields: Iterable[Field]) -> dict[str, Field]:
    """Every field under its key and each of its other names."""
    return {name: field for field in fields for name in (*field.aliases, field.key)}


def defaults(fields: Iterable[Field]) -> tuple[dict[str, int], dict[str, str]]:
    given = [(field.key, field.default) for field in fields]
    return {k: v for k, v in given if isinstance(v, int)}, {k: v for k, v in given if isinstance(v, str)}


def value_of(field: Field, stats: dict[str, int], traits: dict[str, str]) -> Value | None:
    return stats.get(field.key) if field.is_number else traits.get(field.key)


def shown(field: Field, stats: dict[str, int], traits: dict[str, str]) -> str:
    value = value_of(field, stats, traits)
    return "" if value is None else field.show(value)


def _changed_list(field: Field, edit: Edit, text: str) -> str:
    held = {phrase.casefold(): phrase for phrase in split_phrases(text)}
    for phrase in split_phrases(str(field.parse(edit.value))):
        if edit.operator == "+=":
            held.setdefault(phrase.casefold(), phrase)
        elif held.pop(phrase.casefold(), None) is None:
            raise Refusal(f"{field.label} has no {brief(phrase)} to take away.")
    return "; ".join(held.values())


def store(field: Field, edit: Edit, stats: dict[str, int], traits: dict[str, str]) -> None:
    """Put the edited value into `stats` or `traits`. An empty one goes back to the default."""
    text = edit.value.strip()
    if edit.operator != "=" and field.is_list:
        text = _changed_list(field, edit, traits.get(field.key, ""))
    elif edit.operator != "=":
        if not field.is_number or field.is_flag:
            raise Refusal(f"{field.label} is not a number, so give it with = and not {edit.operator}.")
        if field.is_derived and field.key not in stats:
            raise Refusal(f"{field.label} is worked out; give all of it with =, or change it with a tag.")
        text = str(edit.applied_to(stats.get(field.key, stats.get(field.inherits, 0))))
    value = field.parse(text) if text else field.default
    if value in (None, "") or (field.is_flag and not value):
        stats.pop(field.key, None)
        traits.pop(field.key, None)
    elif isinstance(value, int):
        stats[field.key] = value
        if field.raises_refill and edit.operator == "=" and value > stats.get(field.key + REFILL, 0):
            stats[field.key + REFILL] = value
    else:
        traits[field.key] = value
