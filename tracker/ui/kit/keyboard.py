"""Textual's key events as the names that the screens use."""

import re
import sys
from collections.abc import Callable, Iterable

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

# Many terminals send Option or Alt with a key as Esc and then that key.
# Each pair has what it means in a text field, and the key that follows Esc anywhere else.
_PAIRS = {
    "\x1bb": ("ctrl+left", "b"),
    "\x1bf": ("ctrl+right", "f"),
    "\x1bd": ("ctrl+delete", "d"),
    "\x1b\x7f": ("ctrl+backspace", "backspace"),
    "\x1b\x08": ("ctrl+backspace", "backspace"),
    "\x1b\x1b[D": ("ctrl+left", "left"),
    "\x1b\x1b[C": ("ctrl+right", "right"),
    "\x1b\x1b[3~": ("ctrl+delete", "delete"),
}
_PAIR = re.compile("|".join(map(re.escape, _PAIRS)))
_ESCAPE_THEN_KEY = re.compile(r"\x1b(?=[^\[O])")
_UNMISTAKABLE_ESCAPE = "\x1b[27u"
_KITTY_TEXT = re.compile(r"\x1b\[[0-9:]*;[0-9:]*;([0-9]{1,7}(?::[0-9]{1,7})*)u")

_BY_WORDS = ("left", "right", "backspace", "delete")
_PLAIN = (*_BY_WORDS, "up", "down", "home", "end", "pageup", "pagedown", "enter", "escape", "space")
_NAMES = {
    **{held + key: key for key in _PLAIN for held in ("", "shift+")},
    # Textual reads iTerm2's Option as "super".
    **{f"{held}+{key}": f"ctrl+{key}" for key in _BY_WORDS for held in ("ctrl", "alt", "super")},
    **{key: key for key in ("tab", "shift+tab", *(f"f{number}" for number in range(1, 13)))},
    **{f"ctrl+{letter}": f"ctrl+{letter}" for letter in "abcdefghiklmnopqrstuvwxyz"},
    "ctrl+j": "enter",  # An Enter typed while the app was still starting arrives as a line feed.
    "alt+b": "ctrl+left",
    "alt+f": "ctrl+right",
    "alt+d": "ctrl+delete",
}
_feed = XTermParser.feed


def _as_text(report: re.Match[str]) -> str:
    return "".join(chr(min(int(code), sys.maxunicode)) for code in report[1].split(":"))


def _mended_feed(parser: XTermParser, data: str) -> Iterable[Message]:
    # An Esc that has waited its time must not be joined to what comes now.
    yield from parser.tick()
    if data and not _PAIR.sub("", data):
        # One key sends its pair alone, or repeats it. Among other keys, it is a real Esc typed ahead.
        yield from (events.Key(pair, None) for pair in _PAIR.findall(data))
    else:
        mended = _KITTY_TEXT.sub(_as_text, _ESCAPE_THEN_KEY.sub(_UNMISTAKABLE_ESCAPE, data))
        yield from list(_feed(parser, mended))  # All at once, so that a burst is seen as one.


def mend_parser() -> None:
    """Textual's parser has two faults and no setting for either, so its input is rewritten.

    It reads Esc and the next key of a burst as Alt with that key, and often drops the Esc. And it gives up on
    a code of over 32 characters, which is how the Kitty protocol sends a few words from an input method.
    """
    XTermParser.feed = _mended_feed  # type: ignore[method-assign, assignment]


def key_names(event: events.Key, is_typing: Callable[[], bool]) -> tuple[str, ...]:
    """The character typed, or the key's name. Empty for a key that no screen uses, such as AltGr or Mute."""
    if event.key in _PAIRS:
        in_a_field, after_escape = _PAIRS[event.key]
        return (in_a_field,) if is_typing() else ("escape", after_escape)
    typed = event.character or ""
    if typed in (" ", "\xa0", "\u3000"):  # Option+Space and input methods have spaces of their own.
        return ("space",)
    if len(typed) == 1 and typed.isprintable():
        return (typed,)
    return (_NAMES[event.key],) if event.key in _NAMES else ()
