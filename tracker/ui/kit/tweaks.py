"""Changing one roll from inside its prompt: a sign, and then a digit, or the sign again for an edge."""

from collections import Counter

from tracker.model.errors import Refusal
from tracker.ui.kit.draw import Line, plain

SIGNS = {"+": ("", 1), "-": ("", -1), "]": ("defend.", 1), "[": ("defend.", -1)}
"""Whose roll each changes, and which way."""
DAMAGE_KEY = "d"
_ON_DAMAGE = {"": "damage.bonus", "defend.": "soak.bonus"}


class Tweaks:
    def __init__(self, has_damage: bool) -> None:
        self.has_damage = has_damage
        self.swapped: list[str] = []
        """Words that choose other figures for the roll."""
        self._bonuses: Counter[str] = Counter()
        self._edges: Counter[str] = Counter()
        self._begun = ""

    @property
    def words(self) -> str:
        """As they go on the line."""
        bonuses = [f"{key}={amount}" for key, amount in self._bonuses.items() if amount]
        edges = [
            side + ("dis" if edge < 0 else "") + "advantage" for side, edge in self._edges.items() if edge
        ]
        return " ".join([*self.swapped, *bonuses, *edges])

    @property
    def is_in_use(self) -> bool:
        return bool(self._begun or self.words)

    def press(self, key: str, may_begin: bool = True) -> bool:
        """Whether the key was for this."""
        begun, self._begun = self._begun, ""
        if not begun:
            self._begun = key if may_begin and key in SIGNS else ""
            return bool(self._begun)
        side, sign = SIGNS[begun[0]]
        if key.isascii() and key.isdigit():
            self._bonuses[_ON_DAMAGE[side] if begun[1:] else f"{side}bonus"] += sign * int(key)
        elif key == begun:
            self._edges[side] = max(-1, min(1, self._edges[side] + sign))
        elif key == DAMAGE_KEY and self.has_damage:
            self._begun = begun[0] + key
        elif key not in ("escape", "backspace"):
            raise Refusal(f"After {begun}, press {self._what_follows(begun)}.")
        return True

    def _what_follows(self, begun: str) -> str:
        if begun[1:]:
            return "a digit"
        side, sign = SIGNS[begun]
        on_damage = f", or {DAMAGE_KEY} and a digit for the {'soak' if side else 'damage'}"
        edge = "advantage" if sign > 0 else "disadvantage"
        return f"a digit, or {begun} again for {edge}{on_damage if self.has_damage else ''}"

    def line(self) -> Line:
        if self._begun:
            return (self._begun, "key"), (f" then {self._what_follows(self._begun)}", "")
        if self.words:
            return plain(self.words, "warn")
        return (
            ("+2 -2", "key"),
            (" bonus  ", "dim"),
            ("++", "key"),
            (" advantage  ", "dim"),
            ("--", "key"),
            (" disadvantage  ", "dim"),
            ("] [", "key"),
            (" the same for the other side", "dim"),
        )
