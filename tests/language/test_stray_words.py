"""Every word does what the GM plainly meant, or is refused."""

import pytest

from tests.helpers import Fight, Keys, library, refusal, shell
from tests.table import Table
from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import commands_of
from tracker.model.errors import Refusal

SET_UP = {
    "dreamscape": ("add Elsbeth", "set Elsbeth name=Ann luck=3", "cast Fireball Bob by=Ann invest=0"),
    "dreaming-awake": ("add Ann pc shiny=3", "weapon Ann Fork", "armour Ann Coat"),
    "two-selves": ("add Ann pc dreamstuff=3",),
    "d20": ("add Ann pc", "spell Ann Fireball damage=1d6"),
}
WORDS = {
    "who": "Bob",
    "to": "Ann",
    "other": "acu",
    "amount": "4",
    "name": "Zed",
    "dice": "2d6",
    "spell": "Fireball",
    "text": "Zed",
}
LINES = {
    "use": "use Tonic Ann",
    "pass": "pass Ann Tonic Bob",
    "discard": "discard Ann Tonic",
    "untag": "untag Bob prone",
    "loot": "loot Ann Rope from=Bob",
    "remind": "",
    "spend": "spend Ann luck",
}
AMOUNTS = ("3", "1,000", "2.5", "2d6", "250/4", "x3", "two")


def table_for(game):
    lines = ["add Bob", "add Cy", *SET_UP[game], "give Ann Tonic 9 heal=1", "give Bob Rope", "tag Bob prone"]
    return Table(game, *lines, "set Ann init=99", "set Bob,Cy init=1", "set all defend=best", "start")


def vocabulary(own):
    """Tracks, flags, pools and amounts, from this game and the books'."""
    words = set(AMOUNTS)
    for game in (*games.books(), own):
        words.update(game.track_names, (field.key for field in game.fields if field.is_pool))
        words.update(flag for command in commands_of(game) for flag in command.bare_words)
    return sorted(words - {"force"})


def plain_line(table, command):
    words = [command.name]
    for param in command.params:
        if not param.optional:
            args = table.engine.args(table.state)
            parser.read(command, " ".join(words), args, partial=True)
            try:
                picks = param.choices(args) if param.choices and param.name not in WORDS else []
            except Refusal:
                picks = []
            words.append(picks[0].word if picks else WORDS.get(param.name, "1"))
    return " ".join(words) if command.name not in LINES else LINES[command.name]


def landing(table, command, line, word):
    """Where the word went, or None if the line is refused."""
    args = table.engine.args(table.state)
    try:
        parser.read(command, line, args)
        table.engine.execute(table.state, None, line)
    except Refusal:
        return None
    if (
        word in args.flags
        or word in args.values
        or any(word in (edit.key, edit.key[4:]) for edit in args.edits)
    ):
        return "flag"
    if args.text("track") and args.text("track") == table.game.track_names.get(word):
        return "track"
    kinds = {param.name: param.kind for param in command.params}
    taken = [name for name, value in args.values.items() if word in value.split()]
    if not taken and word in ("x3", "two"):
        taken = [name for name, value in args.values.items() if value in ("2", "3")]
    return f"{kinds[taken[0]]} {taken[0]}" if taken else "nowhere"


def test_a_stray_word_takes_a_place_of_its_own_or_is_refused(game):
    table, swallowed, tried = table_for(game), [], 0
    for command in commands_of(games.load(game)):
        is_prose = any(param.kind == "text" or param.may_hold == "anything" for param in command.params)
        line = "" if is_prose or not command.run else plain_line(table, command)
        for word in vocabulary(table.game) if line else ():
            found = landing(table, command, f"{line} {word}", word)
            tried += found is not None
            is_numbered = word == "3" and any(param.may_hold for param in command.params)
            is_amount = word in AMOUNTS and found and (found.startswith("number") or found == "word amount")
            if found not in (None, "flag", "track", "word type") and not (is_amount or is_numbered):
                swallowed.append((line, word, found))
    assert swallowed == [] and tried > 50


