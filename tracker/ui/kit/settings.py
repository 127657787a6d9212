"""`settings.toml` in the data folder: the theme, its colours, keys, dice and the backup folder."""

# The patterns in the annotations are then compiled only if there is a file to check.
from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct, ValidationError, convert

from tracker import games
from tracker.library.exchange.typed_toml import as_strict_toml
from tracker.model.errors import Refusal
from tracker.model.scene import DiceMode
from tracker.model.text import brief, clean, listing, unknown
from tracker.storage.disk import reason, write_atomically
from tracker.ui.kit.keymap import Keymap
from tracker.ui.kit.palettes.ours import PALETTES
from tracker.ui.kit.theme import OUR_THEMES, theme_names

FILE_NAME = "settings.toml"
_COLOUR = r"\A#[0-9a-fA-F]{6}\Z"
_KEY = r"\A(|[^\s0-9]|space|tab|f[1-9]|f1[0-2]|ctrl\+[abd-gk-ln-z])\Z"


class Settings(Struct):
    theme: str = "dark"
    odds: bool = True
    chance: bool = False
    clock: bool = False
    dice: DiceMode = "auto"
    colours: dict[str, Annotated[str, Meta(pattern=_COLOUR)]] = {}
    keys: dict[str, Annotated[str, Meta(pattern=_KEY)]] = {}
    backup_folder: Path | None = None

    def __post_init__(self) -> None:
        self.theme = self.theme.lower()
        if self.theme not in OUR_THEMES and self.theme not in theme_names():
            raise ValueError(self.theme)


_ADVICE = {
    "theme": f"give {listing(OUR_THEMES)}, or another that t lists on the home screen, such as nord",
    "odds": "give true or false, without quotes",
    "chance": "give true or false, without quotes",
    "clock": "give true or false, without quotes",
    "dice": f"give {listing(get_args(DiceMode))}",
    "colours": 'under [colours], write each like accent = "#82aaff"',
    "keys": 'under [keys], give each one character (not a digit), "space", "tab", "f2" or "ctrl+e"',
    "backup_folder": "give a folder's whole path in single quotes, such as '~/Dropbox/fights'",
}


def _folder(_: type, text: str) -> Path:
    path = Path(os.path.expanduser(text))
    # In double quotes, the \n of C:\notes is a line break.
    if not path.is_absolute() or min(text) < " ":
        raise ValueError(text)
    return path


def _check(table: Mapping[str, Any], known: Sequence[str], section: str = "") -> None:
    """One setting at a time, since msgspec's own message does not say which line of a section is wrong."""
    for name, value in table.items():
        setting = f"{section}.{name}" if section else name
        if name not in known:
            raise Refusal(f"{setting}: {unknown('such setting as', name, known)}")
        try:
            convert({section: {name: value}} if section else {name: value}, Settings, dec_hook=_folder)
        except ValidationError:
            advice = _ADVICE[section or name]
            raise Refusal(f"{setting}: {brief(str(value))} will not do; {advice}.") from None


def _read(document: dict[str, Any]) -> Settings:
    if document.get("backup_folder") == "":
        del document["backup_folder"]
    every_game = games.books() if "keys" in document else []
    actions = [action.name for game in every_game for action in Keymap(game, {}).actions]
    for section, known in (("colours", list(PALETTES["dark"])), ("keys", actions)):
        if isinstance(document.get(section), dict):
            _check(document[section], known, section)
    _check(document, Settings.__struct_fields__)
    settings = convert(document, Settings, dec_hook=_folder)
    for game in every_game:
        Keymap(game, settings.keys)
    return settings


def _text_of(path: Path) -> str:
    """UTF-8, as TOML requires. Guessing the encoding would add a third to every launch."""
    return as_strict_toml(path.read_text(encoding="utf-8-sig"))


def load(folder: Path) -> tuple[Settings, str]:
    """The settings; or, after a mistake, the defaults and what the mistake was."""
    path = folder / FILE_NAME
    if not path.is_file():
        return Settings(), ""
    import tomllib

    try:
        return _read(tomllib.loads(_text_of(path))), ""
    except UnicodeError:
        return Settings(), f"{path.name} is not used. Save it as UTF-8."
    except (Refusal, OSError, ValueError) as mistake:
        return Settings(), clean(f"{path.name} is not used. {mistake}")


def save_theme(folder: Path, name: str) -> None:
    """The GM's other settings and comments stay as they are."""
    import tomlkit

    path = folder / FILE_NAME
    try:
        document = tomlkit.parse(_text_of(path) if path.exists() else "")
        document["theme"] = name
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, document.as_string().encode())
    except OSError as error:
        raise Refusal(f"{FILE_NAME} cannot be written: {reason(error)}.") from None
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        raise Refusal(f"{FILE_NAME} has a mistake in it, so it was left as it is.") from None
