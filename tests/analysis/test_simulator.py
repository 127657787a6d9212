import json
import multiprocessing
import os
import re
import signal
import subprocess
import threading
from contextlib import closing
from fractions import Fraction
from functools import cache

import pytest

from scripts.terminal import DREAMTRACK
from tests.helpers import Fight, refusal, shell, shell_json
from tests.keys import Keys
from tests.table import Table
from tracker.analysis.simulation.workers import Workers
from tracker.analysis.simulation.workers import simulate as simulate_all
from tracker.model.errors import MAX_COMBATANTS
from tracker.play.open_fight import OpenFight
from tracker.play.simulating import job_of
from tracker.rules.bosses import uses
from tracker.rules.rolls import roll_of
from tracker.storage.data_folder import DataFolder


def simulate(*options, runs=200):
    """On one core unless the options say, which spares starting a worker."""
    return shell_json("simulate", "Test", "--runs", runs, "--seed", 1, "--cores", 1, *options)


def test_a_duel_whose_chance_is_known():
    lines = [
        "add A pc str=3 acu=4 init=2",
        "weapon A Sword damage=4",
        "add B str=3 acu=3 init=1",
        "weapon B Axe damage=5",
    ]
    Fight("dreamscape", *lines, "start")
    hit_a, hit_b = Fraction(15, 20), Fraction(14, 20)

    @cache
    def wins(a_needs, b_needs):
        """A strikes first. A round in which both miss starts the same position again."""
        if not a_needs or not b_needs:
            return int(not a_needs)
        after_hit = (
            1
            if a_needs == 1
            else hit_b * wins(a_needs - 1, b_needs - 1) + (1 - hit_b) * wins(a_needs - 1, b_needs)
        )
        return (hit_a * after_hit + (1 - hit_a) * hit_b * wins(a_needs, b_needs - 1)) / (
            1 - (1 - hit_a) * (1 - hit_b)
        )

    result = simulate("--defend", "never", runs=10_000)
    assert result["party_wins"] == pytest.approx(float(wins(3, 2)), abs=result["margin"])
    assert result["party"][0]["falls"] == pytest.approx(1 - result["party_wins"])
    assert sum(result["rounds"].values()) == result["runs"] == 10_000


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(demo):
    before = demo.path.read_bytes()
    assert simulate("--cores", 1, runs=300) == simulate("--cores", 3, runs=300)
    assert demo.path.read_bytes() == before


def test_a_fight_that_nobody_can_win_is_a_stalemate(game):
    Fight(game, "add A pc", "add B", "tag all stone offset=99")
    result = simulate()
    assert (result["verdict"], result["party_wins"], result["stalemates"]) == ("stalemate", 0, 1)


def test_it_starts_from_the_present_state(game):
    fight = Fight(game, "add A pc", "add B", "start", "damage B 99")
    assert simulate()["party_wins"] == 1
    fight.do("undo", "damage A 99")
    assert (simulate()["party_wins"], simulate()["stalemates"]) == (0, 0)


def test_casters_cast_and_heal_within_their_mana():
    lines = [
        "add M pc str=9 per=5 cog=5",
        "spell M Zap cost=4 damage=1 aim=auto",
        "spell M Mend cost=4 heal=20",
    ]
    Fight("dreamscape", *lines, "add B str=30", "weapon B Club damage=3")
    assert 4 <= simulate()["party"][0]["spent"] <= 12


def test_the_defence_policy_matters():
    Fight(
        "dreamscape",
        "add A pc acu=15 str=0",
        "weapon A Pin damage=3",
        "add B acu=2 str=9",
        "weapon B Club damage=5",
    )
    assert simulate("--defend", "always")["party_wins"] > simulate("--defend", "never")["party_wins"] + 0.3


def test_how_many_make_it_even():
    Fight("dreamscape", "party Wayfarers", "add Goblin")
    found = simulate("--even", "gob")
    shares = found["party_wins"]
    assert shares[str(found["count"])] == min(shares.values(), key=lambda share: abs(share - 0.5))
    assert shares["1"] > 0.9 and min(shares.values()) <= 0.5


