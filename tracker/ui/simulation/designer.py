"""The designer's screen: counts of foes, and the verdict following them."""

from collections.abc import Callable, Iterator
from threading import Event

from tracker.analysis.forecast import percent
from tracker.analysis.simulation.design import MOST_KINDS, Design, without_verdict
from tracker.analysis.simulation.job import Manner
from tracker.analysis.simulation.tally import VERDICTS, WALKOVER, Tally
from tracker.analysis.simulation.trials import LineUp, Trials, line_up_of, size_of
from tracker.analysis.simulation.workers import Workers
from tracker.library import editing
from tracker.library.filters import nothing_matches, parse_filter, standing
from tracker.model.action import GM
from tracker.model.errors import MAX_COMBATANTS, MAX_NAME, Refusal
from tracker.model.text import listing, parse_name
from tracker.play import designing
from tracker.play.gate import Gate
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import NUMBERS, Hints
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.simulation.runner import Runner
from tracker.views import simulation
from tracker.views.left_out import left_out_in_words

PASSES = (200, 1000)
"""The runs of everything on screen: first a rough figure for each, and then a better one.

The line-up itself gets five times as many.
"""
CHARTED = 8
NEARBY = 16
"""How many foes round the cursor are each tried as one more."""
ROLES = {"easy": "good", "fair": "good", "hard": "warn", "even": "warn", "deadly": "bad", "stalemate": "dim"}


def verdict_word(tally: Tally) -> Line:
    role = {"warn": "reminder", "bad": "alarm"}.get(ROLES[tally.verdict], ROLES[tally.verdict])
    return plain(tally.verdict.upper().ljust(8), role)


def _meaning(verdict: str) -> str:
    wins = f"wins {percent(VERDICTS[verdict])} or more" if VERDICTS[verdict] else ""
    return f"{wins}, and usually nobody falls" if verdict == "easy" else wins


