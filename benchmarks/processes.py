"""Whole processes: launching, the shell's commands, importing, memory and idling."""

import os
import subprocess
import time
from random import Random
from time import perf_counter

from benchmarks import fights, timing
from benchmarks.timing import heading, report
from scripts.terminal import DREAMTRACK
from tracker.storage.data_folder import DataFolder


def shell(folder, *arguments):
    began = perf_counter()
    subprocess.run([DREAMTRACK, "--home", folder.path, *arguments], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - began


def launch(folder, options):
    heading("Launch and the shell")
    for size in ("usual", "ten times"):
        times = {"baseline": [], "launch": [], "`open FIGHT`": [], "`do`": [], "`show --json`": []}
        for game in options.games:
            name = f"launch {game} {size}"
            fights.generate(folder, name, game, size, options.seed)
            for _ in range(max(3, options.rounds // 4)):
                with timing.bare(folder.path) as bare:
                    times["baseline"].append(bare.launch)
                with timing.tracker(folder.path) as app:
                    times["launch"].append(app.launch)
                with timing.tracker(folder.path, "open", name) as app:
                    times["`open FIGHT`"].append(app.launch)
                times["`do`"].append(shell(folder, "do", name, "next"))
                times["`show --json`"].append(shell(folder, "show", name, "--json"))
        baseline = times.pop("baseline")
        for what, each in times.items():
            report(f"{what}, {size}", each, baseline, 1.25 if what in ("launch", "`open FIGHT`") else 0.7)


def spreadsheet(path, rows, seed):
    random = Random(seed)
    lines = [f"Foe {n},{random.randint(1, 9)},{random.randint(1, 9)},Sword,Leather" for n in range(rows)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["name,str,acu,weapon,armour", *lines]))
    return path


def importing(folder, options):
    heading("Importing")
    times = {}
    for rows in (1000, 10_000):
        path = spreadsheet(folder.path / f"{rows}.csv", rows, options.seed)
        fresh = [DataFolder(folder.path / f"import-{rows}-{n}") for n in range(3)]
        times[rows] = [shell(each, "library", "import", path, "--game", "dreamscape") for each in fresh]
    report("10,000 rows, against 1,000", times[10_000], times[1000], 12)


def _written(directory):
    return {path: os.stat(path).st_mtime_ns for path in directory.rglob("*")}


def _idle_share(app, seconds=5):
    app.settle(0.5)
    before = app.cpu_seconds()
    time.sleep(seconds)
    return (app.cpu_seconds() - before) / seconds


def footprint(folder, options):
    heading("Memory and idling")
    fights.generate(folder, "footprint", options.games[0], "usual", options.seed)
    with (
        timing.bare(folder.path).warm() as bare,
        timing.tracker(folder.path, "open", "footprint").warm() as app,
    ):
        report("memory", app.memory(), bare.memory(), 1.5, "MB")
        sizes = []
        for _ in range(2):
            for _ in range(500):
                app.key(" a\r\r\x1b[B\x1b[Ah\r9\r", quiet=0.004)
            app.settle()
            sizes.append(app.memory())
        report("memory after 5,000 keys", sizes[0], bare.memory(), 1.5, "MB")
        report("memory after 10,000 keys", sizes[1], bare.memory(), 1.5, "MB")
        files = _written(folder.path)
        report("idle, of one core", _idle_share(app), 0.01, 1, "%")
        with timing.tracker(folder.path, "watch", ready=b"Just now").warm() as watch:
            report("idle in `watch`, of one core", _idle_share(watch), 0.01, 1, "%")
        assert files == _written(folder.path), "something was written while idle"
