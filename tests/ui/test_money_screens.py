"""Money by keys, and the party's screen."""

import pytest

from tests.helpers import Fight, Keys, library, refusal, shell, split_keys


def owned(name, game="dreamscape"):
    return {item["name"]: item.get("count", 1) for item in library(game)[name]["items"]}


def stat(name, key, game="dreamscape"):
    return library(game)[name]["stats"].get(key, 0)


def track(name, key):
    return library("dreamscape")[name]["tracks"][key]["now"]


def within(most, app, keys, typed=""):
    """Press them, with `typed` in place of the _, which is not counted."""
    assert len(split_keys(keys.replace("_", ""))) <= most
    return app.press(keys.replace("_", typed))


def party_screen(place=1):
    return Keys().press(f"P{place}")


@pytest.fixture
def won():
    return Fight(
        "dreamscape", "party Wayfarers", "add 3 Goblin", "give gob* coin 9", "start", "damage foes 99"
    )


@pytest.mark.parametrize(
    ("before", "keys", "after"), [("$11", "$S⏎", "E"), ("E$11", "$S⏎", ""), ("E", "$*", "")]
)
def test_looted_coin_is_shared_in_four_keys(won, before, keys, after):
    within(4, Keys(won).press(before), keys).press(after)
    assert [owned(name)["coin"] for name in ("Torvald", "Osric")] == [6, 6]
    assert "coin ×3" in shell("party", "Wayfarers")


def test_the_end_offers_the_foes_xp_until_it_is_shared(won):
    app = Keys(won).press("E")
    assert "worth 60 XP. $ X shares it out" in app.words
    assert "★ The beaten" not in within(4, app, "$X⏎").words and stat("Tamsin", "xp") == 15
    assert "★ The beaten" in app.undo().words and stat("Tamsin", "xp") == 0


def test_the_players_hear_of_a_share_but_not_of_what_foes_are_worth(won):
    won.do("give gob1 Venom 4 alias=Wine", "end", "loot pcs")
    told = str(won.players)
    assert "4 Wine shared out, 1 each" in told and "Venom" not in told and "XP" not in told


def test_dreamstuff_and_xp_are_awarded_in_four_keys_and_the_amount():
    app = party_screen(3)
    within(4, app, "$A1_⏎", "2")
    within(4, app, "$X_⏎", "100")
    assert [stat("June", key, "two-selves") for key in ("dreamstuff", "xp")] == [2, 25]


def test_a_library_weapon_is_bought_in_four_keys_and_its_name_and_is_one_undo():
    shell("party", "Wayfarers", "purse 40 coin", "give Torvald coin 10")
    app = within(4, party_screen(), "$B1_⏎", "spear")
    assert "Purse coin ×35" in app.words
    assert "Spear" in owned("Torvald") and "gains Spear" in shell("chronicle", "Wayfarers")
    assert "Purse coin ×40" in app.undo().words
    assert owned("Torvald") == {"Sword": 1, "Mail": 1, "coin": 10}


def test_escape_goes_back_to_the_menu_and_a_small_letter_will_do():
    assert "Do what?" in party_screen().press("$s").back().words


def test_a_sale_asks_its_price():
    app = party_screen().press("$L1").choose("Mail")
    assert "Enter alone: 60" in app.words
    app.enter("45")
    assert owned("Torvald") == {"Sword": 1, "coin": 45}


@pytest.mark.parametrize("is_in_a_fight", [True, False])
def test_a_house_rule_is_changed_from_a_list_of_their_values(won, is_in_a_fight):
    app = (Keys(won) if is_in_a_fight else party_screen()).open_palette().enter("rule")
    assert "accuracy-die d20" in app.words and "money coin" in app.words
    assert "money gold" in app.choose("money").enter("gold").open_palette().enter("rule").words


