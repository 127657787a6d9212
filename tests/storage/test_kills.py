"""Killing the process in the middle of the writes that touch more than one file."""

import os
import shutil
import subprocess
import time
from random import Random

from scripts.terminal import DREAMTRACK
from tests.helpers import ROOT, Fight, Saved, library, shell

KILLS = int(os.environ.get("KILLS", "15"))
CAMPAIGN = ROOT / "tests" / "frozen" / "format-1" / "campaign"


def killed(name, lines, delay):
    """Kills `do` that long after it first speaks, and returns all that it had acknowledged."""
    with subprocess.Popen([DREAMTRACK, "do", name, *lines], stdout=subprocess.PIPE) as writer:
        said = writer.stdout.readline()
        time.sleep(delay)
        writer.kill()
        return (said + writer.stdout.read()).decode()


def lost(name):
    track = library("dreamscape")[name]["tracks"]["hp"]
    return track["max"] - track["now"]


def test_killed_during_an_end_the_wounds_are_carried_once():
    Fight("dreamscape", "add Kell pc hp.max=900000", "keep Kell", name="Making")
    random = Random(2)
    for round in range(KILLS):
        fight = Fight("dreamscape", "add Kell", "start", name=f"Fight {round}")
        before, lines = lost("Kell"), ["damage Kell 1", "end", "undo"] * 200
        said = killed(fight.name, lines, random.uniform(0, 0.04))
        wounds = fight.log.count("takes 1")
        assert lost("Kell") == before + (wounds if fight.json["ended"] else 0)
        assert wounds >= said.count("takes 1") >= 1
        if not fight.json["ended"]:
            fight.do("end")
        assert lost("Kell") == before + wounds
        shutil.rmtree(fight.path.with_suffix(".d"))
        fight.path.unlink()


def test_killed_during_a_migration_the_old_fight_and_library_are_whole(home):
    random, original = Random(3), (CAMPAIGN / "saves" / "Ended.json").read_bytes()
    for _ in range(KILLS):
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(CAMPAIGN, home)
        fight, names = Saved("Ended"), library("dreamscape").keys()
        log = fight.log
        with subprocess.Popen(
            [DREAMTRACK, "do", "Ended", "undo 3", "redo 3", "undo 3"], stdout=subprocess.PIPE
        ) as writer:
            deadline = time.monotonic() + 30
            while not list(home.glob("*/*.d/format-1*")) and time.monotonic() < deadline:
                time.sleep(0.0002)
            time.sleep(random.uniform(0, 0.008))
            writer.kill()
        if not fight.json["ended"]:
            fight.do("redo 3")
        assert (fight.log, library("dreamscape").keys(), lost("Torvald")) == (log, names, 7)
        shell("do", "Ended", "undo 3")
        assert lost("Torvald") == 0
        assert (home / "saves" / "Ended.d" / "format-1.json").read_bytes() == original
