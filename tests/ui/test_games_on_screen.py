"""What the screen shows of each game's rules. The rules themselves are tested in tests/games."""

import pytest

from tests.helpers import Fight
from tests.keys import Keys
from tracker import games


@pytest.fixture
def brann():
    return Fight(
        "dreamscape",
        "add Brann pc str=7 acu=4 per=2 cog=2",
        "weapon Brann Sword damage=7",
        "add Goblin str=20 acu=3 per=2 cog=1",
        "start dice=18,2",
    )


@pytest.fixture
def mira():
    return Fight(
        "dreamscape",
        "add Mira pc per=5 cog=7",
        "spell Mira Fireball complexity=5 cost=12",
        "spell Mira Ward complexity=2 cost=3",
        "spell Mira Spark complexity=1 cost=2 damage=4",
        "add Goblin str=20 acu=3",
        "start dice=18,2,4",
    )


@pytest.fixture
def sierra():
    return Fight(
        "dreaming-awake",
        "add Sierra pc dexterity=6 strength=4",
        "weapon Sierra Sword power=4 life=1 item=1",
        "add Thug toughness=9",
        "weapon Thug Club power=2 weight=2 life=1",
        "start dice=6,1",
    )


@pytest.fixture
def steph():
    return Fight(
        "two-selves",
        "add Steph pc physical=2d6+1 dexterity=2 fortitude=2 stealth=3 unarmed=3 dream.physical=3d6",
        "add Phil physical=3d6 dodge=1 defense=2",
        "start dice=12,2",
    )


def test_the_end_of_a_tag_is_shown(game):
    fight = Fight(game, "add A pc init=30", "add B init=20", "add C init=10", "start")
    fight.do("tag B prone 1", "next", "next", "next")
    assert Keys(fight).screen.count("! B: prone ends") == 1


def test_the_chance_to_evade_once_the_first_die_shows_13(brann):
    # 93/400 to escape, so the mean is 9 × 307/400.
    assert "23% safe · average 6.9" in Keys(brann).command("attack gob dice=13").words


def test_a_spell_shows_when_it_can_ignite(mira):
    app = Keys(mira, (120, 40)).command("spell Mira Fireball cost=17", "cast Fireball")
    assert "ignites next turn: 75%" in app.view_sheet().screen  # 9 now, and d8 + 5 must make the other 8.
    assert "cannot afford: 1 MP short" in app.back().command("mod Fireball cost=18").view_sheet().screen
    assert "can ignite this turn" in app.back().command("mod Fireball cost=9").view_sheet().screen


def test_luck_on_a_shared_damage_roll_counts_every_target(brann):
    brann.do(
        "add Imp str=20 init=1",
        "set Brann luck=1",
        "weapon Brann Sword damage=1d6",
        "attack foes defend=none dice=1,15,2",
    )
    assert "avg 2.0 → 3.5 ★" in Keys(brann).words


def test_the_defender_sees_both_values(sierra):
    words = Keys(sierra).command("attack Thug dice=1").words
    assert "parry d6+4 with Club" in words and "dodge d6+5" in words


def test_dreamstuff_shows_what_it_is_worth(steph):
    app = Keys(steph).command(
        "world dream", "set Steph dreamstuff=1", "check Steph physical target=12 dice=11"
    )
    assert "pass 0% → 100% ★" in app.words
    assert "Steph passes" in app.boost().words


def test_all_three_tracks_are_in_the_order(steph):
    assert "Steph 9/9 6/6 6/6" in " ".join(Keys(steph).words.replace("━", "").split())


def test_dreamstuff_is_no_longer_offered_once_it_is_gone(steph):
    steph.do("world dream", "set Steph dreamstuff=1", "attack Phil defend=dodge", "boost Steph 1")
    assert "spend Dreamstuff" not in Keys(steph).screen


def test_the_cursor_starts_on_an_enemy_who_can_be_hurt(steph):
    steph.do("set Phil immune=social", "add Clerk init=0", "give Steph Rumour 2 damage=1 track=grace")
    steph.do("weapon Steph Gossip arena=social", "set all defend=best")
    app = Keys(steph)
    assert "attack Clerk" in app.begin_attack().confirm().words
    assert "use Rumour Clerk" in Keys(steph).press("Q").choose("Rumour").confirm().words
    app = Keys(steph).command("set Clerk immune=social")
    assert "Phil is immune" in app.begin_attack().confirm().words


def test_the_chance_of_a_setback_has_its_whole_heading(steph):
    assert "Hit Avg Setback" in Keys(steph).begin_attack().words


def test_one_key_offers_luck_to_several_and_asks_whose():
    fight = Fight(
        "dreamscape", "add Ann pc luck=1", "add Bo pc luck=2", "add Cy pc luck=1", "start dice=2,3,19"
    )
    app = Keys(fight)
    assert "l Ann: reroll initiative (luck 1) or Bo: reroll initiative (luck 2) f fudge" in app.words
    app.press("l").choose("Bo's initiative d20[3]")
    assert [who.stats["luck"] for who in app.stack.opened.fight.combatants.values()] == [1, 1, 1]


