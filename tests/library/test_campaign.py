"""Characters who live on between fights, and are never set back in silence."""

import pytest

from tests.helpers import Fight, Keys, Saved, attempt, block_saves, library, refusal, shell

GAME = ("--game", "dreamscape")


def sheet(name="Torvald", game="dreamscape"):
    return library(game)[name]


def hp(name="Torvald"):
    return sheet(name)["tracks"]["hp"]["now"]


def gear(name="Torvald", game="dreamscape"):
    return {item["name"]: item for item in sheet(name, game)["items"]}


def raid(name):
    shell("new", name, *GAME, "--encounter", "Goblin Raid")
    return Saved(name)


def next_fight(*lines, game="dreamscape"):
    return Fight(game, *(lines or ["party Wayfarers"]), name="Next")


def test_two_fights_prepared_on_sunday_and_played_on_monday():
    first, second = raid("A"), raid("B")
    first.do("start", "damage Torvald 7", "end")
    assert second.now("Torvald") == 11
    second.do("start", "end")
    assert (second.now("Torvald"), hp()) == (11, 11)


@pytest.mark.parametrize(
    ("game", "party", "lines", "who", "expected"),
    [
        ("dreaming-awake", "Lantern", ["set Wren shiny+=2"], "Wren", ("stats", "shiny", 2)),
        ("two-selves", "Insomniacs", ["set Noor dreamstuff+=3"], "Noor", ("stats", "dreamstuff", 3)),
        (
            "two-selves",
            "Insomniacs",
            ["consequence Noor a scar"],
            "Noor",
            ("traits", "consequences", "a scar"),
        ),
    ],
)
def test_a_later_fight_erases_no_pool_or_consequence(game, party, lines, who, expected):
    part, key, value = expected
    first, second = (Fight(game, f"party {party}", name=name) for name in "AB")
    before = sheet(who, game)[part].get(key, 0)
    second.do("start")
    first.do("start", *lines, "end")
    second.do("end")
    assert sheet(who, game)[part][key] == (before + value if part == "stats" else value)


def test_a_prepared_fight_shows_them_as_they_are_now_with_its_own_edits(home):
    first, second = raid("A"), raid("B")
    second.do("damage Torvald 2", "weapon Torvald Axe", "set Torvald per=6")
    saved = second.path.read_bytes()
    first.do("start", "damage Torvald 7", "level Torvald str per", "set Torvald name=Tor", "end")
    tor = second.who("Tor")
    assert (tor["tracks"]["hp"], tor["stats"]["level"], tor["stats"]["per"]) == ({"now": 11, "max": 20}, 4, 6)
    assert "Axe" in [item["name"] for item in tor["items"]] and second.path.read_bytes() == saved
    second.do("undo 3")
    assert (second.now("Tor"), second.who("Tor")["stats"]["per"]) == (13, 3)


def test_an_open_prepared_fight_follows_the_library():
    app = Keys(raid("B"))
    raid("A").do("start", "damage Torvald 7", "end")
    assert app.stack.has_news()
    app.stack.catch_up()
    assert "11/18" in app.screen


def test_two_fights_under_way_both_count():
    first, second = raid("A"), raid("B")
    for fight, damage, weapon in ((first, 7, "Flame"), (second, 3, "Frost")):
        fight.do(
            "start", f"damage Torvald {damage}", f"weapon Torvald {weapon} damage=2d6", "give Torvald 5 coin"
        )
        fight.do("level Torvald per cog")
    first.do("end")
    assert "now has HP 8/18" in second.do("end")
    assert (hp(), sheet()["stats"]["level"], gear()["coin"]["count"]) == (8, 5, 10)
    assert {"Flame", "Frost"} <= gear().keys()
    first.do("undo")
    assert (hp(), sheet()["stats"]["level"], gear()["coin"]["count"], "Flame" in gear()) == (15, 4, 5, False)
    second.do("undo")
    assert sheet()["starter"]


@pytest.fixture
def rivals():
    first, second = raid("A"), raid("B")
    first.do("start", "set Torvald str=9")
    second.do("start", "set Torvald str=8")
    first.do("end")
    return first, second


def test_where_both_set_one_value_the_gm_is_told_and_can_have_the_other(rivals):
    _, second = rivals
    assert "STR 7 → 8 here replaces STR 7 → 9 from elsewhere; leave Torvald STR" in second.do("end")
    assert "replaces STR 7 → 9" in Keys(second).press("Y").words and sheet()["stats"]["str"] == 8
    second.do("leave Torvald STR")
    assert sheet()["stats"]["str"] == 9


