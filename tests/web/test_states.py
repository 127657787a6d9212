"""Every state of the page, in Chromium: axe finds nothing in light or dark, and nothing needs scrolling.

With PICTURES set to a folder, each state is saved there at 360×640, in light and dark.
"""

import os
from pathlib import Path

import pytest

from tests.helpers import Fight
from tests.web.sharing import added

pytestmark = pytest.mark.posix
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SMALL, TALL = (360, 640), (360, 1400)
"""axe cannot judge the colours of what is scrolled out of view."""
AT_REST = "isSettled() || document.querySelector('#fate .lost') !== null"


def faults(player, size=TALL):
    page, found = player.tab.page, []
    # axe passes over the buttons while they are held.
    player.until(AT_REST)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    player.tab.resize(*size)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for fault in page.evaluate("axe.run({ preload: false }).then((result) => result.violations)"):
            found += [(scheme, fault["id"], node["html"], node["failureSummary"]) for node in fault["nodes"]]
    return found


def audit(name, player, size=SMALL):
    player.tab.resize(*size)
    player.until(AT_REST)
    for scheme in ("light", "dark") if "PICTURES" in os.environ else ():
        player.tab.page.emulate_media(color_scheme=scheme)
        player.tab.page.screenshot(path=Path(os.environ["PICTURES"], f"{name}-{scheme}.png"))
    assert player.run("isWhollyInView('#dock')")
    assert player.run("!document.querySelector('#report div') || isWhollyInView('#report div')")
    assert faults(player, TALL if size == SMALL else size) == []
    player.tab.resize(*size)
    return player


@pytest.fixture
def gm(gm):
    """With twelve in the order."""
    return gm.command("add 5 Skeleton init=1")


def test_axe_notices_a_button_with_no_name_and_text_that_is_faint_in_the_dark(gm, sit):
    brann = sit(gm, "Brann").hears("Your turn")
    brann.run("controls.querySelector('.main').textContent = ''")
    brann.run("controls.querySelector('.last').style.color = '#222'")
    assert [fault[:2] for fault in faults(brann)] == [
        ("light", "button-name"),
        ("dark", "button-name"),
        ("dark", "color-contrast"),
    ]


def test_joining(gm, open_page):
    gm.seat("Brann")
    player = open_page(gm.invite, f"http://127.0.0.1:{gm.invite.port}/")
    audit("code", player.hears("Join the table"))
    audit("wrong-code", player.send("ABC").sees("That is not the code"))
    audit("seats", player.send(gm.invite.code).sees("has a seat already"))
    audit("seat-asked", player.tap("Mira").hears("Waiting for a seat"))
    gm.decline()
    audit("seat-declined", player.sees("The GM said no."))
    player.tap("Mira").hears("Waiting for a seat")
    gm.take().open_sharing().down().press("x")
    audit("seat-taken-away", player.sees("taken your seat away"))
    gm.press("r").choose("Renew")
    audit("new-link", player.sees("has made a new link"))


def test_before_and_between_fights(share, sit):
    gm = share(Fight("dreamscape", "party Wayfarers", "add Rat", "dice players", "purse coin 40"))
    torvald = audit("get-ready", sit(gm, "Torvald").hears("Get ready"))
    audit("empty-log", torvald.tap("Log").sees("Nothing has happened yet")).tap("Table")
    gm.command("set Torvald init=", "dice auto", "start", "damage Torvald 7", "damage Rat 99")
    audit("foes-beaten", torvald.hears("The foes are beaten"))
    gm.command("end")
    audit("over", torvald.hears("The fight is over"))
    gm.back().open_home()
    audit("between-fights", torvald.hears("Between fights"))
    audit("party", torvald.tap("Party").sees("11/18"))
    gm.new_fight("two-selves", "Other")
    audit("absent", torvald.tap("Table").hears("is not in this fight").sees("The GM is setting up"))


def test_a_lost_tap_and_being_out_of_touch(gm, sit):
    brann = sit(gm.command("dice players", "attack Ogre"), "Brann")
    brann.tab.page.route("**/answer", lambda route: route.abort())
    audit("lost-tap", brann.tap("7").sees("No answer"))
    gm.table.run(gm.stack.stop_sharing)
    audit("out-of-touch", brann.hears("Out of touch"))


def test_looking_for_the_table(gm, sit):
    brann = sit(gm, "Brann")
    brann.tab.page.route("**/events", lambda route: route.abort())
    brann.tab.page.reload()
    audit("looking", brann.hears("Looking for the table"))


