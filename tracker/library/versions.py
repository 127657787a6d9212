"""Asking the GM which version of a library to go on with, or combining them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tracker.model.errors import Undecided, Way
from tracker.storage.disk import read_bytes
from tracker.storage.versions import OTHER, SETTLED, Version, read_version, what_happened

if TYPE_CHECKING:
    from tracker.library.service import Library


def _ways(library: Library, versions: Sequence[Version]) -> list[Way]:
    file, main = library.file, versions[0]
    ways = [
        Way(*file.tell_apart(each, main), partial(_choose, library, versions, each))
        for each in (*versions[1:], main)
    ]
    if not any(all(map(each.includes, versions)) for each in versions):
        ways.insert(0, Way("Combine them", "every change from both", partial(_combine, library, versions)))
    return ways


def undecided(library: Library, to_write: bool) -> Undecided | None:
    versions = library.file.rivals(to_write)
    if not versions:
        return None
    question = what_happened(f"the {library.game.title} library", "library", versions)
    command = f"dreamtrack library recover --game {library.game.key}"
    return Undecided(f"{question[0].upper()}{question[1:]} Both are kept.", _ways(library, versions), command)


def set_aside(library: Library) -> list[Way]:
    """Going back to a version that the GM once passed over."""
    file, main = library.file, read_version(library.file.path)
    found = filter(None, map(read_version, sorted(file.folder.glob("aside-*/version-*.json"), reverse=True)))
    if main is None:
        return []
    return [
        Way(
            "Set aside earlier", file.tell_apart(each, main)[1], partial(_choose, library, [main, each], each)
        )
        for each in found
    ]


def _choose(library: Library, versions: Sequence[Version], chosen: Version) -> str:
    file = library.file
    with file.locked():
        if read_bytes(file.path) != versions[0].content:
            return SETTLED
        aside = file.go_on_with(chosen, versions)
        library.reload()
    return f"The library goes on from save {chosen.revision}. The other is kept in {aside}."


def _combine(library: Library, versions: Sequence[Version]) -> str:
    from tracker.library.merging import merge

    others = [library.as_in(version) for version in versions if version is not versions[1]]
    _choose(library, versions, versions[1])
    remarks = [
        remark for other in others for remark in merge(library, other, "another version", OTHER).remarks
    ]
    return " ".join(["The two are combined.", *remarks])