def test_settings_are_taken_back_in_any_order(rivals):
    first, second = rivals
    second.do("end")
    strengths = [
        fight.do(line) and sheet()["stats"]["str"]
        for fight, line in [(first, "undo"), (first, "redo"), (first, "undo"), (second, "undo")]
    ]
    assert strengths == [8, 8, 8, 7]


def test_ending_an_old_fight_again_leaves_later_wounds_and_rests():
    old = raid("Old")
    old.do("start", "damage Torvald 7", "end")
    raid("New").do("start", "damage Torvald 3", "end")
    old.do("undo")
    assert hp() == 15
    old.do("end")
    assert hp() == 8
    shell("library", "rest", "Torvald", *GAME)
    old.do("undo", "end")
    assert hp() == 18


@pytest.mark.parametrize("when", ["before", "after"])
def test_everything_on_the_sheet_is_kept(when):
    changes = [
        "weapon Torvald Flame damage=2d6",
        "set Torvald level+=1",
        "discard Torvald Mail",
        "note Torvald owes 5",
    ]
    changes += ["spell Elsbeth Hail cost=2", "set Osric hp.max=40", "weapon Tamsin Bow hit=12"]
    raid("A").do("start", *([*changes, "end"] if when == "before" else ["end", *changes]))
    fight = next_fight()
    torvald = fight.who("Torvald")
    names = [item["name"] for item in torvald["items"]]
    assert ("Flame" in names, "Mail" in names, torvald["stats"]["level"], torvald["note"]) == (
        True,
        False,
        4,
        "owes 5",
    )
    assert ("Hail" in gear("Elsbeth"), fight.now("Osric"), gear("Tamsin")["Bow"]["hit"]) == (True, 40, 12)


def test_a_broken_shield_stays_broken():
    lines = [
        "add Ash pc strength=5 init=1",
        "weapon Ash Buckler shield",
        "add Foe init=9",
        "weapon Foe Star shiny=1",
    ]
    Fight("dreaming-awake", *lines, "start", "attack Ash defend=parry dice=1,6", "break", "end")
    assert gear("Ash", "dreaming-awake")["Buckler"]["broken"]


def test_lost_gear_comes_back_in_its_place_when_the_end_is_undone():
    fight = Fight("dreamscape", "add Tamsin")
    before = sheet("Tamsin")
    fight.do(f"discard Tamsin {before['items'][0]['name']}", "end", "undo")
    assert sheet("Tamsin") == before


@pytest.mark.parametrize("line", ["keep Torvald", "keep-party Wayfarers", "keep-party Others"])
def test_keeping_from_an_old_fight_loses_nothing_newer(line):
    old = raid("Old")
    old.do("start", "weapon Torvald Flame damage=2d6")
    raid("New").do("level Torvald str str", "end")
    old.do(line)
    assert (sheet()["stats"]["level"], "Flame" in gear()) == (4, True)
    assert "Forced" in old.do(f"{line} force") and sheet()["stats"]["level"] == 3
    old.do("undo")
    assert sheet()["stats"]["level"] == 4


def test_keep_refuses_to_overwrite_a_newer_value(rivals):
    assert "STR 7 → 9" in rivals[1].refuses("keep Torvald")
    assert sheet()["stats"]["str"] == 9


def test_keep_party_does_not_drop_a_newer_member():
    old = Fight("dreamscape", "add Kell pc str=5", "keep-party Scouts", "start")
    shell("party", "Scouts", "add Torvald", *GAME)
    assert "different Scouts" in old.refuses("keep-party Scouts")


@pytest.mark.parametrize("started", [True, False])
def test_what_was_kept_is_not_counted_again(started):
    fight = raid("A")
    fight.do(*["start"] * started, "damage Torvald 4", "keep Torvald", "damage Torvald 1")
    assert (hp(), fight.now("Torvald")) == (14, 13)
    fight.do("end")
    assert hp() == 13
    fight.do("undo")
    assert hp() == 14


@pytest.mark.parametrize("add", ["add Torvald", "party Wayfarers"])
def test_someone_removed_and_added_again_is_as_they_left(add):
    fight = raid("A")
    fight.do("damage Torvald 7", "weapon Torvald Flame", "remove Torvald", add)
    assert fight.now("Torvald") == 11
    fight.do("end")
    assert (hp(), {"Flame", "Mail"} <= gear().keys()) == (11, True)


