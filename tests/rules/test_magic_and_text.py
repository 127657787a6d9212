import json
from fractions import Fraction

import pytest

from tests.helpers import Fight, library, shell_json
from tests.table import Table
from tracker import games
from tracker.players.sheets import known_sheet

WEAPONS = {
    "dreamscape": 'damage="8 slashing"',
    "dreaming-awake": "deals=slashing",
    "two-selves": "deals=slashing damage=3",
    "d20": 'damage="8 slashing"',
}
GHOST = 'add Ghost foe immune="nonmagical slashing"'


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("nonmagical slashing, fire", "nonmagical slashing; fire"),
        ("fire, non-magical piercing and slashing", "fire; nonmagical piercing; nonmagical slashing"),
        (
            "cold, piercing, slashing from nonmagical attacks",
            "cold; nonmagical piercing; nonmagical slashing",
        ),
        ("nonmagical slashing; piercing", "nonmagical slashing; piercing"),
        ("slashing (nonmagical)", "nonmagical slashing"),
        ("nonmagical weapons", "nonmagical bludgeoning; nonmagical piercing; nonmagical slashing"),
        ("fire, nonmagical", "fire; nonmagical"),
        ("poison", "poison"),
    ],
)
def test_how_it_is_written(typed, stored):
    assert Table("d20", f'add Ghost foe immune="{typed}"').who("Ghost").traits["immune"] == stored


def test_only_a_magical_weapon_gets_through(game):
    fight = Fight(game, "add Ana pc", GHOST, f"weapon Ana Blade {WEAPONS[game]}")

    def mean():
        return Fraction(fight.odds("attack Ghost by=Ana with=Blade")["mean"])

    assert mean() == 0
    fight.do("weapon Ana Blade magical")
    assert mean() > 0


def test_play_and_the_simulator_heed_it():
    fight = Fight(
        "d20", "add Ana pc hp.max=99", f"{GHOST} hp.max=20", 'weapon Ana Blade damage="8 slashing" sure'
    )

    def rounds():
        return shell_json("simulate", fight.name, "--runs", 20, "--seed", 1, "--cores", 1)["rounds_mean"]

    fight.do("attack Ghost by=Ana with=Blade")
    assert fight.now("Ghost") == 20 and rounds() > 5
    fight.do("weapon Ana Blade magical", "attack Ghost by=Ana with=Blade")
    assert fight.now("Ghost") == 12 and rounds() <= 2


@pytest.mark.parametrize(
    ("lines", "lost"),
    [
        (["damage Ghost 4 slashing"], 0),
        (["damage Ghost 4 slashing magical"], 4),
        (["damage Ghost 4 fire"], 4),
        (['give Ana Dart damage="4 slashing"', "use Dart Ghost by=Ana"], 0),
        (['give Ana Dart damage="4 slashing" magical', "use Dart Ghost by=Ana"], 4),
        (['spell Ana Cut damage="4 slashing" sure', "cast Cut Ghost by=Ana"], 4),
        (['weapon Ana Gale damage="4 slashing" save=dex dc=40', "attack Ghost by=Ana with=Gale"], 0),
        (['weapon Ana Gale damage="4 slashing" save=dex dc=40 magical', "attack Ghost by=Ana with=Gale"], 4),
    ],
)
def test_other_sources_of_damage(lines, lost):
    assert Table("d20", "add Ana pc", GHOST, *lines).track("Ghost").lost == lost


def test_either_spelling_of_paralysed():
    assert "is immune" in Fight("d20", "add Imp foe immune=paralyzed").refuses("tag Imp paralysed")


def test_players_never_see_what_is_kept_as_text(game):
    texts = 'text.actions="Gloat: xyzzy" text.traits="Smug: xyzzy" text.details="Speed: xyzzy"'
    fight = Fight(game, "add Ana pc", "add Imp foe", "start", f"set all {texts}", "next")
    assert "xyzzy" in json.dumps(fight.json) and "xyzzy" not in json.dumps(fight.players)
    table = Table(game, f"add Ana pc {texts}")
    assert "xyzzy" not in repr(known_sheet(games.load(game).usual, table.who("Ana").sheet))


def test_a_printed_maximum_is_rolled_only_if_the_table_chooses(game):
    track = games.load(game).first_track
    fight = Fight(game, f'add Imp foe {track}.max="500 (10d4)"', "keep Imp", "remove Imp", "add 2 Imp")
    assert {fight.now(name) for name in fight.order} == {500}
    fight.do("remove foes", "rule hit-dice rolled", "add Imp")
    (name,) = fight.order
    assert 10 <= fight.now(name) <= 40
    fight.do(f'keep "{name}"', f"add Imp {track}=7")
    assert fight.now(fight.order[-1]) == 7
    assert library(game)["Imp"]["tracks"][track]["max"] == 500
