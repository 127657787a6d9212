"""Editing someone who is in a fight: their sheet, and the little that is beside it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER
from tracker.model.fields import Edit, Field
from tracker.model.places import Amount, Place
from tracker.model.sheet import Item
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import give_item


def read(ruleset: Ruleset, who: Combatant, field: Field) -> str:
    """A value as it would be typed."""
    if field is sheet.INITIATIVE:
        return "" if who.initiative is None else str(who.initiative)
    return field.show(who.hidden) if field is sheet.HIDDEN else sheet.read(ruleset, who.sheet, field)


def _with_gain(who: Combatant, place: Place, edit: Edit) -> Combatant:
    if not who.origin or edit.operator == "=":
        return who
    gains = dict(who.gains)
    gains[place] = gains.get(place, 0) + edit.applied_to(0)
    return replace(who, gains=tuple(Amount(*gain) for gain in gains.items()))


def edited(ruleset: Ruleset, who: Combatant, edits: Iterable[Edit]) -> Combatant:
    beside = {} if who.initiative is None else {"init": who.initiative}
    beside |= {"hidden": 1} if who.hidden else {}
    of_the_sheet = []
    for edit in edits:
        field = sheet.field_for(ruleset.game, who.sheet, edit.key)
        if field in (sheet.INITIATIVE, sheet.HIDDEN):
            fields.store(field, edit, beside, {})
        else:
            of_the_sheet.append(edit)
        if field.key in ruleset.game.field_names and field.is_number and not field.is_pool:
            who = _with_gain(who, Place("stat", field.key), edit)
    new = sheet.edit(ruleset, who.sheet, of_the_sheet)
    down = who.down and new.side != "event"
    return replace(who, sheet=new, down=down, initiative=beside.get("init"), hidden="hidden" in beside)


def equipped(
    fight: Fight, ask: Ask, who: Combatant, like: Item, edits: Sequence[Edit]
) -> tuple[Combatant, Item]:
    """As `give_item`."""
    new, item = give_item(fight.game, ask, who.sheet, like, edits)
    for edit in edits:
        who = _with_gain(who, Place("item", item.kind, item.name.casefold(), edit.key), edit)
    return replace(who, sheet=new), item


def add_to_pool(fight: Fight, ask: Ask, who: Combatant, key: str, label: str, amount: int) -> int:
    """With a negative amount it takes some away, down to 0. Returns how much the pool moved by."""
    had = fight.latest(who).stats.get(key, 0)
    now = max(0, min(MAX_NUMBER, had + amount))
    fight.set_stat(who, key, now)
    ask.say("· {} {} → {}", label, had, now)
    return abs(now - had)


def say_changes(fight: Fight, ask: Ask, was: Combatant, who: Combatant, changed: Iterable[Field]) -> None:
    for field in dict.fromkeys(changed):
        before, after = read(fight.ruleset, was, field), read(fight.ruleset, who, field)
        if before != after:
            ask.say("· {} {} → {}", field.label, before or "–", after or "–")
