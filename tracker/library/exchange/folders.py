"""The notes in a folder, such as an Obsidian vault."""

import os
from collections.abc import Iterator
from pathlib import Path

from tracker.library.exchange import decoding
from tracker.model.errors import MAX_BESTIARY_BYTES, MAX_FOLDER_FILES, Refusal, located
from tracker.model.text import clean, listing
from tracker.storage.disk import reason

ENDINGS = (".md", ".markdown", ".txt")


def _raise(error: OSError) -> None:
    raise error


def _paths(folder: Path) -> Iterator[Path]:
    """Hidden folders hold settings and deleted notes."""
    seen = 0
    for parent, inner, names in os.walk(folder, onerror=_raise):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        seen += len(inner) + len(names)
        if seen > MAX_FOLDER_FILES:
            raise Refusal(f"It holds more than {MAX_FOLDER_FILES:,} files; choose a folder inside it.")
        wanted = (name for name in sorted(names) if name.lower().endswith(ENDINGS) and name[0] != ".")
        yield from filter(Path.is_file, (Path(parent, name) for name in wanted))


def notes_in(folder: Path) -> dict[str, str]:
    """Each one's text, under its path from the folder."""
    notes = {}
    try:
        paths = list(_paths(folder))
        if sum(path.stat().st_size for path in paths) > MAX_BESTIARY_BYTES:
            raise Refusal(
                f"Its notes are over the limit of {MAX_BESTIARY_BYTES // 1_000_000} MB for one import."
            )
        for path in paths:
            name = clean(path.relative_to(folder).as_posix())
            with located(name):
                notes[name] = decoding.decode_prose(path.read_bytes())[0]
    except OSError as error:
        raise Refusal(f"{clean(str(error.filename))} cannot be read: {reason(error)}.") from None
    if not notes:
        raise Refusal(f"It is a folder with no notes, which end in {listing(ENDINGS)}.")
    return notes
