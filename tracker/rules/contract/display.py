"""How a game's sheets are shown. Nothing here changes a fight, or knows a terminal."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Buildup
from tracker.rules.fight import Fight


class Row(NamedTuple):
    """One line of a sheet."""

    label: str
    text: str = ""
    gauge: tuple[int, int] | None = None
    """A bar: how much, out of how much."""
    tone: str = ""
    """good, warn, bad, mana or dim."""
    buildup: Buildup | None = None
    """Its chance by next turn goes after the text. The row is left out when odds are hidden."""
    is_in_panel: bool = False
    """The turn's panel says it too, so the sheet leaves it out while that is showing."""
    same_as: str = ""
    """The track or the badge that says just as much. The sheet leaves the row out while that is in sight."""


NARROWEST = 28
"""The width of a sheet at 80 columns."""
OTHER_SELF = "other self"
"""The `same_as` of a row about another of their `selves`."""


def stat_grid(words: Sequence[str], most_across: int = NARROWEST) -> list[Row]:
    """The words in columns, so that no row is broken between a stat and its figure."""
    for across in range(min(most_across, len(words)), 0, -1):
        widths = [max(map(len, words[column::across])) for column in range(across)]
        if across == 1 or sum(widths) + 2 * (across - 1) <= NARROWEST:
            rows = (words[start : start + across] for start in range(0, len(words), across))
            return [Row("", "  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows]
    return []


class Course(NamedTuple):
    """One thing that whoever's turn it is could do, or go on with."""

    name: str
    figures: str
    status: str
    tone: str
    text: str
    buildup: Buildup | None = None
    """If it can be done, how long it takes."""
    blow: Blow | None = None
    is_begun: bool = False


class TurnPanel(NamedTuple):
    """What there is to weigh on a turn that is more than an attack."""

    budgets: list[Row]
    courses: list[Course]


class Display(ABC):
    """A game must supply the abstract methods and `reference`."""

    reference: tuple[str, ...]
    """The rules in a few lines, for the help screen."""
    rank = ""
    """The stat that says how far a character has come, if there is one. The party's screen shows it."""

    @abstractmethod
    def subtitle(self, fight: Fight, who: Combatant) -> str:
        """A few words to follow the name at the top of the sheet."""

    @abstractmethod
    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """What comes before the tracks on the sheet."""

    @abstractmethod
    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """What follows the tracks and tags on the sheet."""

    def turn_panel(self, fight: Fight, who: Combatant, target: Combatant | None) -> TurnPanel | None:
        """A panel for their own turn, if they need one. Its blows are against the target."""
        return None

    def traits_for(self, field: Field) -> dict[str, str]:
        """The scene's traits under which the form should show a sheet while that field is being edited."""
        return {}

    def selves(self, fight: Fight, who: Combatant) -> list[dict[str, str]]:
        """If they have several, the scene's traits that bring out each. The whole sheet shows them all."""
        return []

    def shows_track(self, who: Combatant, name: str) -> bool:
        """Whether the track is worth a place in the order."""
        return True

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        """Words to go beside their tags in the order."""
        return []

    def scene_label(self, fight: Fight) -> str:
        """Anything about the whole scene that belongs in the title. The players see it too."""
        return ""

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        """More keys for each combatant in `show --json`."""
        return {}
