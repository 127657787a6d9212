"""The shell's commands that simulate a fight, and design one."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import closing
from random import getrandbits
from time import monotonic
from typing import Self

import click

from tracker.analysis.forecast import histogram
from tracker.analysis.simulation.design import Counting, Design, without_verdict
from tracker.analysis.simulation.job import POLICIES, Manner
from tracker.analysis.simulation.tally import VERDICTS, Tally
from tracker.analysis.simulation.trials import LineUp, Trials
from tracker.analysis.simulation.workers import Workers
from tracker.analysis.simulation.workers import simulate as simulate_all
from tracker.library.filters import nothing_matches, parse_filter
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.text import choose
from tracker.play.designing import foes_at_hand, trials_of
from tracker.play.open_fight import OpenFight
from tracker.play.simulating import job_of
from tracker.shell import output
from tracker.shell.common import fight_argument, json_option, read_fight
from tracker.ui.kit.signals import ENDING
from tracker.views import simulation
from tracker.views.left_out import left_out, left_out_in_words, sheets_in_play

MOST_RUNS = 1_000_000

_seed_option = click.option(
    "--seed", type=int, default=lambda: getrandbits(32), help="The same seed gives the same result."
)
_cores_option = click.option(
    "--cores", type=click.IntRange(1, 256), metavar="N", help="All of them unless given."
)


class LongJob:
    """It shows its progress, and a signal stops it with what it has."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._signal = 0
        self._is_live = sys.stderr.isatty()
        self._next_report = monotonic() + (0.3 if self._is_live else 2)
        self._width = 0

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._on_signal) for number in ENDING}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._width:
            click.echo("\r" + " " * self._width + "\r", nl=False, err=True)

    def _on_signal(self, number: int, _: object) -> None:
        self._signal = number
        self.stop.set()

    def report(self, progress: str) -> None:
        """On a terminal it is one line that changes. Anywhere else, it is a line every two seconds."""
        if monotonic() < self._next_report:
            return
        self._next_report = monotonic() + (0.1 if self._is_live else 2)
        if self._is_live:
            line = f"{progress}  Ctrl+C stops"
            self._width = max(self._width, len(line))
            click.echo("\r" + line.ljust(self._width), nl=False, err=True)
        else:
            click.echo(progress, err=True)

    def finish(self) -> None:
        """Once the results are out. A job that was stopped says so, and exits as the signal would have."""
        if self._signal:
            click.echo("It was stopped early.", err=True)
            sys.exit(128 + self._signal)


def _print_left_out(sheets: list[Sheet]) -> None:
    if words := left_out_in_words(sheets):
        click.echo(f"\n{words}")


def _left_out_json(sheets: list[Sheet]) -> dict[str, dict[str, list[str]]]:
    return {"left_out": names} if (names := left_out(sheets)) else {}


def _print_even(
    opened: OpenFight, foe: str, seed: int, manner: Manner, cores: int | None, as_json: bool
) -> None:
    kind = choose(foe, list(foes_at_hand(opened)), "foe")
    trials = trials_of(opened, seed, manner, instead_of=kind)
    counting = Counting(trials, kind, "even", trials.room)
    with LongJob() as job, closing(Workers(cores)) as workers:
        for _ in trials.follow(workers, counting.nearest(), job.stop):
            job.report(f"Tried {', '.join(map(str, counting.tried))}.")
    sheets = [*sheets_in_play(trials.start), trials.foes[kind]]
    if counting.tried and as_json:
        shares = {str(count): tally.party_wins for count, tally in counting.tried.items()}
        count = simulation.even_count(counting) if counting.too_many else None
        output.print_json({"count": count, "party_wins": shares, "seed": seed} | _left_out_json(sheets))
    elif counting.tried:
        click.echo(simulation.even_sentence(counting))
        _print_left_out(sheets)
    job.finish()


