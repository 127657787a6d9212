"""A campaign of 200 fights: the party's screen, ending a fight, the chronicle and a backup."""

from collections import defaultdict
from random import Random

from benchmarks import processes, timing
from benchmarks.timing import heading, report
from tracker import games
from tracker.library import editing
from tracker.model.action import GM
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder

SIZES = (5, 200)


def _play(folder, name, random, finish):
    opened = OpenFight(folder, create(folder, name, games.load("dreamscape"), 1, 'encounter "Goblin Raid"'))
    lines = ["start", "set all defend=best"]
    for _ in range(15):
        lines += [f"damage @{random.randint(1, 9)} {random.randint(1, 3)}", "next"]
    lines += [
        f"give pcs coin {random.randint(1, 40)}",
        f"set @{random.randint(1, 4)} points={random.randint(1, 99)}",
    ]
    for line in [*lines, "end"] if finish else lines:
        opened.submit(line, GM, opened.seen())
    if finish:
        editing.rest_entry(opened.library, editing.find_party(opened.library, "Wayfarers"))


def _on_screen(folder, times):
    with timing.tracker(folder.path, "open", "Tonight").warm() as app:
        times["end, the first time after launch"].append(app.key("E")[0])
        for _ in range(3):
            app.key("u")
            times["end"].append(app.key("E")[0])
        app.key("\x1b[B")
        times["leave a line behind"].append(app.key(" ")[0])
        for key in ("u", "u", "o", "P"):
            app.key(key)
        times["open the party's screen"].append(app.key("1")[0])
        for key in "^11":
            app.key(key)
        times["a level, on the party's screen"].append(app.key("1")[0])
        app.key("u")
        times["open the chronicle"].append(app.key("Y")[0])


def _in_the_shell(folder, times):
    game = ("--game", "dreamscape")
    times["`do … end`"].append(processes.shell(folder, "do", "Tonight", "end"))
    processes.shell(folder, "do", "Tonight", "undo")
    times["`chronicle`"].append(processes.shell(folder, "chronicle", "Wayfarers", *game))
    times["`party … give`"].append(processes.shell(folder, "party", "Wayfarers", "give pcs coin", *game))
    archive = folder.path.with_suffix(".zip")
    times["`backup`"].append(processes.shell(folder, "backup", archive, "--replace"))
    times["`unpack`, where all is there"].append(processes.shell(folder, "unpack", archive))


def run(outer, options):
    for size in SIZES:
        heading(f"A campaign of {size} fights")
        folder, random = DataFolder(outer.path / f"campaign-{size}"), Random(options.seed)
        for number in range(size):
            _play(folder, f"Fight {number}", random, finish=True)
        _play(folder, "Tonight", random, finish=False)
        keys, commands, key_base, launch_base = defaultdict(list), defaultdict(list), [], []
        for _ in range(max(3, options.rounds // 6)):
            with timing.bare(folder.path) as bare:
                launch_base.append(bare.launch)
                key_base += [bare.warm().key("x")[0], *(bare.key("x")[0] for _ in range(19))]
            _on_screen(folder, keys)
            _in_the_shell(folder, commands)
        for what, each in keys.items():
            report(what, each, key_base, 10)
        for what, each in commands.items():
            report(what, each, launch_base, None)
