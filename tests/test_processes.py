"""The suite's own guards: a test that hangs, or leaves a process behind, fails."""

import subprocess
import sys

import psutil
import pytest

from tests.processes import none_left_behind

SLEEPER = [sys.executable, "-c", "import time; time.sleep(600)"]


def test_a_child_that_is_left_fails_the_test_and_is_ended():
    with pytest.raises(AssertionError, match=r"Left running.*sleep"), none_left_behind(grace=0):
        child = subprocess.Popen(SLEEPER)
    assert child.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux hands orphans to an ancestor.")
def test_so_does_an_orphan_in_a_session_of_its_own():
    start = f"import subprocess as s; print(s.Popen({SLEEPER}, stdout=s.DEVNULL, start_new_session=True).pid)"
    with pytest.raises(AssertionError, match=r"Left running.*sleep"), none_left_behind(grace=0):
        orphan = psutil.Process(int(subprocess.check_output([sys.executable, "-c", start])))
    assert orphan.wait()


def test_every_test_has_a_time_limit(pytestconfig):
    assert float(pytestconfig.getini("timeout")) > 0
