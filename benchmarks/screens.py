"""Opening the other screens, searching in them, odds filling in, and a change reaching `watch`."""

import time
from collections import defaultdict
from random import Random
from time import perf_counter

from benchmarks import fights, processes, timing
from benchmarks.timing import heading, report
from tracker.storage.data_folder import DataFolder

ESCAPE = "\x1b"


def _visit(app, times, what, opening, letters="", leaving=1):
    times[f"open {what}"].append(max(app.key(key)[0] for key in opening))
    if letters:
        if letters.startswith("/"):
            app.key("/")
        times[f"a letter, searching {what}"] += [app.key(key)[0] for key in letters.removeprefix("/")]
    for _ in range(leaving):
        app.key(ESCAPE)


def run(outer, options):
    heading("Other screens, the first time after launch")
    folder, times, random = DataFolder(outer.path / "screens"), defaultdict(list), Random(options.seed)
    rows = processes.spreadsheet(folder.path / "foes.csv", 2000, options.seed)
    processes.shell(folder, "library", "import", rows, "--game", "dreamscape")
    first = fights.generate(DataFolder(outer.path / "seed"), "first", "dreamscape", "usual", options.seed)
    for number in range(200):
        folder.copy(first, f"Fight {number}")
    with timing.bare(folder.path).warm() as bare:
        for _ in range(max(3, options.rounds // 6)):
            with timing.tracker(folder.path).warm() as app:
                _visit(app, times, "help", "?")
                _visit(app, times, "the palette", "\x10", "tag")
                _visit(app, times, "the editor", "e\r")
                _visit(app, times, "the log", "\t", "/prone", 2)
                _visit(app, times, "a library of 2,000", "L", "/foe 1", 2)
                _visit(app, times, "home, with 200 fights", "o", "/fight 1", 0)
            times["baseline"] += [bare.key("x")[0] for _ in range(20)]
    filled = {}
    for game in options.games:
        for number in range(3):
            name = f"odds {game} {number}"
            fights.generate(folder, name, game, "usual", options.seed + number)
            with timing.tracker(folder.path, "open", name).warm() as app:
                filled.setdefault(game, []).append(app.key("a", quiet=0.3)[1])
    with (
        timing.tracker(folder.path).warm() as app,
        timing.tracker(folder.path, "watch", ready=b"Just now").warm() as watch,
    ):
        for _ in range(options.rounds):
            time.sleep(random.uniform(0.05, 0.1))
            began = perf_counter()
            app.send(" ")
            times["watch"].append(watch.next_paint(began))
            app.settle(0.02)
    baseline, reaching = times.pop("baseline"), times.pop("watch")
    for what, each in times.items():
        report(what, each, baseline, 10)
    for game, each in filled.items():
        report(f"odds for a fight of twelve filled in, {game}", each, baseline, 20)
    report("a change reaching `watch`", reaching, baseline, 50)
