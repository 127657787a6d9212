"""Files are rolled back, forked, renamed and removed between actions. No acknowledged action may be lost."""

import os
import re
import shutil
from random import Random

import pytest

from tracker import games
from tracker.library import editing
from tracker.library.service import Library
from tracker.library.versions import LibraryChooser
from tracker.model.action import GM
from tracker.model.errors import Undecided
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.names import name_of
from tracker.storage.safe_file import Damaged

GAME = games.load("dreamscape")
SEEDS = range(int(os.environ.get("MISHAPS", "6")))


class Laptop:
    """Each action is a memo with a number of its own, so that it can be looked for afterwards."""

    def __init__(self, random, tmp_path):
        self.random, self.spare, self.folder = random, tmp_path / "other laptop", DataFolder()
        self.acknowledged, self.count, self.old, self.window = set(), 0, [], None
        for name in ("Mill", "Forge"):
            create(self.folder, name, GAME, script="add Goblin")

    def memo(self, opened):
        self.count += 1
        opened.submit(f"memo m{self.count}", GM, opened.seen())
        assert not opened.unsaved
        return f"m{self.count}"

    def settle(self, work):
        """As a GM would: take any way that is offered, and try again."""
        for _ in range(5):
            try:
                return work()
            except Undecided as question:
                self.random.choice(question.resolutions).take()
        raise AssertionError("It is still undecided.")

    def act(self, path):
        if self.window is None or self.random.random() < 0.4:
            self.window = OpenFight(self.folder, path)
        for _ in range(self.random.choice((1, 2, 60))):
            self.acknowledged.add(self.settle(lambda: self.memo(self.window)))
            if self.random.random() < 0.3:
                self.old.append((self.window.path, self.window.path.read_bytes()))

    def played_elsewhere(self, path):
        """Syncing brings the other laptop's new history files, and a main file that we place."""
        shutil.rmtree(self.spare, ignore_errors=True)
        shutil.copytree(self.folder.path, self.spare)
        opened = OpenFight(DataFolder(self.spare), self.spare / "saves" / path.name)
        self.acknowledged.update(self.memo(opened) for _ in range(3))
        for segment in opened.file.folder.glob("history-*"):
            shutil.copy(segment, path.with_suffix(".d"))
        return opened.path.read_bytes()

    def mishap(self, path):
        random, kind = self.random, self.random.randrange(7)
        earlier = [content for where, content in self.old if where == path]
        if kind == 0 and earlier:
            path.write_bytes(random.choice(earlier))
        elif kind in (1, 2):
            theirs = self.played_elsewhere(path)
            self.acknowledged.add(self.memo(OpenFight(self.folder, path)))
            (path if kind == 1 else path.with_name(f"{path.stem} (conflict {self.count}).json")).write_bytes(
                theirs
            )
        elif kind == 3:
            path.rename(path.with_name(f"Moved {self.count}.json"))
        elif kind == 4:
            self.folder.rename(path, f"Renamed {self.count}")
        elif kind == 5:
            self.folder.delete(path)
            if random.random() < 0.5:
                create(self.folder, name_of(path), games.load("two-selves"))
        else:
            path.unlink()

    def open_everything(self):
        """What a GM does on finding something amiss, with only what the app offers."""
        for path in self.folder.lost():
            FightFile(path).recover()
        while self.folder.deleted():
            self.folder.restore()
        for path in sorted(self.folder.paths(), key=lambda path: len(path.name)):
            if path.exists():
                opened = OpenFight(self.folder, path)
                self.acknowledged.add(self.settle(lambda opened=opened: self.memo(opened)))

    def reachable(self):
        logs = (
            played.command
            for path in self.folder.paths()
            for _, played, _ in OpenFight(self.folder, path).log()
        )
        return set(re.findall(r"m[0-9]+", " ".join(logs)))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_acknowledged_action_can_still_be_reached(seed, tmp_path):
    laptop = Laptop(Random(seed), tmp_path)
    for _ in range(10):
        laptop.act(laptop.random.choice(laptop.folder.paths()))
        laptop.mishap(laptop.random.choice([laptop.window.path, laptop.random.choice(laptop.folder.paths())]))
        if laptop.random.random() < 0.6:
            laptop.acknowledged.add(laptop.settle(lambda: laptop.memo(laptop.window)))
        laptop.open_everything()
        assert laptop.acknowledged - laptop.reachable() == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_acknowledged_library_change_can_still_be_reached(seed, tmp_path):
    random, folder, made, old = Random(seed), DataFolder(), set(), []
    library = Library(folder, GAME)
    path = library.file.path

    def add(library, name):
        for _ in range(5):
            try:
                editing.add(library, editing.blank(library.refresh(), "foe", name))
                return made.add(name)
            except Undecided as question:
                random.choice(question.resolutions).take()
            except Damaged:
                library.file.recover()
        raise AssertionError("It is still undecided.")

    for step in range(25):
        library = random.choice((library, Library(folder, GAME)))
        add(library, f"Foe {step}")
        old.append(path.read_bytes())
        kind = random.randrange(5)
        if kind == 0:
            path.write_bytes(random.choice(old))
        elif kind == 1:
            path.unlink()
        elif kind in (2, 3):
            other = Library(DataFolder(shutil.copytree(folder.path, tmp_path / str(step))), GAME)
            add(other, f"Theirs {step}")
            add(library, f"Ours {step}")
            (path if kind == 2 else path.with_name(f"dreamscape {step}.json")).write_bytes(
                other.file.path.read_bytes()
            )
    add(library, "Last")
    found = {entry.name for entry in library.entries()}
    for number in range(len(LibraryChooser(library).set_aside())):
        resolutions = LibraryChooser(library).set_aside()
        resolutions[2 * number].take()
        found |= {entry.name for entry in library.refresh().entries()}
    assert made - found == set()
