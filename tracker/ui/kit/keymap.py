"""Which key does what in a fight: the commands' own keys, the screen's, and the GM's changes."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.language.vocabulary import commands_of
from tracker.model.errors import Refusal
from tracker.rules.commands.command import Command
from tracker.rules.contract.game import Game


class Shortcut(NamedTuple):
    """Something that the screen does, which changes no fight and so is not a command."""

    name: str
    key: str
    help: str
    group: str = "Screen"


SHORTCUTS = (
    Shortcut("edit", "e", "Edit a sheet in a form", "Sheets"),
    Shortcut("view", "v", "See a whole sheet", "Sheets"),
    Shortcut("mark", "x", "Mark several, for the next command", "Fight"),
    Shortcut("log", "tab", "Scroll, filter and rewind the log", "Log"),
    Shortcut("search", "/", "Search the log", "Log"),
    Shortcut("summary", "Y", "The fight in figures", "Log"),
    Shortcut("chart", "G", "Chart an attack's damage", "Odds"),
    Shortcut("odds", "%", "Hide or show all odds", "Odds"),
    Shortcut("simulate", "W", "Who wins? Simulate the fight", "Odds"),
    Shortcut("chance", "~", "Show or hide the party's chance from here", "Odds"),
    Shortcut("design", "J", "Design an encounter for this party", "Library"),
    Shortcut("share", "O", "Open the table to the players' phones", "Table"),
    Shortcut("library", "L", "Open the library", "Library"),
    Shortcut("fights", "o", "Go home, to open another fight"),
    Shortcut("command", ":", "Type a command"),
    Shortcut("palette", "ctrl+p", "List every command"),
    Shortcut("theme", "ctrl+t", "Choose the colours"),
    Shortcut("help", "?", "Say what each key does"),
    Shortcut("quit", "q", "Quit; it is saved"),
)


class Keymap:
    def __init__(self, game: Game, changes: Mapping[str, str]) -> None:
        """A key that the GM has chosen is taken from whatever had it by default."""
        self.actions: tuple[Command | Shortcut, ...] = (*commands_of(game), *SHORTCUTS)
        self.by_name = {action.name: action for action in self.actions}
        chosen = {key for name, key in changes.items() if name in self.by_name}
        self.key_of: dict[str, str] = {}
        self.by_key: dict[str, Command | Shortcut] = {}
        for action in self.actions:
            default = "" if action.key in chosen else action.key
            key = self.key_of[action.name] = changes.get(action.name, default)
            if key and (other := self.by_key.setdefault(key, action)) is not action:
                raise Refusal(
                    f"keys.{action.name}: {key} is also the key for {other.name}; change one of them."
                )
