"""A prompt for one word of a command, which completes a name as it is typed."""

import re
from collections.abc import Callable

from tracker.model.damage import goes_on
from tracker.model.text import completions, loose, quote, spellings
from tracker.rules.commands.command import Pick, Switch
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, TextPrompt, pick_lines
from tracker.ui.kit.tweaks import Tweaks


class WordPrompt(TextPrompt):
    """A word of a command, and anything that the GM adds after it. Enter completes the start of a name."""

    hints_at_tweaks = False

    def __init__(
        self, title: str, question: str, accept: Callable[[str, str], None], back: Callable[[], None]
    ) -> None:
        super().__init__(title, question, self._submit, back)
        self.take = accept
        self.picks: dict[str, Pick] = {}
        self.name_in: Callable[[str], str] = lambda _: ""
        """The part of the text that is the name to complete."""
        self.completes = True
        """False if the choices are only reminders, as for a number."""
        self.blank = ""
        self.switches: tuple[Switch, ...] = ()
        self.on: list[str] = []
        """The flags that are switched on."""
        self.tweaks: Tweaks | None = None
        self.preview: Callable[[str], str] = lambda _: ""
        self.selected = -1

    def _candidates(self) -> tuple[str, list[Pick], int]:
        """The name typed so far, what it could be, and which of those Enter takes, if any."""
        if not self.completes:
            return self.typing.text.strip(), list(self.picks.values()), self.selected
        name = self.name_in(self.typing.text) if self.picks else ""
        if not name and self.typing.text.strip(" 0123456789"):
            return "", [], -1
        # Wolves are the Wolf before they are the start of Wolves at Dusk.
        forms = spellings(name) if name else []
        whole = [each for each in self.picks if each.casefold() in forms]
        whole.sort(key=lambda each: forms.index(each.casefold()))
        found = [self.picks[each] for each in dict.fromkeys([*whole, *completions(name, self.picks)])]
        if self.selected < 0 and name and found and (whole or loose(found[0].name).startswith(loose(name))):
            return name, found, 0
        return name, found, min(self.selected, len(found) - 1)

    def _completed(self) -> tuple[str, str]:
        """The text with the chosen name put in, and the other command that takes that name, if any."""
        text = self.typing.text
        name, found, index = self._candidates()
        if index < 0:
            return text, ""
        word = quote(found[index].name)
        if not name:
            return f"{text} {word}".strip(), found[index].verb
        pattern = r"(?<!\S)" + r"\s+".join(map(re.escape, name.split()))
        return re.sub(pattern, lambda _: word, text, count=1), found[index].verb

    def _previewed(self) -> str:
        return " ".join([self.typing.text or self.blank, *self.on])

    def _submit(self, _: str) -> None:
        text, verb = self._completed()
        self.take(" ".join([text.strip() or self.blank, *self.on]).strip(), verb)

    def press(self, key: str) -> None:
        switch = next((switch for switch in self.switches if switch.key == key), None)
        if self.tweaks and self.tweaks.press(key, may_begin=not self.typing.text.strip(" 0123456789")):
            pass
        elif switch and (not key.isalpha() or re.fullmatch(r"[0-9d+-]*", self.typing.text)):
            if switch.flag in self.on:
                self.on.remove(switch.flag)
            else:
                self.on.append(switch.flag)
        elif (key in ("up", "down") and self.picks) or (key in ("left", "right") and self.selected >= 0):
            _, found, index = self._candidates()
            self.selected = max(0, min(len(found) - 1, index + (1 if key in ("down", "right") else -1)))
        elif key == "tab":
            self.selected = max(0, self._candidates()[2])
            self.typing.set(self._completed()[0].strip() + " ")
            self.selected = -1
        else:
            super().press(key)
            self.selected = -1

    def click(self, target: str) -> None:
        if target.startswith("pick:"):
            self.selected = int(target.removeprefix("pick:"))
            self._submit("")

    def lines(self, width: int) -> list[Line]:
        line = self.input_line(width)
        if self.blank and not self.typing.text:
            line += plain(f" Enter alone: {self.blank}.", "dim")
        if outlook := self.preview(self._previewed()) or ", ".join(self.on):
            line += plain("  " + outlook, "warn")
        _, found, index = self._candidates()
        most_rows = 3 if self.completes else 9
        choices = pick_lines(found, index, width, most=most_rows) if found else []
        tweaks = (
            [self.tweaks.line()] if self.tweaks and (self.tweaks.is_in_use or self.hints_at_tweaks) else []
        )
        return [*draw.paragraph(self.question, width), line, *tweaks, *choices]

    def _switch_hints(self) -> Hints:
        return [
            (switch.key, f"{switch.text} ✓" if switch.flag in self.on else switch.text)
            for switch in self.switches
        ]

    def hints(self) -> Hints:
        hints = self._switch_hints()
        if self.completes and self.picks:
            hints += [("tab", "complete"), ("down", "choose")]
        return hints + super().hints()


class RestPrompt(WordPrompt):
    """The rest of a line, to which its choices can be added by arrows or by typing the start of a name."""

    hints_at_tweaks = True

    def _name(self) -> str:
        """The word being typed, unless it is a number or a key's value."""
        before, _, last = self.typing.text.rpartition(" ")
        if last == "half" or goes_on(before.rpartition("=")[2], last):
            return ""
        return last if last[:1].isalpha() and "=" not in last and '"' not in last else ""

    def _candidates(self) -> tuple[str, list[Pick], int]:
        name = self._name()
        unused = [each for each, pick in self.picks.items() if pick.word not in self.typing.text]
        found = [self.picks[each] for each in unused if f" {loose(name)}" in f" {loose(each)}"]
        first = 0 if name else -1
        return name, found, min(max(self.selected, first), len(found) - 1)

    def _completed(self) -> tuple[str, str]:
        name, found, index = self._candidates()
        if index < 0:
            return self.typing.text, ""
        return f"{self.typing.text.removesuffix(name).rstrip()} {found[index].word}".lstrip(), ""

    def _previewed(self) -> str:
        return " ".join([self._completed()[0], *self.on])

    def hints(self) -> Hints:
        adding = [("down", "add a skill"), ("tab", "add it, and go on")] if self.picks else []
        return [*self._switch_hints(), *adding, ("enter", "accept"), ("escape", "back")]
