"""The page in Chromium, beside the app in a terminal."""

import re
import signal
import time
from contextlib import suppress
from functools import partial

import pytest
from playwright.sync_api import TimeoutError, expect

from scripts.browser_players import Laptop
from scripts.phones import invite_on_loopback
from tests.helpers import Fight
from tracker import games

pytestmark = pytest.mark.posix
GRACE = 1.1
"""A key that comes sooner than this after a phone's change may be refused."""
PARTIES = {
    "d20": ("add Ann pc hp=40", "add Bo pc hp=40", "weapon pcs Axe hit=9"),
    "dreamscape": (
        *("add Ann pc str=9 acu=9", "add Bo pc str=9 per=9 cog=7", "weapon Ann Axe damage=1d6+3"),
        "spell Bo Bolt complexity=1 cost=1 damage=1d6+3",
    ),
    "dreaming-awake": ("add Ann pc strength=9 dexterity=9", "add Bo pc strength=9 dexterity=9"),
    "two-selves": ("add Ann pc physical=4d6", "add Bo pc physical=4d6"),
}


@pytest.fixture
def invite(home):
    return invite_on_loopback(home)


@pytest.fixture
def join(open_page, invite):
    return partial(open_page, invite)


def laptop(home):
    return Laptop("open", "Test", home=home, size=(100, 30))


def do_what_is_called_for(player, has_acted):
    """One tap's worth, or one action's. Returns whether there was anything to do."""
    call = player.call.inner_text()
    if call not in ("Your roll", "Your choice", "Your turn"):
        return False
    player.page.set_default_timeout(3000)
    # The call may be a moment old, and its buttons gone. The caller's deadline catches a page that is stuck.
    with suppress(TimeoutError):
        if call == "Your roll":
            player.tap("Roll for me")
        elif call == "Your choice":
            player.dock.get_by_role("button").first.tap()
        elif player.button("Back").count():
            player.tap("Back")
        elif player.name in has_acted or not player.button("Attack").count():
            player.tap("End my turn")
            has_acted.discard(player.name)
        else:
            casts = player.button("Cast").count()
            player.tap("Cast", "Bolt") if casts else player.tap("Attack")
            player.dock.get_by_role("button", name=re.compile("Rat")).first.tap()
            if casts:
                player.tap("All I can")
            has_acted.add(player.name)
    expect(player.dock.locator("[aria-disabled]")).to_have_count(0)
    return True


def play_the_foes(app, state, has_acted):
    time.sleep(GRACE)
    foe = next(who for who in state["combatants"] if who["name"] == state["turn"])
    if not next(iter(foe["tracks"].values()))["now"]:
        app.type(f":out @{foe['label']}\r ")
    else:
        app.type(" " if foe["name"] in has_acted else ":attack Ann\r")
        has_acted ^= {foe["name"]}


def test_a_whole_fight_with_a_restart_in_it(game, home, join):
    track = games.load(game).first_track
    fight = Fight(
        game, *PARTIES[game], f"add 2 Rat {track}.max=1 init=11", "set foes defend=best", "dice players"
    )
    app = laptop(home).share()
    try:
        ann, bo, television = join(), join(), join(size=(1280, 720))
        app.admit(ann, "Ann").admit(bo, "Bo", key="t").type("\x1b")
        television.page.get_by_role("link", name="Just watch").tap()
        television.hears("Get ready")
        app.send(" ")
        for player in (bo.hears("Your roll"), ann.hears("Your roll")):
            player.tap("Roll for me")
        has_acted, has_restarted, deadline = set(), False, time.monotonic() + 240
        while not all(who["down"] for who in fight.json["combatants"] if who["side"] == "foe"):
            assert time.monotonic() < deadline, app.text
            if not has_restarted and has_acted:
                app.kill()
                ann.hears("Out of touch")
                app, has_restarted = laptop(home).share().wait_for("3 connected").type("\x1b"), True
                has_acted.discard("Ann")  # A request that the GM has not taken does not outlast the app.
            if do_what_is_called_for(ann, has_acted) or do_what_is_called_for(bo, has_acted):
                continue
            state = fight.json
            if "Ann asks to" in app.text:
                app.type("y")
            elif str(state["turn"]).startswith("Rat") and not state["question"]:
                play_the_foes(app, state, has_acted)
        fight.do("end")
        for screen in (ann, bo, television):
            screen.hears("The fight is over")
        television.sees("hits Rat")
        assert has_restarted and "(from Ann)" in fight.log and "(from Bo)" in fight.log
    finally:
        app.kill()


@pytest.fixture
def table(home, join):
    """Brann, who is trusted, on his turn of the DreamScape demo."""
    fight = Fight.demo("dreamscape")
    fight.do("set foes defend=none", "dice players")
    with laptop(home) as app:
        app.share()
        brann = join()
        app.admit(brann, "Brann", key="t").type("\x1b")
        yield fight, app, brann.hears("Your turn")


