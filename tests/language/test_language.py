import pytest

from tests.helpers import Fight, attempt, refusal, shell
from tests.table import Table


@pytest.fixture
def crowd():
    return Fight(
        "dreamscape",
        "add Brann pc init=40",
        'add "Orc [boss]" init=30',
        "add D'Arc ally init=20",
        "add 10 Goblin init=1",
        "start",
    )


def hurt(fight):
    return [
        who["name"]
        for who in fight.json["combatants"]
        if who["tracks"]["hp"]["now"] < who["tracks"]["hp"]["max"]
    ]


def test_the_example_script_from_standard_input():
    fight = Fight("dreamscape")
    script = (
        "\ufeffadd Brann pc str=7 acu=4 per=2 cog=2 level=1\r\nweapon Brann Sword damage=7\r\n\r\n"
        "add 2 Goblin str=4 acu=3 per=2 cog=1 level=1\nstart dice=18,9,4\n# A comment.\n"
        "attack gob2 defend=evade dice=13,5,14"
    )
    shell("do", "Test", stdin=script.encode())
    assert fight.who("Goblin 2")["tracks"]["hp"] == {"now": 2, "max": 11}


@pytest.mark.parametrize(
    ("who", "names"),
    [
        ("BRANN", ["Brann"]),
        ("gob1", ["Goblin 1"]),
        ("gob10", ["Goblin 10"]),
        ('"Goblin 2"', ["Goblin 2"]),
        ("Goblin 2", ["Goblin 2"]),
        ("@3", ["D'Arc"]),
        ("d'a", ["D'Arc"]),
        ('"orc [b*"', ["Orc [boss]"]),
        ("pcs,gob3", ["Brann", "Goblin 3"]),
        ("party", ["Brann", "D'Arc"]),
        ("gob*0", ["Goblin 10"]),
    ],
)
def test_who(crowd, who, names):
    crowd.do(f"DAMAGE {who} 1")
    assert hurt(crowd) == names


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("atack gob1", "did you mean attack?"),
        ("damage Bramm 1", "did you mean Brann?"),
        ("damage gob 1", "could be Goblin 1, Goblin 2"),
        ("damage gob11 1", "no combatant"),
        ("set Brann stre=3", "did you mean str?"),
        ("attack gob1 defnd=none", "did you mean defend?"),
        ("add Imp hiden", "did you mean hidden?"),
        ("attack gob1 dice=25", "d20 cannot show 25; give 1 to 20"),
        ("attack gob1 dice=3+4", "does not have 2 dice"),
        ("attack gob1 dice==99", "totals 4 to 23"),
        ("damage gob1", "needs AMOUNT"),
        ("damage gob1 -3", "use heal"),
        ("damage gob1 lots", "not a number or dice"),
        ('damage "gob1 3', "quote is not closed"),
        ("set Brann str=x", "STR must be a whole number"),
        ("set Brann name=D'Arc", "already a D'Arc"),
        ("rule four-thirds sideways", "down, nearest or up"),
        ("roll __import__('os')", "not a number or dice"),
        ("roll 101d6", "1 to 100 dice"),
        ("roll 1d1001", "1,000 sides"),
        ("roll " + "9" * 5000, "not a number or dice"),
        ("add 488 Rat", "at most 500"),
        ("add " + "x" * 81, "at most 80"),
        ("memo " + "x" * 10_000, "at most 10,000"),
        ("redo", "nothing to redo"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(crowd, line, says):
    assert says in crowd.refuses(line)


def test_the_limits_themselves_are_allowed(crowd):
    crowd.do("add 487 Rat", "roll 100d1000", "memo " + "x" * 9_995)
    assert len(crowd.order) == 500


def test_do_stops_at_the_first_failure_and_the_lines_before_stand(crowd):
    assert "Line 2" in refusal("do", "Test", "damage gob1 1", "nonsense", "damage gob2 1")
    assert hurt(crowd) == ["Goblin 1"]


def test_a_missing_fight_is_named(crowd):
    assert "did you mean Test?" in refusal("show", "Tesst")
    assert "did you mean Test?" in refusal("do", "Te", "next")


def test_new_never_replaces_a_fight(crowd):
    assert "already a fight" in refusal("new", "TEST", "--game", "two-selves")
    assert "dreamscape, dreaming-awake, two-selves, d20 or plain" in refusal(
        "new", "Other", "--game", "chess"
    )


def test_spare_dice_are_dropped_with_a_note(crowd):
    assert "dropped: 5,14" in crowd.do("attack gob1 dice=1,5,14")


@pytest.mark.parametrize(("typed", "damage"), [("8", 11), ("6+2", 11), ("=9", 9)])
def test_typed_dice(crowd, typed, damage):
    crowd.do("dice typed", "set gob1 hp.max=20", "damage gob1 2d6+3")
    assert crowd.json["question"]["kind"] == "dice"
    assert "cannot show 7" in crowd.refuses("7+1")
    crowd.do(typed)
    assert crowd.now("Goblin 1") == 20 - damage


def test_players_type_only_their_own_dice(crowd):
    crowd.do("dice players", "attack gob1 defend=evade", "15")
    assert crowd.json["question"]["who"] == "Brann"
    crowd.do("roll")
    assert crowd.json["question"] is None


def test_a_seed_gives_the_same_dice_however_the_lines_are_split():
    together, apart = Fight("dreamscape", name="A", seed=5), Fight("dreamscape", name="B", seed=5)
    said = together.do("roll 9d100", "roll 9d100")
    assert said == apart.do("roll 9d100") + apart.do("roll 9d100")
    assert len(set(said.splitlines())) == 2


def test_several_targets_share_one_damage_roll(crowd):
    crowd.do("weapon Brann Axe damage=1d6", "set gob* hp.max=20")
    crowd.do(
        "attack gob1,gob2,gob3,gob4 half=gob2 double=gob3 dice=15,15,15,15,1,20,5",
        "none",
        "none",
        "none",
        "evade",
    )
    assert [crowd.now(f"Goblin {n}") for n in (1, 2, 3, 4)] == [15, 18, 10, 20]


def test_a_standing_defence_is_not_asked_for(crowd):
    crowd.do("set gob* defend=best")
    assert "escape" in crowd.do("attack gob1 dice=7")
    assert "escape" not in crowd.do("weapon Brann Axe damage=9", "attack gob2 with=Axe dice=20")


def test_fudging(crowd):
    crowd.do("weapon Brann Axe damage=1d6", "attack gob1 defend=none dice=1", "fudge 1 15 dice=4")
    steps = [
        crowd.do(line) and 11 - crowd.now("Goblin 1")
        for line in ("adjust +2", "adjust -1", "fudge 2 +2", "adjust =1")
    ]
    assert steps == [6, 5, 7, 1]
    crowd.do("next")
    assert "no damage to adjust" in crowd.refuses("adjust 1")


def test_tracks_stay_in_range_and_temporary_points_go_first(crowd):
    crowd.do(
        "set gob1 hp.temp=3", "damage gob1 5", "heal gob2 99", "set gob3 hp-=99", "set gob4 hp.max=30 hp=25"
    )
    assert [crowd.now(f"Goblin {n}") for n in (1, 2, 3, 4)] == [9, 11, 0, 25]
    assert crowd.who("Goblin 3")["down"]


def test_again_repeats_for_whoever_acts_now(crowd):
    crowd.do("attack gob1 dice=1", "next")
    assert "Orc [boss] misses Goblin 1" in crowd.do("again dice=2")


def test_a_screen_needs_a_terminal():
    assert "needs a terminal" in attempt().err


def test_a_number_never_finds_an_unnumbered_namesake(crowd):
    crowd.do('add "Goblin King"', "damage gob1 1", "remove gob1")
    assert "no combatant" in crowd.refuses("damage gob1 1")


def test_names_with_spaces_can_go_unquoted(crowd):
    crowd.do(
        "add Iron Forge init=0",
        "spell Brann Wall of Force cost=1",
        "spell Brann Fire Breath cost=9",
        "cast Fire Breath",
    )
    crowd.do("tag gob1, gob2 in cover 2")
    assert [item["name"] for item in crowd.who("Brann")["items"]] == ["Wall of Force", "Fire Breath"]
    assert "Iron Forge" in crowd.order and crowd.tags("Goblin 1") == crowd.tags("Goblin 2") == ["in cover"]


def test_spaces_separate_typed_dice(crowd):
    assert "Rolled 2" in crowd.do("dice typed", "roll 2d6", "1 1")


def test_an_answer_never_drops_a_key_silently(crowd):
    crowd.do("attack gob1 dice=15")
    assert "does not take “bonus”" in crowd.refuses("evade bonus=5")


def test_a_tags_damage_can_be_adjusted(crowd):
    crowd.do("tag @2 bleeding damage=2", "next", "adjust =5")
    assert crowd.now("Orc [boss]") == 4


def test_several_from_the_library_are_added_at_once():
    table = Table("dreamscape", "add Torvald, Elsbeth", "add Torvald, the Bold")
    assert [(who.name, who.side) for who in table.fight.roster] == [
        ("Torvald", "pc"),
        ("Elsbeth", "pc"),
        ("Torvald, the Bold", "foe"),
    ]


def test_a_new_name_is_said_to_be_a_foe():
    table = Table("dreamscape")
    assert "a foe with plain stats; set side=pc" in table.do("add Zed")
    assert "side=pc" not in table.do("add Yan pc", "add Xi foe")
