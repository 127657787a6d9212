"""We lean on Textual's internals, so what uses them is tried with the lowest and highest release allowed."""

import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.helpers import ROOT

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
TEXTUAL = next(each for each in map(Requirement, DEPENDENCIES) if each.name == "textual")
BOUNDS = {bound.operator: bound.version for bound in TEXTUAL.specifier}
ON_ITS_INTERNALS = "test_keyboard or utf_8 or after_a_pause or screen_catches_up"


@pytest.mark.parametrize("wanted", [f"=={BOUNDS['>=']}", f"<{BOUNDS['<']}"], ids=["lowest", "highest"])
def test_keys_painting_and_pausing_work(wanted, tmp_path):
    def python(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments],
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("-m", "pip", "install", "--no-deps", "--target", tmp_path, f"textual{wanted}")
    assert python("-c", "import textual; print(textual.__file__)").startswith(str(tmp_path))
    python("-m", "pytest", "tests/ui/test_keyboard.py", "tests/ui/test_terminals.py", "-k", ON_ITS_INTERNALS)
