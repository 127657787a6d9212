"""Keys on a disk whose flush takes 20 ms, as a laptop's may. A ratio below 2 is one flush."""

import os
import sys
from pathlib import Path
from statistics import median

from benchmarks import fights, timing
from benchmarks.timing import heading, report, slowest_in_a_hundred

FLUSH = 0.02
BURST = 10


def run(folder, options):
    heading("A slow disk")
    fights.generate(folder, "slow", options.games[0], "usual", options.seed)
    os.environ["SLOW_FLUSH"] = str(FLUSH)
    script = str(Path(__file__).with_name("slow_disk_app.py"))
    with timing.Timed(
        script, "open", "slow", home=folder.path, ready=b"saved", program=sys.executable
    ) as app:
        app.warm().key(" ")
        single = [app.key(" ", quiet=0.1)[0] for _ in range(2 * options.rounds)]
        bursts = [app.key(" " * BURST, quiet=0.1)[1] for _ in range(options.rounds)]
    report("an action, against one flush", median(single), FLUSH, 1.99)
    report("the slowest action in a hundred, likewise", slowest_in_a_hundred(single), FLUSH, 1.99)
    report(f"a burst of {BURST} actions, likewise", median(bursts), FLUSH, 1.99)
