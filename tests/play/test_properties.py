import json
import re
import shutil
import tempfile
from random import Random

import msgspec
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from scripts.chance_play import random_line
from tracker import games
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.play.creating import create, create_demo
from tracker.play.history.replay import CORRECTIONS
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder
from tracker.views.fight_json import fight_json


def snapshot(opened):
    return opened.fight.scene, opened.fight.combatants, opened.state.pending


def but_for_ids(state):
    """Each newcomer and piece of gear gets an id that no other has, in a replay or anywhere else."""
    return json.loads(re.sub(rb"[0-9a-f]{8,}", b"", msgspec.json.encode(state)))


class Play(RuleBasedStateMachine):
    game, corrects = "", False

    def __init__(self):
        super().__init__()
        self.home = DataFolder(tempfile.mkdtemp())
        self.opened = OpenFight(self.home, create_demo(self.home, games.load(self.game), seed=1))

    @rule(seed=st.integers(0, 10**6))
    def act(self, seed):
        random, opened = Random(seed), self.opened
        for _ in range(4):
            line, before, saved = random_line(random, opened), opened.state, opened.file.path.read_bytes()
            if line.startswith(CORRECTIONS) and not self.corrects:
                continue
            allowances = {who.id: who.stats.get("allowance", 99) for who in opened.fight.roster}
            try:
                opened.submit(line, GM, opened.seen())
            except Refusal:
                assert opened.state is before and opened.file.path.read_bytes() == saved
                continue
            if line.startswith(("invest", "cast")):
                for who in opened.fight.roster:
                    assert who.spent - before.fight.combatants[who.id].spent <= allowances[who.id]
            if line.startswith(("cast", "mod")):
                self._check_complexity(before.fight)

    def _check_complexity(self, before):
        def used(who):
            return sum(item.stats["complexity"] for item in who.owned("active spell"))

        for who in filter(used, self.opened.fight.roster):
            assert used(who) <= max(who.stats["cog"], used(before.combatants[who.id]))

    @invariant()
    def tracks_stay_in_range(self):
        for who in fight_json(self.opened)["combatants"]:
            assert all(0 <= track["now"] <= track["max"] for track in who["tracks"].values())

    @invariant()
    def reopening_gives_the_same_state(self):
        again = OpenFight(self.home, self.opened.file.path)
        assert (snapshot(again), fight_json(again)) == (snapshot(self.opened), fight_json(self.opened))

    def teardown(self):
        opened = self.opened
        if opened.question:
            opened.submit("cancel", GM, opened.seen())
        opened.submit("memo The end", GM, opened.seen())
        end, depth = snapshot(opened), 9999
        elsewhere = DataFolder(self.home.path / "elsewhere")
        replay = OpenFight(
            elsewhere, create(elsewhere, "Replay", opened.game, seed=2, script="memo A demo too", demo=True)
        )
        replay.submit("undo", GM, replay.seen())
        empty = snapshot(replay)
        commands = [played.command for _, played, _ in opened.log()][::-1]
        # After a correction, a line can be for someone whose turn it no longer is.
        if not any(command.startswith(CORRECTIONS) for command in commands):
            for command in commands:
                replay.submit(command, GM, replay.seen())
                assert replay.question is None, command
            assert but_for_ids(snapshot(replay)) == but_for_ids(end)
        opened.submit(f"undo {depth}", GM, opened.seen())
        assert snapshot(opened) == empty
        opened.submit(f"redo {depth}", GM, opened.seen())
        assert snapshot(opened) == end
        shutil.rmtree(self.home.path)


@pytest.mark.parametrize("corrects", [False, True])
@pytest.mark.parametrize("game", (*games.BOOKS, "d20"))
def test_any_run_of_commands(game, corrects):
    machine = type("Machine", (Play,), {"game": game, "corrects": corrects})
    run_state_machine_as_test(
        machine, settings=settings(phases=[Phase.generate], max_examples=20, stateful_step_count=25)
    )
