"""DreamScape's own commands, apart from magic and luck: reloading, pools and levels."""

from msgspec.structs import replace

from tracker.games.dreamscape.attack import weapons
from tracker.games.dreamscape.sheet import FIELDS, POOLS, SPECIAL_POINTS, STATS, pool_name, pools
from tracker.games.dreamscape.spells import budgets
from tracker.games.dreamscape.spells.naming import needs
from tracker.model.action import KEEP_WEAPON
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import REFILL, by_name
from tracker.model.sheet import Item, with_stats
from tracker.model.text import choose, matches
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raising, untagged
from tracker.rules.sheets.editing import add_to_pool, edited
from tracker.rules.sheets.table_fields import XP
from tracker.rules.tag_stats import bare
from tracker.rules.tracks import harm


def _unloaded(who: Combatant) -> list[Item]:
    return [weapon for weapon in weapons(who) if weapon.stats.get("unloaded")]


def reload_once(fight: Fight, ask: Ask, who: Combatant, weapon: Item) -> None:
    left = weapon.stats["unloaded"] - 1
    fight.set_item(who, with_stats(weapon, unloaded=left))
    ask.say("{} more to go" if left else "ready", left)
    ask.note("{} reloads {}", who, weapon.name, public=True)


def reload(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.able_actor(ask)
    empty = _unloaded(who)
    if not empty:
        raise Refusal(f"{who.name} has nothing to reload.")
    weapon = args.item("weapon", who, empty, "unloaded weapon", usual=empty[0])
    reload_once(fight, ask, who, weapon)
    if KEEP_WEAPON not in args.flags:
        fight.set_trait(who, "used", weapon.name)  # They mean to shoot it next, whatever stood in for it.


def _settle_pool(args: Args) -> None:
    game, word = args.fight.game, args.text("pool").lower()
    if word not in map(pool_name, pools(args.one())):
        field = game.field_names.get(word)
        args.values["pool"] = field.key if field else game.track_names.get(word, args.text("pool"))


def spend(fight: Fight, args: Args, ask: Ask) -> None:
    who, amount = args.creature(), args.number("amount", 1, low=1)
    keys = {pool_name(key): key for key in pools(who)}
    if args.text("pool") == XP.key:
        keys.setdefault(XP.key, XP.key)
    if args.text("pool") == "mp" and "mp" not in keys:
        if amount > (left := who.tracks["mp"].now):
            ask.limit(f"{who.name} has {left} MP, and {amount} is more than that")
        harm(fight, ask, who, "mp", amount)
        return
    if not keys:
        raise Refusal(f"{who.name} has no pools; give them one with set, as in luck=2 or pool.grit=3.")
    name = args.named("pool", list(keys), "pool")
    before = who.stats.get(keys[name], 0)
    if amount > before:
        ask.limit(f"{who.name} has {before} {name}, and {amount} is more than that")
    add_to_pool(fight, ask, who, keys[name], name, -amount)
    ask.note("{} spends {} {}", who, amount, name, tone="mana")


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
    reached = bare(fight.game, who.sheet).stats["level"]
    advance(fight, ask, who, _gains(fight, was, who, keys), "{} reaches level {}", reached)


def _stat_picks(args: Args) -> list[Pick]:
    """What one more point in each stat would make of them, after any that is placed already."""
    fight = args.fight
    was = _raised(fight, args.creature(), _stats(args))
    keys = (*STATS, *pools(was))
    return [gain_pick(pool_name(key), _gains(fight, was, _raised(fight, was, [key]), [key])) for key in keys]


COMMANDS = (
    Command(
        "reload",
        "Spend an action reloading",
        reload,
        params=(Param("weapon", optional=True),),
        uses_turn=True,
        options=(BY,),
        key="R",
        on_phones="Reload",
        unavailable=needs(_unloaded, "has nothing to reload"),
        needs_fight=True,
    ),
    Command(
        "spend",
        "Spend from a pool such as faith",
        spend,
        settle=_settle_pool,
        params=(
            Param("who", "one", prompt="Who spends?"),
            Param(
                "pool",
                prompt="From which pool?",
                choices=lambda args: [
                    Pick(pool_name(key), str(left)) for key, left in pools(args.one()).items()
                ],
                menu="if-several",
            ),
            Param("amount", "number", optional=True, prompt="How much?", blank="1"),
        ),
        key="s",
    ),
    Command(
        "level",
        "Go up a level, and place its two points",
        level,
        params=(
            Param("who", "one", prompt="Who goes up a level?"),
            Param("stat", prompt="Where does the first point go?", choices=_stat_picks, menu="always"),
            Param("other", prompt="And the second?", choices=_stat_picks, menu="always"),
        ),
        key="^",
        group="Sheets",
        aliases=("raise",),
    ),
)
