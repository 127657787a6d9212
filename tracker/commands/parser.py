"""Reading a line against a command's record."""

import re
from typing import NamedTuple

from tracker.core import fields, words
from tracker.core.command import Args, Command, Param
from tracker.core.dice import check_typed
from tracker.core.errors import Refusal
from tracker.core.fields import Edit
from tracker.core.text import brief, closest, unknown
from tracker.core.words import Word

_NUMBER = re.compile(r"[+−-]?[0-9]+")


class Supplied(NamedTuple):
    """Answers that a line gives in advance, with `dice=` and `answers=`."""

    dice: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()


def flags_of(command: Command) -> list[str]:
    return [*command.flags, *(field.key for field in command.fields if field.is_flag), "force"]


def keys_of(command: Command) -> list[str]:
    return [*(option.name for option in command.options), *(field.key for field in command.fields), "dice"]


def supplied(parts: list[Word]) -> Supplied:
    given = {word.key: word.text.lower().replace("−", "-") for word in parts if word.key in Supplied._fields}
    dice, answers = (
        tuple(filter(None, given.get(key, "").replace(" ", "").split(","))) for key in Supplied._fields
    )
    for entry in dice:
        check_typed(entry)
    return Supplied(dice, answers)


def read(command: Command, line: str, args: Args, partial: bool = False) -> tuple[str, Supplied]:
    """Fill `args` from the line. Returns the line without its supplied answers, and those answers.

    With `partial`, words may still be missing.
    """
    parts = words.split(line)[1:]
    text = next((param for param in command.params if param.kind == "text"), None)
    if text and len(parts) >= len(command.params):
        rest = parts[len(command.params) - 1 :]
        whole = line[rest[0].start :]
        is_quoted = len(rest) == 1 and whole.startswith('"') and whole.endswith('"')
        args.values[text.name] = rest[0].text if is_quoted else whole
        _place(command, parts[: len(command.params) - 1], args, partial)
        return f"{command.name} {line[parts[0].start :]}", Supplied()
    words.check_quotes(line)
    kept = [word for word in parts if word.key not in Supplied._fields]
    _place(command, kept, args, partial)
    for word in kept:
        if word.key:
            _read_pair(command, word, args)
    return " ".join([command.name, *(line[word.start : word.end] for word in kept)]), supplied(parts)


def _read_pair(command: Command, word: Word, args: Args) -> None:
    key = {"defence": "defend", "defense": "defend"}.get(word.key, word.key)
    if any(option.name == key for option in command.options):
        if word.operator != "=" or not word.text:
            raise Refusal(f"Give {key} a value, as in {key}=…")
        args.values[key] = word.text
    elif command.open_keys:
        args.edits.append(Edit(word.key, word.text, word.operator))
    elif field := fields.by_name(command.fields).get(key):
        args.edits.append(Edit(field.key, word.text, word.operator))
    else:
        raise unknown(f"{command.name} key", word.key, keys_of(command))


def _place(command: Command, parts: list[Word], args: Args, partial: bool) -> None:
    """Give each bare word to a parameter or a flag."""
    flags = flags_of(command)
    bare = [word for word in parts if not word.key]
    first_pair = next((word.start for word in parts if word.key), 1 << 30)

    def is_flag(word: Word) -> bool:
        return not word.quoted and word.text.lower() in flags

    params = [param for param in command.params if param.name not in args.values]
    for index, param in enumerate(params):
        later = params[index + 1 :]
        if not bare or (param.optional and not _suits(param, bare, later, is_flag(bare[0]))):
            if not (param.optional or partial):
                raise Refusal(
                    f"{command.name} needs {param.name.upper()}; write: {command.usage(full=False)}"
                )
            continue
        word = bare.pop(0)
        value = word.text
        while bare and not word.quoted and bare[0].start < first_pair and not is_flag(bare[0]):
            if not _continues(param, value, bare, later, flags, args):
                break
            value += " " + bare.pop(0).text
        args.values[param.name] = value
    for word in bare:
        if not is_flag(word):
            guess = closest(word.text, flags)
            advice = (
                f"did you mean {guess}?"
                if guess
                else f"write: {command.usage(full=False)}, with quotes round a name that has spaces."
            )
            raise Refusal(f"{command.name} does not take {brief(word.text)}; {advice}")
        if word.text.lower() in (*command.flags, "force"):
            args.flags.add(word.text.lower())
        else:
            args.edits.append(Edit(word.text.lower(), "yes"))


def _suits(param: Param, bare: list[Word], later: list[Param], is_flag: bool) -> bool:
    """Whether the next word is meant for this optional parameter."""
    if is_flag or len(bare) <= sum(not other.optional for other in later):
        return False
    return param.kind != "number" or (not bare[0].quoted and bool(_NUMBER.fullmatch(bare[0].text)))


def _continues(
    param: Param, value: str, bare: list[Word], later: list[Param], flags: list[str], args: Args
) -> bool:
    """Whether the next word is more of a name that was left unquoted."""
    following = bare[0].text
    if bare[0].quoted or len(bare) <= sum(not other.optional for other in later):
        return False
    if param.kind == "name":
        ends_name = _NUMBER.fullmatch(following) and any(other.kind == "number" for other in later)
        return not ends_name and not closest(following, flags, 0.8)
    if param.kind not in ("who", "one"):
        return False
    names = [who.name.casefold() for who in args.fight.roster]
    longer = f"{value} {following}".casefold()
    if later and value.casefold() in names and _NUMBER.fullmatch(following):
        return longer in names and len(bare) > 1 and (later[0].kind == "name" or bare[1].text[:1].isdigit())
    return any(name == longer or name.startswith(longer + " ") for name in names)
