"""What a newcomer types while making a party and a fight does what they meant."""

import pytest

from tests.helpers import Fight, Keys, library


@pytest.mark.parametrize(
    ("typed", "added"),
    [("2 goblins", ["Goblin 1", "Goblin 2"]), ("goblins, wolves", ["Goblin", "Wolf"])],
)
def test_a_plural_is_the_librarys_creature_by_keys_too(typed, added):
    fight = Keys(Fight("dreamscape")).add(typed).fight
    assert fight.order == added
    assert fight.who(added[0])["stats"] == library("dreamscape")["Goblin"]["stats"]


@pytest.mark.parametrize(("typed", "advice"), [("2 goblins, 2 rats", "one kind"), ("Golbin", "mean Goblin")])
def test_a_list_of_counts_or_a_slip_adds_no_stranger(typed, advice):
    app = Keys(Fight("dreamscape")).add(typed)
    assert advice in app.words and app.fight.order == []


@pytest.mark.parametrize(("typed", "added"), [("2 wolves", ["Wolf 1", "Wolf 2"]), ("wolves", ["Wolf"])])
def test_a_plural_comes_before_a_longer_name_that_starts_with_it(typed, added):
    assert Keys(Fight("dreamscape")).add(typed).fight.order == added


def test_a_namesake_with_stats_is_not_said_to_be_missing_from_the_library():
    screen = Keys(Fight("dreamscape")).add("Torvald str=3").screen
    assert "Which side is Torvald on?" in screen and "library has no" not in screen


def test_a_fight_with_no_foes_says_so_and_offers_them_first():
    app = Keys(Fight("dreamscape", "party Wayfarers"))
    assert "No foes yet" in app.screen
    assert "Goblin" in app.press("+").screen


def test_more_health_than_the_maximum_raises_it_in_the_form():
    app = Keys(Fight("d20", "add Tess pc")).edit_sheet("Tess").go_to("HP").type_value(44)
    assert "The maximum was 10" in app.screen
    assert app.fight.who("Tess")["tracks"]["hp"] == {"now": 44, "max": 44}


def test_too_much_health_for_someone_who_is_hurt_only_heals_them():
    app = Keys(Fight("d20", "add Tess pc", "damage Tess 3")).edit_sheet("Tess").go_to("HP").type_value(44)
    assert "stops at the maximum of 10" in app.screen
    assert app.fight.who("Tess")["tracks"]["hp"] == {"now": 10, "max": 10}


def test_a_refused_value_is_retyped_and_not_added_to():
    app = Keys(Fight("dreamscape", "add Pike pc")).edit_sheet("Pike").go_to("Archetype")
    app.type_value("ranger").type_value("marksman")
    assert app.fight.who("Pike")["traits"]["archetype"] == "marksman"


def test_a_digit_that_goes_on_with_a_name_is_not_a_choice_by_number():
    app = Keys(Fight("d20", "add Zev pc", "spell Zev Blast damage=1d6 slot3=1")).edit_sheet("Zev")
    assert "Blast costs Slot3" in app.words
    app.press("/").type_text("Slot3").confirm().type_value(2)
    assert app.fight.who("Zev")["stats"]["slot3"] == 2 and "Blast costs" not in app.words


@pytest.mark.parametrize(
    ("figures", "damage", "hit"), [("hit=6", "1d8+2 slashing", 6), ("damage=1d6", "1d6", 0)]
)
def test_a_weapon_is_the_librarys_unless_its_main_figure_is_given(figures, damage, hit):
    (sword,) = Fight("d20", "add Tess pc", f"weapon Tess Sword {figures}").who("Tess")["items"]
    assert (sword["damage"], sword["hit"]) == (damage, hit)


def test_the_log_offers_corrections_as_soon_as_it_opens(demo):
    demo.do("damage @1 3")
    assert "Correct action" in Keys(demo).press("<tab>").screen


def test_the_next_fight_tells_of_xp_and_offers_a_new_or_designed_one():
    app = Keys(Fight("dreamscape", "party Wayfarers", "add Goblin xp=10", "start", "damage Goblin 99")).press(
        "En"
    )
    assert "10 XP is not shared out yet" in app.screen and "A new fight" in app.screen
    assert "Design an encounter" in app.choose("Design one").screen


def test_a_boss_has_its_legendary_actions_in_its_menu_between_turns():
    setting = "add Ana pc hp=30 init=9", "add Wyrm init=1 legendary=1", "weapon Wyrm Bite sure damage=2"
    app = Keys(Fight("d20", *setting, "weapon Wyrm Tail sure damage=5 legendary=1", "start"))
    assert "Between turns, for 1 Legendary" in app.press("<down>").confirm().screen
    assert "30/30 100% 5.0" in app.press("<down>").confirm().words
    app.confirm()
    assert app.fight.who("Ana")["tracks"]["hp"]["now"] == 25
    assert "Between turns" not in app.press("<down>").confirm().screen
    assert "[Bite]" in app.press("<escape>").next_turn().begin_attack().screen


def test_magic_is_magical_in_dreaming_awake():
    fight = Fight("dreaming-awake", "add Sage pc shiny=1", 'weapon Sage "Ember Wand"', "add Wraith")
    attack = "attack Wraith by=Sage defend=dodge bonus=50 damage.bonus=20"
    assert "resisted" in fight.do(f"{attack} with=fist")
    assert "resisted" not in fight.do("heal Wraith 99", f"{attack} force with=Ember")


def test_wilful_shiny_that_harms_starts_on_a_foe():
    fight = Fight("dreaming-awake", "add Marta pc shiny=3 init=9", "add Thug init=1", "start")
    app = Keys(fight).press("1s").confirm().type_value(1).confirm().choose("damage").confirm().type_value(2)
    assert "Thug takes 2" in app.screen and "Marta takes" not in app.screen
