"""The commands that take a spell from its start until it ignites or is given up: cast, invest and drop."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import POOL_PREFIX, SPELL
from tracker.games.dreamscape.spells import active, budgets, changes, learning
from tracker.games.dreamscape.spells.active import ACTIVE, needed
from tracker.games.dreamscape.spells.casting import Caster, end_spell
from tracker.games.dreamscape.spells.naming import (
    HAS_ACTIVE,
    OWN_SPELL,
    active_picks,
    active_spell,
    building,
    needs,
    refuse_if_finished,
)
from tracker.games.dreamscape.spells.panel import about_spell, figures_of, status_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import parse_number
from tracker.model.sheet import Item, Target
from tracker.model.text import brief, closest, find, listing, matches, parse_name, plural, quote
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import is_one_side_left, share
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, EDGES, STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.commands.likelihood import FIRST, NEVER, OFTEN
from tracker.rules.commands.patients import settle_for_item
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import edit_item, item_summary, new_item, owned_item

ALL = "all"
ANOTHER = "another"
CASTERS = ("wizard", "sorcerer", "paladin", "priest")


def _wish_in(text: str) -> int | None:
    """How much mana the GM said. None is as much as is allowed."""
    return None if text.lower() in ("", ALL) else parse_number(text, "The mana", 0)


def with_shares(args: Args, spell: Item) -> Item:
    """The spell, remembering who is to take half or double when it ignites."""
    return replace(spell, targets=tuple(Target(each.who, share(args, each.who)) for each in spell.targets))


def _mana_question(args: Args, spells: list[Item]) -> str:
    who, left = args.actor, budgets.allowance(args.fight, args.actor)
    wants = listing((f"{spell.name} needs {needed(spell)}" for spell in spells), "and")
    if len(spells) == 1 and (short := budgets.shortfall(who, spells[0])):
        wants += f" and cannot be finished: {who.name} is {short}"
    return f"{wants}. How much of {'the allowance' if left is None else f'the {left} mana left this turn'}?"


def _usual_amount(args: Args, spells: list[Item]) -> str:
    """Enter alone never sinks mana into what cannot be finished."""
    return "0" if any(budgets.shortfall(args.actor, spell) for spell in spells) else ALL


def _preview(args: Args, target: Combatant, spell: Item) -> list[Blow]:
    return [blow for _, blow in building(args, spell, [target]).blows]


# Investing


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
    caster, spells = Caster(args, ask, args.able_actor(ask)), _spells_meant(args)
    wishes = [_wish_in(word) for word in args.text("amount").split(",")]
    if len(wishes) not in (1, len(spells)):
        raise Refusal(
            f"That is {len(wishes)} amounts for {plural(len(spells), 'spell')}; give one, or one each."
        )
    caster.has_just_aimed = "at" in args.values
    caster.roll_allowance_if_yet_to()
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


def _invest_builds(args: Args) -> Building | None:
    first, *others = _spells_meant(args)
    if others:
        return None
    spell = _as_aimed(args, first)
    return building(args, spell, active.fit_targets(args.fight, spell), _wish_in(args.text("amount")))


def _invest_picks(args: Args) -> list[Pick]:
    picks, affordable = active_picks(active.unfinished(args.actor)), _within_reach(args.actor)
    if len(affordable) > 1:
        picks.append(Pick(ALL, ", then ".join(spell.name for spell in affordable)))
    return picks


def _needs_new_target(args: Args) -> bool:
    first, *others = _spells_meant(args)
    takes_a_target = "damage" in first.traits or bool(first.targets)
    return not others and takes_a_target and not active.fit_targets(args.fight, first)


def _how_likely_to_invest(fight: Fight, who: Combatant) -> int:
    """A spell that is half paid for comes before a new deed."""
    if budgets.allowance(fight, who) and not is_one_side_left(fight):
        return FIRST
    return OFTEN if who.tracks else NEVER


INVEST = Command(
    "invest",
    "Put mana into one spell or several",
    invest,
    uses_turn=True,
    params=(
        Param("spell", prompt="Into which spell?", choices=_invest_picks, menu="if-several"),
        Param(
            "amount",
            optional=True,
            prompt=lambda args: _mana_question(args, _spells_meant(args)),
            blank=lambda args: _usual_amount(args, _spells_meant(args)),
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
    flags=EDGES,
    key="i",
    shares_turn=True,
    on_phones="Invest",
    leads_on_phones=True,
    in_words=("invest", "{amount} mana", "in {spell}", "at {at}"),
    group="Magic",
    unavailable=needs(active.unfinished, "has no spell under way; cast one first"),
    preview=lambda args, target: _preview(args, target, _spells_meant(args)[0]),
    builds=_invest_builds,
    likely=_how_likely_to_invest,
)


# Casting


def _castable(who: Combatant) -> list[Item]:
    """What they know, and what they have improvised and not finished with."""
    spells = {spell.name.casefold(): spell for spell in who.owned(SPELL.name)}
    for begun in who.owned(ACTIVE):
        spell = active.as_known(active.original(who, begun) or begun)
        spells.setdefault(spell.name.casefold(), spell)
    return list(spells.values())


def _is_unknown(args: Args) -> bool:
    return all(spell.name.casefold() != args.text("spell").casefold() for spell in _castable(args.actor))


def spell_meant(args: Args) -> Item:
    """With its figures, whether they make a new spell or vary a known one."""
    game, who, word = args.fight.game, args.actor, args.text("spell")
    spells = _castable(who)
    names = [spell.name for spell in spells]
    is_defined = any(edit.key in ("complexity", "cost") and edit.value[:1].isdigit() for edit in args.edits)
    if is_defined and _is_unknown(args):
        return edit_item(game.kinds[SPELL.name], new_item(SPELL, parse_name(word)), args.edits)
    if not matches(word, names):
        guess = closest(word, names)
        advice = f"did you mean {guess}? To" if guess else "to"
        raise Refusal(
            f"{who.name} knows no spell {brief(word)}; {advice} improvise it, give complexity= and cost=."
        )
    return changes.changed(game, args.item("spell", who, spells, "spell"), args.edits)


def _under_way(args: Args) -> Item | None:
    """The copy that the command would aim again."""
    begun = [] if ANOTHER in args.flags else active.copies(args.actor.sheet, spell_meant(args).name)
    return min(begun, key=lambda spell: "lit" in spell.stats, default=None)


def _aimed_again(args: Args, ask: Ask, spell: Item) -> Item:
    who, everyone = args.actor, args.creatures()
    if "lit" in spell.stats:
        raise Refusal(f"{who.name} is already sustaining {spell.name}; drop it, or add another for a second.")
    if args.edits:
        raise Refusal(f"{spell.name} is already under way; mod changes it, and another starts a second.")
    if not everyone:
        raise Refusal(f"{spell.name} is already under way; invest in it, name a new target, or add another.")
    names = ", ".join(target.name for target in everyone)
    ask.note("{} aims {} at {}", who, spell.name, names, tone="mana")
    return active.aimed(spell, everyone)


def settle_targets(args: Args) -> None:
    if "who" in args.values:
        settle_for_item(args, spell_meant(args))


def cast(fight: Fight, args: Args, ask: Ask) -> None:
    caster, known = Caster(args, ask, args.able_actor(ask)), spell_meant(args)
    caster.has_just_aimed = True
    if begun := _under_way(args):
        spell = _aimed_again(args, ask, begun)
    else:
        caster.summoned(known)  # It refuses now, before any mana goes in, if there is no such creature.
        if args.edits:
            ask.say("{}", item_summary(fight.game.kinds[SPELL.name], known))
        if all(spell.name != known.name for spell in _castable(caster.who)):
            learning.remember(fight, caster.who, known)
        spell = caster.start(known, args.creatures())
    spell = with_shares(args, spell)
    learning.offer_to_learn(fight, ask, caster.who, spell)
    caster.progress(spell)
    if needed(spell) and "invest" in args.values:
        caster.roll_allowance_if_yet_to()
        wish = _wish_in(args.text("invest"))
        if wish or (wish is None and budgets.allowance(fight, caster.who)):
            caster.invest(spell, wish)


def drop(fight: Fight, args: Args, ask: Ask) -> None:
    end_spell(fight, ask, args.actor, active_spell(args, args.actor), "dropped")


def _to_be_paid(args: Args) -> Item:
    return _under_way(args) or spell_meant(args)


def _cast_builds(args: Args) -> Building:
    spell = _to_be_paid(args)
    everyone = args.creatures() or active.fit_targets(args.fight, spell)
    return building(args, spell, everyone, _wish_in(args.text("invest")))


def _cast_picks(args: Args) -> list[Pick]:
    """A second copy comes last, so that each spell keeps its number."""
    fight, who = args.fight, args.actor
    picks, seconds = [], []
    for spell in _castable(who):
        about = (figures_of(spell), status_of(fight, who, spell)[0], about_spell(fight, spell))
        detail = " · ".join(filter(None, about))
        if begun := active.copies(who.sheet, spell.name):
            picks.append(Pick(spell.name, "sustained" if "lit" in begun[0].stats else "aim it again"))
            seconds.append(Pick(f"Another {spell.name}", detail, f"{quote(spell.name)} {ANOTHER}"))
        else:
            picks.append(Pick(spell.name, detail))
    return picks + seconds


def _has_target(args: Args) -> bool:
    return any(key in spell_meant(args).traits for key in ("damage", "heal", "tag"))


def _takes_mana(args: Args) -> bool:
    fight, who = args.fight, args.actor
    has_some = budgets.allowance(fight, who) or (budgets.is_yet_to_roll(fight, who) and who.tracks["mp"].now)
    return bool(has_some and needed(_to_be_paid(args)))


def cannot_cast(args: Args) -> str | None:
    who = args.actor
    if args.edits or _castable(who) or who.traits.get("archetype") in CASTERS:
        return None
    return f"{who.name} knows no spells; add one with spell or in the editor, or give cast its figures."


_SPELL = Param(
    "spell",
    prompt="Which spell? A new name improvises one.",
    choices=_cast_picks,
    menu="always",
    otherwise=lambda name: Pick(name, "improvise it"),
)
_FIGURES = Param(
    "figures", "text", prompt="Its figures? For example complexity=2 cost=4 damage=1d6", wanted=_is_unknown
)
_TARGETS = Param(
    "who",
    "who",
    optional=True,
    prompt="At whom?",
    wanted=_has_target,
    hostile=lambda args: active.is_hostile(args.fight, spell_meant(args)),
)
_MANA = Param(
    "invest",
    "number",
    prompt=lambda args: _mana_question(args, [_to_be_paid(args)]),
    wanted=_takes_mana,
    blank=lambda args: _usual_amount(args, [_to_be_paid(args)]),
)

CAST = Command(
    "cast",
    "Start a spell, improvise one, or aim one again",
    cast,
    settle=settle_targets,
    uses_turn=True,
    params=(_SPELL, _TARGETS),
    options=(_MANA, *STRIKE_OPTIONS),
    prompted=(_SPELL, _FIGURES, _TARGETS, _MANA),
    flags=(ANOTHER, *EDGES),
    fields=SPELL.fields,
    unkeyed=("bonus",),
    pool_prefix=POOL_PREFIX,
    key="c",
    shares_turn=True,
    on_phones="Cast",
    leads_on_phones=True,
    in_words=("cast {spell}", "at {who}", "with {invest} mana"),
    lesson="to cast. Choose a spell by its number and a target by their label, and press Enter to pay.",
    group="Magic",
    unavailable=cannot_cast,
    repeatable=True,
    preview=lambda args, target: _preview(args, target, _to_be_paid(args)),
    builds=_cast_builds,
)
DROP = Command(
    "drop",
    "Give up an active spell",
    drop,
    params=(replace(OWN_SPELL, prompt="Drop which spell?", menu="always"),),
    options=(BY,),
    key="C",
    shares_turn=True,
    on_phones="Drop a spell",
    in_words=("drop {spell}",),
    group="Magic",
    unavailable=HAS_ACTIVE,
)
