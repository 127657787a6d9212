"""Reading a line against a command's record."""

import re
from typing import NamedTuple

from tracker.model import fields, words
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.text import brief, closest, unknown
from tracker.model.words import Word
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.who import GROUPS
from tracker.rules.rolls import check_typed, tidy_typed

_NUMBER = re.compile(r"[+−-]?[0-9]+")


class Supplied(NamedTuple):
    """Answers that a line gives in advance, with `dice=` and `answers=`."""

    dice: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()


def flags_of(command: Command) -> list[str]:
    return [*command.flags, *(field.key for field in command.fields if field.is_flag), "force"]


def keys_of(command: Command) -> list[str]:
    return [*(option.name for option in command.options), *(field.key for field in command.fields), "dice"]


def picks_for(param: Param, args: Args) -> list[Pick]:
    if param.choices:
        return list(param.choices(args))
    if param.kind in ("who", "one"):
        names = [who.name for who in args.fight.roster]
        if param.kind == "who":
            names += GROUPS
        return [Pick(name) for name in names]
    return []


def supplied(parts: list[Word]) -> Supplied:
    given = {word.key: tidy_typed(word.text) for word in parts if word.key in Supplied._fields}
    dice, answers = (tuple(filter(None, given.get(key, "").split(","))) for key in Supplied._fields)
    for typed in dice:
        check_typed(typed)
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
    kept = words.join_dice([word for word in parts if word.key not in Supplied._fields])
    # Pairs first, since where an unquoted name ends can depend on whose it is.
    for word in kept:
        if word.key:
            _read_pair(command, word, args)
    _place(command, kept, args, partial)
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
    elif pool := _pool_meant(command, key, args):
        args.edits.append(Edit(pool, word.text, word.operator))
    else:
        raise unknown(f"{command.name} key", word.key, keys_of(command))


def _pool_meant(command: Command, key: str, args: Args) -> str:
    """`pool.grit`, or just `grit` once someone has that pool."""
    prefix = command.pool_prefix
    if not prefix or key.startswith(prefix):
        return prefix and key
    return prefix + key if any(prefix + key in who.stats for who in args.fight.roster) else ""


def _place(command: Command, parts: list[Word], args: Args, partial: bool) -> None:
    """Give each bare word to a parameter or a flag."""
    flags = flags_of(command)
    bare = [word for word in parts if not word.key]
    first_pair = next((word.start for word in parts if word.key), None)
    has_keys = first_pair is not None
    early_flags: list[Word] = []
    params = [param for param in command.params if param.name not in args.values]
    for index, param in enumerate(params):
        later = params[index + 1 :]
        while param.optional and not _required(later) and bare and _flag(bare[0], flags):
            early_flags.append(bare.pop(0))
        if not bare or (param.optional and not _suits(param, bare, later, flags)):
            if not (param.optional or partial):
                raise Refusal(
                    f"{command.name} needs {param.name.upper()}; write: {command.usage(full=False)}"
                )
            continue
        word = bare.pop(0)
        value = word.text
        while len(bare) > _required(later) and (first_pair is None or bare[0].start < first_pair):
            if value.endswith(",") and param.kind in ("who", "word"):
                value += bare.pop(0).text
                continue
            if word.quoted or bare[0].quoted:
                break
            if param.kind == "name":
                goes_on = _is_more_name(value, bare[0].text, later, flags, has_keys, args)
                goes_on = goes_on or _only_resembles_a_flag(param, value, bare, flags, args)
            else:
                goes_on = _continues(param, value, bare, later, args)
            if not goes_on:
                break
            value += " " + bare.pop(0).text
        args.values[param.name] = value
    for word in (*early_flags, *bare):
        flag = _flag(word, flags)
        if flag is None:
            guess = closest(word.text, flags)
            advice = f"did you mean {guess}?" if guess else f"write: {command.usage(full=False)}."
            advice += " A name with spaces goes in quotes."
            raise Refusal(f"{command.name} does not take {brief(word.text)}; {advice}")
        if flag in (*command.flags, "force"):
            args.flags.add(flag)
        else:
            args.edits.append(Edit(flag, "yes"))


def _flag(word: Word, flags: list[str]) -> str | None:
    """The flag that the word is, in British or American spelling."""
    text = "" if word.quoted else word.text.lower()
    return next((flag for flag in flags if text in (flag, flag.replace("our", "or"))), None)


def _required(params: list[Param]) -> int:
    return len([param for param in params if not param.optional])


def _suits(param: Param, bare: list[Word], later: list[Param], flags: list[str]) -> bool:
    """Whether the next word is meant for this optional parameter."""
    if _flag(bare[0], flags) or len(bare) <= _required(later):
        return False
    return param.kind != "number" or (not bare[0].quoted and bool(_NUMBER.fullmatch(bare[0].text)))


def _is_more_name(
    value: str, word: str, later: list[Param], flags: list[str], has_keys: bool, args: Args
) -> bool:
    """Whether the word is more of a new name that was left unquoted, like `Wall of Force`."""
    word = word.lower()
    if value.lower().endswith((" of", " the")) or (word == "force" and has_keys):
        return True
    if _NUMBER.fullmatch(word):
        return not any(param.kind == "number" for param in later)
    is_choice = any(word == pick.name for param in later if param.choices for pick in param.choices(args))
    return not (is_choice or word == "force" or closest(word, flags[:-1], 0.8))


def _only_resembles_a_flag(param: Param, value: str, bare: list[Word], flags: list[str], args: Args) -> bool:
    """`Eater`, in `Dream Eater`, is no slip for `later`."""
    word = bare[0]
    if _flag(word, flags) or not closest(word.text.lower(), flags[:-1], 0.8):
        return False
    return word.text.istitle() or _continues(param, value, bare, [], args)


def _continues(param: Param, value: str, bare: list[Word], later: list[Param], args: Args) -> bool:
    """Whether the next word is more of the unquoted name of someone or something that exists."""
    try:
        names = [pick.name.casefold() for pick in picks_for(param, args)]
    except (Refusal, KeyError):
        return False
    longer = f"{value} {bare[0].text}".casefold()
    if later and value.casefold() in names and _NUMBER.fullmatch(bare[0].text):
        # `damage Goblin 2 hp` is 2 damage, and `damage Goblin 2 d4` is for Goblin 2.
        is_next = len(bare) > 1 and (later[0].kind == "name" or re.match("d?[0-9]", bare[1].text))
        return longer in names and bool(is_next)
    return any(name == longer or name.startswith(longer + " ") for name in names)
