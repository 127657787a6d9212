"""Mending a past action, and keeping everything since."""

import os
import shutil
from random import Random

import pytest

from tests.helpers import ROOT, Fight, Keys, Saved, library, shell
from tests.table import Table
from tracker.model.errors import Refusal

SET_UP = ("add Ann pc init=30", "add Bo pc init=20", "add Imp init=10", "add Ork init=5", "start")
STORIES = int(os.environ.get("STORIES", "12"))


@pytest.fixture
def table():
    return Table("dreamscape", *SET_UP)


def number_of(table, start):
    actions = table.state.past.recent
    return next(n for n, played in enumerate(actions, 1) if played.command.startswith(start))


def snapshot(table):
    return table.fight.scene, table.fight.combatants


def test_the_other_goblin(table):
    table.do("attack Imp defend=none dice=19,3", "next", "damage Ann 2d4", "next")
    dealt, ann = table.track("Imp").lost, table.now("Ann")
    said = table.do(f"correct {number_of(table, 'attack')} attack Ork")
    assert (table.track("Imp").lost, table.track("Ork").lost) == (0, dealt) != (0, 0)
    assert (table.now("Ann"), table.turn) == (ann, (1, "Imp"))
    assert "Corrected action 6" in said and "Imp   HP" in said and "Ann   " not in said


def test_rolled_damage_keeps_its_dice_on_another_target(table):
    table.do("set Imp hp.max=900", "set Ork hp.max=900", "damage Imp 5d100")
    dealt = table.track("Imp").lost
    table.do("correct 8 damage Ork 5d100")
    assert (table.track("Imp").lost, table.track("Ork").lost) == (0, dealt)


def test_a_ward_inserted_earlier_lowers_the_later_damage(table):
    table.do("set Imp hp.max=50", "next", "attack Imp defend=none dice=19", "adjust +4")
    dealt = table.track("Imp").lost
    table.do("insert 6 tag Imp ward offset=1")
    assert table.track("Imp").lost == dealt - 1


def test_someone_who_was_wrongly_down_is_named_and_the_turn_stays(table):
    table.do("damage Bo 99", "next", "next")
    assert "Bo missed a turn in round 1" in table.do("strike 6")
    assert (table.turn, table.who("Bo").down) == ((1, "Ork"), False)


@pytest.mark.parametrize("last", ["attack Imp defend=none dice=19", "damage Imp,Bo 4"])
def test_a_later_blow_at_someone_who_is_now_down_is_named(table, last):
    table.do("damage Imp 8", "damage Ork 4", last, "note Imp sly")
    said = table.do("correct 7 damage Imp 4")
    assert "Action 8 now targets Imp, who is already down" in said and said.count("already down") == 1


def test_a_blow_at_someone_who_was_down_anyway_is_not_named(table):
    table.do("damage Imp 99", "damage Ork 4", "attack Imp defend=none dice=19")
    assert "already down" not in table.do("correct 7 damage Bo 4")


def test_an_action_that_can_no_longer_happen_is_named_or_dropped(table):
    table.do("next", "attack Imp defend=none dice=19", "next")
    assert "Action 7 (attack Imp defend=none) could no longer happen" in table.refuses(
        "insert 5 damage Bo 99"
    )
    assert "Dropped action 7" in table.do("insert 5 damage Bo 99 force")
    assert (table.turn, table.track("Imp").lost) == ((1, "Imp"), 0)


def test_a_roll_that_was_never_made_is_asked_for(table):
    table.do("weapon Ann Axe damage=1d8", "attack Imp with=Axe defend=none dice=1", "next")
    table.do("insert 6 tag Ann sure bonus=30")
    assert "For action 7" in table.question.prompt and "damage" in table.question.prompt
    assert table.track("Imp").lost == 0
    assert "Inserted after action 6" in table.do("2")
    assert table.track("Imp").lost >= 2


def test_someone_inserted_does_not_take_a_later_arrivals_place(table):
    table.do("add Late init=1", "damage Late 2")
    table.do("insert 5 add Early init=2")
    assert (table.track("Early").lost, table.track("Late").lost) == (0, 2)


