"""A game's file as sections and keys. Whatever is wrong with a value is refused with its place."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from tracker.model.errors import MAX_NUMBER, Refusal, located
from tracker.model.fields import parse_flag, parse_number
from tracker.model.text import brief, choose, clean, unknown

MOST_CHARACTERS = 100_000
MOST_KEYS = 100
"""In one section."""
MOST_TEXT = 300
_SPELLINGS = {"armor": "armour", "defenses": "defences", "weapons": "weapon"}


class Section:
    def __init__(self, path: str, table: object) -> None:
        self.path = path
        if not isinstance(table, dict):
            raise Refusal(f"[{path}] must be a section, with its keys on the lines below that heading.")
        self.table: dict[str, Any] = {}
        for typed, value in table.items():
            key = " ".join(clean(typed).lower().split())
            key = _SPELLINGS.get(key, key) if path.partition(".")[0] in ("", "attack", "attacks") else key
            if key in self.table:
                raise Refusal(f"{self.place(key)}: It is given twice.")
            self.table[key] = value
        if len(self.table) > MOST_KEYS:
            raise Refusal(f"[{path}] has more than {MOST_KEYS} keys, which is the limit.")

    @classmethod
    def of_file(cls, text: str) -> "Section":
        if len(text) > MOST_CHARACTERS:
            raise Refusal(f"A game's file can have at most {MOST_CHARACTERS:,} characters.")
        try:
            return cls("", tomllib.loads(text))
        except (ValueError, RecursionError) as fault:
            advice = "A name is one word, and a formula or any other text goes in double quotes."
            raise Refusal(f"It is not TOML: {clean(str(fault))[:150]}. {advice}") from None

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def __iter__(self) -> Iterator[str]:
        return iter(self.table)

    def place(self, key: str) -> str:
        return f"[{self.path}] {key[:40]}" if self.path else key[:40]

    def at(self, key: str) -> AbstractContextManager[None]:
        return located(self.place(key))

    def allowing(self, *keys: str) -> "Section":
        for key in self:
            if key not in keys:
                with self.at(key):
                    raise unknown("key" if self.path else "section or key", key, keys)
        return self

    def section(self, key: str) -> "Section":
        """An empty one, if the file lacks it."""
        return Section(f"{self.path}.{key}".lstrip("."), self.table.get(key, {}))

    def entry(self, key: str, main: str, *others: str) -> "Section":
        """`hp = 10` is short for `hp = { max = 10 }`, where `main` is max."""
        if isinstance(self.table[key], dict):
            return self.section(key).allowing(main, *others)
        return _Short(self, key, main)

    def flattened(self) -> "Section":
        """`save.dex = …` is one name, though TOML takes it for a section."""
        flat: dict[str, Any] = {}
        for key, value in self.table.items():
            inner = self.section(key).table if isinstance(value, dict) else {"": value}
            flat |= {f"{key}.{name}".removesuffix("."): each for name, each in inner.items()}
        return Section(self.path, flat)

    def over(self, base: "Section") -> "Section":
        """With the other's value for each key that this one lacks."""
        return Section(self.path, base.table | self.table)

    def without_the_false(self) -> "Section":
        return Section(self.path, {key: value for key, value in self.table.items() if value is not False})

    def require(self, key: str) -> None:
        if key not in self:
            raise Refusal(f"{self.place(key)}: It is missing.")

    def text(self, key: str, default: str = "", most: int = MOST_TEXT) -> str:
        value = self.table.get(key, default)
        with self.at(key):
            if isinstance(value, dict | list):
                raise Refusal("Give it one value.")
            text = " ".join(clean(str(value)).split())
            if len(text) > most:
                raise Refusal(f"It has more than {most} characters, which is the limit.")
        return text

    def number(self, key: str, default: int, low: int = -MAX_NUMBER, high: int = MAX_NUMBER) -> int:
        text = self.text(key, str(default))
        with self.at(key):
            return parse_number(text, "It", low, high)

    def flag(self, key: str, default: bool) -> bool:
        text = self.text(key, str(default))
        with self.at(key):
            return bool(parse_flag(text, "It"))

    def choice(self, key: str, names: Sequence[str], what: str, default: str = "") -> str:
        text = self.text(key)
        with self.at(key):
            return choose(text, names, what) if text else default

    def texts(self, key: str, splits: bool = True) -> tuple[str, ...]:
        """A list, or one text with commas."""
        value = self.table.get(key, [])
        if not isinstance(value, list):
            value = self.text(key).split(",") if splits else [self.text(key)]
        if len(value) > MOST_KEYS or any(isinstance(each, dict | list) for each in value):
            raise Refusal(f"{self.place(key)}: Give a short list of texts, not {brief(clean(str(value)))}.")
        return tuple(filter(None, (Section(self.path, {key: each}).text(key) for each in value)))


class _Short(Section):
    """A section of one key, which was written as a plain value."""

    def __init__(self, parent: Section, key: str, main: str) -> None:
        super().__init__(parent.path, {main: parent.table[key]})
        self._place = parent.place(key)

    def place(self, key: str) -> str:
        return self._place
