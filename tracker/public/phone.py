"""What a player's phone is shown and asked, and what it may answer. The page's types come from these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tracker.public.fight import PublicCombatant, PublicFight

PublicTurn = tuple[int, str | None, bool]
"""The round, whose turn it seems to be, and whether the fight is over."""
FateState = Literal["taken", "waiting", "declined", "overtaken"]
ASKS_THE_GM = "asks the GM"
"""It marks a button that goes beyond the rules."""


class Button(Struct, frozen=True):
    name: str
    detail: str = ""


class ActionButton(Struct, frozen=True):
    name: str
    verb: str
    look: Literal["main", "", "last"]
    detail: str = ""


class SheetLine(Struct, frozen=True):
    label: str
    text: str
    gauge: tuple[int, int] | None
    tone: str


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
    notes: dict[str, str] = {}
    """What each way takes or costs."""
    several: dict[str, str] = {}
    """The ways that may have several targets, each with its button's detail. With none, it is empty."""
    budgets: list[SheetLine] = []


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
    faces: list[int] = []
    """All that the dice can show, if there is to be a button for each."""


class PublicRoll(Struct, frozen=True):
    step: str
    working: str
    total: int | None
    """With none, there is no working either, since the dice would give a secret away."""
    is_partial: bool
    """The GM's total has a foe's figure in it too."""
    counts: bool
    """False for the roll of an edge that is not used."""
    verdict: str


class Report(Struct, frozen=True):
    """What one action did to a character, or what came of their own."""

    lines: list[str]
    rolls: list[PublicRoll]
    is_old: bool = False


class Fate(Struct, frozen=True):
    """What has become of one tap. Only `waiting` ever changes."""

    tap: str
    label: str
    state: FateState
    why: str = ""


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


class PartyView(Struct, frozen=True):
    name: str
    purse: list[str]


class PublicChapter(Struct, frozen=True):
    heading: str
    outcome: str
    changes: dict[str, str]
    """By the name of each character, or of the party."""


class CharacterView(Struct, frozen=True):
    """A character, in a fight or out of one."""

    row: PublicCombatant
    labels: dict[str, str]
    tones: dict[str, str]
    """Both are of the row's tracks."""
    sheet: PublicSheet
    party: PartyView | None


class TableView(Struct, frozen=True):
    """What every screen at the table shows."""

    fight: PublicFight
    tones: dict[str, dict[str, str]]
    """The colour of each track, by name and then by track."""
    are_foes_beaten: bool = False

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


class Call(Struct, frozen=True):
    """The banner."""

    words: str
    look: Literal["", "soon", "yours"] = ""


class Snapshot(Struct, omit_defaults=True):
    """All that one phone is shown. It is always sent whole."""

    call: Call
    view: PublicFight | None = None
    tones: dict[str, dict[str, str]] = {}
    """The colour of each track in the view, by name and then by track."""
    seat: Literal["none", "asked", "absent", "seated"] = "none"
    number: int = 0
    """By which the GM tells this phone from the others."""
    name: str = ""
    """Their character's."""
    is_hidden: bool = False
    """From the other players."""
    characters: list[str] = []
    """Those whom they could ask to play."""
    taken: list[str] = []
    """Those of them for whom another phone has a seat."""
    moment: str = ""
    """A request carries the one that it was made in, and is taken only if that still stands."""
    sheet: PublicSheet | None = None
    party: PartyView | None = None
    report: Report | None = None
    question: PublicQuestion | None = None
    offers: list[str] = []
    actions: list[ActionButton] = []
    waiting: str = ""
    """What they have asked of the GM, and may take back."""
    fates: list[Fate] = []
    """Of its latest taps, oldest first."""
    notice: str = ""


class Body(Struct, forbid_unknown_fields=True):
    """Of any request."""

    text: str = ""
    moment: str = ""
    answers: list[Answer] = []
    tap: str = ""
    """The page's own name for it. A tap that arrives again is only told its fate."""
    label: str = ""
    """What its button said."""
    skipping: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    """How many chapters of the chronicle the page has."""


class Reply(Struct, omit_defaults=True):
    step: Asked | None = None
    fate: Fate | None = None
    chapters: list[PublicChapter] = []
    error: str = ""
