from fractions import Fraction

import pytest

from tests.table import Table
from tracker.games.dreamscape.spells import active, budgets
from tracker.model.action import step_of
from tracker.model.sheet import Track


@pytest.fixture
def duel():
    return Table(
        "dreamscape",
        "add Brann pc str=7 acu=4 per=2 cog=2",
        "weapon Brann Sword damage=7",
        "add Goblin str=20 acu=3 per=2 cog=1",
        "start",
        answers=[18, 2],
    )


@pytest.fixture
def caster():
    return Table(
        "dreamscape",
        "add Mira pc per=5 cog=7",
        "spell Mira Fireball complexity=5 cost=12",
        "spell Mira Ward complexity=2 cost=3",
        "spell Mira Spark complexity=1 cost=2 damage=4",
        "add Goblin str=20 acu=3",
        "start",
        answers=[18, 2, 4],
    )


def lost(table, name="Goblin"):
    now, most = table.gauge(name, "hp")
    return most - now


def allowance(table):
    return budgets.allowance(table.fight, table.who("Mira"))


def spells(table):
    """The figures of each spell that Mira is building or sustaining."""
    return [spell.stats for spell in table.who("Mira").owned(active.ACTIVE)]


def test_hp_and_mp_are_derived():
    tracks = Table("dreamscape", "add A str=7 acu=4 per=5 cog=7").who("A").tracks
    assert tracks == {"hp": Track(max=18), "mp": Track(max=17)}


def test_initiative_uses_the_higher_of_acu_and_per():
    assert Table("dreamscape", "add A acu=4 per=5 level=2", "start", answers=[10]).who("A").initiative == 19


def test_raising_a_stat_keeps_the_wounds(duel):
    duel.do("damage Brann 5", "set Brann str+=2")
    assert duel.gauge("Brann", "hp") == (17, 22)


@pytest.mark.parametrize(
    ("lines", "answers", "damage", "working"),
    [
        (["attack gob"], [6, "none"], 7, "d20[6] + ACU 4 = 10 ≥ 10 hit"),
        (["attack gob"], [5], 0, "d20[5] + ACU 4 = 9 < 10 miss"),
        (["attack gob"], [13, "evade", 5, 14], 9, "17 v 17, evade fails"),
        (["attack gob"], [13, "evade", 5, 15], 0, "17 v 18, evade works"),
        (["attack gob"], [6, "evade", 15, 16], 9, "19 v 19"),
        (
            ["weapon Brann Sword damage=9", "armour gob Hide offset=3", "attack gob"],
            [13, "evade", 5, 1],
            9,
            "×4/3 = 12 − Hide 3 = 9",
        ),
        (
            ["armour gob Hide offset=5", "armour gob Ward offset=5", "attack gob"],
            [13, "none"],
            0,
            "− Hide 5 − Ward 5 = 0",
        ),
        (["weapon Brann Sword damage=1d6+STR", "attack gob"], [13, "none", 2], 9, "d6[2] + STR 7 = 9"),
        (["attack gob with=unarmed"], [13, "none"], 4, "fist"),
        (["attack gob bonus=3"], [3, "none"], 7, "+ bonus 3 = 10"),
        (["attack gob defend.bonus=1"], [13, "evade", 5, 14], 0, "17 v 18"),
        (["rule four-thirds up", "attack gob"], [13, "evade", 5, 1], 10, "×4/3 = 10"),
        (
            ["weapon Brann Sword damage=8", "rule four-thirds nearest", "attack gob"],
            [13, "evade", 5, 1],
            11,
            "×4/3 = 11",
        ),
        (["rule accuracy-die d12", "attack gob"], [6, "none"], 7, "d12[6]"),
        (["armour gob Hide offset=3", "damage gob 9 armoured exposed"], [], 9, "×4/3 = 12 − Hide 3"),
        (["armour gob Hide offset=3", "damage gob 9"], [], 9, "HP 43 → 34"),
    ],
)
def test_the_attack(duel, lines, answers, damage, working):
    assert working in duel.do(*lines, answers=answers)
    assert lost(duel) == damage


