"""Making a line by asking for each word that a command's record names, as the keys and the phones both do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.language import parser
from tracker.model.errors import Refusal
from tracker.model.text import quote
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, Variant


class MissingWord(NamedTuple):
    """One word that has to be asked for."""

    param: Param
    question: str
    picks: list[Pick]
    args: Args
    """What has been said so far."""

    @property
    def blank(self) -> str:
        """What no answer stands for."""
        blank = self.param.blank
        return blank if isinstance(blank, str) else blank(self.args)

    @property
    def names_someone(self) -> bool:
        return self.param.kind in ("who", "one")

    @property
    def is_hostile(self) -> bool:
        return bool(self.param.hostile and self.param.hostile(self.args))


class Composing:
    def __init__(self, command: Command, new_args: Callable[[], Args], *words: str) -> None:
        """`words` answer its first questions."""
        self.command, self.new_args = command, new_args
        params = command.prompted or (*command.params, *command.options)
        self.prompted = [param for param in params if param.prompt]
        if command.rest:
            self.prompted.append(
                Param("", "text", optional=True, prompt=command.rest, choices=command.rest_choices)
            )
        self.words = list(words)
        self.verb = command.name

    def line(self, *more: str) -> str:
        return " ".join(filter(str.strip, [self.verb, *self.words, *more]))

    def args(self, *more: str) -> Args:
        args = self.new_args()
        parser.read(self.command, self.line(*more), args, partial=True)
        return args

    def keyed(self, param: Param, text: str) -> str:
        """An answer as it goes on the line."""
        if not text or param not in self.command.options:
            return text
        return f"{param.name}={quote(text) if param.kind == 'text' else text}"

    def variants(self, missing: MissingWord) -> Sequence[Variant]:
        return self.command.variants(missing.args) if self.command.variants else ()

    def next_missing(self) -> MissingWord | None:
        """It passes over what needs no asking. With None, the line is whole."""
        while len(self.words) < len(self.prompted):
            param, args = self.prompted[len(self.words)], self.args()
            if param.wanted and not param.wanted(args):
                self.words.append("")
                continue
            picks = list(param.choices(args)) if param.choices else []
            if param.menu and not (picks or param.otherwise):
                raise Refusal(f"There is no {param.name} to choose for {self.line()}.")
            if len(picks) == 1 and param.menu == "if-several":
                self.words.append(picks[0].word)
                continue
            question = param.prompt if isinstance(param.prompt, str) else param.prompt(args)
            return MissingWord(param, question, picks, args)
        return None
