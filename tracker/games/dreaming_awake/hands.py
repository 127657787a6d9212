"""What is in each hand, and what is worn."""

from msgspec.structs import replace

from tracker.games.dreaming_awake import sheet
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item, Sheet, with_item, with_stats, without_stat
from tracker.model.text import closest, listing, matches
from tracker.rules.ask import Ask
from tracker.rules.combat.readiness import Fault, readiest_first, run_out
from tracker.rules.commands.args import Args
from tracker.rules.sheets.items import another


def holding(who: Sheet, kind: str, names: list[str]) -> Sheet:
    """The combatant with just these in hand, or worn."""

    def placed(item: Item) -> Item:
        carried = without_stat(item, "held")
        return with_stats(carried, held=1) if item.name in names else carried

    return replace(who, items=tuple(placed(item) if item.kind == kind else item for item in who.items))


def drawing(who: Sheet, name: str) -> Sheet:
    """The combatant with this weapon in hand, in place of all but a shield."""
    weapon = next((item for item in who.owned("weapon") if item.name == name), None)
    if weapon is None or "held" in weapon.stats:
        return who
    shields = [item.name for item in sheet.usable(who, "weapon") if "shield" in item.stats]
    return holding(who, "weapon", [name, *shields[:1]])


def fault_of(who: Sheet, weapon: Item) -> str:
    return "broken" if "broken" in weapon.stats else run_out(who, weapon)


def ready(who: Combatant, fault: Fault = fault_of) -> list[Item]:
    """What they could attack with: those in hand, then fists, then those carried."""
    weapons = [item for item in who.owned("weapon") if "shield" not in item.stats]
    carried = [item for item in weapons if not item.stats.keys() & {"held", "broken"}]
    whole = sheet.in_hand(who.sheet)
    held = [item for item in weapons if "held" in item.stats]
    if held and all(fault(who.sheet, item) for item in held):
        # They did not choose to be unarmed, so they draw something else.
        return readiest_first(who.sheet, [*carried, sheet.UNARMED, *whole], fault)
    at_hand = readiest_first(who.sheet, [*whole, sheet.UNARMED], fault)
    return sorted(at_hand + carried, key=lambda item: bool(fault(who.sheet, item)))


def named_skill(ask: Ask, who: Sheet, type: str, text: str) -> str:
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


def equip(ask: Ask, who: Sheet, item: Item, old: Item | None, typed: set[str]) -> Sheet:
    """The first weapon goes in hand and later ones are carried. The newest armour is worn."""
    if item.kind == "skill":
        who = _following(who, old, item) if old and old.name != item.name else who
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
    return {type: named_skill(ask, who.sheet, type, text) for type, text in given.items() if text}


def _in_its_section(who: Sheet, skill: Item) -> Item:
    """A new skill is an Item Skill if their gear calls for it as one."""
    is_called_for = any(gear.traits.get("item", "").casefold() == skill.name.casefold() for gear in who.items)
    return replace(skill, traits=skill.traits | {"type": "item"}) if is_called_for else skill


def hand_over(ask: Ask, giver: Sheet, taker: Sheet, item: Item) -> tuple[Sheet, Sheet]:
    """A skill stays with its owner. A player's goes on their sheet, for when they have the gear again."""
    traits = item.traits.copy()
    for type in sheet.SKILL_TYPES:
        if sheet.is_number(traits.get(type, "")):
            rating = int(traits.pop(type))
            if giver.side == "pc":
                skill = another(
                    giver, Item("skill", f"{item.name[:60]} {type}", {"rating": rating}, {"type": type})
                )
                giver, traits[type] = with_item(giver, skill), skill.name
    if item.kind == "armour":
        ask.say("· carried, until the wear command puts it on")
    carried = replace(without_stat(item, "held"), traits=traits)
    return giver, equip(ask, taker, carried, None, {"held"} if item.kind == "armour" else set())


def _following(who: Sheet, old: Item, skill: Item) -> Sheet:
    """Their usual skills follow one that is renamed, as their gear's do."""
    usual = [
        key for key in ("unarmed", "unarmoured") if who.traits.get(key, "").casefold() == old.name.casefold()
    ]
    return replace(who, traits=who.traits | dict.fromkeys(usual, skill.name))
