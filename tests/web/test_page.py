"""The page in Chromium, Firefox and WebKit, beside the app's real server."""

import json
import time

import pytest

from tests.helpers import Fight, shell

pytestmark = [
    pytest.mark.posix,
    pytest.mark.parametrize("browser", ["Chromium", "Firefox", "WebKit"], indirect=True),
]
SET_HIDDEN = """(Object.defineProperty(document, "hidden", { value: %s, configurable: true }),
  document.dispatchEvent(new Event("visibilitychange")))"""


@pytest.fixture
def brann(gm, sit):
    """He is trusted, and it is his turn."""
    return sit(gm.command("set foes defend=none", "dice players"), "Brann", is_trusted=True).hears(
        "Your turn"
    )


def on_the_way(player, code):
    """Answers go through that code, which has `go` to send one on."""
    player.run(
        f"""((real) => window.fetch = async (path, options) => {{
          const go = () => real(path, options);
          if (path !== "/answer") return go();
          {code}
        }})(window.fetch.bind(window))"""
    )


def test_the_code_lets_a_player_in_and_the_link_stays_whole_until_they_have_a_seat(gm, open_page):
    player = open_page(gm.invite, f"http://127.0.0.1:{gm.invite.port}/").hears("Join the table")
    player.send("ABC").sees("That is not the code")
    player.send(gm.invite.code.lower()).tap("Mira").hears("Waiting for a seat")
    player.open(f"http://127.0.0.1:{gm.invite.port}/#{gm.invite.link}").hears("Waiting for a seat")
    assert player.run("location.hash")
    gm.take()
    assert not player.sees("Sheet", "nav").run("location.hash")
    gm.open_sharing().press("r").choose("Renew")
    player.sees("The GM has made a new link")


def test_a_turn_from_the_first_tap_to_the_sheet_afterwards(gm, brann):
    gm.command("weapon Brann Maul damage=4d6")
    brann.tap("Attack").choose_way("Maul").tap("Ogre").hears("Your roll").tap("15")
    brann.sees("Taken Roll for accuracy: 15", "#fate").sees("Brann's Maul hits Ogre", "#report")
    brann.send(99).sees("Declined").sees("give 4 to 24").send("3+4+5+6")
    brann.sees("damage 4d6[3+4+5+6] = 18", "#report").tap("End my turn").hears("Your turn is over")
    assert gm.fight.now("Ogre") == 9 and "Sent to the GM" not in brann.text("body")
    gm.type_roll(1).command("damage Brann 5")
    brann.sees("Brann loses 5 HP", "#report[aria-live=polite]").tap("Sheet").sees("13/18", "#sheet")


def test_two_taps_a_third_of_a_second_apart_act_once(gm, brann):
    gm.command("attack Ogre dice=15")
    spot = brann.spot("Roll for me")
    # The page times them, so that a slow machine cannot make the second a considered one.
    brann.run(
        f"""(async () => {{
          document.elementFromPoint(...{json.dumps(spot)}).click();
          await new Promise((then) => new MutationObserver(then).observe(controls, {{ childList: true }}));
          await new Promise((then) => setTimeout(then, 350));
          [...controls.querySelectorAll("button")].pop().click();
        }})()"""
    )
    assert "End my turn" in brann.sees("that tap did nothing").buttons
    assert gm.fight.turn == (1, "Brann") and not gm.stack.opened.question


def test_a_tap_that_is_lost_or_whose_reply_is_lost_says_so_and_acts_once(gm, brann):
    gm.command("attack Ogre")
    on_the_way(brann, "if (window.isBack) await go(); throw new TypeError();")
    brann.tap("15").sees("No answer Roll for accuracy: 15", "#fate").run("window.isBack = true")
    brann.sees("Taken Roll for accuracy: 15", "#fate").sees("Roll for damage")
    assert gm.stack.opened.question.roll.step == "damage"