def test_the_short_code_lets_a_player_in(table, join, invite):
    player = join(f"http://127.0.0.1:{invite.port}/").hears("Join the table")
    player.send("ABC").sees("That is not the code")
    player.send(invite.code.lower()).sees("Who do you play?")
    assert "#" not in table[2].page.url


def test_a_sleeping_phone_catches_up_when_it_is_looked_at(table):
    fight, app, brann = table
    # A stopped app keeps its connections open and says nothing, as a sleeping phone's seem to.
    app.child.kill(signal.SIGSTOP)
    brann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(brann.hears("Out of touch").button("Attack")).to_be_disabled()
    fight.do("damage Brann 5")
    app.child.kill(signal.SIGCONT)
    expect(brann.hears("Your turn").sees("13/18").button("Attack")).to_be_enabled()


def test_silence_is_noticed(table):
    _, app, brann = table
    brann.page.clock.install()
    brann.page.reload()
    brann.hears("Your turn")
    app.child.kill(signal.SIGSTOP)
    brann.page.clock.fast_forward(11_000)
    brann.hears("Out of touch")
    app.child.kill(signal.SIGCONT)
    brann.hears("Your turn")


def test_a_double_tap_acts_once_and_does_not_land_on_the_next_buttons(table):
    fight, _, brann = table
    brann.tap("Attack", "Ogre").sees("Roll for accuracy")
    expect(brann.button("4")).to_be_enabled()
    brann.page.evaluate(
        """async () => {
          const four = () => [...document.querySelectorAll(".pad button")][5];
          const first = four();
          first.click();
          first.click();
          await new Promise((then) => new MutationObserver(then).observe(controls, { childList: true }));
          four().click();
        }"""
    )
    brann.sees("Roll for damage").tap("1").sees("You rolled")
    assert "d20[6]" in fight.log and fight.now("Ogre") == 25 - (1 + 7 - 2)


def test_of_racing_answers_the_first_wins(table):
    fight, app, brann = table
    brann.tap("Attack", "Ogre").sees("Roll for accuracy")
    held = []
    brann.page.route("**/answer", lambda route: held.append(route), times=1)
    brann.tap("1")
    time.sleep(GRACE)
    app.type("15\r")
    brann.sees("Roll for damage")
    held[0].continue_()
    brann.tap("6").sees("You rolled")
    assert fight.now("Ogre") == 25 - (6 + 7 - 2)


def test_a_half_typed_roll_survives_other_news(table):
    fight, _, brann = table
    fight.do("weapon Brann Maul damage=2d6", "attack Ogre with=Maul dice=15")
    brann.page.get_by_role("textbox").fill("7")
    brann.turn_to("Sheet").page.evaluate("window.dispatchEvent(new Event('online'))")
    brann.hears("Your roll").tap("Send").sees("You rolled")
    assert fight.now("Ogre") == 25 - (7 - 2)


def test_several_targets_keep_the_weapon_on_a_phone_on_its_side(table):
    _, _, brann = table
    brann.page.set_viewport_size({"width": 740, "height": 360})
    brann.tap("Attack").page.get_by_role("radio", name="fist").check()
    brann.tap("Several…", "Ogre", "Goblin 1", "Go").sees("You attack Goblin 1 with fist")
    expect(brann.button("Roll for me")).to_be_in_viewport()


def test_names_stay_text_and_everything_fits_a_thumb_on_a_small_screen(table):
    fight, _, brann = table
    name = "<img src=x><b>" + "W" * 24
    fight.do(f'set Ogre name="{name}"', f'tag Brann "{name}"')
    brann.tap("Attack").sees(name)
    for page in ("Fight", "Sheet", "Log"):
        brann.turn_to(page)
        assert brann.page.locator("main b, #dock b, main section img").count() == 0
        assert brann.page.evaluate(
            "[...document.querySelectorAll('html, section')].every((e) => e.scrollWidth <= e.clientWidth)"
        )
    boxes = [button.bounding_box() for button in brann.page.get_by_role("button").all()]
    assert len(boxes) > 6 and all(box["height"] >= 44 and box["width"] >= 44 for box in boxes)


def test_a_television_shows_the_whole_of_a_long_order(table, join):
    table[0].do("add 20 Rat init=1")
    television = join(size=(1280, 720))
    television.page.get_by_role("link", name="Just watch").tap()
    television.page.wait_for_url("**/tv")
    rows = television.page.get_by_role("list", name="Order").get_by_role("listitem")
    expect(rows).to_have_count(27)
    for row in rows.all():
        expect(row).to_be_in_viewport(ratio=0.99)
