"""`settings.toml` in the data folder: the theme, its colours, keys, dice and the backup folder."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple, get_args

from tracker import games
from tracker.model.errors import Refusal
from tracker.model.scene import DiceMode
from tracker.model.text import brief, clean, listing, unknown
from tracker.ui.kit.keymap import Keymap
from tracker.ui.kit.theme import PALETTES, THEMES

_KEY = re.compile(r"|[^\s0-9]|space|tab|f[1-9]|f1[0-2]|ctrl\+[abd-gk-ln-z]")


class Settings(NamedTuple):
    theme: str = "dark"
    odds: bool = True
    dice: DiceMode = "auto"
    colours: dict[str, str] = {}
    keys: dict[str, str] = {}
    backup_folder: Path | None = None


def _section(
    document: dict[str, Any], name: str, known: list[str], valid: re.Pattern[str], advice: str
) -> dict[str, str]:
    section = document.get(name, {})
    if not isinstance(section, dict):
        raise Refusal(f"{name}: this must be a section, written [{name}].")
    for key, value in section.items():
        if key not in known:
            raise Refusal(f"{name}.{key}: {unknown('such setting as', key, known)}")
        if not isinstance(value, str) or not valid.fullmatch(value):
            raise Refusal(f"{name}.{key}: {brief(str(value))} will not do; {advice}.")
    return section


def _folder(value: object) -> Path | None:
    if value == "":
        return None
    if not isinstance(value, str) or not (path := Path(os.path.expanduser(value))).is_absolute():
        raise Refusal(
            "backup_folder: give a folder's whole path in single quotes, such as '~/Dropbox/fights'."
        )
    return path


def _read(document: dict[str, Any]) -> Settings:
    if strange := [name for name in document if name not in Settings._fields]:
        raise unknown("setting", strange[0], Settings._fields)
    theme, odds = document.get("theme", "dark"), document.get("odds", True)
    if str(theme).lower() not in THEMES:
        raise Refusal(f"theme: {brief(str(theme))} will not do; give {listing(THEMES)}.")
    if (dice := document.get("dice", "auto")) not in get_args(DiceMode):
        raise Refusal(f"dice: {brief(str(dice))} will not do; give {listing(get_args(DiceMode))}.")
    if not isinstance(odds, bool):
        raise Refusal("odds: give true or false, without quotes.")
    colours = _section(
        document, "colours", list(PALETTES["dark"]), re.compile("#[0-9a-fA-F]{6}"), 'write it like "#82aaff"'
    )
    every_game = [games.load(key) for key in games.KEYS] if "keys" in document else []
    names = [action.name for game in every_game for action in Keymap(game, {}).actions]
    keys = _section(
        document, "keys", names, _KEY, 'give one character (not a digit), "space", "tab", "f2" or "ctrl+e"'
    )
    for game in every_game:
        Keymap(game, keys)
    return Settings(theme.lower(), odds, dice, colours, keys, _folder(document.get("backup_folder", "")))


def load(folder: Path) -> tuple[Settings, str]:
    """The settings; or, after a mistake, the defaults and what the mistake was."""
    path = folder / "settings.toml"
    if not path.is_file():
        return Settings(), ""
    import tomllib

    try:
        return _read(tomllib.loads(path.read_text(encoding="utf-8-sig"))), ""
    except (Refusal, OSError, ValueError) as mistake:
        return Settings(), clean(f"{path.name} is not used. {mistake}")
