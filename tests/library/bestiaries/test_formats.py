import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ROOT, library, refusal, shell, shell_json
from tests.library.bestiaries import samples
from tracker import games
from tracker.library.exchange.bestiaries.reading import read_file
from tracker.model.errors import Refusal
from tracker.rules.sheets.validation import check_entries


@pytest.fixture
def bring(bring):
    def arguments(name, data, *options, game="d20"):
        return bring(name, data if isinstance(data, str | bytes) else json.dumps(data), *options, game=game)

    return arguments


def own():
    return {name: card for name, card in library("d20").items() if not card["starter"]}


def weapons(card):
    return {item.pop("name"): item for item in card["items"] if item.pop("kind") == "weapon"}


@pytest.mark.parametrize("name", samples.FILES)
def test_every_format_gives_the_same_creature(name, bring):
    assert "1 creature, 2 attacks, 1 save; 1 action kept as text." in shell(*bring(name, samples.FILES[name]))
    wyrm = own()["Soot Wyrm"]
    stats = {
        "ac": 16,
        "str": 18,
        "dex": 12,
        "con": 16,
        "int": 7,
        "wis": 11,
        "cha": 9,
        "save.dex": 4,
        "xp": 1800,
    }
    assert wyrm["stats"].items() >= (stats | {"legendary": 3}).items()
    assert wyrm["tracks"]["hp"] == {"now": 85, "max": 85, "dice": "85 (10d10+30)"}
    assert "40" in wyrm["traits"].pop("text.details")
    assert wyrm["traits"] == {
        "cr": "5",
        "type": "dragon",
        "routine": "Bite, 2 Claw",
        "resist": "cold; nonmagical bludgeoning; nonmagical piercing; nonmagical slashing",
        "immune": "poison; paralyzed",
        "vulnerable": "thunder",
        "text.actions": f"Sulk (2/Day): {samples.SULK}",
        "text.traits": f"Sooty: {samples.SOOTY}",
    }
    claw = {"hit": 7, "damage": "2d6-1 slashing", "natural": 1}
    belch = {
        "save": "dex",
        "save.target": 14,
        "save.half": 1,
        "damage": "6d6 fire",
        "recharge": 5,
        "targets": 3,
    }
    assert weapons(wyrm) == {
        "Bite": {"hit": 7, "damage": "2d10+4 piercing + 1d6 fire", "natural": 1},
        "Claw": claw,
        "Belch": belch | {"hit": 0, "natural": 1},
        "Swipe": claw | {"legendary": 2},
    }


def test_fields_are_used_where_the_prose_says_nothing(bring):
    wyrm = samples.database()
    wyrm["actions"] = [action | {"desc": ""} for action in wyrm["actions"]]
    shell(*bring("a.json", [wyrm]))
    card = own()["Soot Wyrm"]
    found = weapons(card)
    assert (found["Bite"]["hit"], found["Bite"]["damage"]) == (7, "2d10+4 piercing + 1d6 fire")
    assert (found["Belch"]["save.target"], found["Belch"]["save.half"]) == (14, 1)
    assert card["traits"]["routine"] == "Bite, 2 Claw"


def test_a_character_keeps_their_side_and_wounds(bring):
    block = samples.initiative(Name="Pim", Player="player", HP={"Value": 30, "Notes": ""})
    shell(*bring("a.json", samples.export({"Name": "Pim", "CurrentHP": 11, "StatBlock": block})))
    pim = own()["Pim"]
    assert (pim["kind"], pim["tracks"]["hp"], "xp" in pim["stats"]) == (
        "character",
        {"now": 11, "max": 30},
        False,
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Imp\nAC 12 Initiative +5 (15)\nHP 9\nSTR DEX CON INT WIS CHA\n8 14 10 10 10 10"),
        ("a.md", "## Imp\nAC 12\nHP 9\n**Initiative**: +5\nSTR DEX CON INT WIS CHA\n8 14 10 10 10 10"),
        ("a.md", "```statblock\nname: Imp\nac: 12\nhp: 9\nmodifier: 5\nstats: [8, 14, 10, 10, 10, 10]\n```"),
        (
            "a.json",
            json.dumps([samples.initiative(Name="Imp", InitiativeModifier=3, Abilities={"Dex": 14})]),
        ),
    ],
)
def test_a_printed_bonus_to_initiative_is_rolled(name, text, bring):
    shell(*bring(name, text))
    shell("new", "Quick", "--game", "d20")
    assert "Imp rolls 15" in shell("do", "Quick", "add Imp", "start dice=10")


