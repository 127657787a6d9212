"""Stat blocks as they are printed: in Markdown, or as plain text that was copied from a page."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tracker.library.exchange.bestiaries import markup
from tracker.library.exchange.bestiaries.creature import (
    ABILITIES,
    TOO_MANY,
    Creature,
    Feature,
    Found,
    Section,
)
from tracker.library.exchange.bestiaries.headline import SIZE
from tracker.library.exchange.bestiaries.values import ability_key, prose
from tracker.model.errors import MAX_IMPORT_ROWS, Refusal

_LABELS = {
    "ac": "armou?r class|ac",
    "hp": "hit points|hp",
    "saves": "saving throws|saves",
    "resist": "(?:damage )?resistances?",
    "vulnerable": "(?:damage )?vulnerabilit(?:y|ies)",
    "immune": "(?:damage |condition )?immunit(?:y|ies)",
    "challenge": "challenge(?: rating)?|cr",
    "initiative": "initiative",
    "detail": "speed|skills|senses|languages?|gear|proficiency bonus",
}
_LABEL = re.compile(
    "(?=[A-Z])(?i:"
    + "|".join(f"(?P<{key}>{words})" for key, words in _LABELS.items())
    + r")\b(?! of | to )[ .:]*"
)
_SECTIONS: dict[str, Section] = {
    "traits": "trait",
    "special traits": "trait",
    "actions": "action",
    "bonus actions": "bonus action",
    "reactions": "reaction",
    "legendary actions": "legendary",
    "mythic actions": "mythic",
    "villain actions": "mythic",
    "lair actions": "lair",
    "regional effects": "lair",
}
_MARGIN = re.compile(r"[\s>]*(?:[-*+] +)?(#{0,6}) *")
_LAYOUT = re.compile(r"[-_*:|= ]*|\\(page|column)\w*|```\w*")
_FRAME = re.compile(r"\{\{\S*|\}\}")
_KIND = re.compile(rf"{SIZE.pattern}[^.]{{1,60}}, [A-Za-z]")
_VITALS = {"ac", "hp"}
_BOLD_NAME = re.compile(r"(?:[*_]{2,3}|<(?:b|strong)>)(.{1,120}?)(?:[*_]{2,3}|</(?:b|strong)>)(.*)")
_WORD = r"(?:[A-Z0-9][\w'/,-]*|of|the|and|or|an?|in|to|with|from|on|for|by|\([^()]{1,80}\))"
_PLAIN_NAME = re.compile(rf"(?=[A-Z])({_WORD}(?: {_WORD}){{0,7}})[.!](?: (?!Failure:|Success:|Hit:)(.*)|$)")
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|its|of|foot|radius|Hit|DC(?: \d+)?))$")
_SPELL_LIST = re.compile(r"(?i)cantrips|at will|\d(st|nd|rd|th)[ -]level|\d/day")
_ABILITY = "|".join(f"{name}|{key}" for key, name in ABILITIES.items())
_ABILITY_TABLE = re.compile(rf"(?i)(?:{_ABILITY}|mod|save|stat|score|ability|[\d\s|()+:,/.-])++")
_SCORE_ROW = re.compile(rf"(?i)\b({_ABILITY})\b[ |:]*(\d+)(?:[ |]+[+-]?\d+[ |]+([+-]?\d+))?")
_SAVE = re.compile(rf"(?i)\b({_ABILITY})\b[ .:]*([+-]? ?\d+)")


class Line(NamedTuple):
    number: int
    text: str
    raw: str
    """With its emphasis, but no quote marks or bullet."""
    heading: int
    """Its level, or 0."""
    frames: int
    """How many of Homebrewery's `{{` are open."""
    is_quoted: bool
    follows_a_gap: bool
    label: re.Match[str] | None

    @property
    def gives(self) -> str:
        """The key of its label, if it has one."""
        return (self.label and self.label.lastgroup) or ""


def _lines(document: str) -> Iterator[Line]:
    follows_a_gap, frames = True, 0
    for number, whole in enumerate(document.split("\n"), 1):
        is_quoted = whole.lstrip().startswith(">")
        for piece in markup.LINE_BREAK.split(whole):
            margin = _MARGIN.match(piece)
            assert margin
            raw = _FRAME.sub("", piece[margin.end() :]).strip().removeprefix("title: ")
            raw = raw.strip("| ") if raw.count("|") == 2 and raw[0] == raw[-1] == "|" else raw
            text = "" if _LAYOUT.fullmatch(raw) else prose(raw.replace("::", " "))
            if text:
                yield Line(
                    number, text, raw, len(margin[1]), frames, is_quoted, follows_a_gap, _LABEL.match(text)
                )
            follows_a_gap = not text
        frames += whole.count("{{") - whole.count("}}")


def _start(lines: list[Line], at: int) -> int:
    """Of the block whose armour class is there: its name, which the size and type may follow."""
    before = range(at - 1, max(-1, at - 6), -1)
    kind = next((index for index in before if SIZE.match(lines[index].text)), None)
    if kind and not lines[kind].heading and not any(lines[index].heading for index in range(kind, at)):
        return kind - 1
    return next((index for index in before if lines[index].heading), max(0, at - 1))


def _starts(lines: list[Line]) -> list[int]:
    """A block is known by any two of a size, an armour class and hit points, close together."""
    starts, last = [], -1
    for at, line in enumerate(lines):
        if line.gives in _VITALS and at > last:
            near = range(at + 1, min(len(lines), at + 5))
            other = next((index for index in near if {lines[index].gives, line.gives} == _VITALS), at)
            if other > at or any(_KIND.match(each.text) for each in lines[max(last + 1, at - 2) : at]):
                starts.append(max(last + 1, _start(lines, at)))
                last = other
    return starts


