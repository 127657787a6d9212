"""What is in each hand, and what is worn."""

from msgspec.structs import replace

from tracker.games.dreaming_awake import sheet
from tracker.model.combatant import Combatant, Item, with_item
from tracker.model.errors import Refusal
from tracker.model.text import closest, listing, matches
from tracker.rules.ask import Ask
from tracker.rules.bosses import uses
from tracker.rules.commands.args import Args


def holding(who: Combatant, kind: str, names: list[str]) -> Combatant:
    """The combatant with just these in hand, or worn."""

    def placed(item: Item) -> Item:
        stats = {key: value for key, value in item.stats.items() if key != "held"}
        return replace(item, stats=stats | {"held": 1} if item.name in names else stats)

    return replace(who, items=tuple(placed(item) if item.kind == kind else item for item in who.items))


def drawing(who: Combatant, name: str) -> Combatant:
    """The combatant with this weapon in hand, in place of all but a shield."""
    weapon = next((item for item in who.owned("weapon") if item.name == name), None)
    if weapon is None or "held" in weapon.stats:
        return who
    shields = [item.name for item in sheet.usable(who, "weapon") if "shield" in item.stats]
    return holding(who, "weapon", [name, *shields[:1]])


def ready(who: Combatant) -> list[Item]:
    """What they could attack with: those in hand, then fists, then those carried."""
    whole = [item for item in who.owned("weapon") if not item.stats.keys() & {"shield", "broken"}]
    carried = [item for item in whole if "held" not in item.stats]
    held = sheet.in_hand(who)
    if held and not any(map(uses.has_any_left, held)):
        # They did not choose to be unarmed, so they draw something else.
        return uses.readiest_first(who, [*carried, sheet.UNARMED, *held])
    at_hand = uses.readiest_first(who, [*held, sheet.UNARMED])
    return sorted(at_hand + carried, key=lambda item: not uses.has_any_left(item))


def named_skill(ask: Ask, who: Combatant, type: str, text: str) -> str:
    """A number, or the full name of the skill that was meant."""
    if sheet.is_number(text):
        return text
    names = [skill.name for skill in sheet.skills_of(who, type)]
    found = matches(text, names)
    if len(found) > 1:
        raise Refusal(f"“{text}” could be {listing(names[i] for i in found)}; type more of the name.")
    if not found:
        guess = closest(text, names)
        advice = f" (did you mean {guess}?)" if guess else " (give a number, or add it with skill)"
        ask.limit(f"{who.name} has no {type.capitalize()} Skill called “{text[:40]}”{advice}")
    return names[found[0]] if found else text


def equip(ask: Ask, who: Combatant, item: Item, old: Item | None, typed: set[str]) -> Combatant:
    """The first weapon goes in hand and later ones are carried. The newest armour is worn."""
    if item.kind == "skill":
        return with_item(who, item if old or "type" in typed else _in_its_section(who, item), old)
    for type in typed & set(sheet.SKILL_TYPES) & item.traits.keys():
        item = replace(item, traits=item.traits | {type: named_skill(ask, who, type, item.traits[type])})
    before = [other.name for other in sheet.usable(who, item.kind) if other is not old]
    held = "held" in item.stats
    if old is None and "held" not in typed:
        unarmed = not sheet.in_hand(who) and "shield" not in item.stats
        held = item.kind == "armour" or not before or unarmed
    others = [] if item.kind == "armour" else before[-1:]
    return holding(with_item(who, item, old), item.kind, [item.name, *others] if held else before)


def skills_named(args: Args, ask: Ask, who: Combatant, prefix: str = "") -> dict[str, str]:
    """By type, those that the command gives as `life=` and `item=` after that prefix."""
    given = {type: args.text(prefix + type) for type in sheet.SKILL_TYPES}
    return {type: named_skill(ask, who, type, text) for type, text in given.items() if text}


def _in_its_section(who: Combatant, skill: Item) -> Item:
    """A new skill is an Item Skill if their gear calls for it as one."""
    is_called_for = any(gear.traits.get("item", "").casefold() == skill.name.casefold() for gear in who.items)
    return replace(skill, traits=skill.traits | {"type": "item"}) if is_called_for else skill
