"""Advantage, saves, traps and kinds of damage, as a player meets them on a phone."""

import pytest

from tests.helpers import Fight
from tests.web.outlets import outlets
from tests.web.sharing import news, prompt, rolls
from tracker import games

PEOPLE = ("add Ann pc init=9", "add Bo pc init=8", "add Drake init=1", "add Lurker hidden init=0", "start")
BLADE = 'weapon Ann Blade damage="1d8 slashing + 1d6 fire"'


@pytest.fixture
def gm(share):
    lines = "set all hp.max=90", "set Ann acu=4 luck=3", "set Bo acu=7", BLADE, "dice players"
    return share(Fight("dreamscape", *PEOPLE, *lines))


@pytest.fixture
def ann(gm):
    return gm.seat("Ann")


def answering(phone, *answers):
    """The prompt that each was the answer to."""
    prompts = []
    for answer in answers:
        prompts.append(prompt(phone))
        assert phone.answer(answer).status == 200
    return prompts


def all_shown(gm, phone, lines, answers):
    """At each question and at the end. The fight is then put back."""
    depth, shown = gm.stack.opened.state.past.depth, []
    gm.command(*lines)
    for answer in answers:
        shown.append(phone.snapshot)
        assert phone.answer(answer).status == 200
    assert not gm.stack.opened.question
    shown.append(outlets(phone))
    gm.command(f"undo {gm.stack.opened.state.past.depth - depth}")
    return [each | {"moment": "", "fates": []} for each in (*shown[:-1], *shown[-1].pop("phones"), shown[-1])]


def test_both_rolls_of_an_edge_and_each_kind_are_asked_for_and_told(gm, ann):
    gm.command("attack Drake advantage defend=none")
    assert answering(ann, 2, 15, 3, 4) == [
        "Roll for accuracy with advantage (1 of 2)",
        "Roll for accuracy with advantage (2 of 2)",
        "Roll for slashing damage",
        "Roll for fire damage",
    ]
    assert gm.fight.now("Drake") == 83 and rolls(ann) == [
        "accuracy, advantage d20[2] + ACU 4 = 6 unused",
        "accuracy, advantage d20[15] + ACU 4 = 19",
        "slashing damage d8[3] = 3",
        "fire damage d6[4] = 4",
    ]
    gm.undo()
    assert rolls(ann) == [] and news(ann) == ["The GM took that back."]


def test_luck_is_offered_on_each_kind(gm, ann):
    gm.command("attack Drake defend=none dice=15,1,2")
    assert ann.snapshot["offers"] == [
        f"Use luck: roll {kind} damage again (3 left)" for kind in ("slashing", "fire")
    ]
    ann.play("/offer", "Use luck: roll slashing damage again (3 left)")
    assert answering(ann, 8) == ["Roll for slashing damage"] and gm.fight.now("Drake") == 80


@pytest.mark.parametrize(("edge", "dice", "kept"), [("advantage", "2,5", 5), ("disadvantage", "18,2", 18)])
def test_luck_goes_to_the_lower_roll_of_an_edge(gm, ann, edge, dice, kept):
    gm.command(f"check Ann acu 14 8 half {edge} dice={dice}")
    assert ann.snapshot["offers"] == ["Use luck: roll check again (3 left)"]
    ann.play("/offer", "Use luck: roll check again (3 left)")
    ann.answer(12)
    assert gm.fight.now("Ann") == 86 and f"d20[{kept}]" in str(rolls(ann))


def test_each_is_told_their_own_sum_in_a_trap(gm, ann):
    bo = gm.seat("Bo")
    gm.command("check pcs acu 14 6 half tag=prone")
    assert ann.snapshot["question"]["about"] == "You try to save against a trap"
    ann.answer(9)
    bo.answer(9)
    assert rolls(ann) == ["check d20[9] + ACU 4 = 13 fails"]
    assert rolls(bo) == ["check d20[9] + ACU 7 = 16 passes"]
    assert gm.fight.players["log"] == [
        "Ann fails to save against a trap",
        "Bo saves against a trap",
        "Ann loses 6 HP",
        "Ann: prone",
        "Bo loses 3 HP",
    ]