@pytest.fixture
def table():
    return Table("dreamscape", "party Wayfarers", "add 2 Goblin hp=40", "set all defend=none")


def counts(table, name="Torvald"):
    return {thing.name: thing.stats["count"] for thing in table.who(name).owned("thing")}


@pytest.mark.parametrize(
    ("words", "lost"),
    [
        ("4 half", 2),
        ("4 double", 8),
        ("half 4", 2),
        ("fire 4", 4),
        ("4 half fire", 2),
        ("4 fire double", 8),
        ("7 half=gob2 double=gob2", 7),
        ("8 half=gob2 half=gob2", 4),
        ('4 "dragon breath"', 4),
        ("4 health", 4),
        ("two", 2),
        ("50/4", 12),
    ],
)
def test_damage(table, words, lost):
    table.do(f"damage gob2 {words}")
    assert table.track("Goblin 2").lost == lost


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("damage gob2 7 half=gob1", "not a target"),
        ("attack gob2 by=Torvald double=Osric", "not a target"),
        ("damage gob2 4 hlaf", "did you mean half?"),
        ("damage gob2 4 resisted", 'write "resisted"'),
        ("damage gob2 4 mental", "no track"),
        ("damage gob2 4 Sword", "no track"),
        ("heal Torvald 4 temp", "no track"),
        ("give Torvald gold 2.5", "whole number"),
        ("give Torvald gold 1k", "an amount"),
        ("set Torvald str=+2", "str+=2"),
        ("set Torvald hp=-5", "hp-=5"),
        ("spell Elsbeth Fireball cost=+2", "cost+=2"),
        ("weapon Torvald Sword damage=+1", "damage=1d6+STR+1"),
        ("spell Elsbeth firebal cost=10", "their Fireball"),
        ("damage 2 5", "@2"),
        ("check Torvald str vs gob1", "vs=…"),
        ("tag all foes prone", "someone in the fight"),
        ("tag gob1 gob2 prone", "someone in the fight"),
        ("tag Torvald and Elsbeth blessed 3", "someone in the fight"),
        ("tag gob1 prone,stunned", "one tag at a time"),
        ("tag gob1 stunned until end of turn", "until="),
        ("tag gob1 prone off", "an instruction"),
        ("armour Torvald none", "an instruction"),
        ("purse 10 gold from Torvald", "from="),
        ("purse list", "an instruction"),
        ("give Torvald potion to Elsbeth", "someone in the fight"),
        ("give party 100 gold each", "an instruction"),
        ("give Torvald 5k gold", "an amount"),
        ("add 2 Orc, 2 Wolf", "on its own line"),
        ("add another goblin", "an instruction"),
        ("move gob1 first Torvald", "Only before and after"),
        ("give Torvald 1k", "in figures"),
        ("give Torvald 0 Sword", "no Sword at all"),
        ("give Torvald gold 1/2", "no gold at all"),
        ("give Torvald coin 5 count=3", "twice"),
        ("pass Torvald Sword Tamsin 2", "one piece of gear"),
        ("tag gob1 blessed +2", "bonus=+2"),
        ("tag gob1 offset 2", "offset=2"),
        ("armour Torvald Mail 3", "offset=2"),
        ("weapon Torvald Axe 8 hit=9", "give figures"),
        ("add Wayfarers", "the command party"),
        ("give Torvald Potoin", "did you mean Potion?"),
        ("give Torvald mana 3", "heal Torvald 3 mp"),
        ("give Torvald str 2", "set Torvald str+=2"),
        ("give Torvald Dreamstuff 3", "in Two Selves"),
        ("give Torvald Sword +1", "is a weapon"),
        ("give Torvald Fireball", "spell Torvald Fireball"),
        ("give Torvald Potion mana", "a track"),
        ("weapon Torvald Axe 2d6", "give figures"),
        ("weapon Torvald Swrod", "did you mean their Sword?"),
        ("weapon Torvald Daggre", "did you mean Dagger?"),
        ("spell Elsbeth Bolt 5", "give figures"),
        ("tag gob1 burning half", "a flag"),
        ("add Gobiln", "did you mean Goblin?"),
        ("add Orc 3", "add 3 Orc"),
        ("check Torvald str 12 target=14", "once"),
        ("check Torvald str against=acu", "vs="),
        ("set Torvald str=3 str=4", "twice"),
        ("attack gob1 by=Torvald bonus=1 bonus=2", "twice"),
        ("note Torvald", 'note=""'),
        ("world dream", "a command in Two Selves"),
        ("set Torvald toughness=3", "a key of set in Dreaming Awake"),
    ],
)
def test_refusals_say_what_to_write(table, line, says):
    assert says in table.refuses(line)


