"""Exact odds, against icepool."""

import subprocess
import sys

from benchmarks.timing import heading, report
from tracker import games
from tracker.play.creating import create

# Each runs in a new process, so that neither side is helped by its caches.
OURS = """
import time
from tracker.analysis.odds import blow_odds
from tracker.language.vocabulary import commands_of
from tracker.play.prospects import planned_by
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder
folder = DataFolder({folder!r})
opened = OpenFight(folder, folder.find({name!r}))
commands_of(opened.game)  # The app has these from its launch.
began = time.perf_counter()
((_, (*_, blow)),) = planned_by(opened.engine, opened.state, {line!r}).targets
mean = blow_odds(blow).mean
print(time.perf_counter() - began, mean)
"""
ICEPOOL = """
import time
import icepool
from icepool import d, d20, highest, lowest
began = time.perf_counter()
def evaded(accuracy, escape, exposed, critical=None):
    def after(first):
        if critical is not None and first == accuracy.max_outcome():
            return critical
        return 0 if first < 10 else (escape > highest(first, accuracy)).if_else(0, exposed)
    return accuracy.map(after)
def four_thirds(damage):
    return damage * 4 // 3
def fire_resisted(cut, burn):
    whole, first = four_thirds(cut + burn), four_thirds(cut)
    return max(0, first - 2) + min(whole - first, max(0, whole - 2)) // 2
mean = ({die}).mean()
print(time.perf_counter() - began, mean)
"""
DUEL = "add A pc acu=4\nweapon A Sword damage=2d6+3\nadd B acu=3\n"
EVADED = "attack B by=A defend=evade"
CASES = {
    "an evaded attack for 2d6+3": ("", EVADED, "evaded(d20 + 4, d20 + 3, (2 @ d(6) + 3).map(four_thirds))"),
    "the same, with advantage against disadvantage": (
        "",
        f"{EVADED} advantage defend.disadvantage",
        "evaded(highest(d20, d20) + 4, lowest(d20, d20) + 3, (2 @ d(6) + 3).map(four_thirds))",
    ),
    "the same, with criticals on 2d10": (
        "rule critical double\nrule accuracy-die 2d10",
        EVADED,
        "evaded(2 @ d(10) + 4, 2 @ d(10) + 3, (2 @ d(6) + 3).map(four_thirds), (2 @ d(6) + 3) * 2)",
    ),
    "two kinds of damage, with armour and a resistance": (
        'weapon A Sword damage="2d6 slashing + 3d6 fire"\narmour B Hide offset=2\nset B resist=fire',
        EVADED,
        "evaded(d20 + 4, d20 + 3, icepool.map(fire_resisted, 2 @ d(6), 3 @ d(6)))",
    ),
    "three kinds, with none resisted": (
        'weapon A Sword damage="2d6 slashing + 3d6 fire + 2d8 holy"',
        EVADED,
        "evaded(d20 + 4, d20 + 3, (5 @ d(6) + 2 @ d(8)).map(four_thirds))",
    ),
    "a save against 8d6, for half": (
        "",
        "check B acu 14 8d6 half",
        "(d20 + 3 >= 14).if_else(8 @ d(6) // 2, 8 @ d(6))",
    ),
}


def timed(program):
    seconds, mean = subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True
    ).stdout.split()
    return float(seconds), mean


def run(folder, options):
    heading("Exact odds, against icepool")
    for number, (what, (script, line, die)) in enumerate(CASES.items()):
        name = f"duel {number}"
        create(folder, name, games.load("dreamscape"), script=DUEL + script)
        ours, theirs = OURS.format(folder=str(folder.path), name=name, line=line), ICEPOOL.format(die=die)
        pairs = [(timed(ours), timed(theirs)) for _ in range(7)]
        assert all(ours[1] == theirs[1] for ours, theirs in pairs), f"the two disagree on {what}"
        report(what, [pair[0][0] for pair in pairs], [pair[1][0] for pair in pairs], 0.5)