def test_advantage_on_initiative_and_a_second_armour_class_are_shown_with_the_traits(bring):
    block = samples.initiative(InitiativeAdvantage=True, AC={"Value": 12, "Notes": "(15 when curled up)"})
    assert "Also kept as text: 3 traits." in shell(*bring("a.json", json.dumps([block])))
    traits = own()["Soot Wyrm"]["traits"]["text.traits"]
    assert "Initiative: advantage" in traits and "AC: 12 (15 when curled up)" in traits


def test_a_clash_does_not_recite_the_text_that_differs(bring):
    shell(*bring("a.json", json.dumps([samples.open5e()])))
    said = refusal(*bring("a.json", json.dumps([samples.open5e(senses="keen whiskers")])))
    assert "Soot Wyrm (Details reworded)" in said


@pytest.mark.parametrize("name", ["note.md", "newer.txt"])
def test_lines_may_end_in_a_carriage_return_alone(name, bring):
    assert "1 creature, 2 attacks" in shell(*bring(name, samples.FILES[name].replace("\n", "\r")))


def test_importing_again_adds_nothing_and_one_undo_takes_all_back(bring):
    block = samples.initiative(Name="Pim", Player="player")
    arguments = bring("a.json", samples.export({"CurrentHP": 11, "StatBlock": block}))
    shell(*arguments)
    before = library("d20")
    assert "nothing has changed" in shell(*arguments)
    assert library("d20") == before and len(own()) == 2
    shell("library", "undo", "--game", "d20")
    assert own() == {}


@pytest.mark.parametrize("ending", ["toml", "csv"])
def test_an_export_reads_back_the_same(ending, bring, on, tmp_path):
    trait = samples.named({"Charmed Claws": "Its weapon attacks are magical."})
    shell(*bring("a.json", [samples.open5e(special_abilities=trait, desc='Old; "very" old.')]))
    wyrm = own()["Soot Wyrm"]
    assert [item["name"] for item in wyrm["items"] if item.get("magical")] == ["Bite", "Claw", "Swipe"]
    shell("library", "export", tmp_path / f"out.{ending}", "--game", "d20")
    on("another")
    shell("library", "import", tmp_path / f"out.{ending}", "--game", "d20")
    assert own()["Soot Wyrm"] == wyrm


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hit_points": "lots"}, "Its hit points, “lots”, is not a number"),
        ({"armor_class": None}, "It has no armour class"),
        ({"armor_class": "11 + its level"}, "is not a number"),
        ({"actions": 7}, "Its actions must be a list"),
        ({"strength": [1]}, "Its strength must be a number or text"),
        ({"actions_json": '[{"name'}, "actions_json: It is not valid JSON"),
        ({"ability_scores": {}}, "version 2"),
    ],
)
def test_one_bad_creature_is_named_and_the_rest_can_be_taken(changes, cause, bring):
    arguments = bring("a.json", [samples.open5e(), samples.open5e(name="Dud", **changes)])
    said = refusal(*arguments)
    assert "Dud (creature 2)" in said and cause in said and "--skip-unread" in said
    assert own() == {}
    assert "Not read: Dud" in shell(*arguments, "--skip-unread")
    assert list(own()) == ["Soot Wyrm"]


def test_a_bad_printed_block_gives_nothing_to_the_one_before(bring):
    bad = f"Dud\nSmall ooze, neutral\nArmor Class varies\nActions\nSlap. {samples.CLAW}"
    assert "Not read: Dud (line " in shell(*bring("a.txt", samples.PASTED + bad, "--skip-unread"))
    assert "Slap" not in weapons(own()["Soot Wyrm"])


def test_a_folder_of_notes(tmp_path):
    notes = {
        "Foes/Wyrm.md": samples.NOTE,
        "Foes/Again.md": samples.NOTE,
        "Foes/Printed.md": samples.QUOTED.replace("Soot Wyrm", "Ash Wyrm"),
        "Session 1.md": "They met it.\n```statblock\nmonster: Soot Wyrm\n```",
        "Bad.md": "Hm.\n\n```statblock\nname: Dud\nstats: {1, 2\n```",
        ".trash/Old.md": samples.NOTE.replace("Soot Wyrm", "Old Wyrm"),
    }
    for name, text in notes.items():
        (tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / name).write_text(text, encoding="utf-8")
    done = shell_json("library", "import", tmp_path / "vault", "--game", "d20", "--skip-unread")
    assert sorted(own()) == ["Ash Wyrm", "Soot Wyrm"]
    assert [each[:42] for each in done["unread"]] == ["Dud (Bad.md, line 3): It is not valid YAML"]
    (tmp_path / "empty").mkdir()
    assert "a folder with no notes" in refusal("library", "import", tmp_path / "empty", "--game", "d20")


def test_standard_input():
    shell("library", "import", "-", "--game", "d20", stdin=samples.PASTED.encode())
    assert list(own()) == ["Soot Wyrm"]


