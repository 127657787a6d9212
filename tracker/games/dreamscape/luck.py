"""Luck: a point of it rolls one die again."""

from tracker.model.action import Amendment, Offered, Rolled, Spend, step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.offers import (
    describe_roll,
    last_rolls,
    numbered_roll,
    on_offer,
    pick_offer,
    roll_picks,
)
from tracker.rules.fight import Fight

VERB = "reroll"


def _lucky_roller(fight: Fight, rolled: Rolled) -> Combatant | None:
    who = fight.combatants.get(rolled.who)
    return who if who and who.stats.get("luck") else None


def _is_enough(fight: Fight, who: Combatant, step: str, total: int) -> bool:
    """Whether a higher total would get them nothing more."""
    if step == "initiative":
        return fight.scene.order[:1] == (who.id,)
    return step == "allowance" and total >= who.tracks["mp"].now


def offers(fight: Fight, rolls: dict[str, Rolled]) -> list[Offered]:
    found = []
    for key, rolled in rolls.items():
        who, step = _lucky_roller(fight, rolled), step_of(key)
        if who and not _is_enough(fight, who, step, rolled.total):
            text = f"reroll {step} (luck {who.stats['luck']})"
            found.append(Offered(key, VERB, text, who.id, weighed=True))
    return found


def reroll(played: Played, args: Args) -> Amendment:
    key = numbered_roll(played, args) if "roll" in args.values else pick_offer(played, args, VERB).key
    rolled = played.action.rolls[key]
    who = _lucky_roller(args.fight, rolled)
    roll = describe_roll(args.fight, key, rolled)
    if who is None:
        raise Refusal(f"Whoever rolled {roll} has no luck; fudge changes it.")
    luck = who.stats["luck"]
    working = f"{roll} is rolled again · luck {luck} → {luck - 1}"
    note = LogLine(f"{who.name} uses luck", working, "mana", (who.id,))
    return Amendment(note, key, spend=Spend(who.id, "luck", 1))


def _picks(args: Args) -> list[Pick]:
    """The rolls on offer, the latest first."""
    offered = {offer.key for offer in on_offer(args.last, VERB)}
    return [pick for key, pick in reversed(roll_picks(args, "roll=").items()) if key in offered]


def _unavailable(args: Args) -> str | None:
    if not any(_lucky_roller(args.fight, rolled) for rolled in last_rolls(args).values()):
        return "Nobody with luck rolled in the last action."
    if "roll" in args.values or on_offer(args.last, VERB):
        return None
    return "Luck is unlikely to better the last action; reroll roll=N rolls one of its dice again anyway."


REROLL = Command(
    VERB,
    "Use luck to roll a die again",
    amend=reroll,
    params=(Param("who", "one", optional=True),),
    options=(Param("roll", "number", prompt="Which roll?", choices=_picks, menu="if-several"),),
    key="l",
    on_phones="Use luck",
    spends="luck",
    group="Fudging",
    unavailable=_unavailable,
)
