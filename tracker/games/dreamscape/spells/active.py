"""A caster's working copy of a spell: what has gone into it, and whom it is for."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import SPELL
from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NAME
from tracker.model.sheet import Item, Sheet, Target, with_item
from tracker.rules import tags
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item

ACTIVE = "active spell"
_WORKING = (
    fields.number("invested", "Invested", 0),
    fields.flag("lit", "Ignited"),
    fields.number("paid", "What had gone in before a mod that is still to be paid for"),
    fields.words("copy_of", "The spell of which this is a second copy"),
    fields.phrases("mods", "Mods", "", ""),
)
ACTIVE_KIND = ItemKind(ACTIVE, (*SPELL.fields, *_WORKING), "")
IMPROVISED = "improvised spell"
IMPROVISED_KIND = ItemKind(IMPROVISED, SPELL.fields, "")
"""Its figures as they were first given. It is kept for the fight, in case the caster learns it."""


def original(who: Combatant, spell: Item) -> Item | None:
    """What a working copy was made from."""
    name = known_name(spell)
    return owned_item(who.sheet, SPELL.name, name) or owned_item(who.sheet, IMPROVISED, name)


def known_name(spell: Item) -> str:
    return spell.traits.get("copy_of", spell.name)


def copies(who: Sheet, name: str) -> list[Item]:
    return [spell for spell in who.owned(ACTIVE) if known_name(spell).casefold() == name.casefold()]


def begun(who: Combatant, known: Item) -> Item:
    """A new working copy. Beside Fireball it is Fireball #2, so that `invest Fireball 2` is still 2 mana."""
    name, number = known.name, 1
    while owned_item(who.sheet, ACTIVE, name):
        number += 1
        name = f"{known.name[: MAX_NAME - 5]} #{number}"
    traits = known.traits if number == 1 else known.traits | {"copy_of": known.name}
    return Item(ACTIVE, name, known.stats | {"invested": 0}, traits, links=known.links)


def following(who: Sheet, old: str, new: str) -> Sheet:
    """A spell has been renamed, and so are its working copies. Each keeps its key, which its tags hold."""
    for copy in copies(who, old):
        traits = copy.traits | {"copy_of": new} if "copy_of" in copy.traits else copy.traits
        who = with_item(who, replace(copy, name=new + copy.name[len(old) :], traits=traits), copy)
    return who


def as_known(spell: Item) -> Item:
    """The spell as it would be written on a sheet."""
    working = {field.key for field in _WORKING}
    return Item(
        SPELL.name,
        known_name(spell),
        {key: number for key, number in spell.stats.items() if key not in working},
        {key: text for key, text in spell.traits.items() if key not in working},
        links=spell.links,
    )


def needed(spell: Item) -> int:
    return max(0, spell.stats["cost"] - spell.stats.get("invested", 0))


def at_risk(spell: Item) -> int:
    """The mana in it that has yet to do anything."""
    invested = spell.stats["invested"]
    return invested - spell.stats.get("paid", invested) if "lit" in spell.stats else invested


def unfinished(who: Combatant) -> list[Item]:
    return [spell for spell in who.owned(ACTIVE) if needed(spell)]


def targets(fight: Fight, spell: Item) -> list[Combatant]:
    """Those it is aimed at who are still in the order, in that order."""
    ids = [target.who for target in spell.targets]
    return [fight.combatants[id] for id in fight.scene.order if id in ids and fight.combatants[id].tracks]


def is_hostile(fight: Fight, spell: Item) -> bool:
    return tags.is_harmful(fight, spell) or spell.traits.get("aim", "auto") != "auto"


def fit_targets(fight: Fight, spell: Item) -> list[Combatant]:
    """Those of its targets who have not fled, nor fallen if it is meant to harm."""
    return [who for who in targets(fight, spell) if not (who.away or (who.down and is_hostile(fight, spell)))]


def aimed(spell: Item, everyone: list[Combatant]) -> Item:
    return replace(spell, targets=tuple([Target(who.id) for who in everyone]))
