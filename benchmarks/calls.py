"""The GM's everyday calls, by keys and from the shell. Each row of keys is that call's slowest."""

from collections import defaultdict
from statistics import median

from benchmarks import fights, processes, timing
from benchmarks.keys import TARGET
from benchmarks.timing import heading, report
from tracker.model.action import GM
from tracker.play.open_fight import OpenFight

SHELL_TARGET = 0.7
SET_UP = (
    "set all defend=best",
    "set foes resist=fire xp=25",
    "condition prone attackers.advantage",
    "rule critical double",
    "give pcs coin 5000",
    'weapon pcs Brand damage="1d8 slashing + 1d6 fire"',
    'weapon pcs Flare damage="3d6 fire" save=acu save.half recharge=5',
    "attack @5 with=Brand",
)
# The party have the labels 1 to 4, and 5 is a foe.
CALLS = {
    "an attack with an edge, of two kinds": ("a++]25", "attack @5 advantage defend.bonus=2"),
    "a weapon that calls for a save": ("a\t\t5", "attack @5 with=Flare force"),
    "a trap for the party": ("k*\r214 2d6<\r", "check pcs acu 14 2d6 half"),
    "a condition": ("t5pr\r", "tag @5 prone"),
    "surprise": ("t5su\r", "surprise @5"),
    "rolled health": ("+Goblin hp=2d6\r", "add Goblin hp=2d6"),
    "death": ("d5k\r", "kill @5"),
    "sharing XP": ("$X100\r", "split pcs xp 100"),
    "buying": ("$B1spear\r", "buy @1 Spear"),
}


def _prepared(folder, size, seed):
    name = f"calls {size}"
    opened = OpenFight(folder, fights.generate(folder, name, "dreamscape", size, seed))
    for line in SET_UP:
        opened.submit(line, GM, opened.seen())
    opened.tidy(fully=True)
    return name


def _by_keys(folder, name, rounds):
    times, baseline = defaultdict(lambda: defaultdict(list)), []
    with timing.bare(folder.path).warm() as bare, timing.tracker(folder.path, "open", name).warm() as app:
        for _ in range(rounds):
            for what, (keys, _) in CALLS.items():
                for index, key in enumerate(keys):
                    times[what][index].append(app.key(key)[0])
                app.key("u")
                assert b"Undid" in app.painted, f"{what} was not done"
                baseline.append(bare.key("x")[0])
    return {what: max(map(median, by_key.values())) for what, by_key in times.items()}, baseline


def _from_the_shell(folder, name, rounds):
    times, baseline = defaultdict(list), []
    for _ in range(rounds):
        with timing.bare(folder.path) as bare:
            baseline.append(bare.launch)
        for what, (_, line) in CALLS.items():
            times[what].append(processes.shell(folder, "do", name, line))
            processes.shell(folder, "do", name, "undo")
    return times, baseline


def run(folder, options):
    for size in ("usual", "ten times"):
        name = _prepared(folder, size, options.seed)
        heading(f"Everyday calls: {size}")
        times, baseline = _by_keys(folder, name, max(3, options.rounds // 2))
        for what, seconds in times.items():
            report(f"keys: {what}", seconds, baseline, TARGET)
        times, baseline = _from_the_shell(folder, name, 3)
        for what, each in times.items():
            report(f"`do`: {what}", each, baseline, SHELL_TARGET)
