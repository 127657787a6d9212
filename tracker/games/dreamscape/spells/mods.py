"""Mods: changing a spell that is under way, by name or by figures."""

from contextlib import suppress

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import MODIFIER, POOL_PREFIX, SPELL
from tracker.games.dreamscape.spells import active, budgets, changes
from tracker.games.dreamscape.spells.naming import HAS_ACTIVE, OWN_SPELL, InPlay, active_spell, building
from tracker.model import fields
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry
from tracker.model.sheet import Item
from tracker.model.text import choose, matches
from tracker.rules.ask import Ask
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import item_summary, owned_item
from tracker.rules.sheets.money import PRICE


def _at_hand(args: Args) -> list[Item]:
    """The caster's own mods, and then the library's."""
    mods = args.actor.owned(MODIFIER.name)
    with suppress(Refusal):
        entries = args.library.entries(MODIFIER.name)
        mods += [
            entry.item
            for entry in entries
            if entry.item and not owned_item(args.actor.sheet, entry.kind, entry.name)
        ]
    return mods


def _named(args: Args) -> Item:
    own = args.actor.owned(MODIFIER.name)
    if matches(args.text("name"), [mod.name for mod in own]):
        return args.item("name", args.actor, own, "mod")

    def look_up() -> Entry | None:
        name = choose(args.text("name"), [mod.name for mod in _at_hand(args)], "mod")
        return args.library.get(MODIFIER.name, name)

    entry = args.entry("name", look_up)
    assert entry and entry.item
    return entry.item


def with_mod(game: Rules, spell: Item, mod: Item) -> Item:
    edits = []
    for field in game.kinds[MODIFIER.name].fields:
        if field is PRICE:
            continue
        value = fields.shown(field, mod.stats, mod.traits)
        if value and field.key == "effect":
            value = f"{spell.traits.get('effect', '')} {value}"
        if value and field.is_number and not field.is_flag and field.key != "hit":
            # A stored number has lost its plus sign. Only `hit`, which is a threshold, replaces.
            value = f"{int(value):+}"
        if value:
            edits.append(Edit(field.key, value))
    spell = changes.changed(game, spell, edits)
    names = [*fields.split_phrases(spell.traits.get("mods", "")), mod.name]
    return replace(spell, traits=spell.traits | {"mods": "; ".join(names)})


def _before_and_after(args: Args) -> tuple[Item, Item]:
    game, spell = args.fight.game, active_spell(args, args.actor)
    if not (args.edits or "name" in args.values):
        raise Refusal("Name a mod, or say what changes, as in complexity=+1 cost=+2 or effect=wider.")
    modded = with_mod(game, spell, _named(args)) if "name" in args.values else spell
    return spell, changes.changed(game, modded, args.edits)


def mod(fight: Fight, args: Args, ask: Ask) -> None:
    caster = InPlay(args, ask)
    spell, changed = _before_and_after(args)
    words = changes.differences(fight.game, spell, changed, but="complexity")
    if "name" in args.values:
        words.insert(0, _named(args).name)
    ask.say("{}", " · ".join(words))
    caster.modify(spell, changed)


def _builds(args: Args) -> Building:
    changed = _before_and_after(args)[1]
    return building(args, changed, active.fit_targets(args.fight, changed))


def _picks(args: Args) -> list[Pick]:
    picks = []
    for each in _at_hand(args):
        figures = item_summary(args.fight.game.kinds[MODIFIER.name], each).replace("complexity", "cx")
        fits = budgets.fits(args.fight, args.actor, each.stats["complexity"])
        picks.append(Pick(each.name, figures if fits else f"does not fit: {figures}"))
    return picks


def _figures(text: str) -> Pick | None:
    is_figures = "=" in text or any(field.is_flag and field.key == text for field in SPELL.fields)
    return Pick(text, text=text) if is_figures else None


MOD = Command(
    "mod",
    "Modify an active spell, with a named mod or with figures",
    mod,
    params=(
        OWN_SPELL,
        Param(
            "name",
            "name",
            optional=True,
            prompt="Which mod? Or type figures, such as cost=+2 damage=+1d6.",
            choices=_picks,
            menu="always",
            otherwise=_figures,
        ),
    ),
    options=STRIKE_OPTIONS,
    fields=SPELL.fields,
    pool_prefix=POOL_PREFIX,
    key="m",
    on_phones="Mod",
    in_words=("mod", "{spell}", "with {name}"),
    group="Magic",
    unavailable=HAS_ACTIVE,
    builds=_builds,
)