def test_someone_removed_for_good_keeps_their_wounds_and_gear():
    raid("A").do(
        "start",
        "damage Torvald 7",
        "tag Torvald cursed 9 lasting",
        "remove Torvald",
        "add 45 Rat",
        "remove rat*",
        "next",
        "end",
    )
    assert (hp(), "Mail" in gear(), next_fight().tags("Torvald")) == (11, True, ["cursed"])


def test_a_character_renamed_in_mid_fight_is_the_same_person():
    raid("A").do("start", "damage Torvald 7", "set Torvald name=Tor", "end")
    assert (hp("Tor"), "Torvald" in library("dreamscape"), next_fight().now("Tor")) == (11, False, 11)


def test_a_new_name_that_is_taken_overwrites_nobody():
    before = sheet("Ogre")
    assert "called Ogre 2 there" in raid("A").do("damage Torvald 7", "set Torvald name=Ogre", "end")
    assert (sheet("Ogre"), hp("Ogre 2")) == (before, 11)


def test_being_charmed_makes_nobody_a_foe_for_good():
    raid("A").do("start", "set Torvald side=foe", "damage Torvald 7", "end")
    assert (sheet()["kind"], hp()) == ("character", 11)


def test_a_new_character_joins_the_library_and_leaves_if_the_end_is_undone(game):
    fight = Fight(
        game, "add Kell pc", "add Typo pc", "remove Typo", "add Pal ally", "weapon Kell Fork", "damage Kell 2"
    )
    assert "Kell joins the library" in fight.do("end")
    assert library(game).keys() & {"Kell", "Typo", "Pal"} == {"Kell"}
    assert next_fight("add Kell", game=game).now("Kell") == fight.now("Kell")
    assert "takes Kell out of the library" in fight.do("undo") and "Kell" not in library(game)
    fight.do("redo")
    assert "Fork" in gear("Kell", game)


def test_someone_new_to_two_prepared_fights_is_one_person():
    first, second = (Fight("dreamscape", "add Kell pc str=5", name=name) for name in "AB")
    first.do("damage Kell 2", "end")
    second.do("damage Kell 3", "end")
    assert (hp("Kell"), "Kell 2" in library("dreamscape")) == (8, False)


def test_a_new_character_never_replaces_a_namesake():
    before = sheet()
    Fight("dreamscape", "add Torvald pc str=1", "end")
    assert (sheet(), sheet("Torvald 2")["stats"]["str"]) == (before, 1)


def test_a_demo_adds_nobody_to_the_library(home):
    app = Keys().press("⏎d13⏎E")
    assert "This is a demo" in app.words and not (home / "library").exists()


@pytest.mark.parametrize("made", ["starter", "kept", "listed", "imported"])
def test_someone_who_joins_a_party_is_in_what_was_prepared_for_it(made, tmp_path):
    if made == "kept":
        Fight("dreamscape", "party Wayfarers", "add Ogre", "keep-encounter Den")
    elif made == "listed":
        Keys().open_library("dreamscape").new_entry("encounter", "Den").enter("Wayfarers, Ogre")
    elif made == "imported":
        text = '[[encounter]]\nname="Den"\ncombatant=[{like="Ogre"}]\n'
        text += 'characters=["Torvald","Elsbeth","Tamsin","Osric"]'
        (tmp_path / "den.toml").write_text(text)
        shell("library", "import", tmp_path / "den.toml", *GAME)
    encounter = 'encounter "Goblin Raid"' if made == "starter" else "encounter Den"
    waiting = Fight("dreamscape", encounter, name="Waiting")
    Fight("dreamscape", "party Wayfarers", "add Kell pc str=5", "keep-party Wayfarers", name="Tavern")
    assert "Kell" in next_fight(encounter).order
    assert "Kell" in waiting.order or made == "imported"


def test_a_newcomer_who_is_sent_away_from_a_prepared_fight_stays_away():
    waiting = raid("Waiting")
    shell("party", "Wayfarers", "add Kell str=5", *GAME)
    waiting.do("remove Kell", "start")
    assert "Kell" not in waiting.order


