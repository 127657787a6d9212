"""Spells. One that harms, or has a save or a figure to hit, is a blow; any other just takes effect."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tracker.games.from_file import costs
from tracker.games.from_file.aiming import attack_with
from tracker.games.from_file.figures import Figures
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sheet import figures_to_hit, sustained_by
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import quote
from tracker.rules import tags, tracks
from tracker.rules.ask import Ask, Lenient
from tracker.rules.bosses import uses
from tracker.rules.combat.attack import resolve
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.targets import refuse_repeats, worth_striking
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, EDGES, STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.commands.patients import settle_for_item
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, roll_of
from tracker.rules.secret_tags import with_known_side
from tracker.rules.sheets.saves import calls_for_a_save
from tracker.rules.sheets.table_fields import public_name
from tracker.rules.sheets.things import effect_in_words, track_of


def is_a_blow(book: Rulebook, spell: Item) -> bool:
    return "damage" in spell.traits or calls_for_a_save(spell) or bool(figures_to_hit(book, spell))


def _healing(book: Rulebook, spell: Item, who: Combatant) -> Roll:
    figures = Figures(book, who.sheet)
    roll = roll_of("healing", spell.traits["heal"], {name: figures.number(name) for name in book.item_names})
    # It may name figures that are worked out, which the sheet's stats would not give back.
    return replace(roll, known_expression=roll.expression)


def healing_of(book: Rulebook, who: Combatant, spell: Item) -> Roll | None:
    return _healing(book, spell, who) if "heal" in spell.traits else None


def pay_for(book: Rulebook, fight: Fight, ask: Ask, who: Combatant, spell: Item) -> None:
    costs.pay(book, fight, ask, who, spell)
    uses.spend(fight, ask, who, spell.kind, spell.name)


def in_words(book: Rulebook, fight: Fight, spell: Item) -> str:
    to_hit = ", ".join(f"{key} {(spell.stats | spell.traits)[key]}" for key in figures_to_hit(book, spell))
    return " · ".join(filter(None, (effect_in_words(fight, spell), to_hit, costs.in_words(book, spell))))


def _is_nobodys_turn(args: Args) -> bool:
    return args.fight.current is None or args.fight.scene.ended


def _spell(args: Args) -> Item:
    return args.item("spell", args.actor, args.actor.owned("spell"), "spell")


def _settle(args: Args) -> None:
    if "who" in args.values:
        settle_for_item(args, _spell(args))


def _heal(
    book: Rulebook, fight: Fight, ask: Ask, caster: Combatant, spell: Item, healed: list[Combatant]
) -> None:
    if healed and "heal" in spell.traits:
        roll = with_known_side(fight.ruleset, caster, partial(_healing, book, spell))
        ask.about(caster)
        amount = max(0, ask.roll(roll))
        for who in healed:
            tracks.heal(fight, ask, who, track_of(fight.game, spell), amount)


def cast(book: Rulebook, fight: Fight, args: Args, ask: Ask) -> None:
    """One that both harms and heals gives its healing to the caster, if it lands."""
    caster, spell, targets = args.able_actor(ask), _spell(args), args.creatures()
    if is_a_blow(book, spell) and not targets:
        raise Refusal(f"Say at whom: cast {quote(spell.name)} WHO")
    if is_a_blow(book, spell):
        refuse_repeats(args, spell.name)
        targets = worth_striking(args, targets)
    pay_for(book, fight, ask, caster, spell)
    if effect := spell.traits.get("effect"):
        ask.say("· {}", effect)
    ask.note("{} casts {}", caster, spell.name, tone="mana")
    ask.tell("{} casts {}", caster, public_name(spell))
    caster, targets = fight.latest(caster), [fight.latest(who) for who in targets or [caster]]
    if is_a_blow(book, spell):
        blows = [(target, attack_with(args, ask, book, caster, target, spell)) for target in targets]
        _heal(book, fight, ask, caster, spell, [caster] if resolve(fight, ask, caster, blows) else [])
        return
    _heal(book, fight, ask, caster, spell, targets)
    if tag := tags.tag_from(spell, sustained_by(caster, spell)):
        for who in targets:
            tags.inflict(fight, ask, who, tag)


def _picks(book: Rulebook, args: Args) -> list[Pick]:
    who, picks = args.actor, []
    for spell in who.owned("spell"):
        about = costs.fault_of(book, who.sheet, spell), in_words(book, args.fight, spell)
        picks.append(Pick(spell.name, " · ".join(filter(None, about))))
    return picks


def _preview(book: Rulebook, args: Args, target: Combatant) -> Sequence[Blow]:
    spell = _spell(args)
    return [attack_with(args, Lenient(), book, args.actor, target, spell)] if is_a_blow(book, spell) else []


def _knows_none(args: Args) -> str | None:
    if (_is_nobodys_turn(args) and "by" not in args.values) or args.actor.owned("spell"):
        return None
    return f"{args.actor.name} has no spells; add one with spell, or in the editor."


def command(book: Rulebook) -> Command:
    which = Param("spell", prompt="Which spell?", choices=partial(_picks, book), menu="always")
    whom = Param(
        "who",
        "who",
        optional=True,
        prompt="At whom?",
        wanted=lambda args: (
            is_a_blow(book, _spell(args)) or not _spell(args).traits.keys().isdisjoint(("heal", "tag"))
        ),
        hostile=lambda args: is_a_blow(book, _spell(args)) or tags.is_harmful(args.fight, _spell(args)),
    )
    caster = Param(
        "by", "one", prompt="Who casts?", wanted=_is_nobodys_turn, suits=lambda who: bool(who.owned("spell"))
    )
    return Command(
        "cast",
        "Cast a spell, or use a power",
        partial(cast, book),
        settle=_settle,
        params=(which, whom),
        options=(caster, *(option for option in STRIKE_OPTIONS if option is not BY)),
        prompted=(caster, which, whom),
        flags=EDGES,
        key="c",
        group="Magic",
        unavailable=_knows_none,
        uses_turn=True,
        repeatable=True,
        preview=partial(_preview, book),
        on_phones="Cast",
        in_words=("cast {spell}", "at {who}"),
        between_fights=True,
    )
