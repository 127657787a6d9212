"""Raising what is on a sheet for good. Each game has its own command for what may be raised."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.fields import Edit
from tracker.model.sheet import Sheet
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets import sheet
from tracker.rules.sheets.library_sheet import for_library


def raising(keys: Iterable[str], by: int = 1) -> list[Edit]:
    return [Edit(key, str(by), "+=") for key in keys]


def untagged(game: Rules, who: Sheet) -> Sheet:
    return for_library(game, replace(who, tags=())) if who.shifted else who


def gains_in_words(ruleset: Ruleset, was: Sheet, now: Sheet, keys: Iterable[str]) -> list[str]:
    """Each stat before and after, and each maximum that follows from them, as they are without tags."""
    game, words = ruleset.game, []
    was, now = untagged(game, was), untagged(game, now)
    for key in dict.fromkeys(keys):
        field = sheet.field_for(game, now, key)
        words.append(
            f"{field.label} {sheet.read(ruleset, was, field) or 0} → {sheet.read(ruleset, now, field)}"
        )
    for name, spec in game.tracks.items():
        before, after = ruleset.track(was, name).max, ruleset.track(now, name).max
        if before != after:
            words.append(f"{spec.label} {before} → {after}")
    return words


def advance(
    fight: Fight, ask: Ask, who: Combatant, words: Iterable[str], template: str, what: object
) -> None:
    """Put the raised combatant in the fight, and tell the table."""
    ask.say("{}", " · ".join(words))
    ask.note(template, fight.put(who), what, tone="good", public=who.side == "pc")


def raise_command(
    help: str, run: Callable[[Fight, Args, Ask], None], choices: Callable[[Args], list[Pick]]
) -> Command:
    """For a game in which one thing goes up at a time."""
    params = (
        Param("who", "one", prompt="Who improves?"),
        Param("what", prompt="What goes up?", choices=choices, menu="always"),
        Param("points", "number", optional=True),
    )
    return Command("raise", help, run, params=params, key="^", group="Sheets", aliases=("level",))


def gain_pick(name: str, words: list[str]) -> Pick:
    """The words begin with a label as long as the name, which the menu shows already."""
    return Pick(name, " · ".join(words)[len(name) + 1 :])
