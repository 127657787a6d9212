"""A fight's name as a file name that is safe on every system, and back."""

import os
import re
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from tracker.model.errors import Refusal
from tracker.model.text import clean

_DEVICES = r"con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]"
"""Windows takes these for devices, whatever follows a dot."""
_UNSAFE = re.compile(rf'[/\\:*?"<>|%]|^\.|[. ]$|^(?=({_DEVICES}) *(\.|$)).', re.IGNORECASE)
_MOST_BYTES = 240


def file_name(name: str) -> str:
    stem = _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", name)
    if len(stem.encode()) > _MOST_BYTES:
        raise Refusal("That name is too long for a file; choose a shorter one.")
    return stem + ".json"


def free_path(folder: Path, name: str) -> Path:
    """Where a save of that name can go, with a number if it needs one."""
    paths = (folder / file_name(f"{name} {number}" if number > 1 else name) for number in count(1))
    return next(path for path in paths if not any(map(os.path.lexists, (path, companion_folder(path)))))


def name_of(path: Path) -> str:
    return clean(unquote(path.name.removesuffix(".json")))


def companion_folder(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".json") + ".d")


UNFINISHED = "unfinished"
"""In a fight's folder, while a step is in the library and not yet in the save."""
