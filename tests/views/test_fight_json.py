"""The shape of `show --json`, which GMs' scripts depend on."""

import pytest

from tests.helpers import Fight
from tracker import games


@pytest.fixture
def caster():
    return Fight(
        "dreamscape",
        "add Mira pc str=7 acu=4 per=5 cog=7",
        "spell Mira Fireball complexity=5 cost=12",
        "add Goblin str=20 acu=3",
        "start dice=18,2,4",
    )


def test_before_the_start_there_is_no_turn_or_initiative(game):
    fight = Fight(game, "add B", "add A pc")
    assert (fight.turn, fight.order, fight.who("A")["initiative"]) == ((0, None), ["B", "A"], None)


def test_the_turn_labels_and_initiative(game):
    fight = Fight(game, "add B init=20", "add A pc init=30", "start")
    assert fight.turn == (1, "A")
    shown = [(who["name"], who["label"], who["initiative"]) for who in fight.json["combatants"]]
    assert shown == [("A", "2", 30), ("B", "1", 20)]


def test_an_event_has_no_tracks(game):
    assert Fight(game, "add Roof event init=25").who("Roof")["tracks"] == {}


@pytest.mark.parametrize("game", games.BOOKS)
def test_a_tag_has_rounds_only_if_it_is_timed(game):
    fight = Fight(game, "add A init=1", "start", "tag A prone 3", "tag A cursed")
    assert fight.who("A")["tags"] == [{"name": "prone", "rounds": 3}, {"name": "cursed"}]


def test_tracks_stats_and_going_down(caster):
    caster.do("damage Mira 5", "set Mira faith=5 pool.grit=3", "damage Goblin 99")
    mira = caster.who("Mira")
    assert mira["tracks"] == {"hp": {"now": 13, "max": 18}, "mp": {"now": 17, "max": 17}}
    assert (mira["stats"]["faith"], mira["stats"]["pool.grit"]) == (5, 3)
    assert (mira["down"], caster.who("Goblin")["down"]) == (False, True)


def test_an_open_choice(caster):
    caster.do("attack gob dice=13")
    assert caster.json["question"] | {"prompt": ""} == {
        "kind": "choice",
        "who": "Goblin",
        "options": ["evade", "none"],
        "prompt": "",
    }
    caster.do("evade dice=5,14")
    assert caster.json["question"] is None


def test_an_open_roll(caster):
    caster.do("dice typed", "next", "next")
    assert caster.json["question"]["kind"] == "dice"


def test_dreamscape_adds_the_allowance_and_spells(caster):
    assert (caster.who("Mira")["allowance"], caster.who("Mira")["spells"]) == (9, [])
    caster.do("cast Fireball", "invest Fireball", "next")
    assert caster.who("Mira")["allowance"] is None
    assert caster.who("Mira")["spells"] == [
        {"name": "Fireball", "ignited": False, "invested": 9, "cost": 12, "complexity": 5}
    ]


def test_dreaming_awake_adds_quick_values():
    fight = Fight(
        "dreaming-awake",
        "add Sierra pc dexterity=6 strength=4 ego=8",
        "weapon Sierra Sword power=4 life=1 item=1",
        "weapon Sierra Buckler weight=3 item=2 shield",
        "wield Sierra Sword,Buckler",
    )
    sierra = fight.who("Sierra")
    assert sierra["tracks"] == {"physical": {"now": 5, "max": 5}, "mental": {"now": 80, "max": 80}}
    assert sierra["quick"]["Sword"] == {"hit": 8, "parry": 7, "damage": 10}
    assert sierra["quick"]["Buckler"] == {"parry": 7}


def test_two_selves_adds_setbacks_and_dreamstuff():
    fight = Fight("two-selves", "add Phil physical=3d6 dreamstuff=2", "damage Phil 9")
    fight.do("consequence Phil a bad limp")
    phil = fight.who("Phil")
    assert (phil["down"], phil["setbacks"], phil["dreamstuff"]) == (False, ["health"], 2)
    assert phil["traits"]["consequences"] == "a bad limp"


def test_two_selves_shows_the_tracks_of_the_present_self():
    fight = Fight("two-selves", "add Steph pc physical=2d6+1 fortitude=2 dream.physical=3d6")
    fight.do("rule tracks separate", "damage Steph 4")
    assert fight.who("Steph")["tracks"]["health"] == {"now": 5, "max": 9}
    fight.do("world dream")
    assert fight.who("Steph")["tracks"]["health"] == {"now": 11, "max": 11}
