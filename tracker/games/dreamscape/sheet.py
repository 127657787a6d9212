"""What is written on a DreamScape sheet."""

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.model.sheet import Item, Sheet
from tracker.model.text import plural
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.combat.kinds import Damage, damage_of
from tracker.rules.contract.rules import ItemKind, Review
from tracker.rules.rolls import Roll, Term, make_roll, roll_of
from tracker.rules.sheets import things
from tracker.rules.sheets.links import FOE

STATS = ("str", "acu", "per", "cog")
POOLS = ("luck", "faith", "devotion")
POOL_PREFIX = "pool."
ARCHETYPES = ("brawler", "marksman", "assassin", "wizard", "sorcerer", "paladin", "priest", "none")
AIMS = ("evadable", "roll", "auto")
POINTS_PER_LEVEL = 2

_POOLS = (
    fields.number("luck", "Luck", aliases=("luk",), section="Pools", hint="one reroll each", is_pool=True),
    fields.number("faith", "Faith", aliases=("fth",), section="Pools", is_pool=True),
    fields.number("devotion", "Devotion", aliases=("dvo",), section="Pools", is_pool=True),
)
SPECIAL_POINTS = replace(
    fields.number("special-points", "Points in special stats", hint="those that levels have put there"),
    is_rare=True,
)
FIELDS = (
    fields.number("str", "STR", 3, aliases=("strength",)),
    fields.number("acu", "ACU", 3, aliases=("accuracy",)),
    fields.number("per", "PER", 3, aliases=("perception",)),
    fields.number("cog", "COG", 3, aliases=("cognition",)),
    fields.number("level", "Level", 1, aliases=("lvl",)),
    fields.choice("archetype", "Archetype", ARCHETYPES),
    fields.flag("superhuman", "Superhuman", "can evade ranged attacks"),
    fields.number("points", "Points at level 1", hint="stat points that your table starts with"),
    SPECIAL_POINTS,
    *_POOLS,
    *map(fields.refill, _POOLS),
)
ACCURACY_DIE = fields.plain_dice("accuracy-die", "Accuracy die", "d20", "d20, another die, or 2d10", most=10)
HOUSE_RULES = (
    ACCURACY_DIE,
    fields.choice("four-thirds", "Rounding of 4/3", ("down", "nearest", "up"), "down"),
    fields.choice("spell-aim", "How damaging spells land", AIMS, "evadable"),
    fields.choice("complexity-limit", "Complexity may equal COG", ("inclusive", "strict"), "inclusive"),
    fields.choice("critical", "The highest accuracy roll", ("off", "double"), "off"),
)
_HIT = fields.number("hit", "Hit", hint="empty: 10, or 14 if ranged")
_RANGED = fields.flag("ranged", "Ranged")
_SUSTAINED = fields.flag("sustained", "Sustained")
_POOL_COSTS = tuple(
    replace(pool, section="", hint="paid as it ignites", is_pool=False, is_rare=pool.key != "faith")
    for pool in _POOLS
)
WEAPON = ItemKind(
    "weapon",
    (
        fields.damage("damage", "Damage", "1d6", STATS),
        _HIT,
        _RANGED,
        fields.number("reload", "Reload", hint="actions between shots"),
        things.AMMO,
        things.NATURAL,
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
    ),
    "Sword damage=1d6+STR",
    repeats=True,
    strikes=True,
)
ARMOUR = ItemKind(
    "armour", (fields.signed("offset", "Offset", 1), things.NATURAL), "Mail offset=2", aliases=("armor",)
)
SPELL = ItemKind(
    "spell",
    (
        fields.number("complexity", "Complexity", 1),
        fields.number("cost", "Cost", 1),
        fields.number("level", "Level", 1),
        fields.damage("damage", "Damage", stats=STATS),
        fields.dice("heal", "Heal", stats=STATS),
        fields.words("effect", "Effect"),
        fields.choice("aim", "Aim", AIMS, hint="empty: evadable with damage, else auto"),
        _HIT,
        _RANGED,
        _SUSTAINED,
        *_POOL_COSTS,
        replace(
            fields.number("castings", "Castings", hint="since it last improved", is_pool=True),
            is_minor=True,
            is_rare=True,
        ),
        replace(fields.words("summons", "Summons", "a foe in the library"), is_rare=True, refers_to=FOE),
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
    ),
    "Spark complexity=2 cost=4 damage=1d6",
    strikes=True,
    pool_prefix=POOL_PREFIX,
)


