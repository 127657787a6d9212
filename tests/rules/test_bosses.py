"""Mobs, extra turns, limited uses, reminders and summons."""

import pytest

from tests.helpers import Fight, Keys, Saved, shell
from tests.table import Table

HIT = "bonus=30 defend=best"


@pytest.fixture
def horde(game):
    table = Table(game, "add Ann pc init=20", "add Bo pc init=5", "add 4 Imp init=10")
    table.do(f"set pcs {table.game.first_track}.max=500", "start", "next")
    return table


def turns(table, count):
    taken = []
    for _ in range(count):
        taken.append(table.turn[1])
        table.do("next")
    return taken


def test_each_of_a_mob_attacks_and_next_passes_over_them(horde):
    said = horde.do(f"attack Ann by=imp* {HIT}").splitlines()
    assert said[0] == "4 attacks, {0} damage: Ann {0}".format(horde.track("Ann").lost)
    assert [any(f"Imp {n}" in line for line in said) for n in range(1, 5)] == [True] * 4
    assert turns(horde, 5) == ["Imp 1", "Bo", "Ann", "Imp 1", "Imp 2"]


@pytest.mark.parametrize("line", ["attack pcs by=imp* spread", "mob pcs"])
def test_spread_deals_them_out(horde, line):
    horde.do(f"{line} {HIT}")
    assert [len(ids) for ids in horde.state.past.last.action.meaning.attempt_ids] == [1] * 4
    assert [next(iter(ids)) for ids in horde.state.past.last.action.meaning.attempt_ids] == [1, 2, 1, 2]


def test_a_mob_stops_when_its_target_falls_and_each_uses_their_own_weapon():
    table = Table("dreamscape", "add Ann pc init=1", "add 3 Imp init=10", "weapon imp1 Pin damage=1")
    table.do("weapon imp2 Maul damage=50", "start")
    said = table.do("mob Ann bonus=30 defend=none")
    assert "Pin hits" in said and "Maul hits" in said and "Imp 3 did not attack" in said
    assert turns(table, 2) == ["Imp 1", "Imp 3"]


def test_each_of_a_mob_keeps_their_own_dice_in_a_correction():
    table = Table("dreamscape", "add Ann pc init=1 hp=99", "add 3 Imp init=10", "start")
    table.do("mob Ann defend=none dice=1,19,2")
    assert "Imp 2's fist hits" in "".join(line.head for line in table.state.past.last.lines)
    table.do("insert 3 damage imp2 99")
    assert table.track("Ann").lost == 0


def test_eight_goblins_attack_in_two_keys():
    fight = Fight("dreamscape", "add Ann pc init=1 hp=500 defend=best", "add 8 Goblin init=10", "start")
    assert "X mob" in Keys(fight).footer and "8 attacks, " in Keys(fight).press("X1").words
    assert "Ann's turn" in fight.do("next")


def test_extra_turns_are_spread_through_the_round(game):
    table = Table(
        game, "add Boss init=20 extra=1", *(f"add {name} pc init={n}" for n, name in enumerate("CBA"))
    )
    table.do("start")
    assert turns(table, 7) == ["Boss", "A", "Boss", "B", "C", "Boss", "A"]
    table.do("tag Boss stunned skip", "next")
    assert "Boss" not in turns(table, 6)


def test_tags_work_once_a_round_however_many_turns():
    table = Table(
        "dreamscape", "add Boss init=1 extra=2 hp=50", "add A pc init=9", "tag Boss burning damage=1"
    )
    table.do("start")
    assert sorted(turns(table, 4)) == ["A", "Boss", "Boss", "Boss"]
    assert (table.turn, table.now("Boss")) == ((2, "A"), 49)


@pytest.mark.parametrize(("per", "is_back"), [("round", True), ("fight", False), ("rest", False)])
def test_limited_uses(game, per, is_back):
    table = Table(game, "add Boss init=9", "add A pc init=1", f"weapon Boss Stomp uses=1 per={per}", "start")
    stomp = "attack A with=Stomp bonus=-99 defend=best"
    table.do(stomp)
    assert f"1 use a {per}, and none is left" in table.refuses(stomp)
    table.do("next", "next")
    if not is_back:
        assert "none is left" in table.refuses(stomp)
        table.do("rest Boss")
    assert "use 1 of 1" in table.do(stomp)


