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

TARGETS = {"small": 1.5, "usual": 1.5, "ten times": 1.7, "limit": 2}
DOWN, UP, BACKSPACE = "\x1b[B", "\x1b[A", "\x7f"


def time_keys_of(apps, folder, game, rounds):
    """For each app, each kind of key's times; and the baseline's. They are all taken in turn."""
    times, baseline = [defaultdict(list) for _ in apps], []
    with timing.bare(folder.path).warm() as bare:

        def press(kind, *keys):
            for key in keys:
                for app, own in zip(apps, times, strict=True):
                    seconds, _ = app.key(key)
                    assert seconds is not None, f"{key!r} painted nothing, for {kind}"
                    if kind != "other":
                        own[kind].append(seconds)
            baseline.append(bare.key("x")[0])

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
            if b"attacks" in apps[0].painted:
                press("attack: defence", "\r")
            elif b"anyway" in apps[0].painted:
                press("other", "\x1b")
            press("undo", "u")
            press("other", ":")
            press("letter after :", *"he")
            press("other", BACKSPACE, BACKSPACE, BACKSPACE)
    return times, baseline


def fsync_share(folder, name):
    """The part of saving an action that is spent waiting for the disk."""
    opened, waits, fsync = OpenFight(folder, folder.find(name)), [], os.fsync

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


def run(folder, options):
    pooled = {}
    for size in options.sizes:
        heading(f"Keys: {size}, {fights.SIZES[size][0]} combatants and {fights.SIZES[size][1]:,} actions")
        by_game, baselines = {}, {}
        for game in options.games:
            fights.generate(folder, f"{game} {size}", game, size, options.seed)
            with timing.tracker(folder.path, "open", f"{game} {size}").warm() as app:
                (by_game[game],), baselines[game] = time_keys_of([app], folder, game, options.rounds)
        baseline = [seconds for each in baselines.values() for seconds in each]
        for kind in dict.fromkeys(kind for times in by_game.values() for kind in times):
            pairs = [
                (median(times[kind]), median(baselines[game]))
                for game, times in by_game.items()
                if kind in times
            ]
            report(kind, *max(pairs, key=lambda pair: pair[0] / pair[1]), TARGETS[size])
        pooled[size] = [seconds for times in by_game.values() for each in times.values() for seconds in each]
        report("slowest in a hundred", slowest_in_a_hundred(pooled[size]), baseline, 7)
        if size in ("ten times", "limit") and "usual" in pooled:
            report(
                "all keys, against the usual size",
                pooled[size],
                pooled["usual"],
                1.5,
            )
        game = options.games[0]
        report(
            "fsync, as a share of next turn",
            fsync_share(folder, f"{game} {size}"),
            by_game[game]["next turn"],
            None,
        )
