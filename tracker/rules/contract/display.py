"""How a game's sheets are shown. Nothing here changes a fight, or knows a terminal."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from tracker.model.combatant import Combatant
from tracker.rules.ask import Gamble
from tracker.rules.fight import Fight


class Row(NamedTuple):
    """One line of a sheet."""

    label: str
    text: str = ""
    gauge: tuple[int, int] | None = None
    """A bar: how much, out of how much."""
    tone: str = ""
    """good, warn, bad, mana or dim."""
    chance: Gamble | None = None
    """Its odds go after the text. The row is left out when odds are hidden."""


class Display(ABC):
    """A game must supply the abstract methods and `reference`."""

    reference: tuple[str, ...]
    """The rules in a few lines, for the help screen."""

    @abstractmethod
    def subtitle(self, fight: Fight, who: Combatant) -> str:
        """A few words to follow the name at the top of the sheet."""

    @abstractmethod
    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """What comes before the tracks on the sheet."""

    @abstractmethod
    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """What follows the tracks and tags on the sheet."""

    def shows_track(self, who: Combatant, name: str) -> bool:
        """Whether the track is worth a place in the order."""
        return True

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        """Words to go beside their tags in the order."""
        return []

    def setting(self, fight: Fight) -> str:
        """Anything about the whole scene that belongs in the title. The players see it too."""
        return ""

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        """More keys for each combatant in `show --json`."""
        return {}
