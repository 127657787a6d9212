import pytest

from tests.helpers import Fight, Keys, shell, shell_json


def test_escape_steps_back_keeping_the_dice(mill):
    before = mill.command("tag Brann sure bonus=20").fight.state
    asked = mill.press("a3").words.split("accuracy")[1][:12]
    assert "Whom?" in mill.press("<escape>").screen
    assert asked in mill.press("4").words and "Does Goblin 2" in mill.words
    mill.press("<escape><escape>")
    assert mill.fight.state == before


def test_escape_steps_back_through_typed_dice(mill):
    mill.press("=2a313⏎y5⏎")
    assert "Goblin 1's escape" in mill.screen
    assert "second accuracy" in mill.press("<escape>").screen
    assert "d20[13]" in mill.press("<escape>").words and "try to avoid" in mill.words


def test_an_impossible_roll_is_asked_for_again(mill):
    assert "cannot show 25" in mill.press("=2a325⏎").screen
    assert "try to avoid" in mill.press("15⏎").words


def test_a_run_of_keys_is_one_step_of_undo_and_is_echoed(mill):
    before = mill.press("=2").fight.state
    mill.press("a313⏎y5⏎14⏎2⏎")
    assert ': attack "Goblin 1" defend=evade dice=13,5,14,2' in mill.screen and "−11" in mill.screen
    assert mill.press("u").fight.state == before


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("c", "Brann knows no spells"),
        ("U", "nothing to redo"),
        ("y", "no question"),
        ("j", "does nothing here"),
        ("az", "Nobody has the label z"),
    ],
)
def test_a_key_that_does_not_apply_says_why(mill, keys, says):
    assert says in mill.press(keys).screen


def test_the_footer_shows_the_keys_that_work_now(mill):
    assert "cast" not in mill.screen.splitlines()[-1]
    assert "c cast" in mill.press(" ").screen.splitlines()[-1]


@pytest.mark.parametrize("key", "cvbnm")
def test_nothing_beside_the_space_bar_changes_the_fight(demo, key):
    before = demo.state
    Keys(demo).press(key)
    assert demo.state == before


def test_a_refused_limit_is_forced_with_one_key(mill):
    assert "press !" in mill.command("next dice=1").press("c139⏎").words
    assert "Forced" in mill.press("!").fight.log


def test_choosing_by_name_by_arrows_and_by_marks(mill):
    mill.press("d/gob*⏎1⏎").press("d<down>⏎1⏎").press("3xxd⏎1⏎").press("d*<down><⏎4⏎")
    assert [mill.fight.now(f"Goblin {n}") for n in (1, 2, 3)] == [5, 6, 6]


def test_tab_changes_the_weapon_and_it_is_remembered(mill):
    mill.command("set all defend=none", "tag Brann sure bonus=20").press("a<tab>7").press("a7")
    assert mill.fight.log.count("fist hits") == 2


def test_called_out_damage_with_offsets_and_four_thirds(mill):
    assert "×4/3 = 12 − Hide 2 = 10" in mill.press("d79ax").screen
    assert mill.press("⏎").fight.now("Ogre") == 15


def test_tags_complete_from_those_already_used(mill):
    mill.press('t3dazzled⏎T3t4da 2⏎t5"pro"⏎')
    assert (mill.fight.tags("Goblin 2"), mill.fight.tags("Goblin 3")) == (["dazzled"], ["pro"])


def test_the_command_line_completes_shows_usage_and_recalls(mill):
    assert "damage WHO AMOUNT" in mill.press(":dam<tab>og<tab>").screen
    mill.press("3 armo<tab>⏎:<up>⏎")
    assert mill.fight.now("Ogre") == 23
    assert "defend=evade" in mill.press(":attack og defend=ev<tab>").screen


def test_pasted_text_is_never_run_as_keys(mill):
    before = mill.fight.state
    mill.stack.paste("E d37\n")
    assert "nowhere to paste" in mill.screen and mill.fight.state == before


def test_forms_add_and_edit_in_mid_fight(mill):
    mill.press("+Imp⏎e8<down><down>6⏎<tab><tab>⏎Fork⏎2d4+STR⏎<down> <escape>")
    imp = mill.fight.who("Imp")
    assert (imp["stats"]["str"], imp["items"]) == (
        6,
        [{"kind": "weapon", "name": "Fork", "damage": "2d4+STR", "ranged": 1}],
    )
    assert mill.press("<up><delete>").fight.who("Imp")["items"] == []


def test_a_bad_value_in_a_form_is_refused_and_stays_to_be_fixed(mill):
    assert "whole number" in mill.press("e1<down><down>x⏎").screen
    assert mill.press("<backspace>8⏎").fight.who("Brann")["stats"]["str"] == 8


