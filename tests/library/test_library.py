import pytest

from tests.helpers import ROOT, Fight, Keys, Saved, library, refusal, shell, split_keys
from tracker import games
from tracker.library.starters import starters
from tracker.play.simulating import job_of


def test_the_starter_sets(game):
    cards = library(game)
    kinds = [card["kind"] for card in cards.values()]
    assert (
        kinds.count("foe") >= 12 and cards["Goblin"]["kind"] == "foe" and {"weapon", "armour"} <= set(kinds)
    )
    assert [len(card["characters"]) for card in cards.values() if card["kind"] == "party"] == [4]
    for card in starters(games.load(game)).values():
        if card.kind == "character":
            assert games.load(game).review(card.sheet).broken == []


def test_dreamscape_has_every_archetype_and_many_spells():
    cards = library("dreamscape").values()
    assert len({card["traits"]["archetype"] for card in cards if card["kind"] == "character"}) == 7
    assert len([card for card in cards if card["kind"] == "spell"]) >= 15


def test_from_a_spreadsheet_to_wounds_in_the_next_fight(game):
    shell("library", "import", ROOT / "examples" / f"{game}.csv", "--game", game)
    app = Keys().press(f"L{games.KEYS.index(game) + 1}")
    app.press("n3Scouts⏎Kell⏎").press("n4Warren⏎Scouts, 2 gob⏎<escape>")
    first = Saved("Warren")
    app.press("p1 ")
    assert (sorted(first.order), first.turn[0]) == (["Goblin 1", "Goblin 2", "Kell"], 1)
    full = first.now("Kell")
    app.command("attack gob1 by=Kell defend=best", "damage Kell 3").press("E")
    assert "Carried over" in app.screen
    app.press("<escape>op1")
    assert Saved("Warren 2").now("Kell") == full - 3


def test_a_prepared_fight_is_under_ten_keys_from_launch(mill):
    keys = "op1 "
    assert (
        len(split_keys(keys)) < 10 and "Goblin Raid" in mill.press(keys).screen and "Round 1" in mill.screen
    )


def test_what_carries_over_and_undoing_the_end():
    fight = Fight(
        "dreamscape",
        "party Wayfarers",
        "set Torvald luck=0 pool.grit=2 str=1",
        "set Elsbeth mp=2",
        "tag all prone",
        "end",
    )
    after = Fight("dreamscape", "party Wayfarers", name="Next")
    stats = after.who("Torvald")["stats"]
    assert (
        after.now("Elsbeth", "mp"),
        stats["luck"],
        stats["pool.grit"],
        stats["str"],
        after.tags("Torvald"),
    ) == (2, 0, 2, 1, [])
    fight.do("undo")
    assert library("dreamscape")["Elsbeth"]["tracks"]["mp"]["now"] == 17
    fight.do("redo", "rest")
    assert library("dreamscape")["Elsbeth"]["tracks"]["mp"]["now"] == 17


def test_dreamstuff_and_consequences_carry_over():
    Fight(
        "two-selves",
        "party Insomniacs",
        "world dream",
        "damage Noor 4",
        "set Noor dreamstuff=3",
        "consequence Noor a scar",
        "end",
    )
    after = Fight("two-selves", "party Insomniacs", name="Next")
    assert (
        after.now("Noor"),
        after.who("Noor")["dreamstuff"],
        after.who("Noor")["traits"]["consequences"],
    ) == (10, 3, "a scar")
    after.do("world dream")
    assert after.now("Noor") == 7


def test_undoing_the_end_spares_later_changes():
    first = Fight("dreamscape", "add Torvald", "damage Torvald 2", "end")
    Keys().press("L1/torv⏎e<down><down>9⏎")
    first.do("undo")
    assert library("dreamscape")["Torvald"]["tracks"]["hp"] == {"now": 22, "max": 22}
    first.do("redo")
    Fight("dreamscape", "add Torvald", "damage Torvald 5", "end", name="Second")
    first.do("undo")
    assert library("dreamscape")["Torvald"]["tracks"]["hp"]["now"] == 22 - 5


def test_resting_in_the_library():
    Fight("dreamscape", "party Wayfarers", "damage all 4", "end")
    shell("library", "rest", "Wayfarers", "--game", "dreamscape")
    assert library("dreamscape")["Torvald"]["tracks"]["hp"]["now"] == 18


def test_an_encounter_as_reinforcements_leaves_the_party_hurt():
    fight = Fight(
        "dreamscape", "party Wayfarers", "add Goblin", "start", "damage Torvald 4", "encounter Goblin"
    )
    assert (fight.now("Torvald"), len(fight.order)) == (14, 11)
    assert "Goblin 5" in fight.order


def test_editing_the_library_never_changes_a_fight(game):
    fight = Fight(game, "add Goblin")
    before = fight.state
    Keys(fight).press("L/goblin foe⏎e<down><down>9⏎")
    assert 9 in library(game)["Goblin"]["stats"].values()
    assert fight.state == before


def test_keeping_someone_asks_before_replacing_and_can_be_undone():
    fight = Fight("dreamscape", "add 2 Imp str=1", "keep imp1", "set imp2 str=9")
    assert "different Imp" in fight.refuses("keep imp2")
    fight.do("keep imp2 force", "undo")
    assert library("dreamscape")["Imp"]["stats"]["str"] == 1
    fight.do("undo 2")
    assert "Imp" not in library("dreamscape")


