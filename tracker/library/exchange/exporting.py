"""Exporting the library to a file."""

import csv
import io
from pathlib import Path

import tomlkit

from tracker.library.exchange.spreadsheets.export import write_rows
from tracker.library.exchange.toml_export import as_document
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.text import plural
from tracker.storage.disk import write_atomically


def export(
    library: Library, path: Path, may_replace: bool = False, advice: str = ", or add --replace"
) -> str:
    game, entries = library.game, [library.identified(entry) for entry in library.refresh().entries()]
    caveat = ""
    if path.suffix.lower() == ".toml":
        data, what = tomlkit.dumps(as_document(game, entries)).encode(), f"all {len(entries):,} entries"
    elif path.suffix.lower() == ".csv":
        everyone = [entry.sheet for entry in entries if entry.sheet]
        text = io.StringIO()
        csv.writer(text).writerows(write_rows(game, everyone))
        # Excel reads UTF-8 only after a byte-order mark.
        data, what = text.getvalue().encode("utf-8-sig"), plural(len(everyone), "combatant")
        if any(who.tags or any(track.lost for track in who.tracks.values()) for who in everyone):
            caveat = " To take their wounds and tags to another library, export a .toml file."
    else:
        raise Refusal(f"{path.name} must end in .toml (everything) or .csv (characters and foes).")
    if path.exists() and not may_replace and path.read_bytes() != data:
        raise Refusal(f"{path} already exists; choose another name{advice}.")
    write_atomically(path, data, path.with_name(f".{path.name}.writing"))
    return f"Wrote {what} to {path}.{caveat}"
