"""A character's sheet, as their own player is shown it."""

from msgspec import Struct


class SheetLine(Struct, frozen=True):
    label: str
    text: str
    gauge: tuple[int, int] | None
    tone: str


class Spell(Struct, frozen=True):
    name: str
    figures: str
    status: str
    tone: str
    text: str
    is_begun: bool


class PublicSheet(Struct, frozen=True):
    subtitle: str
    lines: list[SheetLine]
    budgets: list[SheetLine]
    spells: list[Spell]
