"""The simulator and the designer, side by side with release 1.0.0, which is taken from git."""

import io
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path
from random import Random
from time import perf_counter

from benchmarks import timing
from benchmarks.timing import heading, report
from tracker import games
from tracker.library.starters import starters

ROOT = Path(__file__).parent.parent
RELEASE = "66a8fbb"
FIGHTS = 4
SINCE_THE_RELEASE = ("Necromancer",)


class Version:
    def __init__(self, source, home):
        self.source, self.home = source, home
        subprocess.run([sys.executable, "-m", "compileall", "-q", source / "tracker"], check=True)

    def run(self, *arguments):
        """The seconds that it took, and what it printed."""
        began = perf_counter()
        command = [sys.executable, "-m", "tracker", "--home", self.home, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.source, check=True, capture_output=True)
        return perf_counter() - began, done.stdout


def _release(folder):
    archive = subprocess.run(
        ["git", "archive", RELEASE, "tracker"], cwd=ROOT, check=True, capture_output=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return Version(folder, folder / "home")


def _random_fight(game, random):
    """Lines for four characters against four to eight foes of two kinds, and those kinds."""
    entries = starters(games.load(game)).values()
    characters = [entry.name for entry in entries if entry.kind == "character"]
    foes = [entry.name for entry in entries if entry.sheet and entry.sheet.side == "foe"]
    # The list goes from weak to strong, and a crowd of the strongest would be over in a round.
    kinds = random.sample([name for name in foes if name not in SINCE_THE_RELEASE][1:9], 2)
    counts = Counter([*kinds, *random.choices(kinds, k=random.randint(2, 6))])
    lines = [f'add "{name}"' for name in random.sample(characters, 4)]
    return [*lines, *(f'add {count} "{name}"' for name, count in counts.items())], kinds


def _first_verdict(home, name):
    with timing.tracker(home, "open", name).warm() as app:
        began, seen = perf_counter(), b""
        app.send("W")
        while b"the party wins" not in seen:
            seen += app.read(5) or sys.exit("No verdict came.")
        return perf_counter() - began


def _keys_with_the_chance(home, name, rounds):
    """Next turn's times without the header's chance and with it, at a pace that lets it start working."""
    times = []
    with timing.tracker(home, "open", name).warm() as app:
        for _ in range(2):
            times.append([app.key(" ", quiet=0.02 + 0.07 * (number % 5))[0] for number in range(rounds)])
            app.key("~", quiet=1)
    return times


def run(folder, options):
    heading("Simulation, against 1.0.0's time for 10,000 fights")
    old, new = _release(folder.path / "release"), Version(ROOT, folder.path / "simulated")
    random, verdicts = Random(options.seed), []
    for game in (each for each in options.games if each in games.BOOKS):
        pairs, designs = [], []
        for number in range(FIGHTS):
            name, (lines, kinds) = f"{game} {number}", _random_fight(game, random)
            for version in (old, new):
                version.run("new", name, "--game", game)
                version.run("do", name, *lines)
            before, after = (each.run("simulate", name, "--seed", options.seed)[0] for each in (old, new))
            pairs.append((after, before))
            foes = ("--foes", ",".join(kinds)) if number % 2 else ()
            designs.append((new.run("design", name, *foes, "--seed", options.seed)[0], before))
            verdicts.append(_first_verdict(new.home, name))
        for what, each, target in (("10,000 fights", pairs, 0.4), ("a design", designs, 1)):
            report(f"{game}: {what}, in all", *map(sum, zip(*each, strict=True)), target)
            report(f"{game}: {what}, at worst", *max(each, key=lambda pair: pair[0] / pair[1]), target)
    heading("Simulation on screen")
    with timing.bare(new.home).warm() as bare:
        baseline = [bare.key("x")[0] for _ in range(40)]
    report("the first verdict", verdicts, baseline, 100)
    report("the first verdict, at worst", max(verdicts), baseline, 100)
    without, with_it = _keys_with_the_chance(new.home, name, options.rounds)
    report("next turn with the party's chance on, against off", with_it, without, 1.1)
