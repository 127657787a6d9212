"""Making a new fight."""

import os
from pathlib import Path

from msgspec.structs import replace

from tracker import games
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.play.engine import Engine
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile


def create(
    folder: DataFolder, name: str, game: Rules, seed: int | None = None, script: str = "", demo: bool = False
) -> Path:
    """Make a fight, set up by the lines of `script`. Nothing is written unless they all work."""
    state = State(Fight.new(game), seed=int.from_bytes(os.urandom(6)) if seed is None else seed)
    state = replace(state, demo=int(demo))
    engine, question = Engine(Library(folder, game), lambda _: None), None
    for line in script.splitlines():
        outcome = engine.execute(state, question, line)
        state, question = outcome.state, outcome.question
    return folder.create(name, replace(state, demo=state.past.depth if demo else 0))


def create_demo(folder: DataFolder, game: Rules, seed: int | None = None) -> Path:
    """A demo that nobody has played yet is used again. One that was played is never replaced."""
    script = games.demo_script(game)
    title = script.partition("\n")[0].removeprefix("# ")
    for path in folder.paths():
        file = FightFile(path)
        if file.name.startswith(title) and seed is None:
            try:
                if file.load().demo and file.revision == 1:
                    return path
            except Refusal:
                continue
    return create(folder, folder.free_name(title), game, seed, script, demo=True)
