"""A character is what has happened to them, in order: in every game, by keys and from the shell."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.helpers import Fight, Keys, Saved, library, refusal, shell
from tracker import games
from tracker.library import editing
from tracker.library.service import Library
from tracker.model.library.entries import renamed
from tracker.storage.data_folder import DataFolder


class Cast(NamedTuple):
    party: str
    one: str
    two: str
    three: str
    level: str
    rule: tuple[str, str]


CASTS = {
    "dreamscape": Cast(
        "Wayfarers", "Torvald", "Elsbeth", "Osric", "level {} str str", ("accuracy-die", "d12")
    ),
    "dreaming-awake": Cast(
        "Lantern Company", "Wren", "Corvin", "Isolde", "raise {} toughness", ("die", "d8")
    ),
    "two-selves": Cast("Insomniacs", "Noor", "Felix", "Odile", "raise {} fortitude", ("setback", "6")),
    "d20": Cast("Lamplighters", "Hedda", "Pim", "Oswin", "set {} str+=1", ("money", "gold")),
}
FIGURE = {"dreamscape": "hit", "dreaming-awake": "power", "two-selves": "damage", "d20": "hit"}


class Campaign:
    """Its lines go in by the shell, or by the keys of the `:` line, with `E` and `Z` for their commands."""

    def __init__(self, game, way):
        self.game, self.way, self.cast = game, way, CASTS[game]
        members = library(game)[self.cast.party]["characters"]
        self.cast = self.cast._replace(one=members[0], two=members[1], three=members[2])

    def _filled(self, line):
        return line.format(**self.cast._asdict(), figure=FIGURE[self.game])

    def _type(self, app, lines):
        for line in map(self._filled, lines):
            if line in ("end", "rest"):
                app.press("E" if line == "end" else "Z")
            else:
                app.command(line)
            if "Make this correction?" in app.words:
                app.press("y")
            said = app.words
            if "Carried over" in app.screen:
                app.back()
        return said

    def fight(self, name, *lines):
        Fight(self.game, f'party "{self.cast.party}"', "add Imp", name=name)
        return self.do(name, *lines) if lines else ""

    def do(self, name, *lines):
        if self.way == "keys":
            return self._type(Keys(Saved(name), (200, 50)), lines)
        return Saved(name).do(*map(self._filled, lines))

    def between(self, *lines):
        if self.way == "shell":
            return shell("party", self.cast.party, *map(self._filled, lines), "--game", self.game)
        return self._type(self.party_screen(), lines)

    def party_screen(self):
        app = Keys(size=(200, 50))
        app.stack.open_party(app.stack.cache.library(self.game).game, self.cast.party)
        return app

    def entry(self, who):
        return library(self.game)[getattr(self.cast, who, who)]

    def lost(self, who="one"):
        track = next(iter(self.entry(who)["tracks"].values()))
        return track["max"] - track["now"]

    def items(self, who="one"):
        return {item["name"]: item for item in self.entry(who)["items"]}

    def count(self, thing, who="one"):
        return self.items(who).get(thing, {}).get("count", 0)

    def owners(self, name):
        return [who for who in ("one", "two", "three") for each in self.items(who) if each.startswith(name)]

    def chronicle(self):
        return shell("chronicle", self.cast.party, "--game", self.game)


@pytest.fixture(params=["shell", "keys"])
def us(request, game):
    return Campaign(game, request.param)


# Order


def test_a_correction_stays_before_a_later_rest(us):
    us.fight("A", "start", "damage {one} 3", "end")
    us.between("rest")
    us.do("A", "correct 4 damage {two} 3")
    assert (us.lost("one"), us.lost("two")) == (0, 0)


def test_undoing_a_corrected_fight_leaves_a_later_ones_wound(us):
    us.fight("A", "start", "damage {one} 2", "end")
    us.between("rest")
    us.fight("B", "start", "damage {one} 3", "end")
    us.do("A", "correct 4 damage {one} 4", "undo", "undo")
    assert us.lost() == 3


@pytest.mark.parametrize("wound", [0, 2])
def test_a_prepared_rest_gives_one_answer(us, wound):
    us.between(f"damage {{one}} {wound}")
    us.fight("B", "rest")
    us.between("rest")
    us.fight("C", "start", "damage {one} 3", "end")
    us.do("B", "start")
    track = next(iter(Saved("B").who(us.cast.one)["tracks"].values()))
    us.do("B", "end")
    assert (track["max"] - track["now"], us.lost()) == (0, 0)


def test_a_rest_after_the_end_heals_what_other_fights_did(us):
    us.fight("A", "start", "damage {one} 2")
    us.fight("B", "start", "damage {one} 1")
    us.do("A", "end")
    us.do("B", "end")
    us.do("A", "rest")
    assert us.lost() == 0
    us.do("A", "undo")
    assert us.lost() == 3


@pytest.mark.parametrize("game", games.BOOKS)
def test_a_level_does_not_lift_someone_from_0(us):
    us.fight("A", "start", "damage {one} 99", "end", us.cast.level.format("{one}"))
    track = next(iter(us.entry("one")["tracks"].values()))
    assert (track["now"], Saved("A").now(us.cast.one)) == (0, 0)
    us.between(us.cast.level.format("{one}"))
    assert us.lost() > track["max"]
    us.do("A", "correct 4 damage {one} 1")
    assert us.lost() == 1


# Two laptops, versions and backups


def test_an_evening_on_each_of_two_laptops(us, on, carry):
    on("here")
    us.fight("Here", "start", "damage {one} 2", "end")
    on("there")
    us.fight("There", "start", "damage {one} 1", "give {one} coin 50", "end")
    carry("there", "here")
    assert (us.lost(), us.items()["coin"]["count"]) == (3, 50)
    here = library(us.game), us.chronicle()
    assert [name for name in here[0] if name.startswith(us.cast.one)] == [us.cast.one]
    carry("here", "there")
    assert (library(us.game), us.chronicle()) == here


def test_the_library_follows_the_version_that_is_chosen(us, on, tmp_path):
    on("here")
    us.fight("A", "start")
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    us.do("A", "damage {one} 4", "end")
    on("there")
    us.do("A", "damage {one} 2", "end")
    on("here")
    shutil.copy(tmp_path / "there" / "saves" / "A.json", tmp_path / "here" / "saves" / "A (conflict).json")
    if us.way == "shell":
        shell("recover", "A", "--use", 1)
    else:
        app = Keys()
        app.stack.open_fight(Saved("A").path)
        app.press("1")
    most = next(iter(us.entry("one")["tracks"].values()))["max"]
    assert us.lost() == 2 and f"→ {most - 2}/{most}" in us.chronicle()


def test_a_backup_is_brought_up_to_date_however_far_it_has_gone(on, carry):
    on("here")
    Fight("dreamscape", "add Torvald", name="A")
    carry("here", "there")
    for _ in range(130):
        Saved("A").do("roll 1")
    assert carry("there", "here") == "Brought A up to date.\n"
    assert Saved("A").log.count("Rolled") == 130


def test_an_older_backup_says_that_this_laptop_is_newer(us, tmp_path):
    us.between("weapon {one} Cleaver")
    shell("backup", tmp_path / "old.zip")
    us.between("discard {one} Cleaver")
    assert "This laptop is newer" in shell("unpack", tmp_path / "old.zip") and not us.owners("Cleaver")


def test_a_library_without_its_history_loses_nothing_and_counts_nothing_twice(us, home):
    us.fight("A", "start", "damage {one} 2", "weapon {one} Cleaver", "end")
    shell("party", us.cast.party, *["give pcs coin"] * 40, "--game", us.game)
    segments = list((home / "library" / f"{us.game}.d").glob("history-*"))
    for path in segments:
        path.unlink()
    us.do("A", "correct 4 damage {one} 3")
    assert segments and (us.lost(), us.items()["coin"]["count"], us.owners("Cleaver")) == (3, 40, ["one"])


def test_a_stale_export_stops_and_names_what_it_would_change(us, tmp_path):
    shell("library", "export", tmp_path / "all.toml", "--game", us.game)
    us.between("set {one} name=Renamed", us.cast.level.format("Renamed"))
    before = library(us.game)
    said = refusal("library", "import", tmp_path / "all.toml", "--game", us.game)
    assert f"Renamed (Name Renamed → {us.cast.one}" in said and library(us.game) == before
    shell("library", "import", tmp_path / "all.toml", "--keep", "--game", us.game)
    assert library(us.game) == before
    shell("library", "import", tmp_path / "all.toml", "--replace", "--game", us.game)
    assert all(entry["starter"] for entry in library(us.game).values())


# Gear and things


def test_a_weapon_that_was_passed_on_gets_its_corrected_figures(us):
    us.fight("A", "start", "weapon {one} Cleaver {figure}=2", "end")
    us.between("pass {one} Cleaver {two}")
    us.do("A", "correct 4 weapon {one} Cleaver {figure}=5")
    assert (us.owners("Cleaver"), us.items("two")["Cleaver"][FIGURE[us.game]]) == (["two"], 5)


def test_one_weapon_passed_in_two_fights_is_one(us):
    us.between("weapon {one} Cleaver")
    us.fight("A", "start", "pass {one} Cleaver {two}")
    us.fight("B", "start", "pass {one} Cleaver {three}")
    us.do("A", "end")
    us.do("B", "end")
    assert us.owners("Cleaver") == ["three"]


@pytest.mark.parametrize("side", ["one", "two"])
def test_leaving_either_side_of_a_pass_leaves_all_of_it(us, side):
    us.between("weapon {one} Cleaver")
    us.fight("A", "start", "pass {one} Cleaver {two}", "end", f"leave {{{side}}} Cleaver")
    assert us.owners("Cleaver") == ["one"]
    us.do("A", "leave {two} Cleaver")
    assert us.owners("Cleaver") == ["two"]


def test_a_weapon_from_each_of_two_fights_is_two(us):
    for name in "AB":
        us.fight(name, "start", "weapon {two} Cleaver")
    for name in "AB":
        us.do(name, "end")
    assert us.owners("Cleaver") == ["two", "two"]


@pytest.mark.parametrize("later", ["in the fight", "between fights"])
def test_more_of_a_thing_that_ran_out_has_its_figures(us, later):
    us.fight("A", "start", "give {two} Tonic heal=1d4", "use Tonic by={two}", "end")
    if later == "in the fight":
        us.do("A", "give {two} Tonic 2")
    else:
        us.between("give {two} Tonic 2")
    assert (us.items("two")["Tonic"]["heal"], us.items("two")["Tonic"]["count"]) == ("1d4", 2)


def test_a_looted_thing_with_other_figures_is_kept_apart(us):
    lines = "give {one} Brew 2 heal=1", "give Imp Brew 3 heal=9", "damage Imp 99", "loot {one} from=Imp"
    us.fight("A", "start", *lines, "pass {one} Brew {two}", 'pass {one} "Brew #2" {two}', "end")
    for who, counts in (("one", (1, 2)), ("two", (1, 1))):
        brews = [(item["heal"], item["count"]) for name, item in us.items(who).items() if "Brew" in name]
        assert brews == list(zip("19", counts, strict=True))


def test_looted_armour_is_carried_and_a_skill_stays_with_its_owner():
    lines = (
        "add Wren",
        "add Knight",
        "armour Knight Plate power=6 item=3",
        "damage Knight 99",
        "loot Wren Plate",
    )
    fight = Fight("dreaming-awake", *lines)
    [plate] = [item for item in fight.who("Wren")["items"] if item["name"] == "Plate"]
    assert (plate["power"], plate.keys() & {"held", "item"}) == (6, set())


def test_a_player_has_their_skill_again_when_their_weapon_comes_back():
    lines = "add Ann pc", "add Bo pc", "add Foe", "weapon Ann Foil power=2 item=3", "weapon Bo Rod power=2"
    fight = Fight("dreaming-awake", *lines)
    skilled, plain = (fight.odds(f"attack Foe by={who} defend=dodge") for who in ("Ann", "Bo"))
    fight.do("discard Bo Rod", "pass Ann Foil Bo")
    assert fight.odds("attack Foe by=Bo defend=dodge") == plain != skilled
    fight.do("pass Bo Foil Ann")
    assert fight.odds("attack Foe by=Ann defend=dodge") == skilled


# Links


def test_ammunition_is_followed_through_a_renaming_anywhere(us):
    us.between("give {one} Quarrel 5")
    us.fight("A", "start", "weapon {one} Arbalest ammo=Quarrel")
    us.between("give {one} Quarrel name=Bolt")
    us.do("A", "end")
    assert us.items()["Arbalest"]["ammo"] == "Bolt"
    us.fight(
        "B", "start", "give {one} Bolt name=Dart", "attack Imp by={one} with=Arbalest defend=best", "end"
    )
    assert (us.items()["Arbalest"]["ammo"], us.items()["Dart"]["count"]) == ("Dart", 4)


def test_a_link_that_leads_nowhere_is_said_at_once(us):
    assert "has no Quarrel for Arbalest" in us.fight("A", "weapon {one} Arbalest ammo=Quarrel")
    assert "Arbalest still needs Quarrel" in us.do("A", "give {one} Quarrel 5", "discard {one} Quarrel")


def rename(name, new):
    return Keys().open_library("dreamscape").press(f"/{name} foe⏎e<delete>{new}⏎")


def test_a_summons_follows_its_foe_in_the_library_and_in_a_fight_under_way():
    lines = (
        "add Mage pc per=9 cog=9",
        "spell Mage Howl summons=Wolf cost=0 complexity=1",
        "keep Mage",
        "start",
    )
    fight = Fight("dreamscape", *lines)
    rename("Wolf", "Warg")
    Fight("dreamscape", "add Wolf str=1", "keep Wolf", name="Other")
    assert "Warg joins" in fight.do("cast Howl")
    assert library("dreamscape")["Mage"]["items"][0]["summons"] == "Warg"
    assert "still named by Mage" in Keys().open_library("dreamscape").press("/Warg foe⏎x").words
    assert "no foe Warg for Call" in fight.do("spell Mage Call summons=Warg")


def test_a_sustained_spell_follows_its_renaming():
    lines = "add Mage pc per=9 cog=9", "spell Mage Ward sustained tag=warded cost=0 complexity=1", "start"
    fight = Fight("dreamscape", *lines, "cast Ward Mage", "spell Mage Ward name=Aegis")
    assert "already sustaining Aegis" in fight.refuses("cast Aegis Mage")
    assert "still under way" in fight.do("discard Mage Aegis") and fight.tags("Mage") == ["warded"]
    fight.do("drop Aegis")
    assert fight.tags("Mage") == []


def test_gear_follows_a_skill_that_is_renamed():
    lines = "add Ann pc", "add Foe", "skill Ann Fencing 3 item", "weapon Ann Foil item=Fencing"
    fight = Fight("dreaming-awake", *lines)
    odds = fight.odds("attack Foe by=Ann defend=dodge")
    fight.do("skill Ann Fencing name=Swordplay")
    assert fight.odds("attack Foe by=Ann defend=dodge") == odds


# The party


def test_a_house_rule_becomes_the_partys(us):
    key, value = us.cast.rule
    us.fight("Prepared")
    us.fight("Running", "start")
    us.fight("A", f"rule {key} {value}", "start", "end")
    us.fight("Next")
    Fight(us.game, f"add {us.cast.one}", name="Alone")
    assert [Saved(name).json["rules"][key] == value for name in ("Prepared", "Next", "Alone", "Running")] == [
        *(True, True, True, False)
    ]
    for shown in (shell("show", "Next"), Keys(Saved("Prepared"), (120, 40)).words, us.party_screen().words):
        assert f"{key} {value}" in shown
    us.do("A", f'leave "{{party}}" {key}')
    assert Saved("Next").json["rules"][key] != value


def test_an_encounters_rule_stays_in_its_fight(us):
    key, value = us.cast.rule
    Fight(us.game, "add Imp", f"rule {key} {value}", "keep-encounter Odd", name="Setup")
    us.fight("A", "encounter Odd", "start", "end")
    assert Saved("A").json["rules"][key] == value and not us.entry("party")["rules"]


def test_the_party_has_notes_and_a_purse(us, tmp_path, on):
    us.between("memo The duke lies", "purse 30 coin", "give {one} coin 5")
    us.fight("A", "start", "memo Owed a favour", "purse coin 5 from={one}", "purse 10 coin to={two}", "end")
    party = us.entry("party")
    assert (party["notes"], party["purse"][0]["count"]) == (["The duke lies", "Owed a favour"], 25)
    assert (us.items("two")["coin"]["count"], "coin" in us.items("one")) == (10, False)
    for shown in (us.party_screen().words, shell("party", us.cast.party, "--game", us.game)):
        assert "Owed a favour" in shown and "coin ×25" in shown
    assert "purse: coin 0 → 30" in us.chronicle() and "duke" not in us.chronicle()
    shell("library", "export", tmp_path / "all.toml", "--game", us.game)
    us.between("memo")
    assert us.entry("party")["notes"] == []
    on("elsewhere")
    shell("library", "import", tmp_path / "all.toml", "--game", us.game)
    assert us.entry("party") == party


@pytest.mark.parametrize(
    ("line", "says"),
    [("purse 5 coin to=Torvald", "has none"), ("purse -1 coin", "has no coin"), ("purse 0 coin", "at all")],
)
def test_the_purse_refuses_what_it_cannot_do(line, says):
    assert says in Fight("dreamscape", "party Wayfarers").refuses(line)
    assert "A purse is a party's" in Fight("dreamscape", "add Torvald pc str=1", name="Alone").refuses(line)


def test_those_made_in_a_fight_are_offered_a_party(game):
    fight = Fight(game, "add Ann pc", "add Bo pc", "memo Next week")
    assert "Ann and Bo can be in a party" in fight.do("end")
    app = Keys(fight).open_summary()
    assert "These 2 have no party" in app.words
    assert "no party" not in app.press("P").enter("Night Owls").words
    party = library(game)["Night Owls"]
    assert (party["characters"], party["notes"]) == (["Ann", "Bo"], ["Next week"])
    app.undo()
    assert "Night Owls" not in library(game)


def test_a_newcomer_is_offered_a_place(us):
    assert f"joins {us.cast.party}" in us.fight("A", "add Kell pc", "end")
    assert "Kell" in us.entry("party")["characters"]
    us.do("A", 'leave Kell "{party}"')
    assert "Kell" not in us.entry("party")["characters"] and "Kell" in library(us.game)
    assert "Pip can be in a party" in Fight(us.game, f"add {us.cast.one}", "add Pip pc", name="B").do("end")
    us.do("B", 'join "{party}"')
    assert "Pip" in us.entry("party")["characters"]


def test_a_slip_in_a_partys_name_makes_no_new_party():
    fight = Fight("dreamscape", "add Kell pc")
    assert "called Wayfarers" in fight.refuses("join Wayfarrers")
    assert "new party Wayfarrers" in fight.do("join Wayfarrers new")


# Keeping, and the library's own undo


def test_a_forced_keep_has_the_last_word_and_can_still_be_corrected(us):
    us.fight("A", "start", "damage {one} 2", "end")
    us.between("rest", "weapon {one} Cleaver")
    us.do("A", "keep {one} force")
    assert (us.lost(), us.owners("Cleaver")) == (2, [])
    us.between("give {one} coin 5")
    us.do("A", "correct 4 damage {one} 3")
    assert (us.lost(), us.items()["coin"]["count"]) == (3, 5)
    us.do("A", "undo 2")
    assert (us.lost(), us.owners("Cleaver")) == (0, ["one"])


def test_part_of_a_fight_that_is_undone_in_the_library_stays_out(us):
    us.fight("A", "start", "give {one} coin 5", "end", "give {one} coin 20")
    shell("library", "undo", "--game", us.game)
    us.do("A", "give {one} coin 100")
    assert us.items()["coin"]["count"] == 105


def test_a_change_that_is_undone_in_the_library_and_then_in_the_fight_goes_once(us):
    us.fight("A", "start", "give {one} coin 5", "end", "give {one} coin 3")
    shell("library", "undo", "--game", us.game)
    us.do("A", "undo")
    assert us.count("coin") == 5


def test_undoing_one_character_spares_anothers_later_change(us):
    us.fight("A", "start", "end", "give {one} coin 5", "give {two} coin 7")
    shell("library", "undo", us.cast.one, "--game", us.game)
    assert (us.count("coin"), us.count("coin", "two")) == (0, 7)


def test_a_rest_that_is_undone_in_the_library_stays_undone(us):
    us.fight("A", "start", "damage {one} 2", "end", "rest")
    shell("library", "undo", "--game", us.game)
    us.do("A", "give {two} coin 1")
    assert (us.lost(), us.count("coin", "two")) == (2, 1)


def test_what_is_kept_counts_from_then_and_the_rest_from_the_end(us):
    us.fight("A", "start", "give {one} coin 100", "damage {one} 2", "keep {one}")
    us.between("rest", "give {one} coin -60")
    assert "elsewhere" not in us.do("A", "damage {one} 1", "end")
    assert (us.lost(), us.count("coin")) == (1, 40)
    assert "coin 0 → 100" in us.chronicle().partition("· A\n")[2]
    us.do("A", "undo 3")
    assert (us.lost(), us.count("coin")) == (0, 0)


def test_a_keep_in_a_fight_whose_end_was_undone_stays_in_order(us):
    us.fight("A", "start", "end", "undo", "give {one} coin 100", "keep {one}", "give {one} coin -30", "end")
    assert us.count("coin") == 70


def test_a_forced_keep_after_a_rest_or_another_is_the_fights_sheet(us):
    us.fight("A", "start", "damage {one} 2", "end", "rest", "give {one} coin 5", "keep {one} force")
    assert (us.lost(), us.count("coin")) == (0, 5)
    us.do("A", "damage {one} 1")
    us.between("give {one} coin 4")
    us.do("A", "keep {one} force", "keep {one} force")
    assert (us.lost(), us.count("coin")) == (1, 5)


def test_play_after_a_fight_is_started_again_counts_from_its_second_end(us):
    us.fight("A", "start", "damage {one} 2", "end")
    us.between("rest")
    us.do("A", "start", "damage {one} 1", "give {two} Idol", "end")
    assert us.lost() == 1 and us.chronicle().count("Idol") == 1


# Newcomers


@pytest.mark.parametrize("then", ["start", "join Owls", "keep-party Owls"])
def test_a_correction_keeps_a_newcomer_one_person(game, then):
    fight = Fight(
        game,
        "add Imp",
        "add Kell pc",
        "damage Kell 1",
        then,
        "give Kell coin 2",
        "end",
        "join Owls2 new who=Kell",
    )
    shell("party", "Owls2", "give Kell coin 5", "--game", game)
    before = library(game)
    fight.do("correct 1 add Ogre init=1")
    assert "Ogre" in fight.order and library(game) == before


def test_a_newcomers_later_history_counts_once_however_their_fight_is_undone(us):
    us.fight("A", "add Kell pc", "give Kell coin 1", "start", "end")
    us.between("give Kell coin 5")
    us.do("A", "undo 2")
    us.do("A", "start", "end")
    assert us.count("coin", "Kell") == 6


def test_someone_kept_from_a_prepared_fight_follows_the_library_and_counts_once(game):
    us = Campaign(game, "shell")
    us.fight("A", "add Kell pc", 'join "{party}"')
    us.between("give Kell coin 5")
    us.do("A", "start", "give Kell coin -2", "end")
    assert us.count("coin", "Kell") == 3


def test_someone_whose_making_was_undone_does_not_stand_in_for_a_namesake(us):
    us.between("add Kell pc", "weapon Kell Cleaver", "undo 2")
    us.fight("A", "add Kell pc", "weapon Kell Awl", "start", "end")
    us.between("give Kell coin 2")
    us.do("A", "undo")
    assert us.items("Kell").keys() == {"Awl", "coin"}


def test_someone_kept_again_after_being_deleted_shares_no_gear_with_their_old_self():
    fight = Fight("dreamscape", "party Wayfarers", "start", "end")
    books = Library(DataFolder(), games.load("dreamscape")).refresh()
    editing.delete(books, books.get("character", "Osric"))
    assert "as Osric" in fight.do("keep Osric")
    editing.edit(books, books.refresh().get("character", "Osric").id, lambda now: renamed(now, "Twin"))
    shell("library", "restore", "Osric", "--game", "dreamscape")
    gear = [item.key for each in books.refresh().entries("character") for item in each.sheet.owned("weapon")]
    assert len(gear) == len(set(gear)) and {"Osric", "Twin"} <= library("dreamscape").keys()


# Things that are no longer there to give


@pytest.mark.parametrize("before", [("start",), ()])
@pytest.mark.parametrize(
    ("stock", "gift", "spend"),
    [
        ("give {one} coin 10", "pass {one} coin {two} 10", "give {one} coin -6"),
        ("purse 10 coin", "purse 10 coin to={two}", "purse -6 coin"),
    ],
)
def test_nobody_hands_over_more_than_they_have_by_then(us, before, stock, gift, spend):
    us.between(stock)
    us.fight("A", *before, gift)
    us.between(spend)
    us.do("A", "end")
    assert (us.count("coin"), us.count("coin", "two")) == (0, 4)


def test_a_thing_that_is_discarded_frees_its_name(us):
    us.between("give {one} Tonic heal=1d4", "thing {one} Tonic name=Draught")
    us.fight("A", "start", "discard {one} Draught", "give {one} Draught heal=1d6", "end")
    assert us.owners("Draught") == ["one"] and "Draught" in us.items()


def test_a_save_and_an_export_of_its_characters_count_the_fight_once(us, on, tmp_path):
    on("old")
    us.fight("A", "start", "give {one} coin 5", "end", "rest", "give {one} coin 2")
    shell("library", "export", tmp_path / "all.toml", "--game", us.game)
    on("new")
    shutil.copytree(tmp_path / "old" / "saves", tmp_path / "new" / "saves")
    shell("library", "import", tmp_path / "all.toml", "--game", us.game)
    us.do("A", "give {one} coin 1")
    assert us.count("coin") == 8


def test_undoing_an_unpack_takes_nothing_from_the_other_laptop(on, carry, tmp_path):
    shutil.copytree(Path(__file__).parent.parent / "frozen/format-1/home", tmp_path / "there")
    on("there")
    theirs = library("dreamscape")
    on("here")
    shell("party", "Wayfarers", "memo Ours", "--game", "dreamscape")
    carry("there", "here")
    shell("library", "undo", "--game", "dreamscape")
    carry("here", "there")
    assert library("dreamscape") | {"Wayfarers": None} == theirs | {"Wayfarers": None}
    carry("there", "here")
    assert library("dreamscape").keys() == theirs.keys()


def test_an_older_backup_rolls_nothing_back(on, tmp_path):
    us = Campaign("dreamscape", "shell")
    on("there")
    for number, line in enumerate(["give {one} coin 5", "undo", "redo"]):
        us.between(line)
        shell("backup", tmp_path / f"{number}.zip")
    on("here")
    us.between("memo Ours")
    for number in (0, 2, 1):
        shell("unpack", tmp_path / f"{number}.zip")
    assert us.count("coin") == 5


def test_a_rule_can_be_for_one_fight_alone(us):
    us.fight("A", "rule {} {} here".format(*us.cast.rule), "end")
    assert not us.entry("party").get("rules")


def test_a_party_is_renamed_in_the_library_and_its_fights_follow():
    fight = Fight("dreamscape", "party Wayfarers", "start", "purse 5 coin")
    Keys(fight).press("L /").enter("Wayfarers").press("R").clear().enter("Rovers")
    fight.do("end")
    assert "Wayfarers" not in library("dreamscape")
    assert "coin ×5" in shell("party", "Rovers", "--game", "dreamscape")


def test_the_party_lists_wounds_from_dreams():
    Fight("two-selves", "party Insomniacs", "world dream", "damage Noor 2", "end")
    assert "Dream Health" in shell("party", "Insomniacs", "--game", "two-selves")
