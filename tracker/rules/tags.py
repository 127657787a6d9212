"""Tags: what they do, and when they end."""

from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.fields import Edit, Field
from tracker.model.scene import Scene
from tracker.model.sheet import TOP, Item, Sheet, Source, Tag
from tracker.model.text import plural, unknown
from tracker.rules import tag_stats
from tracker.rules.ask import Ask
from tracker.rules.combat.kinds import damage_of, listed, resistance_fields, taken_by
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.rolls import Term
from tracker.rules.tag_layers import all_layers, layers, stacked
from tracker.rules.tag_stats import follow_tags

UNTIL_REMOVED = "until removed"
EFFECTS = (
    fields.signed("bonus", "Bonus to rolls"),
    fields.signed("offset", "Offset to damage"),
    fields.damage("damage", "Damage each turn"),
    fields.dice("heal", "Healing each turn"),
    fields.flag("skip", "Loses turns"),
    fields.flag("defenceless", "Defenceless", "no defence is offered"),
    *(
        replace(field, is_rare=True)
        for field in (
            fields.signed("damage.bonus", "Bonus to damage"),
            fields.flag("advantage", "Advantage"),
            fields.flag("disadvantage", "Disadvantage"),
            fields.flag("attackers.advantage", "Attackers have advantage"),
            fields.flag("attackers.disadvantage", "Attackers have disadvantage"),
            *resistance_fields(),
        )
    ),
    fields.flag("lasting", "Outlives the fight"),
    fields.flag("secret", "Secret", "the players are not shown it"),
)
ITEM_FIELDS = (
    fields.words("tag", "Tag", "put on whoever it lands on", section="Tag it applies"),
    fields.number("rounds", "Rounds", low=1, hint="empty: until removed", section="Tag it applies"),
    *(replace(field, key=f"tag.{field.key}", section="Tag it applies") for field in EFFECTS),
)
"""How an item says what tag it applies."""


@cache
def all_effects(game: Rules) -> tuple[Field, ...]:
    return (*EFFECTS, *tag_stats.described(game))


def _is_stat(key: str, prefix: str) -> bool:
    return key.startswith(prefix) and all(key != prefix + field.key for field in EFFECTS)


def with_effects(name: str, stats: dict[str, int], traits: dict[str, str], prefix: str = "") -> Tag:
    return Tag(
        name,
        bonus=stats.get(prefix + "bonus", 0),
        damage_bonus=stats.get(prefix + "damage.bonus", 0),
        offset=stats.get(prefix + "offset", 0),
        damage=traits.get(prefix + "damage", ""),
        heal=traits.get(prefix + "heal", ""),
        skip=bool(stats.get(prefix + "skip")),
        defenceless=bool(stats.get(prefix + "defenceless")),
        advantage=bool(stats.get(prefix + "advantage")),
        disadvantage=bool(stats.get(prefix + "disadvantage")),
        attackers_advantage=bool(stats.get(prefix + "attackers.advantage")),
        attackers_disadvantage=bool(stats.get(prefix + "attackers.disadvantage")),
        resist=traits.get(prefix + "resist", ""),
        vulnerable=traits.get(prefix + "vulnerable", ""),
        immune=traits.get(prefix + "immune", ""),
        lasting=bool(stats.get(prefix + "lasting")),
        secret=bool(stats.get(prefix + "secret")),
        stats=tuple(
            (key.removeprefix(prefix), by)
            for key, by in sorted(stats.items())
            if by and _is_stat(key, prefix)
        ),
    )


def as_values(tag: Tag) -> dict[str, fields.Value]:
    """Its effects, under the keys that commands give them."""
    values = {field.key: getattr(tag, field.key.replace(".", "_")) for field in EFFECTS} | dict(tag.stats)
    return {key: value for key, value in values.items() if value}


def from_edits(game: Rules, name: str, edits: Iterable[Edit]) -> Tag:
    described = fields.by_name(all_effects(game))
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}
    for edit in edits:
        if edit.key not in described:
            raise unknown("tag key", edit.key, list(described))
        fields.store(described[edit.key], edit, stats, traits)
    return with_effects(name, stats, traits)


def timed(scene: Scene, tag: Tag, rounds: int) -> Tag:
    """The tag, set to end when the present place in the order has come up `rounds` more times."""
    anchor = (scene.place() or TOP) if scene.resume is None else scene.resume
    round = max(1, scene.round) + rounds
    if scene.resume == TOP:
        round += 1
    return replace(tag, ends="place", anchor=anchor, round=round)


@lru_cache(maxsize=1024)
def timeless(tag: Tag) -> Tag:
    """Only what it does, and not when it ends."""
    return replace(tag, ends="", anchor=TOP, round=0, source=None, beneath=())


def condition_named(conditions: Iterable[Tag], name: str) -> Tag | None:
    return next((each for each in conditions if each.name.casefold() == name.casefold()), None)


def doing_as(tag: Tag, like: Tag) -> Tag:
    """The tag with the other's effects in place of its own."""
    course = {key: getattr(tag, key) for key in ("name", "ends", "anchor", "round", "source", "secret")}
    return replace(like, **course, lasting=tag.lasting or like.lasting, beneath=())


