"""The dead stay dead, in this fight and the next, until they are revived."""

import pytest

from tests.helpers import Fight, Keys, Saved, refusal, shell
from tests.library.test_across_fights import Campaign
from tests.table import Table


@pytest.fixture
def us(game):
    return Campaign(game, "shell")


def is_dead(us):
    return us.entry("one")["traits"].get("dead") == "yes"


def test_nothing_but_revive_raises_the_dead(game):
    table = Table(game, "add A pc init=9", "add B pc init=5", "give A Tonic heal=5", "start", "kill B")
    for line in ("heal B 5", "rest B", "use Tonic B"):
        assert "B is dead; revive B" in table.refuses(line)
    assert "dead already" in table.refuses("kill B")
    assert "not dead" in table.refuses("revive A")
    table.do("heal pcs 5", "rest", "tag B mending heal=3", "next", "set B hp.max=40")
    assert (table.now("B"), table.who("B").down, table.turn) == (0, True, (2, "A"))
    table.do("revive B")
    assert (table.now("B"), table.who("B").down) == (1, False)


def test_a_level_does_not_raise_them(us):
    us.between("kill {one}", us.cast.level.format("{one}"), "rest")
    assert is_dead(us) and "dead" in us.party_screen().words
    assert next(iter(us.entry("one")["tracks"].values()))["now"] == 0


@pytest.mark.parametrize(
    "line",
    ["heal foes 3", "heal gob* 3", "rest all", "use Tonic foes", "set foes hp+=3", "tag foes up heal=3"],
)
def test_a_word_for_a_group_heals_no_beaten_foe(game, line):
    table = Table(game, "add A pc init=99", "add 2 Goblin hp=9", "give A Tonic heal=3", "start")
    table.do("damage gob1 99", "damage gob2 3", line, "next", "next")
    assert (table.now("Goblin 1"), table.now("Goblin 2")) == (0, 9)


def test_a_beaten_foe_is_healed_by_name_and_a_fallen_friend_by_any_word():
    table = Table("dreamscape", "add Osric", "add A pc", "add 2 Goblin", "damage A,foes 99")
    assert "give their own name" in table.refuses("heal foes 3")
    table.do("heal all,gob1 3")
    assert [table.now(name) for name in ("A", "Goblin 1", "Goblin 2")] == [3, 3, 0]


def test_a_healing_spell_on_a_group_passes_over_the_beaten():
    table = Table("dreamscape", "add A per=9 cog=9 init=99", "add B", "start", "damage B 99", "damage A 2")
    table.do("cast Mend foes cost=1 complexity=1 heal=2 invest=all")
    assert (table.track("A").lost, table.now("B")) == (0, 0)


def test_a_replayed_heal_keeps_its_targets_but_cannot_raise_the_dead():
    fight = Fight("dreamscape", "add 2 Goblin hp=9", "start", "damage foes 5", "heal foes 2")
    fight.do("correct 3 damage foes 99")
    assert [fight.now(name) for name in fight.order] == [2, 2]
    fight.do("insert 3 kill gob1")
    assert (fight.now("Goblin 1"), fight.who("Goblin 1")["dead"]) == (0, True)


def test_everyone_is_told(us):
    us.fight("A", "start", "kill {one}")
    fight, name = Saved("A"), us.cast.one
    assert next(who for who in fight.players["combatants"] if who["name"] == name)["condition"] == "dead"
    assert f"{name} is dead" in fight.players["log"]
    assert "dead" in next(
        line for line in Keys(fight).screen.splitlines() if name[:4] in line and "0/" in line
    )
    assert f"| {name} | dead |" in shell("log", "A", "--markdown")
    us.do("A", "end")
    assert "dies" in us.chronicle()


def test_the_dead_stay_out_of_later_and_prepared_fights_until_the_end_is_undone(us):
    name = us.cast.one
    us.fight("Prepared")
    us.fight("A", "start", "kill {one}", "end")
    us.fight("Later")
    us.do("Prepared", "add Ghoul")
    assert is_dead(us) and name not in Saved("Prepared").order + Saved("Later").order
    assert "is dead" in Saved("Later").refuses(f"add {name}")
    assert name not in Keys(Saved("Prepared")).open_summary().screen
    us.do("A", "undo")
    for fight in map(Saved, ("Prepared", "Later")):
        assert not fight.who(name)["down"] and fight.now(name) > 1


def test_striking_the_kill_brings_them_back_after_the_end(us):
    us.fight("A", "start", "kill {one}", "end")
    us.do("A", "strike 4")
    assert not is_dead(us) and not us.lost()


def test_they_can_be_brought_along_and_revived(us):
    us.between("kill {one}")
    us.fight("A", "add {one} force", "start", "revive {one}", "end")
    us.fight("B")
    assert Saved("B").now(us.cast.one) == 1


def test_healing_and_rest_on_another_laptop_do_not_raise_them(us, on, carry):
    on("a")
    us.between("damage {one} 2")
    carry("a", "b")
    on("a")
    us.fight("A", "start", "kill {one}", "end")
    on("b")
    us.between("heal {one} 1", "rest")
    carry("a", "b")
    assert is_dead(us) and next(iter(us.entry("one")["tracks"].values()))["now"] == 0


def test_a_party_is_whole_without_its_dead(us):
    us.between("kill {one}")
    us.fight("A", "keep-encounter Den", 'keep-party "{party}"')
    assert us.cast.one in us.entry(us.cast.party)["characters"]
    us.between("revive {one}")
    assert us.cast.one in Fight(us.game, "encounter Den", name="B").order


def test_a_dead_foe_is_kept_alive_and_a_name_may_hold_the_word(game):
    Fight(game, "add Walking Dead", "kill walk", "keep walk")
    assert not Fight(game, "add Walking Dead", name="B").who("Walking Dead")["down"]


@pytest.mark.parametrize("ending", ["toml", "csv"])
def test_death_survives_export(us, ending, on, tmp_path):
    us.between("kill {one}")
    shell("library", "export", tmp_path / f"out.{ending}", "--game", us.game)
    on("other")
    shell("library", "import", tmp_path / f"out.{ending}", "--game", us.game, "--replace")
    assert is_dead(us)


@pytest.mark.parametrize(("dies", "revived"), [("dream", "waking"), ("waking", "dream")])
def test_reviving_leaves_neither_self_with_an_empty_track(dies, revived):
    table = Table("two-selves", "add Zed pc", "add Imp", f"world {dies}", "start", "kill Zed")
    table.do(f"world {revived}", "revive Zed", f"world {dies}")
    assert table.now("Zed") == 1


def test_no_mana_is_spent_on_healing_the_dead_between_fights():
    on_the_party = ("party", "Wayfarers", "--game", "dreamscape")
    shell(*on_the_party, "kill Torvald")
    assert "Torvald is dead" in refusal(*on_the_party, "cast Mend Torvald")
