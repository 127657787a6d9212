"""What a GM may write more loosely than a command's record has it, and the right form where they may not."""

import re

from tracker.model.amounts import has_dice, is_amount
from tracker.model.damage import KINDS
from tracker.model.errors import Refusal
from tracker.model.fields import by_name
from tracker.model.sheet import COMMON_TAGS
from tracker.model.text import brief, closest, matches
from tracker.model.words import Word
from tracker.rules.combat.kinds import RESISTANCES
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command

EDGES = {"adv": "advantage", "++": "advantage"} | dict.fromkeys(("disadv", "dis", "--"), "disadvantage")
SIGNS = ("+", "-", "−")


def _is_bare(word: Word) -> bool:
    return not (word.key or word.quoted)


def _is_signed(word: Word) -> bool:
    return _is_bare(word) and word.text.startswith(SIGNS) and is_amount(word.text)


def _takes_a_list(command: Command, key: str) -> bool:
    field = by_name(command.fields).get(key)
    return (
        field.is_list if field else any(each.name == key and each.kind == "who" for each in command.options)
    )


def _goes_on_a_list(command: Command, last: Word, word: Word) -> bool:
    """As `cold` does, after `resist=fire,`."""
    is_open = last.text.endswith(",") and _takes_a_list(command, last.key)
    return is_open and not (word.key or is_amount(word.text) or word.text in command.bare_words)


def _is_short_for_an_edge(command: Command, word: Word, args: Args) -> bool:
    if not (_is_bare(word) and EDGES.get(word.text) in command.bare_words):
        return False
    may_name_someone = any(param.kind == "who" for param in command.params[1:])
    return not (may_name_someone and matches(word.text, [who.name for who in args.fight.roster]))


def _is_a_lone_bonus(command: Command, last: Word, word: Word) -> bool:
    """After dice or their kind, it is more of those dice."""
    is_more_dice = has_dice(last.text) or last.text in KINDS or last.text.endswith(SIGNS)
    return (
        "bonus" in command.unkeyed and _is_signed(word) and not (is_more_dice or last.key.endswith("damage"))
    )


def spelt_out(command: Command, typed: list[Word], args: Args) -> tuple[list[Word], list[Word]]:
    """The words in full, and apart from them the pairs that some stand for. The first is left as it is."""
    words, pairs = typed[:1], []
    leads = [param.lead for param in command.params if param.lead]
    for index, word in enumerate(typed[1:], 1):
        last, following = words[-1], typed[index + 1 : index + 2]
        if _goes_on_a_list(command, last, word):
            words[-1] = last._replace(text=last.text + word.text, end=word.end)
        elif _is_short_for_an_edge(command, word, args):
            words.append(word._replace(text=EDGES[word.text]))
        elif _is_a_lone_bonus(command, last, word):
            pairs.append(word._replace(key="bonus", operator="=", text=word.text.removeprefix("+")))
        elif word.key in leads and word.operator == "=" and is_amount(word.text):
            words.append(word._replace(key="", operator=""))
        elif not (word.text.lower() in leads and following and is_amount(following[0].text)):
            words.append(word)
    return words, pairs


def key_meant(command: Command, word: Word, args: Args) -> str:
    """The key that a word which is left over would plainly go with, if the command has it."""
    text, fight = word.text.lower(), args.fight
    tags = (*COMMON_TAGS, *fight.scene.tag_names, *(each.name for each in fight.scene.conditions))
    if text in fight.game.track_names:
        keys = ["track"]
    elif text in map(str.lower, tags):
        keys = ["tag"]
    else:
        keys = ["shift", "bonus"] if _is_signed(word) else []
    return next((key for key in keys if key in command.keys), "")


def not_taken(command: Command, word: Word, args: Args) -> Refusal:
    """For a word that is left over."""
    if word.text.lower() in command.keys:
        advice = f"write {word.text.lower()}=… with no spaces."
    elif key := key_meant(command, word, args):
        advice = f"write it with its key, as in {key}={word.text}."
    else:
        guess = closest(word.text, command.bare_words)
        advice = f"did you mean {guess}?" if guess else f"write: {command.usage(full=False)}."
        if not re.match("[-+−0-9]", word.text):
            advice += " Put commas between names, and quotes round one with spaces."
    return Refusal(f"{command.name} does not take {brief(word.text)}; {advice}")


def refuse_if_a_resistance(command: Command, word: Word) -> None:
    """For a key that the command lacks."""
    if word.key not in RESISTANCES:
        return
    pair = f"{word.key}={brief(word.text).strip('“”')}"
    if f"tag.{word.key}" in command.keys:
        raise Refusal(
            f"{word.key}= is for a sheet or a tag; write set WHO {pair}, or add tag=NAME tag.{pair}."
        )
    raise Refusal(
        f"{word.key}= is for a sheet or a tag; write set WHO {pair}, or tag WHO NAME {pair} lasting."
    )
