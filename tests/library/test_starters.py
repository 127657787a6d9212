import pytest

from tests.helpers import Fight, Keys, shell
from tracker.play.simulating import job_of

UNARMED = "Name,STR\nSkeleton,9\n"


def raised(*lines, caster="Necromancer"):
    """The strength and the weapons of the skeleton that the caster brings."""
    fight = Fight("dreamscape", *lines, f"set {caster} init=99", "add Ann pc str=1 init=1", "start")
    fight.do('cast "Raise Dead"', 'invest "Raise Dead"')
    (skeleton,) = [who for who in fight.json["combatants"] if "summoned" in fight.tags(who["name"])]
    return skeleton["stats"]["str"], [item["name"] for item in skeleton["items"] if item["kind"] == "weapon"]


@pytest.mark.parametrize(
    "lines",
    [
        ["add Necromancer"],
        [
            "add Necromancer",
            "set Necromancer str=1",
            "keep Necromancer",
            "remove Necromancer",
            "add Necromancer",
        ],
        ["add Necromancer", "keep-encounter Crypt", "remove Necromancer", "encounter Crypt"],
    ],
    ids=["as it came", "changed", "in the GM's encounter"],
)
def test_a_starters_spell_summons_the_starter(lines, bring):
    shell(*bring("a.csv", UNARMED))
    assert raised(*lines) == (5, ["Sword"])


def test_renaming_the_gms_skeleton_leaves_the_starters_spell_alone(bring):
    shell(*bring("a.csv", UNARMED))
    Keys().open_library("dreamscape").search("Skeleton foe").press("R").enter("Bones")
    assert "Bones" in shell("library", "list", "--game", "dreamscape")
    assert raised("add Necromancer") == (5, ["Sword"])


def test_the_simulator_summons_the_starter_too(bring):
    shell(*bring("a.csv", UNARMED))
    fight = Fight("dreamscape", "add Torvald", "add Necromancer", "start")
    (skeleton,) = job_of(Keys(fight).stack.opened).summons.values()
    assert [item.name for item in skeleton.sheet.owned("weapon")] == ["Sword"]


def test_the_gm_can_point_the_spell_at_their_own(bring):
    shell(*bring("a.csv", UNARMED))
    assert raised("add Necromancer", 'spell Necromancer "Raise Dead" summons=Skeleton') == (9, [])


def test_the_gms_spell_of_the_same_name_summons_their_own(bring):
    spell = '{ name = "Raise Dead", complexity = 1, cost = 1, summons = "Skeleton" }'
    text = (
        f'[[foe]]\nname = "Lich"\nper = 7\ncog = 7\nspell = [{spell}]\n[[foe]]\nname = "Skeleton"\nstr = 9\n'
    )
    shell(*bring("a.toml", text))
    assert raised("add Lich", caster="Lich") == (9, [])


def test_the_simulator_tells_the_starter_from_the_gms_in_one_fight(bring):
    shell(*bring("a.csv", UNARMED))
    lines = "add Torvald", "add 2 Necromancer", 'spell nec2 "Raise Dead" summons=Skeleton', "start"
    summons = job_of(Keys(Fight("dreamscape", *lines)).stack.opened).summons.values()
    assert sorted(each.stats["str"] for each in summons) == [5, 9]
