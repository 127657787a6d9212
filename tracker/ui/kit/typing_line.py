"""One line of text being typed. Textual's Input is not used: focusing it drops keys that are typed ahead."""

from tracker.model.errors import MAX_LINE
from tracker.ui.kit.draw import Line, width_of

_READLINE = {"ctrl+a": "home", "ctrl+e": "end", "ctrl+b": "left", "ctrl+f": "right", "ctrl+d": "delete"}
_WORD_KEYS = ("ctrl+left", "ctrl+right", "ctrl+backspace", "ctrl+w", "ctrl+delete")
EDITING_KEYS = ("backspace", "delete", "left", "right", "ctrl+u", "ctrl+k", *_WORD_KEYS, *_READLINE)


def character(key: str) -> str:
    """What the key types, if anything."""
    if key == "space":
        return " "
    return key if len(key) == 1 else ""


class TypingLine:
    def __init__(self, text: str = "", *, replaceable: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self.replaceable = replaceable and bool(text)
        """The text is a suggestion, which the first character typed replaces."""

    def set(self, text: str) -> None:
        self.text, self.caret, self.replaceable = text, len(text), False

    def press(self, key: str) -> bool:
        """Whether the key was an editing key."""
        key = _READLINE.get(key, key)
        before, after = self.text[: self.caret], self.text[self.caret :]
        word_start = before.rstrip().rfind(" ") + 1
        word_end = len(self.text) - len(after.lstrip()) + len(after.lstrip().partition(" ")[0])
        moves = {
            "left": max(0, self.caret - 1),
            "right": self.caret + 1,
            "ctrl+left": word_start,
            "ctrl+right": word_end,
            "home": 0,
            "end": len(self.text),
        }
        if typed := character(key):
            before, after = (typed, "") if self.replaceable else (before + typed, after)
        elif key == "backspace":
            before = before[:-1]
        elif key == "delete":
            after = after[1:]
        elif key == "ctrl+u":
            before = ""
        elif key == "ctrl+k":
            after = ""
        elif key in ("ctrl+backspace", "ctrl+w"):
            before = before[:word_start]
        elif key == "ctrl+delete":
            after = self.text[word_end:]
        elif key in moves:
            before, after = self.text[: moves[key]], self.text[moves[key] :]
        else:
            return False
        # One past the limit is kept, so that a line too long is refused and never silently cut.
        if len(before + after) <= MAX_LINE + 1:
            self.text, self.caret, self.replaceable = before + after, len(before), False
        return True

    def draw(self, width: int) -> Line:
        before, after = self.text[max(0, self.caret - width) : self.caret], self.text[self.caret :][:width]
        while before and width_of(before) > width - 2:
            before = before[1:]
        return (
            (before, "strong/cursor" if self.replaceable else "strong"),
            (after[:1] or " ", "caret"),
            (after[1:], "strong"),
        )
