"""What a player's phone is shown and asked, and what it may answer."""

from typing import Literal

from msgspec import Struct

from tracker.public.fight import PublicFight

Turn = tuple[int, str | None, bool]
"""The round, whose turn it seems to be, and whether the fight is over."""


class Button(Struct, frozen=True):
    name: str
    detail: str = ""


class Move(Struct, frozen=True):
    """The button that begins an action."""

    name: str
    verb: str


class Asked(Struct, frozen=True):
    """One step of an action."""

    kind: Literal["one", "several", "target", "targets", "number"]
    question: str
    buttons: list[Button] = []
    ways: list[str] = []
    blank: str = ""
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


class TableView(Struct, frozen=True):
    """What every screen at the table shows."""

    fight: PublicFight
    tones: dict[str, dict[str, str]]
    """The colour of each track, by name and then by track."""

    @property
    def turn(self) -> Turn:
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