def test_one_side_is_not_a_fight():
    Fight("dreamscape", "add A pc")
    assert "add a foe" in refusal("simulate", "Test")


def test_the_report_in_words(demo):
    assert "the party wins" in shell("simulate", "Test", "--runs", 50)


def test_the_screen_sharpens_and_can_be_stopped():
    fight = Fight("dreamscape", "add 40 Guard ally", "add 40 Goblin")
    app = Keys(fight).open_simulator().wait_for("the party wins")
    assert "stopped" in app.back().screen
    assert "Order" in app.back().screen


DUELS = {
    "d20": ("add A ally hp=20", "weapon A Sword", "add Reaver"),
    "dreamscape": ("add A pc str=6 acu=5", "weapon A Sword", "add Orc", "rule four-thirds up"),
    "dreaming-awake": ("add A pc toughness=6", "weapon A Sword", "add Thug"),
    "two-selves": (
        "add A pc melee=2 immune=mental,social",
        "weapon A Knife",
        "add Orderly immune=mental,social",
    ),
}


@pytest.mark.parametrize("defence", ["best", "standing"])
def test_a_duel_agrees_with_the_exact_odds(game, defence):
    fight = Fight(game, *DUELS[game], "set @1 init=2", "set @2 init=1", "start")
    if defence == "standing":
        fight.do("set all defend=" + {"dreamscape": "evade", "d20": "none"}.get(game, "dodge"))
    ours, theirs = (
        {int(amount): float(Fraction(share)) for amount, share in fight.odds(line)["damage"].items()}
        for line in ("attack @2 by=@1", "attack @1 by=@2")
    )

    @cache
    def wins(mine, foes):
        """From the start of a round. One in which nobody is hurt starts the same position again."""
        total = 0
        for dealt, chance in ours.items():
            if dealt >= foes:
                total += chance
                continue
            for taken, other in theirs.items():
                if taken < mine and (dealt or taken):
                    total += chance * other * wins(mine - taken, foes - dealt)
        return total / (1 - ours.get(0, 0) * theirs.get(0, 0))

    exact, result = wins(*(fight.now(name) for name in fight.order)), simulate(runs=20_000)
    assert 0.05 < exact < 0.95
    assert result["party_wins"] == pytest.approx(exact, abs=result["margin"])


NO_DICE = (
    "add A pc hp.max=60 init=9 defend=none",
    "weapon A Sword damage=5 hit=0",
    "add B hp.max=40 init=5 defend=none",
    "weapon B Club damage=4 hit=0",
)


@pytest.mark.parametrize(
    "lines",
    [
        ["start"],
        ["set B extra=2", "start"],
        ["set B extra=1", "start", "next"],
        ["set A hp.temp=7", "start", "next"],
        ["weapon B Club tag=poison rounds=2 tag.damage=3", "start"],
        ["weapon A Sword tag=slow rounds=1 tag.offset=-2", "start"],
        ["weapon B Club tag=weak rounds=1 tag.str=-2", "weapon A Sword damage=STR+2", "start"],
        ["start", "tag A asleep 3 skip", "next"],
        ["start", "tag B stunned until=end:B skip", "tag A mending until=start:A heal=9"],
        ["tag B troll heal=2", "tag A burning 2 damage=6", "start"],
        ["add Roof event init=7", "start", "next", "tag A ward 2 offset=3"],
        ["start", "next", "interrupt A"],
        ["tag A burning damage=3", "start", "delay"],
        ["set B hp.max=400", "start", "set A hp=20 hp.temp=30", "tag A mending 2 heal=25"],
        [
            "set B hp.max=0",
            "start",
            "add C later hp.max=12 init=1 defend=none",
            "weapon C Pin damage=2 hit=0",
        ],
    ],
)
def test_with_no_dice_it_plays_just_as_the_table_would(lines):
    Fight("dreamscape", *NO_DICE, *lines)
    result, table = simulate(runs=1), Table("dreamscape", *NO_DICE, *lines)
    taken_before = table.who("A").taken
    foe = table.order[-1] if "C" in table.order else "B"
    for _ in range(200):
        round, name = table.turn
        if name == "A" and table.who(foe).joins <= round:
            table.do(f"attack {foe}")
        elif name == foe:
            table.do("attack A")
        if table.who("A").down or table.who(foe).down:
            break
        table.do("next")
    assert (result["party_wins"], result["rounds_mean"]) == (table.who(foe).down, table.turn[0])
    assert result["party"][0]["damage_taken"] == table.who("A").taken - taken_before