def changes_blows(tag: Tag) -> bool:
    """Whether it has any effect but those that come at the start of a turn."""
    return tag != doing_as(tag, Tag("", damage=tag.damage, heal=tag.heal, skip=tag.skip))


def resolved(conditions: Iterable[Tag], tag: Tag) -> Tag:
    """A tag with no effects of its own has those of the condition of its name."""
    condition = condition_named(conditions, tag.name)
    return doing_as(tag, condition) if condition and tag == doing_as(tag, Tag("")) else tag


def tag_from(item: Item, source: Source | None = None) -> Tag | None:
    """The tag that an item applies. Until it is applied, `round` holds how long it will last."""
    if "tag" not in item.traits:
        return None
    tag = with_effects(item.traits["tag"], item.stats, item.traits, "tag.")
    return replace(tag, round=item.stats.get("rounds", 0), source=source)


def is_harmful(fight: Fight, item: Item) -> bool:
    """Whether it is meant for an enemy: it does damage, or its tag hinders."""
    tag = tag_from(item)
    if "damage" in item.traits or tag is None:
        return "damage" in item.traits
    tag = resolved(fight.conditions, tag)
    return tag.skip or tag.defenceless or bool(tag.damage) or sum(tag.figures) < 0


def is_immune(sheet: Sheet, tag: Tag) -> bool:
    """Paralysed and paralyzed are one condition."""
    names = (name.replace("lyz", "lys") for name in listed(sheet, "immune"))
    return tag.name.lower().replace("lyz", "lys") in names


def shrugs_off(ask: Ask, who: Combatant, tag: Tag) -> bool:
    """Whether they are immune to it. If so, the log says that."""
    if is_immune(who.sheet, tag):
        ask.note("{} is immune to {}", who, tag.name)
    return is_immune(who.sheet, tag)


def inflict(fight: Fight, ask: Ask, who: Combatant, tag: Tag) -> None:
    """Apply a tag made by `tag_from`."""
    if shrugs_off(ask, fight.latest(who), tag):
        return
    apply(fight, ask, who, timed(fight.scene, tag, tag.round) if tag.round else tag, beside=True)


def _named(who: Combatant, name: str) -> Tag | None:
    return next((tag for tag in who.tags if tag.name.casefold() == name.casefold()), None)


def apply(fight: Fight, ask: Ask, who: Combatant, tag: Tag, beside: bool = False) -> None:
    """Add the tag, or renew it. A renewal that names no effects keeps those it had.

    With `beside`, one of that name that they have already runs its own course.
    """
    tags, old = list(fight.latest(who).tags), _named(fight.latest(who), tag.name)
    if old is None or beside:
        tag = resolved(fight.conditions, tag)
    if old is None:
        if len(tags) >= MAX_ITEMS:
            raise Refusal(f"{who.name} has {MAX_ITEMS} tags, which is the limit; untag one first.")
        tags.append(tag)
    elif beside:
        tags[tags.index(old)] = stacked((*layers(old), tag))
    else:
        if not effects(fight.game, tag):
            tag = replace(
                old,
                ends=tag.ends,
                anchor=tag.anchor,
                round=tag.round,
                source=tag.source,
                lasting=tag.lasting,
                secret=tag.secret,
            )
        tag = resolved(fight.conditions, tag)
        is_lasting = any(layer.lasting for layer in (tag, *layers(old)))
        tag = replace(tag, lasting=is_lasting, secret=tag.secret or old.secret, beneath=())
        tags[tags.index(old)] = tag
    fight.change_sheet(who, tags=tuple(tags))
    ask.say("{}", describe(fight, tag))
    ask.note("{}: {}{}", who, tag.name, ", renewed" if old else "", tone="warn")
    if not tag.secret:
        was_seen = old and not all(layer.secret for layer in layers(old))
        ask.tell("{}: {}{}", who, tag.name, ", renewed" if was_seen else "")
    if tag.stats or (old and old.stats):
        follow_tags(fight, ask, who)


def remove(fight: Fight, ask: Ask, who: Combatant, tag: Tag) -> None:
    fight.change_sheet(who, tags=tuple(kept for kept in fight.latest(who).tags if kept.name != tag.name))
    ask.note(
        "{}: {} ends", who, tag.name, tone="reminder", public=not all(layer.secret for layer in layers(tag))
    )
    if tag.stats:
        follow_tags(fight, ask, who)


def remove_from_source(fight: Fight, ask: Ask, source: Source, but: str = "") -> list[Combatant]:
    """End its tags, but for those of that name. Returns whoever had one."""
    holders = []
    for who in fight.roster:
        for tag in all_layers(who.tags):
            if tag.source == source and tag.name != but:
                swap(fight, ask, who, tag, None)
                holders.append(who)
    return holders


