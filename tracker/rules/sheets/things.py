"""Things: whatever is counted and used up, such as potions, arrows and coin."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.fields import Field
from tracker.model.sheet import (
    THING,
    Item,
    Sheet,
    likeness,
    same_item,
    with_item,
    with_stats,
    without_item,
    without_stat,
)
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import adjusted
from tracker.rules.combat.kinds import damage_of, is_magical, taken_by
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.sheets.items import another
from tracker.rules.sheets.links import named_among
from tracker.rules.sheets.saves import calls_for_a_save, save_in_words
from tracker.rules.sheets.table_fields import ALIAS, public_name
from tracker.rules.tracks import harm, heal

MOST_USED_UP = 30
COUNT = fields.number("count", "Count", 1, is_pool=True)
AMMO = replace(fields.words("ammo", "Ammunition", "the thing that each attack uses up"), refers_to=THING)
NATURAL = replace(
    fields.flag("natural", "Natural", "part of them, so it cannot be looted or passed"), is_rare=True
)


def track_field(tracks: Sequence[str]) -> Field:
    return fields.choice("track", "Track", tracks, hint=f"healed or harmed; empty: {tracks[0]}")


def effect_fields(tracks: Sequence[str]) -> tuple[Field, ...]:
    """What `use` reads from whatever is used, besides its tag."""
    return (
        fields.dice("heal", "Heal"),
        fields.damage("damage", "Damage"),
        track_field(tracks),
        replace(fields.words("effect", "Effect"), aliases=("text",)),
    )


def kind_for(game: Rules) -> ItemKind:
    described = (
        COUNT,
        *effect_fields(list(game.tracks)),
        fields.number("refill", "Count at rest", hint="a rest refills it to this"),
        ALIAS,
        *tags.ITEM_FIELDS,
    )
    return ItemKind(
        THING,
        described,
        "Potion 2 heal=2d4+2",
        positional=("count",),
        has_figure_column=False,  # A column called Count is more likely to count the foes.
        pay=lambda fight, ask, user, thing: add(fight, ask, user, thing, -1),
    )


def find_thing(sheet: Sheet, name: str) -> Item | None:
    return named_among(sheet.owned(THING), name)


def used_up(sheet: Sheet, name: str) -> Item | None:
    """One that had figures, and has run out."""
    return named_among([thing for thing in reversed(sheet.used_up) if thing.traits], name)


def count_of(sheet: Sheet, name: str) -> int:
    thing = find_thing(sheet, name)
    return thing.stats["count"] if thing else 0


def with_count(sheet: Sheet, like: Item, count: int) -> Sheet:
    """A thing that has run out leaves the sheet, unless a rest will refill it."""
    thing = with_stats(find_thing(sheet, like.name) or like, count=max(0, min(MAX_NUMBER, count)))
    others = tuple([each for each in sheet.used_up if each.key != thing.key and not same_item(each, thing)])
    if count > 0 or thing.stats.get("refill"):
        return with_item(replace(sheet, used_up=others), thing)
    return replace(without_item(sheet, thing), used_up=(*others[1 - MOST_USED_UP :], thing))


def heap_for(sheet: Sheet, thing: Item) -> Item:
    """What someone else's thing is counted with on this sheet. If the figures differ, it is kept apart."""
    alike = next((each for each in sheet.owned(THING) if likeness(each) == likeness(thing)), None)
    # Its refilling was the giver's own.
    return alike or another(sheet, replace(without_stat(thing, "refill"), id=""))


def counted(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count:,}"


def with_more(ask: Ask, sheet: Sheet, like: Item, count: int, label: str) -> Sheet:
    """With a negative count, it has fewer. The log shows the change under `label`."""
    had = count_of(sheet, like.name)
    if had + count < 0:
        ask.limit(f"{sheet.name} has {had or 'no'} {like.name}, and that needs {-count}")
    sheet = with_count(sheet, like, had + count)
    ask.say("· {} {} → {}", label, had, count_of(sheet, like.name))
    return sheet


def add(fight: Fight, ask: Ask, who: Combatant, like: Item, count: int) -> None:
    fight.write(who, with_more(ask, fight.latest(who).sheet, like, count, like.name))


def use_ammo(fight: Fight, ask: Ask, who: Combatant, name: str, count: int) -> None:
    add(fight, ask, who, find_thing(fight.latest(who).sheet, name) or Item(THING, name), -count)


def usable(game: Rules, sheet: Sheet) -> list[Item]:
    """Their things that have not run out, and whatever else of theirs the game lets them use."""
    kinds = [kind.name for kind in game.item_kinds if kind.pay]
    return [item for item in sheet.items if item.kind in kinds and item.stats.get("count", 1)]


def track_of(game: Rules, item: Item) -> str:
    """The one that using it heals or harms."""
    track = item.traits.get("track", game.first_track)
    if track not in game.tracks:
        raise Refusal(f"{game.title} has no {track} now; give {item.name} another track=.")
    return track


def use(fight: Fight, ask: Ask, user: Combatant, thing: Item, everyone: list[Combatant]) -> None:
    if pay := fight.game.kinds[thing.kind].pay:
        pay(fight, ask, user, thing)
    if effect := thing.traits.get("effect"):
        ask.say("· {}", effect)
    elif not thing.traits:
        ask.say("· it has no figures, so nothing else changes")
    ask.note("{} uses {}", user, thing.name)
    ask.tell("{} uses {}", user, public_name(thing))
    take_effect(fight, ask, user, thing, everyone)


def take_effect(fight: Fight, ask: Ask, user: Combatant, thing: Item, everyone: list[Combatant]) -> None:
    track = track_of(fight.game, thing)
    if dice := thing.traits.get("damage"):
        ask.about(user)
        damage = damage_of(dice)
        rolled = damage.roll(ask)
        for who in everyone:
            ask.about(who, who)
            if fight.game.is_immune(who, track):
                ask.note("{} is immune", who)
                ask.tell("{} is unharmed", who)
            else:
                amount = taken_by(ask, fight.latest(who).sheet, damage, rolled, is_magical(thing))
                harm(fight, ask, who, track, adjusted(ask, amount), user)
    if dice := thing.traits.get("heal"):
        ask.about(user)
        amount = max(0, ask.roll(roll_of("healing", dice)))
        for who in everyone:
            heal(fight, ask, who, track, amount)
    if tag := tags.tag_from(thing):
        for who in everyone:
            tags.inflict(fight, ask, who, tag)


def _tag_in_words(fight: Fight, item: Item) -> str:
    tag = tags.tag_from(item)
    if tag is None:
        return ""
    does = ", ".join(tags.effects(fight.game, tags.resolved(fight.conditions, tag)))
    return tag.name + (f" {tag.round}" if tag.round else "") + (f" ({does})" if does else "")


def effect_in_words(fight: Fight, item: Item) -> str:
    """What a thing, a spell or the like does: its figures, and then its own text."""
    traits, parts = item.traits, []
    track = f" {traits['track']}" if "track" in traits else ""
    tag = _tag_in_words(fight, item)
    if calls_for_a_save(item):
        parts.append(
            save_in_words(item, tag=tag, has_target=fight.game.kinds["weapon"].has_field("save.target"))
        )
    elif "damage" in traits:
        parts.append(f"{traits['damage']}{track} damage")
    if "heal" in traits:
        parts.append(f"heals {traits['heal']}{track}")
    if tag and not calls_for_a_save(item):
        parts.append(tag)
    return " · ".join(filter(None, (", ".join(parts), traits.get("effect"))))
