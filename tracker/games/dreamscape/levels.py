"""Going up a level."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import FIELDS, STATS
from tracker.games.dreamscape.spells import budgets
from tracker.model.combatant import Combatant
from tracker.model.fields import by_name
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raising, untagged
from tracker.rules.sheets.editing import edited
from tracker.rules.tag_stats import bare


def _stats(args: Args) -> list[str]:
    named = by_name(field for field in FIELDS if field.key in STATS)
    words = [args.text(key).lower() for key in ("stat", "other") if key in args.values]
    return [named[word].key if word in named else choose(word, STATS, "stat") for word in words]


def _raised(fight: Fight, who: Combatant, keys: list[str]) -> Combatant:
    return edited(fight.ruleset, who, raising(keys))


def _gains(fight: Fight, was: Combatant, who: Combatant, keys: list[str]) -> list[str]:
    was, who = (replace(each, sheet=untagged(fight.game, each.sheet)) for each in (was, who))
    words = gains_in_words(fight.ruleset, was.sheet, who.sheet, keys)
    if who.stats["per"] != was.stats["per"]:
        words.append(f"allowance d8+{was.stats['per']} → d8+{who.stats['per']}")
    before, after = budgets.complexity_limit(fight, was), budgets.complexity_limit(fight, who)
    if before != after:
        words.append(f"complexity {before} → {after}")
    return words


def level(fight: Fight, args: Args, ask: Ask) -> None:
    was, keys = args.creature(), _stats(args)
    who = _raised(fight, was, ["level", *keys])
    advance(
        fight,
        ask,
        who,
        _gains(fight, was, who, keys),
        "{} reaches level {}",
        bare(fight.game, who.sheet).stats["level"],
    )


def _choices(args: Args) -> list[Pick]:
    """What one more point in each stat would make of them, after any that is placed already."""
    fight = args.fight
    was = _raised(fight, args.creature(), _stats(args))
    return [gain_pick(key, _gains(fight, was, _raised(fight, was, [key]), [key])) for key in STATS]


LEVEL = Command(
    "level",
    "Go up a level, and place its two points",
    level,
    params=(
        Param("who", "one", prompt="Who goes up a level?"),
        Param("stat", prompt="Where does the first point go?", choices=_choices, menu="always"),
        Param("other", prompt="And the second?", choices=_choices, menu="always"),
    ),
    key="^",
    group="Sheets",
    aliases=("raise",),
)
