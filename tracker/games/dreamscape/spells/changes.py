"""Changing a spell's figures: by a mod while it is under way, or for good as it improves with use."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import ceil

from msgspec.structs import replace

from tracker.games.dreamscape.attack import hit_number
from tracker.games.dreamscape.sheet import MODIFIER, POOL_PREFIX, SPELL, STATS
from tracker.games.dreamscape.spells import active, budgets
from tracker.games.dreamscape.spells.casting import Caster
from tracker.games.dreamscape.spells.naming import HAS_ACTIVE, OWN_SPELL, active_spell, building
from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.damage import added_damage, parts_of
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal
from tracker.model.fields import Edit, by_name
from tracker.model.library.entries import Entry
from tracker.model.sheet import Item
from tracker.model.text import choose, listing, matches, plural
from tracker.rules.ask import Ask
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import EDGES, STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import edit_item, item_changes, item_summary, owned_item
from tracker.rules.sheets.money import PRICE

WELL_USED = 5
"""After this many castings, the end of a fight suggests improving a spell."""


def _relative(kind: ItemKind, spell: Item, edit: Edit) -> Edit:
    """A value that starts with a sign is a change to the present one."""
    key, value = edit.key, edit.value
    if key in ("damage", "heal", "tag.damage", "tag.heal"):
        if edit.operator != "=":
            value = edit.operator[0] + value
        if value.startswith(("+", "-")):
            value = added_damage(spell.traits.get(key, ""), value, STATS)
        return Edit(key, value)
    field = by_name(kind.fields_for([key])).get(key)
    if field is None or not field.is_number or field.is_flag:
        return edit
    if edit.operator == "=" and value.startswith(("+", "-")):
        edit = Edit(key, value, "+=")
    # A spell that names no hit number still has one.
    return Edit(key, str(edit.applied_to(hit_number(spell)))) if key == "hit" and value else edit


def changed(game: Rules, spell: Item, edits: Iterable[Edit]) -> Item:
    kind = game.kinds[SPELL.name]
    for edit in edits:
        spell = edit_item(kind, spell, [_relative(kind, spell, edit)])
    return spell


def differences(game: Rules, before: Item, after: Item, but: str = "") -> list[str]:
    """Such as `damage 1d6 → 2d6`. The field `but` is left out."""
    kind = game.kinds[SPELL.name]
    shown = replace(kind, fields=tuple(field for field in kind.fields if field.key != but))
    return item_changes(shown, before, after)


# Mods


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
    spell = changed(game, spell, edits)
    names = [*fields.split_phrases(spell.traits.get("mods", "")), mod.name]
    return replace(spell, traits=spell.traits | {"mods": "; ".join(names)})


def _before_and_after(args: Args) -> tuple[Item, Item]:
    game, spell = args.fight.game, active_spell(args, args.actor)
    if not (args.edits or "name" in args.values):
        raise Refusal("Name a mod, or say what changes, as in complexity=+1 cost=+2 or effect=wider.")
    modded = with_mod(game, spell, _named(args)) if "name" in args.values else spell
    return spell, changed(game, modded, args.edits)


def mod(fight: Fight, args: Args, ask: Ask) -> None:
    caster = Caster(args, ask, args.able_actor(ask))
    spell, modded = _before_and_after(args)
    words = differences(fight.game, spell, modded, but="complexity")
    if "name" in args.values:
        words.insert(0, _named(args).name)
    ask.say("{}", " · ".join(words))
    caster.modify(spell, modded)


def _builds(args: Args) -> Building:
    modded = _before_and_after(args)[1]
    return building(args, modded, active.fit_targets(args.fight, modded))


def _mod_picks(args: Args) -> list[Pick]:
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
            choices=_mod_picks,
            menu="always",
            otherwise=_figures,
        ),
    ),
    options=STRIKE_OPTIONS,
    flags=EDGES,
    fields=SPELL.fields,
    pool_prefix=POOL_PREFIX,
    key="m",
    shares_turn=True,
    on_phones="Mod",
    in_words=("mod", "{spell}", "with {name}"),
    group="Magic",
    unavailable=HAS_ACTIVE,
    builds=_builds,
)


# Improving with use


def _castings(spell: Item) -> int:
    return spell.stats.get("castings", 0)


def _stronger(spell: Item) -> list[Edit]:
    """One more die of damage or healing; failing that, a tag that does more or lasts longer."""
    edits = []
    for key in ("damage", "heal"):
        if key in spell.traits:
            dice = parse_dice(parts_of(spell.traits[key], STATS)[0].dice, STATS).dice
            edits.append(Edit(key, f"+1d{abs(dice[0])}" if dice else "+2"))
    if edits:
        return edits
    for key, amount in spell.stats.items():
        if key.startswith("tag.") and key.removeprefix("tag.") in ("bonus", "offset", *STATS):
            return [Edit(key, "-1" if amount < 0 else "1", "+=")]
    return [Edit("rounds", "1", "+=")] if "rounds" in spell.stats else []


def _improvement(spell: Item, given: Sequence[Edit] = ()) -> list[Edit]:
    """What the GM gives takes the place of what is suggested."""
    dearer = {"level": 1, "complexity": 1, "cost": ceil(spell.stats["cost"] / 4)}
    suggested = [*(Edit(key, str(by), "+=") for key, by in dearer.items()), *_stronger(spell)]
    keys = {edit.key for edit in given}
    return [*(edit for edit in suggested if edit.key not in keys), *given]


def _chosen(args: Args) -> Item:
    who = args.creature()
    return args.item("spell", who, who.owned(SPELL.name), "spell")


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    who, spell = args.creature(), _chosen(args)
    better = changed(fight.game, spell, _improvement(spell, args.edits))
    ask.say("{}", " · ".join(differences(fight.game, spell, better)))
    fight.set_item(who, changed(fight.game, better, [Edit("castings", "")]))
    ask.note("{}'s {} improves", who, spell.name, tone="good", public=who.side == "pc")


def _most_used_first(args: Args) -> list[Pick]:
    most_used = sorted(args.creature().owned(SPELL.name), key=_castings, reverse=True)
    return [Pick(spell.name, f"cast {plural(_castings(spell), 'time')}") for spell in most_used]


def _proposal(args: Args) -> str:
    game, spell = args.fight.game, _chosen(args)
    words = differences(game, spell, changed(game, spell, _improvement(spell)))
    return f"Enter takes {', '.join(words)}. Or type other figures, such as damage=+2."


def _well_used(who: Combatant) -> str:
    used = [spell for spell in who.owned(SPELL.name) if _castings(spell) >= WELL_USED]
    return listing((f"{spell.name} has been cast {_castings(spell)} times" for spell in used), "and")


_WHO = Param("who", "one", prompt="Whose spell improves?")
_SPELL = Param("spell", prompt="Which spell?", choices=_most_used_first, menu="if-several")

IMPROVE = Command(
    "improve",
    "Take a spell up a level",
    improve,
    params=(_WHO, _SPELL),
    prompted=(_WHO, _SPELL, Param("figures", "text", optional=True, prompt=_proposal)),
    fields=SPELL.fields,
    pool_prefix=POOL_PREFIX,
    key="V",
    group="Sheets",
    suggests=_well_used,
)
