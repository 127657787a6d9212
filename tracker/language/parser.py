"""Reading a line against a command's record."""

import re
from typing import NamedTuple

from tracker.language import shorthand
from tracker.language.meanings import refuse_strays
from tracker.language.vocabulary import refuse_if_foreign
from tracker.model import damage, fields, words
from tracker.model.amounts import in_figures, is_amount
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.text import brief, slip_for, unknown
from tracker.model.words import Word
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import SHARES, Command, Param, Pick
from tracker.rules.commands.who import GROUPS, find_many
from tracker.rules.rolls import check_typed, tidy_typed

_NUMBER = re.compile(r"[+−-]?[0-9]+")


class Supplied(NamedTuple):
    """Answers that a line gives in advance, with `dice=` and `answers=`."""

    dice: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()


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
    given: dict[str, str] = {}
    for word in parts:
        if word.key in Supplied._fields:
            given[word.key] = f"{given.get(word.key, '')},{tidy_typed(word.text)}"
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
    typed = [word for word in parts if word.key not in Supplied._fields]
    kept, pairs = shorthand.spelt_out(command, typed, args)
    kept = words.join_kinds(words.join_dice(kept), _required(list(command.params)))
    # Pairs first, since where an unquoted name ends can depend on whose it is.
    for word in (*kept, *pairs):
        if word.key:
            _read_pair(command, word, args)
    _place(command, kept, args, partial)
    if not partial:
        if twice := [edit.key for edit in args.edits if edit.key in args.values and edit.key != "name"]:
            raise Refusal(f"The {twice[0]} is given twice; give it once.")
        if command.settle:
            command.settle(args)
        refuse_strays(command, args)
        _refuse_idle_shares(args)
    return " ".join([command.name, *(line[word.start : word.end] for word in typed)]), supplied(parts)


def _in_game_words(word: Word, args: Args) -> Word:
    """With a track's key in place of its everyday name. A stat of that name comes first."""
    game, (head, dot, tail) = args.fight.game, word.key.partition(".")
    if word.key == "track":
        return word._replace(text=game.track_names.get(word.text.lower(), word.text))
    if head in game.track_names and word.key not in game.field_names and tail in ("", "max", "temp"):
        return word._replace(key=game.track_names[head] + dot + tail)
    return word._replace(key={"defence": "defend", "defense": "defend"}.get(word.key, word.key))


def _read_option(option: Param, word: Word, args: Args) -> None:
    if word.operator != "=" or not word.text:
        raise Refusal(f"Give {option.name} a value, as in {option.name}=…")
    earlier = args.values.setdefault(option.name, word.text)
    if earlier != word.text:
        if option.kind != "who":
            raise Refusal(f"{option.name}= is given twice; give it once.")
        args.values[option.name] += f",{word.text}"


def _read_pair(command: Command, typed: Word, args: Args) -> None:
    word = _in_game_words(typed, args)
    if option := next((each for each in command.options if each.name == word.key), None):
        return _read_option(option, word, args)
    named = fields.by_name(command.fields)
    field = named.get(typed.key) or named.get(word.key)
    key = field.key if field else _pool_meant(command, typed.key, args)
    if not key:
        if not any(args.fight.game.pool_prefix + typed.key in who.stats for who in args.fight.roster):
            refuse_if_foreign(args.fight.game, command.name, typed.key)
        if not command.open_keys:
            shorthand.refuse_if_a_resistance(command, typed)
            raise unknown(f"{command.name} key", typed.key, command.keys)
    edit = Edit(key or typed.key, word.text, word.operator)
    if edit.operator == "=" and any(other.key == edit.key and other != edit for other in args.edits):
        raise Refusal(f"{typed.key}= is given twice; give it once.")
    return args.edits.append(edit)


def _refuse_idle_shares(args: Args) -> None:
    """`half=` someone who is not a target would change nothing. A spell under way has targets already."""
    named = [
        (share, word) for share in SHARES if share in args.values for word in args.text(share).split(",")
    ]
    if not named:
        return
    targets = {who.id for name in ("who", "at") for who in args.many(name)}
    targets = targets or {target.who for item in args.actor.items for target in item.targets}
    for share, word in named:
        if targets.isdisjoint(who.id for who in find_many(args.fight, word)):
            raise Refusal(f"{share}= names {brief(word)}, who is not a target.")


def _pool_meant(command: Command, key: str, args: Args) -> str:
    """`pool.grit`, or just `grit` once someone has that pool."""
    prefix = command.pool_prefix
    if not prefix or key.startswith(prefix):
        return prefix and key
    return prefix + key if any(prefix + key in who.stats for who in args.fight.roster) else ""


def _place(command: Command, parts: list[Word], args: Args, partial: bool) -> None:
    """Give each bare word to a parameter or a flag."""
    flags = command.bare_words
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
            elif param.kind == "damage":
                goes_on = _is_more_damage(value, bare[0].text, args)
            else:
                goes_on = _continues(param, value, bare, later, args)
            if not goes_on:
                break
            value += " " + bare.pop(0).text
        args.values[param.name] = in_figures(value) if param.kind == "number" else value
        if word.quoted:
            args.quoted.add(param.name)
        if param.kind == "damage":
            bare = _with_its_kind(param, bare, args)
    for word in (*early_flags, *bare):
        flag = _flag(word, flags)
        if flag is None:
            key = shorthand.key_meant(command, word, args)
            if key not in command.unkeyed:
                raise shorthand.not_taken(command, word, args)
            _read_pair(command, word._replace(key=key, operator="="), args)
        elif flag in (*command.flags, "force"):
            args.flags.add(flag)
        elif flag in SHARES and flag not in fields.by_name(command.fields):
            args.values[flag] = "all"
        else:
            args.edits.append(Edit(fields.by_name(command.fields)[flag].key, "yes"))


def _is_more_damage(so_far: str, word: str, args: Args) -> bool:
    """A track may be named like a kind of damage, as heat is, and then the word means the track."""
    return word not in args.fight.game.tracks and damage.goes_on(so_far, word)


def _with_its_kind(param: Param, bare: list[Word], args: Args) -> list[Word]:
    """The kind may come later, as in `4 mental fire`, and `damage` says no more. Returns the other words."""
    others = []
    for word in bare:
        is_a_kind = not word.quoted and word.text in damage.KINDS
        if is_a_kind and _is_more_damage(args.values[param.name], word.text, args):
            args.values[param.name] += f" {word.text}"
        elif word.quoted or word.text != "damage":
            others.append(word)
    return others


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
    if param.kind == "damage":
        return is_amount(bare[0].text.partition(" ")[0])
    return param.kind != "number" or (not bare[0].quoted and is_amount(bare[0].text))


def _is_more_name(
    value: str, word: str, later: list[Param], flags: list[str], has_keys: bool, args: Args
) -> bool:
    """Whether the word is more of a new name that was left unquoted, like `Wall of Force`."""
    if value.lower().endswith((" of", " the")) or (word.lower() == "force" and has_keys):
        return True
    if is_amount(word):
        return not any(param.kind == "number" for param in later)
    if word.istitle() and word.lower() in SHARES:
        return True
    word = word.lower()
    is_choice = any(word == pick.name for param in later if param.choices for pick in param.choices(args))
    return not (is_choice or word in flags or slip_for(word, flags[:-1]))


def _only_resembles_a_flag(param: Param, value: str, bare: list[Word], flags: list[str], args: Args) -> bool:
    """`Eater`, in `Dream Eater`, is no slip for `later`."""
    word = bare[0]
    if _flag(word, flags) or not slip_for(word.text, flags[:-1]):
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