def _section(line: Line) -> Section | None:
    return _SECTIONS.get(line.text.lower().rstrip(":."))


def _own_lines(lines: list[Line]) -> list[Line]:
    """A block ends with its frame or its quotation, or at a heading as large as its name."""
    name = lines[0]
    for at, line in enumerate(lines[1:], 1):
        is_outside = name.is_quoted and not line.is_quoted and line.follows_a_gap
        is_next = 0 < line.heading <= name.heading and not _section(line)
        if is_outside or is_next or line.frames < name.frames:
            return lines[:at]
    return lines


def _titled(line: Line, before: Line) -> tuple[str, str] | None:
    """The name and the text, if a feature starts here. In plain text, only a new sentence can start one."""
    if _SPELL_LIST.match(line.text):
        return None
    if line.heading:
        return line.text, ""
    if bold := _BOLD_NAME.match(line.raw):
        name = prose(bold[1])
        if not re.match(r"(?i)(hit|failure|success)\b.?$|(melee|ranged) .*:$", name):
            return name, line.text.removeprefix(name).lstrip(" .:")
    named = _PLAIN_NAME.match(line.text)
    runs_on = not line.follows_a_gap and _UNFINISHED.search(before.text[-20:])
    if named and not runs_on and (named[2] or line.follows_a_gap or before.text.endswith(".")):
        return named[1], named[2] or ""
    return None


def _scores(table: str) -> tuple[dict[str, str], dict[str, str]]:
    """The abilities and any saves: either each beside its name, or all six under theirs."""
    table = re.sub(r"\([^()]*\)", " ", table)
    rows = _SCORE_ROW.findall(table)
    if len(rows) == len(ABILITIES):
        saves = {ability_key(name): save for name, _, save in rows}
        return {ability_key(name): score for name, score, _ in rows}, saves
    names, scores = re.findall(rf"(?i)\b(?:{_ABILITY})\b", table), re.findall(r"(?<![+\d-])\d+", table)
    if table.strip() and not len(names) == len(scores) == len(ABILITIES):
        raise Refusal("Its table of abilities must have six names and six scores.")
    return dict(zip(map(ability_key, names), scores, strict=True)), {}


class _Block:
    """Sorts a block's lines into labelled values, the table of abilities, and features."""

    def __init__(self, lines: list[Line]) -> None:
        self.kind: list[str] = []
        self.labelled: list[tuple[str, str, list[str]]] = []
        self.table: list[str] = []
        self.features: list[tuple[Section, str, list[str]]] = []
        self._section: Section = "trait"
        self._open = self.kind
        """What a line that starts nothing new is added to."""
        for before, line in pairwise(lines):
            self._take(line, before)

    def _take(self, line: Line, before: Line) -> None:
        label = None if self.features else line.label
        if section := _section(line):
            self._section = section
            self._begin("", "")
        elif label and label.lastgroup:
            self._open = [line.text[label.end() :]]
            self.labelled.append((label.lastgroup, label[0].strip(" .:"), self._open))
        elif self.labelled and not self.features and self._is_in_table(line):
            self.table.append(line.text)
        elif self.labelled and (titled := _titled(line, before)):
            self._begin(*titled)
        elif self.labelled and not self.features and line.follows_a_gap:
            self._begin("", line.text)
        else:
            self._open.append(line.text)

    def _is_in_table(self, line: Line) -> bool:
        """A number alone may be the end of the line before."""
        is_due = self.labelled[-1][0] in _VITALS or self.labelled[-1][1].lower() in (
            "speed",
            "initiative",
        )
        return bool(_ABILITY_TABLE.fullmatch(line.text)) and (is_due or bool(re.search(r"[|A-Z]", line.text)))

    def _begin(self, name: str, text: str) -> None:
        self._open = [text]
        self.features.append((self._section, name, self._open))

    def value(self, key: str) -> str:
        return "; ".join(" ".join(parts) for each, _, parts in self.labelled if each == key)


def _read(lines: list[Line]) -> Creature:
    if lines[0].gives in _VITALS or _KIND.match(lines[0].text):
        raise Refusal("It has no name above its figures.")
    block = _Block(lines)
    abilities, saves = _scores(" ".join(block.table))
    written = block.value("saves")
    saves |= {ability_key(name): bonus.replace(" ", "") for name, bonus in _SAVE.findall(written)}
    details = {label: " ".join(parts) for key, label, parts in block.labelled if key == "detail"}
    if _SAVE.sub("", written).strip(" ,;.-—"):
        details["Saves"] = written
    armour_class, _, beside_it = block.value("ac").partition(" Initiative ")
    return Creature(
        lines[0].text,
        ac=armour_class,
        initiative=block.value("initiative") or beside_it,
        hp=block.value("hp"),
        abilities=abilities,
        saves=saves,
        challenge=block.value("challenge"),
        kind=" ".join(block.kind),
        resist=block.value("resist"),
        vulnerable=block.value("vulnerable"),
        immune=block.value("immune"),
        features=[Feature(section, name, " ".join(parts).strip()) for section, name, parts in block.features],
        details=details,
    )


def found_in(document: str) -> Iterator[Found]:
    lines, armoured = [], 0
    for line in _lines(document):
        lines.append(line)
        armoured += line.gives == "ac"
        if armoured > MAX_IMPORT_ROWS:
            raise Refusal(TOO_MANY)
    starts = _starts(lines)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        name = lines[start]
        yield Found(f"line {name.number}", name.text, partial(_read, _own_lines(lines[start:end])))
