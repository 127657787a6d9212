"""Each command of each game gives the same fight by keys as through `do`, and can be undone."""

import pytest

from tests.helpers import Fight, Keys
from tracker import games
from tracker.language.vocabulary import commands_of

PALETTE = "<ctrl+p>"
# Each is a command, what must come first, its keys, and its line.
SHARED = [
    ("next", [], " ", "next"),
    ("start", ["undo"], " ", "start"),
    ("end", [], "E", "end"),
    ("delay", [], "D3", "delay @3"),
    ("hold", [], "H", "hold"),
    ("interrupt", [], "I4", "interrupt @4"),
    ("move", [], "M432", "move @4 before @2"),
    ("group", [], PALETTE + "group⏎,34", "group @3,@4"),
    ("flee", [], "F3", "flee @3"),
    ("return", ["flee @3"], "B3", "return @3"),
    ("undo", ["next"], "u", "undo"),
    ("redo", ["next", "undo"], "U", "redo"),
    ("again", ["damage @3 1d4"], ".", "again"),
    ("cancel", ["attack @3 bonus=20 defend=ask"], "<escape>", "cancel"),
    ("rewind", ["next", "next"], PALETTE + "rewind⏎3⏎", "rewind 3"),
    ("dice", [], "=3", "dice players"),
    ("numbers", [], PALETTE + "numbers⏎1", "numbers on"),
    ("memo", [], PALETTE + "memo⏎It rains⏎", "memo It rains"),
    ("attack", ["set all defend=best"], "a,34", "attack @3,@4"),
    ("mob", ["set all defend=best"], "X3", "mob @3"),
    ("remind", [], PALETTE + "remind⏎dawn breaks round=3⏎", "remind dawn breaks round=3"),
    ("strike", ["damage @3 1"], "<tab>x⏎", "strike LAST"),
    ("correct", ["damage @3 1"], "<tab>a2⏎⏎", "correct LAST damage @3 2"),
    ("insert", ["damage @3 1"], "<tab>iheal @3 1⏎⏎", "insert LAST heal @3 1"),
    ("damage", [], "d31d4⏎", "damage @3 1d4"),
    ("heal", ["damage @3 3"], "h32⏎", "heal @3 2"),
    ("tag", [], "t3pr 3⏎", "tag @3 prone 3"),
    ("untag", ["tag @3 prone"], "T3", "untag @3 prone"),
    ("surprise", [], PALETTE + "surprise⏎3", "surprise @3"),
    ("condition", [], PALETTE + "condition⏎pr bonus=-2⏎", "condition prone bonus=-2"),
    ("kill", [], "d3k⏎", "kill @3"),
    ("revive", ["kill @3"], "h3r⏎", "revive @3"),
    ("roll", [], "r2d6+1⏎", "roll 2d6+1"),
    ("rest", ["damage @1 2"], "Z", "rest"),
    ("add", [], "+4 gob⏎", "add 4 Goblin"),
    ("set", [], "S3defend=best⏎", "set @3 defend=best"),
    ("remove", [], "-3", "remove @3"),
    ("weapon", [], PALETTE + "weapon⏎3Zweihander⏎", "weapon @3 Zweihander"),
    ("armour", [], PALETTE + "armour⏎3Zinc⏎", "armour @3 Zinc"),
    ("discard", ["add Imp", "weapon Imp Zap"], PALETTE + "discard⏎/imp⏎1", "discard Imp Zap"),
    ("note", [], "N3knows the way⏎", "note @3 knows the way"),
    ("hide", [], "[3", "hide @3"),
    ("reveal", ["hide @3"], "]3", "reveal @3"),
    ("keep", [], "K1", "keep @1 force"),
    ("keep-party", [], PALETTE + "keep-party⏎Us⏎", "keep-party Us"),
    ("join", [], PALETTE + "join⏎Us⏎", "join Us"),
    ("purse", ["keep-party Us force"], PALETTE + "purse⏎30 coin⏎", "purse coin 30"),
    ("keep-encounter", [], PALETTE + "keep-enc⏎Them⏎", "keep-encounter Them"),
    ("give", [], "g130 coin⏎", "give @1 coin 30"),
    ("use", ["give @1 Tonic 2 heal=2", "damage @1 3"], "Q11", "use Tonic @1"),
    ("pass", ["add Imp", "give Imp coin 5"], "p/imp⏎123⏎", "pass Imp coin @2 3"),
    ("loot", ["give @3 coin 5", "damage @3 99"], "$11", "loot @1"),
    ("split", [], "$X100⏎", "split pcs xp 100"),
    ("buy", ["give @1 coin 99"], "$B1Rope price=4⏎", "buy @1 Rope price=4"),
    ("sell", ["give @1 Zircon price=9"], "$L1zir⏎⏎", "sell @1 Zircon"),
    ("adjust", ["damage @3 1"], "A+2⏎", "adjust +2"),
    ("fudge", ["damage @3 1d4"], "f4⏎", "fudge 1 4"),
]
CASTING = ["next dice=8", "cast Fireball gob1", "invest Fireball 2"]
OWN = {
    "d20": [
        ("party", [], "P1", "party Lamplighters"),
        ("encounter", [], PALETTE + "encounter⏎1", 'encounter "Roadside Ambush"'),
        ("check", [], "k1212 save⏎", "check @1 dex target=12 save"),
        ("rule", [], PALETTE + "rule⏎1gold⏎", "rule money gold"),
        ("leave", ["keep @1 force", "damage @1 1"], PALETTE + "leave⏎11", "leave @1 hp"),
        ("spell", [], PALETTE + "spell⏎2mend⏎", "spell Nell Mend"),
        ("cast", ["next"] * 4, "c16", "cast Sunspark Drake"),
        ("drop", ["cast Hearten pcs by=Tobin"], PALETTE + "drop⏎5", "drop Tobin"),
        ("cancel", ["dice typed", "attack @3"], "<escape>", "cancel"),
        ("death-save", ["damage Nell 99"], PALETTE + "death-save⏎2", "death-save Nell"),
    ],
    "dreamscape": [
        ("party", [], "P1", "party Wayfarers"),
        ("encounter", [], PALETTE + "encounter⏎1", 'encounter "Goblin Raid"'),
        ("check", [], "k1112⏎", "check @1 str target=12"),
        ("rule", [], PALETTE + "rule⏎2up⏎", "rule four-thirds up"),
        ("spell", [], PALETTE + "spell⏎2mend⏎", "spell Mira Mend"),
        ("cast", ["next dice=1"], "c13⏎", "cast Fireball gob1 invest=all"),
        ("invest", CASTING, "i3⏎", "invest Fireball 3"),
        ("mod", CASTING, "mcost=+2⏎", "mod Fireball cost=+2"),
        ("drop", CASTING, "C1", "drop Fireball"),
        ("drain", CASTING, "b21⏎", "drain Mira Fireball 1"),
        ("disrupt", [*CASTING, "next"], "z⏎1", "disrupt Mira Fireball roll"),
        ("modifier", [], PALETTE + "modifier⏎2sear⏎", "modifier Mira Searing"),
        ("learn", ["next dice=8", "cast Hail complexity=2 cost=4"], "w", "learn"),
        ("improve", [], "V21⏎", "improve Mira Fireball"),
        ("level", [], "^112", "level @1 str acu"),
        ("leave", ["keep @1", "damage @1 1"], PALETTE + "leave⏎11", "leave @1 hp"),
        ("reload", ["weapon @1 Sword reload=1", "attack @3 dice=1"], "R", "reload"),
        ("spend", [], "s1⏎", "spend @1 luck"),
        ("reroll", ["set all defend=none", "attack @3 dice=1"], "l", "reroll"),
    ],
    "dreaming-awake": [
        ("party", [], "P1", "party Lantern"),
        ("encounter", [], PALETTE + "encounter⏎1", "encounter Alley"),
        ("check", [], "k1112⏎", "check @1 strength target=12"),
        ("rule", [], PALETTE + "rule⏎3one⏎", "rule wounds one"),
        ("skill", [], PALETTE + "skill⏎2Riding 2 life⏎", "skill @2 Riding 2 life"),
        ("raise", [], "^1shiny⏎", "raise @1 shiny"),
        ("leave", ["keep @1 force", "damage @1 1"], PALETTE + "leave⏎11", "leave @1 physical"),
        ("wield", [], "w13", "wield @1 Sabre,Dirk"),
        ("wear", [], PALETTE + "wear⏎12", "wear @1 none"),
        (
            "shiny",
            [],
            "s15⏎a gust⏎1232⏎y",
            'shiny @1 5 will="a gust" resonance=wind damage=2 at=@3 answers=worked',
        ),
        ("finish", ["attack @3 defend=parry dice=6,1,1,6"], "z", "finish"),
        ("break", ["attack @3 defend=parry dice=6,1,1,6"], "b", "break"),
    ],
    "two-selves": [
        ("party", [], "P1", "party Insomniacs"),
        ("encounter", [], PALETTE + "encounter⏎1", "encounter Break-in"),
        ("check", [], "k1112⏎", "check @1 strength target=12"),
        ("rule", [], PALETTE + "rule⏎3on⏎", "rule riposte on"),
        ("raise", [], "^1stea⏎", "raise @1 stealth"),
        ("leave", ["keep @1 force", "set @1 dreamstuff+=1"], PALETTE + "leave⏎11", "leave @1 dreamstuff"),
        ("ability", [], PALETTE + "ability⏎1wing⏎", "ability @1 Wings"),
        ("world", [], "w", "world waking"),
        ("boost", ["attack @3 defend=dodge dice==10,=10"], "b⏎", "boost @1 1"),
        ("spend", [], "s1⏎", "spend @1 1"),
        ("consequence", [], "C3a limp⏎", "consequence @3 a limp"),
        ("out", [], "z3", "out @3"),
    ],
}


def cases_of(game):
    """A game's own case takes the place of a shared one."""
    return {case[0]: case for case in SHARED + OWN[game]}.values()


def test_every_command_has_a_case(game):
    assert {case[0] for case in SHARED + OWN[game]} == {
        command.name for command in commands_of(games.load(game))
    }


@pytest.mark.parametrize(
    ("game", "name", "setup", "keys", "line"),
    [pytest.param(game, *case, id=f"{game}-{case[0]}") for game in OWN for case in cases_of(game)],
)
def test_keys_and_do_agree(game, name, setup, keys, line, tmp_path, monkeypatch):
    def result(fight):
        return (
            fight.state,
            fight.players | {"name": ""},
            [row for row in fight.log.splitlines() if "  : " not in row],
        )

    results = []
    for way in ("keys", "do"):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / way))
        fight = Fight.demo(game)
        fight.do("", *setup)
        before = result(fight)
        Keys(fight).press(keys) if way == "keys" else fight.do(
            line.replace("LAST", str(fight.log.count("  : ")))
        )
        results.append(result(fight))
        assert results[-1] != before
        if name not in ("undo", "cancel", "rewind"):
            fight.do("undo")
            assert result(fight) == before
    assert results[0] == results[1]
