"""Designing an encounter, from the shell and on screen, and the ratings of the starter encounters."""

import re

import pytest

from tests.helpers import ROOT, Fight, Keys, Saved, attempt, library, refusal, shell, shell_json
from tracker import games
from tracker.analysis.simulation.tally import DRAGS, VERDICTS

PARTIES = {"dreamscape": "Wayfarers", "dreaming-awake": "Lantern", "two-selves": "Insomniacs", "d20": "Lamp"}
FOES = {
    "dreamscape": "Goblin,Ogre,Wolf",
    "dreaming-awake": "Thug,Musketeer,Duellist",
    "two-selves": "Shade,Orderly,Heckler",
    "d20": "Goblin,Ogre,Reaver",
}
ONE_CORE = ("--cores", 1)


def design(*options):
    return shell_json("design", "Test", "--seed", 1, *ONE_CORE, *options)


@pytest.mark.parametrize("verdict", ["easy", "hard", "deadly"])
def test_designs_keep_their_verdict_under_another_seed(game, verdict):
    fight = Fight(game, f"party {PARTIES[game]}", "damage @1 2", "add Goblin")
    before, found = fight.path.read_bytes(), design("--foes", FOES[game], "--verdict", verdict)
    assert fight.path.read_bytes() == before
    assert len({str(each["foes"]) for each in found}) == len(found) > 1
    assert [each["drags"] for each in found] == sorted(each["drags"] for each in found)
    for each in found:
        assert each["foes"].keys() <= set(FOES[game].split(","))
        fight.do("remove foes", *(f"add {count} {name}" for name, count in each["foes"].items()))
        again = shell_json("simulate", "Test", "--runs", 2000, "--seed", 99, *ONE_CORE)
        assert again["verdict"] == each["verdict"] == verdict
        assert again["party_wins"] == pytest.approx(
            each["party_wins"], abs=2 * (again["margin"] + each["margin"])
        )


def test_the_number_of_cores_changes_nothing():
    Fight("two-selves", "party Insomniacs")
    assert design() == design("--cores", 2) != []


def test_with_any_foes_to_choose_from_it_finds_several(game):
    Fight(game, f"party {PARTIES[game]}")
    found = design()
    assert len(found) >= 3 and {each["verdict"] for each in found} == {"hard"}


def test_it_is_for_the_party_as_they_are_now():
    fight = Fight("dreamscape", "party Wayfarers")
    fresh = design("--foes", "Goblin", "--verdict", "deadly")[0]["foes"]["Goblin"]
    fight.do("start", "damage pcs 7", "end")
    assert design("--foes", "Goblin", "--verdict", "deadly")[0]["foes"]["Goblin"] < fresh - 1


def test_where_none_exists_it_says_so():
    Fight("dreamscape", "party Wayfarers")
    result = attempt("design", "Test", "--foes", "Dragon", "--verdict", "easy", "--json", *ONE_CORE)
    assert (result.code, result.out.strip()) == (0, "[]") and "No line-up of Dragon" in result.err
    assert "Nearest: 40 Rat" in shell("design", "Test", "--foes", "rat", "--verdict", "deadly", *ONE_CORE)


def test_bad_input():
    fight = Fight("dreamscape", "add Goblin")
    assert "no party to design for" in refusal("design", "Test")
    fight.do("party Wayfarers")
    assert "did you mean Ogre" in refusal("design", "Test", "--foes", "Goblin,Orge")


@pytest.fixture
def raid():
    return Fight("dreamscape", "party Wayfarers", "add 6 Goblin")


def test_the_verdict_follows_the_counts(raid):
    app = Keys(raid).press("J").wait_for("EASY")
    assert "Wins against each number of Goblin" in app.words
    app.press("++++++").wait_for("DEADLY").press("--").wait_for("HARD").wait_for("Ganging up")
    app.back()
    assert len(raid.order) == 10


def test_a_design_takes_the_place_of_a_waiting_fights_foes(raid):
    app = (
        Keys(raid)
        .press("J")
        .search("ogre")
        .press("+f")
        .choose("hard")
        .wait_for("Hard fights")
        .wait_for("HARD")
    )
    app.confirm()
    assert "Order" in app.screen and "Ogre" in " ".join(raid.order)
    assert shell_json("simulate", "Test", "--runs", 2000, "--seed", 1, *ONE_CORE)["verdict"] == "hard"


def test_from_the_party_it_is_saved_or_begun():
    app = Keys()
    app.stack.open_party(games.load("dreamscape"), "Wayfarers")
    assert "no foes yet" in app.press("J⏎").words
    app.press("++s").enter("Vermin")
    assert "Vermin" in library("dreamscape")
    app.confirm()
    shell("new", "Saved", "--game", "dreamscape", "--encounter", "Vermin")
    assert (
        Saved("Rat").order
        == Saved("Saved").order
        == ["Torvald", "Elsbeth", "Tamsin", "Osric", "Rat 1", "Rat 2"]
    )


def test_the_starter_encounters_are_as_the_manual_rates_them(game):
    page = (ROOT / "docs" / f"{game}.md").read_text(encoding="utf-8").partition("## Starter encounters")[2]
    rated = dict(re.findall(rf"\| ([^|]+) \| ({'|'.join(VERDICTS)}) \|", page))
    assert rated.keys() == {name for name, entry in library(game).items() if entry["kind"] == "encounter"}
    assert len(rated) >= 6 and set(rated.values()) == set(VERDICTS)
    for name, verdict in rated.items():
        shell("new", name, "--game", game, "--encounter", name)
        result = shell_json("simulate", name, "--runs", 2000, "--seed", 1, *ONE_CORE)
        assert (name, result["verdict"]) == (name, verdict) and 3 <= result["rounds_mean"] < DRAGS