@pytest.mark.parametrize(
    ("words", "things"),
    [
        ("gold 1,000", {"gold": 1000}),
        ("1,000 gold", {"gold": 1000}),
        ("gold 250/4", {"gold": 62}),
        ("gold 3d6 dice=11", {"gold": 11}),
        ("3d6 gold dice=11", {"gold": 11}),
        ("$50", {"$": 50}),
        ("50g", {"g": 50}),
        ("50gp", {"gp": 50}),
        ("2 Potions", {"Potion": 2}),
        ("Potion x3", {"Potion": 3}),
        ("two ropes", {"ropes": 2}),
        ("a kettle", {"kettle": 1}),
        ("Mana Potion", {"Mana Potion": 1}),
        ("potion of health", {"potion of health": 1}),
        ("Half Loaf", {"Half Loaf": 1}),
        ('"Room 12 key"', {"Room 12 key": 1}),
        ("Sword kind=thing", {"Sword": 1}),
    ],
)
def test_giving_things(table, words, things):
    table.do(f"give Torvald {words}")
    assert counts(table) == things


def test_one_thing_goes_by_its_singular_and_its_plural(table):
    table.do("give Torvald 2 Potions", "give Torvald 3 rubies", "give Torvald ruby", "give Osric ruby")
    assert (counts(table), counts(table, "Osric")) == ({"Potion": 2, "rubies": 4}, {"rubies": 1})
    assert "heal" in table.who("Torvald").owned("thing")[0].traits


def test_giving_gear_and_pools(table):
    table.do("give Tamsin Sword", "give Torvald luck 2", "set Osric pool.grit=1", "give Osric 2 grit")
    assert "1d6+STR" in [each.traits["damage"] for each in table.who("Tamsin").owned("weapon")]
    assert (table.who("Torvald").stats["luck"], table.who("Osric").stats["pool.grit"]) == (3, 3)
    assert not any(counts(table, name) for name in ("Tamsin", "Torvald", "Osric"))
    assert (
        Table("two-selves", "add Steph pc", "give Steph Dreamstuff 3").who("Steph").stats["dreamstuff"] == 3
    )


@pytest.mark.parametrize(
    ("game", "word", "track"),
    [
        ("dreamscape", "mana", "mp"),
        ("dreaming-awake", "mind", "mental"),
        ("dreaming-awake", "health", "physical"),
        ("two-selves", "mental", "sanity"),
        ("two-selves", "social", "grace"),
    ],
)
def test_tracks_answer_to_their_everyday_names(game, word, track):
    table = Table(game, "add Ann pc", f"damage Ann 3 {word}", f"heal Ann 1 {word}")
    table.do(f"give Ann Tonic heal=1 track={word}", "use Tonic Ann", f"set Ann {word}.temp=4")
    assert (table.track("Ann", track).lost, table.track("Ann", track).temp) == (1, 4)


def test_mana_is_spent_and_set_by_that_name(table):
    table.do("set Elsbeth mana=9", "spend Elsbeth mana 3")
    assert table.now("Elsbeth", "mp") == 6


