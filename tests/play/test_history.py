import pytest

from tests.helpers import Fight, Keys, shell
from tracker import games


def test_undo_to_the_start_and_redo_to_the_end(demo):
    demo.do("set all defend=best", *["attack @3 force", "next"] * 4)
    end, log = demo.state, demo.log
    demo.do("undo 999")
    assert demo.state == Fight(demo.game, name="Empty").state
    demo.do("redo 999")
    assert (demo.state, demo.log) == (end, log)


@pytest.mark.parametrize(
    "line", ["remove @1", "set @2 name=X init=1 hidden=yes", "end", "dice typed", "flee @1"]
)
def test_everything_is_as_it_was_after_undo(demo, line):
    before = demo.state
    demo.do(line)
    assert demo.state != before
    demo.do("undo")
    assert demo.state == before


def test_a_house_rule_is_undone():
    fight = Fight("dreamscape", "rule four-thirds up", "undo")
    assert fight.json["rules"]["four-thirds"] == "down"


@pytest.mark.parametrize("game", games.BOOKS)
def test_reopening_keeps_the_open_question_and_what_can_be_redone(demo):
    demo.do("damage @3 2", "undo", "attack @3 bonus=20")
    question = demo.json["question"]
    assert question["who"] and question["prompt"] in Keys(demo).words
    full = demo.now(question["who"])
    demo.do("cancel", "redo")
    assert demo.now(question["who"]) == full - 2


def test_the_log_explains_each_change_and_can_be_filtered(mill):
    mill.fight.do("damage Mira 4", "damage Brann 1", "set Mira hp=3")
    log = shell("log", "Test", "--who", "Mira")
    assert ": damage Mira 4" in log and "HP 10 → 6" in log and "HP 6 → 3" in log and "Brann takes" not in log


def test_the_recap_has_the_summary_and_keeps_text_as_text():
    fight = Fight(
        "dreamscape", 'add "A|*b* <i>" pc init=2', "add Imp init=1", "start", "note Imp SECRET", "memo SECRET"
    )
    fight.do("set Imp note=SECRET str=3", "attack Imp defend=none dice=19", "adjust =20", "end")
    recap = shell("log", "Test", "--markdown", "--gm")
    assert r"| A\|\*b\* \<i\> | 9 | 0 | 0 |  |" in recap and "| Imp | 0 | 9 | 0 | down |" in recap
    assert "## Round 1" in recap and "takes 2**" not in recap
    told = shell("log", "Test", "--markdown")
    assert r"| A\|\*b\* \<i\> |" in told and "## Round 1" in told and "SECRET" not in told
