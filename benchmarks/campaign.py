"""A campaign of 500 fights: launch, ending a fight, correcting the first, the party and its chronicle."""

from collections import defaultdict
from random import Random

from benchmarks import processes, timing
from benchmarks.timing import heading, report
from tracker import games
from tracker.library import editing
from tracker.model.action import GM
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.rules.commands.catalogue import entry_named
from tracker.storage.data_folder import DataFolder

SIZES = (5, 500)


def _play(folder, name, random, finish, is_milestone=False):
    opened = OpenFight(folder, create(folder, name, games.load("dreamscape"), 1, 'encounter "Goblin Raid"'))
    lines = ["start", "set all defend=best"]
    for _ in range(15):
        lines += [f"damage @{random.randint(1, 9)} {random.randint(1, 3)}", "next"]
    lines += [
        f"give pcs coin {random.randint(1, 40)}",
        f"set @{random.randint(1, 4)} points={random.randint(1, 99)}",
    ]
    if is_milestone:
        lines += [f"level @{label} str acu" for label in range(1, 5)]
        lines.append(f'weapon @{random.randint(1, 4)} "Blade of {name}"')
    for line in [*lines, "end"] if finish else lines:
        opened.submit(line, GM, opened.seen())
    opened.tidy(fully=True)  # As the app does on leaving a fight.
    if finish:
        editing.rest(opened.library, entry_named(opened.library, "party", "Wayfarers"))


def _corrections(folder, times):
    """A wound is wiped out by the next rest. Coin changes every sheet from then on."""
    changes = {
        "a wound": "insert 3 damage @1 2",
        "one's coin": "insert 3 give @1 coin 7",
        "everyone's coin": "insert 3 give pcs coin 7",
    }
    with timing.tracker(folder.path, "open", "Fight 0").warm() as app:
        app.settle(0.5)
        for what, line in changes.items():
            for key in (":", line, "\r"):
                app.key(key, quiet=0.1)
            times[f"correct the first fight: {what}"].append(app.key("y", quiet=0.1)[0])
            assert b"Inserted" in app.painted
            app.key("u", quiet=0.1)


def _on_screen(folder, times, launches):
    with timing.tracker(folder.path, "open", "Tonight").warm() as app:
        launches["launch"].append(app.launch)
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
            _play(folder, f"Fight {number}", random, finish=True, is_milestone=number % 10 == 9)
        _play(folder, "Tonight", random, finish=False)
        keys, commands, key_base, launch_base = defaultdict(list), defaultdict(list), [], []
        for _ in range(max(3, options.rounds // 6)):
            with timing.bare(folder.path) as bare:
                launch_base.append(bare.launch)
                key_base += [bare.warm().key("x")[0], *(bare.key("x")[0] for _ in range(19))]
            _corrections(folder, keys)
            _on_screen(folder, keys, commands)
            _in_the_shell(folder, commands)
        for what, each in keys.items():
            report(what, each, key_base, 10)
        for what, each in commands.items():
            report(what, each, launch_base, None)
