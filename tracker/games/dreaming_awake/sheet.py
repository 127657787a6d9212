"""What is written on a Dreaming Awake sheet."""

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.combat.kinds import DEALS
from tracker.rules.contract.rules import ItemKind, Review
from tracker.rules.fight import Fight
from tracker.rules.rolls import Term
from tracker.rules.sheets import things

PHYSICAL = ("strength", "toughness", "agility", "dexterity")
MENTAL = ("ego", "faith", "intelligence", "perception")
ATTRIBUTES = PHYSICAL + MENTAL
SHORT = dict(zip(ATTRIBUTES, ("str", "tou", "agi", "dex", "ego", "fai", "int", "per"), strict=True))
SKILL_TYPES = ("life", "item")
UNARMED = Item("weapon", "fist", {"power": 0, "weight": 0})
NO_ARMOUR = Item("armour", "no armour", {"power": 0, "weight": 0})

WILLED = "willed"
"""The stat that holds what Shiny adds to someone's next attack. It stays in the fight."""
FIELDS = (
    *(fields.number(key, key.capitalize(), 5, aliases=(SHORT[key],)) for key in ATTRIBUTES),
    fields.number("shiny", "Shiny", 0, section="Shiny", is_pool=True),
    fields.phrases("resonances", "Resonances", "phrases, with ; between", "Shiny", aliases=("resonance",)),
    replace(fields.flag("named", "Named", "not a mook, even without Shiny", "Shiny"), opposite="Mook"),
    fields.words("unarmed", "Unarmed skill", "the Life Skill for fists", "Usual skills"),
    replace(
        fields.words(
            "unarmoured", "Unarmoured skill", "the Life Skill for dodging and soaking", "Usual skills"
        ),
        aliases=("unarmored",),
    ),
)
HOUSE_RULES = (
    fields.choice("initiative", "Initiative", ("roll", "manual"), "roll"),
    fields.plain_dice("die", "The die", "d6", "d6, or any other die"),
    fields.choice("wounds", "Share of the margin that wounds", ("half", "margin", "one"), "half"),
    fields.choice("ranged-defence", "Who can defend against shots", ("shiny", "anyone"), "shiny"),
    fields.new_rule("standing-still", "The target number of someone who stands still", "dodge", "flat"),
    fields.new_rule("wand-parry", "Parrying with a ranged or magic item", "unskilled", "skilled"),
    fields.new_rule("mind-wounds", "Wounds to the mind", "tenfold", "plain"),
    fields.new_rule("named-dodge", "Who can dodge a shot that says what dodges it", "anyone", "as-any-shot"),
    fields.new_rule("skills", "Two skills of one section on an item", "better", "both"),
)
_GEAR = (
    fields.signed("power", "Power", 0),
    fields.number("weight", "Weight", 0),
    fields.number("shiny", "Shiny"),
    replace(fields.words("life", "Life Skill", "a number, or one of the owner's skills"), refers_to="skill"),
    replace(fields.words("item", "Item Skill", "a number, or one of the owner's skills"), refers_to="skill"),
    fields.flag("broken", "Broken"),
    things.NATURAL,
)
DODGE_WITH = fields.choice("dodge", "Dodged with", ("perception", "agility"), hint="for magic")
SOAK_WITH = fields.choice("soak", "Soaked with", ("faith", "toughness"), hint="for magic")
HARMS = fields.choice("track", "Harms", ("physical", "mental"))
WEAPON = ItemKind(
    "weapon",
    (
        *_GEAR,
        replace(fields.flag("held", "In hand"), inferred=True, is_minor=True),
        fields.flag("ranged", "Ranged"),
        fields.flag("mechanical", "Mechanical", "a gun or crossbow: ranged, no Strength"),
        fields.flag("shield", "Shield"),
        fields.flag("magic", "Magic", "attacks with the mental attributes"),
        DODGE_WITH,
        SOAK_WITH,
        HARMS,
        DEALS,
        things.AMMO,
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
    ),
    "Sword power=4 weight=2 life=1 item=1",
    repeats=True,
    strikes=True,
)
ARMOUR = ItemKind(
    "armour",
    (*_GEAR, replace(fields.flag("held", "Worn"), inferred=True, is_minor=True)),
    "Mail power=4 weight=2",
    aliases=("armor",),
)
SKILL = ItemKind(
    "skill",
    (
        fields.signed("rating", "Rating", 1),
        replace(fields.choice("type", "Type", SKILL_TYPES, "life"), inferred=True),
    ),
    "Swordfighting 2 life",
    positional=("rating", "type"),
    in_library=False,
)


def attribute(who: Combatant, key: str) -> Term:
    return key.capitalize(), who.stats[key]


def skills_of(who: Sheet, type: str) -> list[Item]:
    return [skill for skill in who.owned("skill") if skill.traits["type"] == type]


def is_number(text: str) -> bool:
    digits = text[1:] if text.startswith(("+", "-")) else text
    return text.isascii() and len(text) < 8 and digits.isdigit()


def skill(who: Combatant, type: str, text: str) -> Term:
    """A number as it stands, or the rating of the owner's skill of that name: 0 if they lack it."""
    if is_number(text):
        return type, int(text)
    found = (item for item in who.owned("skill") if item.name.casefold() == text.casefold())
    return next(((item.name, item.stats["rating"]) for item in found), (text, 0))


def usable(who: Sheet, kind: str) -> list[Item]:
    return [item for item in who.owned(kind) if "held" in item.stats and "broken" not in item.stats]


def in_hand(who: Sheet) -> list[Item]:
    """The weapons that they hold, not counting a shield."""
    return [item for item in usable(who, "weapon") if "shield" not in item.stats]


def worn(who: Combatant) -> Item:
    return next(iter(usable(who.sheet, "armour")), NO_ARMOUR)


def is_ranged(weapon: Item) -> bool:
    return "ranged" in weapon.stats or "mechanical" in weapon.stats


def is_mook(who: Combatant) -> bool:
    return not who.stats["shiny"] and who.side != "pc" and "named" not in who.stats


def mind_scale(fight: Fight) -> int:
    """The mental track is ten times as long as the physical one."""
    return 10 if fight.house_rule("mind-wounds") == "tenfold" else 1


def review(who: Sheet) -> Review:
    points = sum(who.stats[key] for key in ATTRIBUTES)
    broken = [
        f"{key.capitalize()} {who.stats[key]} is outside 1 to 9."
        for key in ATTRIBUTES
        if not 1 <= who.stats[key] <= 9
    ]
    if not 40 <= points <= 50:
        broken.append(f"The attributes add up to {points}; 40 to 50 is usual.")
    broken += [
        f"{s.name} {s.stats['rating']} is above 5." for s in who.owned("skill") if s.stats["rating"] > 5
    ]
    if who.side == "pc" and who.stats["shiny"]:
        broken.append("A new character starts with Shiny 0.")
    known = {item.name.casefold() for item in who.owned("skill")}
    wanted = [item.traits[type] for item in who.items for type in SKILL_TYPES if type in item.traits]
    wanted += [who.traits[key] for key in ("unarmed", "unarmoured") if key in who.traits]
    lacking = [name for name in dict.fromkeys(wanted) if not is_number(name) and name.casefold() not in known]
    budget = [f"Attributes: {points} placed, {50 - points} of 50 left"]
    if lacking:
        budget.append(f"Their gear could use: {', '.join(lacking)}")
    return Review(budget, broken)
