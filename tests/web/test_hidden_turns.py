"""However the turn passes to a hidden foe, every outlet waits until that turn is over."""

import pytest

from tests.helpers import Fight
from tests.web.outlets import outlets

AMBUSH = ("add Torvald pc init=30", "add Lurker hidden init=20", "add Bo pc init=10", "add Rat init=5")


def names(fight):
    return [who["name"] for who in fight.players["combatants"]]


@pytest.mark.parametrize(
    "line", ["next", "hold", "delay", "delay Bo", "flee Torvald", "remove Torvald,Rat", "interrupt Lurker"]
)
def test_nothing_moves_until_the_hidden_turn_is_over(game, share, line):
    gm = share(Fight(game, *AMBUSH, "start", "tag Bo marked 2", "tag Rat dazed until=end:Torvald"))
    phones = [gm.seat("Bo"), gm.table.phone()]
    if not line.startswith("remove"):
        phones.append(gm.seat("Torvald"))
    before = outlets(*phones)
    assert gm.command(line).fight.turn == (1, "Lurker")
    assert outlets(*phones) == before
    assert gm.next_turn().fight.players["turn"] == gm.fight.turn[1]


@pytest.mark.parametrize(
    ("line", "told", "order"),
    [
        ("hold", ["Torvald holds an action"], ["Torvald", "Bo", "Rat"]),
        ("delay Bo", [], ["Bo", "Torvald", "Rat"]),
        ("flee Torvald", ["Torvald flees"], ["Torvald", "Bo", "Rat"]),
        ("remove Torvald", [], ["Bo", "Rat"]),
    ],
)
def test_it_is_all_shown_afterwards(game, line, told, order):
    fight = Fight(game, *AMBUSH, "start", line, "next")
    assert (fight.players["turn"], fight.players["log"], names(fight)) == ("Bo", told, order)


def test_what_is_done_openly_during_the_hidden_turn_is_shown_at_once(game):
    fight = Fight(game, *AMBUSH, "start", "delay Bo", "add Wolf init=7", "remove Rat", "tag Bo prone")
    assert (fight.players["turn"], names(fight)) == ("Torvald", ["Torvald", "Bo", "Wolf"])
    assert fight.players["log"][-1] == "Bo: prone"


def test_two_hidden_turns_running_are_both_waited_out(game):
    fight = Fight(game, *AMBUSH, "add Sneak hidden init=15", "start")
    before = outlets()
    fight.do("hold", "flee Lurker,Rat")
    assert fight.turn == (1, "Sneak") and outlets() == before


def test_the_end_of_an_interruption_is_waited_out(game):
    fight = Fight(game, *AMBUSH, "start", "next", "interrupt Bo")
    before = outlets()
    fight.do("flee Bo")
    assert fight.turn == (1, "Lurker") and outlets() == before


def test_a_new_round_that_opens_with_a_hidden_turn_is_not_in_the_recap(game):
    fight = Fight(game, "add Lurker hidden init=20", "add Bo pc init=10", "start", "next", "hold")
    fight.do("tag Bo prone")
    recap = outlets()["recap"]
    assert fight.turn == (2, "Lurker") and "Bo: prone" in recap and "Round 2" not in recap
