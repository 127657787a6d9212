"""What is written on a Two Selves sheet: pips, qualities, skills, and the Dream Self."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.sheet import Sheet, Track
from tracker.model.text import brief, plural
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.combat.kinds import DEALS, listed
from tracker.rules.contract.rules import ItemKind, Review
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets import things


class Arena(NamedTuple):
    force: str
    control: str
    resistance: str
    track: str


ARENAS = {
    "physical": Arena("strength", "dexterity", "fortitude", "health"),
    "mental": Arena("intellect", "wits", "conviction", "sanity"),
    "social": Arena("charisma", "manipulation", "dignity", "grace"),
}
QUALITIES = {quality: name for name, arena in ARENAS.items() for quality in arena[:3]}
"""Each quality's attribute."""
DREAM_SKILLS = ("dream-navigation", "dream-shaping", "magic")
SKILLS = (
    *("academics", "animal-handling", "athletics", "computers", "conversation", "crafts", "defense", "dodge"),
    *("drive", "firearms", "hunting", "languages", "law", "medicine", "melee", "occult", "science"),
    *("stealth", "streetwise", "survival", "tracking", "unarmed", "writing", *DREAM_SKILLS),
)
DREAM = "dream."
PIPS_PER_DIE = 3
MOST_PIPS = 150


def title(key: str) -> str:
    return key.replace("-", " ").title()


def show_pips(pips: int | str) -> str:
    dice, left = divmod(int(pips), PIPS_PER_DIE)
    return f"{dice}d6+{left}" if left else f"{dice}d6"


def _attribute(
    key: str, label: str, default: int | None, section: str, aliases: tuple[str, ...] = ()
) -> Field:
    def parse(text: str) -> int:
        match = re.fullmatch(r"([0-9]{0,3})d6?(?:([+-][0-9]{1,3}))?", "".join(text.lower().split()))
        if match:
            text = str(PIPS_PER_DIE * int(match[1] or 1) + int(match[2] or 0))
        elif not re.fullmatch(r"[+-]?[0-9.,]+", text.strip()):
            raise Refusal(f"{label} must be six-sided dice like 2d6+1, or pips like 7, not {brief(text)}.")
        return fields.parse_number(text, f"{label}, in pips,", PIPS_PER_DIE, MOST_PIPS)

    hint = "2d6+1, or 7 pips" if default else "empty: as when awake"
    return Field(
        key,
        label,
        parse,
        default,
        show_pips,
        aliases=aliases,
        is_number=True,
        section=section,
        hint=hint,
        bounds=(PIPS_PER_DIE, MOST_PIPS),
    )


def _waking_self() -> list[Field]:
    made, section = [], "Waking Self"
    for name, arena in ARENAS.items():
        made.append(_attribute(name, title(name), 6, section, aliases=(name[:3], name[:4])))
        for key in arena[:3]:
            aliases = ("dex", "agility") if key == "dexterity" else (key[:3],)
            made.append(fields.number(key, title(key), high=MOST_PIPS, aliases=aliases, section=section))
    return made


def _dream_self() -> list[Field]:
    made, section = [], "Dream Self"
    for name, arena in ARENAS.items():
        made.append(_attribute(DREAM + name, f"Dream {title(name)}", None, section))
        for key in arena[:3]:
            made.append(fields.number(DREAM + key, f"Dream {title(key)}", high=MOST_PIPS, section=section))
    return [replace(field, inherits=field.key.removeprefix(DREAM)) for field in made]


def _skill(key: str) -> Field:
    spellings = ("defence",) if key == "defense" else (key.replace("-", "_"), key.replace("-", ""))
    return fields.number(key, title(key), high=100, aliases=spellings, section="Skills")


_DREAMSTUFF = fields.number("dreamstuff", "Dreamstuff", 0, section="Character", is_pool=True)
FIELDS = (
    *_waking_self(),
    *_dream_self(),
    *map(_skill, SKILLS),
    fields.phrases("backgrounds", "Backgrounds", "two, with ; between", "Character", aliases=("background",)),
    _DREAMSTUFF,
    replace(fields.refill(_DREAMSTUFF), is_rare=True),
    fields.phrases("consequences", "Consequences", "with ; between", "Character"),
)


def _setback_pips(text: str) -> str:
    return str(fields.parse_number(text, "The Setback penalty, in pips,", 0, MOST_PIPS))


