"""Which spell a command's words mean, and what the commands for spells ask alike."""

from collections.abc import Callable, Iterable

from tracker.games.dreamscape.attack import attack_with, is_a_blow
from tracker.games.dreamscape.sheet import SPELL
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.active import ACTIVE
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import matches
from tracker.rules.ask import Lenient
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Pick


def active_spell(args: Args, who: Combatant) -> Item:
    begun, known = who.owned(ACTIVE), [spell.name for spell in who.owned(SPELL.name)]
    word = args.text("spell")
    if not matches(word, [spell.name for spell in begun]) and (found := matches(word, known)):
        raise Refusal(f"{who.name} has not started {known[found[0]]}; cast it first.")
    return args.item("spell", who, begun, "active spell")


def refuse_if_finished(spell: Item) -> None:
    if not active.needed(spell):
        raise Refusal(f"{spell.name} has already ignited; drop or disrupt ends it.")


def active_picks(spells: Iterable[Item]) -> list[Pick]:
    return [
        Pick(spell.name, "{invested}/{cost}".format_map(spell.stats) if active.needed(spell) else "sustained")
        for spell in spells
    ]


def building(args: Args, spell: Item, everyone: list[Combatant], wish: int | None = None) -> Building:
    """How long the actor would take over it, and what it would then strike."""
    fight, who = args.fight, args.actor
    struck = everyone if is_a_blow(fight, spell) else []
    blows = [(target, attack_with(args, Lenient(), who, target, spell)) for target in struck]
    return Building(budgets.buildup(fight, who, spell, wish), blows)


def needs(things: Callable[[Combatant], list[Item]], lack: str) -> Callable[[Args], str | None]:
    return lambda args: None if things(args.actor) else f"{args.actor.name} {lack}."


HAS_ACTIVE = needs(lambda who: who.owned(ACTIVE), "has no active spell; cast one first")
OWN_SPELL = Param(
    "spell",
    prompt="Which spell?",
    choices=lambda args: active_picks(args.actor.owned(ACTIVE)),
    menu="if-several",
)
