"""axe on each state of the page, in light and dark."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers import Fight

pytestmark = pytest.mark.posix
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
TALL = (360, 1400)
"""axe cannot judge the colours of what is scrolled out of view."""


def faults(player):
    page, found = player.page, []
    # axe passes over the buttons while they are held.
    expect(page.locator("[aria-disabled]")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for fault in page.evaluate("axe.run({ preload: false }).then((result) => result.violations)"):
            found += [(scheme, fault["id"], node["html"], node["failureSummary"]) for node in fault["nodes"]]
    return found


def audit(player):
    assert faults(player) == []
    return player


@pytest.fixture
def sit(open_page):
    def sit(gm, name):
        player = open_page(gm.invite, size=TALL).tap(name).hears("Waiting for a seat")
        gm.take()
        expect(player.button("Sheet")).to_be_visible()
        return player

    return sit


def test_axe_notices_a_button_with_no_name_and_text_that_is_faint_in_the_dark(gm, sit):
    brann = sit(gm, "Brann")
    brann.button("Attack").evaluate("(button) => button.replaceChildren()")
    brann.button("Check").evaluate("(button) => button.style.setProperty('color', '#222')")
    assert [fault[:2] for fault in faults(brann)] == [
        ("light", "button-name"),
        ("dark", "button-name"),
        ("dark", "color-contrast"),
    ]


def test_joining(gm, open_page):
    player = open_page(gm.invite, f"http://127.0.0.1:{gm.invite.port}/", size=TALL)
    audit(player.hears("Join the table"))
    audit(player.send("ABC").sees("That is not the code"))
    audit(player.send(gm.invite.code).sees("Who do you play?"))
    audit(player.tap("Mira").hears("Waiting for a seat"))
    gm.decline()
    audit(player.sees("The GM said no."))


def test_before_and_between_fights(gm, sit):
    mira = sit(gm, "Mira")
    audit(mira.hears("You are next"))
    gm.end_fight()
    audit(mira.hears("The fight is over"))
    gm.table.run(lambda: gm.stack.sharing.host.follow(None))
    audit(mira.hears("between fights"))


def test_a_fight_that_is_being_set_up(share, sit):
    gm = share(Fight("dreamscape", "add Ann pc", "add Bo pc", "dice players"))
    ann = audit(sit(gm, "Ann").hears("Get ready"))
    audit(ann.turn_to("Log").sees("Nothing has happened yet"))
    gm.command("remove Ann")
    audit(ann.turn_to("Fight").hears("Ann is not in this fight"))
    gm.command("remove Bo")
    audit(ann.sees("The GM is setting up"))


def test_out_of_touch(gm, sit):
    brann = sit(gm, "Brann")
    gm.table.run(gm.stack.stop_sharing)
    audit(brann.hears("Out of touch"))


def test_looking_for_the_table(gm, sit):
    brann = sit(gm, "Brann")
    brann.page.route("**/events", lambda route: route.abort())
    brann.page.reload()
    audit(brann.hears("Looking for the table"))


def test_an_attack_from_the_first_tap_to_the_offer_of_luck(gm, sit):
    gm.command("set foes defend=none", "dice players")
    brann = audit(sit(gm, "Brann").hears("Your turn"))
    audit(brann.tap("Attack").sees("Whom?"))
    audit(brann.tap("Several…", "Ogre", "Mira"))
    audit(brann.tap("Mira", "Go").hears("Waiting for the GM"))
    gm.decline()
    audit(brann.sees("The GM said no to"))
    brann.tap("Attack", "Ogre").hears("Waiting for the GM")
    gm.take()
    audit(brann.hears("Your roll"))
    audit(brann.tap("1").sees("Use luck"))


def test_a_defence_and_a_roll_that_is_typed(gm, sit):
    brann = sit(gm, "Brann")
    gm.command("attack Brann by=Ogre dice=19")
    audit(brann.hears("Your choice"))
    brann.tap("none").hears("Your turn")
    gm.command("dice players", "weapon Brann Maul damage=2d6", "attack Ogre with=Maul defend=none dice=15")
    audit(brann.sees("What 2d6 shows"))
    audit(brann.send(99).sees("2 to 12"))


def test_a_caster(gm, sit):
    gm.command("next dice=8", "cast Fireball Ogre invest=1")
    mira = sit(gm, "Mira")
    audit(mira.turn_to("Sheet").sees("Fireball"))
    audit(mira.tap("Cast").sees("Ward"))
    audit(mira.tap("Back", "Invest").sees("All I can"))


def test_the_wounded_the_fallen_and_the_hidden(gm, sit):
    brann = sit(gm, "Brann")
    gm.command("damage Brann 17", "damage Mira 6", "tag Brann prone 2", 'damage "Goblin 1" 50')
    gm.command('flee "Goblin 2"', "hide Brann")
    audit(brann.sees("you, hidden").sees("fled"))
    audit(brann.turn_to("Sheet").sees("prone"))
    brann.page.set_viewport_size({"width": 740, "height": 360})
    audit(brann.turn_to("Log").sees("Newest first"))


@pytest.mark.parametrize(("game", "name"), [("dreaming-awake", "Wren"), ("two-selves", "Noor")])
def test_a_sheet_and_a_check_with_skills(share, sit, game, name):
    player = sit(share(Fight.demo(game)), name)
    audit(player.turn_to("Sheet").tap("Check").sees("Of what?"))
    player.dock.get_by_role("button").first.tap()
    audit(player.sees("With a skill?"))


def test_a_television(gm, open_page):
    television = open_page(gm.invite, size=(1280, 720))
    television.page.get_by_role("link", name="Just watch").tap()
    television.page.wait_for_url("**/tv")
    audit(television.hears("Brann's turn"))
    gm.command(*["damage Ogre 1"] * 20)
    audit(television.sees("badly"))
