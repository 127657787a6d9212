import json

import pytest

from tests.helpers import Fight, Keys, library, refusal, shell, shell_json
from tests.library.bestiaries import samples

HERO = ("add Ana pc ac=15 hp.max=60", 'weapon Ana Axe hit=6 damage="2d6+4 fire"')


@pytest.fixture
def bestiary(bring):
    def monster(name, kind, rating, hp):
        actions = samples.named({"Claw": samples.CLAW, "Sulk": samples.SULK})
        return samples.open5e(
            name=name,
            type=kind,
            challenge_rating=rating,
            hit_points=hp,
            actions=actions,
            legendary_actions=[],
        )

    everyone = [monster("Dust Aunt", "Ghoulie", "1/2", 9), monster("Grave Cook", "Ghoulie", "3", 16)]
    everyone += [monster("Moss Calf", "Plant", "3", 12), samples.open5e()]
    shell(*bring("a.json", json.dumps(everyone), game="d20"))


def test_the_preview_counts_and_lists_and_takes_the_rest(tmp_path):
    (tmp_path / "a.json").write_text(
        json.dumps([samples.open5e(), samples.open5e(name="Dud", hit_points="?")])
    )
    app = Keys().open_library("d20").press("i").paste(tmp_path / "a.json").confirm()
    assert "1 creature, 2 attacks, 1 save; 1 action kept as text." in app.words
    assert "Not read: Dud (creature 2)" in app.words and "import the rest" in app.footer
    assert samples.SULK in app.press("t").words
    assert "Soot Wyrm" not in library("d20")
    assert "1 creature could not be read" in app.back().confirm().words
    assert "Soot Wyrm" in library("d20")


@pytest.mark.parametrize("keys", ["", "L", "L i"])
def test_a_stat_block_pasted_into_a_fight_joins_it(keys):
    fight = Fight("d20", *HERO)
    app = Keys(fight).press(keys).paste(samples.PASTED.replace("\n", "\r"))
    assert "pasted text" in app.words
    app.confirm().add_to_fight()
    assert fight.now("Soot Wyrm") == 85


def test_other_lines_are_not_taken_for_one():
    fight = Fight("d20", *HERO)
    assert "nowhere to paste" in Keys(fight).paste("damage Ana 3\nnext").words
    assert fight.now("Ana") == 60


def test_the_gm_sees_the_text_on_its_turn(bestiary):
    app = Keys(Fight("d20", *HERO, "set Ana init=20", 'add "Soot Wyrm" init=1', "start"))
    assert "Sulk" not in app.words
    assert "Sulk (2/Day): The wyrm hides in the nearest chimney" in app.next_turn().words


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("ghoulie", ["Dust Aunt", "Grave Cook"]),
        ("ghoulies, cr 3", ["Grave Cook"]),
        ("type:ghoulie cr<3", ["Dust Aunt"]),
        ("cr 0.5 aunt", ["Dust Aunt"]),
        ("CR 3-4 o", ["Grave Cook", "Moss Calf"]),
        ("cr 4+ wyrm", ["Soot Wyrm"]),
    ],
)
def test_filters(words, names, bestiary):
    listed = shell_json("library", "list", "--game", "d20", "--filter", words)
    assert [card["name"] for card in listed if not card["starter"]] == names
    app = Keys().open_library("d20").search(words)
    assert [entry.name for entry in app.stack.top.found] == [card["name"] for card in listed]


def test_the_designer_chooses_from_a_filter_and_says_what_it_leaves_out(bestiary):
    fight = Fight("d20", *HERO)
    found = shell_json("design", fight.name, "--from", "ghoulie, hard", "--seed", 1, "--cores", 1)
    assert found and all(set(each["foes"]) <= {"Dust Aunt", "Grave Cook"} for each in found)
    assert all(each["verdict"] == "hard" and each["left_out"].keys() == each["foes"].keys() for each in found)
    assert "Nothing matches “mermaid”" in refusal("design", fight.name, "--from", "mermaid")
    assert "both hard and easy" in refusal(
        "design", fight.name, "--from", "ghoulie, hard", "--verdict", "easy"
    )
    app = Keys(fight).press("J").search("ghoulie, hard").press("c").wait_for("Hard fights")
    assert set(app.stack.top.counts) <= {"Dust Aunt", "Grave Cook"} and "It leaves out" in app.words


def test_the_designer_draws_again_if_its_first_foes_are_all_too_strong(bring):
    giants = [
        samples.open5e(name=f"Wyrm {letter}{other}", type="Ghoulie") for letter in "abcde" for other in "xyzw"
    ]
    imp = samples.open5e(name="Imp", type="Ghoulie", hit_points=9, legendary_actions=[])
    imp["actions"] = samples.named({"Claw": samples.CLAW})
    shell(*bring("a.json", json.dumps([*giants, imp]), game="d20"))
    fight = Fight("d20", *HERO)
    for seed in range(3):
        found = shell_json("design", fight.name, "--from", "ghoulie, easy", "--seed", seed, "--cores", 1)
        assert {kind for each in found for kind in each["foes"]} == {"Imp"}


def test_the_simulator_says_what_it_leaves_out(bestiary):
    fight = Fight("d20", *HERO, 'add 2 "Dust Aunt"')
    assert "Dust Aunt: Sulk and Sooty." in shell("simulate", fight.name, "--runs", 20, "--cores", 1)
    assert "Dust Aunt: Sulk and Sooty." in Keys(fight).open_simulator().words
    fight.do("set foes text.actions= text.traits=")
    assert "leaves out" not in shell("simulate", fight.name, "--runs", 20, "--cores", 1)


def test_the_simulator_says_whom_it_favours_and_what_it_plays_in_part(bring):
    glare = "One creature must succeed on a DC 13 Wisdom saving throw or be stunned for 1 minute."
    actions = {"Claw": f"{samples.CLAW} It itches.", "Glare": f"{glare} It can repeat the save each turn."}
    imp = samples.open5e(name="Imp", actions=samples.named(actions), legendary_actions=[])
    shell(*bring("a.json", json.dumps([imp]), game="d20"))
    fight = Fight("d20", *HERO, "add Imp")
    for said in (
        shell("simulate", fight.name, "--runs", 20, "--cores", 1),
        Keys(fight).open_simulator().words,
    ):
        assert "Nobody saves again to end a condition, which favours Imp." in said
        assert "Claw (in part), Glare (a later save ends it)" in said


def test_the_simulator_names_every_foe_when_their_text_is_too_long_to_list(bring):
    actions = samples.named({f"Long Drawn Out Sulk {letter}": samples.SULK for letter in "ABC"})
    imps = [samples.open5e(name=name, actions=actions) for name in ("Imp", "Elf", "Hob")]
    shell(*bring("a.json", json.dumps(imps), game="d20"))
    app = Keys(Fight("d20", *HERO, "add Imp", "add Elf", "add Hob")).open_simulator()
    assert "kept as text for Imp, Elf and Hob." in app.words


def test_the_designer_takes_a_name_with_a_comma(bring):
    claw = samples.named({"Claw": samples.CLAW})
    names = ("Imp, Wet", "Imp, Dry")
    imps = [samples.open5e(name=name, hit_points=9, actions=claw, legendary_actions=[]) for name in names]
    shell(*bring("a.json", json.dumps(imps), game="d20"))
    asked = ("--foes", "Imp, Wet", "--verdict", "easy", "--seed", 1, "--cores", 1)
    found = shell_json("design", Fight("d20", *HERO).name, *asked)
    assert {kind for each in found for kind in each["foes"]} == {"Imp, Wet"}
