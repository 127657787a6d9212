"""Fights played to their natural end from phones in Chromium, beside the app in a terminal."""

import signal
import time
from functools import partial

import pytest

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
def join(open_page, home):
    return partial(open_page, invite_on_loopback(home))


def laptop(home):
    return Laptop("open", "Test", home=home, size=(100, 30))


def next_tap(player):
    """What a player who wants the fight over would tap, if they are wanted."""
    buttons, call = player.buttons, player.call
    if call not in ("Your roll", "Your choice", "Your turn"):
        return None
    if "End my turn" in buttons:
        has_acted = "asks the GM" in player.text("#controls") or "Attack" not in buttons
        return "End my turn" if has_acted else "Cast" if "Cast" in buttons else "Attack"
    wanted = [name for name in buttons if name in ("Roll for me", "All I can") or name.startswith("Rat")]
    return next(iter(wanted or buttons), None)


def do_what_is_called_for(player):
    """The page may have moved on since it was read. The caller's deadline catches one that is stuck."""
    name = next_tap(player)
    if spot := name and player.run(f"isSettled() && spotOf({name!r})"):
        player.tab.press(*spot)
    return bool(name)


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
        television.tap("Just watch, in large type").tab.page.wait_for_url("**/tv")
        television.hears("Get ready")
        app.send(" ")
        for player in (bo.hears("Your roll"), ann.hears("Your roll")):
            player.tap("Roll for me")
        has_acted, has_restarted, deadline = set(), False, time.monotonic() + 240
        while television.call != "The foes are beaten":
            assert time.monotonic() < deadline, app.text
            if "Ann asks to" in app.text and not has_restarted:
                app.kill()
                ann.hears("Out of touch")
                app, has_restarted = laptop(home).share().wait_for("3 connected").type("\x1b"), True
                ann.sees("The GM has restarted the app", "#fate")
            if do_what_is_called_for(ann) or do_what_is_called_for(bo):
                continue
            state = fight.json
            if "Ann asks to" in app.text and has_restarted:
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


def test_silence_is_noticed_and_the_phone_catches_up(home, join):
    fight = Fight.demo("dreamscape")
    with laptop(home).share() as app:
        brann = join()
        app.admit(brann, "Brann")
        brann.tab.page.clock.install()
        brann.tab.page.reload()
        brann.hears("Your turn")
        # A stopped app keeps its connections open and says nothing, as a sleeping phone's seem to.
        app.child.kill(signal.SIGSTOP)
        brann.tab.page.clock.fast_forward(11_000)
        assert brann.hears("Out of touch").run("controls.disabled")
        fight.do("damage Brann 5")
        app.child.kill(signal.SIGCONT)
        assert not brann.hears("Your turn").sees("13/18").run("controls.disabled")
