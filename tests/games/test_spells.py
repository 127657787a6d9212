"""A DreamScape caster's freedom: improvising, mods, copies, pleas, interference, and timing."""

from fractions import Fraction
from itertools import product

import pytest

from tests.helpers import Fight, library, refusal, shell
from tests.table import Table
from tracker.games.dreamscape.spells.active import ACTIVE

SET_UP = (
    "add Mira pc per=5 cog=7 mp.max=40",
    "spell Mira Fireball complexity=5 cost=12 damage=3d6+2",
    "spell Mira Ward complexity=2 cost=3 tag=warded tag.offset=2 sustained",
    "spell Mira Spark complexity=1 cost=2 damage=1d6 aim=auto",
    "add 2 Goblin str=20 per=2 defend=none",
    "start dice=18,3,2,4",
)
"""It is Mira's turn, with an allowance of 9."""


@pytest.fixture
def table():
    return Table("dreamscape", *SET_UP)


@pytest.fixture
def fight():
    return Fight("dreamscape", *SET_UP)


def under_way(table):
    return {spell.name: spell.stats["invested"] for spell in table.who("Mira").owned(ACTIVE)}


def known(table, name):
    return next(spell for spell in table.who("Mira").owned("spell") if spell.name == name)


def lost(table, name="Goblin 1"):
    return table.track(name).lost


def round_again(table, die=4):
    table.do("next", "next", "next", answers=[die])


def test_an_improvised_spell_is_cast_and_forgotten(table):
    table.do("cast Hail gob1 complexity=2 cost=4 damage=1d6 invest=all", answers=[15, 5])
    assert (lost(table), table.now("Mira", "mp"), len(table.who("Mira").owned("spell"))) == (5, 36, 3)


@pytest.mark.parametrize(
    "lines",
    [["cast Hail gob1 cost=4 damage=2 invest=all"], ["cast Hail gob1 cost=4 damage=2", "invest Hail"]],
)
def test_an_improvised_spell_can_be_learned(table, lines):
    table.do(*lines, "learn")
    hail = known(table, "Hail")
    assert (hail.stats, hail.traits) == (
        {"complexity": 1, "cost": 4, "level": 1, "castings": 1},
        {"damage": "2"},
    )
    assert "Nobody has an improvised spell" in table.refuses("learn")


@pytest.mark.parametrize("later", [[], ["invest Hail"], ["drop Hail"], ["invest Hail", "next", "next"]])
def test_it_is_learned_later_as_it_was_improvised(fight, later):
    fight.do(
        "cast Hail gob1 cost=4 damage=2 aim=auto", "mod Hail cost=+1 damage=+3", "tag gob1 prone", *later
    )
    said = fight.do("learn")
    assert "Mira learns Hail" in said and "cost 4, level 1, damage 2" in said and "Goblin" not in said
    assert {"name": "Hail", "cost": 4, "damage": "2"}.items() <= fight.who("Mira")["items"][-1].items()


def test_each_caster_learns_their_own_latest(table):
    table.do("cast Hail cost=1 invest=1", "cast Sleet cost=1 invest=1", "next", "cast Spit cost=2", "next")
    assert "Mira and Goblin 1" in table.refuses("learn")
    assert "Mira learns Sleet" in table.do("learn Mira")
    assert "no improvised spell" in table.refuses("learn Mira")
    assert "Goblin 1 learns Spit" in table.do("learn")


def test_an_improvised_spell_that_is_not_learned_stays_in_the_fight(fight):
    fight.do("cast Hail cost=1 invest=1", "end")
    assert "Hail" not in str(library("dreamscape")["Mira"])


def test_a_new_name_is_not_taken_for_the_start_of_a_known_one(table):
    table.do("cast Fire gob1 complexity=1 cost=5")
    assert under_way(table) == {"Fire": 0}


def test_a_slip_improvises_nothing(table):
    assert "did you mean Fireball? To improvise" in table.refuses("cast Firebull gob1 damage=+1d6")


def test_someone_who_knows_no_spells_can_improvise(table):
    table.do("next", "cast Spit Mira cost=2 damage=1 aim=auto invest=all", answers=[1])
    assert lost(table, "Mira") == 1