@pytest.mark.parametrize("by", ["Drake", "Lurker", None])
def test_dreamstuff_turns_a_save(share, by):
    breath = "weapon foes Breath save=wits save.target=8 save.damage=2"
    gm = share(Fight("two-selves", *PEOPLE, "world dream", "set Ann dreamstuff=2", breath, "dice players"))
    ann, full = gm.seat("Ann"), gm.fight.now("Ann")
    gm.command(f"attack Ann by={by} with=Breath" if by else "check Ann wits 8 2")
    ann.answer(7)
    assert gm.fight.now("Ann") == full - 2
    ann.play("/offer", "Spend Dreamstuff for +2 (2 left)")
    assert gm.fight.now("Ann") == full


def test_a_hidden_breath_gives_away_neither_its_owner_nor_its_figures(game, share):
    gm, shown = share(Fight(game, *PEOPLE, "dice players")), []
    ann, stat = gm.seat("Ann"), games.load(game).combat.check_stats[0]
    damage = "damage" if game in ("dreamscape", "d20") else "save.damage"
    for name, target, kind in (("Breath", 80, "fire"), ("Gaze", 90, "cold")):
        weapon = f'weapon Lurker {name} save={stat} save.target={target} {damage}="1 {kind}"'
        shown.append(all_shown(gm, ann, [weapon, f"attack Ann by=Lurker with={name}"], [4]))
    assert shown[0] == shown[1] and "Lurker" not in str(shown)
    assert shown[0][0]["question"]["prompt"].startswith("Roll for save")


ATTACK = "attack Drake defend=none"


@pytest.mark.parametrize(
    ("plain", "secret", "answers"),
    [
        ([ATTACK], ["tag Ann blessed secret advantage", ATTACK], [15, 1, 1]),
        ([ATTACK], ["tag Drake marked secret attackers.advantage", ATTACK], [15, 1, 1]),
        ([f"{ATTACK} bonus=-9"], ["tag Ann jinxed secret disadvantage", f"{ATTACK} bonus=-9"], [1]),
        (
            [f"{ATTACK} advantage"],
            ["tag Ann jinxed secret disadvantage", f"{ATTACK} advantage"],
            [15, 2, 1, 1],
        ),
        (["attack Lurker defend=none"], ["tag Lurker blurred attackers.disadvantage", "attack Lurker"], [1]),
        ([ATTACK], ["set Drake immune=fire", ATTACK], [15, 8, 1]),
        ([ATTACK], ["tag Drake warded secret resist=slashing vulnerable=fire", ATTACK], [15, 1, 1]),
        (["check Ann acu 14"], ["check Ann acu 14 tag=cursed tag.secret tag.acu=-2"], [1]),
        (["check Ann acu 14 3"], ["check Ann acu 17 3 tag=cursed tag.secret tag.acu=-2"], [1]),
        (
            ["weapon Ann Blade alias=Stick", ATTACK],
            ['weapon Ann Blade alias=Stick damage="1d8 holy + 1d6 cold"', ATTACK],
            [15, 1, 1],
        ),
        (["weapon Ann Blade alias=Stick"], ["weapon Ann Blade alias=Stick save=acu save.half price=900"], []),
    ],
)
def test_a_secret_changes_nothing_that_is_shown(gm, ann, plain, secret, answers):
    assert all_shown(gm, ann, plain, answers) == all_shown(gm, ann, secret, answers)


def test_no_kind_of_a_secret_tags_damage_is_put_to_its_bearer(gm):
    bo = gm.seat("Bo")
    gm.command("set Bo luck=1", 'tag Bo cursed secret damage="1d4 cold + 1d4 fire"', "next")
    for _ in range(2):
        assert prompt(bo) is None
        gm.type_roll(4)
    assert gm.fight.now("Bo") == 82 and "cursed" not in str(bo.snapshot)


def test_the_players_are_not_told_of_an_immunity():
    fight = Fight("two-selves", *PEOPLE, "tag Drake stony secret immune=physical", "give Ann Bomb damage=2")
    fight.do("attack Drake", "use Bomb Drake")
    assert fight.players["log"] == ["Drake holds off Ann", "Ann uses Bomb", "Drake is unharmed"]