def test_an_amendment_is_struck_alone_or_goes_with_its_action(table):
    table.do("set Imp hp.max=50", "attack Imp defend=none dice=19")
    dealt = table.track("Imp").lost
    table.do("adjust +4", "next", "strike 8")
    assert table.track("Imp").lost == dealt
    table.do("undo", "strike 7")
    assert table.track("Imp").lost == 0


def test_undo_redo_and_rewind_across_corrections(table):
    moments = []
    for line in (
        "damage Imp 1",
        "next",
        "correct 6 damage Ork 2",
        "damage Bo 1",
        "insert 5 damage Ann 3",
        "strike 7",
    ):
        moments.append((snapshot(table), table.state.past))
        table.do(line)
    last = snapshot(table)
    for moment in reversed(moments):
        table.do("undo")
        assert (snapshot(table), table.state.past) == moment
    table.do("redo 99")
    assert snapshot(table) == last
    table.do("undo 99", "redo 99", "rewind 6")
    assert (table.track("Ann").lost, table.track("Bo").lost) == (3, 0)
    table.do("redo 99")
    assert snapshot(table) == last


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("strike 0", "1"),
        ("strike 99", "5"),
        ("correct 5 undo", "cannot be put into the past"),
        ("correct 5 strike 1", "cannot be put into the past"),
        ("insert 1 damage Imp 1", "Imp"),
        ("insert 4 keep Imp", "changes the library"),
        ("correct 5", "needs COMMAND"),
    ],
)
def test_what_is_refused(table, line, says):
    assert says in table.refuses(line)


def random_line(random, table):
    one, other = random.sample(["Ann", "Bo", "Imp", "Ork"], 2)
    return random.choice(
        [
            "next",
            "next",
            f"attack {one} with=fist defend=best",
            f"attack {one} by={other} with=fist defend=best",
            f"damage {one} 2d6",
            f"heal {one} 1d4",
            f"tag {one} ward 2 offset=1",
            f"tag {one} keen 1 bonus=3",
            f"tag {one} burning 2 damage=1d4",
            f"attack {one} with=fist defend=best advantage defend.disadvantage damage.bonus=1",
            f"attack {one} by={other} with=Breath",
            f"check {one},{other} {table.game.combat.check_stats[0]} 9 1d6 fire half tag=prone rounds=1",
            f"damage {one} 1d4 cold + 1d4 fire",
            f"tag {one} charmed 2 secret advantage resist=fire",
        ]
    )


def story(game, seed):
    random, table = Random(seed), Table(game, *SET_UP[:-1], seed=seed)
    table.do(f"set all {table.game.first_track}.max=400", "start")
    damage, stat = (
        "damage" if game in ("dreamscape", "d20") else "save.damage",
        table.game.combat.check_stats[0],
    )
    table.do(f'weapon Imp,Ork Breath save={stat} {damage}="1d6 fire" save.half recharge=4')
    for _ in range(25):
        line = random_line(random, table)
        try:
            table.do(line)
        except Refusal:
            continue
        while table.question:
            table.do(table.question.options[0])
    return random, table


def played_straight(game, seed, commands):
    """The log's lines, typed into a new fight. They hold every die, so the app must not roll."""
    table = Table(game, seed=seed + 1)
    table.do(*commands)
    assert (table.state.draws, table.question) == (0, None)
    return table


def rolls_of(played):
    return {key: rolled.shown for key, rolled in played.action.rolls.items()}


