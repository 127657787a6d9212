"""A character's sheet as their own player knows it."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet
from tracker.players.items import with_known_items
from tracker.public.phone import PublicCourse, PublicSheet, SheetLine
from tracker.rules import tags
from tracker.rules.ask import Lenient
from tracker.rules.contract.display import Row
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.secret_tags import without_secret_tags
from tracker.rules.sheets.kept_text import without_text
from tracker.rules.sheets.things import counted
from tracker.views.sheet_rows import sheet_rows


def known_sheet(ruleset: Ruleset, who: Sheet, name: str = "") -> Sheet:
    """With nothing on it that is kept from their player."""
    who = with_known_items(without_secret_tags(ruleset, who))
    return replace(
        who,
        name=name or who.traits.get("alias") or who.name,
        note="",
        defend="ask",
        traits={key: text for key, text in without_text(who.traits).items() if key != "alias"},
        used_up=(),
    )


def _lines(rows: Iterable[Row]) -> list[SheetLine]:
    return [SheetLine(row.label.strip(), row.text, row.gauge, row.tone) for row in rows]


def public_purse(purse: Sheet) -> list[str]:
    return [counted(item.name, item.stats.get("count", 1)) for item in with_known_items(purse).items]


def public_sheet(blind: Fight, own: Combatant) -> PublicSheet:
    """Outside their turn, whatever takes several turns is timed from the start of their next."""
    game, who = games.of(blind), blind.latest(own)
    untagged = replace(who, sheet=replace(who.sheet, tags=()))
    rows = [row for row in sheet_rows(blind, untagged) if not row.is_in_panel]
    rows += [Row(tag.name, ", ".join(tags.effects(game, tag)), tone="warn") for tag in who.tags]
    if blind.scene.turn != who.id:
        blind = Fight(game, replace(blind.scene, turn=who.id, interrupted=()), dict(blind.combatants))
        game.end_turn(blind, Lenient(), who)
    budgets, courses = game.display.turn_panel(blind, blind.latest(who), None) or ([], [])
    shown = [
        PublicCourse(each.name, each.figures, each.status, each.tone, each.text, each.is_begun)
        for each in courses
    ]
    return PublicSheet(game.display.subtitle(blind, who), _lines(rows), _lines(budgets), shown)
