"""Keys in a fight, at every size and in every game."""

from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from benchmarks import fights, timing
from benchmarks.timing import heading, report, slowest_in_a_hundred

TARGET, MOST_GROWTH = 2, 1.15
DOWN, UP, BACKSPACE = "\x1b[B", "\x1b[A", "\x7f"


def time_keys_of(apps, folder, game, rounds):
    """For each app, each kind of key's times; and the baseline's. They are all taken in turn."""
    times, baseline = [defaultdict(list) for _ in apps], []
    with timing.bare(folder.path).warm() as bare:

        def press(kind, *keys, among=apps):
            for key in keys:
                for app in among:
                    seconds, _ = app.key(key)
                    assert seconds is not None, f"{key!r} painted nothing, for {kind}"
                    if kind != "other":
                        times[apps.index(app)][kind].append(seconds)
            baseline.append(bare.key("x")[0])

        for _ in range(rounds if game == "dreamscape" else 0):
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
            press("attack: defence", "\r", among=[app for app in apps if b"attacks" in app.painted])
            press("other", "\x1b", among=[app for app in apps if b"anyway" in app.painted])
            press("undo", "u")
            press("menu", "\r")
            press("other", ":")
            press("letter after :", *"he")
            press("other", BACKSPACE, BACKSPACE, BACKSPACE)
    return times, baseline


def _times_in(game, folder, options):
    """Every size is open at once, so that a busy moment slows them all alike."""
    with ExitStack() as running:
        apps = []
        for size in options.sizes:
            fights.generate(folder, f"{game} {size}", game, size, options.seed)
            apps.append(running.enter_context(timing.tracker(folder.path, "open", f"{game} {size}")).warm())
        times, baseline = time_keys_of(apps, folder, game, options.rounds)
    return dict(zip(options.sizes, times, strict=True)), baseline


def _report_worst(what, pairs, target):
    """Each pair is one game's times, and those that they are set against."""
    report(what, *max(pairs, key=lambda pair: median(pair[0]) / median(pair[1])), target)


def run(folder, options):
    by_game = [_times_in(game, folder, options) for game in options.games]
    kinds = dict.fromkeys(kind for sizes, _ in by_game for times in sizes.values() for kind in times)
    for size in options.sizes:
        heading(f"Keys: {size}, {fights.SIZES[size][0]} combatants and {fights.SIZES[size][1]:,} actions")
        for kind in kinds:
            pairs = [(sizes[size][kind], bare) for sizes, bare in by_game if sizes[size].get(kind)]
            _report_worst(kind, pairs, TARGET)
        every_key = [seconds for sizes, _ in by_game for each in sizes[size].values() for seconds in each]
        report("slowest in a hundred", slowest_in_a_hundred(every_key), by_game[0][1], None)
    if {"usual", "ten times"} <= set(options.sizes):
        heading("Keys: ten times, against the usual size")
        for kind in kinds:
            pairs = [(sizes["ten times"].get(kind), sizes["usual"].get(kind)) for sizes, _ in by_game]
            _report_worst(kind, filter(all, pairs), MOST_GROWTH)
