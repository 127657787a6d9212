"""An action that is run again later is the same deed by the same people."""

import msgspec
import pytest

from tracker import games
from tracker.library.contents import Contents
from tracker.model.action import Action, Pending
from tracker.model.errors import Refusal
from tracker.play.engine import Engine
from tracker.rules.fight import Fight
from tracker.rules.state import State


class Play:
    def __init__(self, game, *lines):
        game = games.load(game)
        self.engine, self.state = Engine(Contents(game), lambda _: None), State(Fight.new(game))
        self.do(*lines)

    def do(self, *lines):
        for line in lines:
            self.state = self.engine.execute(self.state, None, line).state

    def record(self, line):
        """The line's action as a save holds it. The line is then undone."""
        self.do(line)
        action = msgspec.json.decode(msgspec.json.encode(self.state.past.last.action), type=Action)
        self.do("undo")
        return action

    def again(self, action):
        outcome = self.engine.advance(self.state, Pending(action))
        assert outcome.question is None
        self.state = outcome.state
        return "\n".join(f"{line.head} {line.working}" for line in outcome.lines)

    def lost(self, name):
        return next(who for who in self.state.fight.roster if who.name == name).taken


@pytest.fixture
def mill():
    return Play(
        "dreamscape",
        "add Brann pc acu=4 init=9",
        "weapon Brann Sword damage=1d6",
        "add Mira pc init=8",
        "add 3 Goblin str=20 init=1",
        "start",
    )


def test_the_actor_stays_after_the_turn_has_passed(mill):
    action = mill.record("attack gob1 defend=none dice=15,4")
    mill.do("next")
    assert "Brann's Sword hits Goblin 1" in mill.again(action)


def test_the_weapon_stays_after_another_was_used(game):
    play = Play(game, "add A pc init=9", "weapon A Sword", "add B init=1", "set B defend=best", "start")
    action = play.record("attack B bonus=30")
    play.do("weapon A Axe", "attack B with=Axe bonus=-30", "rest all")
    said = play.again(action)
    assert "Sword" in said and "Axe" not in said


def test_targets_stay_through_renaming_and_namesakes(mill):
    action = mill.record("damage gob* 3")
    mill.do("set gob1 name=Snag", "add Goblin init=0")
    mill.again(action)
    assert [mill.lost(name) for name in ("Snag", "Goblin 2", "Goblin 4")] == [3, 3, 0]


def test_each_roll_keeps_its_step_when_the_defence_changes(mill):
    mill.do("set gob1 defend=evade")
    action = mill.record("attack gob1 dice=13,5,1,3")
    mill.do("set gob1 defend=none")
    assert "damage d6[3]" in mill.again(action)


def test_each_target_keeps_their_rolls_when_one_drops_out_or_the_order_changes(mill):
    action = mill.record("attack gob* defend=none dice=19,1,18,5")
    mill.do("move gob3 first", "flee gob1")
    mill.again(action)
    assert [mill.lost(f"Goblin {n}") for n in (1, 2, 3)] == [0, 0, 5]


def test_a_spell_stays_when_its_short_name_comes_to_mean_another(mill):
    mill.do("spell Brann Fireball cost=9")
    action = mill.record("cast fire")
    mill.do("spell Brann Fire cost=9")
    assert "starts Fireball" in mill.again(action)


def test_someone_added_is_the_same_person_with_the_same_sheet(mill):
    mill.do("add Imp init=0")
    adding = mill.record("add Ogre init=0")
    mill.again(adding)
    wounding = mill.record("damage Ogre 4")
    mill.do("undo 2")
    mill.engine.library._set("creature:ogre", None)
    mill.again(adding)
    mill.again(wounding)
    ogre = mill.state.fight.roster[-1]
    assert (ogre.name, ogre.id, ogre.stats["str"], ogre.taken) == ("Ogre", 7, 12, 4)


@pytest.mark.parametrize(
    ("line", "since", "says"),
    [
        ("damage gob1 1", "remove gob1", "Goblin 1 is not in the fight"),
        ("attack gob1 dice=1", "discard Brann Sword", "Sword is no longer there"),
        ("attack gob1 dice=1", "remove Brann", "Brann is not in the fight"),
        ("hold", "next", "not Brann's turn"),
        ("tag Mira marked until=end:gob1", "remove gob1", "Goblin 1 is not in the fight"),
    ],
)
def test_what_can_no_longer_be_done_is_refused_and_never_done_by_someone_else(mill, line, since, says):
    action = mill.record(line)
    mill.do(since)
    with pytest.raises(Refusal, match=says):
        mill.again(action)
