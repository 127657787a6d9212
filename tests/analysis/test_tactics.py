"""Each of the simulator's tactics, shown to change how a fight comes out."""

import pytest

from tests.helpers import Fight, shell_json

DUEL = {
    "dreamscape": (
        "add A pc str=6 acu=4 per=4 cog=6",
        "weapon A Sword",
        "add B str=7 acu=4",
        "weapon B Sword",
    ),
    "dreaming-awake": ("add A pc", "weapon A Sword", "add B", "weapon B Sword"),
    "two-selves": ("add A pc", "add B", "world dream"),
}


def result(game, lines, name):
    Fight(game, *DUEL[game], *lines, name=name)
    return shell_json("simulate", name, "--runs", 2000, "--seed", 1, "--cores", 1)


BOLT = "spell A Bolt complexity=1 cost=5 damage=9 aim=auto"
PLEA = "spell A Plea cost=0 faith=4 damage=12 aim=auto"
ONE_ARENA = "set all immune=mental,social"
HAMMER = "weapon A Hammer damage=9 hit=0"


@pytest.mark.parametrize(
    ("game", "without", "with_it"),
    [
        pytest.param("dreamscape", [], ["set A luck=3"], id="luck"),
        pytest.param("dreamscape", [], ["give A Elixir 3 heal=16"], id="healing things"),
        pytest.param("dreamscape", [], ["give A Bomb 2 damage=9"], id="harmful things"),
        pytest.param("dreamscape", [], ["give A Brew tag=ironskin tag.offset=6"], id="a thing's tag"),
        pytest.param("dreamscape", [], [BOLT], id="spells"),
        pytest.param("dreamscape", [], ["spell A Mend cost=3 heal=16"], id="healing spells"),
        pytest.param("dreamscape", [PLEA, "set A faith=3"], [PLEA, "set A faith=8"], id="faith"),
        pytest.param("dreamscape", [BOLT], [BOLT, "modifier A Hot damage=+9"], id="mods"),
        pytest.param(
            "dreamscape", [], ["spell A Ward cost=2 tag=warded tag.offset=7 sustained"], id="a helpful tag"
        ),
        pytest.param(
            "dreamscape", [], ["spell A Sleep cost=2 tag=asleep rounds=4 tag.skip"], id="a hindering tag"
        ),
        pytest.param("dreamscape", [], ["spell A Howl cost=2 summons=Orc"], id="summons"),
        pytest.param("dreamscape", [HAMMER + " uses=1"], [HAMMER + " uses=1 per=round"], id="limited uses"),
        pytest.param(
            "dreamscape", [HAMMER + " ammo=Nail"], [HAMMER + " ammo=Nail", "give A Nail 9"], id="ammunition"
        ),
        pytest.param("dreamscape", [HAMMER + " reload=1"], [HAMMER], id="reloading"),
        pytest.param("dreamscape", [], ["set A extra=1"], id="extra turns"),
        pytest.param("dreaming-awake", [], ["set A shiny=1"], id="finishing mooks"),
        pytest.param(
            "dreaming-awake",
            ["weapon B Sword life=3"],
            ["weapon B Sword life=3", "weapon A Sword shiny=1"],
            id="breaking items",
        ),
        pytest.param("dreaming-awake", [], ["weapon A Sword", 'wield A Sword,"Sword 2"'], id="both hands"),
        pytest.param("two-selves", [], ["set A dreamstuff=4"], id="Dreamstuff"),
        pytest.param(
            "two-selves", ["world waking", "set A dreamstuff=4"], ["set A dreamstuff=4"], id="only in dreams"
        ),
        pytest.param(
            "two-selves",
            ["set A dreamstuff=1"],
            ["set A dreamstuff=1", "ability A Rend damage=5"],
            id="abilities",
        ),
        pytest.param(
            "two-selves", ["set B social=4d6"], ["set B social=4d6", "set A immune=social"], id="immunity"
        ),
        pytest.param(
            "two-selves",
            [ONE_ARENA, "set A dodge=2", "set B extra=3"],
            [ONE_ARENA, "set A dodge=2", "set B extra=3", "rule riposte on"],
            id="riposte",
        ),
    ],
)
def test_it_helps_whoever_has_it(game, without, with_it):
    before, after = result(game, without, "Without"), result(game, with_it, "With")
    assert after["party_wins"] - before["party_wins"] > before["margin"] + after["margin"]


