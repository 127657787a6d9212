"""Every change to the library, by any route, can be seen, undone and redone."""

from datetime import date
from random import Random

import pytest

from tests.helpers import ROOT, Fight, Keys, library, refusal, shell, shell_json
from tracker import games
from tracker.library import editing, undoing
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.storage.data_folder import DataFolder

GAME = ("--game", "dreamscape")


def entries():
    return library("dreamscape")


def wounded():
    return Fight("dreamscape", "party Wayfarers", "damage Torvald,Elsbeth 4", "end", name="Raid")


ROUTES = {
    "form": lambda: Keys().press("L1/torv⏎e<down><down>9⏎"),
    "rename": lambda: Keys().press("L1/torv⏎e<delete>Tor⏎"),
    "gear": lambda: Keys().press("L1/sword weapon⏎e<down>3d6⏎"),
    "members": lambda: Keys().press("L1/toll⏎e, Wolf⏎"),
    "new": lambda: Keys().press("L1n2Imp⏎"),
    "copy": lambda: Keys().press("L1/ogre⏎cEttin⏎"),
    "delete": lambda: Keys().press("L1/ogre⏎x"),
    "import": lambda: shell("library", "import", ROOT / "examples" / "dreamscape.toml", *GAME),
    "rest": lambda: shell("library", "rest", "Wayfarers", *GAME),
    "keep": lambda: Fight("dreamscape", "add Imp str=1", "keep Imp"),
    "keep-party": lambda: Fight("dreamscape", "add Kell pc str=1", "keep-party Scouts"),
    "end": lambda: Fight("dreamscape", "add Torvald", "damage Torvald 2", "end"),
}


@pytest.mark.parametrize("way", ["keys", "shell"])
@pytest.mark.parametrize("route", ROUTES)
def test_any_change_is_undone_and_redone(route, way):
    def step(verb, key):
        if way == "keys":
            Keys().press(f"L1{key}")
        else:
            shell("library", verb, *GAME)

    wounded()
    before = entries()
    ROUTES[route]()
    after = entries()
    assert after != before
    step("undo", "u")
    assert entries() == before
    step("redo", "U")
    assert entries() == after


def test_u_in_the_form_takes_back_the_stat_just_typed():
    app = Keys().press("L1/torv⏎e<down><down>9⏎")
    assert "STR 9 → 7" in app.press("u").words and entries()["Torvald"]["starter"]
    assert "STR 9" in app.press("U").screen and entries()["Torvald"]["stats"]["str"] == 9


def test_undoing_a_new_entry_from_its_form_closes_the_form():
    assert "Imp is no longer in the library" in Keys().press("L1n2Imp⏎u").words


def test_u_in_a_fights_form_undoes_in_the_fight(mill):
    assert mill.press("e1<down><down>9⏎u").fight.who("Brann")["stats"]["str"] == 7


def test_a_name_undoes_that_entrys_part_alone():
    wounded()
    ROUTES["copy"]()
    assert "Torvald: HP 14/18 → 18/18" in shell("library", "undo", "torv", *GAME)
    found = entries()
    assert (found["Torvald"]["starter"], found["Elsbeth"]["starter"], "Ettin" in found) == (True, False, True)
    assert "nothing to undo for Torvald" in refusal("library", "undo", "Torvald", *GAME)
    shell("library", "redo", "Torvald", *GAME)
    assert entries()["Torvald"]["tracks"]["hp"]["now"] == 14


def test_something_new_ends_what_can_be_redone():
    ROUTES["copy"]()
    shell("library", "undo", *GAME)
    ROUTES["delete"]()
    assert "nothing to redo" in refusal("library", "redo", *GAME)


def test_history_says_what_changed_when_and_through_which_fight():
    wounded()
    ROUTES["form"]()
    ROUTES["copy"]()
    text = shell("library", "history", "Torvald", *GAME)
    assert "end, in Raid" in text and "Torvald: HP 18/18 → 14/18" in text and "STR 7 → 9" in text
    assert str(date.today().year) in text and "Elsbeth" not in text and "Ettin" not in text
    changes = shell_json("library", "history", *GAME)
    assert [(change["what"], change["fight"]) for change in changes] == [
        ("end", "Raid"),
        ("edit", None),
        ("copy", None),
    ]
    assert "end, in Raid" in Keys().press("L1/torv⏎h").words


def test_history_follows_an_entry_through_its_names():
    ROUTES["form"]()
    ROUTES["rename"]()
    assert shell("library", "history", "Tor", *GAME) == shell("library", "history", "Torvald", *GAME)
    assert "STR 7 → 9" in shell("library", "history", "Tor", *GAME)
    assert "no entry" in refusal("library", "history", "Zebedee", *GAME)


def test_a_name_is_only_a_name():
    fight = Fight("dreamscape", "add Torvald", "start", "damage Torvald 3")
    ROUTES["rename"]()
    Keys().press("L1n1Torvald⏎")
    fight.do("end")
    found = entries()
    assert (found["Tor"]["tracks"]["hp"]["now"], found["Torvald"]["tracks"]["hp"]["now"]) == (15, 9)
    assert "Tor" in found["Wayfarers"]["characters"] and found["Wayfarers"]["starter"]


def test_an_undo_that_would_make_two_of_one_name_numbers_the_later():
    ROUTES["rename"]()
    Keys().press("L1n1Torvald⏎")
    assert "Torvald and Torvald 2" in shell("library", "undo", "Tor", *GAME)
    assert [entries()[name]["stats"]["str"] for name in ("Torvald", "Torvald 2")] == [7, 3]


def test_a_long_journal_is_sealed_and_can_all_be_undone(home):
    before = entries()
    Fight(
        "dreamscape",
        "add Imp str=1",
        *[line for n in range(150) for line in (f"set Imp str={n}", "keep Imp force")],
    )
    assert (home / "library" / "dreamscape.json").stat().st_size < 20_000
    Keys().press("L1" + "u" * 150)
    assert entries() == before


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_changes_undoes_to_the_start_and_redoes_to_the_end(seed, game):
    random, service = Random(seed), Library(DataFolder(), games.load(game))
    states, at = [dict(service.by_key)], 0
    for step in range(40):
        roll = random.random()
        if roll < 0.3 and at:
            undoing.undo(service)
            at -= 1
        elif roll < 0.5 and at < len(states) - 1:
            undoing.undo(service, again=True)
            at += 1
        else:
            entry = random.choice(service.entries())
            if roll < 0.75:
                editing.copy(service, entry, f"Copy {step}")
            else:
                editing.delete(service, entry)
            states[at + 1 :] = [dict(service.by_key)]
            at += 1
        assert Library(DataFolder(), service.game).refresh().by_key == service.by_key == states[at]
    for _ in range(at):
        undoing.undo(service)
    assert service.by_key == states[0]
    with pytest.raises(Refusal, match="nothing to undo"):
        undoing.undo(service)
