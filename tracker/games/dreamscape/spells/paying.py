"""Putting mana into spells: the `invest` command, and the question that `cast` shares with it."""

from msgspec.structs import replace

from tracker.games.dreamscape.spells import active, budgets, learning
from tracker.games.dreamscape.spells.active import ACTIVE, needed
from tracker.games.dreamscape.spells.naming import (
    InPlay,
    active_picks,
    active_spell,
    building,
    needs,
    refuse_if_finished,
)
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import parse_number
from tracker.model.sheet import Item, Target
from tracker.model.text import find, listing, plural
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import share
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item

ALL = "all"


def wish_in(text: str) -> int | None:
    """How much mana the GM said. None is as much as is allowed."""
    return None if text.lower() in ("", ALL) else parse_number(text, "The mana", 0)


def with_shares(args: Args, spell: Item) -> Item:
    """The spell, remembering who is to take half or double when it ignites."""
    return replace(spell, targets=tuple(Target(each.who, share(args, each.who)) for each in spell.targets))


def draw_if_yet_to(caster: InPlay) -> None:
    if budgets.is_yet_to_roll(caster.fight, caster.who):
        budgets.roll_allowance(caster.fight, caster.ask, caster.who)


def mana_question(args: Args, spells: list[Item]) -> str:
    who, left = args.actor, budgets.allowance(args.fight, args.actor)
    wants = listing((f"{spell.name} needs {needed(spell)}" for spell in spells), "and")
    if len(spells) == 1 and (short := budgets.shortfall(who, spells[0])):
        wants += f" and cannot be finished: {who.name} is {short}"
    return f"{wants}. How much of {'the allowance' if left is None else f'the {left} mana left this turn'}?"


def usual_amount(args: Args, spells: list[Item]) -> str:
    """Enter alone never sinks mana into what cannot be finished."""
    return "0" if any(budgets.shortfall(args.actor, spell) for spell in spells) else ALL


def _within_reach(who: Combatant) -> list[Item]:
    """The nearest to igniting first, for as long as the MP last."""
    spells, mp = [], who.tracks["mp"].now
    for spell in sorted(active.unfinished(who), key=needed):
        if needed(spell) <= mp and not budgets.short_pools(who, spell):
            spells.append(spell)
            mp -= needed(spell)
    return spells


def _spells_meant(args: Args) -> list[Item]:
    who, text = args.actor, args.text("spell")
    begun = who.owned(ACTIVE)
    if owned_item(who.sheet, ACTIVE, text) or not ("," in text or text.lower() == ALL):
        return [active_spell(args, who)]
    if text.lower() == ALL:
        spells = args.items("spell", begun, lambda: _within_reach(who))
        if not spells:
            raise Refusal(f"{who.name} cannot afford to finish any spell; name one to pay into it anyway.")
        return spells
    names = [spell.name for spell in begun]
    places = dict.fromkeys(find(word, names, "active spell") for word in text.split(","))
    return args.items("spell", begun, lambda: [begun[index] for index in places])


def _as_aimed(args: Args, spell: Item) -> Item:
    if "at" in args.values:
        spell = active.aimed(spell, args.creatures("at"))
    return with_shares(args, spell) if args.values.keys() & {"at", "half", "double"} else spell


def invest(fight: Fight, args: Args, ask: Ask) -> None:
    """One amount is shared by the spells in turn. Otherwise each has its own."""
    caster, spells = InPlay(args, ask), _spells_meant(args)
    wishes = [wish_in(word) for word in args.text("amount").split(",")]
    if len(wishes) not in (1, len(spells)):
        raise Refusal(
            f"That is {len(wishes)} amounts for {plural(len(spells), 'spell')}; give one, or one each."
        )
    caster.has_just_aimed = "at" in args.values
    draw_if_yet_to(caster)
    for index, spell in enumerate(spells):
        refuse_if_finished(spell)
        wish = wishes[index if len(wishes) > 1 else 0]
        is_spent = wish == 0 or (wish is None and not budgets.allowance(fight, caster.who))
        if index and (is_spent or not owned_item(caster.who.sheet, ACTIVE, spell.name)):
            continue
        learning.offer_to_learn(fight, ask, caster.who, spell)
        paid = caster.invest(_as_aimed(args, spell), wish)
        if len(wishes) == 1 and wish:
            wishes = [wish - paid]


def _builds(args: Args) -> Building | None:
    first, *others = _spells_meant(args)
    if others:
        return None
    spell = _as_aimed(args, first)
    return building(args, spell, active.fit_targets(args.fight, spell), wish_in(args.text("amount")))


def _picks(args: Args) -> list[Pick]:
    picks, affordable = active_picks(active.unfinished(args.actor)), _within_reach(args.actor)
    if len(affordable) > 1:
        picks.append(Pick(ALL, ", then ".join(spell.name for spell in affordable)))
    return picks


def _needs_new_target(args: Args) -> bool:
    first, *others = _spells_meant(args)
    takes_a_target = "damage" in first.traits or bool(first.targets)
    return not others and takes_a_target and not active.fit_targets(args.fight, first)


def preview(args: Args, target: Combatant, spell: Item) -> list[Blow]:
    return [blow for _, blow in building(args, spell, [target]).blows]


INVEST = Command(
    "invest",
    "Put mana into one spell or several",
    invest,
    uses_turn=True,
    params=(
        Param("spell", prompt="Into which spell?", choices=_picks, menu="if-several"),
        Param(
            "amount",
            optional=True,
            prompt=lambda args: mana_question(args, _spells_meant(args)),
            blank=lambda args: usual_amount(args, _spells_meant(args)),
        ),
    ),
    options=(
        Param(
            "at",
            "who",
            prompt="At whom now?",
            wanted=_needs_new_target,
            hostile=lambda args: active.is_hostile(args.fight, _spells_meant(args)[0]),
        ),
        *STRIKE_OPTIONS,
    ),
    key="i",
    on_phones="Invest",
    leads_on_phones=True,
    in_words=("invest", "{amount} mana", "in {spell}", "at {at}"),
    group="Magic",
    unavailable=needs(active.unfinished, "has no spell under way; cast one first"),
    preview=lambda args, target: preview(args, target, _spells_meant(args)[0]),
    builds=_builds,
)
