import inspect
import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import Fight
from tests.keys import Keys
from tests.processes import adopt_orphans, none_left_behind
from tracker import games
from tracker.ui.simulation.runner import Runner

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_configure(config):
    adopt_orphans()
    config.addinivalue_line(
        "markers", "posix: needs a pseudo-terminal, signals or limits, which Windows lacks"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that opens a `Terminal` itself needs no marker written on it."""
    for item in items:
        if "Terminal" in inspect.unwrap(item.function).__code__.co_names:
            item.add_marker("posix")


def pytest_runtest_setup(item):
    if os.name == "nt" and item.get_closest_marker("posix"):
        pytest.skip("It needs a POSIX system.")


@pytest.fixture(autouse=True, scope="session")
def processes_of_wider_fixtures():
    with none_left_behind():
        yield


@pytest.fixture(autouse=True)
def processes():
    """No test may leave one running. A screen that it leaves open has its simulator's workers sent home."""
    runners, make = [], Runner.__init__

    def make_and_note(runner, *arguments):
        make(runner, *arguments)
        runners.append(runner)

    with none_left_behind(), mock.patch.object(Runner, "__init__", make_and_note):
        yield
        for runner in runners:
            runner.close()


@pytest.fixture(autouse=True)
def home(processes, tmp_path, monkeypatch):
    """A data folder of the test's own. No test may leave a bug report in it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DREAMTRACK_HOME", str(folder))
    monkeypatch.delenv("NO_COLOR", raising=False)
    yield folder
    reports = [report.read_text(encoding="utf-8") for report in folder.glob("reports/*")]
    assert not reports, reports[0]


@pytest.fixture(params=(*games.BOOKS, "d20"))
def game(request):
    return request.param


@pytest.fixture
def demo(game):
    return Fight.demo(game)


@pytest.fixture
def mill():
    """The DreamScape demo, open in the app."""
    return Keys(Fight.demo("dreamscape"))
