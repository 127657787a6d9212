"""The simulator's screen."""

from collections.abc import Iterator
from threading import Event

from msgspec.structs import replace

from tracker.analysis.forecast import percent
from tracker.analysis.simulation.design import Counting
from tracker.analysis.simulation.job import POLICIES, Manner
from tracker.analysis.simulation.tally import Tally
from tracker.analysis.simulation.workers import Workers, simulate
from tracker.play.designing import foes_at_hand, trials_of
from tracker.play.gate import Gate
from tracker.play.simulating import job_of
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.chart import chart_lines
from tracker.ui.simulation.designer import DesignScreen, verdict_word
from tracker.ui.simulation.runner import Runner
from tracker.views import simulation
from tracker.views.left_out import left_out_in_brief, left_out_in_words, sheets_in_play

RUNS = 10_000
MANNERS = ("The foes spread out", "If they gang up")


class SimulatorScreen(Screen):
    def __init__(self, stack: ScreenStack, opened: Gate) -> None:
        super().__init__(stack)
        self.opened, self.fight, self.job = opened, opened.fight, job_of(opened)
        self.seed = opened.state.seed + opened.state.draws
        self.runner = Runner(lambda: stack.wake(), Workers(helping="at first"))
        self.left_out = left_out_in_words(sheets_in_play(self.fight), 4)
        self.left_out_in_brief = left_out_in_brief(sheets_in_play(self.fight))
        self.policy = POLICIES[0]
        self.tallies = [Tally(), Tally()]
        """One for each of `MANNERS`."""
        self.shown = 0
        """Which of them the tables are for."""
        self.counting: Counting | None = None
        self._run()

    def _run(self) -> None:
        jobs = [replace(self.job, manner=Manner(self.policy, is_ruthless)) for is_ruthless in (False, True)]
        tallies = self.tallies = [Tally(), Tally()]
        self.counting = None

        def work(workers: Workers, stop: Event) -> Iterator[None]:
            for so_far in simulate(workers, jobs, RUNS, self.seed, stop):
                tallies[:] = so_far
                yield

        self.runner.start(work)

    def _count(self, kind: str) -> None:
        trials = trials_of(self.opened, self.seed, Manner(self.policy, bool(self.shown)), instead_of=kind)
        counting = self.counting = Counting(trials, kind, "even", trials.room)
        self.runner.start(lambda workers, stop: trials.follow(workers, counting.nearest(), stop))

    def catch_up(self) -> None:
        self.runner.raise_any_fault()

    def closing(self) -> None:
        self.runner.close()

    def on_key(self, key: str) -> None:
        if key == "escape" and self.runner.is_running:
            self.runner.stop()
        elif key == "d":
            self.policy = POLICIES[(POLICIES.index(self.policy) + 1) % len(POLICIES)]
            self._run()
        elif key in ("r", "up", "down"):
            self.shown = 1 - self.shown
            if self.counting:
                self._count(self.counting.kind)  # Its answer was for the other manner.
        elif key == "e":
            kinds = list(foes_at_hand(self.opened))
            question = "How many of which foe?"
            self.ask_which("An even fight", question, [*map(Pick, kinds)], lambda n: self._count(kinds[n]))
        elif key == "J":
            self.close()
            self.stack.open(DesignScreen(self.stack, self.opened))
        else:
            super().on_key(key)

    def title(self) -> tuple[Line, Line]:
        return ((self.opened.name, "title"), (" · simulator", "dim")), plain(f"defence: {self.policy}", "dim")

    def _verdicts(self, width: int) -> list[Line]:
        lines: list[Line] = []
        for index, tally in enumerate(self.tallies.copy()):
            mark = "▶ " if index == self.shown else "  "
            lead = plain(mark, "accent") + plain(f"{MANNERS[index]:<22}", "dim")
            if tally.runs:
                lead += verdict_word(tally) + plain(simulation.sentence(self.fight.game, tally))
            lines += draw.to_height(draw.wrap(lead, width, 32), 1 if width > 120 else 2)
        runs = sum(tally.runs for tally in self.tallies)
        if runs == 2 * RUNS:
            state = "done"
        else:
            state = "running" if self.runner.is_running and not self.counting else "stopped"
        return [*lines, draw.gauge(runs, 2 * RUNS, width - 9, "accent") + plain(f" {state}", "dim")]

    def _even(self, counting: Counting, width: int) -> list[Line]:
        if self.runner.is_running:
            counts = ", ".join(f"{n}: {percent(tally.party_wins)}" for n, tally in counting.tried.items())
            return [plain(f"Trying numbers of {counting.kind}… {counts}", "dim")]
        if not counting.tried:
            return [plain("Stopped.", "dim")]
        return draw.paragraph(simulation.even_sentence(counting), width, "strong")

    def _left_out(self, width: int) -> list[Line]:
        lines = draw.paragraph(self.left_out, width, "warn") if self.left_out else []
        return lines if len(lines) <= 3 else draw.paragraph(self.left_out_in_brief, width, "warn")

    def body(self, width: int, height: int) -> list[Line]:
        tally = self.tallies[self.shown]
        lines = self._verdicts(width - 4) + (self._even(self.counting, width - 4) if self.counting else [])
        lines += self._left_out(width - 4)
        top = draw.box("From here to the end", lines, width, len(lines) + 2, active=self.prompt is None)
        left = max(54, width // 2) if width >= 76 else width * 2 // 3
        rest = height - len(top)
        party: list[Line] = []
        rounds, title = [BLANK], "Rounds"
        if tally.runs:
            party = draw.table(simulation.party_table(self.fight, tally), left - 4)
            rounds = chart_lines(tally.rounds_shares, width - left - 4, rest - 2)
            title = f"Rounds · avg {tally.rounds_mean:.1f}"
        foot = draw.more(0, rest - 2, len(party))
        return top + draw.beside(
            draw.box("The party, on average", party, left, rest, foot=foot),
            draw.box(title, rounds, width - left, rest),
        )

    def hints(self) -> Hints:
        return [
            ("r", "spread out" if self.shown else "gang up"),
            ("d", "defence"),
            ("e", "how many make it even?"),
            ("J", "design"),
            ("escape", "stop" if self.runner.is_running else "back"),
        ]
