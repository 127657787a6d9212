"""What a player's phone is shown and asked, and what it may answer. The page's types come from these."""

from typing import Literal

from msgspec import Struct

from tracker.public.fight import PublicFight

PublicTurn = tuple[int, str | None, bool]
"""The round, whose turn it seems to be, and whether the fight is over."""


class Button(Struct, frozen=True):
    name: str
    detail: str = ""


class ActionButton(Struct, frozen=True):
    name: str
    verb: str
    look: Literal["main", "", "last"]


class Asked(Struct, frozen=True):
    """One step of an action."""

    kind: Literal["one", "several", "target", "targets", "number"]
    question: str
    buttons: list[Button] = []
    ways: list[str] = []
    blank: str = ""
    """The label of the button that gives the usual number."""
    friends: list[str] = []
    """The targets who are on their side."""


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """To one step."""

    names: list[str] = []
    way: str = ""
    number: int | None = None


class PublicQuestion(Struct, frozen=True):
    """A roll if it has dice, and otherwise a choice."""

    prompt: str
    dice: str = ""
    formula: str = ""
    buttons: list[Button] = []
    about: str = ""
    """The attack that a roll belongs to."""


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
    """A character's, as their own player is shown it."""

    subtitle: str
    lines: list[SheetLine]
    budgets: list[SheetLine]
    courses: list[PublicCourse]


class TableView(Struct, frozen=True):
    """What every screen at the table shows."""

    fight: PublicFight
    tones: dict[str, dict[str, str]]
    """The colour of each track, by name and then by track."""

    @property
    def turn(self) -> PublicTurn:
        return self.fight.round, self.fight.turn, self.fight.ended


class OwnView(Struct, frozen=True):
    """One character's part in it."""

    table: TableView
    name: str
    is_hidden: bool
    """From the other players."""
    question: PublicQuestion | None
    is_asked_early: bool
    """The question is their initiative, and the rules have yet to come to them."""
    is_held_up: bool
    """An action of theirs waits on an answer."""
    offers: list[str]


class Snapshot(Struct, omit_defaults=True):
    """All that one phone is shown. It is always sent whole."""

    view: PublicFight | None = None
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
    sheet: PublicSheet | None = None
    question: PublicQuestion | None = None
    offers: list[str] = []
    actions: list[ActionButton] = []
    waiting: str = ""
    can_withdraw: bool = False
    rolls: list[str] = []
    notice: str = ""
    tones: dict[str, dict[str, str]] = {}
    """The colour of each track in the view, by name and then by track."""


class Body(Struct, forbid_unknown_fields=True):
    """Of any request."""

    text: str = ""
    moment: str = ""
    answers: list[Answer] = []


class Reply(Struct, omit_defaults=True):
    step: Asked | None = None
    error: str = ""