def test_an_attack_from_the_first_tap_to_the_offer_of_luck(gm, sit):
    gm.command("set foes defend=none", "dice players")
    brann = audit("your-turn", sit(gm, "Brann").hears("Your turn"))
    audit("targets", brann.tap("Attack").sees("Whom?"))
    audit("several", brann.tap("Several…", "Go").sees("Choose someone").tap("Ogre", "Mira"))
    audit("waiting", brann.tap("Go").hears("Waiting for the GM"))
    gm.decline()
    audit("declined", brann.sees("The GM said no"))
    brann.tap("Attack", "Ogre").hears("Waiting for the GM")
    gm.take()
    audit("d20", brann.hears("Your roll"))
    audit("damage", brann.tap("12").sees("Roll for damage"))
    audit("luck", brann.tap("1").sees("Use luck"))
    audit("second-attack", brann.tap("Attack").sees("Whom?")).tap("Back", "End my turn")
    audit("turn-over", brann.hears("Your turn is over"))


def test_a_defence_and_a_roll_that_is_typed(gm, sit):
    brann = sit(gm.command("dice players"), "Brann")
    gm.command("attack Brann by=Ogre dice=19")
    audit("defence", brann.hears("Your choice"))
    audit("hurt", brann.tap("evade").sees("Roll for escape").tap("2").sees("Brann loses"))
    gm.command("weapon Brann Maul damage=2d6", "attack Ogre with=Maul defend=none dice=15")
    audit("typed", brann.sees("What 2d6 shows"))
    audit("bad-roll", brann.send(99).sees("2 to 12"))


def test_a_casters_whole_turn(gm, sit):
    gm.command("modifier Mira Hot cost=+1", "spell Mira Doom complexity=9", "next dice=8")
    mira = sit(gm, "Mira")
    audit("casters-sheet", mira.tap("Sheet").sees("Fireball"))
    audit("spells", mira.tap("Cast").sees("Ward", "#controls"))
    audit("limit", mira.tap("Doom", "All I can").sees("Ask the GM anyway")).tap("Back", "Back")
    audit("mana", mira.tap("Fireball", "Ogre").sees("All I can"))
    audit("whole-turn", mira.send(2).tap("Mod", "Hot").sees("then Mod"))


def test_the_wounded_the_fallen_and_the_hidden(gm, sit):
    brann = sit(gm, "Brann")
    gm.command("damage Brann 17", "tag Brann prone 2", "damage Mira 6", 'damage "Goblin 1" 50')
    gm.command('flee "Goblin 2"', "hide Brann")
    audit("hidden", brann.sees("you, hidden").sees("fled"))
    audit("sheet", brann.tap("Sheet").sees("prone", "#sheet"))
    audit("on-its-side", brann.tap("Log").sees("Newest first"), size=(740, 360))


@pytest.mark.parametrize(("game", "name"), [("dreaming-awake", "Wren"), ("two-selves", "Noor")])
def test_a_check_with_skills(share, sit, game, name):
    gm = share(Fight.demo(game))
    player = audit(f"{game}-stats", sit(gm, name).tap("Sheet", "Check").sees("Of what?"))
    audit(f"{game}-skills", player.tap(player.buttons[0]).sees("With a skill?"))


def test_a_setback_and_dreamstuff(share, sit):
    gm = share(
        Fight("two-selves", "add Ann pc init=9 dreamstuff=2", "add 11 Rat init=1", "start", "world dream")
    )
    ann = sit(gm.command("damage Ann 99", "set foes defend=best", "dice players"), "Ann", is_trusted=True)
    audit("setback", ann.tap("Attack", "Rat 1").sees("risks a permanent consequence"))
    audit("dreamstuff", ann.tap("Go ahead", "Roll for me").sees("Spend Dreamstuff"))


def test_d20_with_a_routine_advantage_and_a_death_save(share, sit):
    gm = share(Fight.demo("d20"))
    gm.command(
        "add 6 Kobold init=1",
        'set Garrick routine="2 Longsword"',
        "tag Garrick keen advantage",
        "dice players",
    )
    garrick = sit(gm, "Garrick", is_trusted=True)
    audit("second-hand", garrick.tap("Attack", "Drake").sees("And Longsword at whom?"))
    audit("advantage", garrick.tap("Goblin 1", "3", "17", "4", "2").sees("(2 of 2)"))
    audit("routine", garrick.tap("18", "8").sees("Goblin 1 is down"))
    gm.command("untag Garrick keen", "damage Garrick 28", *["next"] * 11)
    audit("death-save", garrick.sees("Roll for death save"))
    audit("dying", garrick.tap("9").sees("fails a death save").tap("Sheet"))


def test_fate_dice(share, sit):
    gm = share(
        Fight(added("tides"), "add Ann pc init=9", "add Rat init=1", "start", "dice players", "attack Rat")
    )
    audit("fate-dice", sit(gm, "Ann").sees("−4"))


def test_a_television(gm, open_page):
    television = open_page(gm.invite, size=(1280, 720)).tap("Just watch, in large type")
    television.tab.page.wait_for_url("**/tv")
    gm.command(*["damage Ogre 1"] * 20)
    audit("television", television.sees("badly"), size=(1280, 720))
