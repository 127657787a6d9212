"""Things: whatever is counted and used up, such as potions, arrows and coin."""

from tracker.model import fields
from tracker.model.combatant import Combatant, Item, with_item, with_stats, without_item
from tracker.model.errors import MAX_NUMBER
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import adjusted
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.tracks import harm, heal

THING = "thing"
COUNT = fields.number("count", "Count", 1)
AMMO = fields.words("ammo", "Ammunition", "the thing that each attack uses up")


def kind_for(game: Rules) -> ItemKind:
    described = (
        COUNT,
        fields.dice("heal", "Heal"),
        fields.dice("damage", "Damage"),
        fields.choice(
            "track", "Track", list(game.tracks), hint=f"healed or harmed; empty: {game.first_track}"
        ),
        fields.words("effect", "Effect"),
        fields.number("refill", "Count at rest", hint="a rest refills it to this"),
        *tags.ITEM_FIELDS,
    )
    return ItemKind(THING, described, "Potion 2 heal=2d4+2", positional=("count",))


def find_thing(who: Combatant, name: str) -> Item | None:
    """`coins` finds Coin, and `arrow` finds Arrows."""
    owned = {thing.name.casefold(): thing for thing in who.owned(THING)}
    name = name.casefold()
    return owned.get(name) or owned.get(name.removesuffix("s")) or owned.get(name + "s")


def count_of(who: Combatant, name: str) -> int:
    thing = find_thing(who, name)
    return thing.stats["count"] if thing else 0


def with_count(who: Combatant, like: Item, count: int) -> Combatant:
    """A thing that has run out leaves the sheet, unless a rest will refill it."""
    thing = find_thing(who, like.name) or like
    if count > 0 or thing.stats.get("refill"):
        return with_item(who, with_stats(thing, count=max(0, min(MAX_NUMBER, count))))
    return without_item(who, thing)


def counted(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count:,}"


def add(fight: Fight, ask: Ask, who: Combatant, like: Item, count: int) -> None:
    """Give them more, or with a negative count, take some away."""
    who = fight.latest(who)
    had = count_of(who, like.name)
    if had + count < 0:
        ask.limit(f"{who.name} has {had or 'no'} {like.name}, and that needs {-count}")
    who = fight.put(with_count(who, like, had + count))
    ask.say("· {} {} → {}", like.name, had, count_of(who, like.name))


def use_ammo(fight: Fight, ask: Ask, who: Combatant, name: str, count: int) -> None:
    add(fight, ask, who, find_thing(fight.latest(who), name) or Item(THING, name), -count)


def use(fight: Fight, ask: Ask, user: Combatant, thing: Item, everyone: list[Combatant]) -> None:
    add(fight, ask, user, thing, -1)
    if effect := thing.traits.get("effect"):
        ask.say("· {}", effect)
    elif not thing.traits:
        ask.say("· it has no figures, so nothing else changes")
    ask.note("{} uses {}", user, thing.name, public=True)
    track = thing.traits.get("track", fight.game.first_track)
    if dice := thing.traits.get("damage"):
        ask.about(user)
        amount = max(0, ask.roll(roll_of("damage", dice)))
        for who in everyone:
            ask.about(who, who)
            harm(fight, ask, who, track, adjusted(ask, amount), user)
    if dice := thing.traits.get("heal"):
        ask.about(user)
        amount = max(0, ask.roll(roll_of("healing", dice)))
        for who in everyone:
            heal(fight, ask, who, track, amount)
    if tag := tags.tag_from(thing):
        for who in everyone:
            tags.inflict(fight, ask, who, tag)
