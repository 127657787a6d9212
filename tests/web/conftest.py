from contextlib import ExitStack

import pytest

from scripts.browser import chromium
from scripts.browser_players import Player
from scripts.phones import link_of
from tests.helpers import Fight
from tests.web.sharing import sharing


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    """The GM of these tests has always seen the screen, however soon they press a key."""
    monkeypatch.setattr("tracker.web.requests.GRACE", 0)
    monkeypatch.setattr("tracker.ui.fight.key_guard.JUST_BEFORE", 0)


@pytest.fixture
def share():
    with ExitStack() as stack:
        yield lambda fight: stack.enter_context(sharing(fight))


@pytest.fixture
def gm(share):
    """The DreamScape demo, shared. It is Brann's turn, and Mira is next."""
    return share(Fight.demo("dreamscape"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """No page may raise an error, break its own policy, or fetch from elsewhere."""
    opened = []

    def open_page(invite, address=None, **options):
        player = Player(browser, address or link_of(invite), **options)
        opened.append((player, invite))
        return player

    yield open_page
    for player, invite in opened:
        player.context.close()
        assert not player.faults
        assert all(url.startswith(f"http://127.0.0.1:{invite.port}/") for url in player.fetched)
