"""What every screen shares: a title bar, a body, a strip for questions and messages, and a footer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeVar

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Resolution, Undecided
from tracker.model.text import clean
from tracker.rules.commands.command import Pick
from tracker.storage.safe_file import Damaged
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, LabelMenu, Menu, Prompt, TextPrompt, step
from tracker.ui.kit.typing_line import TypingLine

if TYPE_CHECKING:
    from tracker.ui.kit.stack import ScreenStack

T = TypeVar("T")


@lru_cache(maxsize=32)
def _footer(hints: tuple[tuple[str, str], ...], width: int) -> Line:
    """As many hints as fit. The last two always do."""
    parts = [draw.key_hint(*hint) for hint in hints]
    while len(parts) > 2 and draw.line_width(draw.joined(parts)) > width - 2:
        del parts[-3]
    return draw.on_band(plain(" ") + draw.joined(parts), width, "bar")


class Screen:
    def __init__(self, stack: ScreenStack) -> None:
        self.stack = stack
        self.prompt: Prompt | None = None
        self.message: Line = BLANK
        """Shown until the next key."""

    # What a screen supplies

    def title(self) -> tuple[Line, Line]:
        raise NotImplementedError

    def body(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def hints(self) -> Hints:
        return [("escape", "back")]

    def title_within(self, width: int) -> tuple[Line, Line]:
        """For a screen that chooses what to leave out. Otherwise the end of the left part is cut."""
        return self.title()

    def hints_within(self, width: int) -> Hints:
        """For a screen whose hints take time to work out. Any that do not fit are left out afterwards."""
        return self.hints()

    def help_for_now(self) -> list[tuple[str, str, str]]:
        """Each hint, even those that the footer has no room for: its key, any name, and what it does."""
        prompt = self.active_prompt()
        return [(draw.key_name(key), "", text) for key, text in (prompt.hints() if prompt else self.hints())]

    def on_key(self, key: str) -> None:
        if key in ("escape", "q", "enter"):
            self.close()

    def on_click(self, target: str) -> None:
        pass

    def takes_lines(self, text: str) -> bool:
        """Several lines have been pasted. It says whether it had a use for them whole."""
        return False

    def on_scroll(self, key: str, target: str) -> None:
        self.press(key)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return "", []

    def has_news(self) -> bool:
        """Called often, on another thread: whether `catch_up` has anything to do."""
        return False

    def catch_up(self) -> None:
        pass

    def why_stale(self) -> str:
        """Why it must close, if what it shows no longer exists."""
        return ""

    def leave(self, then: Callable[[], None]) -> None:
        """Go on to `then`, once nothing would be lost by it."""
        then()

    def closing(self) -> None:
        pass

    # What it gets

    def close(self) -> None:
        self.stack.close(self)

    def tell(self, text: str, role: str = "") -> None:
        self.message = plain(text, role) if text else BLANK

    def refused(self, refusal: Refusal) -> None:
        if not isinstance(refusal, Undecided):
            self.tell(clean(str(refusal)), "alarm")
            return

        def take(resolution: Resolution) -> None:
            done = resolution.take()
            self.dismiss()
            self.stack.catch_up()
            self.stack.top.tell(clean(done), "good")

        ways = [(Pick(each.label, clean(each.detail)), partial(take, each)) for each in refusal.resolutions]
        self.offer("Go on with which?", clean(refusal.question), ways)

    def takes_text(self) -> bool:
        prompt = self.active_prompt()
        return prompt is not None and prompt.takes_text()

    def dismiss(self) -> None:
        self.prompt = None

    def _answering(self, accept: Callable[[T], None]) -> Callable[[T], None]:
        """A refused answer leaves its question open. Any other closes it, unless it asked another."""

        def answer(value: T) -> None:
            asked = self.prompt
            accept(value)
            if self.prompt is asked:
                self.dismiss()

        return answer

    def ask_text(
        self, title: str, question: str, accept: Callable[[str], None], suggestion: str = ""
    ) -> None:
        """Typing replaces the suggestion. For something that the GM wrote, use `ask_to_edit`."""
        typing = TypingLine(suggestion, replaceable=True)
        self.prompt = TextPrompt(title, question, self._answering(accept), self.dismiss, typing)

    def ask_to_edit(self, title: str, question: str, accept: Callable[[str], None], text: str) -> None:
        """Typing adds to the text."""
        self.prompt = TextPrompt(title, question, self._answering(accept), self.dismiss, TypingLine(text))

    def ask_which(
        self, title: str, question: str, picks: Sequence[Pick], accept: Callable[[int], None]
    ) -> Menu:
        def take(chosen: Pick) -> None:
            accept(next(index for index, pick in enumerate(picks) if pick is chosen))

        kind = LabelMenu if any(pick.label for pick in picks) else Menu
        self.prompt = kind(title, question, picks, self._answering(take), self.dismiss)
        return self.prompt

    def ask_who(
        self, title: str, question: str, everyone: list[Combatant], accept: Callable[[Combatant], None]
    ) -> Menu:
        # In a long fight, the label of someone who was removed may have gone to a later arrival.
        holders = {who.label: who.id for who in sorted(everyone, key=lambda who: who.id)}
        picks = [Pick(who.name, label=who.label if holders[who.label] == who.id else "") for who in everyone]
        return self.ask_which(title, question, picks, lambda index: accept(everyone[index]))

    def offer(self, title: str, question: str, ways: Sequence[tuple[Pick, Callable[[], None]]]) -> None:
        """A menu in which each choice says what it does."""
        self.ask_which(title, question, [pick for pick, _ in ways], lambda index: ways[index][1]())

    def ask_to_recover(
        self, what: str, fault: Damaged, recover: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        ways = [(Pick("Restore the newest good backup"), recover), (Pick("Leave it"), leave)]
        self.offer(f"Damaged {what}", str(fault), ways)

    def active_prompt(self) -> Prompt | None:
        return self.prompt

    def press(self, key: str) -> None:
        self.message = BLANK
        if key == self.stack.settings.keys.get("help", "?") and not self.takes_text():
            self.stack.open_help(self)
        elif prompt := self.active_prompt():
            prompt.press(key)
        else:
            self.on_key(key)

    def click(self, target: str) -> None:
        self.message = BLANK
        prompt = self.active_prompt()
        if target.startswith("key:"):
            self.press(target.removeprefix("key:"))
        elif target and prompt:
            prompt.click(target)
        elif target:
            self.on_click(target)

    def _strip(self, prompt: Prompt | None, width: int, height: int) -> list[Line]:
        inner = width - 4
        if prompt:
            heading, lines = prompt.heading(inner - 2), prompt.lines(inner)
        else:
            heading, lines = self.idle_strip(inner)
        if self.message:
            kept = [line for line in lines if prompt or draw.line_width(line)]
            lines = [*kept, *draw.wrap(self.message, inner)[:4]]
        if not lines:
            return []
        lines = lines[-max(3, height // 2) :]
        return draw.box(heading, lines, width, len(lines) + 2, active=prompt is not None)

    def draw(self, width: int, height: int) -> list[Line]:
        prompt = self.active_prompt()
        strip = self._strip(prompt, width, height)
        left, right = self.title_within(width)
        if self.stack.sharing and (asking := self.stack.sharing.host.requests.for_the_gm):
            right = plain(f"{len(asking)} asking  ", "reminder") + right
        title = draw.spread(plain(" ") + left, plain(" ") + right + plain(" "), width)
        top = draw.on_band(title, width, "bar")
        footer = _footer(tuple(prompt.hints() if prompt else self.hints_within(width)), width)
        return [top, *self.body(width, height - 2 - len(strip)), *strip, footer]


class Page(Screen):
    """Something to read, which scrolls if it must."""

    def __init__(self, stack: ScreenStack, heading: str, lines: Callable[[int, int], list[Line]]) -> None:
        super().__init__(stack)
        self.heading, self.lines = heading, lines
        self.top = self.last_top = 0

    def title(self) -> tuple[Line, Line]:
        return plain(self.heading, "title"), BLANK

    def body(self, width: int, height: int) -> list[Line]:
        lines = self.lines(width - 4, height - 2)
        self.last_top = max(0, len(lines) - height + 2)
        self.top = min(self.top, self.last_top)
        foot = draw.more(self.top, height - 2, len(lines))
        return draw.box("", lines[self.top :], width, height, foot=foot)

    def on_key(self, key: str) -> None:
        moved = step(key, self.top, self.last_top + 1)
        if moved is None:
            self.close()
        else:
            self.top = moved

    def hints(self) -> Hints:
        if self.last_top:
            return [("down", "scroll"), ("escape", "back")]
        return [("escape", "back")]
