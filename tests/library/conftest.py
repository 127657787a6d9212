import pytest


@pytest.fixture
def bring(tmp_path):
    def arguments(name, data, *options, game="dreamscape"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return "library", "import", tmp_path / name, "--game", game, *options

    return arguments
