import pytest

from scripts import fuzz


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_a_short_run_finds_nothing(target, seed):
    assert fuzz.try_seed(target, seed) > 0
