"""Correcting an action some way back."""

from collections import defaultdict
from statistics import median

from benchmarks import fights, timing
from benchmarks.timing import heading, report
from tracker.play.open_fight import OpenFight

DISTANCES = (20, 100, 1000)


def _time(folder, name, rounds):
    """Everyone's maximum is changed, so that every action since is really played again."""
    opened, times = OpenFight(folder, folder.find(name)), defaultdict(list)
    depth, track = opened.state.past.depth, opened.game.first_track
    for back in DISTANCES:
        line = f"insert {depth - back} set all {track}.max+=1"
        with timing.tracker(folder.path, "open", name).warm() as app, timing.bare(folder.path).warm() as bare:
            for _ in range(max(3, rounds * 20 // (back + 40))):
                app.type(":" + line)
                times[f"{back:,} back: preview"].append(app.key("\r")[0])
                assert b"this correction" in app.painted
                times[f"{back:,} back: accept"].append(app.key("\r")[0])
                times[f"{back:,} back: undo"].append(app.key("u")[0])
                times["baseline"] += [bare.key("x")[0] for _ in range(5)]
    return times


def run(folder, options):
    heading("Corrections, in a fight of twelve")
    by_game = []
    for game in options.games:
        name = f"{game} to correct"
        fights.generate(folder, name, game, "usual", options.seed, actions=1200)
        by_game.append(_time(folder, name, options.rounds))
    baseline = [seconds for times in by_game for seconds in times.pop("baseline")]
    for kind in by_game[0]:
        slowest = max(median(times[kind]) for times in by_game)
        report(kind, slowest, baseline, 10 if kind.startswith("20 ") else None)
