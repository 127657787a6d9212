"""Splitting a line into words and `key=value` pairs."""

import re
from typing import NamedTuple

from tracker.model.damage import goes_on
from tracker.model.dice import A_DIE
from tracker.model.errors import Refusal

_WORD = re.compile(r'(?:"(?:[^"]|"")*"?|[^\s"])+')
_KEY = re.compile(r'([^\s"=<>]+?)([+-]?=)')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"?')
_STARTS_DICE = re.compile(f"(?i)[0-9(]|{A_DIE}")
_HAS_DICE = re.compile(f"(?i)(?<![a-z]){A_DIE}")
_SIGNS = "+-−*×/"


class Word(NamedTuple):
    text: str
    key: str
    operator: str
    quoted: bool
    start: int
    end: int


def split(line: str) -> list[Word]:
    """Double quotes hold spaces, and two in a row inside them are one. An open quote runs to the end."""
    words = []
    for match in _WORD.finditer(line):
        pair = _KEY.match(match[0])
        raw = match[0][pair.end() :] if pair else match[0]
        text = _QUOTED.sub(lambda quoted: quoted[1].replace('""', '"'), raw) if '"' in raw else raw
        key, operator = (pair[1].lower(), pair[2]) if pair else ("", "")
        words.append(Word(text, key, operator, '"' in raw, *match.span()))
    return words


def check_quotes(text: str) -> None:
    if text.count('"') % 2:
        raise Refusal('A double quote is not closed; end the name with another ".')


def join_dice(words: list[Word]) -> list[Word]:
    """Dice that are written with spaces, such as `1d8 + 3`, become one word."""
    joined: list[Word] = []
    index = 0
    while index < len(words):
        first, end = words[index], index + 1
        can_begin = _STARTS_DICE.match(first.text) or (first.key and not first.text.endswith("*"))
        while can_begin and end < len(words) and _are_linked(words[end - 1], words[end]):
            end += 1
        text = "".join(word.text for word in words[index:end])
        if end > index + 1 and _HAS_DICE.search(text):
            joined.append(first._replace(text=text, end=words[end - 1].end))
            index = end
        else:
            joined.append(first)
            index += 1
    return joined


def join_kinds(words: list[Word], least_bare: int) -> list[Word]:
    """`damage=2d6 fire` becomes one word, once the line has that many bare words, such as a tag's name."""
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else None
        is_damage = last and last.key.endswith("damage") and not (last.quoted or word.quoted or word.key)
        if (
            last
            and is_damage
            and goes_on(last.text, word.text)
            and sum(not w.key for w in joined) >= least_bare
        ):
            joined[-1] = last._replace(text=f"{last.text} {word.text}", end=word.end)
        else:
            joined.append(word)
    return joined


def _are_linked(word: Word, following: Word) -> bool:
    if word.quoted or following.quoted or following.key:
        return False
    return word.text.endswith((*_SIGNS, "(")) or following.text.startswith((*_SIGNS, ")"))
