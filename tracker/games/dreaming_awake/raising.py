"""Raising a skill, an attribute or Shiny."""

from tracker.games.dreaming_awake.sheet import ATTRIBUTES
from tracker.model.combatant import Combatant
from tracker.rules.ask import Ask, Lenient
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raise_command, raising
from tracker.rules.sheets.editing import edited, equipped


def _names(who: Combatant) -> list[str]:
    return [*(skill.name for skill in who.owned("skill")), "shiny", *ATTRIBUTES]


def _improved(fight: Fight, was: Combatant, name: str, by: int) -> tuple[Combatant, list[str]]:
    for skill in was.owned("skill"):
        if skill.name == name:
            who, better = equipped(fight, Lenient(), was, skill, raising(["rating"], by))
            return who, [f"{name} {skill.stats['rating']} → {better.stats['rating']}"]
    who = edited(fight.ruleset, was, raising([name], by))
    return who, gains_in_words(fight.ruleset, was.sheet, who.sheet, [name])


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    was = args.creature()
    name = args.named("what", _names(was), "skill or attribute")
    who, words = _improved(fight, was, name, args.number("points", 1, low=1))
    advance(fight, ask, who, words, "{} grows in {}", name[0].upper() + name[1:])


def _choices(args: Args) -> list[Pick]:
    who = args.creature()
    return [gain_pick(name, _improved(args.fight, who, name, 1)[1]) for name in _names(who)]


RAISE = raise_command("Raise a skill, an attribute or Shiny", improve, _choices)
