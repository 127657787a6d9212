"""Going up a level."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import FIELDS, POOLS, SPECIAL_POINTS, STATS, pool_name, pools
from tracker.games.dreamscape.spells import budgets
from tracker.model.combatant import Combatant
from tracker.model.fields import REFILL, by_name
from tracker.model.text import choose, matches
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raising, untagged
from tracker.rules.sheets.editing import edited
from tracker.rules.tag_stats import bare


def _stat(who: Combatant, word: str) -> str:
    named = by_name(field for field in FIELDS if field.key in (*STATS, *POOLS))
    if word in named:
        return named[word].key
    special = {pool_name(key): key for key in (*POOLS, *pools(who))}
    if word in special.values():
        return word
    is_universal = word not in special and matches(word, STATS)
    name = choose(word, STATS if is_universal else [*STATS, *special], "stat")
    return name if is_universal else special.get(name, name)


def _stats(args: Args) -> list[str]:
    return [_stat(args.creature(), args.text(key).lower()) for key in ("stat", "other") if key in args.values]


def _raised(fight: Fight, who: Combatant, keys: list[str]) -> Combatant:
    """A point in a special stat also raises what a rest refills it to, so that it lasts."""
    special = [key for key in keys if key not in ("level", *STATS)]
    refills = [key + REFILL for key in special if key + REFILL in who.stats]
    return edited(fight.ruleset, who, raising([*keys, *refills, *[SPECIAL_POINTS.key] * len(special)]))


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
    for key in dict.fromkeys(keys):
        if key not in (*STATS, *pools(was)):
            ask.limit(f"{was.name} has no {pool_name(key)}, and a level gives no new special stat")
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
    keys = (*STATS, *pools(was))
    return [gain_pick(pool_name(key), _gains(fight, was, _raised(fight, was, [key]), [key])) for key in keys]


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
