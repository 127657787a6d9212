"""Whom a command that heals or rewards is for. It is settled as the line is read, so a replay keeps them."""

from collections.abc import Callable

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import quote
from tracker.rules import tags
from tracker.rules.commands.args import Args
from tracker.rules.commands.who import named_outright
from tracker.rules.sheets.table_fields import is_dead


def _pass_over(args: Args, name: str, is_unfit: Callable[[Combatant], bool], why: str) -> None:
    """A word for a group does not mean the unfit."""
    if unfit := {who.id for who in args.many(name) if is_unfit(who)}:
        args.leave_out(name, unfit - named_outright(args.fight, args.text(name)))
        if not args.many(name):
            raise Refusal(f"Everyone that {args.text(name)} means is {why}.")


def spare_beaten_foes(args: Args, name: str = "who") -> None:
    def is_a_beaten_foe(who: Combatant) -> bool:
        return who.side == "foe" and args.fight.game.is_beaten(args.fight, who)

    _pass_over(args, name, is_a_beaten_foe, "beaten; to heal a beaten foe, give their own name")


def pass_over_the_dead(args: Args, name: str = "who") -> None:
    _pass_over(args, name, lambda who: is_dead(who.sheet), "dead, and only revive brings them back")


def only_the_living(args: Args, name: str = "who") -> None:
    pass_over_the_dead(args, name)
    for who in args.many(name):
        if is_dead(who.sheet):
            raise Refusal(f"{who.name} is dead; revive {quote(who.name)} brings them back.")


def settle_patients(args: Args, name: str = "who") -> None:
    only_the_living(args, name)
    spare_beaten_foes(args, name)


def settle_for_item(args: Args, item: Item, name: str = "who") -> None:
    """One that also does damage is for enemies, whatever it heals."""
    tag = tags.tag_from(item)
    heals = "heal" in item.traits or (tag and tags.resolved(args.fight.conditions, tag).heal)
    if heals and "damage" not in item.traits:
        settle_patients(args, name)
