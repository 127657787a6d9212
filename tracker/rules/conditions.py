"""Conditions: names that give a tag its effects. `tags.resolved` is where a tag takes them on."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import COMMON_TAGS, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Pick
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.tag_layers import all_layers, by_name
from tracker.rules.tag_stats import follow_tags


def with_condition(conditions: Iterable[Tag], name: str, new: Tag | None) -> tuple[Tag, ...]:
    """With None, the one of that name goes. They are kept in order of name."""
    others = [each for each in conditions if each.name.casefold() != name.casefold()]
    return tuple(sorted([*others, new] if new else others, key=lambda each: each.name.casefold()))


def in_words(game: Rules, condition: Tag) -> str:
    return ", ".join([*tags.effects(game, condition), *(["lasting"] if condition.lasting else [])])


def listed(fight: Fight) -> list[Tag]:
    """Without any of the game's that the party has redefined."""
    return [each for each in fight.conditions if tags.condition_named(fight.conditions, each.name) is each]


def tag_picks(args: Args) -> list[Pick]:
    """Each condition with what it does, and then the other names that a tag may well have."""
    fight, scene = args.fight, args.fight.scene
    picks = {each.name.casefold(): Pick(each.name, in_words(fight.game, each)) for each in listed(fight)}
    for name in (*(tag.name for who in fight.roster for tag in who.tags), *scene.tag_names, *COMMON_TAGS):
        picks.setdefault(name.casefold(), Pick(name))
    return list(picks.values())


def _redefined(tag: Tag, old: Iterable[Tag], new: Iterable[Tag]) -> Tag:
    was = tags.condition_named(old, tag.name)
    if was and tag == tags.doing_as(tag, was):
        tag = replace(tags.doing_as(tag, Tag("")), lasting=tag.lasting and not was.lasting)
    return tags.resolved(new, tag)


def follow(fight: Fight, ask: Ask, who: Combatant, old: Iterable[Tag] = ()) -> None:
    """Their tags that have no effects, or just those of an `old` condition, take on the present ones."""
    layers = all_layers(who.tags)
    changed = tuple(_redefined(tag, (*old, *fight.game.conditions), fight.conditions) for tag in layers)
    if changed != layers:
        follow_tags(fight, ask, fight.change_sheet(who, tags=by_name(changed)))


def redefine(fight: Fight, ask: Ask, conditions: tuple[Tag, ...]) -> None:
    old, fight.scene.conditions = fight.scene.conditions, conditions
    for who in fight.roster if conditions != old else ():
        follow(fight, ask, who, old)