def test_a_rewind_says_what_it_takes_out_of_the_library_and_restore_has_it():
    fight = Fight(
        "dreamscape", "add 2 Goblin", "add Kell pc str=5", "keep-party Scouts", "keep-encounter Warren"
    )
    said = fight.do("rewind 1", "add Orc")
    assert all(name in said for name in ("Scouts", "Warren", "Kell", "library restore"))
    shell("library", "restore", "Warren", *GAME)
    assert next_fight("encounter Warren").order == ["Kell", "Goblin 1", "Goblin 2"]
    assert "Scouts" in library("dreamscape")


def test_an_encounter_comes_back_as_it_was_set_up(tmp_path, monkeypatch):
    lines = ["add 3 Goblin group", "add Ogre", "add Wolf later", "set gob2 hp=5", "set gob3 hp.temp=2"]
    lines += ["tag Ogre asleep skip", "tag gob1 mighty 2 str=+2", "tag Wolf wary until=end:Wolf"]
    setup = Fight("dreamscape", *lines, "keep-encounter Den")
    expected = setup.json["combatants"]
    shell("library", "export", tmp_path / "all.toml", *GAME)
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "elsewhere"))
    shell("library", "import", tmp_path / "all.toml", *GAME)
    fight = next_fight("encounter Den")
    assert fight.json["combatants"] == expected
    said = fight.do("start", "next", "next", "next")
    assert said.count(" rolls ") == 3 and "Ogre loses the turn" in said


def test_a_second_sabre(game):
    name = next(name for name, entry in library(game).items() if entry["kind"] == "weapon")
    fight = Fight(game, "add Ash pc", f'weapon Ash "{name}"', f'weapon Ash "{name}"')
    assert [item["name"] for item in fight.who("Ash")["items"]] == [name, f"{name} 2"]


def test_only_a_lasting_tag_outlives_the_fight():
    first = raid("A")
    first.do(
        "start", "tag Torvald mighty 3 str=+2", "tag Torvald cursed 5 acu=-1 lasting", "tag Elsbeth prone"
    )
    first.do(*["next"] * len(first.order), "end")
    fight = next_fight()
    torvald = fight.who("Torvald")
    assert (torvald["tags"], torvald["stats"]["str"], torvald["stats"]["acu"]) == (
        [{"name": "cursed", "rounds": 4, "lasting": True, "acu": -1}],
        7,
        3,
    )
    fight.do("untag Torvald cursed", "end")
    assert sheet()["starter"]


def test_a_line_left_behind_fells_nobody():
    fight = raid("A")
    fight.do("start", "set Torvald str+=5", "damage Torvald 25", "end", "leave Torvald str")
    assert (sheet()["stats"]["str"], hp()) == (7, 1)
    fight.do("leave Torvald str")
    assert (sheet()["stats"]["str"], hp()) == (12, 3)


def test_an_end_that_was_undone_in_the_library_is_not_taken_back_twice():
    raid("Before").do("start", "damage Torvald 2", "end")
    fight = raid("A")
    fight.do("start", "damage Torvald 7", "end")
    shell("library", "undo", *GAME)
    fight.do("give Torvald coin")
    assert hp() == 16
    fight.do("undo 2")
    assert hp() == 16


def test_copies_of_a_prepared_fight_each_count_and_copies_of_a_played_one_do_not():
    Fight("dreamscape", "party Wayfarers", "damage Torvald 1", "keep-party Ours", name="A")
    Keys().copy_as("B")
    Saved("A").do("start", "damage Torvald 2", "end")
    Saved("B").do("start", "damage Torvald 3")
    Keys().go_to("B").copy_as("C")
    Saved("B").do("end")
    assert hp() == 12
    assert "copy of B" in Saved("C").do("damage Torvald 1", "end") and hp() == 11


def test_an_end_that_the_library_cannot_take_is_not_made(home):
    fight = raid("A")
    fight.do("start", "damage Torvald 7")
    (blocked := home / "library" / "dreamscape.d" / "writing").mkdir(parents=True)
    assert "library cannot be written" in fight.refuses("end")
    blocked.rmdir()
    fight.do("end")
    assert hp() == 11


def test_an_end_that_the_save_cannot_take_leaves_the_library_as_it_was():
    fight = raid("A")
    fight.do("start", "damage Torvald 7")
    block_saves(fight.path)
    assert "was not done" in refusal("do", "A", "end")
    assert (hp(), fight.json["ended"]) == (18, False)


