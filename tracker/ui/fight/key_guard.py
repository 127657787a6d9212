"""Keeping a phone from changing what the GM's keys mean."""

from time import monotonic
from typing import NamedTuple

from tracker.model.action import GM
from tracker.model.errors import Refusal, Stale
from tracker.play.seen import Seen, refuse_if_stale
from tracker.rules.commands.command import Command
from tracker.ui.fight.controls import ALWAYS_WORK, FightControls
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, Prompt

JUST_BEFORE = 1.0
"""For this many seconds after a phone changes the fight, the GM may not have seen it."""
SAME_BURST = 0.6


class Overtaken(Prompt):
    """A player answered while the GM was typing the same roll. The rest of that goes nowhere."""

    def __init__(self, screen: FightControls, author: str) -> None:
        self.screen, self.title = screen, f"{author} answered first"

    def press(self, key: str) -> None:
        if key in ("enter", "escape"):
            self.screen.dismiss()
        else:
            self.screen.passes_through(key)

    def lines(self, width: int) -> list[Line]:
        return [plain("Their roll stands, and what you were typing is not used.", "warn")]

    def hints(self) -> Hints:
        return [("enter", "go on")]


class Before(NamedTuple):
    """How the fight was before a phone changed it."""

    seen: Seen
    author: str
    until: float
    has_refused: bool = False


class KeyGuard:
    """Just after a phone has changed the fight, the GM's first key may be meant for how it was."""

    def __init__(self, screen: FightControls) -> None:
        self.screen = screen
        self._seen = screen.opened.seen()
        self._was: Before | None = None

    def note_change(self) -> None:
        opened = self.screen.opened
        if opened.author == GM:
            self._was = None
        else:
            earlier = self._was.seen if self._was and monotonic() < self._was.until else self._seen
            self._was = Before(earlier, opened.author, monotonic() + JUST_BEFORE)
        self._seen = opened.seen()

    def stand_down(self) -> None:
        """The GM let that change in, and so expects it."""
        self._was = None

    def check(self, key: str) -> None:
        """Keys that come hard on the heels of a refused one are the rest of the same thought."""
        was, self._was = self._was, None
        if was and self._was_meant_for(was, key):
            self._was = was._replace(until=monotonic() + SAME_BURST, has_refused=True)
            raise Refusal(f"{was.author}'s phone got in just before that key, so it was not taken.")

    def _was_meant_for(self, was: Before, key: str) -> bool:
        opened, action = self.screen.opened, self.screen.keys.by_key.get(key)
        now, question, verb = opened.seen(), opened.question, action.name if action else ""
        command = verb if isinstance(action, Command) else ""
        if monotonic() > was.until:
            if question is None or was.has_refused:
                return False
            # However late it comes, the key of a command that cannot begin shows that the question is unseen.
            answers = [option.key for option in question.choice.options] if question.choice else []
            return command not in ("", "undo") and key.isalpha() and key not in answers
        if was.has_refused:
            return True
        if verb in ALWAYS_WORK or (key == "enter" and not was.seen.question and question is None):
            return False  # Enter only opens the menu, which shows how things are now.
        try:
            refuse_if_stale(was.seen, now, opened.fight, question, command)
        except Stale:
            return True
        return was.seen.question != now.question