def test_whoever_has_attacked_this_turn_does_not_again():
    fight = Fight("dreamscape", *NO_DICE, "set B hp.max=10", "start")
    assert simulate(runs=1)["party"][0]["damage_taken"] == 4
    fight.do("attack B")
    assert simulate(runs=1)["party"][0]["damage_taken"] == 4


def test_an_attack_on_an_extra_turn_does_not_use_the_turn_that_follows():
    fight = Fight("dreamscape", *NO_DICE, "set B hp.max=5 extra=2", "start", "next")
    fight.do("attack A", "next")
    assert simulate(runs=1)["party"][0]["damage_taken"] == 8


def test_nothing_is_thrown_at_an_enemy_who_has_yet_to_arrive():
    lines = ("add A pc", "give A Net tag=caught tag.skip", "add B later", "weapon B Club damage=99 hit=0")
    Fight("dreamscape", *lines, "tag B stone offset=99", "set A init=9", "set B init=1", "start")
    assert simulate(runs=1)["party"][0]["falls"] == 0


def test_a_fight_is_no_stalemate_in_the_round_when_a_sleeper_wakes():
    Fight("dreamscape", *NO_DICE, "tag B stone skip", "tag A asleep until=end:A skip")
    assert simulate(runs=1)["party_wins"] == 1


def test_a_rule_that_the_turn_loop_applies_may_roll(monkeypatch):
    refill = uses.new_round

    def refill_half_the_time(fight, ask, who):
        if ask.roll(roll_of("refill", "1d2")) == 2:
            refill(fight, ask, who)

    monkeypatch.setattr(uses, "new_round", refill_half_the_time)
    maul, club = "weapon A Maul damage=20 hit=0 uses=1 per=round", "weapon B Club damage=30"
    Fight("dreamscape", *NO_DICE, maul, club)  # A falls in round 2, unless the maul is ready again.
    result = simulate(runs=1000)
    assert result["party_wins"] == pytest.approx(0.5, abs=result["margin"])


def test_a_fight_is_not_easy_if_someone_usually_drops():
    Fight("dreamscape", "party Wayfarers", "add 6 Goblin")
    spread, ruthless = simulate(runs=1000), simulate("--ruthless", runs=1000)
    assert spread["verdict"] == "easy" and spread["party"][1]["falls"] < 0.2
    assert ruthless["party_wins"] > 0.95 and ruthless["party"][1]["falls"] > 0.5
    assert ruthless["verdict"] == "fair"


def test_being_down_already_is_no_fall(game):
    Fight(game, "add A pc", "add B pc", "add C", "damage A 999", "tag C asleep skip")
    result = simulate()
    assert (result["verdict"], result["someone_falls"], result["party"][0]["falls"]) == ("easy", 0, 0)


def test_the_screen_shows_both_manners(mill):
    words = mill.open_simulator().wait_for("done").words
    assert re.search(r"spread out \w+ the party wins .* gang up \w+ the party wins", words)
    assert mill.press("r").screen != mill.press("r").screen
    mill.back()


def test_the_even_number_follows_the_manner():
    app = Keys(Fight("dreamscape", "party Wayfarers", "add Goblin")).open_simulator()
    spread = app.press("e").choose("Goblin").wait_for("Nearest to even").words
    ruthless = app.press("r").wait_for("Nearest to even").words
    assert len({re.search(r"Nearest to even.*?wins [^.]*", words)[0] for words in (spread, ruthless)}) == 2
    app.back()


def test_a_full_fight_has_no_even_number():
    Fight("dreamscape", f"add {MAX_COMBATANTS} Guard ally")
    assert "no room for more foes" in refusal("simulate", "Test", "--even", "Goblin")


