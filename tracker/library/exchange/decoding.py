"""The text in a file's bytes."""

import re
from contextlib import suppress

from tracker.model.errors import Refusal
from tracker.model.text import brief, clean

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "mac-roman": "Old Mac",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp866": "DOS Cyrillic",
    "koi8-r": "Unix Cyrillic",
}
TRUSTED = (*UNICODE, "cp1252", "cp1251", "cp932")
"""On a few names, a guess at any other is too often wrong to store."""


class UnknownEncoding(Refusal):
    """Naming the right encoding would mend it."""


def _telling_cells(data: bytes) -> list[bytes]:
    return [cell for cell in dict.fromkeys(re.split(rb"[,;\t\r\n]", data)) if not cell.isascii()]


def example(data: bytes, encoding: str) -> str:
    """How the first few cells with accents or the like read in that encoding."""
    cells = data[:80].decode(encoding, "replace").split() if b"\0" in data else []
    cells = cells or [cell.decode(encoding, "replace") for cell in _telling_cells(data)[:3]]
    return clean(", ".join(cells))


def decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise UnknownEncoding(f"It is not {encoding} text.") from None
    except (LookupError, ValueError):
        raise UnknownEncoding(f"There is no encoding {brief(clean(encoding))}.") from None


def detect(data: bytes) -> str:
    """The file's encoding, unless that is in doubt."""
    import chardet

    # Plain English cells would outvote the few that show the code page. UTF-16 cannot be cut into cells.
    sample = data if b"\0" in data else b" ".join(_telling_cells(data))
    guess = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=(*UNICODE, *CODE_PAGES),
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if guess is None:
        raise UnknownEncoding("It is not text in a known encoding; save it as CSV (UTF-8), xlsx or ods.")
    if guess in TRUSTED:
        return guess
    # Code pages share many letters, such as é, and then there is nothing to doubt.
    with suppress(UnicodeError):
        if data.decode(guess) == data.decode("cp1252"):
            return "cp1252"
    readings = (f"{brief(example(data, each), 30)} in {each}" for each in (guess, "cp1252"))
    raise UnknownEncoding(f"Its encoding is in doubt: it reads {', but '.join(readings)}.")
