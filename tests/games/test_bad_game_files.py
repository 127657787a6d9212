"""A mistake in a game's file is named by its place as the file is added. Untidiness is no mistake."""

import pytest

from tests.helpers import Fight, refusal, shell
from tracker import games

LANTERN = games.examples()["lantern"].read_text(encoding="utf-8")
ROLL = 'roll = "2d6 + might + weapon.hit"'
CHAIN = "\n".join(f'v{n} = "v{n + 1} + v{n + 1}"' for n in range(60))


def add(tmp_path, text, name="lantern.toml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return "game", "add", tmp_path / name


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[turns]", "[trns]", ["trns", "did you mean turns?"]),
        ('soak = "', 'saok = "', ["[attack] saok", "did you mean soak?"]),
        ("when =", "wen =", ["[attack.critical] wen", "did you mean when?"]),
        ("2*might", "2*migth", ["[tracks] hp", "did you mean might?"]),
        ("might + weapon.hit", "might + hit", ["[attack] roll", "did you mean weapon.hit?"]),
        ("target.defence", "target.hp", ["[attack] against", "target.hp.now"]),
        (ROLL, 'roll = "2d6 + against"', ["[attack] roll", "not known at this point"]),
        ('"7 + guard"', '"7 + poise"\npoise = "defence"', ["[derived] defence", "defence → poise → defence"]),
        ('"7 + guard"', '"7 + hp.max"\nvim = "1"', []),
        ("2*might", "hp.lost", ["[tracks] hp", "stats alone"]),
        ("against)/2", "against)/0", ["[attack] damage", "divides by zero"]),
        ("against)/2", "against)/(3 - 3)", ["[attack] damage", "divides by zero"]),
        ("2*might", "12/might", ["[tracks] hp", "max(1, might)"]),
        ("2*might", "12/max(1, might)", []),
        ("guard = 2", "guard = 2\nheal = 1", ["[stats] heal", "another name"]),
        ("guard = 2", "guard = 2\nnext = 1", ["[stats] next", "is a command"]),
        ("guard = 2", "guard = 2\nd6 = 1", ["[stats] d6", "read as dice"]),
        ("guard = 2", "guard = 2\ninit = 1", ["[stats] init", "another name"]),
        ("guard = 2", "guard = 2\nhp = 1", ["[tracks] hp", "[stats] has"]),
        ("guard = 2", 'guard = 2\n"sleight of hand" = 1', ["sleight_of_hand"]),
        ("guard = 2", 'guard = "might + 1"', ["[stats] guard", "[derived]"]),
        ("guard = 2", "guard = 2.5", ["[stats] guard", "whole number"]),
        ("guard = 2", "guard = [2]", ["[stats] guard", "one value"]),
        ("hit = 0", "hit = 0\nprice = 1", ["[weapon] price", "already"]),
        ('"1d6"', '"1d6 + luck"', ["[weapon] damage", "not a number or dice"]),
        ('"7 + guard"', '"7 + 1d4"', ["[derived] defence", "cannot have dice"]),
        (
            'hits = "roll >= against"',
            'hits = "roll + weapon.damage >= against"',
            ["[attack] hits", "cannot have dice"],
        ),
        ('hits = "roll >= against"', 'hits = "9"', ["[attack] hits", "must compare"]),
        ('hits = "roll >= against"', 'hits = "7 < roll < against"', ["[attack] hits", "`and`"]),
        ('against = "target.defence"\n', "", ["[attack]", "against"]),
        (ROLL, "", ["[attack]", "roll"]),
        (ROLL, 'roll = "2d6 +"', ["[attack] roll", "at the end"]),
        (ROLL, 'roll = "2d6 might"', ["[attack] roll", "before “might”"]),
        (ROLL, 'roll = "1.5*2d6"', ["[attack] roll", "whole"]),
        (ROLL, 'roll = "2d6 + not might"', ["[attack] roll", "brackets"]),
        (ROLL, "roll = \"__import__('os')\"", ["[attack] roll", "no function"]),
        (ROLL, "roll = 2d6", ["not TOML", "line 29", "quotes"]),
        (ROLL, 'roll = "101d6"', ["[attack] roll", "100 dice"]),
        (ROLL, 'roll = "(might*60)d6"', ["100 dice"]),
        (ROLL, f'roll = "{"(" * 25}1{")" * 25}"', ["[attack] roll", "20 deep"]),
        (ROLL, f'roll = "{"1+" * 40}2d6"', ["[attack] roll", "30 steps"]),
        ('"7 + guard"', f'"v0"\n{CHAIN}\nv60 = "1"', ["[derived]", "10 deep"]),
        ("bonus=-2", "bonsu=-2", ["[conditions] prone", "did you mean bonus?"]),
        ('avoids = "defence.roll > roll"', "", ["[attack.defences.dodge] avoids", "missing"]),
        ('hp = "6 + 2*might"', 'hp = { max = 9, empty = "dying" }', ["[dying]"]),
        ('hp = "6 + 2*might"', 'hp = { max = 9, spills = "hp" }', ["[tracks.hp] spills"]),
        ('hp = "6 + 2*might"', "", ["[tracks]", "hp = 10"]),
        ("6 + 2*might", "2 - might", ["[tracks] hp", "start down"]),
        ("2d6 + target.guard", "2d6 + guard", ["[attack.defences.dodge] roll", "target.guard"]),
        ("target.armour.soak", "armour.soak", ["[attack] soak", "target.armour.soak"]),
        ("defence.roll > roll", "roll < 9", ["avoids", "must use defence.roll"]),
        ("dice == 12", "dice == 13", ["[attack.critical] when", "2 to 12"]),
        ("2*weapon.damage", "(weapon.damage > 2) + (weapon.damage > 4)", ["rolled afresh", "wounds"]),
        (ROLL, 'roll = "might d6"', ["[attack] roll", "(might)d6"]),
        ("roll >= against", "roll => against", []),
        ('title = "Lantern"', "", ["title", "missing"]),
        ("[stats]", "#" * 100_000 + "\n[stats]", ["100,000 characters"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_and_nothing_is_added(tmp_path, home, old, new, said):
    assert old in LANTERN
    command = add(tmp_path, LANTERN.replace(old, new, 1))
    if not said:
        assert "Added Lantern" in shell(*command)
        return
    message = refusal(*command)
    assert message.startswith("lantern.toml: ") and all(part in message for part in said), message
    assert not (home / "games").exists()


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
        (str, "utf-16"),
        (
            lambda text: text.replace("might", "Might").replace("[stats]", "[Stats]").replace("d6", "D6"),
            "utf-8",
        ),
        (lambda text: text.replace("armour", "armor").replace("defence", "defense"), "utf-8"),
        (lambda text: text.replace(">=", "≥").replace(" - ", " − ").replace("==", "="), "utf-8"),
        (
            lambda text: text.replace('"7 + guard"', "“7 + guard”").replace("guard = 2", 'guard\t= "2"'),
            "cp1252",
        ),
        (lambda text: f"```toml\n{text}```\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_means_the_same(tmp_path, change, encoding):
    shell(*add(tmp_path, change(LANTERN), "Lantern.TOML.txt", encoding))
    fight = Fight("lantern", "add Ash pc", "add Bo", "weapon Ash Spear hit=1", "armour Bo Hide soak=1")
    assert fight.odds("attack Bo by=Ash defend=none")["mean"] == "175/72"


@pytest.mark.parametrize(
    ("name", "said"), [("d20.toml", "my-d20"), ("a;b.toml", "letters"), ("con.toml", "letters")]
)
def test_the_files_name_must_do_as_a_key(tmp_path, name, said):
    assert said in refusal(*add(tmp_path, LANTERN, name))


def test_a_files_text_stays_text(tmp_path):
    text = (
        LANTERN.replace('"Lantern"', '"[b]{0}\\u001b[2J<i>"')
        + '[attack.fumble]\nwhen = "dice == 2"\nnote = "{9} %s"'
    )
    assert "\x1b" not in shell(*add(tmp_path, text))
    fight = Fight("lantern", "add A pc", "add B")
    assert "fumbles against B: {9} %s" in fight.do("attack B by=A dice=2")
    assert "[b]{0}[2J<i>" in shell("show", "Test")
