"""The fuzzer's targets that spoil files: spreadsheets and cards to import, and backups to unpack."""

import io
import zipfile
from contextlib import redirect_stdout, suppress
from pathlib import Path

from tracker import games
from tracker.library.backup.archive import write_backup
from tracker.library.backup.unpacking import unpack
from tracker.library.service import Library
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.shell.cli import main
from tracker.storage.data_folder import DataFolder

EXAMPLES = Path(__file__).parent.parent / "examples"
PIECES = (b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b"=", b"[", b"]", b"-", b"9" * 20, b"d", b"")
NAMES = (
    "../out.json",
    "/out.json",
    "saves/../../out.json",
    "saves/a/b.json",
    "saves\\x.json",
    "library/x.json",
)


def _spoiled(random, data):
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(data))
        data = data[:at] + random.choice(PIECES) + data[at + random.choice((0, 1, 2, 30)) :]
    return data


def imports(random, folder):
    """Whatever is taken in, the library still opens."""
    example = random.choice(sorted(EXAMPLES.iterdir()))
    path = folder.path / f"spoiled{example.suffix}"
    for _ in range(25):
        path.write_bytes(data := _spoiled(random, example.read_bytes()))
        yield data[:40]
        arguments = [
            "library",
            "import",
            str(path),
            "--game",
            example.stem,
            "--replace",
            "--home",
            str(folder.path),
        ]
        with suppress(Refusal), redirect_stdout(io.StringIO()):
            main(arguments, standalone_mode=False)
        assert Library(folder, games.load(example.stem)).entries("foe")


def _repacked(random, good):
    """A sound archive, with one member spoiled, renamed or left out."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(good)) as source, zipfile.ZipFile(packed, "w") as target:
        unlucky, mishap = random.choice(source.namelist()), random.choice(("spoil", "rename", "drop"))
        for name in source.namelist():
            data = source.read(name)
            if name != unlucky:
                target.writestr(name, data)
            elif mishap == "spoil":
                target.writestr(name, _spoiled(random, data))
            elif mishap == "rename":
                target.writestr(random.choice(NAMES), data)
    return packed.getvalue()


def backups(random, folder):
    """A refused one leaves nothing, an accepted one leaves fights that open, and neither writes outside."""
    source, archive = DataFolder(folder.path / "source"), folder.path / "backup.zip"
    game = games.load(random.choice(games.KEYS))
    path = create(source, "Raid", game, 1, "add Ann pc\nadd 2 Goblin\nstart\n" + "next\n" * 80)
    opened = OpenFight(source, path)
    opened.submit("end", GM, opened.seen())
    write_backup(source, archive)
    good = archive.read_bytes()
    for number in range(20):
        archive.write_bytes(random.choice((_spoiled, _repacked))(random, good))
        target = DataFolder(folder.path / "laptops" / str(number) / "data")
        yield number
        try:
            unpack(target, archive)
        except Refusal:
            assert not list(target.path.rglob("*.json"))
        for each in target.paths():
            assert OpenFight(target, each).fight.roster
        assert not list(folder.path.rglob("out.json"))