def test_the_defender_chooses_after_seeing_the_hit(duel):
    duel.do("attack gob", answers=[13])
    question = duel.question
    assert question.choice and (question.who.name, question.options) == ("Goblin", ["evade", "none"])
    assert "evade or none" in duel.refuses("next")
    duel.do("evade", answers=[5, 14])
    assert (lost(duel), duel.question, duel.turn) == (9, None, (1, "Brann"))


def test_a_shot_needs_14_and_only_the_superhuman_evade_it(duel):
    duel.do("weapon Brann Bow damage=6 ranged")
    assert "13 < 14 miss" in duel.do("attack gob with=bow", answers=[9])
    assert "not superhuman" in duel.refuses("attack gob defend=evade")
    duel.do("attack gob", answers=[10])
    assert duel.question.options == ["parry", "counter", "none"]
    duel.do("parry", answers=[1, 1])
    assert lost(duel) == 8
    assert "evade works" in duel.do("set gob superhuman=yes", "attack gob defend=evade", answers=[10, 1, 20])


@pytest.mark.parametrize(("verdict", "damage"), [("worked", 0), ("failed", 6)])
def test_the_gm_judges_a_counter(duel, verdict, damage):
    duel.do("weapon Brann Bow damage=6 ranged", "attack gob with=bow defend=counter", answers=[15])
    duel.do(verdict)
    assert lost(duel) == damage


def test_reloading(duel):
    duel.do("weapon Brann Crossbow damage=6 ranged reload=2", "attack gob with=cross", answers=[1])
    duel.do("reload")
    assert "1 more reload" in duel.refuses("attack gob with=cross")
    assert "misses" in duel.do("reload", "attack gob", answers=[1])
    assert "Forced" in duel.do("attack gob with=cross force", answers=[1])


def test_a_spell_over_two_turns(caster):
    assert allowance(caster) == 9
    caster.do("cast Fireball", "invest Fireball")
    fireball = spells(caster)[0]
    assert (fireball["invested"], fireball["cost"], caster.now("Mira", "mp")) == (9, 12, 8)
    caster.do("next")
    assert allowance(caster) is None
    caster.do("next", answers=[6])
    assert allowance(caster) == 8
    caster.do("cast Ward")
    assert "complexity is 7 of 7" in caster.refuses("cast Spark gob")
    assert caster.do("invest Ward", "invest Fireball").count("ignites") == 2
    assert (caster.now("Mira", "mp"), spells(caster)) == (2, [])


def test_mana_is_held_to_the_allowance_and_the_need(caster):
    caster.do("cast Fireball", "cast Ward", "invest Ward 9")
    assert allowance(caster) == 6
    assert "6 mana allowance left" in caster.refuses("invest Fireball 7")
    caster.do("invest Fireball 7 force")
    assert caster.now("Mira", "mp") == 7


def test_the_strict_complexity_limit(caster):
    caster.do("rule complexity-limit strict", "cast Fireball")
    assert "5 of 6" in caster.refuses("cast Ward")


def test_a_mod_is_checked_and_can_ignite(caster):
    caster.do("cast Fireball", "invest Fireball", "mod Fireball complexity=+2 cost=+2")
    assert spells(caster)[0]["cost"] == 14
    assert "7 of 7" in caster.refuses("mod Fireball complexity=+1")
    assert "ignites" in caster.do("mod Fireball cost=9")


@pytest.mark.parametrize("ending", ["drop Fireball", "disrupt Mira Fireball", "damage Mira 99"])
def test_a_lost_spell_loses_its_mana(caster, ending):
    caster.do("cast Fireball", "invest Fireball 4", ending)
    assert (spells(caster), caster.now("Mira", "mp")) == ([], 13)


def test_draining(caster):
    caster.do("cast Fireball", "invest Fireball", "drain Mira Fireball 4")
    assert spells(caster)[0]["invested"] == 5


