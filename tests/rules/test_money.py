"""Sharing out, xp, buying and selling."""

import pytest

from tests.table import Table
from tracker import games
from tracker.library.starters import starters
from tracker.rules.sheets.pools import xp_on_offer
from tracker.rules.sheets.things import count_of

PARTIES = {"dreamscape": "Wayfarers", "dreaming-awake": "Lantern", "two-selves": "Insomniacs", "d20": "Lamp"}


def party(game="dreamscape", *lines):
    return Table(game, f"party {PARTIES[game]}", *lines)


def pcs(table):
    return sorted((who for who in table.fight.roster if who.side == "pc"), key=lambda who: who.id)


def held(table, name="coin"):
    """By each character, and then by the purse."""
    return [count_of(sheet, name) for sheet in (*(who.sheet for who in pcs(table)), table.fight.scene.purse)]


def pool(table, key="xp"):
    return [who.stats.get(key, 0) for who in pcs(table)]


def gear(table, name):
    return [item.name for item in table.who(name).items]


def won(*lines):
    return party("dreamscape", "add 3 Goblin", "give gob* coin 9", *lines, "start", "damage foes 99")


@pytest.mark.parametrize("words", ["coin 250", "250 coin", "250", "coins 250"])
def test_shares_are_equal_and_whole_and_the_rest_goes_to_the_purse(game, words):
    table = party(game)
    assert "62 each · 2 left over" in table.do(f"split pcs {words}")
    assert held(table) == [62, 62, 62, 62, 2]


def test_what_is_held_is_taken_from_its_holder():
    table = party("dreamscape", "purse 11 coin", "give Torvald coin 30")
    table.do("split pcs coin from=purse")
    assert held(table) == [32, 2, 2, 2, 3]
    table.do("split pcs coin 21 from=Torvald")
    assert held(table) == [16, 7, 7, 7, 4]
    assert "only 4 coin there, and that needs 5" in table.refuses("split pcs coin 5 from=purse")


def test_with_no_party_nothing_is_lost():
    table = Table("dreamscape", "add Ann pc", "add Bo pc")
    assert "Ann keeps the 1 left over" in table.do("split pcs coin 7")
    assert held(table) == [4, 3, 0]


def test_loot_is_heaped_before_it_is_shared():
    table = won("give gob1 Potion")
    assert "one piece of gear" in table.refuses("loot pcs Knife")
    table.do("loot pcs")
    assert held(table) == [6, 6, 6, 6, 3] and held(table, "Potion") == [0, 0, 0, 0, 1]
    assert "no things" in table.refuses("loot pcs")


def test_only_the_looted_money_is_shared_and_only_once():
    table = won("give Torvald coin 100")
    table.do("loot Torvald", "split pcs loot")
    assert held(table) == [106, 6, 6, 6, 3]
    assert "Nobody has looted" in table.refuses("split pcs coin from=loot")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("split allies coin 10", "Nobody in the fight matches"),
        ("split Trap coin 10", "not a creature"),
        ("split pcs coin", "Say how much"),
        ("split pcs coin -5", "from 1"),
        ("split pcs coin 0", "no coin at all"),
        ("split pcs luck", "Say how much"),
        ("split pcs xp 3", "does not go round 4"),
        ("split pcs xp", "No beaten foe"),
        ("split pcs xp 8 from=Torvald", "is a pool"),
        ("split pcs hp 8", "is a track"),
        ("split pcs coin from=Osric", "no coin to take"),
        ("split pcs Potion from=loot", "is for coin"),
        ("buy Torvald Swrod", "did you mean Sword"),
        ("buy Torvald Rope", "has no price"),
        ("buy Torvald Potion -1", "from 1"),
        ("buy Torvald Potion price=-1", "from 0"),
        ("buy Torvald Mail force", "only one Mail"),
        ("buy Torvald luck price=1", "is a pool"),
        ("buy Torvald coin price=1", "the money itself"),
        ("sell Torvald Sword 2", "one piece of gear"),
        ("sell Torvald Bow", "no thing to sell"),
        ("rule money 5", "is an amount"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, reason):
    assert reason in party("dreamscape", "add Trap event").refuses(line)


def test_a_pool_is_shared_in_every_game(game):
    table = party(game)
    assert "2 left over goes to nobody" in table.do("split pcs xp 100", "split pcs xp 10")
    assert pool(table) == [27] * 4 and held(table, "xp") == [0] * 5


def test_a_games_own_pools_are_shared_too():
    assert pool(party("two-selves", "split pcs dreamstuff 8"), "dreamstuff") == [2] * 4
    assert pool(party("dreamscape", "set @1 pool.grit=1", "split pcs grit 8"), "pool.grit") == [3, 2, 2, 2]


def test_the_beaten_foes_xp_is_offered_once_and_again_after_undo():
    table = won()
    table.do("add Ogre", "flee Ogre", "remove gob3")
    assert "worth 60 XP" in table.do("end")
    table.do("split pcs xp")
    assert pool(table) == [15] * 4 and "No beaten foe" in table.refuses("split pcs xp")
    table.do("undo")
    assert pool(table) == [0] * 4 and xp_on_offer(table.fight) == 60


def test_a_correction_works_the_shares_out_anew():
    table = won()
    table.do("loot Torvald", "split pcs coin from=loot", "split pcs xp")
    table.do("correct 5 damage gob1,gob2 99")
    assert pool(table) == [10] * 4 and held(table) == [4, 4, 4, 4, 2]