def test_figures_vary_a_known_spell_this_once(table):
    table.do("cast Spark gob1 cost=+1 damage=+2 invest=all", answers=[3])
    assert (lost(table), table.now("Mira", "mp"), known(table, "Spark").stats["cost"]) == (5, 37, 2)


def test_a_named_mod(table):
    table.do('modifier Mira Hot complexity=+1 cost=+2 damage=+1d6 effect="White-hot."', "cast Fireball gob1")
    said = table.do("mod Fireball Hot")
    assert "cost 12 → 14 · damage 3d6+2 → 4d6+2 · effect – → White-hot. · complexity 6 of 7" in said
    table.do("mod fire hot")
    assert "7 of 7" in table.refuses("mod Fireball Hot")
    assert known(table, "Fireball").traits == {"damage": "3d6+2"}


def test_the_librarys_mods_need_not_be_on_the_sheet(table):
    table.do("cast Fireball gob1", "invest Fireball")
    assert "ignites" in table.do("mod Fireball Frugal")
    assert "did you mean Searing" in table.do("cast Spark gob1") + table.refuses("mod Spark Saering")


def test_a_mod_shows_and_deals_the_new_damage(fight):
    assert "damage 1d6 → 2d6" in fight.do("cast Spark gob1", "mod Spark damage=+1d6")
    assert "2d6[9]" in fight.do("invest Spark dice=9")


def offset(table):
    return [tag.offset for tag in table.who("Mira").tags]


def test_a_mod_to_a_sustained_spell_takes_over_once_it_is_paid_for(table):
    table.do("cast Ward invest=all", "mod Ward cost=+4 complexity=+1 tag.offset=5", "invest Ward 3")
    assert offset(table) == [2]
    table.do("drain Mira Ward 9")
    assert (under_way(table), offset(table)) == ({"Ward": 3}, [2])
    round_again(table)
    table.do("invest Ward")
    assert (under_way(table), offset(table), known(table, "Ward").stats["castings"]) == ({"Ward": 7}, [5], 1)
    table.do("drop Ward")
    assert offset(table) == []


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize(
    ("key", "was", "change", "now"),
    [
        ("tag.offset", 2, "+1", 3),
        ("tag.bonus", -2, "-1", -3),
        ("tag.str", 2, "+2", 4),
        ("rounds", 2, "+1", 3),
        ("tag.damage", "1d4", "+1d4", "2d4"),
        ("tag.heal", "2", "+1", "3"),
        ("tag.heal", "2", "1d6", "1d6"),
    ],
)
def test_a_signed_figure_adds_to_the_tags(table, is_saved, key, was, change, now):
    figure = f"{key}={change}"
    table.do(f"cast Aura cost=4 tag=lit {key}={was}", f"modifier Mira Thick {figure}")
    table.do(f"mod Aura {'Thick' if is_saved else figure}")
    [aura] = table.who("Mira").owned(ACTIVE)
    assert (aura.stats | aura.traits)[key] == now


def test_a_signed_hit_changes_the_usual_one(table):
    assert "hit – → 8" in table.do("cast Fireball gob1", "mod Fireball hit=-2")


def test_a_free_mod_to_a_sustained_spell_deals_no_fresh_damage(table):
    table.do("cast Cloud gob1 cost=2 damage=3 aim=auto tag=choking sustained invest=all")
    table.do("mod Cloud tag.bonus=-2")
    assert (lost(table), table.who("Goblin 1").tags[0].bonus) == (3, -2)


def test_two_copies_each_take_their_complexity(table):
    table.do("cast Spark gob1", "cast Spark gob2 another", "invest Spark 1")
    assert under_way(table) == {"Spark": 1, "Spark #2": 0}
    assert "2 of 7" in table.refuses("cast Big complexity=6")
    table.do("invest Spark #2", answers=[4])
    table.do("invest Spark", answers=[3])
    assert (lost(table), lost(table, "Goblin 2"), known(table, "Spark").stats["castings"]) == (3, 4, 2)