HOUSE_RULES = (
    fields.choice("tracks", "The two selves' wounds", ("separate", "shared"), "separate"),
    fields.choice("initiative", "Initiative", ("roll", "manual"), "roll"),
    fields.choice("riposte", "A winning defender deals damage", ("off", "on"), "off"),
    Field("setback", "Pips lost for each empty track", _setback_pips, "3", hint="3, or any other number"),
    fields.new_rule("dream-selves", "Who has a Dream Self", "players", "given"),
)
WEAPON = ItemKind(
    "weapon",
    (
        fields.choice("skill", "Skill", SKILLS, hint="empty: Melee, or none outside the physical arena"),
        replace(fields.signed("damage", "Damage", 0, "added to what it deals"), show=lambda n: f"{int(n):+}"),
        fields.choice("arena", "Arena", tuple(ARENAS), hint="empty: physical"),
        fields.choice("quality", "Quality", tuple(QUALITIES), hint="empty: the arena's force"),
        DEALS,
        things.AMMO,
        things.NATURAL,
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
    ),
    "Knife skill=melee damage=+1",
    figure="damage",
    repeats=True,
    strikes=True,
)
ARMOUR = ItemKind(
    "armour",
    (
        fields.signed("offset", "Offset", 1),
        fields.choice("arena", "Arena", tuple(ARENAS), hint="empty: physical"),
        things.NATURAL,
    ),
    "Vest offset=1",
    aliases=("armor",),
)
_WAKING_TRACKS = {arena.track: arena.track for arena in ARENAS.values()}
_DREAM_TRACKS = {track: DREAM + track for track in _WAKING_TRACKS}
_DREAM_KEYS = frozenset(DREAM + key for key in (*ARENAS, *QUALITIES))


def in_dream(ruleset: Ruleset) -> bool:
    return ruleset.traits.get("world") == "dream"


def has_dream_self(who: Sheet) -> bool:
    return not _DREAM_KEYS.isdisjoint(who.stats)


def pips(who: Sheet, key: str, dreaming: bool) -> int:
    """An attribute or quality of the matching self. The Dream Self is as the waking one unless it says."""
    waking = who.stats.get(key, 0)
    return who.stats.get(DREAM + key, waking) if dreaming else waking


def maxima(who: Sheet, dreaming: bool) -> dict[str, int]:
    return {
        a.track: pips(who, name, dreaming) + pips(who, a.resistance, dreaming) for name, a in ARENAS.items()
    }


def has_two_selves(ruleset: Ruleset, who: Sheet) -> bool:
    """A player character's Dream Self may be just like the waking one. They keep it if they are charmed."""
    is_a_players = who.side == "pc" or DREAM + "health" in who.tracks
    return (is_a_players and ruleset.house_rule("dream-selves") == "players") or has_dream_self(who)


def dreams_apart(ruleset: Ruleset, who: Sheet) -> bool:
    """Whether their Dream Self keeps wounds of its own."""
    return has_two_selves(ruleset, who) and ruleset.house_rule("tracks") == "separate"


def other_selfs_tracks(fight: Fight, who: Combatant) -> dict[str, Track]:
    keys = _WAKING_TRACKS if in_dream(fight.ruleset) else _DREAM_TRACKS
    if not dreams_apart(fight.ruleset, who.sheet):
        return {}
    return {name: who.tracks[key] for name, key in keys.items() if key in who.tracks}


def is_immune(who: Combatant, track: str) -> bool:
    return any(name in ARENAS and ARENAS[name].track == track for name in listed(who.sheet, "immune"))


def track_keys(ruleset: Ruleset, who: Sheet) -> dict[str, str]:
    """Where the present self's tracks are stored."""
    return _DREAM_TRACKS if in_dream(ruleset) and dreams_apart(ruleset, who) else _WAKING_TRACKS


def setbacks(fight: Fight, who: Combatant) -> list[str]:
    tracks = who.tracks
    return [
        name
        for name, key in track_keys(fight.ruleset, who.sheet).items()
        if tracks[key].lost >= tracks[key].max
    ]


def review(who: Sheet) -> Review:
    def spent(keys: Iterable[str], dreaming: bool = False) -> int:
        return sum(pips(who, key, dreaming) for key in keys)

    budgets = [("Attribute pips", spent(ARENAS) - 18, 2), ("Quality pips", spent(QUALITIES), 6)]
    budgets.append(("Skill points", spent(SKILLS), 20))
    broken = [f"{name}: {used - most} too many." for name, used, most in budgets if used > most]
    broken += [f"{title(key)} is below 2d6." for key in ARENAS if who.stats[key] < 6]
    limits = dict.fromkeys(QUALITIES, 2) | dict.fromkeys(SKILLS, 3) | dict.fromkeys(DREAM_SKILLS, 1)
    broken += [
        f"{title(key)} is above {most}." for key, most in limits.items() if who.stats.get(key, 0) > most
    ]
    if has_dream_self(who):
        broken += [f"Dream {title(key)} is above 3d6." for key in ARENAS if pips(who, key, dreaming=True) > 9]
        for what, keys in (("attribute", tuple(ARENAS)), ("quality", tuple(QUALITIES))):
            if gap := spent(keys, dreaming=True) - spent(keys):
                more = "more" if gap > 0 else "fewer"
                broken.append(
                    f"The Dream Self has {plural(abs(gap), f'{what} pip')} {more} than the waking one."
                )
    if who.stats["dreamstuff"]:
        broken.append("A new character starts with no Dreamstuff.")
    if who.owned("ability"):
        broken.append("Abilities are gained in play, so a new character has none.")
    backgrounds = len(fields.split_phrases(who.traits.get("backgrounds", "")))
    budgets.append(("Backgrounds", backgrounds, 2))
    if backgrounds > 2:
        broken.append("There are more than two Backgrounds.")
    return Review([f"{name}: {most - used} of {most} left" for name, used, most in budgets], broken)