@pytest.mark.parametrize(
    ("rule", "answers", "damage"),
    [("evadable", [13, 5, 1], 5), ("roll", [13], 4), ("roll", [2], 0), ("auto", [], 4)],
)
def test_how_a_damaging_spell_lands(caster, rule, answers, damage):
    caster.do(
        f"rule spell-aim {rule}", "set gob defend=evade", "cast Spark gob", "invest Spark", answers=answers
    )
    assert lost(caster) == damage


def test_a_spell_can_be_aimed_again(caster):
    caster.do("add Orc str=9 init=1", "cast Spark gob", "invest Spark 1", "remove gob")
    caster.do("cast Spark Orc", "invest Spark defend=none", answers=[15])
    assert lost(caster, "Orc") == 4


def test_a_sustained_spell_holds_its_complexity_and_its_tag(caster):
    caster.do(
        "spell Mira Ward sustained tag=warded tag.offset=2", "cast Ward", "invest Ward", "cast Fireball"
    )
    assert "7 of 7" in caster.refuses("cast Spark gob")
    assert "− warded 2" in caster.do("attack Mira by=gob defend=none", answers=[15])
    caster.do("drop Ward")
    assert caster.tags("Mira") == []


def test_a_healing_spell_gets_someone_up(caster):
    caster.do(
        "spell Mira Mend cost=2 heal=1d6+PER", "damage gob 99", "cast Mend gob", "invest Mend", answers=[3]
    )
    assert (caster.now("Goblin"), caster.who("Goblin").down) == (8, False)


def test_only_casters_with_mana_are_asked_for_an_allowance(caster):
    caster.do("dice typed", "next")
    assert caster.question is None
    caster.do("next")
    assert caster.question.roll and not caster.question.choice
    caster.do("cancel", "set Mira mp=0", "next")
    assert (caster.question, caster.turn) == (None, (2, "Mira"))


def test_luck_turns_a_miss_into_a_hit(duel):
    duel.do("set Brann luck=1", "attack gob", answers=[2])
    duel.do("reroll", answers=[15, "none"])
    assert (lost(duel), duel.who("Brann").stats["luck"]) == (7, 0)
    assert "Nobody with luck" in duel.refuses("reroll")
    duel.do("undo")
    assert (lost(duel), duel.who("Brann").stats["luck"]) == (0, 1)


def test_the_defender_can_use_luck_and_the_other_dice_stay(duel):
    duel.do("set gob luck=2", "attack gob defend=evade", answers=[13, 5, 1])
    assert "17 v 18" in duel.do("reroll", answers=[15])
    assert lost(duel) == 0


def luck_offers(table):
    offers = [offer for offer in table.state.past.last.offers if offer.verb == "reroll"]
    return [f"{table.fight.combatants[offer.who].name} {step_of(offer.key)}" for offer in offers]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("attack gob dice=2", ["Brann accuracy"]),
        ("attack gob bonus=-30 dice=2", []),
        ("attack gob defend=none dice=10", []),
        ("attack gob with=Axe defend=none dice=10,3", ["Brann damage"]),
        ("attack gob with=Axe defend=none dice=10,4", []),
        ("attack gob with=Axe defend=none dice=10,6", []),
        ("attack imp with=Axe defend=none dice=10,2", []),
        ("attack gob defend=evade dice=13,5,1", ["Goblin escape"]),
        ("attack gob defend=evade dice=20,5,1", []),
        ("attack gob defend=evade dice=13,5,15", ["Brann accuracy", "Brann second accuracy"]),
        ("attack foes defend=none dice=2,10", ["Brann accuracy"]),
        ("check Brann str 10 dice=2", ["Brann check"]),
        ("check Brann str 10 dice=3", []),
        ("check Brann str 30 dice=3", []),
        ("check Brann str dice=10", ["Brann check"]),
        ("check Brann str dice=11", []),
        ("check Brann acu vs=gob dice=10,5", ["Goblin opposed"]),
        ("check Brann acu vs=gob dice=10,11", ["Brann check"]),
        ("add Hare luck=1 dice=2", ["Hare initiative"]),
        ("add Hare luck=1 acu=9 dice=19", []),
        ("add Hare luck=1 acu=1 per=1 dice=11", []),
    ],
)
def test_luck_is_offered_only_where_it_could_help_and_does_not_lower_the_average(duel, line, offered):
    duel.do("set all luck=1", "add Imp hp=2 init=0", "weapon Brann Axe damage=1d6", line)
    assert luck_offers(duel) == offered


