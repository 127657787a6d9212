"""The words that mean something in some game. Free text never takes one of them in silence."""

import re
from contextlib import suppress
from functools import cache

from tracker import games
from tracker.language.vocabulary import commands_of
from tracker.model.amounts import is_amount
from tracker.model.errors import Refusal
from tracker.model.text import brief, matches, quote, slip_for
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param
from tracker.rules.commands.who import GROUPS
from tracker.rules.contract.rules import Rules

LEADING_ON = ("of", "the", "a", "an", "in", "on", "with", "from", "to", "by", "and", "no")
"""Whatever follows one of these is plainly more of a name, as in `Potion of health`."""
COUNTING = ("another", "dozen", "each", "more", "x")
INSTRUCTIONS = (
    *("clear", "delete", "enemy", "fixed", "friendly", "hostile", "list", "none", "npc", "off", "permanent"),
    *("player", "remove", "round", "rounds", "show", "turn", "turns"),
)
"""Nothing here takes these, but a GM who ends a name with one means something by it."""
_NUMBERS = {"number": "[0-9]+", "figure": "[+-]?[0-9]+"}


@cache
def meanings(own: Rules) -> dict[str, str]:
    """What each is. It loads the books' games too, so it is asked only of a word that is in question."""
    found: dict[str, str] = {}
    for game in dict.fromkeys((*games.books(), games.made_from(own.key, own.source))):
        found |= {flag: "a flag" for command in commands_of(game) for flag in command.bare_words}
        found |= {name: "a pool" for name, field in game.field_names.items() if field.is_pool}
        found |= dict.fromkeys(game.track_names, "a track")
    return found


def _is_someone(word: str, args: Args) -> bool:
    """By a whole name, a label, a group or a numbered copy, since many a word starts some name."""
    names = [who.name for who in args.fight.roster]
    is_a_copy = word[-1].isdigit() and word[0].isalpha() and matches(word, names)
    return bool(word in GROUPS or word.startswith("@") or word in names or is_a_copy)


def _out_of_place(words: list[str], index: int, command: Command, args: Args) -> str:
    """For a word that another part of this command would take, or that a GM says to a tracker."""
    word, is_last = words[index], index == len(words) - 1
    if word in COUNTING or (word in INSTRUCTIONS and is_last and words[index - 1] not in LEADING_ON):
        return "an instruction"
    if any(option.name == word for option in command.options) and not is_last:
        return f"{word}="
    is_a_target = words[:index] in ([], ["and"]) and not is_last and command.params[0].kind == "who"
    if (is_a_target or (index and words[index - 1] == "to" and command.group == "Things")) and _is_someone(
        word, args
    ):
        return "someone in the fight"
    return ""


def _stray(param: Param, words: list[str], index: int, command: Command, game: Rules) -> str:
    """What that word of a name would seem to be, if it is not plainly part of it."""
    word = words[index]
    if index and words[index - 1].lower() in LEADING_ON:
        return ""
    if is_amount(word):
        is_label = len(words) > 1 and re.fullmatch(_NUMBERS.get(param.may_hold, ""), word)
        if is_label and (index or param.may_hold == "number"):
            return ""
        return "" if (word.isalpha() and index < len(words) - 1) else "an amount"
    if len(words) == 1:
        return "a flag" if word in command.bare_words else ""
    if word[0].isdigit() and any(each.kind == "number" for each in command.params):
        return "an amount"
    if not index or word[0].isupper():
        return ""
    if meaning := meanings(game).get(word):
        return meaning
    if word in game.field_names and game.field_names[word].is_number:
        return "a stat"
    return f"a slip for {meant}" if len(word) > 4 and (meant := slip_for(word, meanings(game))) else ""


def _is_known(param: Param, args: Args) -> bool:
    with suppress(Refusal, KeyError):
        names = [pick.name for pick in param.choices(args)] if param.choices else []
        name = args.text(param.name)
        return bool(matches(name, names)) if param.menu else name.casefold() in map(str.casefold, names)
    return False


def refuse_strays(command: Command, args: Args) -> None:
    """A name is what is left when no other part of a line wants a word, so each one is checked here."""
    for param in command.params:
        if param.kind != "name" or param.may_hold == "anything" or param.name in args.quoted:
            continue
        words = args.text(param.name).split()
        for index, word in enumerate(words):
            meaning = _out_of_place(words, index, command, args)
            meaning = meaning or _stray(param, words, index, command, args.fight.game)
            if meaning and not _is_known(param, args):
                quoted = quote(" ".join(words), always=True)
                raise Refusal(
                    f"{brief(word)} looks like {meaning}, which {command.name} does not take there; write: "
                    f"{command.usage()}. If it is part of the name, write {quoted}."
                )