def test_the_party_shows_levels_money_pools_purse_and_notes_and_each_fight_once():
    shell("new", "Goblin Raid", "--game", "dreamscape", "--encounter", "Goblin Raid")
    shell("do", "Goblin Raid", "start", "end")
    shell("party", "Wayfarers", "split pcs coin 1203", "memo The duke owes them")
    app = party_screen()
    for text in ("Level Coin Pools", "3 300 Faith 12, Devotion 3", "Purse coin ×3", "The duke owes them"):
        assert text in app.words
    assert "Init" not in app.words
    rows = app.press("<tab>").screen.splitlines()
    assert len([row for row in rows if row.startswith("│ Goblin Raid")]) == 1
    assert "Level 3, Coin 300, Luck 1" in shell("party", "Wayfarers")


def test_a_spell_between_fights_is_paid_at_once_and_is_one_undo():
    shell("party", "Wayfarers", "damage Torvald 12")
    app = party_screen().press("c").pick("Osric").choose("Mend").pick("Torvald")
    assert track("Torvald", "hp") > 6 and track("Osric", "mp") == 10
    assert "MP 14/14 → 10/14" in shell("chronicle", "Wayfarers")
    app.undo()
    assert (track("Torvald", "hp"), track("Osric", "mp")) == (6, 14)


def test_the_shell_casts_for_whoever_knows_the_spell():
    shell("party", "Wayfarers", "damage Torvald 12", "cast Mend Torvald dice=3", "cast Plea Torvald dice=2")
    assert (track("Torvald", "hp"), track("Osric", "mp"), stat("Osric", "faith")) == (13, 10, 8)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("cast Mend Torvald by=Osric", "Osric has 3 MP, and Mend costs 4"),
        ("cast Mend Torvald", "each know Mend"),
        ("cast Mnd Torvald", "Nobody knows"),
        ("cast Ward Torvald", "only for one fight"),
        ("cast Spark invest=1", "paid for in full"),
    ],
)
def test_a_spell_that_cannot_be_cast_between_fights_changes_nothing(line, reason):
    shell("party", "Wayfarers", "set Osric mp=3", "spell Elsbeth Mend")
    before = library("dreamscape")
    assert reason in refusal("party", "Wayfarers", line)
    assert library("dreamscape") == before


def test_prices_xp_and_money_go_through_files_and_two_laptops_add_up(tmp_path, monkeypatch):
    game, file = ("--game", "dreamscape"), tmp_path / "foes.csv"
    file.write_text("Name,STR,XP\nImp,2,35\n")
    shell("library", "import", file, *game)
    shell(
        "party", "Wayfarers", "rule money gold", "split pcs 40", "split pcs xp 8", "buy Torvald Rope price=3"
    )
    shell("library", "export", tmp_path / "all.toml", *game)
    shell("backup", tmp_path / "all.zip")
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "imported"))
    shell("library", "import", tmp_path / "all.toml", "--replace", *game)
    assert "for 3 gold" in shell("party", "Wayfarers", "sell Torvald Rope") and stat("Imp", "xp") == 35
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "other"))
    shell("party", "Wayfarers", "split pcs gold 400", "split pcs xp 80")
    shell("unpack", tmp_path / "all.zip")
    assert (owned("Torvald")["gold"], stat("Torvald", "xp")) == (107, 22)


@pytest.mark.parametrize(
    ("typed", "name"), [("250 gold⏎", "gold"), ("250⏎", "coin"), ("gold 250⏎", "gold"), ("gold⏎250⏎", "gold")]
)
def test_an_amount_typed_at_the_split_menu_is_what_is_shared(typed, name):
    party_screen().press(f"$S{typed}")
    assert (owned("Torvald")[name], stat("Torvald", "xp")) == (62, 0)


def test_who_passed_a_trap_is_in_sight_on_a_small_screen():
    app = party_screen().command("set Torvald,Osric acu=99", "set Elsbeth,Tamsin acu=0")
    app.press("k*⏎250 1d4 fire<⏎")
    assert "Passed: Torvald and Osric" in app.words and "Failed: Elsbeth" in app.words
