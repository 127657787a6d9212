"""Several tags of one name on one combatant. The strongest is on top, and it alone counts."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet, Tag
from tracker.rules.combat.kinds import damage_of


def layers(tag: Tag) -> tuple[Tag, ...]:
    """The strongest first."""
    return (replace(tag, beneath=()), *tag.beneath) if tag.beneath else (tag,)


def all_layers(tags: tuple[Tag, ...]) -> tuple[Tag, ...]:
    for tag in tags:
        if tag.beneath:
            return tuple(layer for top in tags for layer in layers(top))
    return tags


def _middle(dice: str) -> float:
    rolls = damage_of(dice).rolls if dice else ()
    return sum(sum(roll.span()) / 2 + roll.bonus for roll in rolls)


def _strength(tag: Tag) -> tuple[int, float]:
    numbers = (*tag.figures, _middle(tag.damage), _middle(tag.heal))
    return tag.skip + tag.defenceless, sum(map(abs, numbers))


def _length(tag: Tag) -> tuple[bool, int]:
    return not tag.ends, tag.round


def stacked(every: Iterable[Tag]) -> Tag:
    """Of two that differ only in how long they last, the longer is kept; of two as long, the later."""
    longest: dict[Tag, Tag] = {}
    for tag in every:
        timeless = replace(tag, ends="", anchor=0, round=0, name=tag.name.casefold())
        if timeless not in longest or _length(tag) >= _length(longest[timeless]):
            longest[timeless] = tag
    if len(longest) == 1:
        return next(iter(longest.values()))
    top, *beneath = sorted(longest.values(), key=lambda tag: (_strength(tag), _length(tag)), reverse=True)
    return replace(top, beneath=tuple(beneath))


def lasting(sheet: Sheet) -> list[Tag]:
    """Those that outlive the fight."""
    found = ([layer for layer in layers(tag) if layer.lasting] for tag in sheet.tags)
    return [stacked(each) for each in found if each]


def by_name(every: Iterable[Tag]) -> tuple[Tag, ...]:
    alike: dict[str, list[Tag]] = {}
    for tag in every:
        alike.setdefault(tag.name.casefold(), []).append(tag)
    return tuple(map(stacked, alike.values()))


def not_secret(sheet: Sheet) -> list[Tag]:
    found = (next((layer for layer in layers(tag) if not layer.secret), None) for tag in sheet.tags)
    return [tag for tag in found if tag]


def bears_a_sustained_tag(who: Combatant) -> bool:
    return any(tag.source for tag in all_layers(who.tags))
