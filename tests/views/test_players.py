import pytest

from scripts.terminal import Terminal
from tests.helpers import Fight, shell
from tests.keys import Keys, TerminalKeys
from tests.views.test_secrecy import screen, watching


@pytest.fixture
def scene(game):
    return Fight(
        game,
        "add Ann pc init=30",
        "add Goblin init=20",
        "add Lurker init=15 hidden",
        "add Bo pc init=10",
        "start",
    )


def everything_shown(fight):
    return shell("show", fight.name, "--players") + shell("show", fight.name, "--players", "--json")


def test_a_hidden_foe_leaves_no_trace(scene):
    scene.do("tag Ann marked until=end:Lurker", "note Ann SECRET", "memo SECRET", "next", "next")
    scene.do("attack Ann defend=best", "tag Lurker poisoned", "damage Lurker 1", "set Lurker note=SECRET")
    shown = everything_shown(scene)
    assert not [
        word
        for word in ("Lurker", "SECRET", "poisoned", 'label"', "initiative", "d20[", "d20 +", "d6")
        if word in shown
    ]
    assert (len(scene.players["combatants"]), scene.players["turn"], scene.players["next"]) == (
        3,
        "Goblin",
        "Bo",
    )


def test_the_view_is_the_same_as_if_the_hidden_foe_were_not_there(game):
    views = []
    for name, hidden in (("With", ["add Goblin init=25 hidden"]), ("Without", [])):
        fight = Fight(game, "add Ann pc init=30", *hidden, "add 2 Goblin init=20", "start", name=name)
        fight.do(f"damage @{2 + len(hidden)} 1")
        views.append(fight.players | {"name": ""})
    assert views[0] == views[1]


def test_copies_are_numbered_as_they_were_seen(game):
    fight = Fight(
        game, "add 3 Goblin hidden", "set gob1 init=3", "set gob2 init=2", "set gob3 init=1", "start"
    )
    fight.do("reveal gob3")
    assert [who["name"] for who in fight.players["combatants"]] == ["Goblin"]
    fight.do("reveal gob1")
    assert [who["name"] for who in fight.players["combatants"]] == ["Goblin 2", "Goblin 1"]
    fight.do("remove gob3")
    assert [who["name"] for who in fight.players["combatants"]] == ["Goblin 2"]


def test_what_a_foe_did_while_hidden_stays_unseen(scene):
    scene.do("tag Lurker prone", "untag Lurker prone", "reveal Lurker")
    assert scene.players["log"] == ["Lurker appears"]


def test_foes_figures_are_words_unless_the_gm_chooses(scene):
    scene.do("damage Goblin 1", "damage Ann 1")
    ann, goblin, _ = scene.players["combatants"]
    assert (goblin["condition"], goblin["tracks"], bool(ann["tracks"])) == ("hurt", {}, True)
    assert scene.players["log"][0] == "Goblin takes damage"
    scene.do(f"damage Goblin {scene.now('Goblin') - 1}", "numbers on")
    goblin = scene.players["combatants"][1]
    assert (goblin["condition"], goblin["tracks"]) == ("badly hurt", scene.who("Goblin")["tracks"])


def test_watch_follows_the_fight_and_cannot_change_it(home):
    fight = Fight.demo("dreamscape")
    with Terminal("watch", home=home) as terminal:
        watch = TerminalKeys(terminal).wait_for("BRANN")
        fight.do("hide Ogre", "next")
        watch.wait_for("MIRA")
        before = fight.path.read_bytes()
        watch.next_turn().undo().damage("@1", 1)
        assert "Ogre" not in terminal.text
        assert watch.quit().wait_for_exit() == 0
    assert fight.path.read_bytes() == before


def test_after_the_end_watch_shows_the_characters_as_they_are_now():
    Fight("dreamscape", "party Wayfarers", "add Rat", "start", "damage Torvald 7", "end")
    watch = watching()
    assert "HP 11/18" in screen(watch)
    shell("party", "Wayfarers", "rest")
    assert "HP 11/18" not in screen(watch) and "HP 18/18" in screen(watch)


def test_copies_numbered_by_hand_leave_no_gap(game):
    fight = Fight(game, 'add "Guard 1" hidden', 'add "Guard 2"', 'add "Guard 3"', 'add "Unit 101"')
    fight.do("set all init=1", "start")
    assert {who["name"] for who in fight.players["combatants"]} == {"Guard 1", "Guard 2", "Unit 101"}


def test_a_hidden_foe_at_the_top_does_not_turn_the_round_over(scene):
    scene.do("set Lurker init=99", "next", "next")
    before = scene.players
    scene.do("next")
    assert (scene.turn, scene.players) == ((2, "Lurker"), before)


def test_no_two_have_one_name_when_a_copy_joins_the_party():
    fight = Fight("dreamscape", "add 3 Goblin init=5", "start", "set gob1 side=pc")
    assert [who["name"] for who in fight.players["combatants"]] == ["Goblin 1", "Goblin 2", "Goblin 3"]


def names(fight):
    return [who["name"] for who in fight.players["combatants"]]


@pytest.fixture
def thugs(game):
    return Fight(game, "add 3 Thug init=1", "start")


@pytest.mark.parametrize("line", ["hide @1", "set @1 hidden", "set @1 name=Bob", "set @1 alias=Bob"])
def test_a_number_that_was_seen_never_changes(thugs, line):
    thugs.do(line)
    assert names(thugs)[-2:] == ["Thug 2", "Thug 3"]
    thugs.do("hide @2", "add Thug init=0")
    assert names(thugs)[-2:] == ["Thug 3", "Thug 4"]
    thugs.do('set @1 name="Thug 1" alias=""', "reveal @2,@1")
    assert names(thugs) == ["Thug 1", "Thug 2", "Thug 3", "Thug 4"]


def test_numbers_outlast_the_record_of_those_who_were_removed():
    fight = Fight("dreamscape", "add 45 Rat init=1", "add Rat init=2", "start")
    fight.do("remove " + ",".join(f"rat{number}" for number in range(1, 46)))
    assert names(fight) == ["Rat 46"]


def test_one_who_is_hidden_before_the_start_leaves_no_gap(game):
    fight = Fight(game, "add 3 Thug init=1", "hide @1", "start", "hide @2", "reveal @2")
    assert names(fight) == ["Thug 1", "Thug 2"]


def test_the_sheet_gives_the_players_name_where_it_differs(game):
    app = Keys(Fight(game, "add 2 Thug init=1", "start"))
    assert "Players see" not in app.words
    app = Keys(Fight(game, "add 2 Thug init=1 hidden", "start", "reveal @2", name="Ambush")).pick("@2")
    assert "Players see: Thug " in app.words and "Players see: Thug 1" not in app.words
    assert "Players see: Thug 1" in app.command("reveal @1").pick("@2").words


def test_a_setback_is_shown_and_the_recap_opens_with_who_won():
    fight = Fight("two-selves", "add Ann pc init=2", "add Imp init=1", "start", "damage Imp 9 grace")
    assert [who["condition"] for who in fight.players["combatants"]] == ["unhurt", "Setback"]
    assert "won" not in shell("log", "Test", "--markdown")
    fight.do("end")
    assert "| Imp | Setback |" in shell("log", "Test", "--markdown")
    for options in ([], ["--gm"]):
        recap = shell("log", "Test", "--markdown", *options)
        assert recap.splitlines()[2] == "The party won against Imp, after 1 round."
