"""Who gets a share, and which pool xp goes to."""

import pytest

from tests.helpers import Fight, Keys
from tests.table import Table
from tracker.rules.sheets.things import count_of

NAMES = ("Ann", "Bo", "Cy")


@pytest.fixture
def bereaved(game):
    table = Table(game, *(f"add {name} pc" for name in NAMES), "add Imp xp=30", "give Imp coin 60")
    table.do("give Cy Rope price=2", "give Cy coin 6", "kill Cy,Imp")
    return table


def coin(table):
    return [count_of(table.who(name).sheet, "coin") for name in NAMES]


@pytest.mark.parametrize("line", ["split pcs coin 60", "loot pcs", "give pcs coin 30"])
def test_the_dead_get_no_share(bereaved, line):
    bereaved.do(line)
    assert coin(bereaved) == [30, 30, 6]


@pytest.mark.parametrize("line", ["split pcs xp", "split pcs xp 30", "give pcs xp 15"])
def test_the_dead_get_no_xp(bereaved, line):
    bereaved.do(line)
    assert [bereaved.who(name).stats.get("xp") for name in NAMES] == [15, 15, None]


@pytest.mark.parametrize(
    "line", ["split Ann,Cy coin 10", "loot Cy", "give Cy xp 5", "buy Cy Rope price=1", "sell Cy Rope"]
)
def test_naming_the_dead_is_refused(bereaved, line):
    assert "Cy is dead" in bereaved.refuses(line)


def test_what_the_dead_had_can_be_shared(bereaved):
    bereaved.do("split pcs coin from=Cy", "loot Ann Rope from=Cy")
    assert coin(bereaved) == [3, 3, 0] and count_of(bereaved.who("Ann").sheet, "Rope") == 1


def xp(stats):
    return {key: value for key, value in stats.items() if key.endswith("xp")}


@pytest.mark.parametrize("line", ["set pcs xp+=5", "give pcs xp 5", "split pcs xp 10", "split pcs xp"])
def test_a_pool_that_the_gm_named_xp_stays_the_only_one(line):
    table = Table(
        "dreamscape", "add Ann pc pool.xp=100", "add Bo pc xp=1", "add Imp pool.xp=10", "kill Imp", line
    )
    assert [xp(table.who(name).stats) for name in ("Ann", "Bo")] == [{"pool.xp": 105}, {"xp": 6}]


def test_so_does_one_that_has_the_name_of_another_new_field():
    table = Table("dreamscape", "add Ann pc pool.dead=5 pool.resist=2", "set Ann dead=1 resist+=1")
    ann = table.who("Ann")
    assert (ann.stats["pool.dead"], ann.stats["pool.resist"], ann.down) == (1, 3, False)


def test_the_form_has_that_pool_once():
    app = Keys(Fight("dreamscape", "add Ann pc pool.xp=100")).edit_sheet("Ann").press("<end>").confirm()
    assert "XP" not in app.press("<end>").screen
    assert xp(app.find_field("xp").type_value(7).fight.who("Ann")["stats"]) == {"pool.xp": 7}
