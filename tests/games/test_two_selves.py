import pytest

from tests.table import Table
from tracker.games.two_selves.sheet import setbacks


@pytest.fixture
def duel():
    return Table(
        "two-selves",
        "add Steph pc physical=2d6+1 dexterity=2 fortitude=2 stealth=3 unarmed=3 dream.physical=3d6",
        "add Phil physical=3d6 dodge=1 defense=2",
        "start",
        answers=[12, 2],
    )


def test_pips_make_dice_and_tracks(duel):
    assert "3d6[9] + Stealth 3 = 12" in duel.do("check Steph dexterity skill=stealth", answers=[9])
    assert duel.gauge("Steph", "health") == (9, 9)


@pytest.mark.parametrize(("defence", "damage"), [(11, 2), (10, 3), (14, 1), (15, 0), (19, 0)])
def test_damage_is_half_the_difference(duel, defence, damage):
    duel.do("attack Phil", answers=["=15", "dodge", f"={defence}"])
    assert (duel.now("Phil"), duel.now("Steph")) == (9 - damage, 9)


@pytest.mark.parametrize(("total", "result"), [(12, "fails"), (13, "passes")])
def test_a_check_must_beat_its_target(duel, total, result):
    assert result in duel.do("check Steph physical target=12", answers=[f"={total}"])


def test_weapons_and_pools(duel):
    said = duel.do(
        "weapon Steph Pistol skill=firearms damage=+2", "attack Phil", answers=["=15", "resist", "=14"]
    )
    assert "attack (Dexterity) 3d6" in said and "resist (Fortitude)" in said and "Defense 2" in said
    assert duel.now("Phil") == 6


@pytest.mark.parametrize(
    ("arena", "track", "quality"), [("mental", "sanity", "Intellect"), ("social", "grace", "Charisma")]
)
def test_the_other_arenas_add_no_skill(duel, arena, track, quality):
    said = duel.do(f"attack Phil arena={arena}", answers=[10, "dodge", 4])
    assert quality in said and "Unarmed" not in said and "Dodge 1" not in said
    assert (duel.now("Phil", track), duel.now("Phil", "health")) == (3, 9)


def test_riposte(duel):
    duel.do("rule riposte on", "attack Phil", answers=["=10", "dodge", "=15"])
    assert duel.now("Steph") == 6


def test_a_setback_costs_a_die_and_is_never_skipped(duel):
    duel.do("damage Phil 9", "next")
    phil = duel.who("Phil")
    assert (duel.turn, phil.down, setbacks(duel.fight, phil)) == ((1, "Phil"), False, ["health"])
    said = duel.do("check Phil physical", answers=[5])
    assert "2d6[5]" in said and "permanent consequence" in said
    assert "permanent consequence" in duel.do("damage Phil 1")
    duel.do("damage Phil 9 grace", "damage Phil 9 sanity")
    assert " d6[5]" in duel.do("check Phil physical", answers=[5])
    duel.do("rest Phil", "damage Phil 9", "rule setback 1")
    assert "2d6[5] + 2" in duel.do("check Phil physical", answers=[5])
    assert "3d6[5]" in duel.do("heal Phil 1", "check Phil physical", answers=[5])


def test_only_the_gm_takes_someone_out(duel):
    duel.do("consequence Phil a bad limp", "out Phil", "next")
    assert (duel.turn, duel.who("Phil").traits["consequences"]) == ((2, "Steph"), "a bad limp")


@pytest.mark.parametrize(("rule", "dreaming"), [("separate", 11), ("shared", 7)])
def test_crossing_over(duel, rule, dreaming):
    duel.do(f"rule tracks {rule}", "damage all 4", "world dream")
    assert (duel.gauge("Steph", "health"), duel.now("Phil")) == ((dreaming, 11), 5)
    duel.do("world waking")
    assert duel.now("Steph") == 5


def test_dreamstuff_is_spent_after_the_roll_by_either_side(duel):
    duel.do("set all dreamstuff=2", "attack Phil", answers=["=15", "dodge", "=14"])
    assert "dream world" in duel.refuses("boost Steph 1")
    duel.do("undo", "world dream", "attack Phil", answers=["=15", "dodge", "=14"])
    duel.do("boost Steph 2")
    assert duel.now("Phil") == 6
    assert "has 2 Dreamstuff" in duel.refuses("boost Phil 3")
    duel.do("boost Phil 1")
    steph, phil = duel.who("Steph"), duel.who("Phil")
    assert [duel.now("Phil"), steph.stats["dreamstuff"], phil.stats["dreamstuff"]] == [7, 0, 1]