@click.command()
@fight_argument
@click.option(
    "--runs", type=click.IntRange(1, MOST_RUNS), default=10_000, metavar="N", help="10,000 unless given."
)
@_seed_option
@click.option("--defend", type=click.Choice(POLICIES, case_sensitive=False), default="best")
@click.option("--ruthless", is_flag=True, help="The foes gang up on whoever they can beat soonest.")
@click.option("--even", metavar="FOE", help="Find how many of this foe make the fight even.")
@_cores_option
@json_option
def simulate(
    fight: str,
    runs: int,
    seed: int,
    defend: str,
    ruthless: bool,
    even: str | None,
    cores: int | None,
    as_json: bool,
) -> None:
    """Play the fight out many times from where it stands, and say how hard it is."""
    opened, manner = read_fight(fight), Manner(defend, ruthless)
    if even:
        _print_even(opened, even, seed, manner, cores, as_json)
        return
    jobs, tally = [job_of(opened, manner)], Tally()
    with LongJob() as job, closing(Workers(cores)) as workers:
        for (tally,) in simulate_all(workers, jobs, runs, seed, job.stop):
            job.report(f"{tally.runs:,} of {runs:,} fights.")
    sheets = sheets_in_play(opened.fight)
    if tally.runs and as_json:
        output.print_json(simulation.report(opened.fight, tally) | {"seed": seed} | _left_out_json(sheets))
    elif tally.runs:
        click.echo(f"{tally.verdict.capitalize()}: {simulation.sentence(opened.game, tally)}\n")
        output.print_table(simulation.party_table(opened.fight, tally))
        click.echo(f"\nRounds: {tally.rounds_mean:.1f} on average")
        output.print_bars(histogram(tally.rounds_shares, 12))
        _print_left_out(sheets)
    job.finish()


def _foes(trials: Trials, line_up: LineUp) -> list[Sheet]:
    return [trials.foes[kind] for kind, _ in line_up]


def _between_commas(text: str, names: list[str]) -> Iterator[str]:
    """A comma that is part of a name, as in `Imp, Large`, parts nothing."""
    words = list(filter(None, map(str.strip, text.split(","))))
    known = {name.casefold() for name in names}
    while words:
        whole = (count for count in range(len(words), 1, -1) if ", ".join(words[:count]).casefold() in known)
        count = next(whole, 1)
        yield ", ".join(words[:count])
        del words[:count]


def _design(trials: Trials, foes: str, among: str, verdict: str | None) -> Design:
    if foes and among:
        raise Refusal("Give --foes or --from, not both.")
    among, said = without_verdict(among)
    if said and verdict not in (None, said):
        raise Refusal(f"It cannot be both {said} and {verdict}; give one verdict.")
    takes = parse_filter(among).takes
    fitting = [kind for kind, sheet in trials.foes.items() if takes(kind, sheet)]
    if among and not fitting:
        raise nothing_matches(among)
    names = list(trials.foes)
    kinds = list(dict.fromkeys(choose(word, names, "foe") for word in _between_commas(foes, names)))
    return Design(trials, kinds, said or verdict or "hard", among=fitting)


@click.command()
@fight_argument
@click.option("--foes", metavar="A,B,…", default="", help="The kinds to use. Without it, some are chosen.")
@click.option(
    "--from", "among", metavar="WORDS", default="", help='Choose among these, as in "undead cr 1-3".'
)
@click.option("--verdict", type=click.Choice(VERDICTS, case_sensitive=False), help="Hard unless given.")
@_seed_option
@_cores_option
@json_option
def design(
    fight: str, foes: str, among: str, verdict: str | None, seed: int, cores: int | None, as_json: bool
) -> None:
    """Find line-ups of foes that earn a verdict against the fight's party. It changes nothing."""
    trials = trials_of(read_fight(fight), seed)
    wanted = _design(trials, foes, among, verdict)
    with LongJob() as job, closing(Workers(cores)) as workers:
        for _ in trials.follow(workers, wanted.search(), job.stop):
            job.report(f"Tried {len(trials.tallies)} line-ups.")
    found = [(line_up, trials.tallies[line_up]) for line_up in wanted.found]
    if as_json:
        output.print_json(
            [simulation.design_report(*each) | _left_out_json(_foes(trials, each[0])) for each in found]
        )
    elif found:
        output.print_table(simulation.design_table(found))
        _print_left_out([foe for line_up, _ in found for foe in _foes(trials, line_up)])
    if not found:
        click.echo(simulation.none_found(wanted), err=as_json)
    job.finish()