@pytest.mark.parametrize("seed", range(STORIES))
def test_a_corrected_fight_is_the_one_played_rightly_with_those_dice(game, seed):
    random, table = story(game, seed)
    old, before = table.state.past.recent, snapshot(table)
    number = random.choice([n for n, played in enumerate(old, 1) if n > 7 and played.command[:4] != "next"])
    verb, line = (
        random.choice(["strike", "correct", "insert"]),
        f"tag {random.choice(table.order)} ward offset=2",
    )
    table.do(f"{verb} {number} {'' if verb == 'strike' else line}")
    while table.question:
        table.do(table.question.options[0])
    *new, _ = table.state.past.recent
    meant = [played.action.line for played in old]
    meant[number - (verb != "insert") : number] = [] if verb == "strike" else [line]
    assert [played.action.line for played in new] == meant
    for was, now in zip(reversed(old[number:]), reversed(new), strict=False):
        assert now.action.meaning.actor == was.action.meaning.actor
        assert all(rolls_of(was).get(key, shown) == shown for key, shown in rolls_of(now).items())
    assert snapshot(table) == snapshot(played_straight(game, seed, [played.command for played in new]))
    table.do("undo")
    assert (snapshot(table), table.state.past.recent) == (before, old)


@pytest.mark.parametrize("seed", range(STORIES // 4))
def test_correcting_any_action_to_itself_changes_nothing(game, seed):
    _, table = story(game, seed)
    old, before, draws = table.state.past.recent, snapshot(table), table.state.draws
    for number, played in enumerate(old, 1):
        assert "Nobody's sheet is different" in table.do(f"correct {number} {played.action.line}")
        assert (snapshot(table), table.state.draws) == (before, draws)


def long_fight():
    fight = Fight("dreamscape", *SET_UP, "set all hp.max=900", "damage Imp 7")
    fight.do(*["next", "damage Ann 1"] * 60)
    return fight


def test_a_correction_far_back_is_saved_and_taken_back_in_another_process():
    fight = long_fight()
    log = fight.log
    assert "Ork   HP 900/900 → 893/900" in fight.do("correct 7 damage Ork 7")
    fight.do(*["roll 1"] * 100)
    fight.do("undo 101")
    assert (fight.log, fight.now("Imp"), fight.now("Ork")) == (log, 893, 900)


def test_acting_after_a_rewind_says_what_was_given_up_and_undo_brings_it_back():
    fight = long_fight()
    log = fight.log
    fight.do("rewind 7")
    assert "gives up 120 later actions" in fight.do("damage Bo 1")
    assert "bring back the 120 actions" in fight.do("undo")
    fight.do("redo 999")
    assert fight.log == log


def test_a_correction_after_the_end_reaches_the_library_and_not_the_players():
    shell("new", "Raid", "--game", "dreamscape", "--encounter", "Goblin Raid")
    fight = Saved("Raid")
    fight.do("start", "damage Torvald 7", "end")
    fight.do(f"correct {fight.log.count('  : ') - 1} damage Elsbeth 2")
    sheets = library("dreamscape")
    assert [sheets[name]["tracks"]["hp"]["now"] for name in ("Torvald", "Elsbeth")] == [18, 8]
    assert "Corrected" not in shell("log", "Raid", "--markdown")


def test_a_start_that_took_news_from_the_library_is_not_replayed():
    shell("new", "Raid", "--game", "dreamscape", "--encounter", "Goblin Raid")
    shell("party", "Wayfarers", "damage Torvald 7", "--game", "dreamscape")
    Saved("Raid").do("start")
    assert "the library changed the characters" in Saved("Raid").refuses("insert 1 add Imp force")


def test_a_fight_from_format_1_is_replayed_only_where_that_is_safe(home):
    shutil.copytree(ROOT / "tests" / "frozen" / "format-1" / "campaign", home)
    fight = Saved("Ended")
    assert "Goblin   " in fight.do("insert 88 damage Goblin 1")
    fight.do("undo")
    fight.path.write_text(fight.path.read_text("utf-8").replace("Torvald per=3", "Torvald per=4"), "utf-8")
    assert "only its line was saved" in fight.refuses("insert 88 damage Goblin 1 force")


@pytest.fixture
def app():
    fight = Fight("dreamscape", *SET_UP, "set all hp.max=50", "attack Imp defend=none dice=19")
    fight.do(*["damage Ann 1"] * 7)
    return Keys(fight).open_log().press("<up>" * 7)


def test_a_wrong_target_eight_actions_back_takes_eleven_keys(app):
    dealt = 50 - app.fight.now("Imp")
    assert f"Ork HP 50/50 → {50 - dealt}/50" in app.press("t4").words
    assert app.fight.now("Ork") == 50
    app.confirm()
    assert (app.fight.now("Imp"), app.fight.now("Ork"), app.fight.now("Ann")) == (50, 50 - dealt, 43)
    assert app.undo().fight.now("Ork") == 50


def test_the_preview_can_be_declined_and_outlives_a_restart(app):
    log = app.fight.log
    app.press("x")
    assert "Make this correction?" in Keys(app.fight).words
    assert app.press("n").fight.log == log


def test_an_amount_a_roll_and_a_forgotten_action_by_keys(app):
    app.press("f").type_text("1").confirm().confirm()
    assert app.fight.now("Imp") == 50
    app.open_log().up().press("a").type_text("9").confirm().confirm()
    assert app.fight.now("Ann") == 35
    app.open_log().up().press("i").type_text("heal Ann 5").confirm().confirm()
    assert app.fight.now("Ann") == 40


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("give Ann 30 coin", "give Ann coin 3"),
        ("give Ann coin 30", "give Ann coin 3"),
        ("give Ann 30 gold coin", 'give Ann "gold coin" 3'),
        ("give Ann Rope", "give Ann Rope 3"),
        ("tag Imp slow", "tag Imp slow 3"),
        ("add Rat init=1", "add 3 Rat init=1"),
    ],
)
def test_an_amount_is_corrected_however_it_was_given(given, meant):
    fight = Fight("dreamscape", *SET_UP, given)
    Keys(fight).open_log().press("a").enter(3).confirm()
    assert fight.state == Fight("dreamscape", *SET_UP, meant, name="Right").state