def damage_to(ask: Ask, sheet: Sheet, tag: Tag) -> int:
    """What it does to its bearer this turn."""
    damage = damage_of(tag.damage, step=tag.name)
    damage = replace(damage, rolls=tuple(replace(roll, harms_roller=True) for roll in damage.rolls))
    return taken_by(ask, sheet, damage, damage.roll(ask))


def offsets(who: Combatant) -> list[Term]:
    return [(tag.name, -tag.offset) for tag in who.tags if tag.offset]


def swap(fight: Fight, ask: Ask, who: Combatant, old: Tag, new: Tag | None) -> None:
    """Change one layer of a tag, or end it. The tag itself ends with its last layer."""
    top = _named(fight.latest(who), old.name)
    if top is None:
        return
    left = list(filter(None, (new if layer == old else layer for layer in layers(top))))
    if not left:
        remove(fight, ask, who, top)
        return
    now = stacked(left)
    fight.change_sheet(who, tags=tuple(now if tag is top else tag for tag in fight.latest(who).tags))
    if new is None:
        ask.say("{}", describe(fight, now))
        ask.note("{}: one {} ends, and another goes on", who, now.name)
        if not old.secret and all(layer.secret for layer in left):
            ask.tell("{}: {} ends", who, old.name)
    if now.stats != top.stats:
        follow_tags(fight, ask, who)


def at_next_place(scene: Scene, tag: Tag) -> Tag:
    """Its anchor is about to leave their place, and it must still end when it would have."""
    following, round = scene.following(tag.anchor), max(1, scene.round)
    if tag.ends == "place":
        round = tag.round
    elif tag.ends != "this-end" and not scene.is_to_come(tag.anchor):
        round += 1
    return replace(tag, ends="place", anchor=following, round=round + 1 if following == TOP else round)


def rounds_left(fight: Fight, tag: Tag) -> int | None:
    if tag.ends != "place":
        return None
    left = tag.round - max(1, fight.scene.round)
    if fight.scene.is_to_come(tag.anchor):
        left += 1
    if tag.anchor == fight.scene.resume and fight.scene.turn:
        left -= 1  # That place comes up as soon as this turn ends.
    return max(1, left)


def badge(fight: Fight, tag: Tag) -> str:
    """`prone 2`."""
    left = rounds_left(fight, tag)
    return f"{tag.name} {left}" if left else tag.name


def effects(game: Rules, tag: Tag) -> list[str]:
    possible = (
        (tag.bonus, f"{tag.bonus:+} to rolls"),
        (tag.damage_bonus, f"{tag.damage_bonus:+} to damage"),
        (tag.offset, f"offset {tag.offset}"),
        (tag.damage, f"{tag.damage} damage a turn"),
        (tag.heal, f"heals {tag.heal} a turn"),
        (tag.skip, "loses turns"),
        (tag.defenceless, "no defence"),
        (tag.advantage, "advantage"),
        (tag.disadvantage, "disadvantage"),
        (tag.attackers_advantage, "attackers have advantage"),
        (tag.attackers_disadvantage, "attackers have disadvantage"),
        (tag.resist, f"resists {tag.resist}"),
        (tag.vulnerable, f"vulnerable to {tag.vulnerable}"),
        (tag.immune, f"immune to {tag.immune}"),
    )
    stats = [f"{game.field_names[key].label} {by:+}" for key, by in tag.stats if key in game.field_names]
    return stats + [text for applies, text in possible if applies]


def describe(fight: Fight, tag: Tag) -> str:
    if left := rounds_left(fight, tag):
        duration = plural(left, "round")
    elif tag.ends:
        edge = "start" if tag.ends == "start" else "end"
        whose = "their" if tag.anchor == TOP else f"{fight.combatants[tag.anchor].name}'s"
        duration = f"until the {edge} of {whose} turn"
    else:
        duration = "while sustained" if tag.source else UNTIL_REMOVED
    words = [duration, *effects(fight.game, tag)]
    words += [word for word, holds in (("lasting", tag.lasting), ("secret", tag.secret)) if holds]
    if tag.beneath:
        words.append(f"and {len(tag.beneath)} more beneath")
    return ", ".join(words)


def portable(fight: Fight, who: Combatant, tag: Tag) -> Tag:
    """The tag as the library holds it: counted from the top of a fight, and tied to nobody else."""
    if tag.beneath:
        return stacked(portable(fight, who, layer) for layer in layers(tag))
    tag = replace(tag, source=None)
    if not tag.ends or (tag.anchor == TOP and who.id not in fight.scene.order):
        return tag
    if tag.ends != "place" and tag.anchor in (who.id, TOP):
        return replace(tag, ends="start" if tag.ends == "start" else "end", anchor=TOP)
    return replace(tag, ends="place", anchor=TOP, round=1 + (rounds_left(fight, tag) or 1))


def placed(fight: Fight, id: int, tag: Tag) -> Tag:
    """A tag from the library, on someone who has that id in this fight."""
    if tag.beneath:
        return stacked(placed(fight, id, layer) for layer in layers(tag))
    if not tag.ends or tag.anchor != TOP:
        return tag
    return timed(fight.scene, tag, tag.round - 1) if tag.ends == "place" else replace(tag, anchor=id)
