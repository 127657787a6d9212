"""Kinds of damage: rolling each, and what resistance, vulnerability and immunity make of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.model.damage import (
    ALL,
    KINDS,
    NONMAGICAL,
    PHYSICAL,
    PLAIN,
    kind_meant,
    kinds_listed,
    names_for,
    parts_of,
)
from tracker.model.fields import Field, flag, split_phrases
from tracker.model.sheet import COMMON_TAGS, THING, Item, Sheet
from tracker.rules.ask import Ask
from tracker.rules.rolls import Roll, make_roll, roll_of

RESISTANCES = {"resist": "Resists", "vulnerable": "Vulnerable", "immune": "Immune"}
_IN_WORDS = {0: "immune", 1: "resisted", 4: "vulnerable"}
DEALS = Field("deals", "Kind of damage", kind_meant, hint="such as fire")
"""For a weapon whose damage is not written as dice."""
MAGICAL = replace(
    flag("magical", "Magical", f"so that resisting {NONMAGICAL} damage is no help"), is_rare=True
)
MAY_BE_MAGICAL = ("weapon", THING)
"""The kinds of item that have that flag. Any other that does damage is a spell."""

Resistances = tuple[tuple[str, int], ...]
"""Each kind in a blow, with how much of it is taken, in halves. Empty if all of it is."""


def resistance_fields(*immunities: str) -> tuple[Field, ...]:
    """`immune` also takes the names of tags, and whatever else the game adds."""
    kinds = (*KINDS, ALL, PHYSICAL)
    known = {"resist": kinds, "vulnerable": kinds, "immune": (*immunities, *kinds, *COMMON_TAGS)}
    hints = {"resist": "halves: fire, cold", "vulnerable": "doubles", "immune": "kinds of damage, or tags"}
    parse = {key: partial(kinds_listed, known=names) for key, names in known.items()}
    parse["immune"] = partial(parse["immune"], first=immunities)
    return tuple(
        Field(key, label, parse[key], hint=hints[key], is_list=True) for key, label in RESISTANCES.items()
    )


def listed(sheet: Sheet, key: str) -> list[str]:
    """What the sheet and its tags give under `resist`, `vulnerable` or `immune`."""
    texts = (sheet.traits.get(key, ""), *(getattr(tag, key) for tag in sheet.tags))
    return [name for text in texts if text for name in split_phrases(text)]


def is_magical(item: Item) -> bool:
    return item.kind not in MAY_BE_MAGICAL or MAGICAL.key in item.stats


def _halves(sheet: Sheet, kind: str, magical: bool) -> int:
    names = set(names_for(kind))
    if not magical:
        names |= {NONMAGICAL, *(f"{NONMAGICAL} {name}" for name in names)}
    resists, is_vulnerable, is_immune = (not names.isdisjoint(listed(sheet, key)) for key in RESISTANCES)
    return 0 if is_immune else (4 if is_vulnerable else 2) // (2 if resists else 1)


def resistances(sheet: Sheet, kinds: Sequence[str], magical: bool = False) -> Resistances:
    found = tuple((kind, _halves(sheet, kind, magical)) for kind in kinds)
    return found if any(halves != 2 for _, halves in found) else ()


class Damage(Struct, frozen=True, cache_hash=True):
    """A roll for each kind."""

    rolls: tuple[Roll, ...]
    kinds: tuple[str, ...]

    def roll(self, ask: Ask) -> tuple[int, ...]:
        amounts = []
        for roll, kind in zip(self.rolls, self.kinds, strict=True):
            amounts.append(ask.roll(roll))
            if kind:
                ask.say("{}", kind)
        if len(amounts) > 1:
            ask.say("· {} in all", sum(amounts))
        return tuple(amounts)

    def as_one(self) -> "Damage":
        """One roll with the same sum, if it is all plain dice. Its odds are far quicker."""
        if any(roll.expression for roll in self.rolls):
            return self
        dice = tuple(sides for roll in self.rolls for sides in roll.dice)
        return Damage((make_roll("", dice, ("", sum(roll.bonus for roll in self.rolls))),), ("",))

    def summary(self) -> str:
        return " + ".join(
            f"{roll.summary()} {kind}".strip() for roll, kind in zip(self.rolls, self.kinds, strict=True)
        )


def damage_of(text: str, stats: Mapping[str, int] | None = None, step: str = "damage") -> Damage:
    parts = parts_of(text, tuple(stats or ()))
    steps = (step, *(f"{kind or PLAIN} {step}" for _, kind in parts[1:]))
    rolls = (roll_of(each, dice, stats) for each, (dice, _) in zip(steps, parts, strict=True))
    return Damage(tuple(rolls), tuple(kind for _, kind in parts))


def resisted(
    ask: Ask, amount: int, rolled: Sequence[int], taken: Resistances, scaled: Callable[[int], int] = int
) -> int:
    """Halve, double or drop each kind's part of `amount`, which is what is left of those rolls after armour.

    Armour has come off the first kind first. `scaled` is whatever was done to their sum before that.
    """
    if not taken or amount <= 0:
        return max(0, amount)
    parts, left = [], amount
    for index in range(len(rolled) - 1, 0, -1):
        whole = scaled(sum(rolled[: index + 1])) - scaled(sum(rolled[:index]))
        parts.append(max(0, min(left, whole)))
        left -= parts[-1]
    total = 0
    for part, (kind, halves) in zip((left, *reversed(parts)), taken, strict=True):
        total += part * halves // 2
        if halves != 2:
            ask.say("· {} {} {} → {}", kind or "damage", _IN_WORDS[halves], part, part * halves // 2)
    if len(rolled) > 1:
        ask.say("· {} in all", total)
    return total


def taken_by(ask: Ask, sheet: Sheet, damage: Damage, rolled: Sequence[int], magical: bool = False) -> int:
    """Of damage that no armour stops."""
    return resisted(ask, sum(rolled), rolled, resistances(sheet, damage.kinds, magical))