def test_a_correction_is_forced_with_one_key(app):
    app.up().press("i").type_text("damage Ann 99").confirm()
    assert "could no longer happen" in app.words
    assert "Dropped action" in app.press("!").words


def test_a_spread_mob_keeps_its_targets():
    table = Table("dreamscape", "add 2 Hero pc hp=40 init=1", "add 3 Goblin init=30", "start")
    table.do("attack pcs by=gob* spread defend=none dice=15,1,15,2,15,3", "insert 3 damage gob1 99")
    assert (table.now("Hero 1"), table.now("Hero 2")) == (36, 37)


def test_a_corrected_attack_is_still_by_whoever_made_it(table):
    table.do("next", "attack Ork defend=none dice=19", "insert 5 tag Bo stunned skip", "correct 8 attack Ann")
    assert table.who("Bo").dealt == table.track("Ann").lost > 0


def test_a_new_order_costs_nobody_a_turn(table):
    table.do("next", "next", "next", "next")
    assert "missed" not in table.do("insert 5 move Ann last")
    assert table.turn == (2, "Bo")


def test_what_was_spent_is_never_spent_twice(table):
    table.do("set Ann luck=1", "attack Imp defend=none dice=2", "reroll dice=19")
    assert "no longer has the luck" in table.refuses("insert 6 spend Ann luck")
    table.do("correct 7 attack Imp by=Bo")
    assert table.who("Ann").stats["luck"] == 1


def test_a_reminder_that_a_correction_sets_off_is_shown(table):
    table.do("remind rage who=Imp below=5", "damage Imp 1", "next")
    assert "Imp: rage" in table.do("correct 7 damage Imp 6")


def test_stats_inside_brackets_follow_a_correction(table):
    table.do(
        "set Imp hp.max=50",
        "weapon Ann Maul damage=2*(1d6+STR)",
        "attack Imp with=Maul defend=none dice=15,4",
    )
    table.do("insert 7 tag Ann mighty str=+5")
    assert table.track("Imp").lost == 24


def test_a_defence_that_a_correction_asks_for_is_answered_with_enter():
    fight = Fight("dreamscape", *SET_UP, "attack Imp dice=5", "dice typed")
    app = Keys(fight).command("insert 5 tag Ann keen bonus=4")
    assert "Does Imp try" in app.words
    for _ in range(5):
        app.confirm()
    assert "Inserted after action 5" in fight.log
