"""What kind of file this is, so that one given to the wrong command is called what it is."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tracker.library.exchange import decoding
from tracker.model.errors import MAX_SAVE_BYTES, Refusal


class FileKind(NamedTuple):
    name: str
    use: str = ""
    """What dreamtrack can do with one."""

    def instead_of(self, wanted: str, otherwise: str) -> str:
        """The end of a sentence that begins with `It is`."""
        return f"{self.name}, not {wanted}; {self.use or otherwise}"


_IMPORT = "bring it in with `dreamtrack library import`"
WORKBOOK = FileKind("a spreadsheet", _IMPORT)
TABLE = FileKind("a CSV or TSV table", _IMPORT)
TOML = FileKind("a TOML file of library entries", _IMPORT)
BESTIARY = FileKind("a bestiary", _IMPORT)
FIGHT = FileKind("a fight's save", "open it with `dreamtrack open`")
LIBRARY = FileKind("a library's own file", "move a library with `dreamtrack library export` or `backup`")
BACKUP = FileKind("a dreamtrack backup", "bring it in with `dreamtrack unpack`")
ZIP = FileKind("a zip file")
_JSON, _YAML, _MARKDOWN = FileKind("JSON"), FileKind("YAML"), FileKind("Markdown")
_WORD = FileKind("a Word document")

_BY_MEDIA_TYPE = {
    "spreadsheet": WORKBOOK,
    "wordprocessing": _WORD,
    "opendocument.text": FileKind("a Writer document"),
    "presentation": FileKind("a presentation"),
    "pdf": FileKind("a PDF"),
    "image/": FileKind("an image"),
    "audio/": FileKind("a sound file"),
    "video/": FileKind("a video"),
    "epub": FileKind("an e-book"),
    "sqlite": FileKind("a database"),
    "/zip": ZIP,
    "gzip|rar|7z|tar|xz|bzip2|zstd": FileKind("a compressed archive"),
}
_BY_CONTENT = {
    r'(?s)\{.*"holds":\s*"library"': LIBRARY,
    # Its first table shows even in a save that has lost its end.
    r'\{\s*"fight":\s*\{\s*"1"|(?s:\{.*"about":\s*\{\s*"1")': FIGHT,
    r'(\[\s*)*\{\s*("|\}\s*\Z)|\[\s*(\[\s*)*("[^"\n]*"\s*[,\]]|\]\s*\Z)': _JSON,
    r"\{\\rtf": FileKind("a rich text (RTF) document"),
    r"(?i)<(!doctype html|html|table|meta)\b": FileKind("a web page"),
    r"<\?xml": FileKind("XML"),
    r"(#.*\n\s*)*+(game *= *[\"']|\[\[\w+\]\])": TOML,
    r"(---\s+)?(\w+:\s+)*+- \w+: ": _YAML,
    r"(.*\n){1,50}?\|? *:?-{2,}:? *\| *:?-{2,}": _MARKDOWN,
    r'(?i)"?(\w+"?,|name"?[;\t])': TABLE,
}
"""Each is matched at the start of the text."""
_BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), WORKBOOK),
    **dict.fromkeys((".csv", ".tsv"), TABLE),
    **dict.fromkeys((".yaml", ".yml"), _YAML),
    **dict.fromkeys((".md", ".markdown"), _MARKDOWN),
    ".toml": TOML,
    ".doc": _WORD,
    ".numbers": FileKind("a Numbers document"),
    ".pages": FileKind("a Pages document"),
}
STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)*+\{\s*["}]|\s*(?:\[\s*){3}')
STARTS_AS_YAML = re.compile(r'\s*(?:#.*\n\s*)*+(?:---\s+)?(?:- )?"?\w+"?:\s')
_A_CREATURES_KEY = re.compile(
    r'"(?:hit_points|armor_class|HP\\?"\s*:\s*\{|stats"\s*:\s*\[|ImprovedInitiative\.|Creatures\.)'
)
_A_FENCE = re.compile(r"(?m)^[> ]*(?:```+|~~~+) *statblock\b|^statblock: *true|^[ -]*stats:\s*[\[-]")
_A_LABEL = r"(?im)(?:^|>)[ \t>*_+|-]{{0,12}}(?:{})[ \t*_:.]*(?:</\w+>)?[ \t]*[0-9]"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENOUGH_TO_TELL = 64_000


def has_stat_blocks(text: str) -> bool:
    if STARTS_AS_JSON.match(text):
        return bool(_A_CREATURES_KEY.search(text))
    text = text.replace("\r", "\n")
    labels = (_A_LABEL.format(words) for words in ("armou?r class|ac", "hit points|hp"))
    return bool(_A_FENCE.search(text)) or all(re.search(label, text) for label in labels)


def _kind_of_text(text: str, named: FileKind | None) -> FileKind | None:
    """A table or a TOML file of ours may have a stat block in one of its notes."""
    start = text.lstrip()
    found = next((kind for pattern, kind in _BY_CONTENT.items() if re.match(pattern, start)), None)
    is_prose = found in (None, TABLE, _YAML, _MARKDOWN) and named not in (TABLE, TOML)
    may_hold_creatures = is_prose or found == _JSON or named == _MARKDOWN
    return BESTIARY if may_hold_creatures and has_stat_blocks(start) else found


def kind_of(data: bytes, ending: str = "") -> FileKind | None:
    """What is in it counts for more than how its name ends. Plain text of no known kind has none."""
    named = _BY_ENDING.get(ending.lower())
    encoding, media_type = decoding.guess(data[:_ENOUGH_TO_TELL])
    found = next((kind for sign, kind in _BY_MEDIA_TYPE.items() if re.search(sign, media_type)), None)
    if found == ZIP and b"dreamtrack-backup.json" in data:
        return BACKUP
    if found == ZIP and named and named not in (TABLE, TOML):
        return named  # Many kinds of document are zip files underneath.
    if found:
        return found
    if data.startswith(_OLD_OFFICE):
        return _WORD if "WordDocument".encode("utf-16-le") in data else WORKBOOK
    if media_type == "application/octet-stream":
        return named
    found = _kind_of_text(data.decode(encoding, "replace").removeprefix("\ufeff"), named)
    if found == TABLE and named != WORKBOOK:
        # A comma after the first word is slight evidence, though enough for a table that is called .xls.
        return named or TABLE
    return found or named


def kind_at(path: Path) -> FileKind | None:
    with suppress(OSError), path.open("rb") as file:
        return kind_of(file.read(MAX_SAVE_BYTES), path.suffix)
    return None


def require_kind(kind: FileKind | None, allowed: tuple[FileKind, ...], wanted: str, otherwise: str) -> None:
    """A file of no known kind is given the benefit of the doubt."""
    if kind and kind not in allowed:
        raise Refusal(f"It is {kind.instead_of(wanted, otherwise)}.")
