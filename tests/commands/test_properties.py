import shutil
import tempfile
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from scripts.chance_play import random_line
from tracker import games
from tracker.commands.reports import fight_json
from tracker.commands.session import Session, create, create_demo
from tracker.core.errors import Refusal
from tracker.storage.home import Home


def snapshot(session):
    return session.fight.scene, session.fight.combatants, session.state.pending


class Play(RuleBasedStateMachine):
    game = ""

    def __init__(self):
        super().__init__()
        self.home = Home(tempfile.mkdtemp())
        self.session = Session(self.home, create_demo(self.home, games.load(self.game), seed=1))

    @rule(seed=st.integers(0, 10**6))
    def act(self, seed):
        random, session = Random(seed), self.session
        for _ in range(4):
            line, before, saved = random_line(random, session), session.state, session.file.path.read_bytes()
            allowances = {who.id: who.stats.get("allowance", 99) for who in session.fight.roster}
            try:
                session.run(line)
            except Refusal:
                assert session.state is before and session.file.path.read_bytes() == saved
                continue
            if line.startswith(("invest", "cast")):
                for who in session.fight.roster:
                    assert who.spent - before.fight.combatants[who.id].spent <= allowances[who.id]
            if line.startswith(("cast", "mod")):
                self._check_complexity(before.fight)

    def _check_complexity(self, before):
        def used(who):
            return sum(item.stats["complexity"] for item in who.owned("active spell"))

        for who in self.session.fight.roster:
            assert used(who) <= max(who.stats["cog"], used(before.combatants[who.id]))

    @invariant()
    def tracks_stay_in_range(self):
        for who in fight_json(self.session)["combatants"]:
            assert all(0 <= track["now"] <= track["max"] for track in who["tracks"].values())

    @invariant()
    def reopening_gives_the_same_state(self):
        again = Session(self.home, self.session.file.path)
        assert (snapshot(again), fight_json(again)) == (snapshot(self.session), fight_json(self.session))

    def teardown(self):
        session = self.session
        if session.question:
            session.run("cancel")
        session.run("memo The end")
        end, depth = snapshot(session), session.state.past.depth
        elsewhere = Home(self.home.folder / "elsewhere")
        replay = Session(elsewhere, create(elsewhere, "Replay", session.game, seed=2))
        empty = snapshot(replay)
        for _, entry, _ in reversed(list(session.entries())):
            replay.run(entry.command)
            assert replay.question is None, entry.command
        assert snapshot(replay) == end
        session.run(f"undo {depth}")
        assert snapshot(session) == empty
        session.run(f"redo {depth}")
        assert snapshot(session) == end
        shutil.rmtree(self.home.folder)


@pytest.mark.parametrize("game", games.KEYS)
def test_any_run_of_commands(game):
    machine = type("Machine", (Play,), {"game": game})
    run_state_machine_as_test(machine, settings=settings(max_examples=25, stateful_step_count=25))