def test_the_log_is_searched_filtered_and_rewound(mill):
    mill.fight.do("damage Mira 1", "damage Ogre 2", *["roll 1"] * 200, "damage Mira 3")
    app = Keys(mill.fight).press("/ogre takes").wait_for("Ogre takes 2")
    assert "Mira" not in app.screen
    app.press("<escape>w2").wait_for("Mira takes 1")
    assert "Ogre takes" not in app.screen
    app.press("<up>r")
    assert (mill.fight.now("Mira"), mill.fight.now("Ogre")) == (9, 25)
    assert app.press("U").fight.now("Ogre") == 23


def test_help_is_one_screen_and_the_palette_has_keys(demo):
    app = Keys(demo).press("?")
    assert "more" not in app.screen and "…" not in app.screen and "House rules" in app.screen
    assert "d damage Damage, straight" in app.press("<escape><ctrl+p>dam").words


def test_the_home_screen_lists_and_makes_fights(mill):
    assert "Test DreamScape round 1" in mill.press("o").words and "Brann, Mira" in mill.screen
    assert "Two Selves" in mill.press("n3Night⏎").screen and "Press + to add" in mill.screen
    assert {fight["name"] for fight in shell_json("list")} == {"Test", "Night"}


def test_settings_change_keys(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('theme = "light"\n[keys]\ndamage = "j"\n')
    app = Keys(fight)
    assert "j damage" in app.screen and app.press("j37⏎").fight.now("Goblin 1") == 4


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('theme = "blue"', "theme: “blue” will not do"),
        ('them = "dark"', "did you mean theme?"),
        ('[keys]\natack = "j"', "keys.atack"),
        ('[keys]\nattack = "d"', "keys.attack: d is also the key for damage"),
        ("[keys]\nattack = 3", "keys.attack"),
        ('[colours]\nbad = "red"', "colours.bad"),
        ("theme = ", "line 1"),
    ],
)
def test_a_mistake_in_the_settings_is_named(text, says, home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text(text + "\n")
    assert says in Keys(fight).words


@pytest.mark.parametrize(
    "name", ["[/]", "Orc [boss]", "D'Arc", "7th Legionnaire", "Zoë", "竜", "🐉 {0}", "a\\b %s"]
)
def test_text_stays_text(name, game):
    """`Keys` also checks that every line of every frame is exactly as wide as the screen."""
    fight = Fight(
        game,
        f'add "{name}" pc init=9',
        "add Imp init=1",
        "start",
        f'tag @1 "{name}"',
        f"note @1 {name}",
        name=name,
    )
    app = Keys(fight, (120, 40))
    for keys in (
        "",
        "a",
        "2",
        "<escape><escape><escape>v",
        "<escape>e1",
        "<escape><tab>",
        "<escape>Y",
        "<escape>K1L/" + name,
        "⏎<escape><escape>o",
    ):
        assert name in app.press(keys).screen
    assert all(
        name in shell(*command)
        for command in (["show", name], ["show", name, "--players"], ["log", name], ["list"])
    )


def test_control_characters_are_cleaned_on_the_way_in():
    fight = Fight("dreamscape", 'add "A\x1b[31m\x07B\u202e" str=1')
    assert fight.order == ["A[31mB"]


def test_digits_do_not_answer_a_defence(mill):
    assert "Answer this first" in mill.command("attack gob1 dice=15").press("12").screen


def test_marking_by_label_and_finding_a_field(mill):
    mill.press("x5x7d⏎2⏎e1<down>/luck⏎4⏎")
    assert (mill.fight.now("Goblin 3"), mill.fight.now("Ogre"), mill.fight.who("Brann")["stats"]["luck"]) == (
        9,
        23,
        4,
    )


def test_labels_of_several_keys():
    app = Keys(Fight("dreamscape", "add 70 Goblin")).press("d021⏎d00122⏎")
    assert (app.fight.now("Goblin 35"), app.fight.now("Goblin 68")) == (10, 9)


def test_escape_keeps_what_was_typed_in_a_form_and_changing_side_keeps_wounds(mill):
    mill.press("d34⏎e3<down>  <down>9<escape>")
    goblin = mill.fight.who("Goblin 1")
    assert (goblin["side"], goblin["tracks"]["hp"], "Order" in mill.screen) == (
        "ally",
        {"now": 17, "max": 21},
        True,
    )


def test_a_mark_goes_with_its_combatant(mill):
    assert "Marked" not in mill.press("x3").command("remove gob1").press("d").screen


@pytest.mark.parametrize("polled", [True, False])
def test_a_form_closes_when_another_window_takes_its_subject(mill, polled):
    mill.command("add Imp").press("e8").fight.do("undo")
    mill.stack.catch_up() if polled else mill.press("<down><down>9⏎")
    assert "Another window took them" in mill.screen


def test_the_log_follows_another_window(mill):
    mill.press("<tab>").fight.do("damage Ogre 3")
    mill.stack.catch_up()
    assert "Ogre takes 3" in mill.screen
