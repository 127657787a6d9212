"""The simulator's screen. The work is in other processes, so keys are answered all the while."""

import threading
from collections.abc import Callable, Iterator
from time import monotonic

from tracker.analysis import simulate
from tracker.analysis.forecast import percent
from tracker.analysis.playout import Tally
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.play.gate import Gate
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.chart import chart_lines
from tracker.views import simulation

RUNS = 10_000
REPAINT_SECONDS = 0.05
_ROLES = {"easy": "good", "fair": "good", "hard": "reminder", "even": "reminder", "deadly": "alarm"}


class SimulatorScreen(Screen):
    def __init__(self, stack: ScreenStack, opened: Gate) -> None:
        super().__init__(stack)
        simulate.check_sides(opened.fight)
        self.opened, self.fight = opened, opened.fight
        self.seed = opened.state.seed + opened.state.draws
        self.policy = simulate.POLICIES[0]
        self.tally = Tally()
        self.foe: Combatant | None = None
        self.tried: dict[int, Tally] = {}
        self.is_running = False
        self._stop = threading.Event()
        self._bug: Exception | None = None
        self._run()

    def _start(self, work: Callable[[simulate.Simulator, threading.Event], Iterator[None]]) -> None:
        self._stop.set()
        stop = self._stop = threading.Event()
        self.is_running = True

        def run() -> None:
            shown = 0.0
            try:
                with simulate.Simulator(stop=stop) as simulator:
                    for _ in work(simulator, stop):
                        if monotonic() - shown > REPAINT_SECONDS:
                            shown = monotonic()
                            self.stack.wake()
            except Exception as bug:
                self._bug = bug
            if stop is self._stop:
                self.is_running = False
                self.stack.wake()

        threading.Thread(target=run).start()

    def _run(self) -> None:
        def work(simulator: simulate.Simulator, stop: threading.Event) -> Iterator[None]:
            for tally in simulator.run(self.fight, RUNS, self.seed, self.policy):
                if not stop.is_set():
                    self.tally = tally
                yield

        self.tally, self.foe, self.tried = Tally(), None, {}
        self._start(work)

    def _count(self, foe: Combatant) -> None:
        def work(simulator: simulate.Simulator, stop: threading.Event) -> Iterator[None]:
            for tried in simulator.even(self.fight, foe, self.seed, self.policy):
                if not stop.is_set():
                    self.tried = tried
                yield

        self.foe, self.tried = foe, {}
        self._start(work)

    def catch_up(self) -> None:
        bug, self._bug = self._bug, None
        if bug:
            raise bug

    def closing(self) -> None:
        self._stop.set()

    def on_key(self, key: str) -> None:
        if key == "escape" and self.is_running:
            self._stop.set()
            self.is_running = False
        elif key == "d":
            following = simulate.POLICIES.index(self.policy) + 1
            self.policy = simulate.POLICIES[following % len(simulate.POLICIES)]
            self._run()
        elif key == "e":
            foes = simulation.foes_to_count(self.opened.args())
            if not foes:
                raise Refusal("There are no foes to count.")
            sheets = list(foes.values())
            self.ask_which(
                "An even fight",
                "How many of which foe?",
                [*map(Pick, foes)],
                lambda n: self._count(sheets[n]),
            )
        else:
            super().on_key(key)

    def title(self) -> tuple[Line, Line]:
        return ((self.opened.name, "title"), (" · simulator", "dim")), plain(f"defence: {self.policy}", "dim")

    def _verdict(self, width: int) -> list[Line]:
        tally = self.tally
        if self.is_running and not self.foe:
            state = "running"
        elif tally.runs == RUNS:
            state = "done"
        else:
            state = "stopped"
        progress = draw.gauge(tally.runs, RUNS, width - 9, "accent") + plain(f" {state}", "dim")
        if not tally.runs:
            return [plain("Rolling the first fights…" if self.is_running else "Stopped.", "dim"), progress]
        report = simulate.report(self.fight, tally)
        word = plain(report["verdict"].upper() + "  ", _ROLES.get(report["verdict"], "strong"))
        return [*draw.wrap(word + plain(simulation.headline(report)), width), progress]

    def _even(self, foe: Combatant, width: int) -> list[Line]:
        tried = self.tried
        if self.is_running:
            counts = ", ".join(f"{n}: {percent(t.wins / t.runs)}" for n, t in sorted(tried.items()))
            return [plain(f"Trying numbers of {foe.name}… {counts}", "dim")]
        if not tried:
            return [plain("Stopped.", "dim")]
        return list(draw.wrap(plain(simulation.even_sentence(foe, tried), "strong"), width))

    def body(self, width: int, height: int) -> list[Line]:
        tally = self.tally
        lines = self._verdict(width - 4) + (self._even(self.foe, width - 4) if self.foe else [])
        top = draw.box("From here to the end", lines, width, len(lines) + 2, active=self.prompt is None)
        left = max(54, width // 2) if width >= 76 else width * 2 // 3
        rest = height - len(top)
        party: list[Line] = []
        rounds, title = [BLANK], "Rounds"
        if tally.runs:
            report = simulate.report(self.fight, tally)
            party = draw.table(simulation.party_table(self.fight.game, report), left - 4)
            rounds = chart_lines(
                {n: count / tally.runs for n, count in tally.rounds.items()}, width - left - 4, rest - 2
            )
            title = f"Rounds · avg {report['rounds_mean']:.1f}"
        foot = draw.more(0, rest - 2, len(party))
        return top + draw.beside(
            draw.box("The party, on average", party, left, rest, foot=foot),
            draw.box(title, rounds, width - left, rest),
        )

    def hints(self) -> Hints:
        return [
            ("e", "how many foes make it even?"),
            ("d", "defence"),
            ("escape", "stop" if self.is_running else "back"),
        ]
