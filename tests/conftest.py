import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import Fight
from tests.keys import Keys
from tracker import games

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder of the test's own. No test may leave a bug report in it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DREAMTRACK_HOME", str(folder))
    monkeypatch.delenv("NO_COLOR", raising=False)
    yield folder
    reports = [report.read_text() for report in folder.glob("reports/*")]
    assert not reports, reports[0]


@pytest.fixture(params=games.KEYS)
def game(request):
    return request.param


@pytest.fixture
def demo(game):
    return Fight.demo(game)


@pytest.fixture
def mill():
    """The DreamScape demo, open in the app."""
    return Keys(Fight.demo("dreamscape"))