def test_namesakes_that_differ_are_both_kept(bring):
    assert "Numbered" in shell(*bring("a.json", [samples.open5e(), samples.open5e(hit_points=9)]))
    assert list(own()) == ["Soot Wyrm", "Soot Wyrm (2)"]


def test_what_is_not_understood_stays_as_text(bring):
    odd = {"damage_resistances": "fire while asleep; acid", "hit_dice": "3d6", "wisdom_save": "+2 at night"}
    shell(*bring("a.json", [samples.open5e(**odd)]))
    wyrm = own()["Soot Wyrm"]
    assert (wyrm["traits"]["resist"], wyrm["tracks"]["hp"]) == ("acid", {"now": 85, "max": 85})
    assert "Resists: fire while asleep" in wyrm["traits"]["text.traits"]
    assert "+2 at night" in wyrm["traits"]["text.traits"] and "3d6" in wyrm["traits"]["text.details"]


def test_names_and_text_stay_text(bring):
    name, words = "[bold]<b>*Imp*</b> {0} =1", "Says <yikes> [red]{0}[/red] \x1b[2Jand 2 * 3."
    shell(*bring("a.json", [samples.open5e(name=name, actions=samples.named({"Yell": words}))]))
    assert own()[name]["traits"]["text.actions"].startswith("Yell: Says <yikes> [red]{0}[/red] [2Jand 2 * 3.")


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.json", '[{"name": "Zap", "level": 3}]', "is JSON, not a file to import"),
        ("a.md", "# Shopping\nEggs.", "is Markdown, not a file to import"),
        ("a.json", '[{"hit_points": 3,', "not valid JSON, at line 1"),
        ("a.json", '{"hit_points": ' + "[" * 40 + "]" * 40 + "}", "nested more than 32 deep"),
        ("a.json", '{"hit_points": ' + "[" * 100_000, "nested more than 32 deep"),
        ("a.md", "```statblock\nhp: " + "{a: " * 100_000 + "\n```", "nested more than 32 deep"),
        ("a.md", "```statblock\nac: [&a [1], *a]\n```", "an alias"),
        ("a.md", "```statblock\nac: 9\nhp: 3\nspeed: &a fast\nsenses: *a\n```", "an alias, “*a”"),
        ("a.md", "```statblock\nlayout: Other Game\nname: Imp\nhp: 3\n```", "is for another game"),
        ("a.md", "```statblock\nmonster: Imp\nname: Big Imp\n```", "only gives changes to “Imp”"),
        ("a.json", "[" + '{"hit_points": 1},' * 10_000 + "{}]", "more than 10,000 creatures"),
        ("a.txt", "AC 1\nHP 1\n" * 10_001, "more than 10,000 creatures"),
        ("a.json", '[{"hit_points": 1}' + " " * 30_000_000 + "]", "limit of 30 MB"),
    ],
    ids=range(13),
)
def test_a_file_that_will_not_do(name, data, said, bring):
    assert said in refusal(*bring(name, data))


def test_another_game_is_refused(bring):
    assert "DreamScape has no ac" in refusal(*bring("a.md", samples.NOTE, game="dreamscape"))


def test_a_game_with_the_same_stats_keeps_as_text_what_it_has_no_place_for(bring, tmp_path):
    text = (ROOT / "tracker" / "games" / "d20" / "game.toml").read_text(encoding="utf-8")
    lines = [
        line for line in text.replace('"d20"', '"Mine"', 1).split("\n") if not line.startswith("legendary")
    ]
    (tmp_path / "mine.toml").write_text("\n".join(lines), encoding="utf-8")
    shell("game", "add", tmp_path / "mine.toml")
    shell(*bring("a.md", samples.NOTE, game="mine"))
    wyrm = library("mine")["Soot Wyrm"]
    assert (
        list(weapons(wyrm)) == ["Bite", "Claw", "Belch"] and samples.SWIPE in wyrm["traits"]["text.actions"]
    )


def test_a_table_with_a_stat_block_in_a_cell_is_still_a_table(bring):
    shell(*bring("a.csv", 'Name,AC,Notes\nImp,13,"As printed:\nAC 15\nHP 7"\n'))
    assert own()["Imp"]["stats"]["ac"] == 13


@given(st.sampled_from(list(samples.FILES.values())), st.randoms(use_true_random=False))
def test_a_spoiled_file_is_refused_or_gives_sound_sheets(text, random):
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(text))
        piece = random.choice(['"', "0", "999", "\n", "[", "d", "-", "(", ":", "", "٣", "²"])
        text = text[:at] + piece + text[at + random.choice((0, 1, 5)) :]
    try:
        entries = read_file(games.load("d20"), text).entries
    except Refusal:
        return
    check_entries(games.load("d20"), entries)
