"""A character's sheet, as their own player is shown it."""

from msgspec import Struct


class SheetLine(Struct, frozen=True):
    label: str
    text: str
    gauge: tuple[int, int] | None
    tone: str


class PublicCourse(Struct, frozen=True):
    """One thing that they could do with a turn, or go on with."""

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
    courses: list[PublicCourse]
