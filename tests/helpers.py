"""Using dreamtrack by shell commands. keys.py uses it by keys, and table.py runs its rules in memory."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from tests.keys import Keys as Keys
from tests.keys import split_keys as split_keys
from tracker import games
from tracker.shell import cli
from tracker.storage.data_folder import DataFolder

ROOT = Path(__file__).parent.parent


class Result(NamedTuple):
    code: int
    out: str
    err: str


def attempt(*arguments, stdin=b""):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["dreamtrack", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin)))),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            cli.run()
        except SystemExit as exit:
            code = exit.code
    return Result(code, out.getvalue(), err.getvalue())


def shell(*arguments, stdin=b""):
    result = attempt(*arguments, stdin=stdin)
    assert result.code == 0, result.err
    return result.out


def shell_json(*arguments):
    return json.loads(shell(*arguments, "--json"))


def refusal(*arguments, stdin=b""):
    result = attempt(*arguments, stdin=stdin)
    assert result.code == 1, result
    assert len(result.err.strip().splitlines()) == 1
    return result.err


def library(game):
    return {card["name"]: card for card in shell_json("library", "list", "--game", game)}


def block_saves(path):
    """Nothing can be added to a file that ends so, and that folder keeps a new one from being written."""
    path.write_bytes(path.read_bytes() + b"\n")
    (path.with_suffix(".d") / "writing").mkdir()


class Saved:
    """A fight that exists, by its name."""

    def __init__(self, name):
        self.name = name

    @property
    def path(self):
        return DataFolder().find(self.name)

    def do(self, *lines):
        return shell("do", self.name, *lines)

    def refuses(self, line):
        before = self.path.read_bytes()
        message = refusal("do", self.name, line)
        assert self.path.read_bytes() == before
        return message

    @property
    def json(self):
        return shell_json("show", self.name)

    @property
    def state(self):
        """Everything but the name."""
        return {key: value for key, value in self.json.items() if key != "name"}

    @property
    def players(self):
        return shell_json("show", self.name, "--players")

    @property
    def log(self):
        return shell("log", self.name)

    @property
    def order(self):
        return [who["name"] for who in self.json["combatants"]]

    @property
    def turn(self):
        state = self.json
        return state["round"], state["turn"]

    def who(self, name):
        return next(who for who in self.json["combatants"] if who["name"] == name)

    def now(self, name, track=None):
        tracks = self.who(name)["tracks"]
        return tracks[track or next(iter(tracks))]["now"]

    def tags(self, name):
        return [tag["name"] for tag in self.who(name)["tags"]]

    def odds(self, line):
        return shell_json("odds", self.name, line)


class Fight(Saved):
    """A new fight, set up by some lines."""

    def __init__(self, game, *lines, name="Test", seed=1):
        self.name, self.game = name, game
        shell("new", name, "--game", game, "--seed", seed)
        if lines:
            self.do(*lines)

    @classmethod
    def demo(cls, game, name="Test", seed=1):
        script = games.demo_script(games.load(game))
        return cls(game, *script.splitlines(), name=name, seed=seed)
