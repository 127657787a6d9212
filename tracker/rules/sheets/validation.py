"""Whether stored data makes sense to a game, beyond having the right types."""

from collections.abc import Container, Iterable
from functools import cache

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.damage import parts_of
from tracker.model.dice import parse_dice
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import Field
from tracker.model.library.entries import CREATURE_KINDS, Entry
from tracker.model.sheet import TOP, Item, Sheet, Tag
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import dice_in
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.table_fields import TABLE_FIELDS
from tracker.rules.sheets.things import COUNT
from tracker.rules.tag_layers import layers

_IN_ANY_VERSION = {field.key for field in (*TABLE_FIELDS, *tags.ITEM_FIELDS, *uses.FIELDS, COUNT)} - {
    "immune"
}


class _Values:
    """Checks stats and traits against their fields. Sheets repeat values, so each is read only once."""

    def __init__(self, described: Iterable[Field]) -> None:
        self.fields = {field.key: field for field in described}
        self.required = [set(part) for part in fields.defaults(self.fields.values())]
        self.good_stats: set[tuple[str, object]] = set()
        self.good_traits: set[tuple[str, object]] = set()

    def check(self, owner: Sheet | Item) -> None:
        stats, traits = owner.stats, owner.traits
        if not (stats.keys() >= self.required[0] and traits.keys() >= self.required[1]):
            missing = (self.required[0] - stats.keys()) | (self.required[1] - traits.keys())
            raise Refusal(f"{owner.name} has no {min(missing)}")
        for values, good in ((stats, self.good_stats), (traits, self.good_traits)):
            if not good.issuperset(values.items()):
                for key, value in values.items():
                    if key in self.fields and self.fields[key].parse(str(value)) != value:
                        raise Refusal(f"{owner.name}'s {key} cannot be {value!r}")
                good.update(values.items())


@cache
def _checkers(game: Rules) -> dict[str, _Values]:
    kinds = (*game.item_kinds, *game.working_kinds)
    described = {"": game.fields} | {kind.name: kind.fields for kind in kinds}
    if game.source:  # Any other field may have been another thing in another version of its file.
        described = {
            name: tuple(field for field in each if field.key in _IN_ANY_VERSION)
            for name, each in described.items()
        }
    return {name: _Values(each) for name, each in described.items()}


def check_item(game: Rules, item: Item) -> None:
    checker = _checkers(game).get(item.kind)
    if checker is None or not item.kind:
        raise Refusal(f"{item.name} is a {item.kind}, which {game.title} does not have")
    checker.check(item)


def _check_items(game: Rules, sheet: Sheet) -> None:
    for item in (*sheet.items, *sheet.used_up):
        check_item(game, item)


def check_sheet(ruleset: Ruleset, sheet: Sheet, anchors: Container[int] = ()) -> None:
    """Its tags may end with any of `anchors`."""
    game = ruleset.game
    _checkers(game)[""].check(sheet)
    _check_items(game, sheet)
    for tag in (layer for top in sheet.tags for layer in layers(top)):
        check_tag(game, sheet.name, tag)
        if tag.ends and tag.anchor != TOP and tag.anchor not in anchors:
            raise Refusal(f"{sheet.name}'s tag {tag.name} ends with someone who is not in the fight")
    if not (game.source or game.field_names.keys() >= sheet.shifted.keys()):
        raise Refusal(f"{sheet.name}'s tags change a stat that {game.title} does not have")
    for track in sheet.tracks.values():
        if track.dice:
            parse_dice(dice_in(track.dice))
    if not game.source:
        _check_tracks(ruleset, sheet)


def _check_tracks(ruleset: Ruleset, sheet: Sheet) -> None:
    game = ruleset.game
    in_use = {*game.tracks, *(game.track_key(ruleset, sheet, name) for name in game.tracks)}
    if sheet.side != "event" and not sheet.tracks.keys() >= in_use:
        raise Refusal(f"{sheet.name} lacks a track")


def check_tag(game: Rules, owner: str, tag: Tag) -> None:
    if tag.damage:
        parts_of(tag.damage)
    if tag.heal:
        parse_dice(tag.heal)
    if not game.source and any(key not in game.field_names for key, _ in tag.stats):
        raise Refusal(f"{owner}'s tag {tag.name} changes a stat that {game.title} does not have")


def _check_conditions(game: Rules, conditions: Iterable[Tag]) -> None:
    for condition in conditions:
        check_tag(game, "the party", condition)


def _check_combatant(fight: Fight, who: Combatant) -> None:
    check_sheet(fight.ruleset, who.sheet, fight.combatants)
    if fight.game.source:
        _check_tracks(fight.ruleset, who.sheet)
    pauses = (*who.pauses, *(who.kept.pauses if who.kept else ()))
    for earlier in filter(
        None, (who.first, who.base, who.kept.sheet if who.kept else None, *(pause.sheet for pause in pauses))
    ):
        check_sheet(fight.game.usual, earlier)


def check_rules(game: Rules, rules: dict[str, str]) -> None:
    for rule in game.house_rules:
        if rule.key in rules and rule.parse(rules[rule.key]) != rules[rule.key]:
            raise Refusal(f"the rule {rule.key} cannot be {rules[rule.key]!r}")


def check_fight(fight: Fight, only: set[int] | None = None) -> None:
    """With `only`, the other sheets are taken as checked."""
    scene = fight.scene
    present = set(scene.order)
    check_rules(fight.game, scene.rules)
    check_rules(fight.game, scene.ruled)
    _check_conditions(fight.game, scene.conditions)
    _check_items(fight.game, scene.purse)
    if len(present) > MAX_COMBATANTS:
        raise Refusal(f"it has more than {MAX_COMBATANTS} combatants")
    if len(present) != len(scene.order) or not present <= fight.combatants.keys():
        raise Refusal("the order does not match the combatants")
    if not present >= {*scene.interrupted, scene.turn, scene.resume or None} - {None}:
        raise Refusal("the turn belongs to someone who is not in the order")
    if scene.turn is not None and not scene.round:
        raise Refusal("it is someone's turn, but the fight has not begun")
    if scene.interrupted and scene.turn is None:
        raise Refusal("a turn is interrupted by nobody")
    if any(id != who.id or not 0 < id <= scene.added for id, who in fight.combatants.items()):
        raise Refusal("a combatant's id is wrong")
    for id in present if only is None else present & only:
        _check_combatant(fight, fight.combatants[id])


def check_entries(game: Rules, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if entry.kind in CREATURE_KINDS and entry.sheet:
            check_sheet(game.usual, entry.sheet)
        elif entry.kind in game.kinds and entry.item:
            check_item(game, entry.item)
        elif entry.kind in ("party", "encounter"):
            check_rules(game, entry.rules)
            _check_conditions(game, entry.conditions)
            _check_items(game, entry.purse)
            for member in entry.members:
                check_sheet(game.usual, member.combatant.sheet)
        else:
            raise Refusal(f"{entry.name} is not a whole {entry.kind}")
