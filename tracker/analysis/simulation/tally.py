"""What many runs add up to, and the verdict on them."""

from collections import Counter
from math import sqrt

from msgspec import Struct, field

VERDICTS = {"easy": 0.95, "fair": 0.8, "hard": 0.6, "even": 0.4, "deadly": 0.0}
"""The least share of wins for each."""
USUALLY = 0.5
"""A fight is not easy if someone falls more often than this."""
DRAGS = 8
"""A fight that averages more rounds than this drags."""


class Tally(Struct):
    """Sums over many runs. The counters are by name, for the party."""

    runs: int = 0
    wins: int = 0
    stalemates: int = 0
    with_a_fall: int = 0
    rolls: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    fell: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    spent: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))

    @property
    def party_wins(self) -> float:
        return self.wins / self.runs

    @property
    def someone_falls(self) -> float:
        return self.with_a_fall / self.runs

    @property
    def rounds_mean(self) -> float:
        return sum(rounds * count for rounds, count in self.rounds.items()) / self.runs

    @property
    def rounds_shares(self) -> dict[int, float]:
        return {rounds: count / self.runs for rounds, count in self.rounds.items()}

    @property
    def drags(self) -> bool:
        return self.rounds_mean > DRAGS

    @property
    def margin(self) -> float:
        """The most by which the share of wins may be out, 19 times in 20."""
        low, high = interval(self.party_wins, self.runs, 1.96)
        return max(high - self.party_wins, self.party_wins - low)

    @property
    def verdict(self) -> str:
        if 2 * self.stalemates > self.runs:
            return "stalemate"
        return verdict_for(self.party_wins, self.someone_falls)

    def possible_verdicts(self, sigmas: float) -> list[str]:
        """Each that the true figures could earn, within that many standard errors. The easiest is first."""
        if self.verdict == "stalemate":
            return [self.verdict]
        wins, falls = (
            interval(self.party_wins, self.runs, sigmas),
            interval(self.someone_falls, self.runs, sigmas),
        )
        words = list(VERDICTS)
        easiest, hardest = verdict_for(wins[1], falls[0]), verdict_for(wins[0], falls[1])
        return words[words.index(easiest) : words.index(hardest) + 1]


WALKOVER = Tally(runs=1, wins=1)
"""Against no foes at all."""


def interval(share: float, runs: int, z: float) -> tuple[float, float]:
    """Wilson's, which stays honest near 0 and 1."""
    middle = (share + z * z / (2 * runs)) / (1 + z * z / runs)
    half = z * sqrt(share * (1 - share) / runs + z * z / (4 * runs * runs)) / (1 + z * z / runs)
    return max(0, middle - half), min(1, middle + half)


def verdict_for(party_wins: float, someone_falls: float) -> str:
    word = next(word for word, least in VERDICTS.items() if party_wins >= least)
    return "fair" if word == "easy" and someone_falls > USUALLY else word
