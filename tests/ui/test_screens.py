import pytest

from tests.helpers import Fight, Keys

SCREENS = {
    "fight": "",
    "target": "a",
    "question": ":attack @3 dice==13⏎",
    "chart": "aG",
    "command": ":attack ",
    "help": "?",
    "palette": "<ctrl+p>",
    "editor": "e1",
    "log": "<tab>",
    "library": "L<down><down><down>",
    "summary": "d33⏎E",
}


@pytest.mark.parametrize("screen", SCREENS)
def test_the_main_screens(demo, screen, snapshot):
    assert Keys(demo).press(SCREENS[screen]).screen == snapshot


def test_a_large_terminal(demo, snapshot):
    assert Keys(demo, (120, 40)).press("t3pr 2⏎a").screen == snapshot


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 50), (50, 16), (20, 5)])
def test_every_screen_fits_with_long_names_and_forty_combatants(game, size):
    long = "Ser Aldous the Unreasonably Well-Named of the Seventh 竜 Marsh"
    fight = Fight.demo(game, name=long)
    fight.do(f'add 34 "{long}" init=0', f'tag all "{long}" 3', f"note all {long}", f'weapon all "{long}"')
    for keys in (*SCREENS.values(), "<end>", "o", "v", "+", "P"):
        text = Keys(fight, size).press(keys).screen
        assert ("too small" in " ".join(text.split())) == (size[0] < 50)
        if fight.json["question"]:
            fight.do("cancel")
        if fight.json["ended"]:
            fight.do("undo 2")