def test_a_damaged_library_stops_no_play(home):
    fight = raid("A")
    (home / "library").mkdir(exist_ok=True)
    (home / "library" / "dreamscape.json").write_text("{")
    fight.do("add Kell pc str=5", "start", "damage Torvald 7")
    assert "library recover" in attempt("do", "A", "end").err and not fight.json["ended"]


def test_a_restored_character_is_not_hurt_twice():
    fight = Fight(
        "dreamscape", "add Kell pc str=3", "start", "damage Kell 2", "give Kell coin 5", "end", "undo"
    )
    shell("library", "restore", *GAME)
    fight.do("end")
    assert (hp("Kell"), gear("Kell")["coin"]["count"]) == (7, 5)


def test_wounds_that_were_rested_away_are_not_taken_back_from_later_ones():
    first = raid("A")
    first.do("start", "damage Torvald 7", "give Torvald coin", "end")
    shell("party", "Wayfarers", "rest", *GAME)
    raid("B").do("start", "damage Torvald 5", "end")
    assert [first.do(line) and hp() for line in ("undo", "end", "undo")] == [13, 13, 13]


def test_healing_that_was_undone_does_not_count_as_a_rest():
    first = raid("A")
    first.do("start", "damage Torvald 7", "end")
    raid("B").do("start", "rest", "end", "undo")
    first.do("undo")
    assert hp() == 18


def test_two_fights_that_each_refill_something_do_not_overfill_it():
    shell("party", "Wayfarers", "give Tamsin Arrow 5 refill=20", "set Torvald luck.refill=2", *GAME)
    fights = raid("A"), raid("B")
    for lines in (["start"], ["end", "rest"]):
        for fight in fights:
            fight.do(*lines)
    assert (gear("Tamsin")["Arrow"]["count"], sheet()["stats"]["luck"]) == (20, 2)


def test_namesakes_gained_in_two_fights():
    first, second = raid("A"), raid("B")
    first.do("start", "weapon Osric Axe", "give Osric coins 5", "give Osric Tonic heal=1")
    second.do("start", "weapon Osric Axe", "give Osric coin 1", "give Osric Tonic heal=9")
    first.do("end")
    second.do("end")
    assert {"Axe", "Axe 2"} <= gear("Osric").keys()
    assert [gear("Osric")[name]["heal"] for name in ("Tonic", "Tonic #2")] == ["1", "9"]
    assert (gear("Osric")["coins"]["count"], "coin" in gear("Osric")) == (6, False)


def test_a_late_arrival_comes_as_they_are_now():
    late = raid("A")
    late.do("remove Torvald", "start")
    raid("B").do("start", "damage Torvald 7", "end")
    late.do("add Torvald", "damage Torvald 1", "end")
    assert (late.now("Torvald"), hp()) == (10, 10)


def test_a_new_character_who_is_charmed_still_joins_and_a_mistaken_one_does_not():
    Fight(
        "dreamscape",
        "add Kell pc str=3",
        "add Imp pc str=1",
        "set Imp side=foe",
        "start",
        "set Kell side=foe",
        "end",
    )
    assert library("dreamscape").keys() & {"Kell", "Imp"} == {"Kell"}


def test_nobody_comes_out_of_two_fights_with_three_hands():
    fights = [Fight("dreaming-awake", "add Wren", "start", name=name) for name in "AB"]
    for fight, weapon in zip(fights, ("Maul", "Flail"), strict=True):
        fight.do(f"weapon Wren {weapon} power=2", f"wield Wren Dirk,{weapon}", "end")
    assert (
        len(
            [
                item
                for item in gear("Wren", "dreaming-awake").values()
                if item["kind"] == "weapon" and item.get("held")
            ]
        )
        == 2
    )


def test_a_weapon_that_was_put_away_for_anothers_is_still_taken_back():
    first, second = (Fight("dreaming-awake", "add Wren", "start", name=name) for name in "AB")
    first.do("weapon Wren Maul power=2", "wield Wren Dirk,Maul", "end")
    second.do("weapon Wren Flail power=2", "weapon Wren Whip power=1", "wield Wren Flail,Whip", "end")
    assert not gear("Wren", "dreaming-awake")["Maul"].get("held")
    first.do("undo")
    assert "Maul" not in gear("Wren", "dreaming-awake")


