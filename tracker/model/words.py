"""Splitting a line into words and `key=value` pairs."""

import re
from typing import NamedTuple

from tracker.model.errors import Refusal

_WORD = re.compile(r'(?:"(?:[^"]|"")*"?|[^\s"])+')
_KEY = re.compile(r'([^\s"=]+?)([+-]?=)')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"?')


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
