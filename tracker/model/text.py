"""Users' text: cleaning it, quoting it, and finding a thing from part of its name."""

import difflib
import re
import time
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest

from tracker.model.errors import MAX_NAME, Refusal

# Controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# Letters and signs that draw nothing: the Hangul fillers and the empty Braille cell.
_FILLERS = "\u115f\u1160\u3164\uffa0\u2800"
_NUMBERED = re.compile(r"(.*?\S)\s*([0-9]{1,6})")
_THOUSANDS = re.compile(r"(?<![0-9,.])[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9,])")


def without_commas(text: str) -> str:
    """Those that mark thousands: `1,000`, but not `1,5`."""
    return _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text) if "," in text else text


def clean(text: str) -> str:
    """The text with nothing left in it that a terminal would act on."""
    if text.isascii() and text.isprintable():
        return text
    printable = _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "", text)
    return unicodedata.normalize("NFC", printable)


def is_invisible(text: str) -> bool:
    """Whether it holds only spaces, joiners, and marks with no letter to sit on."""
    return all(c in _FILLERS or unicodedata.category(c) in ("Zs", "Cf", "Mn", "Me") for c in text)


def parse_name(text: str) -> str:
    name = " ".join(clean(text).split())
    if not name:
        raise Refusal("A name cannot be empty.")
    if not name.isascii() and is_invisible(name):
        raise Refusal("A name cannot be made only of invisible characters.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have at most {MAX_NAME} characters, and this one has {len(name)}.")
    return name


@lru_cache(maxsize=16_384)
def loose(text: str) -> str:
    """The text without case or accents, for matching what is typed in a hurry."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


def quote(word: str, always: bool = False) -> str:
    """The word as it must be written on a command line."""
    if word and not always and not re.search(r'[\s"=]', word):
        return word
    return '"' + word.replace('"', '""') + '"'


def brief(text: str, length: int = 40) -> str:
    """What was typed, short enough to repeat in a message."""
    return "“" + (text if len(text) <= length else text[: length - 1] + "…") + "”"


def listing(words: Iterable[str], joiner: str = "or", most: int = 12) -> str:
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {nouns or noun + 's'}"


@lru_cache(maxsize=4096)
def split_number(name: str) -> tuple[str, int | None]:
    """`Goblin 2` as its stem and its copy number."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def is_one_slip(word: str, name: str) -> bool:
    """One letter is wrong, missing or extra, or two are swapped. Short words differ so little anyway."""
    if word == name or abs(len(word) - len(name)) > 1:
        return False
    same = next((at for at, (a, b) in enumerate(zip_longest(word, name)) if a != b))
    left, right = word[same:], name[same:]
    if len(left) > 1 and left[1::-1] + left[2:] == right:
        return len(word) > 2
    is_near = left[1:] in (right, right[1:]) or left == right[1:]
    return is_near and same > 0 and max(len(word), len(name)) > 3


def slip_for(word: str, names: Iterable[str]) -> str | None:
    wanted = loose(word)
    return next((name for name in names if is_one_slip(wanted, loose(name))), None)


def closest(word: str, names: Iterable[str]) -> str | None:
    """The name that the word is likely to be a slip for, if any. A copy's number need not be typed."""
    wanted, by_loose = loose(word[:MAX_NAME]), dict[str, str]()
    for name in names:
        by_loose.setdefault(split_number(loose(name))[0], name)
        by_loose[loose(name)] = name
    if wanted in by_loose:
        return by_loose[wanted]
    found = slip_for(wanted, by_loose)
    if found is None and len(wanted) > 3:
        alike = [name for name in by_loose if name[:2] == wanted[:2] and abs(len(name) - len(wanted)) < 3]
        near = difflib.get_close_matches(wanted, by_loose, 1, 0.8) or difflib.get_close_matches(
            wanted, alike, 1, 0.6
        )
        found = next(iter(near), None)
    return by_loose[found] if found else None


def spellings(name: str) -> list[str]:
    """The name itself, and then what its singular or its plural may be, all in lower case."""
    endings = (("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"))
    head, of, tail = name.casefold().partition(" of ")
    swaps = (*endings, *((many, one) for one, many in endings))
    others = {head.removesuffix(old) + new + of + tail for old, new in swaps if head.endswith(old)}
    return [name.casefold(), *sorted(others)]


def unknown(what: str, word: str, names: Sequence[str], otherwise: str = "") -> Refusal:
    """The refusal for a word that names nothing, with the likeliest thing meant."""
    if guess := closest(word, names):
        advice = f"did you mean {guess}?"
    else:
        advice = otherwise or (f"try {listing(names)}." if names else "there are none yet.")
    return Refusal(f"There is no {what} {brief(word)}; {advice}")


def matches(word: str, names: Sequence[str]) -> list[int]:
    """Where in `names` the word fits: exactly, else as a numbered copy, else as its start or a word's."""
    folded, wanted = word.casefold(), loose(word)
    if exact := [i for i, name in enumerate(names) if name.casefold() == folded]:
        return exact[:1]
    if not wanted:
        return []
    stem, number = split_number(wanted)
    if number is None:
        starts = [i for i, name in enumerate(names) if loose(name).startswith(wanted)]
        return starts or [i for i, name in enumerate(names) if f" {wanted}" in loose(name)]
    parts = [split_number(loose(name)) for name in names]
    # A name with no number is copy 1, but `Goblin King` is not one of Goblin 2's copies.
    numbered = {base for base, n in parts if n is not None and base.startswith(stem)}
    copies = [
        i
        for i, (base, n) in enumerate(parts)
        if (1 if n is None else n) == number and base.startswith(stem) and (base in numbered or not numbered)
    ]
    if copies:
        return [i for i in copies if parts[i][0] == stem] or copies
    # `R2` may be the start of `R2-D2`, but `Goblin 1` is never the start of `Goblin 10`.
    return [i for i, (base, _) in enumerate(parts) if base.startswith(wanted)]


def find(word: str, names: Sequence[str], what: str) -> int:
    """The index of the one name that the word means."""
    found = matches(word, names)
    if not found:
        raise unknown(what, word, names)
    if len(found) > 1:
        raise Refusal(f"{brief(word)} could be {listing(names[i] for i in found)}; type more of the name.")
    return found[0]


def choose(word: str, names: Sequence[str], what: str) -> str:
    return names[find(word, names, what)]


def completions(start: str, names: Iterable[str]) -> list[str]:
    """Names that begin with `start`, shortest first, then names that only contain it."""
    wanted = loose(start)
    found = [name for name in dict.fromkeys(names) if wanted in loose(name)]
    if not wanted:
        return found
    return sorted(found, key=lambda name: (not loose(name).startswith(wanted), len(name)))


def age(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    units = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
    unit, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return plural(int(seconds // size), unit)
