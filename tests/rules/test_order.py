import pytest

from tests.table import Table
from tracker.games.dreamscape.spells.budgets import allowance


@pytest.fixture
def abc(game):
    return Table(game, "add A pc init=30", "add B init=20", "add C init=10", "start")


def knock_out(table, who):
    if table.game.key == "two-selves":
        table.do(f"out {who}")
    else:
        table.do(f"damage {who} 999")


def next_turns(table, count):
    turns = []
    for _ in range(count):
        assert table.do("next")
        turns.append(table.turn)
    return turns


def test_ties_go_to_the_modifier_then_players_then_the_first_added():
    table = Table(
        "dreamscape", "add A init=9", "add B init=9", "add P pc init=9", "add Q acu=5 init=9", "start"
    )
    assert table.order == ["Q", "P", "A", "B"]


def test_before_the_start(game):
    table = Table(game, "add B", "add A pc")
    assert (table.turn, table.order, table.who("A").initiative) == ((0, None), ["B", "A"], None)
    assert "start" in table.refuses("next")


@pytest.mark.parametrize(
    "line", ["remove A", "add Z init=99", "move A last", "move C first", "set B init=99"]
)
def test_the_turn_stays_with_the_same_combatant(abc, line):
    abc.do("next", line)
    assert abc.turn == (1, "B")


def test_removing_the_last_to_act_begins_one_new_round(abc):
    abc.do("next", "next", "remove C")
    assert abc.turn == (2, "A")


def test_removing_several_passes_the_turn_once(abc):
    abc.do("remove A,B")
    assert abc.turn == (1, "C")


def test_next_with_nobody_to_act(abc):
    knock_out(abc, "all")
    assert "Everyone is down" in abc.refuses("next")
    abc.do("remove all")
    assert "Nobody is in the fight" in abc.refuses("next")
    abc.do("add Z init=1", "next")
    assert abc.turn[1] == "Z"


def test_latecomers_leave_the_order_as_the_gm_set_it(abc):
    abc.do("add D init=20", "move D before B", "add E init=20", "add F init=25")
    assert abc.order == ["A", "F", "D", "B", "E", "C"]
    abc.do("move C first", "add G init=15")
    assert abc.order == ["C", "A", "F", "D", "B", "E", "G"]


def test_reinforcements_act_only_if_their_place_is_still_to_come(abc):
    abc.do("next", "add Early init=25", "add Late init=15", "add Waiting init=12 later")
    turns = next_turns(abc, 7)
    assert turns == [(1, "Late"), (1, "C"), (2, "A"), (2, "Early"), (2, "B"), (2, "Late"), (2, "Waiting")]


def test_reinforcements_roll_initiative(abc):
    assert "D rolls" in abc.do("add D", answers=[3])


def test_the_fallen_are_skipped_and_come_back_in_their_place():
    table = Table(
        "dreamscape", "add A init=3", "add B init=2", "add C init=1", "start", "damage B 99", "next"
    )
    assert table.turn == (1, "C")
    table.do("heal B 1", "next", "next")
    assert table.turn == (2, "B")


def test_something_that_is_not_a_creature(abc):
    abc.do("add Roof event init=25", "next")
    assert (abc.turn, abc.who("Roof").tracks) == ((1, "Roof"), {})
    assert "not a creature" in abc.refuses("damage Roof 3")
    assert "B takes 1" in abc.do("damage * 1")


def test_delay(abc):
    abc.do("tag A burning damage=1", "next", "next", "next")
    hurt = abc.now("A")
    abc.do("delay")
    assert (abc.order, abc.turn) == (["B", "A", "C"], (2, "B"))
    abc.do("next")
    assert (abc.turn, abc.now("A")) == ((2, "A"), hurt)
    abc.do("next")
    assert "try hold" in abc.refuses("delay")


def test_hold_and_interrupt_return_to_the_interrupted_turn(abc):
    abc.do("hold", "next", "interrupt A")
    assert abc.turn == (1, "A")
    abc.do("next")
    assert abc.turn == (1, "C")
    abc.do("next")
    assert abc.turn == (2, "A")


def test_an_interruption_that_removes_the_interrupted(abc):
    abc.do("hold", "interrupt A", "remove B")
    assert abc.turn == (1, "A")
    abc.do("next")
    assert abc.turn == (1, "C")


def test_a_held_caster_keeps_the_allowance():
    table = Table("dreamscape", "add M init=9", "spell M Zap cost=9", "add B init=1", "start", answers=[2])
    table.do("hold", "interrupt M")
    assert allowance(table.fight, table.who("M")) == 5


def test_flee_and_come_back(abc):
    abc.do("flee A,B")
    assert abc.turn == (1, "C")
    abc.do("return B", "next")
    assert abc.turn == (2, "B")


def test_a_group_shares_one_initiative(game):
    table = Table(game, "add 3 Goblin group", "add A")
    assert table.do("start", answers=[3, 4]).count("rolls") == 2
    assert len({table.who(f"Goblin {n}").initiative for n in (1, 2, 3)}) == 1


def test_grouping_in_mid_fight(abc):
    abc.do("group A,C", "add D init=30")
    assert abc.order == ["A", "C", "D", "B"]


def test_copies_are_numbered_and_numbers_are_never_reused(game):
    table = Table(game, "add Goblin", "add 2 Goblin", "remove gob3", "add Goblin")
    assert [(who.name, who.label) for who in table.fight.roster] == [
        ("Goblin", "1"),
        ("Goblin 2", "2"),
        ("Goblin 4", "4"),
    ]


def test_labels_skip_u_and_q_and_stay_unique(game):
    labels = [who.label for who in Table(game, "add 40 Goblin").fight.roster]
    assert len(set(labels)) == 40 and not {"u", "q"} & set(labels)


@pytest.mark.parametrize(
    ("lines", "turns"),
    [
        (["interrupt C", "remove A"], [(1, "B"), (1, "C"), (2, "B")]),
        (["next", "interrupt A", "remove B"], [(1, "C"), (2, "A"), (2, "C")]),
        (["move A last"], [(1, "B"), (1, "C"), (2, "B"), (2, "C"), (2, "A")]),
        (["next", "set B init=99"], [(1, "C"), (2, "B"), (2, "A")]),
        (["next", "move A last"], [(1, "C"), (2, "B"), (2, "C"), (2, "A")]),
        (["move A last", "remove B"], [(1, "C"), (2, "C"), (2, "A")]),
    ],
)
def test_changing_the_order_gives_nobody_two_turns_and_skips_nobody(abc, lines, turns):
    abc.do(*lines)
    assert next_turns(abc, len(turns)) == turns
