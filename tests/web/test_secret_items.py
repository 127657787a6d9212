"""An item whose tag is secret shows no sign of the tag, even to its owner."""

from msgspec.structs import replace

from tests.helpers import Fight
from tests.web.outlets import outlets
from tracker import games
from tracker.model.sheet import Item, Tag
from tracker.players.sheets import known_sheet
from tracker.rules.sheets.sheet import new_sheet
from tracker.rules.tracks import refit

PAIR = ("add Torvald pc init=9", "add Rat init=1", "start")
CURSE = "tag=cursed tag.secret rounds=77 tag.bonus=-66 tag.damage=55"


def signs(*shown):
    return [word for word in ("cursed", "secret", "77", "66", "55") if word in str(shown)]


def signs_anywhere(phone):
    """A moment is random, so it may hold any digits."""
    return signs(outlets(), phone.snapshot | {"moment": ""})


def test_gear_and_things_show_no_secret_tag(game, share):
    lines = f"weapon Torvald Blade {CURSE}", f"give Torvald Salve 2 heal=3 {CURSE}"
    gm = share(Fight(game, *PAIR, *lines))
    phone = gm.seat("Torvald")
    assert phone.act("use").json["step"]["buttons"] == [{"name": "Salve", "detail": "count 2, heal 3"}]
    assert not signs(phone.act("attack").json) and not signs_anywhere(phone)
    phone.act("use", "Salve", "Torvald")
    assert gm.take().fight.tags("Torvald") == ["cursed"] and not signs_anywhere(phone)


def test_an_open_tag_is_still_shown(game, share):
    phone = share(Fight(game, *PAIR, "give Torvald Net tag=tangled rounds=2")).seat("Torvald")
    assert phone.act("use").json["step"]["buttons"][0]["detail"] == "count 1, tag tangled, rounds 2"


def test_a_thing_that_does_nothing_else_can_still_be_aimed(game, share):
    gm = share(Fight(game, *PAIR, f"give Torvald Dart {CURSE}"))
    gm.seat("Torvald", is_trusted=True).act("use", "Dart", "Rat")
    assert (gm.fight.tags("Rat"), gm.fight.tags("Torvald")) == (["cursed"], [])


def test_a_spell_and_a_mod_show_no_secret_tag(share):
    lines = f"spell Torvald Hex cost=9 {CURSE}", f"modifier Torvald Foul {CURSE}", "set Torvald per=9 cog=9"
    gm = share(Fight("dreamscape", *PAIR[:2], *lines, "start dice=8"))
    phone = gm.seat("Torvald", is_trusted=True)
    assert not signs(phone.act("cast").json) and not signs_anywhere(phone)
    phone.act("cast", "Hex", "Rat", 1)
    assert phone.act("mod").json["step"]["buttons"][0]["name"] == "Foul"
    assert not signs(phone.act("mod").json, phone.act("cast").json) and not signs_anywhere(phone)
    phone.act("invest", None)
    assert gm.fight.tags("Rat") == ["cursed"] and not signs_anywhere(phone)


def test_an_ability_shows_no_secret_tag(share):
    phone = share(Fight("two-selves", *PAIR, f"ability Torvald Glare {CURSE}")).seat("Torvald")
    assert "Glare" in str(phone.snapshot["sheet"])
    assert not signs(phone.act("use").json) and not signs_anywhere(phone)


def test_a_secret_tag_from_one_blow_is_not_in_the_roll_against_the_next(share):
    lines = "weapon Rat Fang tag=cursed tag.secret tag.bonus=+1", "weapon Rat Claw", "wield Rat Fang,Claw"
    gm = share(Fight("dreaming-awake", *PAIR, *lines, "set Torvald toughness=50", "dice players"))
    phone = gm.seat("Torvald")
    gm.command("attack Torvald by=Rat both defend=dodge dice=6")
    asked = []
    while question := phone.snapshot.get("question"):
        asked.append(question)
        phone.answer(1)
    dodges = [question["about"] for question in asked if question["prompt"] == "Roll for dodge"]
    assert dodges == ["Rat attacks you with Fang", "Rat attacks you with Claw"]
    assert gm.fight.tags("Torvald") == ["cursed"] and not signs(*asked)


def test_a_sheet_can_be_known_outside_any_fight(game):
    setting = games.load(game).usual
    blade = Item("weapon", "Blade", {"rounds": 2, "tag.secret": 1}, {"tag": "cursed"})
    plain = refit(setting, new_sheet(setting.game, "Torvald"))
    who = replace(plain, items=(blade,), tags=(Tag("doomed", secret=True),), note="A traitor")
    assert known_sheet(setting, who) == replace(plain, items=(Item("weapon", "Blade"),))