def _change(key: str, label: str, default: int | None = None) -> Field:
    return replace(fields.signed(key, label, default, "added to the spell's"), show=lambda n: f"{int(n):+}")


MODIFIER = ItemKind(
    "modifier",
    (
        _change("complexity", "Complexity", 0),
        _change("cost", "Cost", 0),
        *(
            replace(field, hint="+1d6 adds, and 2d6 replaces")
            for field in (
                fields.damage("damage", "Damage", stats=STATS),
                fields.dice("heal", "Heal", stats=STATS),
            )
        ),
        fields.words("effect", "Effect", "added to the spell's"),
        fields.choice("aim", "Aim", AIMS),
        _HIT,
        _RANGED,
        _SUSTAINED,
        *tags.ITEM_FIELDS,
    ),
    "Searing complexity=+1 cost=+2 damage=+1d6",
    has_figure_column=False,
)


def hp(who: Sheet) -> int:
    return 2 * who.stats["str"] + who.stats["acu"]


def mp(who: Sheet) -> int:
    return 2 * who.stats["per"] + who.stats["cog"]


def stat(who: Combatant, key: str) -> Term:
    return key.upper(), who.stats[key]


def pools(who: Combatant | Item) -> dict[str, int]:
    """What someone has in each, or what a spell takes from each."""
    named = [key for key in who.stats if key.startswith(POOL_PREFIX) and not key.endswith(fields.REFILL)]
    return {key: value for key, value in who.stats.items() if key in POOLS or key in named}


def pool_name(key: str) -> str:
    return key.removeprefix(POOL_PREFIX)


def initiative(who: Combatant) -> Roll:
    quicker = max(stat(who, "acu"), stat(who, "per"), key=lambda term: term[1])
    return make_roll(
        "initiative", (20,), quicker, (f"level (2×{who.stats['level']})", 2 * who.stats["level"])
    )


def expression_roll(step: str, text: str, who: Combatant) -> Roll:
    """The roll for dice that may name the owner's stats."""
    return roll_of(step, text, {key: who.stats[key] for key in STATS})


def damage_by(who: Combatant, item: Item) -> Damage:
    return damage_of(item.traits["damage"], {key: who.stats[key] for key in STATS})


def review(who: Sheet) -> Review:
    """The book gives no starting total, so it is 3 in each stat unless the sheet says otherwise."""
    level, cog = who.stats["level"], who.stats["cog"]
    allowed = who.stats.get("points", 3 * len(STATS)) + POINTS_PER_LEVEL * max(0, level - 1)
    left = allowed - sum(who.stats[key] for key in STATS) - who.stats.get(SPECIAL_POINTS.key, 0)
    broken = [f"{plural(-left, 'stat point')} more than level {level} gives."] if left < 0 else []
    for spell in who.owned("spell"):
        if spell.stats["level"] > level:
            broken.append(f"{spell.name} is level {spell.stats['level']}, above their level {level}.")
        if spell.stats["complexity"] > cog:
            broken.append(f"{spell.name} has complexity {spell.stats['complexity']}, above COG {cog}.")
        if spell.stats["cost"] > mp(who):
            broken.append(f"{spell.name} costs {spell.stats['cost']}, above their {mp(who)} MP.")
    return Review([f"Stat points: {left} of {allowed} left"], broken)
