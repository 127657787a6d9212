"""Raising a skill, a quality or an attribute."""

from tracker.games.two_selves.sheet import ARENAS, DREAM, PIPS_PER_DIE, QUALITIES, SKILLS, title
from tracker.model.amounts import has_dice
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raise_command, raising
from tracker.rules.sheets.editing import edited


def _improved(fight: Fight, was: Combatant, key: str, by: int) -> tuple[Combatant, list[str]]:
    """The two selves have the same number of pips, so a Dream Self with a figure of its own gains too."""
    keys = [key, DREAM + key] if DREAM + key in was.stats else [key]
    who = edited(fight.ruleset, was, raising(keys, by))
    return who, gains_in_words(fight.ruleset, was.sheet, who.sheet, keys)


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    if has_dice(args.text("points")):
        raise Refusal(f"Give the raise in pips or points; a die is {PIPS_PER_DIE} pips.")
    word = args.text("what").lower().replace(" ", "-")
    field = fight.game.field_names.get(word)
    key = choose(field.key if field else word, (*SKILLS, *QUALITIES, *ARENAS), "skill, quality or attribute")
    who, words = _improved(fight, args.creature(), key, args.number("points", 1, low=1))
    advance(fight, ask, who, words, "{} grows in {}", title(key))


def _choices(args: Args) -> list[Pick]:
    """What they have already comes first, since that is what usually goes up."""
    who = args.creature()
    keys = sorted((*SKILLS, *QUALITIES, *ARENAS), key=lambda key: not who.stats.get(key))
    return [gain_pick(key, _improved(args.fight, who, key, 1)[1][:1]) for key in keys]


RAISE = raise_command("Raise a skill, a quality or an attribute", improve, _choices)
