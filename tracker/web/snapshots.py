"""All that one phone is shown. It is always sent whole."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import Combatant, Track
from tracker.rules import tags
from tracker.rules.ask import Lenient
from tracker.rules.contract.display import Row
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.views.players import PlayersView
from tracker.views.sheet_rows import sheet_rows, track_role
from tracker.web.moves import Move
from tracker.web.questions import Put


class SheetLine(Struct):
    label: str
    text: str
    gauge: tuple[int, int] | None
    tone: str


class Spell(Struct):
    name: str
    figures: str
    status: str
    tone: str
    text: str
    is_begun: bool


class Sheet(Struct):
    subtitle: str
    lines: list[SheetLine]
    budgets: list[SheetLine]
    spells: list[Spell]


class Snapshot(Struct, omit_defaults=True):
    view: PlayersView | None = None
    """None while the GM has no fight open."""
    seat: Literal["none", "asked", "absent", "seated"] = "none"
    name: str = ""
    """Their character's."""
    is_hidden: bool = False
    """From the other players."""
    characters: list[str] = []
    """Those whom they could ask to play."""
    moment: str = ""
    """A request carries the one that it was made in, and is taken only if that still stands."""
    sheet: Sheet | None = None
    question: Put | None = None
    offers: list[str] = []
    actions: list[Move] = []
    waiting: str = ""
    can_withdraw: bool = False
    rolls: list[str] = []
    notice: str = ""
    tones: dict[str, dict[str, str]] = {}
    """The colour of each track in the view, by name and then by track."""


def tones_of(game: Rules, view: PlayersView) -> dict[str, dict[str, str]]:
    return {
        who.name: {
            key: track_role(game.tracks[key], Track(max=track["max"], lost=track["max"] - track["now"]))
            for key, track in who.tracks.items()
        }
        for who in view.combatants
        if who.tracks
    }


def _lines(rows: Iterable[Row]) -> list[SheetLine]:
    return [SheetLine(row.label.strip(), row.text, row.gauge, row.tone) for row in rows]


def sheet_of(blind: Fight, own: Combatant) -> Sheet:
    """Outside their turn, spells are timed from the start of their next."""
    game, who = games.of(blind), blind.latest(own)
    rows = [row for row in sheet_rows(blind, replace(who, tags=())) if not row.is_in_panel]
    rows += [Row(tag.name, ", ".join(tags.effects(game, tag)), tone="warn") for tag in who.tags]
    if blind.scene.turn != who.id:
        blind = Fight(game, replace(blind.scene, turn=who.id, interrupted=()), blind.combatants.copy())
        game.end_turn(blind, Lenient(), who)
    budgets, courses = game.display.turn_panel(blind, blind.latest(who), None) or ([], [])
    spells = [
        Spell(each.name, each.figures, each.status, each.tone, each.text, each.is_begun) for each in courses
    ]
    return Sheet(game.display.subtitle(blind, who), _lines(rows), _lines(budgets), spells)
