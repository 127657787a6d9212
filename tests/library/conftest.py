import pytest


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
