"""The creatures in a file or a folder of notes, whichever format each is in."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from tracker.library.exchange.bestiaries import database, improved_initiative, open5e, printed, statblocks
from tracker.library.exchange.bestiaries.creature import Creature, Found
from tracker.library.exchange.bestiaries.documents import from_json, from_yaml
from tracker.library.exchange.bestiaries.values import Table, prose, table, unpacked
from tracker.library.exchange.file_kinds import STARTS_AS_JSON, STARTS_AS_YAML
from tracker.model.errors import Refusal

_WRAPPERS = ("results", "monsters", "creatures", "Creatures", "data")


def _read_record(record: Table) -> Creature:
    if improved_initiative.fits(record):
        return improved_initiative.read(record)
    if database.fits(record):
        return database.read(record)
    if "hit_points" in record or "armor_class" in record:
        return open5e.read(record)
    if statblocks.fits(record):
        return statblocks.read(record)
    raise Refusal("It has no hit points.")


def _refuse(fault: Refusal) -> Creature:
    raise fault


def _found(place: str, value: Any) -> Iterator[Found]:
    try:
        record = table(unpacked(value), "A creature")
        record = table(record.get("fields"), "Its fields") or record
    except Refusal as fault:
        yield Found(place, "", partial(_refuse, fault))
        return
    if not statblocks.only_shows_another(record):
        yield Found(place, prose(record.get("name") or record.get("Name")), partial(_read_record, record))


def _in_a_document(document: Any) -> Iterator[Found]:
    if isinstance(document, dict):
        if exported := list(improved_initiative.in_an_export(document)):
            for key, value in exported:
                yield from _found(key, value)
            return
        lists = (document[key] for key in _WRAPPERS if isinstance(document.get(key), list))
        document = next(lists, document)
    for number, value in enumerate(document if isinstance(document, list) else [document], 1):
        yield from _found(f"creature {number}", value)


def _in_a_fence(line: int, source: str) -> Iterator[Found]:
    try:
        yield from _found(f"line {line}", from_yaml(source))
    except Refusal as fault:
        name = re.search(r"""(?m)^"?name"?: *["']?([^"'\n]*)""", source)
        yield Found(f"line {line}", name[1] if name else "", partial(_refuse, fault))


def in_a_note(note: str) -> Iterator[Found]:
    """A note that has a fence often prints the same creature too, so then only fences are read."""
    note = note.replace("\r\n", "\n").replace("\r", "\n")
    fences = list(statblocks.in_a_note(note)) if "statblock" in note else []
    for line, source in fences:
        yield from _in_a_fence(line, source)
    if not fences and re.search(r"(?i:armou?r class)|\bAC\b", note):
        yield from printed.found_in(note)


def in_a_file(text: str) -> Iterator[Found]:
    if STARTS_AS_JSON.match(text):
        return _in_a_document(from_json(text))
    if STARTS_AS_YAML.match(text) and "statblock" not in text and re.search(r'(?m)^[ "-]*hp"?: ', text):
        return _in_a_document(from_yaml(text))
    return in_a_note(text)