def test_a_second_copy_needs_the_word(table):
    table.do("cast Spark gob1", "cast Spark gob2")
    assert under_way(table) == {"Spark": 0}
    assert "another" in table.refuses("cast Spark")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("invest Fireball,Ward", {"Fireball": 9, "Ward": 0}),
        ("invest Ward, Fireball", {"Fireball": 6, "Ward": 3}),
        ("invest all", {"Fireball": 6, "Ward": 3}),
        ("invest all 5", {"Fireball": 2, "Ward": 3}),
        ("invest Fireball,Ward 4,1", {"Fireball": 4, "Ward": 1}),
    ],
)
def test_several_spells_are_paid_in_one_go(table, line, left):
    table.do("cast Fireball gob1", "cast Ward", line)
    assert under_way(table) == left


def test_all_leaves_out_what_cannot_be_finished(table):
    table.do("cast Fireball gob1", "cast Ward", "set Mira mp=10", "invest all")
    assert under_way(table) == {"Fireball": 0, "Ward": 3}
    assert "cannot afford to finish any" in table.refuses("invest all")
    assert "cannot be finished: 5 MP short" in table.do("invest Fireball")


@pytest.mark.parametrize("pool", ["faith", "devotion", "pool.grit", "grit"])
def test_a_pool_is_paid_as_the_spell_ignites(table, pool):
    key = "pool.grit" if "grit" in pool else pool
    table.do(f"set Mira {key}=5", f"spell Mira Prayer cost=4 {pool}=3", "cast Prayer invest=2")
    assert table.who("Mira").stats[key] == 5
    table.do("invest Prayer")
    assert table.who("Mira").stats[key] == 2
    assert "has 2 " in table.refuses("cast Prayer")


@pytest.mark.parametrize(
    ("line", "short"), [("invest Smite 3", "2 faith"), ("mod Smite cost=41", "1 MP and 2 faith")]
)
def test_a_pool_that_has_run_short_is_warned_of(table, line, short):
    table.do("set Mira faith=4", "cast Smite cost=8 faith=4", "set Mira faith=2")
    assert f"cannot be finished: {short} short" in table.do(line)


def test_a_plea_ignites_at_once_and_brings_no_allowance_roll():
    table = Table("dreamscape", "add Odo faith=5", "spell Odo Plea cost=0 faith=4 heal=3", "damage Odo 5")
    table.do("start", answers=[10])
    assert "faith 5 → 1" in table.do("cast Plea") and table.now("Odo") == 7


def test_a_pools_cost_survives_the_library_and_an_export(fight, tmp_path, monkeypatch):
    fight.do("spell Mira Prayer pool.grit=2 faith=1", "modifier Mira Hot cost=-1 damage=+1d4", "keep Mira")
    items = library("dreamscape")["Mira"]["items"]
    assert {"pool.grit": 2, "faith": 1}.items() <= items[3].items()
    for name in ("out.toml", "out.csv"):
        shell("library", "export", tmp_path / name, "--game", "dreamscape")
    for name in ("out.toml", "out.csv"):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / f"home of {name}"))
        shell("library", "import", tmp_path / name, "--game", "dreamscape")
        assert library("dreamscape")["Mira"]["items"] == items


@pytest.mark.parametrize("loss", ["damage gob1 99", "flee gob1", "remove gob1"])
@pytest.mark.parametrize("igniting", ["invest Spark", "mod Spark cost=1"])
def test_a_spell_whose_target_is_gone_asks_for_another(table, loss, igniting):
    table.do("cast Spark gob1 invest=1", loss, igniting)
    assert table.question.options[0] == "Goblin 2" and "Mira" not in table.question.options
    assert "Spark hits Goblin 2" in table.do("Goblin 2")


def test_the_answer_is_echoed_as_a_line_that_runs(fight):
    fight.do("cast Spark gob1", "damage gob1 99", "invest Spark", "gob2")
    line, state = fight.log.rpartition("  : ")[2].splitlines()[0], fight.state
    fight.do("undo", line)
    assert "answers=@3" in line and fight.state == state


def test_a_curse_with_nobody_to_go_to_does_not_fall_on_its_caster(table):
    table.do("cast Hex gob1 cost=2 tag=hexed tag.bonus=-2", "flee gob1", "invest Hex", "nobody")
    assert (table.tags("Mira"), under_way(table)) == ([], {})


def test_the_fallen_are_spared_by_an_area_spell_but_can_be_healed_or_named(table):
    table.do("cast Spark foes", "cast Mend gob1 cost=1 heal=2", "damage gob1 99")
    assert "Goblin 1" not in table.do("invest Spark")
    assert "hits Goblin 1" in table.do("cast Spark gob1 invest=all")
    assert "Goblin 1 is back up" in table.do("invest Mend")


