"""The log's keys for correcting one past action. Each ends in a `strike`, `correct` or `insert` line."""

from collections.abc import Callable
from functools import partial

from tracker.language.vocabulary import find_command
from tracker.model.action import Meaning
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.text import quote
from tracker.play.gate import Gate
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.offers import describe_roll
from tracker.rules.commands.who import refer_to
from tracker.rules.rolls import tidy_typed
from tracker.ui.kit.screen import Screen

AMOUNTS = ("amount", "count", "invest", "rounds", "points", "number")
KEYS = {"t": "target", "a": "amount", "f": "roll", "e": "edit", "x": "strike", "i": "insert"}


def line_of(command: Command, meaning: Meaning, changed: dict[str, str]) -> str:
    values = meaning.values | changed
    words = [command.name, *(quote(values[param.name]) for param in command.params if param.name in values)]
    words += [
        f"{option.name}={quote(values[option.name])}" for option in command.options if option.name in values
    ]
    words += [f"{edit.key}{edit.operator}{quote(edit.value)}" for edit in meaning.edits]
    words += [flag for flag in meaning.flags if flag in command.bare_words]
    return " ".join(words)


def _targets(command: Command, meaning: Meaning) -> list[Param]:
    return [each for each in command.params if each.kind in ("who", "one") and each.name in meaning.values]


def _amounts(command: Command, _: Meaning) -> list[Param]:
    """An amount that was left out can be corrected too."""
    return [each for each in (*command.params, *command.options) if each.name in AMOUNTS]


class CorrectionKeys:
    def __init__(
        self, screen: Screen, opened: Gate, number: int, played: Played, run: Callable[[str], None]
    ) -> None:
        self.screen, self.opened, self.number, self.played, self.run = screen, opened, number, played, run

    def press(self, key: str) -> None:
        ways: dict[str, Callable[[], None]] = {
            "t": self._ask_target,
            "a": self._ask_amount,
            "f": self._ask_roll,
            "e": self._ask_line,
            "x": partial(self.run, f"strike {self.number}"),
            "i": self._ask_forgotten,
        }
        ways[key]()

    def _correct(self, line: str) -> None:
        self.run(f"correct {self.number} {line}")

    def _ask_line(self) -> None:
        line = self.played.action.line
        self.screen.ask_to_edit("Correct", "What should it have been?", self._correct, line)

    def _ask_forgotten(self) -> None:
        question = f"What was forgotten after action {self.number}? Type its command."
        self.screen.ask_text("Insert", question, lambda line: self.run(f"insert {self.number} {line}"))

    def _changer(
        self, wanted: Callable[[Command, Meaning], list[Param]], what: str
    ) -> tuple[str, Callable[[str], None]]:
        """The value of the first such parameter, and a way to correct the action to another."""
        if meaning := self.played.action.meaning:
            command = find_command(self.opened.game, meaning.verb)
            for param in wanted(command, meaning):
                return meaning.values.get(param.name, ""), partial(self._change, command, meaning, param.name)
        raise Refusal(f"That action has no {what} to change; e edits its whole line.")

    def _change(self, command: Command, meaning: Meaning, name: str, value: str) -> None:
        self._correct(line_of(command, meaning, {name: value}))

    def _ask_target(self) -> None:
        _, change = self._changer(_targets, "target")
        everyone = sorted(self.opened.fight.roster, key=lambda who: who.id)

        def accept(who: Combatant) -> None:
            change(who.name if refer_to([who]) == quote(who.name) else f"@{who.label}")

        self.screen.ask_who("Correct the target", "Who should it have been?", everyone, accept)

    def _ask_amount(self) -> None:
        was, change = self._changer(_amounts, "amount")
        question = "How much should it have been?" + (was and f" It was {was}.")
        self.screen.ask_text("Correct the amount", question, change, was)

    def _ask_roll(self) -> None:
        rolls = self.played.action.rolls
        picks = [Pick(describe_roll(self.opened.fight, key, rolled)) for key, rolled in rolls.items()]
        if not picks:
            raise Refusal("That action rolled no dice.")

        def ask_value(index: int) -> None:
            # The rolls after it are left out, so that each stays with its own step.
            before = [rolled.typed() for rolled in rolls.values()][:index]

            def accept(typed: str) -> None:
                self._correct(f"{self.played.action.line} dice={','.join([*before, tidy_typed(typed)])}")

            question = f"{picks[index].name}: what did the dice show? Or =17 for a total."
            self.screen.ask_text("Correct a roll", question, accept)

        if len(picks) == 1:
            ask_value(0)
        else:
            self.screen.ask_which("Correct a roll", "Which?", picks, ask_value)
