"""Which attacks a Multiattack makes, and which one a legendary action repeats."""

import re
from collections import Counter
from collections.abc import Mapping

from tracker.library.exchange.bestiaries.creature import Routine, Strike
from tracker.model.text import spellings

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
COUNTS |= {word: number for number, name in enumerate(_NUMBERS, 1) for word in (name, str(number))}

_ANY_COUNT = "|".join(COUNTS)
_COUNT = rf"(?P<count>{_ANY_COUNT})\b(?: times)?"
_ITS = r"(?:(?:its|his|her|their|the|an?) )?"
_NAME = r"(?P<name>[\w'+ -]{1,80}?)"
_NAME_ENDS = r"(?= ?[,.;(—]|--|$| (?:and|or|if|in|against|while|but|then)\b| (?:one|two|once|twice) )"
_CHOICE = rf"(?P<choice>(?:, [\w' -]{{1,40}}?){{0,5}},? or (?!(?:{_ANY_COUNT}|it) )[\w' -]{{1,40}}?)?"
_CLASS = r"(?:(?:melee|ranged|weapon) ){0,2}"
_ANY_OF_A_CLASS = {"melee", "ranged", "weapon"}

_OPENING = re.compile(
    rf"^(?=(?:{'|'.join(_NUMBERS)}) )"
    rf"|(?<!\bcan also )\b(?:(?:makes?|takes) (?:either |up to )?|attacks (?=(?:with|{_ANY_COUNT})\b))"
)
_TOTAL = re.compile(
    rf"{_COUNT} {_CLASS}attacks ?(?:[:,;—]|-+)? ?(?:either )?(?=(?:{_ANY_COUNT}) (?!of\b)\w)",
)
_STEPS = (
    re.compile(
        rf"(?:{_COUNT} )?(?:{_CLASS}attacks?,? )?(?:either )?(?:with|using|to) (?:any combination of )?"
        rf"{_ITS}{_NAME}(?: attacks?)?{_NAME_ENDS}"
    ),
    re.compile(rf"{_COUNT} {_NAME}{_CHOICE} attacks?\b"),
    re.compile(rf"{_COUNT}(?P<name>)(?: attacks?\b)?"),
    re.compile(rf"(?:{_COUNT} )?{_ITS}{_NAME}{_NAME_ENDS}"),
)
_AND = re.compile(r",? and (?:then )?|, (?!or\b)| (?=(?:one|two|once|twice) )")
_ENDS = re.compile(r"\.|$|,? or ")
_USES = re.compile(rf"[\w' -]{{1,60}}? (?:uses|attacks with) {_ITS}{_NAME}(?: attack)?\.?")


def _named(name: str, attacks: Mapping[str, Strike]) -> list[str]:
    """The one attack that it means, if there is one."""
    forms = spellings(name)
    if exact := [each for each in attacks if each.casefold() in forms]:
        return exact[:1]
    close = [each for each in attacks if any(f" {form} " in f" {each.casefold()} " for form in forms)]
    return close if len(close) == 1 else []


def _meant(step: re.Match[str], attacks: Mapping[str, Strike]) -> list[str]:
    """`two melee attacks` means any that would do, unless it goes on to say which."""
    words = set(step["name"].split())
    if not words <= _ANY_OF_A_CLASS:
        return _named(step["name"], attacks)
    if not _ENDS.match(step.string, step.end()):
        return []
    return [name for name, each in attacks.items() if not each.save and words <= {"weapon", *each.ranges}]


def _step(text: str, at: int, attacks: Mapping[str, Strike]) -> tuple[re.Match[str], list[str]] | None:
    for pattern in _STEPS:
        if (step := pattern.match(text, at)) and (meant := _meant(step, attacks)):
            return step, meant
    return None


def read_routine(text: str, attacks: Mapping[str, Strike]) -> tuple[Routine, bool]:
    """The first way that it gives, and whether that is all that it says."""
    text = text.casefold()
    opening = _OPENING.search(text)
    lead = text[: opening.start()] if opening else ""
    if not opening or re.match(r" ?(?:if|when|while)\b", lead.rpartition(".")[2]):
        return (), False
    total = _TOTAL.match(text, opening.end())
    at = end = (total or opening).end()
    counts: Counter[str] = Counter()
    is_whole = not re.search(r"[.,;]| and ", lead)
    while found := _step(text, at, attacks):
        step, meant = found
        if not step["count"] and counts.total() > len(counts):
            if "any combination" in text:
                break
            return (), False  # In `two attacks with its bite and claws`, the count is not the bite's alone.
        counts[meant[0]] += COUNTS.get(step["count"], 1)
        end, is_whole = step.end(), is_whole and not meant[1:] and not step.groupdict().get("choice")
        if not (more := _AND.match(text, end)):
            break
        at = more.end()
    if total and counts.total() != COUNTS[total["count"]]:
        return (), False
    return tuple(counts.items()), is_whole and not text[end:].strip(" .")


def repeated(text: str, attacks: Mapping[str, Strike]) -> tuple[str, bool]:
    """The one attack or save that it makes, if any, and whether that is all that it does."""
    if (uses := _USES.fullmatch(text.casefold())) and (named := _named(uses["name"], attacks)):
        return named[0], True
    routine, is_whole = read_routine(text, attacks)
    return (routine[0][0], is_whole) if [count for _, count in routine] == [1] else ("", False)