def test_copy_delete_and_restore():
    app = Keys().press("L1/ogre⏎cEttin⏎")
    assert library("dreamscape")["Ettin"]["stats"] == library("dreamscape")["Ogre"]["stats"]
    app.press("x/ogre⏎x")
    assert not {"Ettin", "Ogre"} & library("dreamscape").keys()
    app.press("u")
    shell("library", "restore", "ettin", "--game", "dreamscape")
    assert {"Ettin", "Ogre"} <= library("dreamscape").keys()


def test_a_damaged_library_is_kept_and_recovered(home):
    fight = Fight("dreamscape", "add Imp str=1", "keep Imp")
    (path := home / "library" / "dreamscape.json").write_text("{")
    assert "library recover" in fight.refuses("keep Imp as=Elf") and "damaged" in refusal(
        "library", "list", "--game", "dreamscape"
    )
    fight.do("damage Imp 1")
    assert path.read_text() == "{"
    shell("library", "recover", "--game", "dreamscape")
    assert "Imp" in library("dreamscape")


@pytest.mark.parametrize(
    ("number", "typed", "shown"),
    [
        (1, "7", ["Stat points: -4 of 12 left", "4 stat points more than level 1 gives", "17/17"]),
        (2, "⏎12", ["Toughness 12 is outside 1 to 9", "47 placed", "12/12"]),
        (
            3,
            "3d6⏎3",
            ["Attribute pips: 1 too many", "Strength is above 2", "Quality pips: 3 of 6 left", "9/9"],
        ),
        (3, "<tab>4d6", ["Dream Physical is above 3d6", "6 attribute pips more"]),
        (3, "<tab><tab><tab><up>2", ["Magic is above 1", "Skill points: 18 of 20 left"]),
    ],
)
def test_creation_shows_points_and_broken_rules_as_one_types(number, typed, shown):
    app = Keys(size=(160, 50)).press(f"L{number}n1Odile⏎{typed}")
    assert [text for text in shown if text not in app.words] == []


def test_touching_an_old_fight_spares_newer_wounds():
    old = Fight("dreamscape", "add Torvald", "damage Torvald 2", "end")
    Fight("dreamscape", "add Torvald", "damage Torvald 6", "end", name="New")
    old.do("note Torvald hello")
    assert library("dreamscape")["Torvald"]["tracks"]["hp"]["now"] == 10
    old.do("rest")
    assert library("dreamscape")["Torvald"]["tracks"]["hp"]["now"] == 18


def test_someone_standing_at_the_end_is_standing_in_the_next_fight():
    Fight("dreamscape", "add Torvald", "tag Torvald huge str=+5", "damage Torvald 25", "end")
    assert Fight("dreamscape", "add Torvald", name="Next").now("Torvald") == 1


def test_a_rest_in_the_library_can_be_taken_back():
    Fight("dreamscape", "add Torvald", "damage Torvald 6", "end")
    app = Keys().press("L1/torv⏎r")
    assert "18/18" in app.screen and "12/18" in app.press("u").screen


def test_a_prepared_fight_warns_of_an_unfinished_one_and_takes_the_dice_setting(home):
    fight = Fight("dreamscape", "party Wayfarers", "start")
    (home / "settings.toml").write_text('dice = "players"')
    assert "Test has not ended" in Keys(fight).press("optoll⏎").words
    assert Saved("Toll Bridge").json["dice"] == "players"


def test_editing_an_encounter_keeps_its_tuned_and_hidden_foes():
    Fight("dreamscape", "add 3 Goblin", "set gob2 str=9", "hide gob3", "keep-encounter Den")
    Keys().press("L1/den⏎e, Ogre⏎")
    everyone = Fight("dreamscape", "encounter Den", name="Again").json["combatants"]
    assert [(who["stats"]["str"], who["hidden"]) for who in everyone] == [
        (4, False),
        (9, False),
        (4, True),
        (12, False),
    ]


def test_the_end_says_when_a_character_has_left_the_library():
    fight = Fight("dreamscape", "add Torvald")
    assert "no longer in the library" in Keys(fight).press("L/torv⏎x<escape><escape>E").words


def test_undo_in_the_library_never_reaches_past_a_later_change():
    app = Keys().press("L1n3Crew⏎Torvald⏎/ogre⏎cEttin⏎u")
    assert "Crew" in library("dreamscape") and "Ettin" not in library("dreamscape")
    app.press("U")
    assert {"Crew", "Ettin"} <= library("dreamscape").keys()


def test_the_simulator_summons_the_gms_own_foe():
    Fight("dreamscape", "add Sprite str=1", "keep Sprite", name="Setup")
    fight = Fight("dreamscape", "add Mage pc", "add Ogre", "spell Mage Call summons=Sprite", "start")
    assert [who.name for who in job_of(Keys(fight).stack.opened).summons.values()] == ["Sprite"]


def test_a_thing_that_was_discarded_leaves_no_figures_behind():
    def given():
        said = shell("party", "Insomniacs", "give Felix Chamomile", "undo")
        return said.splitlines()[0]

    usual = given()
    shell("party", "Insomniacs", "give Felix Chamomile heal=9", "discard Felix Chamomile")
    assert given() == usual and "heal 2" in usual
