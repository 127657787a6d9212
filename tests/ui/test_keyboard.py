"""The bytes that different terminals send for a key, read by Textual's own parser."""

import pytest
from textual import _parser, events
from textual._xterm_parser import XTermParser

from scripts.terminal import Terminal
from tests.helpers import Fight
from tests.keys import TerminalKeys
from tracker.ui.kit.keyboard import key_names, mend_parser
from tracker.ui.kit.typing_line import TypingLine

# Terminal.app; iTerm2 with Option as Esc+ or Meta; kitty and Windows Terminal; Ctrl; kitty with Num Lock.
WORD_LEFT = ["\x1bb", "\x1b\x1b[D", "\x1b[1;9D", "\x1b[1;3D", "\x1b[1;5D", "\x1b[1;131D", "\x1b[98;3u"]
WORD_RIGHT = ["\x1bf", "\x1b\x1b[C", "\x1b[1;9C", "\x1b[1;3C", "\x1b[1;5C", "\x1b[1;131C", "\x1b[102;3u"]
WORD_BACKSPACE = ["\x1b\x7f", "\x1b\x08", "\x1b[127;3u", "\x1b[127;5u", "\x17"]
WORD_DELETE = ["\x1bd", "\x1b\x1b[3~", "\x1b[3;3~", "\x1b[3;5~", "\x1b[100;3u"]
ALT_GR, VOLUME_UP, SHIFT_BACKSPACE = "\x1b[57453u", "\x1b[57439u", "\x1b[127;2u"


def from_input_method(text):
    return f"\x1b[0;;{':'.join(str(ord(character)) for character in text)}u"


@pytest.fixture
def send(mill, monkeypatch):
    """Gives the app some reads from the terminal, and returns the keys that it took them for."""
    monkeypatch.setattr(XTermParser, "feed", XTermParser.feed)
    mend_parser()
    parser = XTermParser()

    def send(*reads):
        pressed = []
        for event in (event for data in reads for event in parser.feed(data)):
            assert isinstance(event, events.Key)
            pressed += (keys := key_names(event, mill.stack.top.takes_text))
            mill.send(keys)
        return pressed

    return send


@pytest.mark.parametrize(
    ("code", "line"),
    [
        *((code, "one !two three") for code in WORD_LEFT),
        *((code, "one two three!") for code in WORD_RIGHT),
        *((code, "one ! three") for code in WORD_BACKSPACE),
        *((code, "one two!") for code in WORD_DELETE),
    ],
)
def test_moving_and_deleting_by_words(mill, send, code, line):
    send(":one two three", "\x1b[D" * 6, code, "!")
    assert f": {line} " in mill.screen


@pytest.mark.parametrize("field", [":", "+", "/", "a/", "L/", "<ctrl+p>", "e3"])
def test_every_text_field_goes_by_words(mill, send, field):
    mill.press(field)
    send("xa xb xc", "\x1b\x7f", "\x1bb\x1bb", "\x1bf", "z")
    assert "xaz xb " in mill.screen and "xc" not in mill.screen


def test_a_word_key_starts_on_the_value_in_a_form(mill, send):
    send("e3", "\x1b\x7f", "Bob\r")
    assert "Goblin Bob" in mill.fight.order


def test_word_keys_stop_at_the_ends():
    line = TypingLine("  one  ")
    for key, caret in [("ctrl+right", 7), ("ctrl+left", 2), ("ctrl+left", 0), ("ctrl+right", 5)]:
        assert line.press(key) and line.caret == caret


def test_a_real_escape_is_kept(send):
    assert send("+\x1bf") == ["+", "escape", "f"]
    assert send("\x1b[27u", "a", "\x1bd") == ["escape", "a", "escape", "d"]
    assert send("\x1b[27u", ":", "\x1bu") == ["escape", ":", "escape", "u"]


def test_an_escape_that_has_waited_is_not_joined_to_the_next_key(send, monkeypatch):
    assert send(":", "\x1b") == [":"]
    monkeypatch.setattr(_parser, "get_time", lambda: float("inf"))
    assert send("f") == ["escape", "f"]


def test_keys_that_no_screen_uses_are_ignored(send):
    locks_media_and_modifiers = [f"\x1b[{code}u" for code in (*range(57358, 57399), *range(57428, 57455))]
    assert send(*locks_media_and_modifiers, "\x1b[57453;2u", "\x1b[97;3u", "\x1b[0u", "\x1b[2~") == []


@pytest.mark.parametrize(
    ("code", "key"),
    [
        (SHIFT_BACKSPACE, "backspace"),
        ("\x1b[13;2u", "enter"),
        ("\x1b[27;2u", "escape"),
        ("\x1b[32;2u", "space"),
        ("\x1b[9;2u", "shift+tab"),
        ("\x1b[13;65u", "enter"),
        ("\x1b[117;2;85u", "U"),
        ("\x1b[113;;64u", "@"),
        ("\x1b[57413;129;43u", "+"),
        ("\x1b[32;3;160u", "space"),
        ("\x1b[112;5u", "ctrl+p"),
        ("\x1b[Q", "f2"),
    ],
)
def test_the_kitty_protocol_gives_the_usual_keys(send, code, key):
    assert send(code) == [key]


@pytest.mark.parametrize("text", ["竜", "竜王", "竜王の宝物", "竜王の宝物" * 10])
def test_an_input_method_types_all_its_characters(send, text):
    assert send(":", from_input_method(text)) == [":", *text]


def test_in_a_real_terminal(home):
    fight = Fight.demo("dreamscape")
    with Terminal(home=home) as terminal:
        app = TerminalKeys(terminal).wait_for("saved")
        terminal.type("d", ALT_GR, VOLUME_UP, "37\r:note Ogre one three spare")
        app.wait_for("three spare")
        terminal.type("\x1b\x7f", SHIFT_BACKSPACE, "\x1bb", "two ", "\x1bf", from_input_method("竜王の宝物"))
        app.wait_for(": note Ogre one two three竜王の宝物 ")
    assert fight.now("Goblin 1") == 4
