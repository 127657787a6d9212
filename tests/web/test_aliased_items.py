"""An item with an alias goes by it on every phone, and by its real name for the GM."""

import pytest

from tests.helpers import Fight
from tests.web.outlets import outlets
from tests.web.sharing import prompt, rolls
from tracker import games

PAIR = ("add Torvald pc init=9", "add Rat init=1", "start")
POISON = 'give Torvald "Potion of Poison" alias="Red potion" damage=1d2 effect=Burns tag=sick rounds=2'
HEALING = 'give Torvald "Potion of Healing" alias="Red potion" heal=3'


def things(phone):
    return next(line["text"] for line in phone.snapshot["sheet"]["lines"] if line["label"] == "Things")


def test_poison_and_healing_look_just_the_same(game, share):
    gm = share(Fight(game, *PAIR))
    phone, shown = gm.seat("Torvald"), []
    for line in (POISON, HEALING):
        gm.command(line)
        shown.append([outlets(phone), phone.act("use").json, phone.act("use", "Red potion").json])
        assert things(phone) == "Red potion"
        gm.undo()
    assert shown[0] == shown[1] and "Potion of" not in str(shown)
    assert shown[0][1]["step"]["buttons"] == [{"name": "Red potion", "detail": "count 1"}]


def test_it_is_used_under_its_real_name(game, share):
    gm = share(Fight(game, *PAIR, POISON))
    phone, before = gm.seat("Torvald"), gm.fight.now("Torvald")
    phone.act("use", "Red potion", "Torvald")
    assert phone.snapshot["waiting"] == "Use Red potion on Torvald"
    assert "Torvald asks to use Potion of Poison on Torvald" in gm.words
    assert gm.take().fight.now("Torvald") < before and 'use "Potion of Poison" Torvald' in gm.fight.log
    assert not rolls(phone) and "offers" not in phone.snapshot


def test_its_dice_are_for_the_gm_to_roll(share):
    gm = share(Fight("dreamscape", *PAIR, POISON, "set Torvald luck=2", "dice players"))
    phone = gm.seat("Torvald", is_trusted=True)
    phone.act("use", "Red potion", "Rat")
    assert gm.fight.json["question"] and prompt(phone) is None
    assert (
        gm.type_roll(1).fight.tags("Rat") == ["sick"]
        and "damage" not in phone.snapshot.get("offers", [""])[0]
    )


def test_things_that_look_alike_are_one_pile(game, share):
    gm = share(Fight(game, *PAIR, POISON, HEALING, 'give Torvald "Red potion" heal=1'))
    phone = gm.seat("Torvald")
    assert things(phone) == "Red potion ×3"
    assert phone.act("use").json["step"]["buttons"] == [{"name": "Red potion", "detail": "count 3, heal 1"}]
    for real in ("Potion of Poison", "Potion of Healing", "Red potion"):
        phone.act("use", "Red potion", "Rat")
        assert f"asks to use {real} on Rat" in gm.words
        gm.take()


def test_a_thing_may_be_disguised_as_a_spell_is_named(share):
    lines = "spell Torvald Glow", "give Torvald Idol alias=Glow"
    gm = share(Fight("dreamscape", *PAIR[:2], *lines, "start"))
    phone = gm.seat("Torvald")
    phone.act("cast", "Glow", None)
    assert "asks to cast Glow" in gm.words and things(phone) == "Glow 2"


@pytest.mark.parametrize(("honest", "alias"), [("Club", "Old sword"), ('"Old sword"', "Old sword 2")])
def test_an_attack_is_made_with_an_aliased_weapon(game, share, honest, alias):
    lines = f"weapon Torvald {honest}", 'weapon Torvald Soulreaver alias="Old sword"', "dice players"
    gm = share(Fight(game, *PAIR, *lines, f"set Rat defend=best {games.load(game).first_track}.max=99"))
    phone = gm.seat("Torvald")
    step = phone.act("attack").json["step"]
    way = next(way for way in step["ways"] if way.partition(" (")[0] == alias)
    phone.act("attack", {"names": ["Rat"], "way": way})
    assert "asks to attack Rat with Soulreaver" in gm.words
    assert phone.snapshot["waiting"] == f"Attack Rat with {way}" and alias in str(phone.snapshot["sheet"])
    gm.take()
    assert phone.snapshot["question"]["about"] == f"You attack Rat with {alias}"
    assert "Soulreaver" not in str([step, outlets(phone)])
    while prompt(phone):
        phone.answer("roll")
    gm.command("dice auto")
    assert phone.act("attack").json["step"]["ways"][0] == way


@pytest.mark.parametrize("game", games.BOOKS)
def test_a_defence_is_asked_for_in_aliases(game, share):
    lines = 'weapon Rat Soulreaver alias="Old sword"', "weapon Torvald Doombringer alias=Stick"
    gm = share(Fight(game, *PAIR, *lines))
    phone = gm.seat("Torvald")
    gm.command("attack Torvald by=Rat with=Soulreaver defend=ask bonus=20")
    assert prompt(phone) == "Rat attacks you with Old sword"
    assert not [name for name in ("Soulreaver", "Doombringer") if name in str(outlets(phone))]


def test_ammunition_that_has_run_out_is_named_by_its_alias(game, share):
    lines = "weapon Torvald Bow ammo=Hexbolt", "give Torvald Hexbolt alias=Bolt refill=5 count=1"
    gm = share(Fight(game, *PAIR, *lines, f"set Rat defend=best {games.load(game).first_track}.max=99"))
    phone = gm.seat("Torvald", is_trusted=True)
    ways = phone.act("attack").json["step"]["ways"]
    shot = {"names": ["Rat"], "way": next(way for way in ways if way.startswith("Bow"))}
    assert phone.act("attack", shot).status == 200
    ways = phone.act("attack").json["step"]["ways"]
    assert "Hexbolt" not in str(ways)
    shot["way"] = next(way for way in ways if way.endswith("(no ammo)"))
    assert phone.act("attack", shot).json["step"]["question"] == "Torvald has no Bolt, and that needs 1."