BANDITS = ("party Wayfarers", "add 6 Bandit")
ORC = ("add Torvald", "add Orc")


def wins(name, *lines):
    Fight("dreamscape", *lines, name=name)
    return shell_json("simulate", name, "--runs", 1000, "--seed", 1, "--cores", 1)["party_wins"]


@pytest.mark.parametrize("fight", [BANDITS, ORC])
@pytest.mark.parametrize(
    "thing",
    [
        "Berry 20 heal=1",
        "Husk 20 heal=12d6kl1",
        "Tea tag=calm",
        "Tea tag=keen tag.bonus=1",
        "Dust tag=dim rounds=1 tag.bonus=-1",
    ],
)
def test_what_is_not_worth_a_turn_changes_nothing(fight, thing):
    assert wins("With", *fight, f"give pcs {thing}") == wins("Without", *fight)


@pytest.mark.parametrize(("fight", "least_gain"), [(BANDITS, 0.15), (ORC, 0)])
def test_potions_are_drunk_only_where_they_help(fight, least_gain):
    assert wins("With", *fight, "give pcs Potion 3") >= wins("Without", *fight) + least_gain


@pytest.mark.parametrize(
    ("foes", "limit", "rounds", "mana"),
    [
        ("add Imp hp.max=12", "", 1, 4),
        ("add 2 Imp hp.max=12", "", 1, 8),
        ("add Imp hp.max=30", "", 2, 10),
        ("add Imp hp.max=18", "uses=2 per=round", 2, 6),
        ("add Imp hp.max=13", "faith=1", 2, 4),
    ],
)
def test_a_caster_goes_on_while_the_allowance_lasts(foes, limit, rounds, mana):
    mira = "add Mira pc str=1 acu=30 per=7 cog=7 faith=2 hp.max=99 init=99"
    dart = f"spell Mira Dart complexity=1 cost=2 damage=6 aim=auto {limit}"
    Fight("dreamscape", mira, dart, foes, "set foes init=1 defend=none", "start dice=1")  # An allowance of 8.
    found = shell_json("simulate", "Test", "--runs", 50, "--seed", 1, "--cores", 1)
    assert (found["rounds_mean"], found["party"][0]["spent"]) == (rounds, mana)


def test_a_sustained_tag_and_a_summons_go_with_their_caster():
    lines = ["spell B Howl cost=2 summons=Ogre", "set B hp.max=1 init=9", "set A init=1", HAMMER, "start"]
    assert result("dreamscape", [*lines, "cast Howl invest=all"], "Cast")["party_wins"] > 0.6
    assert result("dreamscape", [*lines, "add Ogre"], "Real")["party_wins"] < 0.4


def test_foes_spread_out_and_stay_on_one():
    party = ["add 2 Hero pc hp.max=90 init=1 defend=none", "weapon pcs Sword damage=5 hit=0"]
    foes = ["add 2 Brute hp.max=20 init=9 defend=none", "weapon foes Club damage=3 hit=0"]
    Fight("dreamscape", *party, *foes)
    taken = [
        [who["damage_taken"] for who in shell_json("simulate", "Test", "--runs", 1, *options)["party"]]
        for options in ([], ["--ruthless"])
    ]
    assert [sorted(each) for each in taken] == [[6, 12], [0, 18]]


def test_the_party_leaves_harmless_foes_until_the_dangerous_one_is_down():
    def wins(name, *more):
        Fight("dreamscape", "add Torvald", "add Elsbeth", "add Ogre", *more, name=name)
        return shell_json("simulate", name, "--runs", 2000, "--seed", 1, "--cores", 1)["party_wins"]

    assert wins("Rats", "add 4 Rat") > wins("Alone") - 0.15
