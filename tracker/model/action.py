"""An action: what was meant, and every roll and choice that it took."""

from msgspec import field

from tracker.model.fields import Edit
from tracker.model.library.entries import Entry
from tracker.model.log import LogLine
from tracker.model.record import Record

GM = "GM"
"""The author of whatever comes from the keys, the `:` line or the shell."""
KEEP_WEAPON = "keep-weapon"
"""A flag that is never typed. The usual weapon stays so, though it has a fault or another is reloaded."""
MOST_FACES = 6
"""Of more dice than this, only the sum is shown and kept."""


class Rolled(Record, frozen=True):
    dice: str
    shown: tuple[int, ...]
    """Each face, or just their sum."""
    who: int = 0
    total: int = 0
    finished: bool = False
    """It was given as a finished total."""
    groups: tuple[int, ...] = ()
    """For dice that are more than a sum, what each group of them came to."""
    faces: tuple[int, ...] = ()
    """Where `shown` is not just their sum."""

    @property
    def written(self) -> str:
        """What the dice show, for the log."""
        if self.faces:
            return ", ".join(map(str, self.faces))
        faces = self.shown if len(self.shown) <= MOST_FACES else (sum(self.shown),)
        return "+".join(map(str, faces)).replace("+-", "−")

    def typed(self) -> str:
        if self.groups:
            return "+".join(map(str, self.groups))
        return f"={self.total}" if self.finished else str(sum(self.shown))


class OwnRoll(Record, frozen=True):
    """A player character's roll as their player knows it, with no secret's part in it."""

    key: str
    who: int
    step: str
    working: str
    total: int
    is_partial: bool = False
    """The GM's total has a foe's figure in it too."""
    edge: str = ""
    counts: bool = True
    """False for the roll of an edge that is not used."""
    verdict: str = ""
    is_asked: bool = False
    """It was put to the player, or they had a hand in its action."""
    is_private: bool = False
    """They have no way to know that it was made."""
    has_secret_dice: bool = False
    """They are not the dice that its player would expect."""
    was_put: bool = False
    """This very roll was asked for, so its player has been shown its dice."""


class Offered(Record, frozen=True):
    key: str
    verb: str
    text: str
    who: int
    amount: int = 0
    weighed: bool = False
    needs_them_up: bool = False


class Spend(Record, frozen=True):
    who: int
    stat: str
    amount: int
    counted: int = 0
    """How much of it the summary counts as spent."""


class Meaning(Record, frozen=True):
    """What a command came to when it was given. Run at any later time, it does the same."""

    verb: str
    actor: int = 0
    people: dict[str, tuple[int, ...]] = {}
    """The ids of those whom each word named."""
    things: dict[str, tuple[str, ...]] = {}
    """The full names of the weapons, spells and tags that each word named, or that were used unnamed."""
    values: dict[str, str] = {}
    flags: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    entries: dict[str, Entry | None] = {}
    """What it took from the library, as that was then."""
    facts: dict[str, str] = {}
    """What else it learnt there, such as a newcomer's id."""
    joined: tuple[int, ...] = ()
    """The ids of those whom it added to the fight."""
    attempt_ids: tuple[dict[int, int], ...] = field(default=(), name="stakes")
    """For each attack or check in it, the id of the attempt on each target, by the target's id."""
    strikers: tuple[int, ...] = ()
    """Who made each of those."""
    stamp: str | None = None
    """Starts the id of anything that it makes for the library, so that no other action's is the same."""


class Action(Record, frozen=True):
    """A command and its answers: enough to run it again.

    Answers are kept under `step@id`, with the id of their attempt, and not by position. So changing one
    leaves the others their meaning.
    """

    line: str
    """As it was typed. It is only an echo, once there is a meaning."""
    meaning: Meaning | None = None
    """Without one, the line is yet to be read, which is only right in the fight as it stood when typed."""
    rolls: dict[str, Rolled] = {}
    choices: dict[str, str] = {}
    taken: dict[str, int] = {}
    spends: tuple[Spend, ...] = ()
    flags: tuple[str, ...] = ()
    """For a line that is yet to be read, those that it is read with but does not show."""


class Amendment(Record, frozen=True):
    """One change to the answers of the last action."""

    note: LogLine
    key: str
    taken: int | None = None
    """More of the offer `key`. With None, `key` is a roll, to be made again."""
    typed: str = ""
    """What that roll becomes, if the GM says."""
    spend: Spend | None = None
    also: tuple[str, ...] = ()
    """More offers, of each of which as much is taken."""


class Pending(Record, frozen=True):
    """An action that waits on a question."""

    action: Action
    dice: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    """The questions that the GM has answered, in order."""
    amendment: Amendment | None = None
    amend_line: str = ""
    inherited: tuple[str, ...] = ()
    """Answers that came from the action being amended."""
    author: str = GM
    answered_by: tuple[str, ...] = ()
    """Any players, besides its author, who have answered its questions."""
    is_watched: bool = False
    """It came from a screen. So a correction asks before it is made, and nothing pointless is asked.

    A script gives its answers in order, so it is always asked the same questions.
    """


def step_of(key: str) -> str:
    return key.rpartition("@")[0]
