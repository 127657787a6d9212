"""What could come next on a half-typed line."""

from typing import NamedTuple

from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import commands_of, find_command
from tracker.model import fields, words
from tracker.model.errors import Refusal
from tracker.model.text import completions, quote
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import SHARES, Command, Param


class Completion(NamedTuple):
    start: int
    """Where in the line a candidate would go."""
    candidates: list[str]
    usage: str = ""


def _names(param: Param, args: Args, typed: str) -> list[str]:
    try:
        return [
            quote(name)
            for name in completions(typed, (pick.name for pick in parser.picks_for(param, args)))[:50]
        ]
    except Refusal:
        return []


def complete(line: str, args: Args) -> Completion:
    parts = words.split(line)
    last = parts[-1] if parts and parts[-1].end == len(line) else None
    if not parts or (len(parts) == 1 and last):
        by_name = {command.name: command for command in commands_of(games.of(args.fight))}
        found = completions(line.strip(), by_name)
        return Completion(0, found, _usage(by_name[found[0]]) if found and parts else "")
    try:
        command = find_command(games.of(args.fight), parts[0].text)
    except Refusal as refusal:
        return Completion(0, [], str(refusal))
    start, typed = (last.start, last.text) if last else (len(line), "")
    try:
        parser.read(command, line[:start], args, partial=True)
    except Refusal as refusal:
        return Completion(start, [], str(refusal))
    if last and last.key:
        return Completion(
            start + len(last.key + last.operator), _values(command, args, last.key, typed), _usage(command)
        )
    waiting = [param for param in command.params if param.name not in args.values and param.kind != "number"]
    found = []
    if waiting:
        if "," in typed and waiting[0].kind == "who":
            start, typed = line.rindex(",") + 1, typed.rpartition(",")[2]
        found = _names(waiting[0], args, typed)
    if all(param.optional and param.kind != "text" for param in waiting):
        flags = command.bare_words
        found += completions(
            typed, [*(f"{key}=" for key in command.keys if key not in flags or key in SHARES), *flags]
        )
    return Completion(start, found, _usage(command))


def _values(command: Command, args: Args, key: str, typed: str) -> list[str]:
    if option := next((option for option in command.options if option.name == key), None):
        return _names(option, args, typed)
    field = fields.by_name(command.fields).get(key)
    return completions(typed, field.choices) if field else []


def _usage(command: Command) -> str:
    return f"{command.usage()} · {command.help}"
