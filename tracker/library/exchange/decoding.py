"""The text in a file's bytes. Every file that a GM imports or runs is read through `decode`."""

import locale
import os
import re
from contextlib import suppress

from tracker.model.errors import Refusal
from tracker.model.text import brief, clean, listing

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
WESTERN = "cp1252"
CODE_PAGES = {
    WESTERN: "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "mac-roman": "Old Mac",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp866": "DOS Cyrillic",
    "koi8-r": "Unix Cyrillic",
}
_REGIONS = {
    "cp1250": "cp1250 bs cs hr hu pl ro sk sl sq",
    "cp1251": "cp1251 be bg kk mk ru sr uk",
    "cp932": "cp932 ja",
    "cp1253": "cp1253 el",
    "cp1254": "cp1254 az tr",
    "cp1257": "cp1257 et lt lv",
    "big5": "cp950 zh_HK zh_TW",
    "gb18030": "cp936 zh",
    "cp949": "cp949 ko",
    "cp1255": "cp1255 he",
    "cp1256": "cp1256 ar fa ur",
    "cp874": "cp874 th",
}
"""Each code page, with Windows' name for it and the languages that use it."""


class UnknownEncoding(Refusal):
    """Naming the right encoding would mend it."""


def regional_code_page() -> str:
    """What spreadsheets save text in here. Windows names it; other systems name a language."""
    setting = os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE") or os.environ.get("LANG", "")
    signs = {locale.getencoding(), setting[:5], re.split("[_.@]", setting)[0]}
    return next((page for page, names in _REGIONS.items() if signs & set(names.split())), WESTERN)


def guess(data: bytes) -> tuple[str, str]:
    """The encoding and the media type."""
    import chardet

    # A few names cannot tell one code page from another, so only the region's own is a candidate.
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *UNICODE, regional_code_page()),
        no_match_encoding=None,
        compat_names=False,
    )
    return found["encoding"] or WESTERN, found["mime_type"] or ""


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text and its encoding. `encoding` is the GM's choice, if they have made one."""
    if not encoding:
        encoding, _ = guess(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        raise UnknownEncoding(f"It is not {described(encoding)}.") from None
    except (LookupError, ValueError):
        raise UnknownEncoding(f"There is no encoding {brief(clean(encoding))}.") from None


def decode_prose(data: bytes, encoding: str = "") -> tuple[str, str]:
    """As `decode`, for a bestiary. It is nearly always UTF-8, and guessing at so much text is slow."""
    if not encoding and b"\0" not in data:
        with suppress(UnknownEncoding):
            return decode(data, "utf-8")
    return decode(data, encoding)


def how_it_was_read(text: str, encoding: str) -> str:
    """It names the encoding, and shows enough for the GM to see whether that is right."""
    shown = listing((brief(cell, 30) for cell in beyond_ascii(text)), "and", 4)
    return f"Read as {described(encoding)}" + (f", which gives {shown}." if shown else ".")


def described(encoding: str) -> str:
    if language := CODE_PAGES.get(encoding):
        return f"{language} text ({encoding})"
    return f"{clean(encoding).removesuffix('-sig')} text"


def beyond_ascii(text: str) -> list[str]:
    """The cells that would read differently in another encoding, and so show whether this one is right."""
    cells = (clean(cell).strip() for cell in re.split('[,;="\t\r\n]', text) if not cell.isascii())
    return list(dict.fromkeys(filter(None, cells)))