def test_a_tap_that_the_gm_beats_is_too_late_until_the_next_tap(gm, brann):
    gm.command("attack Ogre")
    on_the_way(
        brann, "await (window.held = window.held || new Promise((then) => window.free = then)); return go();"
    )
    brann.tap("1").sees("Sending", "#fate")
    gm.type_roll(15)
    brann.run("window.free()")
    brann.sees("Too late Roll for accuracy: 1", "#fate")
    gm.type_roll(6)
    assert "Too late" in brann.sees("Ogre takes damage", "#report").text("#fate")
    assert gm.fight.now("Ogre") == 25 - (6 + 7 - 2)
    assert not brann.tap("Check").sees("Of what?").text("#fate")
    gm.next_turn().type_roll(1)
    brann.sees("moved on while you were choosing", "#fate")


def test_targets_keep_the_weapon_and_need_someone(gm, brann):
    brann.tap("Attack").choose_way("fist").tap("Several…", "Go").sees("Choose someone.").tap("Back")
    assert brann.run("controls.querySelector('select').value") == "fist"
    brann.tap("Several…", "Ogre", "Goblin 1", "Go").sees(
        "Waiting Attack Ogre and Goblin 1 with fist", "#fate"
    )
    gm.decline()
    brann.sees("The GM said no.", "#fate")


def test_a_hidden_tab_lets_go_and_catches_up_with_its_half_typed_roll(gm, brann):
    gm.command("weapon Brann Maul damage=2d6", "attack Ogre with=Maul dice=15")
    brann.sees("What 2d6 shows").type(7).run(SET_HIDDEN % "true")
    deadline = time.monotonic() + 10
    while gm.table.run(lambda: gm.stack.sharing.in_touch):
        assert time.monotonic() < deadline
    brann.run(SET_HIDDEN % "false")
    brann.hears("Your roll").tap("Send").sees("Ogre takes damage")
    assert gm.fight.now("Ogre") == 25 - (7 - 2)


def test_the_sound_is_off_until_it_is_turned_on_and_is_remembered(gm, brann):
    count_notes = """(window.notes = 0, OscillatorNode.prototype.start = () => window.notes++,
      OscillatorNode.prototype.stop = () => {})"""
    brann.run(count_notes)
    gm.next_turn().type_roll(1)
    brann.hears("Mira's turn")
    gm.undo()
    assert brann.hears("Your turn").run("window.notes") == 0
    brann.tap("Sound off").open(brann.run("location.href")).sees("Sound on").tap("Sheet").run(count_notes)
    gm.next_turn().type_roll(1)
    brann.hears("Mira's turn")
    gm.undo()
    assert brann.hears("Your turn").run("window.notes") == 2


def test_between_fights_the_party_can_be_read_and_follows_the_gms_keys(share, sit):
    gm = share(
        Fight("dreamscape", "party Wayfarers", "add Rat", "start", "damage Torvald 7", "purse coin 40")
    )
    torvald = sit(gm, "Torvald")
    gm.command("end").back().open_home()
    torvald.hears("Between fights").tap("Party").sees("coin ×40").sees("HP 18/18 → 11/18")
    shell("party", "Wayfarers", "rest", "--game", "dreamscape")
    torvald.sees("HP full again").tap("Sheet").sees("18/18", "#sheet")


def test_names_stay_text_and_everything_fits_a_thumb(gm, brann):
    name = "<img src=x><b>" + "W" * 24
    gm.command(f'set Ogre name="{name}"', f'tag Brann "{name}"')
    brann.tap("Attack").sees(name, "#controls")
    for page in ("Table", "Sheet", "Log"):
        assert not brann.tap(page).run("document.querySelector('main b, #dock b, #report b, section img')")
        assert brann.run(
            "[...document.querySelectorAll('html, section')].every((e) => e.scrollWidth <= e.clientWidth)"
        )
    sizes = brann.run("[...document.querySelectorAll('button')].map((e) => [e.offsetWidth, e.offsetHeight])")
    assert len(sizes) > 6 and all(min(size) >= 44 for size in sizes if any(size))


def test_a_television_shows_the_whole_of_a_long_order(gm, open_page):
    gm.command("add 20 Rat init=1")
    television = open_page(gm.invite, size=(1280, 720)).sees("Who do you play?")
    television.open(f"http://127.0.0.1:{gm.invite.port}/tv").hears("Brann's turn")
    assert television.run("document.querySelectorAll('.order li').length") == 27
    assert television.run("isWhollyInView('#fight')")