def test_only_uses_that_wait_for_a_rest_stay_spent_after_a_fight():
    lines = ["weapon A Daily uses=1 per=rest", "spell A Often uses=1", "add Imp init=1", "start"]
    Fight("dreamscape", "add A pc init=9", *lines, "attack Imp with=Daily dice=1", "cast Often", "end")
    later = Fight("dreamscape", "add A init=9", "add Imp init=1", "start", "cast Often", name="Later")
    assert "none is left" in later.refuses("attack Imp with=Daily")


def test_reminders_speak_once(game):
    table = Table(game, "add Boss init=9", "add A pc init=1")
    table.do(f"set Boss {table.game.first_track}.max=30", "remind the roof falls round=2", "start")
    table.do("remind rage who=Boss below=20")
    said = [
        table.do(line)
        for line in ("next", "next", "damage Boss 10", "damage Boss 1", "next", "damage Boss 1")
    ]
    assert [n for n, text in enumerate(said) if "the roof falls" in text] == [1]
    assert [n for n, text in enumerate(said) if "Boss: rage" in text] == [3]
    assert "Say when" in table.refuses("remind soon")


@pytest.mark.parametrize("ending", ["drop Call by=Mage", "damage Mage 99", "untag Wolf summoned"])
def test_someone_summoned_leaves_when_the_spell_ends(ending):
    table = Table(
        "dreamscape", "add Mage pc init=30", "add Imp init=0", "spell Mage Call summons=Wolf", "start"
    )
    table.do("cast Call invest=all", "next")
    assert (table.turn, table.who("Wolf").side) == ((1, "Wolf"), "ally")
    table.do(ending)
    assert (table.order, table.turn) == (["Mage", "Imp"], (1, "Imp"))


def test_a_prepared_encounter_keeps_it_all_and_the_players_see_none_of_it(tmp_path):
    game = ("--game", "dreamscape")
    maker = Fight("dreamscape", 'add Ogre init=9 extra=1 alias="Hooded Man"', "weapon Ogre Stomp uses=1")
    maker.do("tag Ogre SECRET secret", "remind SECRET roof round=1", "remind SECRET rage who=Ogre below=5")
    maker.do("keep-encounter Lair")
    shell("library", "export", tmp_path / "all.toml", *game)
    maker.do("undo")
    shell("library", "import", tmp_path / "all.toml", *game)
    shell("new", "Night", *game, "--encounter", "Lair")
    fight = Saved("Night")
    assert "SECRET roof" in fight.do("add A pc init=1", "start")
    assert "Ogre's extra turn" in fight.do("attack A with=Stomp dice=1", "next")
    assert "none is left" in fight.refuses("attack A with=Stomp")
    assert "SECRET rage" in fight.do(
        "set Ogre hp=4", "untag Ogre SECRET", "tag A SECRET secret lasting skip", "next"
    )
    fight.do("next", "keep-party Us", "end")
    shown = (
        shell("show", "Night", "--players")
        + shell("log", "Night", "--markdown")
        + shell("chronicle", "Us", *game)
    )
    assert "Hooded Man" in shown and "Ogre" not in shown and "SECRET" not in shown
    fight.do('set Ogre alias=""')
    assert "Ogre" in shell("show", "Night", "--players")


def test_the_sleeping_stay_out_of_a_mob(horde):
    assert horde.do("tag imp2 asleep skip", f"mob Ann {HIT}").splitlines()[1].startswith("3 attacks")


def test_a_tag_given_on_an_extra_turn_shows_its_own_length():
    table = Table("dreamscape", "add Boss init=9 extra=1", "add 3 Hero pc init=1", "start", "next", "next")
    assert table.turn == (1, "Boss") and "1 round" in table.do("tag hero1 prone 1")


@pytest.mark.parametrize(
    "lines",
    [
        ("surprise Ogre", "start dice=20,1", "next"),
        ("surprise Ogre", "start dice=1,20", "next"),
        ("start dice=1,20", "surprise Ogre", "next"),
    ],
)
def test_a_surprised_boss_has_no_extra_turn_until_the_next_round(lines):
    table = Table("dreamscape", "add Yan pc", "add Ogre extra=1")
    assert "extra turn" not in table.do(*lines) and table.turn[0] == 2
    assert "Ogre's extra turn" in table.do("next", "next")
