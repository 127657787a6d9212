"""Line-ups of foes, each played against one party as often as is asked."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from threading import Event

from tracker.analysis.simulation.job import Job, Manner, Summoned, job_for
from tracker.analysis.simulation.tally import Tally
from tracker.analysis.simulation.workers import Batch, Workers, batches_of
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS
from tracker.model.sheet import Sheet
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.fight import Fight

LineUp = tuple[tuple[str, int], ...]
"""Each kind of foe, and how many."""
Search = Iterator[dict[LineUp, int]]
"""It yields the runs that it needs of each line-up, and goes on once they have been played."""


def line_up_of(counts: Mapping[str, int]) -> LineUp:
    return tuple(sorted((kind, count) for kind, count in counts.items() if count > 0))


def size_of(line_up: LineUp) -> int:
    return sum(count for _, count in line_up)


class Trials:
    def __init__(
        self,
        start: Fight,
        foes: dict[str, Sheet],
        creatures: dict[Summoned, Sheet],
        manner: Manner,
        seed: int,
    ) -> None:
        self.start, self.foes, self.creatures, self.manner, self.seed = start, foes, creatures, manner, seed
        self.tallies: dict[LineUp, Tally] = {}
        self._played: set[tuple[LineUp, str]] = set()

    @property
    def room(self) -> int:
        return MAX_COMBATANTS - len(self.start.scene.order)

    def job(self, line_up: LineUp) -> Job:
        fight = self.start.copy()
        for kind, count in line_up:
            roster.add(fight, Lenient(), Combatant(self.foes[kind]), count)
        return job_for(fight, self.creatures, self.manner)

    def play(self, workers: Workers, wanted: Mapping[LineUp, int], stop: Event) -> Iterator[None]:
        """Bring each up to that many runs, in the order given. It yields after each batch."""
        owned: list[tuple[LineUp, Batch]] = []
        for line_up, runs in wanted.items():
            if self.tallies.get(line_up, Tally()).runs < runs:
                batches = batches_of(self.job(line_up), self.seed, runs)
                owned += [(line_up, batch) for batch in batches if (line_up, batch[1]) not in self._played]
        for index, tally in workers.play([batch for _, batch in owned], stop):
            line_up, batch = owned[index]
            self._played.add((line_up, batch[1]))
            self.tallies[line_up] = self.tallies.get(line_up, Tally()) + tally
            yield

    def follow(self, workers: Workers, search: Search, stop: Event) -> Iterator[None]:
        for wanted in search:
            yield from self.play(workers, wanted, stop)
            if stop.is_set():
                return


def side_by_side(searches: Iterable[Search]) -> Search:
    """One step of each at a time, so that there is work for every core."""
    for steps in zip_longest(*searches, fillvalue=dict[LineUp, int]()):
        wanted: dict[LineUp, int] = {}
        for step in steps:
            wanted |= {line_up: max(runs, wanted.get(line_up, 0)) for line_up, runs in step.items()}
        yield wanted