def test_their_own_money_pays_first_and_the_log_says_so():
    table = party("dreamscape", "purse 100 coin", "give Torvald coin 10")
    assert "buys Spear for 15 coin   own coin 10 → 0 · purse 100 → 95" in table.do("buy Torvald Spear")
    table.do("buy Tamsin 2 Potions", "buy Torvald Sword price=1")
    assert held(table) == [0, 0, 0, 0, 44] and held(table, "Potion")[2] == 2
    assert {"Spear", "Sword", "Sword 2"} <= set(gear(table, "Torvald"))


def test_a_purchase_beyond_the_purse_is_refused_with_the_figures():
    table = party("dreamscape", "purse 6 coin", "give Torvald coin 4", "add Goblin")
    assert "Bow costs 30 coin, but Torvald has 4 and the purse has 6" in table.refuses("buy Torvald Bow")
    assert "but Goblin has 0;" in table.refuses("buy Goblin Club")
    assert "but Tamsin has 0 and the purse has 1" in table.refuses("buy Elsbeth,Tamsin Dagger")
    table.do("buy Torvald Bow force")
    assert held(table) == [0] * 5 and "Bow" in gear(table, "Torvald")


def test_the_party_names_its_money():
    table = party("two-selves", "rule money dollars", "split pcs 100", "buy @1 Knife")
    assert held(table, "dollars") == [10, 25, 25, 25, 0] and held(table) == [0] * 5


def test_a_sale_fetches_its_price_or_the_librarys_or_what_is_said():
    table = party("dreamscape", "give Torvald Ruby 3 price=51", "weapon Torvald Bow damage=1d4")
    takings = []
    for line in ("2 Rubies", "Ruby half", "Bow", "Mail price=7"):
        takings.append(table.do(f"sell Torvald {line}").partition(" for ")[2].split()[0])
    assert takings == ["102", "25", "30", "7"]
    assert held(table)[0] == 164 and gear(table, "Torvald") == ["Sword", "coin"]


def test_a_number_after_gear_names_the_second_one():
    table = party("dreamscape", "weapon Torvald Sword", "sell Torvald Sword 2")
    assert gear(table, "Torvald") == ["Sword", "Mail", "coin"]


def test_a_price_keeps_no_things_apart_and_is_no_part_of_a_mod():
    table = party("dreamscape", "give Torvald Potion heal=2d4+2", "buy Torvald Potion force")
    assert held(table, "Potion")[0] == 2
    table.do(
        "modifier Elsbeth Searing price=9", "cast Fireball by=Elsbeth", "mod Fireball Searing by=Elsbeth"
    )
    assert "price" not in table.who("Elsbeth").owned("active spell")[0].stats


def test_a_levels_points_go_into_special_stats_that_they_have():
    table = party("dreamscape", "set Torvald luck.refill=1 pool.grit=4")
    budget = table.game.review(table.who("Torvald").sheet).budget[0].split()[2]
    table.do("level Torvald luk grit")
    stats = table.who("Torvald").stats
    assert [stats[key] for key in ("level", "luck", "luck.refill", "pool.grit")] == [4, 2, 2, 5]
    assert table.game.review(table.who("Torvald").sheet).budget[0].split()[2] == budget
    assert "Torvald has no faith" in table.refuses("level Torvald str faith")


def test_starter_foes_are_worth_xp_and_what_can_be_bought_has_a_price(game):
    entries = starters(games.load(game)).values()
    assert all("xp" in each.sheet.stats for each in entries if each.sheet and each.sheet.side == "foe")
    goods = [each.item for each in entries if each.kind in ("weapon", "armour", "thing")]
    unpriced = [item.name for item in goods if not item.stats.keys() & {"price", "natural"}]
    assert unpriced in ([], ["Blackmail"])


def test_a_refused_purchase_names_other_money_and_how_to_spend_it():
    table = Table("dreamscape", "party Wayfarers", "split pcs 250 gold")
    assert "62 gold, first give the command rule money gold" in table.refuses("buy Torvald 2 potions")


def test_the_names_of_one_metal_are_one_heap():
    table = Table("dreamscape", "add Al pc", "rule money gold", "give Al 50gp", "give Al 100 gold pieces")
    table.do("give Al 5 silver", "give Al 5sp")
    heaps = {thing.name: thing.stats["count"] for thing in table.who("Al").owned("thing")}
    assert heaps == {"gold": 150, "silver": 10}


def test_xp_can_be_spent():
    table = Table("dreamscape", "add Al pc xp=10", "spend Al xp 3")
    assert table.who("Al").stats["xp"] == 7 and "has 7 xp" in table.refuses("spend Al xp 8")


@pytest.mark.parametrize(
    ("game", "party"),
    [("dreamscape", "Wayfarers"), ("dreaming-awake", '"Lantern Company"'), ("two-selves", "Insomniacs")],
)
def test_what_a_starter_character_buys_joins_the_heap_that_they_had(game, party):
    table = Table(game, f"party {party}")
    for who in table.fight.roster:
        for thing in who.owned("thing"):
            table.do(f'buy {who.name} "{thing.name}" price=0')
        assert len(table.who(who.name).owned("thing")) == len(who.owned("thing"))


def test_no_xp_is_lost_when_a_horde_is_cleared_away():
    table = party("dreamscape", "add 60 Imp xp=10", "start", "damage foes 99", "remove foes")
    assert xp_on_offer(table.fight) == 600
    table.do("split pcs xp")
    assert pool(table) == [150] * 4 and "No beaten foe" in table.refuses("split pcs xp")
