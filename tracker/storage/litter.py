"""Listing a folder without what systems and tools leave in it, such as macOS's `._Mill.json`."""

import os
from pathlib import Path

_LITTER = {"__macosx", "@eadir", "thumbs.db", "desktop.ini", "icon\r"}


def is_litter(name: str) -> bool:
    """No fight's file begins with a dot, since `file_name` writes that as a code."""
    return name.startswith(".") or name.lower() in _LITTER


def has_litter(relative: str) -> bool:
    """Whether a path such as `saves/._Mill.json` is litter, or lies in a folder that is."""
    return any(map(is_litter, relative.split("/")))


def names_in(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not is_litter(name)]
    except OSError:
        return []


def matching(folder: Path, pattern: str) -> list[Path]:
    """For any pattern with a part that begins with `*`, which would match litter too."""
    return [path for path in folder.glob(pattern) if not has_litter(path.relative_to(folder).as_posix())]