class DesignScreen(ListScreen[str]):
    def __init__(self, stack: ScreenStack, opened: Gate) -> None:
        super().__init__(stack)
        self.opened = opened
        trials = self.trials = designing.trials_of(opened, opened.state.seed + opened.state.draws)
        self.ruthless = Trials(
            trials.start, trials.foes, trials.creatures, Manner(is_ruthless=True), trials.seed
        )
        self.counts = dict(designing.foes_here(opened.fight))
        self.design: Design | None = None
        self.is_designing = False
        self.runner = Runner(lambda: stack.wake(), Workers(helping="at first"))
        self._wanted: object = None
        self.show(list(trials.foes))
        self._follow()

    def also_found(self, wanted: str) -> Callable[[str], bool]:
        takes = parse_filter(without_verdict(wanted)[0]).takes
        return lambda kind: takes(kind, self.trials.foes[kind])

    # What is played

    @property
    def line_up(self) -> LineUp:
        return line_up_of(self.counts)

    def _with(self, kind: str, count: int) -> LineUp:
        return line_up_of(self.counts | {kind: count})

    def _charted(self, kind: str) -> range:
        first = max(0, self.counts.get(kind, 0) - CHARTED // 2)
        return range(first, first + CHARTED + 1)

    def _follow(self) -> None:
        """Play whatever the screen now shows, the line-up first."""
        if self.is_designing or self._wanted == (self.line_up, self.chosen):
            return
        line_up, chosen = self._wanted = self.line_up, self.chosen
        nearby = self.found[max(0, self.cursor - NEARBY // 2) :][:NEARBY]
        others = [self._with(chosen, count) for count in self._charted(chosen)] if chosen else []
        others += [self._with(kind, self.counts.get(kind, 0) + 1) for kind in nearby]
        others = [each for each in others if 0 < size_of(each) <= self.trials.room]
        own = [line_up] if line_up else []

        def work(workers: Workers, stop: Event) -> Iterator[None]:
            for runs in PASSES:
                yield from self.trials.play(workers, dict.fromkeys(own, 5 * runs), stop)
                yield from self.ruthless.play(workers, dict.fromkeys(own, runs), stop)
                yield from self.trials.play(workers, dict.fromkeys(others, runs), stop)

        self.runner.start(work)

    def _find(self, kinds: list[str], verdict: str) -> None:
        choice = self.design.choice + 1 if self.design else 0
        design = Design(self.trials, kinds, verdict, choice, self.found if self.search.text else ())
        self.design, self.is_designing, self._wanted = design, True, None
        self.runner.start(lambda workers, stop: self.trials.follow(workers, design.search(), stop))

    def catch_up(self) -> None:
        if self.is_designing and self.design and not self.runner.is_running:
            self.is_designing = False
            if self.design.found:
                self._take(self.design.found[0])
            self._follow()
        self.runner.raise_any_fault()

    def closing(self) -> None:
        self.runner.close()

    # Keys

    def press(self, key: str) -> None:
        super().press(key)
        if self.stack.top is self:
            self._follow()

    def on_click(self, target: str) -> None:
        self.cursor = int(target.removeprefix("row:"))
        self._follow()

    def on_key(self, key: str) -> None:
        if key == "escape" and self.is_designing:
            self.runner.stop()
        else:
            super().on_key(key)

    def on_own_key(self, key: str) -> None:
        suggested = self.design.found if self.design and not self.is_designing else []
        if key in ("+", "=", "right", "-", "left") and self.chosen:
            self._change(self.chosen, -1 if key in ("-", "left") else 1)
        elif key in NUMBERS[: len(suggested)]:
            self._take(suggested[NUMBERS.index(key)])
        elif key in ("f", "c"):
            self._ask_verdict([kind for kind, _ in self.line_up] if key == "f" else [])
        elif key == "x":
            self.counts = {}
        elif key == "s":
            self.ask_text("Save the encounter", "What is it called?", self._save, self._suggested_name())
        elif key == "enter":
            self._begin()

    def _change(self, kind: str, by: int) -> None:
        if size_of(self.line_up) + by > self.trials.room:
            raise Refusal(f"A fight holds at most {MAX_COMBATANTS} combatants.")
        self.counts[kind] = max(0, self.counts.get(kind, 0) + by)

    def _take(self, line_up: LineUp) -> None:
        """Its foes move to the top of the list."""
        self.counts = dict(line_up)
        self.show(sorted(self.trials.foes, key=lambda kind: kind not in self.counts))
        if not set(self.found).issuperset(self.counts):
            self.search.set("")
            self.narrow()
        self.cursor = next(index for index, kind in enumerate(self.found) if kind in self.counts)

    def _ask_verdict(self, kinds: list[str]) -> None:
        wanted, verdict = without_verdict(self.search.text)
        if not kinds and self.search.text and not self.found:
            raise nothing_matches(wanted)
        if verdict:
            self._find(kinds, verdict)
            return
        words = list(VERDICTS)
        picks = [Pick(word, _meaning(word)) for word in words]
        title = listing(kinds, "and", MOST_KINDS) or (f"Foes with “{wanted}”" if wanted else "Any foes")
        self.ask_which(title, "How hard?", picks, lambda index: self._find(kinds, words[index]))

    def _suggested_name(self) -> str:
        if not self.line_up:
            raise Refusal("There are no foes yet; + adds one, and c has some chosen for you.")
        return listing((kind for kind, _ in self.line_up), "and", 3)[:MAX_NAME].strip()

    def _save(self, text: str) -> None:
        encounter = designing.encounter_of(self.trials, self.line_up, parse_name(text))
        editing.add(self.opened.library, designing.for_this_party(self.opened, encounter), "design")
        self.tell(f"{encounter.name} is in the library.", "good")

    def _begin(self) -> None:
        """In this fight if it has yet to start, in place of its foes; or else in a new one."""
        opened, stack, name = self.opened, self.stack, self._suggested_name()
        scene = opened.fight.scene
        is_here = opened.path is not None and not (scene.round or scene.ended)
        encounter = designing.encounter_of(self.trials, self.line_up, name, with_allies=not is_here)
        if is_here:
            self.close()
            if any(who.side == "foe" for who in opened.fight.roster):
                opened.submit("remove foes", GM, opened.seen())
        else:
            characters = [each.name for each in designing.characters_of(opened)]
            if len(characters) < sum(who.side == "pc" for who in self.trials.start.roster):
                raise Refusal("Some of this party are not in the library yet; end this fight, or keep them.")
            stack.new_fight(stack.folder.free_name(name), opened.game, joining=characters)
        if stack.opened:
            stack.opened.submit(designing.bringing_in(encounter), GM, stack.opened.seen())

    # Drawing

    def _tally(self, line_up: LineUp) -> Tally | None:
        return self.trials.tallies.get(line_up) if line_up else WALKOVER

    def row(self, item: str, width: int) -> Line:
        count = self.counts.get(item, 0)
        line = ((f"{count or '·':>2} ", "strong" if count else "faint"), (draw.cell(item, width - 16), ""))
        then = self._tally(self._with(item, count + 1))
        if not then:
            return line
        return (*line, (f"{percent(then.party_wins):>5}  ", "dim"), (then.verdict, ROLES[then.verdict]))

    def _verdict(self, width: int) -> list[Line]:
        line_up = self.line_up
        if not line_up:
            return draw.paragraph("Press + to add a foe, or c to have some chosen for you.", width, "dim")
        lines = [plain(simulation.line_up_in_words(line_up), "strong")]
        if tally := self._tally(line_up):
            wins = f"wins {percent(tally.party_wins)} ± {100 * tally.margin:.0f}"
            lines.append(verdict_word(tally) + plain(f"{wins}, {simulation.rounds_in_words(tally)}"))
            lines.append(plain("At risk: ", "dim") + plain(simulation.at_risk_in_words(tally)))
        if tally := self.ruthless.tallies.get(line_up):
            outcome = f"{tally.verdict}, wins {percent(tally.party_wins)}"
            lines.append(plain("Ganging up: ", "dim") + plain(outcome))
        if left_out := left_out_in_words((self.trials.foes[kind] for kind, _ in line_up), 3):
            lines.append(plain(left_out, "warn"))
        return draw.wrapped(lines, width, 2)

    def _chart(self, kind: str, width: int, height: int) -> list[Line]:
        lines, own = [], self.counts.get(kind, 0)
        counts = self._charted(kind)
        for count in counts[max(0, own - counts[0] - height + 2) :][:height]:
            line = plain(f"{'▶' if count == own else ' '}{count:>3} ", "title" if count == own else "dim")
            if tally := self._tally(self._with(kind, count)):
                role = ROLES[tally.verdict]
                bar = draw.fit(draw.bar(tally.party_wins, width - 18, role), width - 18)
                line += bar + plain(f"{percent(tally.party_wins):>5} ") + plain(tally.verdict, role)
            lines.append(line)
        return lines

    def title(self) -> tuple[Line, Line]:
        party = listing((who.name for who in self.trials.start.roster), "and", 6)
        left = (("Design an encounter", "title"), (f" · against {party}", "dim"))
        return left, plain("playing…" if self.runner.is_running else "", "dim")

    def body(self, width: int, height: int) -> list[Line]:
        left = min(44, width * 9 // 20)
        right = width - left
        about = standing(self.trials.foes[self.chosen]) if self.chosen else ""
        header = plain(draw.cell(f"   {about or 'Foe'}", left - 20) + "Wins with 1 more", "dim")
        foes = self.list_box("Foes", left, height, [plain("The library has no foes.", "dim")], header)
        lines = self._verdict(right - 4)
        top = min(height, max(len(lines), 5) + 2)
        panels = draw.box("Verdict", lines, right, top)
        if self.chosen and height - top > 2:
            chart = self._chart(self.chosen, right - 4, height - top - 2)
            panels += draw.box(f"Wins against each number of {self.chosen}", chart, right, height - top)
        return draw.beside(foes, [*panels, *[plain(" " * right)] * (height - len(panels))])

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        design = self.design
        if design is None:
            return "", []
        if self.is_designing:
            return f"Looking for {design.verdict} fights", [draw.gauge(design.progress, 1, width, "accent")]
        lines = []
        for number, line_up in zip(NUMBERS, design.found, strict=False):
            tally = self.trials.tallies[line_up]
            foes = simulation.line_up_in_words(line_up)
            figures = f"wins {percent(tally.party_wins):>4}, {simulation.rounds_in_words(tally)} · "
            line = (f"{number} ", "key"), (figures, "dim"), (foes, "")
            lines.append(draw.clickable(line, f"key:{number}"))
        title = f"{design.verdict.capitalize()} fights"
        return title, lines or draw.paragraph(simulation.none_found(design), width)

    def hints(self) -> Hints:
        hints = [
            ("+", "more"),
            ("-", "fewer"),
            ("f", "fit"),
            ("c", "choose for me"),
            ("s", "save"),
            ("/", "search"),
            ("x", "clear"),
        ]
        return [*hints, ("enter", "begin"), ("escape", "stop" if self.is_designing else "back")]
