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
from tracker.play.prospects import planned_by
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder
folder = DataFolder({folder!r})
opened = OpenFight(folder, folder.find("duel"))
began = time.perf_counter()
((_, (blow,)),) = planned_by(opened.engine, opened.state, "attack B by=A defend=evade").targets
mean = blow_odds(blow).mean
print(time.perf_counter() - began, mean)
"""
ICEPOOL = """
import time
from icepool import d, d20, highest
began = time.perf_counter()
exposed = (2 @ d(6) + 3).map(lambda damage: damage * 4 // 3)
def after(first):
    return 0 if first < 10 else (d20 + 3 > highest(first, d20 + 4)).if_else(0, exposed)
mean = (d20 + 4).map(after).mean()
print(time.perf_counter() - began, mean)
"""


def _timed(program):
    seconds, mean = subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True
    ).stdout.split()
    return float(seconds), mean


def run(folder, options):
    heading("Exact odds")
    create(
        folder,
        "duel",
        games.load("dreamscape"),
        script="add A pc acu=4\nweapon A Sword damage=2d6+3\nadd B acu=3",
    )
    pairs = [(_timed(OURS.format(folder=str(folder.path))), _timed(ICEPOOL)) for _ in range(7)]
    assert all(ours[1] == theirs[1] for ours, theirs in pairs), "the two disagree"
    report(
        "an evaded attack for 2d6+3, against icepool", [p[0][0] for p in pairs], [p[1][0] for p in pairs], 0.5
    )
