from contextlib import ExitStack

import pytest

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
