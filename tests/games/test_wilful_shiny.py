"""What is willed in Dreaming Awake, and what follows from it."""

import pytest

from tests.helpers import Fight, Keys
from tests.table import Table

SET_UP = (
    'add Wren pc shiny=3 init=9 resonances="wind; second chances"',
    "add Imp init=1 defend=dodge",
    "start",
)


def table(*lines):
    return Table("dreaming-awake", *SET_UP, *lines)


def test_a_plain_line_asks_nothing_and_a_full_one_logs_both():
    plain = table("shiny Wren 2")
    assert plain.question is None
    logged = plain.do('shiny Wren 2 will="a {gale}" resonance=sec')
    assert "“a {gale}” · Resonance: second chances" in logged


def test_what_follows_needs_it_to_work():
    assert table("shiny Wren 4 damage=2 at=Imp answers=failed").now("Imp") == 5
    assert table("shiny Wren 4 damage=2 at=Imp answers=worked").now("Imp") == 3


def test_it_heals_and_tags():
    fight = table(
        "damage Wren 3", "shiny Wren 1 heal=2", "shiny Wren 1 tag=held rounds=1 tag.skip at=Imp", "next"
    )
    assert (fight.now("Wren"), fight.turn, fight.tags("Imp")) == (4, (2, "Wren"), [])


def test_a_bonus_counts_in_the_odds_and_for_one_blow():
    fight = table("shiny Wren 1 bonus=3")
    assert fight.odds("attack Imp") == table().odds("attack Imp bonus=3")
    fight.do("weapon Wren Sabre", "weapon Wren Dirk held", "set Imp hp.max=99")
    assert fight.do("attack Imp both", "attack Imp").count("willed 3") == 1


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("damage=3", "at="),
        ("at=Imp", "what follows"),
        ("then=heal", "needs heal="),
        ("rounds=2", "add tag="),
        ("track=mental", "damage= or heal="),
        ("resonance=fire", "wind"),
        ("damage=lots at=Imp", "lots"),
    ],
)
def test_half_a_follow_up_is_refused(words, reason):
    assert reason in table().refuses(f"shiny Wren 1 {words}")


@pytest.mark.parametrize(
    ("keys", "logged"),
    [
        ("⏎31", "Wren wills it so"),
        ("a gale⏎1223⏎", "Imp takes 3"),
        ("⏎3312⏎", "Wren regains 0"),
        ("⏎342blown over⏎2⏎", "Imp: blown over   2 rounds"),
        ("⏎3512⏎", "Wren has +2 to their next attack"),
    ],
)
def test_the_keys_ask_for_each_part(keys, logged):
    fight = Fight("dreaming-awake", *SET_UP)
    Keys(fight).press("s12⏎" + keys)
    assert logged in fight.log


def test_enter_alone_means_no_resonance():
    app = Keys(Fight("dreaming-awake", 'add Wren pc shiny=3 resonances="wind; rain"')).press("s12⏎⏎")
    assert "Which Resonance" in app.words
    assert "wills it so" in app.press("⏎⏎").words and "Resonance:" not in app.words
