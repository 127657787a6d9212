from contextlib import ExitStack

import pytest

from scripts import other_browsers
from scripts.browser import ChromiumTab, chromium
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
def browser(request):
    """Chromium, unless the test is for each of them."""
    other = other_browsers.BY_NAME.get(getattr(request, "param", ""))
    if other and not other.is_here():
        pytest.skip(f"{request.param} is not installed.")
    with other.start() if other else chromium() as new_tab:
        yield new_tab


@pytest.fixture
def open_page(browser):
    """In Chromium, no page may raise an error, break its own policy, or fetch from elsewhere."""
    tabs = []

    def open_page(invite, address=None, **options):
        tabs.append((browser(), invite))
        return Player(tabs[-1][0], address or link_of(invite), **options)

    yield open_page
    for tab, invite in tabs:
        tab.close()
        if isinstance(tab, ChromiumTab):
            assert not tab.faults
            assert all(url.startswith(f"http://127.0.0.1:{invite.port}/") for url in tab.fetched)


@pytest.fixture
def sit(open_page):
    def sit(gm, name, is_trusted=False):
        player = open_page(gm.invite).tap(name).hears("Waiting for a seat")
        gm.table.run(lambda: gm.stack.sharing.host.take(is_trusted))
        return player.sees("Sheet", "nav")

    return sit