@pytest.mark.parametrize(("dice", "left"), [([15, 8], 5), ([10, 7], 9), ([1, 20], 9), ([20, 1], 0)])
def test_a_rolled_drain_takes_the_margin(table, dice, left):
    table.do("cast Fireball gob1 invest=all", "drain Mira Fireball by=gob1", answers=dice)
    assert under_way(table) == {"Fireball": left}


@pytest.mark.parametrize(("dice", "left"), [([12, 8], {}), ([11, 8], {"Ward": 3})])
def test_a_rolled_disruption_must_win(table, dice, left):
    table.do("cast Ward invest=all", "next", "disrupt Mira Ward roll", answers=dice)
    assert under_way(table) == left


def test_interference_has_odds(fight):
    fight.do("cast Fireball gob1 invest=all")
    assert fight.odds("drain Mira Fireball by=gob1") == {"pass": "17/50"}
    assert "say who interferes" in fight.refuses("drain Mira Fireball")


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        ("improve Mira Fireball", ({"complexity": 6, "cost": 15, "level": 2}, {"damage": "4d6+2"})),
        (
            "improve Mira Spark damage=+2 cost=2",
            ({"complexity": 2, "cost": 2, "level": 2}, {"damage": "1d6+2"}),
        ),
        ("improve Mira Ward", ({"cost": 4, "tag.offset": 3}, {})),
    ],
)
def test_improving_a_spell(table, line, figures):
    table.do("spell Mira Spark castings=6", line)
    spell = known(table, line.split()[2])
    assert figures[0].items() <= spell.stats.items() and figures[1].items() <= spell.traits.items()
    assert "castings" not in spell.stats


def test_castings_add_up_over_fights_and_are_not_told():
    fights = [Fight("dreamscape", "party Wayfarers", "add Ogre", "start", name=name) for name in "AB"]
    for fight in fights:
        fight.do("cast Spark Ogre by=Elsbeth invest=3 defend=none force", "end")
    spark = next(item for item in library("dreamscape")["Elsbeth"]["items"] if item["name"] == "Spark")
    assert spark["castings"] == 2
    assert "Spark" not in shell("chronicle", "Wayfarers", "--game", "dreamscape")


def by_counting(needed, now, per, turns):
    """The chance by each later turn, from every way that the d8s can fall."""
    return [
        Fraction(
            sum(now + sum(dice) + per * count >= needed for dice in product(range(1, 9), repeat=count)),
            8**count,
        )
        for count in range(turns)
    ]


@pytest.mark.parametrize(("cost", "turns"), [(9, 1), (10, 2), (17, 3), (25, 4), (33, 5)])
def test_how_long_a_spell_takes_is_exact(fight, cost, turns):
    fight.do(f"spell Mira Comet cost={cost} damage=6 aim=auto")
    odds, expected = fight.odds("cast Comet gob1"), by_counting(cost, 9, 5, turns)
    assert odds["ignites"] == [str(chance) for chance in expected] and expected[-1] == 1
    assert Fraction(odds["damage_a_turn"]) == 6 / (1 + sum(1 - chance for chance in expected))


@pytest.mark.parametrize(
    ("lines", "line", "ignites"),
    [
        ([], "cast Ward", ["1"]),
        ([], "cast Hail gob1 cost=41", ["0"]),
        ([], "cast Hail gob1 cost=17 invest=8", ["0", "5/8", "1"]),
        (["cast Fireball gob1 invest=2"], "invest Fireball", ["0", "1"]),
        (["cast Fireball gob1 invest=2"], "mod Fireball Frugal", ["1"]),
        (["next"], "cast Hail by=Mira cost=7", ["0", "7/8", "1"]),
        (["next"], "cast Hail cost=5", ["3/4", "1"]),
    ],
)
def test_timing_allows_for_what_is_paid_and_whose_turn_it_is(fight, lines, line, ignites):
    fight.do("", *lines)
    assert fight.odds(line)["ignites"] == ignites


def test_timing_has_a_limit(fight):
    fight.do("set Mira mp.max=999999")
    assert "odds go up to 200" in refusal("odds", "Test", "cast Hail cost=999999")
