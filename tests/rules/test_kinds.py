"""Kinds of damage, and what resists them."""

from fractions import Fraction

import pytest
from icepool import d
from icepool import map as combined

from tests.table import Table
from tracker import games
from tracker.model.damage import added_damage, parts_of, written

BLADE = 'weapon A Blade damage="1d8 slashing + 1d6 fire"'


def duel(*lines, game="dreamscape"):
    return Table(
        game,
        "add A pc init=9",
        "add B foe init=1",
        "set B hp.max=90" * (game == "dreamscape"),
        "start",
        *lines,
    )


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("2D6 + 3", "2d6+3"),
        ("2d6+3 Fire", "2d6+3 fire"),
        ("2d6 fire damage", "2d6 fire"),
        ("2d6 + 3 fire", "2d6+3 fire"),
        ("2d6 fire + 3", "2d6+3 fire"),
        ("1d8+str slashing+1d6 fire", "1d8+STR slashing + 1d6 fire"),
        ("1d8 slashing, 2 fire", "1d8 slashing + 2 fire"),
        ("1d8 slashing and 1d6 fire", "1d8 slashing + 1d6 fire"),
        ("1d8 + 1d6 fire", "1d8 plain + 1d6 fire"),
        ("1d6 fire + 1d8", "1d6 fire + 1d8 plain"),
        ("1d6 fire + 1d4 cold + 1d6 fire", "1d6+1d6 fire + 1d4 cold"),
        ("3 holy water", "3 holy water"),
        ("1d6 foudre + 1d4 écrasant", "1d6 foudre + 1d4 écrasant"),
    ],
)
def test_damage_is_read_as_it_was_meant_and_reads_back_the_same(text, stored):
    assert written(parts_of(text, ("str",))) == stored == written(parts_of(stored, ("str",)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('weapon A Blade damage="1d8 fier"', "did you mean fire"),
        ('weapon A Blade damage="1d8 STR"', "Put + before STR"),
        ("weapon A Blade damage=fire", "not a number or dice"),
        ("set B resist=colt", "did you mean cold"),
        ("set B immune=prnoe", "did you mean prone"),
        ("tag B warded resist=fier", "did you mean fire"),
        ("damage B 5 fier", "did you mean fire"),
        ('damage B "1 aa + 1 bb + 1 cc + 1 dd + 1 ee + 1 ff"', "at most 5 kinds"),
        (f'damage B "1 {"ab " * 3000}!"', "not a number or dice"),
    ],
)
def test_a_bad_kind_is_refused(line, cause):
    assert cause in duel().refuses(line)


def test_a_mod_adds_to_its_own_kind_or_else_the_first():
    assert added_damage("1d6 fire + 1 cold", "+1d6") == "2d6 fire + 1 cold"
    assert added_damage("1d6", "+1d4 cold") == "1d6 plain + 1d4 cold"
    assert added_damage("", "+2 cold") == "2 cold"


@pytest.mark.parametrize(
    ("sheet", "lost"),
    [
        ("", 12),
        ("resist=fire", 9),
        ("resist=fire,slashing", 5),
        ("vulnerable=fire", 17),
        ("immune=slashing", 5),
        ("resist=fire vulnerable=fire", 12),
        ("immune=fire vulnerable=fire", 7),
    ],
)
def test_each_kind_is_halved_doubled_or_dropped(sheet, lost):
    table = duel(BLADE, f"set B str=3 {sheet}")
    table.do("attack B defend=none", answers=[15, 7, 5])
    assert table.now("B") == 90 - lost


@pytest.mark.parametrize(("offset", "lost"), [(3, 4 + 10), (7, 10), (9, 6), (20, 0)])
def test_armour_comes_off_the_first_kind_first(offset, lost):
    table = duel(BLADE, "set B vulnerable=fire", f"armour B Mail offset={offset}")
    table.do("attack B defend=none", answers=[15, 7, 5])
    assert table.now("B") == 90 - lost