def test_dream_skills_need_the_dream_world(duel):
    assert "only in the dream world" in duel.refuses("check Steph wits skill=magic")


def test_manual_initiative():
    table = Table("two-selves", "rule initiative manual", "add A", "add B mental=9d6", "start")
    assert table.order == ["A", "B"]


def test_a_relative_edit_of_the_dream_self_starts_from_the_waking_one(duel):
    duel.do("set Steph dream.dexterity+=1")
    assert duel.who("Steph").stats["dream.dexterity"] == 3


def test_swapping_the_quality_keeps_the_arena(duel):
    duel.do("attack Phil quality=wits", answers=["=15", "dodge", "=11"])
    assert (duel.now("Phil", "health"), duel.now("Phil", "sanity")) == (7, 6)


def test_an_ability_costs_dreamstuff_and_works_only_in_dreams(duel):
    duel.do("set Steph dreamstuff=3", 'ability Steph Wings cost=2 text="She flies" tag=flying tag.dodge=2')
    assert "only in the dream world" in duel.refuses("use Wings")
    said = duel.do("world dream", "use Wings")
    assert "Dreamstuff 3 → 1 · She flies" in said and duel.tags("Steph") == ["flying"]
    assert "has 1 Dreamstuff, not 2" in duel.refuses("use Wings")
    assert [item.name for item in duel.who("Steph").items] == ["Wings"]


def test_an_ability_harms_and_heals(duel):
    duel.do("world dream", "ability Steph Unravel cost=0 damage=1d6 track=sanity uses=1")
    duel.do("use Unravel Phil", answers=[4])
    assert duel.now("Phil", "sanity") == 2
    assert "none is left" in duel.refuses("use Unravel Phil")


def test_the_immune_are_not_even_rolled_against(duel):
    duel.do("set Phil immune=soc,mental", "give Steph Rumour damage=3 track=grace")
    assert duel.who("Phil").traits["immune"] == "social; mental"
    assert "Phil is immune to Steph's words" in duel.do("attack Phil arena=social")
    assert duel.odds("attack Phil arena=mental").lands == 0
    assert "Phil is immune" in duel.do("use Rumour Phil")
    assert (duel.now("Phil", "grace"), duel.odds("attack Phil arena=physical").lands > 0) == (6, True)
    assert "hits" in duel.do("attack Phil arena=social force", answers=[12, "dodge", 2])
    assert "did you mean social" in duel.refuses("set Phil immune=socail")


@pytest.mark.parametrize(
    ("rule", "side", "awake"), [("players", "pc", 6), ("players", "foe", 2), ("given", "pc", 2)]
)
def test_every_player_character_has_a_dream_self(rule, side, awake):
    table = Table("two-selves", f"rule dream-selves {rule}", f"add Kit {side}", "world dream")
    table.do("damage Kit 4", "world waking")
    assert table.now("Kit") == awake


def test_a_charmed_player_character_keeps_their_dream_selfs_wounds():
    table = Table("two-selves", "add Kit pc", "world dream", "damage Kit 4", "set Kit side=foe")
    assert table.now("Kit") == 2


@pytest.mark.parametrize("line", ["set Kit dreamstuff=1", "ability Kit Wings"])
def test_a_new_character_has_no_dreamstuff_and_no_abilities(line):
    table = Table("two-selves", "add Kit pc")
    assert table.game.review(table.who("Kit")).broken == []
    table.do(line)
    assert len(table.game.review(table.who("Kit")).broken) == 1


@pytest.mark.parametrize(
    ("typed", "weapons"),
    [
        (["Crowbar 2"], {"Crowbar": 2}),
        (["Crowbar -1 skill=melee"], {"Crowbar": -1}),
        (["Crowbar 2", "Crowbar +3"], {"Crowbar": 3}),
        (["Crowbar 1", '"Crowbar 2"'], {"Crowbar": 1, "Crowbar 2": 0}),
        (["Mark 2 damage=1", "Mark 2 skill=firearms"], {"Mark 2": 1}),
        (["Glock 17"], {"Glock 17": 0}),
    ],
)
def test_a_digit_after_a_new_weapons_name_is_its_damage(duel, typed, weapons):
    duel.do(*(f"weapon Steph {words}" for words in typed))
    assert {item.name: item.stats["damage"] for item in duel.who("Steph").items} == weapons


def test_a_digit_after_a_weapon_that_they_have_could_be_either(duel):
    duel.do("weapon Steph Crowbar 1")
    assert 'Crowbar +2 to change it, or "Crowbar 2" for another' in duel.refuses("weapon Steph Crowbar 2")
