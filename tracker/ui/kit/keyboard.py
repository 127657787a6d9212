"""Textual's key events as the names that the screens use."""

import re
from collections.abc import Iterable

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

_ESCAPE_THEN_KEY = re.compile(r"\x1b(?=[^\[O])")
_UNMISTAKABLE_ESCAPE = "\x1b[27u"
_feed = XTermParser.feed


def _feed_keeping_escapes(parser: XTermParser, data: str) -> Iterable[Message]:
    return _feed(parser, _ESCAPE_THEN_KEY.sub(_UNMISTAKABLE_ESCAPE, data))


def keep_escapes_in_bursts() -> None:
    """Textual reads Esc and the next key of a burst as Alt with that key, and often drops the Esc.

    We use no Alt keys, and it has no setting for this, so its parser is handed the Esc spelled out.
    """
    XTermParser.feed = _feed_keeping_escapes  # type: ignore[method-assign, assignment]


def key_name(event: events.Key) -> str:
    """The character typed, or the key's name. Empty for Shift and its kind, which some terminals report."""
    typed = event.character
    if typed and len(typed) == 1 and typed.isprintable():
        return "space" if typed == " " else typed
    if event.key.rpartition("+")[2].startswith(("left_", "right_")) or event.key.endswith("_lock"):
        return ""
    # An Enter typed while the app was still starting arrives as a line feed.
    return "enter" if event.key == "ctrl+j" else event.key
