"""Damage as it is written: dice, each lot with its kind, such as `1d8+STR slashing + 1d6 fire`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tracker.model.dice import A_DIE, added_dice, parse_dice, tidy_dice
from tracker.model.errors import Refusal
from tracker.model.text import brief, parse_name, slip_for

KINDS = (
    *("acid", "arcane", "bleed", "bleeding", "bludgeoning", "blunt", "burn", "burning", "cold", "crushing"),
    *("dark", "electric", "fall", "falling", "fire", "frost", "heat", "holy", "ice", "light", "lightning"),
    *("necrotic", "piercing", "poison", "psychic", "radiant", "shadow", "shock", "slashing", "sonic"),
    *("thunder", "unholy", "venom", "water", "wind"),
)
"""A GM may name others. Take care in adding one, since a stored kind that is a slip for it is refused."""
PLAIN = "plain"
NONMAGICAL = "nonmagical"
"""Before a kind that is resisted, or alone for every kind: only what is not magical is resisted."""
WEAPON_KINDS = ("bludgeoning", "piercing", "slashing")
MOST_KINDS = 5
ALL, PHYSICAL = "all", "physical"
"""Names that a resistance can have, each for several kinds."""
PHYSICAL_KINDS = ("slashing", "piercing", "bludgeoning", "blunt", "crushing")
_NONE = ("none", "no", "nothing", "-")
_QUALIFIERS = {
    *("against", "attack", "attacks", "but", "each", "every", "except", "from", "if", "not", "only", "per"),
    *("round", "rounds", "that", "turn", "turns", "unless", "until", "weapons", "when", "while"),
}

_NOT_MAGICAL = re.compile(
    r"(?P<from>from )?\(?\bnon[- ]?magic(?:al)?\b(?(from)(?: attacks| weapons)?)(?: damage)?"
)
_KIND = re.compile(r"(?<=[\w)%!])\s+((?:[^\W\d_]{2,}[ -]?)+?)\s*(?:$|[+,]|\b(?:and|plus)\b)")


class Part(NamedTuple):
    dice: str
    kind: str


def _says_more_than_a_name(words: list[str]) -> bool:
    """`holy water` is a name, and `fire each round` is not."""
    is_qualified = len(words) > 1 and not _QUALIFIERS.isdisjoint(words)
    return is_qualified or (len(words) > 2 and not set(KINDS).isdisjoint(words))


def names_for(kind: str) -> tuple[str, ...]:
    """Each name under which a resistance holds against it. Damage of no kind has the empty one."""
    return (kind, ALL, PHYSICAL) if kind in PHYSICAL_KINDS else (kind, ALL)


def kind_meant(word: str, known: Sequence[str] = KINDS) -> str:
    kind = parse_name(word).lower().removesuffix(" damage")
    if kind in _NONE:
        raise Refusal(f"{brief(word)} is no kind of damage; for none, leave the value empty.")
    if re.search(r"[\d,;/+]", kind) or _says_more_than_a_name(kind.split()):
        raise Refusal(f"{brief(word)} is not the name of one kind of damage, such as fire.")
    if kind not in known and (meant := slip_for(kind, known)):
        raise Refusal(f"There is no kind of damage {brief(word)}; did you mean {meant}?")
    return kind


@lru_cache(maxsize=1024)
def kinds_listed(text: str, known: tuple[str, ...], first: tuple[str, ...] = ()) -> str:
    """`fire, cold` as it is stored. The start of a known name stands for it. Those in `first` win."""
    if text.strip().lower() in _NONE:
        return ""
    if len(_NOT_MAGICAL.findall(text.lower())) > len(KINDS):
        raise Refusal(f"That says {NONMAGICAL} more often than there are kinds of damage.")
    names = [name for clause in text.lower().split(";") for name in _clause(clause, known, first)]
    if not names:
        raise Refusal("Name a kind of damage, such as fire.")
    return "; ".join(dict.fromkeys(names))


def _clause(text: str, known: Sequence[str], first: Sequence[str]) -> list[str]:
    found = _NOT_MAGICAL.search(text)
    if not found:
        return _names(text, known, first)
    before, after = _names(text[: found.start()], known, first), text[found.end() :]
    looks_back = bool(found["from"]) or (not after.strip(" )") and text[: found.start()].strip()[-1:] != ",")
    if looks_back:
        return _covered(before[::-1])[::-1] + _clause(after.lstrip(" )"), known, first)
    if after.lstrip().startswith(","):
        return [*before, NONMAGICAL, *_clause(after, known, first)]
    return before + _covered(_clause(after, known, first))


def _names(text: str, known: Sequence[str], first: Sequence[str]) -> list[str]:
    names = []
    for phrase in filter(None, map(str.strip, re.split(r"[,/&]|\band\b", text))):
        words = [word if word in known else _in_full(_in_full(word, first), known) for word in phrase.split()]
        is_a_list = set(words) <= set(known) and not phrase.endswith("holy water")
        names += words if is_a_list else [kind_meant(phrase, known)]
    return names


def _covered(names: list[str]) -> list[str]:
    """The word covers the kind next to it, and any kinds of weapon that run on from that one."""
    if names[:1] in (["weapons"], ["attacks"]):
        names = [*WEAPON_KINDS, *names[1:]]
    count = 1 + len(list(takewhile(WEAPON_KINDS.__contains__, names[1:])))
    return [f"{NONMAGICAL} {name}" for name in names[:count]] + names[count:] or [NONMAGICAL]


def kinds_in_words(stored: str) -> str:
    """With commas, and those that hold only against what is not magical last, under that word once."""
    names = [name.strip() for name in stored.split(";")]
    mundane = [name.removeprefix(f"{NONMAGICAL} ") for name in names if name.startswith(f"{NONMAGICAL} ")]
    always = [name for name in names if not name.startswith(f"{NONMAGICAL} ")]
    return "; ".join(
        filter(None, [", ".join(always), f"{NONMAGICAL} {', '.join(mundane)}" if mundane else ""])
    )


def _in_full(word: str, known: Sequence[str]) -> str:
    starting = [name for name in known if name.startswith(word)]
    return starting[0] if len(starting) == 1 and word not in known else word


def _lots(text: str) -> list[Part]:
    """In `1d8 + 1d6 fire` only the d6 is fire. In `1d8 fire + 2` all of it is."""
    *labelled, rest = _KIND.split(text)
    lots = []
    for dice, word in zip(labelled[::2], labelled[1::2], strict=True):
        kind = kind_meant(word)
        plain, _, last = dice.strip().rpartition(" + ")
        if plain and re.search(A_DIE, last):
            lots += [Part(plain, ""), Part(last, kind)]
        else:
            lots.append(Part(dice, kind))
    if rest.strip() or not lots:
        lots.append(Part(rest, lots[-1].kind if lots and not re.search(A_DIE, rest) else ""))
    return lots


@lru_cache(maxsize=1024)
def parts_of(text: str, stats: tuple[str, ...] = ()) -> tuple[Part, ...]:
    """One for each kind, in the order written. The dice may name any of `stats`."""
    by_kind: dict[str, list[str]] = {}
    for dice, kind in _lots(text.strip().lower()):
        if kind in stats:
            raise Refusal(f"Put + before {kind.upper()}, to add it.")
        by_kind.setdefault("" if kind == PLAIN else kind, []).append(dice)
    if len(by_kind) > MOST_KINDS:
        raise Refusal(f"One blow can deal at most {MOST_KINDS} kinds of damage.")
    for lots in by_kind.values():
        parse_dice("+".join(lots), stats)
    return tuple(Part(tidy_dice("+".join(lots), stats), kind) for kind, lots in by_kind.items())


def written(parts: Sequence[Part]) -> str:
    """Beside others, a part of no kind is called plain, or it would be read as its neighbour's."""
    return (
        " + ".join(f"{dice} {kind or PLAIN}" for dice, kind in parts)
        if parts[1:]
        else " ".join(parts[0]).strip()
    )


def without_kinds(text: str) -> str:
    """Of damage as it is stored."""
    return "+".join(dice.strip() for dice, _ in _lots(text))


def added_damage(text: str, more: str, stats: tuple[str, ...] = ()) -> str:
    """`1d6 fire` and `+1d6` make `2d6 fire`. More of another kind comes after it."""
    by_kind = {kind: dice for dice, kind in parts_of(text, stats)} if text else {}
    for dice, kind in parts_of(more, stats):
        kind = kind or next(iter(by_kind), "")
        by_kind[kind] = added_dice(by_kind.get(kind, ""), dice if dice[0] in "+-" else f"+{dice}", stats)
    return written([Part(dice, kind) for kind, dice in by_kind.items()])


def goes_on(so_far: str, word: str) -> bool:
    """Whether the next word of a line is more of this damage, which was left unquoted."""
    last = so_far.rpartition(" ")[2]
    if last in KINDS:
        return word.startswith("+")
    return last == "+" or (word in KINDS and bool(re.search(rf"^[0-9]|{A_DIE}", last)))
