"""A fight as the players know it."""

from msgspec import Struct


class Gauge(Struct, frozen=True):
    now: int
    max: int


class PublicTag(Struct, frozen=True):
    name: str
    rounds: int | None


class PublicCombatant(Struct, frozen=True):
    name: str
    side: str
    down: bool
    condition: str
    tracks: dict[str, Gauge]
    """Empty if the players do not see their figures."""
    tags: list[PublicTag]

    def figures(self, labels: dict[str, str]) -> str:
        return "  ".join(f"{labels[key]} {track.now}/{track.max}" for key, track in self.tracks.items())

    def tag_list(self) -> str:
        return ", ".join(f"{tag.name} {tag.rounds or ''}".strip() for tag in self.tags)


class PublicFight(Struct, frozen=True):
    """It is also the JSON of `show --players`."""

    name: str
    game: str
    round: int
    ended: bool
    turn: str | None
    next: str | None
    combatants: list[PublicCombatant]
    log: list[str]
    """The latest lines, oldest first."""
    labels: dict[str, str]
    """Of the tracks."""
    setting: str
    question: None = None

    @property
    def status(self) -> str:
        if self.ended:
            stage = "The fight is over"
        elif self.round:
            stage = f"Round {self.round}"
        else:
            stage = "Get ready"
        return " · ".join(filter(None, (stage, self.setting)))


class Recap(Struct, frozen=True):
    fight: PublicFight
    game_title: str
    outcome: str
    """Empty until the fight has ended."""
    log: list[tuple[int, str]]
    """All of it, oldest first, each line with its round."""
