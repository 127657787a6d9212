"""Which attacks a Multiattack makes, and which one a legendary action repeats."""

import re
from collections import Counter
from collections.abc import Mapping

from tracker.library.exchange.bestiaries.creature import Routine, Strike
from tracker.model.text import spellings

_COUNTS = {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
_COUNTS |= {
    word: n
    for n, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_COUNTS |= {str(n): n for n in range(1, 11)}
_COUNT = rf"(?P<count>{'|'.join(_COUNTS)})\b(?: times)?"
_ITS = r"(?:(?:its|his|her|their|the|an?) )?"
_NAME = r"(?P<name>[\w'+ -]{1,80}?)"
_NAME_ENDS = r"(?= ?[,.;(]|$| (?:and|or|if|in|against|while|but|then)\b| (?:one|two|once|twice) )"
_CHOICE = rf"(?P<choice>(?:, [\w' -]{{1,40}}?){{0,5}},? or (?!(?:{'|'.join(_COUNTS)}|it) )[\w' -]{{1,40}}?)?"
_CLASS = r"(?:(?:melee|ranged|weapon) ){0,2}"

_OPENING = re.compile(
    r"(?<!\bcan also )\b(?:(?:makes?|takes) (?:either |up to )?(?=\w+ )|attacks (?=\w+ (?:times )?with|with))"
)
_TOTAL = re.compile(rf"{_COUNT} {_CLASS}attacks ?[:,;—-]? ?(?:either )?(?=\w+ (?:attacks? )?(?:with|to) )")
_STEPS = (
    re.compile(
        rf"(?:{_COUNT} )?(?:{_CLASS}attacks?,? )?(?:with|using|to) {_ITS}{_NAME}(?: attacks?)?{_NAME_ENDS}"
    ),
    re.compile(rf"{_COUNT} {_NAME}{_CHOICE} attacks?\b"),
    re.compile(rf"{_COUNT} (?P<name>)attacks?\b"),
    re.compile(rf"(?P<count>){_ITS}{_NAME}{_NAME_ENDS}"),
)
_AND = re.compile(r",? and (?:then )?|, (?!or\b)| (?=(?:one|two|once|twice) )")
_USES = re.compile(rf"[\w' -]{{1,60}}? (?:uses|attacks with) {_ITS}{_NAME}(?: attack)?\.?")


def _meant(name: str, attacks: Mapping[str, Strike]) -> list[str]:
    """The attack of that name; or for `melee`, `ranged` or no name, all that would do."""
    words = set(name.split())
    if words <= {"melee", "ranged", "weapon"}:
        return [
            each
            for each, strike in attacks.items()
            if not strike.save and words - {"weapon"} <= {*strike.ranges}
        ]
    forms = spellings(name)
    if exact := [each for each in attacks if each.casefold() in forms]:
        return exact[:1]
    close = [each for each in attacks if any(f" {form} " in f" {each.casefold()} " for form in forms)]
    return close if len(close) == 1 else []


def _step(text: str, at: int, attacks: Mapping[str, Strike]) -> tuple[re.Match[str], list[str]] | None:
    for pattern in _STEPS:
        if (step := pattern.match(text, at)) and (meant := _meant(step["name"], attacks)):
            return step, meant
    return None


def read_routine(text: str, attacks: Mapping[str, Strike]) -> tuple[Routine, bool]:
    """The first way that it gives, and whether that is all that it says."""
    text = text.casefold()
    opening = _OPENING.search(text)
    if not opening or re.search(r"\b(?:if|when|while)\b[^.]*$", text[: opening.start()]):
        return (), False
    total = _TOTAL.match(text, opening.end())
    at = end = (total or opening).end()
    counts: Counter[str] = Counter()
    is_whole = (
        bool(re.fullmatch(r"[\w' -]*", text[: opening.start()])) and " and " not in text[: opening.start()]
    )
    while found := _step(text, at, attacks):
        (step, meant), end = found, found[0].end()
        if meant[1:] and not re.match(r"\.|$|,? or ", text[end:]):
            return (), False  # It has a choice, on terms that are not understood.
        counts[meant[0]] += _COUNTS.get(step["count"], 1)
        is_whole = is_whole and not meant[1:] and not step.groupdict().get("choice")
        if not (more := _AND.match(text, end)):
            break
        at = more.end()
    if total and counts.total() != _COUNTS[total["count"]]:
        return (), False
    return tuple(counts.items()), is_whole and not text[end:].strip(" .")


def repeated(text: str, attacks: Mapping[str, Strike]) -> tuple[str, bool]:
    """The one attack or save that it makes, if any, and whether that is all that it does."""
    if uses := _USES.fullmatch(text.casefold()):
        meant = _meant(uses["name"], attacks)
        return (meant[0], True) if len(meant) == 1 else ("", False)
    routine, is_whole = read_routine(text, attacks)
    return (routine[0][0], is_whole) if [count for _, count in routine] == [1] else ("", False)
