"""Finding line-ups that earn a verdict.

First it finds how many of each kind of foe would do it alone. A foe of which six are needed is worth a sixth
of the whole, which suggests mixtures. A few are tuned at a time, and the best are played until their verdict
is sure.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from random import Random

from tracker.analysis.simulation.tally import WALKOVER, Tally
from tracker.analysis.simulation.trials import LineUp, Search, Trials, line_up_of, side_by_side, size_of
from tracker.model.errors import Refusal

AIMS = {
    "easy": (0.985, 0.035),
    "fair": (0.88, 0.07),
    "hard": (0.7, 0.1),
    "even": (0.5, 0.1),
    "deadly": (0.22, 0.18),
}
"""The share of wins to aim for, and how far it may stray and keep the verdict."""
FALLS_WHEN_EASY = 0.25
MOST_KINDS = 8
ENOUGH_KINDS = 3
MOST_DRAWN = 64
MOST_FOES = 40
MOST_MIXTURES = 24
MIXTURES_AT_ONCE = 4
MIXED = 1.15
"""A mixture needs more than its shares add up to, since the party can pick off the worst threats first."""
ENDLESS = 5000
"""Once the foes of a fight that is still too easy have this many turns among them, no more are tried."""
WANTED = 4
PROOFS = {400: 4.0, 700: 4.0, 1000: 4.0, 1500: 4.0, 2200: 3.5, 3000: 3.5, 5000: 3.5, 7500: 3.0, 10_000: 2.5}
"""Each number of runs in turn, and the standard errors within which the verdict must then hold."""
PATIENCE = (50_000, 12_000, 9000, 6000, 0)
"""The runs to spend before settling for no line-up, for one, for two, and so on."""
RUNS_FOR_NEAREST = 1000
RUNS_FOR_EVEN = 500

Mixture = tuple[dict[str, int], str]
"""Counts that should be near the mark, and the weakest kind, by which they are tuned."""


def without_verdict(text: str) -> tuple[str, str]:
    """`undead, hard` as a filter and a verdict, which is empty if it ends with none."""
    rest, comma, last = text.rpartition(",")
    return (rest.strip(), last.strip().lower()) if comma and last.strip().lower() in AIMS else (text, "")


def too_hard_by(tally: Tally, verdict: str) -> float:
    """0 is on the mark, and 1 or −1 is at the edge of the verdict."""
    aim, reach = AIMS[verdict]
    lean = (aim - tally.party_wins) / reach
    return max(lean, tally.someone_falls / FALLS_WHEN_EASY - 1) if verdict == "easy" else lean


class Counting:
    """The search for how many of one kind earn a verdict."""

    def __init__(self, trials: Trials, kind: str, verdict: str, most: int) -> None:
        self.trials, self.kind, self.verdict, self.most = trials, kind, verdict, most
        self.too_few = 0
        self.too_many: int | None = None

    def of(self, count: int) -> LineUp:
        return ((self.kind, count),)

    def _lean(self, count: int) -> float:
        return too_hard_by(self.trials.tallies[self.of(count)] if count else WALKOVER, self.verdict)

    def search(self) -> Search:
        while self.too_few < self.most and (self.too_many is None or self.too_many - self.too_few > 1):
            if self.too_many is None:
                count = min(self.most, max(1, 2 * self.too_few))
            else:
                count = (self.too_few + self.too_many) // 2
            yield {self.of(count): 20}
            tally = self.trials.tallies[self.of(count)]
            if tally.verdict == "stalemate" or (
                count * tally.rounds_mean > ENDLESS and self._lean(count) <= 0
            ):
                return
            if self.verdict in tally.possible_verdicts(2) and (tally.with_a_fall or self.too_many):
                yield {self.of(count): 100}
            if self._lean(count) > 0:
                self.too_many = count
            else:
                self.too_few = count

    @property
    def needed(self) -> float | None:
        """As if foes came in fractions. None if no number will do."""
        if self.too_many is None:
            return None
        below, above = self._lean(self.too_few), self._lean(self.too_many)
        return self.too_few + max(0.05, -below / (above - below))

    def nearest(self) -> Search:
        """Make sure of the counts on either side."""
        yield from self.search()
        if self.too_many:
            counts = range(max(1, self.too_few - 1), min(self.most, self.too_many + 1) + 1)
            yield {self.of(count): RUNS_FOR_EVEN for count in counts}

    @property
    def tried(self) -> dict[int, Tally]:
        every = self.trials.tallies.copy().items()
        return dict(sorted((size_of(each), tally) for each, tally in every if each == self.of(size_of(each))))


class Design:
    def __init__(
        self, trials: Trials, kinds: Sequence[str], verdict: str, choice: int = 0, among: Sequence[str] = ()
    ) -> None:
        """With no kinds, it chooses some, from `among` or from all. Another `choice` gives others."""
        if len(kinds) > MOST_KINDS:
            raise Refusal(f"Name at most {MOST_KINDS} kinds of foe, not {len(kinds)}.")
        if not trials.foes:
            raise Refusal("There are no foes to choose from; add some to the library.")
        self.trials, self.verdict, self.choice = trials, verdict, choice
        self.random = Random(f"{trials.seed}/{choice}")
        among = list(among or trials.foes)
        self.kinds = list(kinds) or self.random.sample(among, min(MOST_KINDS, len(among)))
        self._untried = [] if kinds else [kind for kind in among if kind not in self.kinds]
        self.most = min(MOST_FOES, trials.room)
        self.tried: dict[LineUp, int] = {}
        """The most runs that it has asked of each."""
        self.proven: list[LineUp] = []
        self.progress = 0.0

    def search(self) -> Search:
        for wanted in self._steps():
            # Replaced whole, because the screen may be reading it from another thread.
            self.tried = self.tried | {
                each: max(runs, self.tried.get(each, 0)) for each, runs in wanted.items()
            }
            yield wanted
            self.progress += (1 - self.progress) / 8

    def _count(self, needed: dict[str, float]) -> Search:
        """Most of a whole bestiary is too strong or too weak, so others are drawn until enough will do."""
        kinds = self.kinds
        while kinds:
            countings = [Counting(self.trials, kind, self.verdict, self.most) for kind in kinds]
            yield from side_by_side(counting.search() for counting in countings)
            needed |= {each.kind: each.needed for each in countings if each.needed}
            if sum(count > 1 for count in needed.values()) >= ENOUGH_KINDS or len(self.kinds) >= MOST_DRAWN:
                return
            kinds = self.random.sample(self._untried, min(MOST_KINDS, len(self._untried)))
            self.kinds = self.kinds + kinds
            self._untried = [kind for kind in self._untried if kind not in kinds]

    def _steps(self) -> Search:
        needed: dict[str, float] = {}
        yield from self._count(needed)
        mixtures = iter(self._mixtures(needed))
        yield from self._tune_next(mixtures)
        while sum(self.tried.values()) < PATIENCE[len(self.proven)]:
            # Trying more mixtures costs far fewer runs than proving one that is near the line.
            if len(self.proven) + sum(map(self._is_promising, self._hopefuls())) < WANTED:
                yield from self._tune_next(mixtures)
            wanted = {each: self._next_proof(each) for each in self._hopefuls()}
            if not wanted:
                break
            yield wanted
            self.proven += [
                each for each in wanted if self._verdicts(each, PROOFS[wanted[each]]) == [self.verdict]
            ]
        if not self.proven:
            yield dict.fromkeys(self.nearest, RUNS_FOR_NEAREST)

    def _is_promising(self, line_up: LineUp) -> bool:
        return abs(self._lean(line_up)) < 0.5

    def _next_proof(self, line_up: LineUp) -> int:
        """0 if it has had them all."""
        return next((runs for runs in PROOFS if runs > self.tried[line_up]), 0)

    def _verdicts(self, line_up: LineUp, sigmas: float) -> list[str]:
        return self.trials.tallies[line_up].possible_verdicts(sigmas)

    def _lean(self, line_up: LineUp) -> float:
        return too_hard_by(self.trials.tallies[line_up], self.verdict)

    def _mixtures(self, needed: dict[str, float]) -> list[Mixture]:
        strongest_first = sorted((kind for kind in needed if needed[kind] > 1), key=needed.__getitem__)
        found = {}
        for *strong, weak in (*combinations(strongest_first, 2), *combinations(strongest_first, 3)):
            for share in (0.5, 0.0, 0.8):
                counts = {kind: max(1, int(share * needed[kind] / len(strong))) for kind in strong}
                left = MIXED - sum(count / needed[kind] for kind, count in counts.items())
                counts[weak] = max(1, round(left * needed[weak]))
                if left > 0 and sum(counts.values()) <= self.most:
                    found[line_up_of(counts)] = counts, weak
        line_ups = self.random.sample(list(found), len(found))
        return [found[each] for each in _varied(sorted(line_ups, key=_is_a_crowd), MOST_MIXTURES)]

    def _tune_next(self, mixtures: Iterator[Mixture]) -> Search:
        return side_by_side(self._tune(*each) for each in islice(mixtures, MIXTURES_AT_ONCE))

    def _tune(self, counts: dict[str, int], weak: str) -> Search:
        last_step = 0
        for _ in range(4):
            line_up = line_up_of(counts)
            yield {line_up: 100}
            step = -1 if self._lean(line_up) > 0 else 1
            counts = counts | {weak: counts[weak] + step}
            is_stuck = step == -last_step or not counts[weak] or sum(counts.values()) > self.most
            if self._is_promising(line_up) or is_stuck:
                return
            last_step = step

    def _worth(self, line_up: LineUp) -> tuple[bool, bool, float]:
        """Less is better."""
        return self.trials.tallies[line_up].drags, _is_a_crowd(line_up), abs(self._lean(line_up))

    def _hopefuls(self) -> list[LineUp]:
        possible = [
            each
            for each in self.tried
            if each not in self.proven and self._next_proof(each) and self.verdict in self._verdicts(each, 1)
        ]
        possible = _varied(sorted(possible, key=self._worth), len(possible))
        return sorted(possible, key=lambda each: not self._is_promising(each))[: WANTED - len(self.proven)]

    @property
    def found(self) -> list[LineUp]:
        """The best first, and those that drag last."""
        return sorted(_varied(sorted(self.proven, key=self._worth), WANTED), key=self._worth)

    @property
    def nearest(self) -> list[LineUp]:
        """The closest that was too easy, and the closest that was too hard."""
        played = [each for each in self.tried if each in self.trials.tallies]
        played.sort(key=lambda each: (abs(self._lean(each)), self._lean(each) * size_of(each)))
        easier, harder = (
            [each for each in played if (self._lean(each) > 0) == side] for side in (False, True)
        )
        return easier[:1] + harder[:1]


def _is_a_crowd(line_up: LineUp) -> bool:
    return size_of(line_up) > 12


def _varied(line_ups: list[LineUp], most: int) -> list[LineUp]:
    """In their order, but each new set of kinds before any second of one."""
    firsts = {tuple(kind for kind, _ in each): each for each in reversed(line_ups)}.values()
    return sorted(line_ups, key=lambda each: each not in firsts)[:most]
