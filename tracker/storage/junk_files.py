"""Listing a folder without what systems and tools leave in it, such as macOS's `._Mill.json`."""

import os
from pathlib import Path

_JUNK = {"__macosx", "@eadir", "thumbs.db", "desktop.ini", "icon\r"}


def is_junk(name: str) -> bool:
    """No fight's file begins with a dot, since `file_name` writes that as a code."""
    return name.startswith(".") or name.lower() in _JUNK


def has_junk(relative: str) -> bool:
    """Whether a path such as `saves/._Mill.json` is junk, or lies in a folder that is."""
    return any(map(is_junk, relative.split("/")))


def names_in(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not is_junk(name)]
    except OSError:
        return []


def matching(folder: Path, pattern: str) -> list[Path]:
    """For any pattern with a part that begins with `*`, which would match junk too."""
    return [path for path in folder.glob(pattern) if not has_junk(path.relative_to(folder).as_posix())]