def test_the_worth_of_luck_keeps_the_best_defence_that_was_made(brann):
    brann.do("set Brann luck=1", "weapon Brann Sword damage=1d6+7", "set gob acu=12 defend=best")
    brann.do("attack gob dice=13,20,1,2")
    assert "avg 12.0 → 13.7 ★" in Keys(brann).words  # The evasion has failed, so both are a third more.


def test_with_no_weapon_keys_start_on_the_best_arena_until_one_is_used():
    fight = Fight("two-selves", "add 2 Heckler social=3d6 init=9", "add Ann pc init=1 defend=best", "start")
    app = Keys(fight)
    assert "[words (social)]" in app.begin_attack().words
    assert "attack Ann with=words" in app.confirm().words
    assert "mob Ann with=words" in app.undo().press("X").confirm().words
    assert "(Strength)" in app.undo().command("attack Ann").words
    assert "[fist (physical)]" in app.begin_attack().words


def test_a_whole_mob_attacks_in_the_arena_that_is_shown():
    fight = Fight("two-selves", "add 2 Heckler social=3d6 init=9", "add Ann pc init=1 defend=best", "start")
    fight.do("attack Ann with=words")
    Keys(fight).press("X").confirm()
    assert "(Strength)" not in fight.log and fight.log.count("(Charisma)") == 3


def test_a_spent_weapon_is_marked_and_is_not_the_default(game):
    fight = Fight(game, "add Zed init=9", "add Ann pc init=1 defend=best", "set Ann side=ally", "start")
    fight.do(f"set Ann {games.load(game).first_track}.max=500", "weapon Zed Stomp uses=1 per=round")
    fight.do("weapon Zed Cudgel", "attack Ann")
    app = Keys(fight).begin_attack()
    assert "[Cudgel" in app.words and "spent)" in app.words
    app.confirm()
    assert app.stack.opened.fight.current.traits["used"] == "Cudgel"


def test_both_hands_are_not_the_default_once_one_is_spent(sierra):
    sierra.do("weapon Sierra Dart uses=1", "wield Sierra Sword,Dart", "attack Thug with=Dart defend=best")
    words = Keys(sierra).begin_attack().words
    assert "[Sword]" in words and "both hands (spent)" in words


def test_a_hit_that_cannot_be_avoided_may_still_be_made_glancing():
    fight = Fight("dreaming-awake", "add Zed init=9", "add Ann pc init=1", "start", "dice players")
    app = Keys(fight).command("weapon Ann Pike weight=0", "attack Ann dice=6")
    assert "no defence can avoid the hit, but a high parry makes it glancing" in app.words
    assert "hits Ann, glancing" in app.type_roll(6).type_roll(6).words


def test_taking_a_foe_out_is_offered_after_their_setback(steph):
    steph.do("add Imp init=0", "damage Phil 9")
    app = Keys(steph).command("damage Imp 9")
    assert "z take Imp out" in app.words
    assert "Imp is down" in app.press("z").confirm().words and "take Imp out" not in app.words
    assert "take Steph out" not in app.command("damage Steph 9").words


def test_the_other_selfs_setback_has_a_badge(steph):
    steph.do("world dream", "damage Steph 20", "world waking")
    assert "Dream Setback" in Keys(steph, (100, 24)).words
    steph.do("keep-party Us", "end")
    assert "Dream Setback" in Keys(size=(100, 24)).go_to("Us").confirm().words


def test_dreamstuff_is_offered_only_where_it_could_help(steph):
    steph.do("world dream", "set all dreamstuff=2")
    app = Keys(steph).command("attack Phil defend=dodge dice==10,=12")
    assert "Steph: spend" in app.words and "Phil: spend" not in app.words and "0.0 → 0.0" not in app.words
    assert "Phil: spend" in app.boost(2).words
    assert "spend Dreamstuff" not in app.command("attack Phil defend=dodge dice==10,=14").words
    assert "spend Dreamstuff" not in app.command("check Steph physical target=3").words
    assert "Phil: spend" in app.command("rule riposte on", "attack Phil defend=dodge dice==10,=14").words


def test_the_games_name_gives_way_to_the_world():
    fight = Fight("two-selves", "add Noor pc", "world dream", "start", "dice players", name="The Night Ward")
    narrow, wide = (Keys(fight, size).screen.splitlines()[0] for size in ((80, 24), (120, 40)))
    assert "dream world" in narrow and "Two" not in narrow and "Two Selves · dream world" in wide


def test_the_level_comes_first_in_a_sheets_title():
    assert "Torvald · level " in Keys(Fight("dreamscape", "add Torvald")).screen
