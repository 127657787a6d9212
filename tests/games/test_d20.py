"""The d20 game, whose rules all come from its file."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from tests.helpers import Fight, Keys, library, shell
from tests.table import Table
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.model.errors import Refusal
from tracker.play.simulating import job_of
from tracker.rules import dying


@pytest.fixture
def table():
    return Table(
        "d20",
        "add Ana pc hp=30 ac=15 dex=14 con=14 init=20",
        'weapon Ana Axe hit=5 damage="1d8+3 slashing"',
        "add Bo pc hp=30 dex=9 init=15",
        'add Drake hp=90 ac=15 init=10 routine="Bite, 2 Claws"',
        "weapon Drake Bite hit=6 damage=5",
        "weapon Drake Claw hit=6 damage=2",
        'weapon Drake Breath save=dex dc=13 damage="4d6 fire" half recharge=5',
        "start",
    )


def test_the_odds_of_an_attack(table):
    plain, better = table.odds("attack Drake"), table.odds("attack Drake advantage")
    assert (plain.lands, plain.mean) == (Fraction(11, 20), Fraction(87, 20))
    assert (better.lands, better.mean) == (Fraction(319, 400), Fraction(321, 50))
    assert table.odds("attack Drake defend.bonus=2").lands == Fraction(9, 20)


def test_a_1_misses_and_a_20_hits_and_rolls_the_dice_twice(table):
    assert "fumbles" in table.do("attack Drake bonus=50", answers=[1])
    assert "2d8[5+6] + 3 = 14" in table.do("attack Drake bonus=-50", answers=[20, "5+6"])


def test_each_kind_of_a_critical_is_rolled_twice(table):
    table.do('weapon Ana Axe damage="1d8+3 slashing + 1d6 fire"', "set Drake resist=fire")
    assert table.do("attack Drake", answers=[20, 16, 11]) and table.now("Drake") == 90 - 19 - 5


def test_a_modifier_rounds_down_and_a_save_can_be_given(table):
    assert "mod.dex 1 = 9" in table.do("check Bo dex 10", answers=[10])
    table.do("set Bo save.dex=4")
    assert "save.dex 4 = 14" in table.do("check Bo dex 10 save", answers=[10])
    assert "save.dex 4 = 14" in table.do("check Bo save.dex 10", answers=[10])
    assert "save.dex 4 = 14" in table.do("check Bo dexterity 15 1d6", answers=[10, 1])


def test_a_breath_is_rolled_once_and_halved_before_it_is_resisted(table):
    table.do("set Ana resist=fire", "weapon Drake Breath tag=burning")
    table.do("attack pcs by=Drake with=Breath", answers=[11, 13, 13])
    assert (table.now("Ana"), table.tags("Ana"), table.now("Bo"), table.tags("Bo")) == (
        27,
        [],
        17,
        ["burning"],
    )
    assert "recharges" in table.refuses("attack Ana by=Drake with=Breath")


@pytest.mark.parametrize(
    ("whom", "left"), [("Ana", (21, 30)), ("Bo,Ana", (26, 25)), ("Ana,Bo,Ana", (23, 28)), ("pcs", (25, 26))]
)
def test_each_attack_of_a_routine_has_its_own_target(table, whom, left):
    table.do(f"attack {whom} by=Drake", answers=[15, 15, 15])
    assert (table.now("Ana"), table.now("Bo")) == left


def test_a_routine_goes_on_to_someone_else_when_its_target_falls(table):
    table.do("set Bo hp=3", "attack Bo by=Drake", answers=[15, "Ana", 15, 15])
    assert (table.now("Bo"), table.now("Ana"), dying.tally_of(table.who("Bo").sheet)) == (0, 26, (0, 0))


def test_a_routine_that_cannot_be_made_is_refused(table):
    assert "3 targets at most" in table.refuses("attack Ana,Bo,Ana,Bo by=Drake")
    table.do('set Drake routine="Bite, Clow"')
    assert "did you mean Claw" in table.refuses("attack Ana by=Drake")
    assert "1 to 12" in table.refuses('set Drake routine="99 Bite"')


def test_conditions_have_their_effects_by_name(table):
    table.do("tag Ana poisoned")
    assert table.odds("attack Drake").lands == Fraction(11, 20) ** 2
    assert table.odds("attack Ana by=Drake with=Breath").lands == Fraction(1, 2)
    assert table.do("tag Drake prone") and table.odds("attack Drake").lands == Fraction(11, 20)
    assert table.do("tag Ana restrained") and table.odds("attack Ana by=Drake with=Breath").lands == Fraction(
        3, 4
    )
    assert "Bo loses the turn" in table.do("tag Bo stunned", "next")


def test_a_party_may_redefine_a_condition_but_not_remove_it(table):
    table.do("tag Ana prone", "condition prone bonus=-2")
    assert table.odds("attack Drake").lands == Fraction(9, 20)
    assert table.do("condition prone remove") and table.odds("attack Drake").lands == Fraction(11, 20) ** 2
    assert "game's own" in table.refuses("condition prone remove")


def rounds_of_dying(table, *rolls):
    table.do("damage Bo 30")
    for roll in rolls:
        while table.turn[1] != "Ana":
            table.do("next")
        log = table.do("next", answers=[roll])
    return log


def test_three_passes_are_stable_until_the_next_wound(table):
    assert "Bo: stable" in rounds_of_dying(table, 10, 9, 19, 12)
    assert "death save" not in table.do("next", "next")
    assert "0 passed, 1 failed" in table.do("damage Bo 1") and table.tags("Bo") == []


@pytest.mark.parametrize("rolls", [(9, 2, 10, 5), (1, 9), (9, 9, 1)])
def test_three_failures_are_dead(table, rolls):
    assert "Bo is dead" in rounds_of_dying(table, *rolls)
    assert "death save" not in table.do("next", "next") and "dead" in table.refuses("heal Bo 1")


def test_a_20_gives_back_one_hp_and_the_turn(table):
    rounds_of_dying(table, 5, 20)
    assert (table.now("Bo"), table.turn[1], dying.tally_of(table.who("Bo").sheet)) == (1, "Bo", (0, 0))


def test_healing_ends_dying_and_undo_brings_it_back(table):
    rounds_of_dying(table, 5, 5)
    assert table.do("heal Bo 2", "damage Bo 9") and dying.tally_of(table.who("Bo").sheet) == (0, 0)
    assert "dead" in table.do("undo", "undo", "death-save Bo", answers=[3])
    assert "not dying" in table.refuses("death-save Ana")


def test_a_foe_is_only_down(table):
    assert "death save" not in table.do("damage Drake 90", "next", "next", "next")


@pytest.fixture
def sustained(table):
    table.do("set Ana slot1=2", "spell Ana Hearten", "cast Hearten pcs")
    return table


@pytest.mark.parametrize(
    ("damage", "roll", "tags"), [(3, 6, ["heartened"]), (3, 5, []), (25, 8, ["heartened"]), (25, 7, [])]
)
def test_damage_asks_for_a_save_to_go_on_concentrating(sustained, damage, roll, tags):
    sustained.do(f"damage Ana {damage}", answers=[roll])
    assert sustained.tags("Bo") == tags


@pytest.mark.parametrize(
    "line", ["damage Ana 30", "drop", "flee Ana", "cast Snare Drake dice=20", "kill Ana"]
)
def test_whatever_else_ends_concentration(sustained, line):
    sustained.do("spell Ana Snare", line)
    assert sustained.tags("Bo") == []


def test_slots_run_out_and_a_rest_gives_them_back(sustained):
    sustained.do("cast Hearten Bo")
    assert "costs 1 Slot1, and Ana has 0" in sustained.refuses("cast Hearten Bo")
    assert sustained.do("rest") and sustained.who("Ana").stats["slot1"] == 2


def test_legendary_actions_come_back_on_their_owners_turn(table):
    table.do("set Drake legendary=3", "weapon Drake Tail legendary=2", "attack Ana by=Drake with=Tail")
    assert "has 1" in table.refuses("attack Ana by=Drake with=Tail")
    assert table.do("next", "next") and table.who("Drake").stats["legendary"] == 3


def test_a_spell_may_roll_to_hit_always_hit_or_heal(table):
    table.do("spell Ana Cinder", "spell Ana Needles", "spell Ana Balm heal=1d4+mod.dex", "set Ana slot1=1")
    assert (table.odds("cast Cinder Drake").lands, table.odds("cast Needles Drake").lands) == (
        Fraction(11, 20),
        1,
    )
    assert table.do("damage Bo 9", "cast Balm Bo", answers=[3]) and table.now("Bo") == 26
    assert "at whom" in table.refuses("cast Cinder")


def test_an_attack_is_two_keys():
    app = Keys(Fight.demo("d20")).press("a6")
    assert "attack d20[" in app.fight.log and not app.stack.opened.question


def test_the_stable_stay_so_into_the_next_fight_and_a_rest_ends_it():
    Fight("d20", "party Lamplighters", "add Ogre", "start", "damage Pim 99", "tag Pim stable lasting", "end")
    later = Fight("d20", "party Lamplighters", "add Ogre", "start", name="Later")
    assert "death save" not in later.do(*["next"] * 8)
    shell("party", "Lamplighters", "rest")
    assert library("d20")["Pim"]["tags"] == []


def taken(*lines):
    table = Table("d20", *lines)
    job = job_of(SimpleNamespace(fight=table.fight, state=table.state, library=table.engine.library))
    return sum(SimulatedFight(job).run("1", 5).taken.values()) / 5


def test_the_simulator_plays_a_routine_and_an_area():
    lines = "add 3 Ox pc hp=50 init=1", "weapon pcs Axe sure damage=9", "add Imp hp=9 init=9"
    assert taken(*lines, "weapon Imp Fang sure damage=2", 'set Imp routine="3 Fang"') == 6
    assert taken(*lines, "weapon Imp Puff save=dex dc=99 damage=4 targets=2") == 8


def test_poison_is_not_taken_for_the_start_of_poisoned(table):
    table.do('set Drake immune="poison, poisoned"', "damage Drake 5 poison")
    assert table.now("Drake") == 90 and "immune" in table.refuses("tag Drake poisoned")


def test_the_living_can_rest_at_the_end_of_a_fight_in_which_someone_died():
    app = Keys(Fight("d20", "party Lamplighters", "add Ogre", "start", "damage pcs 5", "kill Pim"))
    assert [app.press("EZ").fight.now("Hedda"), app.fight.now("Pim")] == [31, 0]


def test_death_saves_and_first_aid_carry_over():
    lines = "damage Pim,Ysolde 99", "tag Ysolde stable", "death-save Pim dice=1", "end"
    Fight("d20", "party Lamplighters", "add Ogre", "start", *lines)
    assert Fight("d20", "party Lamplighters", name="Later").tags("Ysolde") == ["stable"]
    assert "Pim is dead" in shell("party", "Lamplighters", "death-save Pim dice=2")


def test_a_routines_odds_say_when_one_blow_can_change_the_next():
    fight = Fight(
        "d20", "add Ana pc", 'add Wolf routine="Bite, Claw"', "weapon Wolf Bite", "weapon Wolf Claw tag=prone"
    )
    assert "exact" not in fight.odds("attack Ana by=Wolf")
    fight.do("weapon Wolf Bite tag=prone")
    assert fight.odds("attack Ana by=Wolf")["exact"] is False


def test_no_figure_on_a_spell_or_a_weapon_is_ignored(table):
    assert "misses" in table.do("spell Ana Hold hit=0 tag=paralysed", "cast Hold Drake dice=5")
    assert "no roll to hit" in table.refuses("weapon Ana Venom hit=5 save=con dc=11")
    assert "either" in table.refuses("spell Ana Ward tag=warded tag.lasting concentration")
    assert "named twice" in table.refuses("cast Hold Drake,Drake") + table.refuses("attack Bo,Bo,Drake")


def test_the_dying_are_struck_when_named_and_never_by_again(table):
    table.do("attack Bo by=Drake with=Bite dice=15", "set Bo hp=0", "weapon Drake Breath recharge=")
    assert "down now" in table.refuses("again")
    assert "Bo" not in table.do("attack pcs by=Drake with=Breath")
    assert "Bo slips" in table.do("attack Ana,Bo by=Drake with=Breath", answers=[20, 1, 4])


def test_a_routine_follows_a_renaming_and_a_broken_one_is_not_simulated(table):
    table.do('set Drake routine="two Claws, Bite"', "weapon Drake Claw name=Talon")
    assert table.who("Drake").traits["routine"] == "2 Talon, Bite"
    with pytest.raises(Refusal, match="Clw"):
        taken("add Ana pc", "add Wolf routine=Clw")


def test_a_weapon_with_a_save_and_a_tag_deals_only_the_damage_that_it_is_given(table):
    table.do(
        "weapon Drake Roar save=wis dc=30 tag=prone",
        "weapon Drake Hiss save=wis dc=30 tag=prone damage=1",
        "weapon Drake Claw save=wis dc=30 tag=prone",
    )
    for weapon, left in (("Roar", 30), ("Hiss", 29), ("Claw", 27)):
        table.do(f"attack Bo by=Drake with={weapon}", answers=[1])
        assert table.now("Bo") == left


@pytest.mark.parametrize(
    ("boss", "expected"),
    [
        ("legendary=2", 1 + 2 * 10),
        ("legendary=9", 1 + 2 * 10 + 10),
        ("legendary=1", 1 + 10),
        ("legendary=0", 1),
    ],
)
def test_the_simulator_makes_a_legendary_action_after_each_other_turn(boss, expected):
    """The fourth axe fells it, so three turns of others end while it stands."""
    party = "add 4 Ox pc hp=99 init=1", "weapon pcs Axe sure damage=9"
    gear = "weapon Imp Fang sure damage=1", "weapon Imp Tail sure damage=10 legendary=1"
    assert taken(*party, f"add Imp hp=36 init=9 {boss}", *gear) == expected


def test_a_simulated_boss_regains_legendary_actions_on_its_turn_and_makes_none_while_stunned():
    party = "add 2 Ox pc hp=99 init=1", "weapon pcs Axe sure damage=9"
    boss = "add Imp hp=36 init=9 legendary=1", "weapon Imp Fang sure damage=1"
    tail = "weapon Imp Tail sure damage=10 legendary=1"
    assert taken(*party, *boss, tail) == 2 * (1 + 10)
    assert taken(*party, *boss, tail, "tag Imp stunned") == 0
