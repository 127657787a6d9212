"""Random input for one part of dreamtrack. Anything but a refusal is a finding, printed with its seed."""

import json
import sys
import tempfile
import time
import traceback
from collections import deque
from contextlib import suppress
from functools import partial
from random import Random
from unittest import mock

from scripts import fuzz_files, fuzz_games
from scripts.chance_play import random_line
from scripts.open_table import OpenTable
from scripts.phones import play_by_chance
from tracker import games
from tracker.analysis.simulation.job import POLICIES, Manner
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.language.completion import complete
from tracker.model import dice
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.play.creating import create_demo
from tracker.play.designing import trials_of
from tracker.play.open_fight import OpenFight
from tracker.play.simulating import job_of
from tracker.players.fights import public_fight
from tracker.rules.rolls import read_typed, roll_of
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.ui.kit.draw import line_width
from tracker.ui.navigation import Navigator
from tracker.views.fight_json import fight_json

ODD = [
    '"',
    "=",
    ",",
    "*",
    "@",
    "-",
    "+",
    ".",
    " ",
    "²",
    "٣",
    "\x1b",
    "\ud800",
    "竜",
    "{",
    "%",
    "force",
    "0",
    "9" * 30,
    "d",
]
JUNK = [None, True, -1, 0, 7, 10**12, 1.5, "", "x", "d0", [], {}, [1], {"1": 1}]
# Import, export and saving elsewhere are left out: they would write wherever the keys happened to point.
# So is sharing, which would listen on the network.
KEYS = [*"abcdefghjklmnprstuvwxyzABCDEFGHIKLMNPQRSTUVXYZ^$123456789+-=.,:/?%*[]<>! ", *"11223345a"]
KEYS = [key if key != " " else "space" for key in KEYS] + [
    "tab",
    "up",
    "down",
    "left",
    "right",
    "backspace",
    "delete",
    "ctrl+p",
    "end",
]
KEYS += ["enter", "escape"] * 8


def _demo_fight(random, folder):
    return OpenFight(
        folder, create_demo(folder, games.load(random.choice(games.KEYS)), random.randrange(100))
    )


def _mutated(random, text):
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice([*ODD, ""]) + text[at + random.randint(0, 2) :]
    return text


def commands(random, folder):
    opened = _demo_fight(random, folder)
    for _ in range(300):
        line = random_line(random, opened)
        line = _mutated(random, line) if random.random() < 0.4 else line
        if random.random() < 0.1:
            line += " force"
        with suppress(Refusal):
            complete(line[: random.randint(0, len(line))], opened.args())
        with suppress(Refusal):
            opened.submit(line, GM, opened.seen())
        yield line
        public_fight(opened)
        assert not opened.unsaved and fight_json(OpenFight(folder, opened.file.path)) == fight_json(opened)


def simulations(random, folder):
    """Whatever state play has come to, it can be played out."""
    opened = _demo_fight(random, folder)
    names = [entry.name for entry in opened.library.entries("foe", "character")] or ["Imp"]
    for _ in range(80):
        line = f'add "{random.choice(names)}"' if random.random() < 0.1 else random_line(random, opened)
        yield line
        with suppress(Refusal):
            opened.submit(line, GM, opened.seen())
            manner = Manner(random.choice(POLICIES), random.random() < 0.5)
            tally = SimulatedFight(job_of(opened, manner)).run(line, 4)
            assert tally.wins + tally.stalemates <= tally.runs == sum(tally.rounds.values())
            trials = trials_of(opened, 1)
            if trials.foes:
                SimulatedFight(trials.job(((random.choice(list(trials.foes)), 2),))).run(line, 2)


def dice_expressions(random, _):
    for _ in range(2000):
        text = _mutated(random, random.choice(("2d6+3", "d20", "1d6-1d4+str", "100d1000", "=17", "6+5")))
        yield text
        with suppress(Refusal):
            parsed = dice.parse_dice(text, ("str",))
            assert len(parsed.dice) <= 100 and all(1 <= abs(sides) <= 1000 for sides in parsed.dice)
        with suppress(Refusal):
            assert 2 <= sum(read_typed(text, roll_of("roll", "2d6+1"))) <= 12


def _spoil(random, value):
    """Change or drop one value somewhere inside."""
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and random.random() < 0.9:
        return f"{key}/" + _spoil(random, value[key])
    if random.random() < 0.3:
        del value[key]
        return f"{key} dropped"
    value[key] = random.choice(JUNK)
    return f"{key} = {value[key]!r}"


def _unreported(folder):
    for report in folder.path.glob("reports/*"):
        raise AssertionError(report.read_text())


