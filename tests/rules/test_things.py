"""Things, what a rest refills, and going up a level."""

import pytest

from tests.table import Table
from tracker.language.completion import complete
from tracker.rules.sheets.things import count_of


@pytest.fixture
def camp(game):
    return Table(game, "add Kell pc init=9", "add Mira pc init=5", "add 2 Imp init=1", "start")


def count(table, who, name):
    return count_of(table.who(who), name)


def test_a_thing_is_used_up(camp):
    full = camp.now("Mira")
    camp.do("give Kell Healing Draught 2 heal=1d4", "damage Mira 4")
    camp.do("use heal Mira", answers=[3])
    assert (camp.now("Mira"), count(camp, "Kell", "Healing Draught")) == (full - 1, 1)
    camp.do("use heal")
    assert camp.who("Kell").items == () and "Nobody has a thing" in camp.refuses("use heal")


def test_a_thing_that_harms_and_tags(camp):
    full = camp.now("Imp 1")
    camp.do("give Mira Flask damage=1d4 tag=burning rounds=2")
    assert "say on whom" in camp.refuses("use Flask by=Mira")
    camp.do("use Flask imp* by=Mira", answers=[2])
    assert [(camp.now(imp), camp.tags(imp)) for imp in ("Imp 1", "Imp 2")] == [(full - 2, ["burning"])] * 2
    assert camp.who("Mira").dealt == 4


def test_coin_is_a_thing_with_a_count(camp):
    camp.do("give Kell Coin 30", "give Kell 12 coins", "give Kell coin -2", "give Kell coin")
    assert count(camp, "Kell", "Coin") == 41
    assert "has 41 Coin" in camp.refuses("give Kell coin -50")


def test_figures_alone_change_a_thing_and_give_no_more(camp):
    camp.do("give Kell Tonic 3", "give Kell Tonic heal=2")
    assert (count(camp, "Kell", "Tonic"), camp.who("Kell").items[0].traits) == (3, {"heal": "2"})


def test_things_and_gear_pass_between_people(camp):
    camp.do("give Kell Tonic 3 heal=2", "weapon Kell Fork", "pass Kell Tonic Mira 2", "pass Kell Fork Mira")
    assert [item.name for item in camp.who("Mira").items] == ["Tonic", "Fork"]
    assert (count(camp, "Kell", "Tonic"), camp.who("Mira").items[0].traits) == (1, {"heal": "2"})
    assert "has 1 Tonic" in camp.refuses("pass Kell Tonic Mira 2")


def test_loot_comes_only_off_the_fallen(camp):
    camp.do("give imp* coin 4", "weapon imp* Fork")
    assert "fallen have no things" in camp.refuses("loot Kell")
    camp.do("damage imp* 99", "loot Kell", "loot Kell Fork", "loot Kell Fork")
    assert (count(camp, "Kell", "coin"), camp.who("Imp 1").items) == (8, ())
    assert [item.name for item in camp.who("Kell").owned("weapon")] == ["Fork", "Fork 2"]


def test_what_is_natural_cannot_change_hands(camp):
    camp.do("weapon imp1 Fork", "weapon imp1 Horns natural", "armour imp1 Warts natural", "damage imp* 99")
    for line in ("loot Kell Horns", "loot Kell Warts", "pass imp1 Horns Kell"):
        assert "try Fork." in camp.refuses(line)
    assert "Kell takes Horns" in camp.do("weapon imp1 Horns natural=no", "loot Kell Horns")


@pytest.mark.parametrize(
    ("game", "beast"),
    [("dreamscape", "Dragon"), ("dreaming-awake", "Stray Dog"), ("two-selves", "Guard Dog")],
)
def test_a_starter_beast_has_nothing_to_loot(game, beast):
    table = Table(game, "add Kell pc", f"add {beast}", "damage foes 999")
    assert complete("loot Kell ", table.engine.args(table.state)).candidates == ["from=", "dice=", "force"]


def test_each_shot_uses_up_ammunition(camp):
    camp.do("weapon Kell Sling ammo=Stone", "give Kell Stones 2", "set all defend=best")
    assert "Stones 2 → 1" in camp.do("attack imp1 with=Sling")
    assert "has 1 Stones" in camp.refuses("attack imp* with=Sling")
    camp.do("rest all", "attack imp1 with=Sling")
    assert "has no Stone" in camp.refuses("attack imp2 with=Sling")
    assert "Forced" in camp.do("attack imp2 with=Sling force")


def test_a_rest_refills_only_what_is_marked():
    table = Table("dreamscape", "add Kell pc luck=0 luck.refill=2 faith=0 pool.grit=9 pool.grit.refill=3")
    table.do("give Kell Arrow 1 refill=20", "give Kell Bread 2", "use Arrow Kell", "use Bread Kell")
    assert "Luck 0 → 2 · Arrow 0 → 20" in table.do("rest")
    stats = table.who("Kell").stats
    assert (stats["luck"], stats["faith"], stats["pool.grit"], count(table, "Kell", "Bread")) == (2, 0, 9, 1)


def test_a_level_gives_two_points_and_keeps_the_wounds():
    table = Table("dreamscape", "add Mira pc per=5 cog=7", "damage Mira 2")
    said = table.do("level Mira per cognition")
    assert all(part in said for part in ("level 2", "MP 17 → 20", "d8+5 → d8+6", "complexity 7 → 8"))
    assert "STR 3 → 5 · HP 9 → 13" in table.do("level Mira str str") and table.now("Mira") == 11
    assert "needs OTHER" in table.refuses("level Mira str")


def test_dreaming_awake_raises_a_skill_an_attribute_or_shiny():
    table = Table("dreaming-awake", "add Ash pc", 'skill Ash "Dual Weapons" 2 life')
    assert "Dual Weapons 2 → 3" in table.do("raise Ash dual")
    assert "Toughness 5 → 7 · Physical 5 → 7" in table.do("raise Ash toughness 2")
    assert "Shiny 0 → 1" in table.do("raise Ash shiny")


def test_two_selves_raises_both_selves():
    table = Table("two-selves", "add Noor pc fortitude=1 dream.fortitude=2")
    assert (
        "Health 7 → 8" in table.do("raise Noor fortitude") and table.who("Noor").stats["dream.fortitude"] == 3
    )
    assert "Animal Handling 0 → 1" in table.do("raise Noor animal")
