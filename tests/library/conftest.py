import pytest

from tests.helpers import shell


@pytest.fixture
def bring(tmp_path):
    def arguments(name, data, *options, game="dreamscape"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return "library", "import", tmp_path / name, "--game", game, *options

    return arguments


@pytest.fixture(autouse=True)
def region(monkeypatch):
    """Western, wherever the tests are run, unless a test sets another."""

    def set_to(setting, code_page="utf-8"):
        monkeypatch.setenv("LANG", setting)
        monkeypatch.setattr("locale.getencoding", lambda: code_page)

    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.delenv("LC_CTYPE", raising=False)
    set_to("C.UTF-8")
    return set_to


@pytest.fixture
def on(tmp_path, monkeypatch):
    def switch(laptop):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / laptop))
        return tmp_path / laptop

    return switch


@pytest.fixture
def carry(on, tmp_path):
    def bring(source, target):
        on(source)
        shell("backup", tmp_path / "all.zip", "--replace")
        on(target)
        return shell("unpack", tmp_path / "all.zip")

    return bring