def test_armour_takes_off_called_damage_in_two_selves():
    table = Table("two-selves", "add Brute", "armour Brute Vest offset=2")
    table.do("damage Brute 3 armoured", "damage Brute 3 sanity armoured")
    assert (table.track("Brute").lost, table.track("Brute", "sanity").lost) == (1, 3)


def test_any_amount_may_be_dice_and_a_correction_keeps_the_roll():
    fight = Fight("dreamscape", "party Wayfarers", "damage Torvald 1", "add 1d4 Goblins dice=3")
    fight.do("purse 2d6 coin dice=9", "give Torvald 3d6 coin", "tag gob1 prone 1d4")
    before = fight.order, fight.who("Torvald")["items"], fight.who("Goblin 1")["tags"]
    fight.do("correct 2 damage Torvald 2")
    assert (fight.order, fight.who("Torvald")["items"], fight.who("Goblin 1")["tags"]) == before
    assert fight.order[-1] == "Goblin 3"


def test_given_gear_goes_to_the_library_and_is_repeated_and_undone():
    fight = Fight("dreamscape", "party Wayfarers", "start", "give Osric Dagger", "again", "undo", "end")
    daggers = [item for item in library("dreamscape")["Osric"]["items"] if "Dagger" in item["name"]]
    assert [item["kind"] for item in daggers] == ["weapon"] and fight.json["ended"]


def test_a_second_note_keeps_the_first(game):
    fight = Fight(game, "add Ann pc", "note Ann owes the duke")
    app = Keys(fight).press("N 1")
    assert "owes the duke" in app.words
    app.enter("limps")
    assert fight.who("Ann")["note"] == "owes the duke; limps"


@pytest.mark.parametrize(
    ("game", "line", "wrong"),
    [
        ("dreaming-awake", "weapon Ann Fork reload=1", "held"),
        ("dreamscape", "give Ann Rope slice=3", "mean dice"),
        ("dreamscape", "set Ann ac=3", "acu?"),
    ],
)
def test_a_hint_is_only_for_a_likely_slip(game, line, wrong):
    assert wrong not in Table(game, "add Ann pc").refuses(line)


def test_rule_alone_lists_the_rules():
    fight = Fight("dreamscape", "rule accuracy-die d12")
    assert "accuracy-die d12" in fight.do("rule") and "four-thirds down" in fight.do("rule")
    assert "four-thirds" in shell("party", "Wayfarers", "rule", "--game", "dreamscape")
    assert "four-thirds" in Keys(fight).command("rule").words


def test_a_modifier_that_no_roll_used_is_named():
    fight = Fight(
        "dreamscape", "add Elsbeth", "add Goblin", "set Elsbeth init=99", "set Goblin defend=none", "start"
    )
    assert "No roll used bonus=5" in fight.do("cast Fireball Goblin bonus=5 invest=0")
    assert "No roll used" not in fight.do("attack Goblin bonus=5 defend=none")


def test_a_flag_marks_the_librarys_creature_and_an_article_is_no_name():
    table = Table("dreaming-awake", "add Thug named", "add a Thug")
    named, plain = table.fight.roster
    assert named.stats == plain.stats | {"named": 1} and named.items == plain.items != ()


def test_a_reminder_counts_rounds_from_now(table):
    assert "round 4" in table.do("start", "remind roof round=+3")


def test_a_raise_is_never_rolled():
    assert "pips" in Table("two-selves", "add Noor").refuses("raise Noor physical 1d6")


@pytest.mark.parametrize(
    "line", ["rule accuracy-die d12 here", "set Torvald hp.temp=5", "set Torvald init=5"]
)
def test_the_partys_screen_confirms_nothing_that_it_would_not_keep(line):
    assert "only for one fight" in refusal("party", "Wayfarers", line, "--game", "dreamscape")


def test_a_target_number_is_said_not_to_count_against_a_dodge():
    table = Table("dreaming-awake", "add Wren", "add Thug")
    assert "only for standing still" in table.do("attack Thug by=Wren target=30 defend=dodge")
    assert "only for standing still" not in table.do("attack Thug by=Wren target=30 defend=none")
