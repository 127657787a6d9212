"""TOML as editors and web pages leave it."""

import re

_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_PIECE = re.compile(
    r"""(?P<sound>\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)"""
    r"""|[“„](?P<double>[^"“”\n]*)[”“"]|‘(?P<single>[^'‘\n]*?)[’'](?!\w)|[\u00a0\u202f\u3000]""",
    re.DOTALL,
)
"""A sound string or comment, a string in curly quotes, or a space that TOML does not know."""


def _mended(piece: re.Match[str]) -> str:
    if piece["double"] is not None:
        return f'"{piece["double"]}"'
    if piece["single"] is not None:
        return f"'{piece['single']}'"
    return piece["sound"] or " "


def as_strict_toml(text: str) -> str:
    """What is inside a string is not touched, and lines keep their numbers."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    return text if text.isascii() else _PIECE.sub(_mended, text)
