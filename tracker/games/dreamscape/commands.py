"""The commands for reloading, pools and luck."""

from tracker.games.dreamscape.attack import weapons
from tracker.games.dreamscape.sheet import pool_name, pools
from tracker.games.dreamscape.spells.naming import needs
from tracker.model.action import Amendment, Spend
from tracker.model.combatant import Combatant, Item, with_stats
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, Command, Param, Pick, needs_offer
from tracker.rules.commands.offers import describe_roll, numbered_roll, pick_offer
from tracker.rules.fight import Fight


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


def spend(fight: Fight, args: Args, ask: Ask) -> None:
    who, amount = args.creature(), args.number("amount", 1, low=1)
    keys = {pool_name(key): key for key in pools(who)}
    if not keys:
        raise Refusal(f"{who.name} has no pools; give them one with set, as in luck=2 or pool.grit=3.")
    name = args.named("pool", list(keys), "pool")
    before = who.stats[keys[name]]
    if amount > before:
        ask.limit(f"{who.name} has {before} {name}, and {amount} is more than that")
    fight.set_stat(who, keys[name], max(0, before - amount))
    ask.say("{} {} → {}", name, before, max(0, before - amount))
    ask.note("{} spends {} {}", who, amount, name, tone="mana")


def reroll(played: Played, args: Args) -> Amendment:
    key = numbered_roll(played, args) if "roll" in args.values else pick_offer(played, args, "reroll").key
    rolled = played.action.rolls[key]
    who = args.fight.combatants.get(rolled.who)
    if who is None or not who.stats.get("luck"):
        raise Refusal(
            f"Whoever rolled {describe_roll(args.fight, key, rolled)} has no luck; fudge changes it."
        )
    luck = who.stats["luck"]
    working = f"{describe_roll(args.fight, key, rolled)} is rolled again · luck {luck} → {luck - 1}"
    return Amendment(
        LogLine(f"{who.name} uses luck", working, "mana", (who.id,)), key, spend=Spend(who.id, "luck", 1)
    )


def _lucky_rolls(args: Args) -> list[Pick]:
    fight = args.fight
    rolls = args.last.action.rolls if args.last else {}
    return [
        Pick(describe_roll(fight, key, rolled), text=f"roll={number}")
        for number, (key, rolled) in enumerate(rolls.items(), 1)
        if rolled.who in fight.combatants and fight.combatants[rolled.who].stats.get("luck")
    ][::-1]


COMMANDS = (
    Command(
        "reload",
        "Spend an action reloading",
        reload,
        params=(Param("weapon", optional=True),),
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
        "reroll",
        "Use luck to roll a die again",
        amend=reroll,
        params=(Param("who", "one", optional=True),),
        options=(Param("roll", "number", prompt="Which roll?", choices=_lucky_rolls, menu="if-several"),),
        key="l",
        on_phones="Use luck",
        group="Fudging",
        unavailable=needs_offer("reroll", "Nobody with luck rolled in the last action."),
    ),
)