def saves(random, folder):
    opened = _demo_fight(random, folder)
    for _ in range(25):
        with suppress(Refusal):
            opened.submit(random_line(random, opened), GM, opened.seen())
    good = opened.file.path.read_bytes()
    for _ in range(60):
        tables = json.loads(good)
        yield _spoil(random, tables)
        opened.file.path.write_text(json.dumps(tables))
        with suppress(Refusal):
            stack = Navigator(folder)
            stack.open_fight(opened.file.path)
            fight_json(stack.opened)
            public_fight(stack.opened)
            for key in ("enter", "space", "u", "u", "U", "a", "enter", "enter", "u", "u", "u", "tab"):
                stack.frame(80, 24)
                stack.odds.start_work()
                stack.press(key)
        _unreported(folder)


def keys(random, folder):
    stack, size = Navigator(folder), random.choice(((80, 24), (120, 40), (50, 16), (200, 50)))
    stack.open_fight(_demo_fight(random, folder).file.path)
    waiting = deque()
    for _ in range(600):
        is_in_fight = not waiting and stack.opened and len(stack.screens) == 1
        key = random.choice("oiiiii" if is_in_fight and random.random() < 0.02 else KEYS)
        yield key
        waiting.append(partial(stack.press, key))
        if random.random() < 0.3:
            continue
        stack.take_together(waiting, lambda: None)
        if stack.finished:
            return
        if isinstance(stack.opened, OpenFight) and stack.opened.file.path.exists():
            assert not stack.opened.unsaved and not stack.opened.file.changed()
            assert FightFile(stack.opened.file.path).load().past.depth == stack.opened.state.past.depth
        assert [line_width(line) for line in stack.frame(*size)] == [size[0]] * size[1]
        stack.odds.start_work()
        _unreported(folder)


def phones(random, folder):
    """Players tap, and now and then send nonsense, while the GM presses keys and types lines."""
    stack = Navigator(folder)
    stack.open_fight(_demo_fight(random, folder).file.path)
    with OpenTable(stack) as table, mock.patch("tracker.web.limits.Allowance.spend"):
        table.run(stack.start_sharing)
        players = [who.name for who in stack.opened.fight.roster if who.side == "pc"]
        seated = [table.seat(name, random.random() < 0.5) for name in players]
        for _ in range(120):
            if stack.opened is None:  # The keys have left a fight that had ended.
                return
            phone, chance = random.choice(seated), random.random()
            if chance < 0.3:
                line = random.choice((random_line(random, stack.opened), "next", "dice players"))
                yield line
                with suppress(Refusal):
                    table.run(partial(stack.opened.submit, line, GM, stack.opened.seen()))
            elif chance < 0.45:
                yield (key := random.choice(("y", "y", "y", "n", "enter", "a", "1", "escape")))
                table.run(partial(stack.press, key))
            elif chance < 0.6:
                answer = {"names": [random.choice(players)], "way": "", "number": 1}
                body = {"text": "attack", "moment": phone.snapshot.get("moment", ""), "answers": [answer]}
                yield _spoil(random, body)
                path = random.choice(("/act", "/act", "/answer", "/offer", "/seat"))
                assert (
                    phone.request(
                        "POST", path, _mutated(random, json.dumps(body)).encode(errors="replace")
                    ).status
                    < 500
                )
                assert phone.request("POST", path, json.dumps(body)).status < 500
            else:
                yield [reply.body for reply in play_by_chance(random, phone)]
            table.run(partial(stack.frame, 80, 24))
            _unreported(folder)


TARGETS = {
    "commands": commands,
    "dice": dice_expressions,
    "saves": saves,
    "simulations": simulations,
    "keys": keys,
    "phones": phones,
    "imports": fuzz_files.imports,
    "backups": fuzz_files.backups,
    "formulas": fuzz_games.formulas,
    "games": fuzz_games.game_files,
}


def try_seed(target, seed):
    """How many inputs were tried. A finding is raised, with the inputs that led to it."""
    inputs = []
    with tempfile.TemporaryDirectory() as directory:
        try:
            for each in TARGETS[target](Random(seed), DataFolder(directory)):
                inputs.append(each)
        except Exception as finding:
            finding.add_note(f"{target}, seed {seed}, after {inputs[-6:]!r}")
            raise
    return len(inputs)


def main(target, seconds, seed="0"):
    deadline, seed, tried, found = time.monotonic() + float(seconds), int(seed), 0, set()
    while time.monotonic() < deadline:
        try:
            tried += try_seed(target, seed)
        except Exception as finding:
            text = "".join(traceback.format_exception(finding)).splitlines()
            if text[-2][:60] not in found:
                found.add(text[-2][:60])
                print(*text[-8:], "", sep="\n", flush=True)
        seed += 1
    print(f"{target}: {tried:,} inputs, {len(found)} findings")
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
