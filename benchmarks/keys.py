"""Keys in a fight, at every size and in every game."""

import os
from collections import defaultdict
from statistics import median
from time import perf_counter

from benchmarks import fights, timing
from benchmarks.timing import heading, report, slowest_in_a_hundred
from tracker import games
from tracker.model.action import GM
from tracker.play.open_fight import OpenFight

DOWN, UP, BACKSPACE = "\x1b[B", "\x1b[A", "\x7f"


def time_keys(home, name, game, rounds):
    """Each kind of key's times, and the baseline's, taken in turn."""
    times = defaultdict(list)
    with timing.tracker(home.path, "open", name).warm() as app, timing.bare(home.path).warm() as bare:

        def press(kind, *keys):
            for key in keys:
                seconds, _ = app.key(key)
                assert seconds is not None, f"{key!r} painted nothing, for {kind}"
                times[kind].append(seconds)
            times["baseline"].append(bare.key("x")[0])

        for _ in range(rounds if "spell" in games.load(game).kinds else 0):
            press("other", "i", "1")
            press("invest", "\r")
            press("undo", "u")
        for _ in range(rounds):
            press("next turn", " ")
            press("other", "d", "\r", "1")
            press("damage", "\r")
            press("attack: open", "a")
            press("cursor", DOWN, UP)
            press("attack: target", "\r")
            if b"attacks" in app.painted:
                press("attack: defence", "\r")
            elif b"anyway" in app.painted:
                press("other", "\x1b")
            press("undo", "u")
            press("other", ":")
            press("letter after :", *"he")
            press("other", BACKSPACE, BACKSPACE, BACKSPACE)
    del times["other"]
    return times


def fsync_share(home, name):
    """The part of saving an action that is spent waiting for the disk."""
    opened, waits, fsync = OpenFight(home, home.find(name)), [], os.fsync

    def timed(descriptor):
        began = perf_counter()
        fsync(descriptor)
        waits[-1] += perf_counter() - began

    os.fsync = timed
    try:
        for _ in range(100):
            waits.append(0.0)
            opened.submit("next", GM, opened.seen())
    finally:
        os.fsync = fsync
    return median(waits)


def run(home, options):
    pooled = {}
    for size in options.sizes:
        heading(f"Keys: {size}, {fights.SIZES[size][0]} combatants and {fights.SIZES[size][1]:,} actions")
        by_game = {}
        for game in options.games:
            fights.generate(home, f"{game} {size}", game, size, options.seed)
            by_game[game] = time_keys(home, f"{game} {size}", game, options.rounds)
        baselines = {game: times.pop("baseline") for game, times in by_game.items()}
        baseline, target = (
            [seconds for each in baselines.values() for seconds in each],
            None if size == "limit" else 2,
        )
        for kind in dict.fromkeys(kind for times in by_game.values() for kind in times):
            pairs = [
                (median(times[kind]), median(baselines[game]))
                for game, times in by_game.items()
                if kind in times
            ]
            report(kind, *max(pairs, key=lambda pair: pair[0] / pair[1]), target)
        pooled[size] = [seconds for times in by_game.values() for each in times.values() for seconds in each]
        report("slowest in a hundred", slowest_in_a_hundred(pooled[size]), baseline, target and 7)
        if size in ("ten times", "limit") and "usual" in pooled:
            report("all keys, against the usual size", pooled[size], pooled["usual"], target and 1.5)
        game = options.games[0]
        report(
            "fsync, as a share of next turn",
            fsync_share(home, f"{game} {size}"),
            by_game[game]["next turn"],
            None,
        )
