"""Games from files: their odds, their simulation, and launching with twenty of them."""

from itertools import combinations
from random import Random
from time import perf_counter
from unittest.mock import patch

import d20

from benchmarks import fights, timing
from benchmarks.odds import OURS, timed
from benchmarks.processes import shell
from benchmarks.timing import heading, report
from scripts.file_duels import DUELS, game_called
from tracker import games
from tracker.analysis.simulation.choosing import Chooser
from tracker.analysis.simulation.fighters import Fighter
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.library.starters import starters
from tracker.play.adding_games import install
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.play.simulating import job_of
from tracker.storage.data_folder import DataFolder

ICEPOOL = """
import time
from scripts.file_duels import DUELS
began = time.perf_counter()
mean = DUELS[{what!r}].damage().mean()
print(time.perf_counter() - began, mean)
"""
RUNS, SAMPLE = 10_000, 500


def _odds(folder):
    heading("Exact odds in games from files, against icepool")
    for number, (what, duel) in enumerate(DUELS.items()):
        name = f"file duel {number}"
        create(folder, name, game_called(duel.game), script=duel.script)
        ours, theirs = (
            OURS.format(folder=str(folder.path), name=name, line=duel.line),
            ICEPOOL.format(what=what),
        )
        pairs = [(timed(ours), timed(theirs)) for _ in range(7)]
        assert all(ours[1] == theirs[1] for ours, theirs in pairs), f"the two disagree on {what}"
        report(what, [pair[0][0] for pair in pairs], [pair[1][0] for pair in pairs], 0.5)


def _seconds_to_roll(folder, name, seed):
    """One roll for each initiative, attack, save and wound, as counted in a sample of the fights."""
    opened = OpenFight(folder, folder.find(name))
    with (
        patch.object(Chooser, "_strike", autospec=True, side_effect=Chooser._strike) as strikes,
        patch.object(Fighter, "harm", autospec=True, side_effect=Fighter.harm) as wounds,
    ):
        SimulatedFight(job_of(opened)).run(str(seed), SAMPLE)
    rolls = ["1d20+4"] * (strikes.call_count + SAMPLE * len(opened.fight.roster)) + [
        "1d8+2"
    ] * wounds.call_count
    began = perf_counter()
    for dice in rolls:
        d20.roll(dice)
    return (perf_counter() - began) * RUNS / SAMPLE


def _simulation(folder, options):
    heading("10,000 d20 fights of four against six, against the d20 package rolling their dice")
    random, game = Random(options.seed), games.load("d20")
    foes = [entry.name for entry in starters(game).values() if entry.kind == "foe"][1:8]
    for number, kinds in enumerate(random.sample(list(combinations(foes, 2)), 3)):
        name = f"d20 simulated {number}"
        create(
            folder,
            name,
            game,
            script="\n".join(["party Lamplighters", *(f'add 3 "{kind}"' for kind in kinds)]),
        )
        ours = [shell(folder, "simulate", name, "--seed", str(options.seed)) for _ in range(3)]
        report(" and ".join(kinds), ours, _seconds_to_roll(folder, name, options.seed), 0.25)


def _twenty_installed(folder, options):
    heading("Launch with twenty games of one's own, against none")
    none, twenty = (DataFolder(folder.path / name) for name in ("no games", "twenty games"))
    for number in range(20):
        example = list(games.examples())[number % len(games.examples())]
        install(twenty, games.from_text(f"game-{number}", game_called(example).source), may_replace=False)
    for what, ready in (("at home", b"demo"), ("into a fight", b"saved")):
        times = {none: [], twenty: []}
        for _ in range(max(5, options.rounds // 2)):
            for each, taken in times.items():
                with timing.tracker(each.path, ready=ready) as app:
                    taken.append(app.launch)
        report(what, times[twenty], times[none], 1.05)
        for each in times if ready == b"demo" else ():
            fights.generate(each, "Fight", "d20", "usual", options.seed)


def run(folder, options):
    _odds(folder)
    _simulation(folder, options)
    _twenty_installed(folder, options)
