"""Draining and disrupting another's spell, by the GM's word or by a contest of PER."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import stat
from tracker.games.dreamscape.spells import active
from tracker.games.dreamscape.spells.active import ACTIVE
from tracker.games.dreamscape.spells.casting import end_spell
from tracker.games.dreamscape.spells.naming import active_picks, active_spell, refuse_if_finished
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item, with_stats
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import modifiers
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BONUSES, BY, Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.rolls import make_roll


def _margin(args: Args, ask: Ask, caster: Combatant, spell: Item, counts: bool) -> int:
    """How far the actor beats the caster. If they do not, the log says so."""
    who = args.able_actor(ask)
    if who.id == caster.id:
        raise Refusal(f"{spell.name} is {who.name}'s own; say who interferes with by=.")
    attempt = make_roll("interference", (20,), stat(who, "per"), *modifiers(args, who))
    bonuses = modifiers(args, caster, defends=True)
    resistance = make_roll("resistance", (20,), stat(caster, "per"), *bonuses, defends=True)
    contest = Check(attempt, opposed=resistance, margin_counts=counts)
    ask.about(who, caster, ask.declare(who, [(caster, contest)]))
    margin = contest.margin(ask)
    template = "{0} breaks into {1}'s spell" if margin > 0 else "{1} keeps {0} out of a spell"
    ask.note(template, who, caster, tone="mana", public=True)
    return margin


def drain(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    spell = active_spell(args, who)
    refuse_if_finished(spell)
    is_rolled = args.text("amount", "roll").lower() == "roll"
    amount = _margin(args, ask, who, spell, counts=True) if is_rolled else args.number("amount", low=1)
    if amount > 0:
        before = spell.stats["invested"]
        left = before - min(amount, active.at_risk(spell))
        fight.set_item(who, with_stats(spell, invested=left))
        ask.say("{} → {} of {}", before, left, spell.stats["cost"])
        ask.note("{}'s {} is drained", who, spell.name, tone="mana")


def disrupt(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    spell = active_spell(args, who)
    if "roll" not in args.flags or _margin(args, ask, who, spell, counts=False) > 0:
        end_spell(fight, ask, who, spell, "disrupted")


def _interference(
    name: str, help: str, key: str, spells: Callable[[Combatant], list[Item]], last: Param
) -> Command:
    def picks(args: Args) -> list[Pick]:
        if not spells(args.one()):
            raise Refusal(f"{args.one().name} has no spell to {name}.")
        return active_picks(spells(args.one()))

    def unavailable(args: Args) -> str | None:
        if "who" in args.values or any(who.id in args.fight.scene.order for who in args.fight.those(spells)):
            return None
        return f"Nobody has a spell to {name}."

    whose = Param("who", "one", prompt="Whose spell?", suits=lambda who: bool(spells(who)))
    which = Param("spell", prompt="Which spell?", choices=picks, menu="if-several")
    return Command(
        name,
        help,
        params=(whose, which),
        options=(BY, *BONUSES),
        prompted=(whose, which, last),
        key=key,
        group="Magic",
        unavailable=unavailable,
        shows_chance=True,
    )


_AMOUNT = Param(
    "amount",
    optional=True,
    prompt="How much mana? A roll of PER against PER drains its margin.",
    blank="roll",
)
_HOW = Param(
    "how",
    prompt="Is it rolled?",
    choices=lambda _: [Pick("roll", "PER against PER"), Pick("it just works", text=" ")],
    menu="always",
)
_DRAIN = _interference("drain", "Take mana out of another's spell", "b", active.unfinished, _AMOUNT)
_DISRUPT = _interference("disrupt", "End another's spell", "z", lambda who: who.owned(ACTIVE), _HOW)

COMMANDS = (
    replace(_DRAIN, run=drain, params=(*_DRAIN.params, _AMOUNT)),
    replace(_DISRUPT, run=disrupt, flags=("roll",)),
)