def test_a_gain_that_was_kept_stays_a_gain_after_another():
    first, second = (Fight("dreamscape", "add Torvald", "start", name=name) for name in "AB")
    level = sheet()["stats"]["level"]
    first.do("set Torvald level+=1", "keep Torvald", "set Torvald level+=1", "end")
    second.do("set Torvald level+=1", "end")
    assert sheet()["stats"]["level"] == level + 3
    first.do("undo")
    assert sheet()["stats"]["level"] == level + 2
    first.do("redo")
    assert sheet()["stats"]["level"] == level + 3


def test_a_fight_that_they_were_taken_out_of_beforehand_is_not_in_their_chronicle():
    raid("A").do("remove pcs", "add Vesper", "start", "damage foes 99", "end")
    assert "0 fights" in shell("chronicle", "Wayfarers", *GAME)


def test_a_thing_spent_twice_is_named_and_the_end_screen_has_the_true_count():
    shell("party", "Wayfarers", "give Torvald coin 35", *GAME)
    fight = raid("A")
    fight.do("start", "give Torvald coin -10")
    shell("party", "Wayfarers", "give Torvald coin -30", *GAME)
    assert "coin ×5" in shell("party", "Wayfarers", *GAME)
    assert "spent coin ×10 here, but what they spent elsewhere had left 5" in fight.do("end")
    assert "now has coin 0, counting" in Keys(fight).open_summary().words


def test_a_level_is_told_without_the_tags_of_the_moment():
    fight = raid("A")
    fight.do("start", "tag Torvald mighty str=+2")
    said = fight.do("level Torvald str acu")
    assert "STR 7 → 8" in said and "HP 18 → 21" in said


def test_a_newcomer_comes_along_to_the_next_fight():
    fight = raid("A")
    fight.do("add Kell pc", "start")
    app = Keys(fight).end_fight()
    assert "at the foot" not in app.press("a").words and "Carried over" in app.screen
    assert "Kell" in app.press("n").choose("Toll Bridge").screen
    assert {"Kell", "Torvald"} <= set(Saved("Toll Bridge").order)


def test_a_newcomer_with_no_party_comes_along_beside_the_encounters_own():
    Keys(Fight("dreamscape", "add Torvald", "add Kell pc")).end_fight().press("n").choose("Toll Bridge")
    assert "Kell" not in wayfarers()
    assert {"Kell", "Torvald", "Osric"} <= set(Saved("Toll Bridge").order)


def wayfarers():
    return sheet("Wayfarers")["characters"]


@pytest.mark.parametrize(
    "lines",
    [
        ["party Wayfarers", "add Kell pc"],
        ["party Wayfarers", "remove Osric", "add Kell pc", "start", "keep Kell"],
        ["add Torvald", "add Elsbeth", "add Tamsin", "add Osric", "add Kell pc"],
    ],
)
def test_a_new_character_joins_the_party_that_fought_until_the_end_is_undone(lines):
    before, fight = wayfarers(), Fight("dreamscape", *lines)
    assert "Kell is now in the party Wayfarers" in fight.do("end")
    assert wayfarers() == [*before, "Kell"] and "Kell" in raid("B").order
    fight.do("undo")
    assert wayfarers() == before
    fight.do("redo")
    assert wayfarers() == [*before, "Kell"]


def test_a_new_character_who_is_taken_out_of_the_party_stays_out():
    fight = Fight("dreamscape", "party Wayfarers", "add Kell pc", "end")
    shell("party", "Wayfarers", "remove Kell", *GAME)
    fight.do("give Kell coin")
    assert "Kell" not in wayfarers()


def test_a_party_that_the_gm_chose_for_a_new_character_stands():
    fight = Fight("dreamscape", "party Wayfarers", "add Kell pc", "keep-party Us", "end")
    assert "Kell" not in wayfarers()
    fight.do("undo")
    assert "Kell" in sheet("Us")["characters"]


def test_with_two_parties_in_the_fight_a_new_character_joins_neither():
    Fight("dreamscape", "add Ann pc", "keep-party Scouts", name="Setup")
    Fight("dreamscape", "party Wayfarers", "party Scouts", "add Kell pc", "end")
    assert sheet("Kell")["kind"] == "character"
    assert "Kell" not in wayfarers() + sheet("Scouts")["characters"]


def test_using_a_thing_with_no_figures_says_so():
    assert "no figures" in Fight("two-selves", "add Zed", "give Zed Rock").do("use Rock by=Zed")
