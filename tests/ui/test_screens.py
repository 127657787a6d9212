import pytest

from tests.helpers import Fight
from tests.keys import Keys

# Combatants go by their labels here, since each game's demo has its own names.
SCREENS = {
    "fight": lambda app: app,
    "target": lambda app: app.begin_attack(),
    "question": lambda app: app.open_command_line().enter("attack @3 dice==13"),
    "chart": lambda app: app.begin_attack().open_chart(),
    "command": lambda app: app.open_command_line().type_text("attack "),
    "help": lambda app: app.open_help(),
    "palette": lambda app: app.open_palette(),
    "editor": lambda app: app.edit_sheet("@1"),
    "log": lambda app: app.open_log(),
    "library": lambda app: app.open_library().down().down().down(),
    "summary": lambda app: app.damage("@3", 3).end_fight(),
}
WITHOUT_SNAPSHOTS = {
    "foot of the order": lambda app: app.press("<end>"),
    "home": lambda app: app.open_home(),
    "sheet": lambda app: app.view_sheet(),
    "add": lambda app: app.begin_add(),
    "party": lambda app: app.begin_party(),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_the_main_screens(demo, screen, snapshot):
    reach = SCREENS[screen]
    assert reach(Keys(demo)).screen == snapshot


def test_a_large_terminal(demo, snapshot):
    assert Keys(demo, (120, 40)).tag("@3", "pr 2").begin_attack().screen == snapshot


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 50), (50, 16), (20, 5)])
def test_every_screen_fits_with_long_names_and_forty_combatants(game, size):
    long = "Ser Aldous the Unreasonably Well-Named of the Seventh 竜 Marsh"
    fight = Fight.demo(game, name=long)
    fight.do(f'add 34 "{long}" init=0', f'tag all "{long}" 3', f"note all {long}", f'weapon all "{long}"')
    for reach in (SCREENS | WITHOUT_SNAPSHOTS).values():
        text = reach(Keys(fight, size)).screen
        assert ("too small" in " ".join(text.split())) == (size[0] < 50)
        if fight.json["question"]:
            fight.do("cancel")
        if fight.json["ended"]:
            fight.do("undo 2")