def test_the_odds_are_icepools_with_a_failed_evasion_too():
    def dealt(cut, burn):
        whole, first = (cut + burn) * 4 // 3, cut * 4 // 3
        fire = min(whole - first, max(0, whole - 3))
        return max(0, first - 3) + fire // 2

    table = duel(BLADE, "set B resist=fire", "armour B Mail offset=3")
    die = combined(dealt, d(8), d(6))
    odds = table.odds("attack B defend=evade bonus=90")
    assert odds.chances() == {value: Fraction(weight, die.denominator()) for value, weight in die.items()}


@pytest.mark.parametrize("game", games.KEYS)
def test_called_damage_things_and_tags_all_meet_resistance(game):
    table = duel(game=game)
    table.do(f"set B {table.game.first_track}.max=90", "tag B warded resist=fire,silver immune=cold")
    table.do("damage B 9 fire", "damage B 4 silver", "damage B 2 cold + 3 acid", 'damage B "2 Fire"')
    assert table.now("B") == 90 - 4 - 2 - 3 - 1
    table.do("give A Flask damage=6 fire", "use Flask B", "tag B burning damage=8 fire", "next")
    assert table.now("B") == 80 - 3 - 4


@pytest.mark.parametrize(
    ("game", "weapon"),
    [("dreaming-awake", "Brand power=9 deals=fire"), ("two-selves", "Brand damage=6 deals=fire")],
)
def test_a_weapon_without_dice_names_its_kind(game, weapon):
    table = duel(f"weapon A {weapon}", game=game)
    plain = table.odds("attack B with=Brand").chances()
    table.do("set B vulnerable=fire")
    assert table.odds("attack B with=Brand").chances() == {2 * dealt: share for dealt, share in plain.items()}
    table.do("set B immune=fire")
    assert table.odds("attack B with=Brand").mean == 0


def test_immunity_keeps_a_tag_off():
    table = duel("set B immune=prone", "weapon A Maul tag=Prone")
    assert "B is immune to Prone" in table.do("attack B defend=none bonus=30") and not table.tags("B")
    assert "B is immune to prone" in table.refuses("tag B prone")
    table.do("tag all prone")
    assert (table.tags("A"), table.tags("B")) == (["prone"], [])
    table.do("tag B prone force")
    assert table.tags("B") == ["prone"]


def test_two_selves_arenas_stand_beside_kinds_on_a_sheet_or_a_tag():
    table = duel("set B immune=soc,fire", "tag B stony immune=mental", game="two-selves")
    assert table.who("B").traits["immune"] == "social; fire"
    assert [
        table.odds(f"attack B arena={arena}").lands > 0 for arena in ("social", "mental", "physical")
    ] == [False, False, True]


def test_kinds_that_nobody_resists_have_the_odds_of_their_sum():
    plain = duel("weapon A Blade damage=1d8+1d6+2").odds("attack B")
    assert (
        duel('weapon A Blade damage="1d8 slashing + 1d6+2 fire"').odds("attack B").chances()
        == plain.chances()
    )


@pytest.mark.parametrize(
    ("has", "dealt", "lost"),
    [
        ("immune=all", "8 fire", 0),
        ("immune=all", "8", 0),
        ("resist=all", "8", 4),
        ("resist=all,fire", "8 fire", 4),
        ("resist=physical", "8 slashing", 4),
        ("vulnerable=physical", "4 crushing", 8),
        ("resist=physical", "8 fire", 8),
        ('resist="holy water"', '8 "holy water"', 4),
    ],
)
def test_one_name_may_cover_several_kinds(has, dealt, lost):
    assert Table("dreamscape", f"add Ogre {has}", f"damage Ogre {dealt}").track("Ogre").lost == lost


@pytest.mark.parametrize(
    "line",
    ['tag Ogre lit damage="2d6 fire each round"', 'set Ogre resist="slashing from silver weapons"'],
)
def test_a_phrase_is_no_kind(line):
    assert "not the name of one kind" in Table("dreamscape", "add Ogre").refuses(line)


@pytest.mark.parametrize(
    "line",
    ["damage Ogre 5 fire half", "check Ogre acu 14 5 fire half dice=20", "attack Ogre by=Al half dice=20"],
)
def test_a_half_is_taken_before_a_weakness_doubles_it(line):
    table = Table("dreamscape", "add Ogre str=9 vulnerable=fire defend=none", "add Al pc")
    table.do('weapon Al Torch damage="5 fire"', line)
    assert table.track("Ogre").lost == 4