def test_foes_who_cannot_hurt_never_make_it_even():
    Fight("dreamscape", "party Wayfarers", "add Imp str=0 acu=5")
    assert simulate("--even", "Imp")["count"] is None
    assert "No number of Imp" in shell("simulate", "Test", "--even", "Imp", "--cores", 1)


def test_dice_that_are_too_large_are_refused(monkeypatch):
    monkeypatch.setattr("tracker.analysis.simulation.strikes.MOST_SECONDS", 0.05)
    monkeypatch.setattr("tracker.views.odds.MOST_SECONDS", 0.05)
    Fight("dreamscape", "add A pc", "weapon A Doom damage=99d999", "add 400 Goblin")
    assert "too large to simulate" in refusal("simulate", "Test", "--cores", 1)
    assert "fewer targets" in refusal("odds", "Test", "attack foes by=A")


def test_odds_for_a_crowd_are_given_once_for_each_kind():
    Fight("dreamscape", "add A pc", "add 300 Goblin", "add 100 Orc")
    assert shell("odds", "Test", "attack foes by=A").count("to hit") == 2


def test_a_dead_workers_runs_are_played_by_another(demo):
    job, stop = job_of(OpenFight(DataFolder(), demo.path)), threading.Event()
    with closing(Workers(1)) as alone:
        *_, expected = simulate_all(alone, [job], 1500, 1, stop)
    with closing(Workers(2, helping="never")) as workers:
        for number, _ in enumerate(results := simulate_all(workers, [job], 1500, 1, stop)):
            if number == 1:
                break
        for process in multiprocessing.active_children():
            process.kill()
        assert [*results][-1] == expected


def test_the_screens_first_answer_waits_for_no_worker(demo):
    job, others = job_of(OpenFight(DataFolder(), demo.path)), set(multiprocessing.active_children())
    with closing(Workers(2, helping="at first")) as workers:
        results = simulate_all(workers, [job], 300, 1, threading.Event())
        assert next(results)[0].runs and set(multiprocessing.active_children()) <= others
        assert [*results][-1][0].runs == 300 and set(multiprocessing.active_children()) - others


@pytest.mark.posix
def test_ctrl_c_spares_a_worker_that_is_still_starting():
    fight = Fight("dreamscape", *NO_DICE)
    job, others = job_of(OpenFight(DataFolder(), fight.path)), set(multiprocessing.active_children())
    with closing(Workers(2)) as workers:
        next(simulate_all(workers, [job], 100, 1, threading.Event()))
        (worker,) = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        worker.join(1)
        assert worker.is_alive()


@pytest.mark.posix
@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_it_with_what_it_has(number):
    Fight("dreamscape", "add 40 Guard ally", "add 40 Goblin")
    command = [DREAMTRACK, "simulate", "Test", "--runs", "1000000", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as running:
        assert "of 1,000,000 fights" in running.stderr.readline()
        os.killpg(running.pid, getattr(signal, number))
        out, err = running.communicate(timeout=60)
    assert 0 < json.loads(out)["runs"] < 1_000_000
    assert (err.splitlines()[-1], running.returncode) == (
        "It was stopped early.",
        128 + getattr(signal, number),
    )
    assert "Traceback" not in err


@pytest.mark.posix
def test_a_kill_leaves_no_worker_and_no_words():
    Fight("dreamscape", "add 40 Guard ally", "add 40 Goblin")
    command = [DREAMTRACK, "simulate", "Test", "--runs", "1000000", "--cores", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        assert "of 1,000,000 fights" in running.stderr.readline()
        running.kill()
        # The workers share this pipe, so it ends only when they all have.
        assert [line for line in running.stderr if "of 1,000,000 fights" not in line] == []


def test_the_header_follows_the_partys_chance():
    fight = Fight("dreamscape", *NO_DICE, "start")
    app = Keys(fight)
    assert not app.stack.has_news() and "party wins" not in app.screen
    app.press("~").wait_for("party wins 100%")
    app.damage("A", 55).wait_for("party wins 0%")
    app.stack.catch_up()
    assert not app.stack.has_news()
    assert "wins" not in shell("show", "Test", "--players") + app.toggle_odds().screen
    app.quit()