@pytest.mark.parametrize(("shown", "offered"), [(1, []), (2, []), (3, ["Goblin burning"])])
def test_luck_can_lessen_a_tags_damage(duel, shown, offered):
    duel.do("set gob luck=1", "tag gob burning damage=1d4", f"next dice={shown}")
    assert luck_offers(duel) == offered


@pytest.mark.parametrize(("mp", "offered"), [(5, []), (6, ["Goblin allowance"])])
def test_luck_cannot_raise_an_allowance_above_the_mana_left(duel, mp, offered):
    duel.do(f"set gob luck=1 cog=9 mp={mp}", "spell gob Spark", "next dice=3")
    assert luck_offers(duel) == offered


def test_luck_can_widen_a_drain_but_not_a_disruption(duel):
    duel.do("set Brann luck=1", "spell gob Hex cost=30", "cast Hex by=gob", "drain gob Hex dice=10,2")
    assert luck_offers(duel) == ["Brann interference"]
    duel.do("disrupt gob Hex roll dice=10,2")
    assert luck_offers(duel) == []


def test_luck_that_cannot_help_is_spent_only_on_a_numbered_roll(duel):
    duel.do("set Brann luck=1", "attack gob defend=none dice=10")
    assert "roll=N" in duel.refuses("reroll")
    assert "Brann misses" in duel.do("reroll roll=1 dice=1")


def test_pools(duel):
    duel.do("set Brann faith=5 pool.grit=3", "spend Brann faith 2", "set Brann grit-=1")
    stats = duel.who("Brann").stats
    assert (stats["faith"], stats["pool.grit"]) == (3, 2)
    assert "has 3 faith" in duel.refuses("spend Brann faith 4")


@pytest.mark.parametrize(
    ("line", "answers", "result"),
    [
        ("check Brann str target=15", [8], "passes"),
        ("check Brann strength target=15", [7], "fails"),
        ("check Brann acu vs=gob", [10, 11], "draws"),
        ("check Brann str vs=gob against=per", [10, 11], "wins"),
    ],
)
def test_checks(duel, line, answers, result):
    assert f"Brann {result}" in duel.do(line, answers=answers)


def test_the_worked_odds(duel):
    assert duel.odds("attack gob defend=none").chances() == {0: Fraction(1, 4), 7: Fraction(3, 4)}
    assert duel.odds("attack gob defend=none").mean == Fraction(21, 4)
    assert duel.odds("attack gob defend=evade").mean == Fraction(21267, 4000)


def test_interrupting_brings_no_second_allowance(caster):
    caster.do("cast Fireball", "invest Fireball", "next", "interrupt Mira")
    assert "0 mana allowance" in caster.refuses("invest Fireball")


def test_forcing_a_reload_with_nothing_to_load(duel):
    assert "nothing to reload" in duel.refuses("reload force")


def test_half_and_double_wait_for_the_spell_to_ignite(caster):
    caster.do(
        "add 2 Imp str=20 init=1",
        "spell Mira Fireball damage=12 aim=auto",
        "cast Fireball foes half=imp1 double=imp2",
    )
    caster.do("invest Fireball", "next", "next", "next", "next", answers=[8])
    caster.do("invest Fireball")
    assert [lost(caster, name) for name in ("Goblin", "Imp 1", "Imp 2")] == [12, 6, 24]


def test_someone_casts_out_of_turn_a_spell_with_spaces_in_its_name():
    table = Table("dreamscape", "add A init=9", "add M init=1", "spell M Fire Breath cost=9", "start")
    assert "M starts Fire Breath" in table.do("cast Fire Breath A by=M")
