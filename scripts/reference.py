"""Writes the tables of docs/commands.md from the command records. A test checks that they are current."""

from pathlib import Path

from tracker import games
from tracker.language.vocabulary import GROUPS, commands_of
from tracker.rules.sheets import sheet
from tracker.ui.kit.keymap import SHORTCUTS

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/reference.py from the command records. -->\n"


def _code(words):
    return ", ".join(f"`{word}`" for word in words if word)


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _extras(command):
    described = [] if command.open_keys else [field for field in command.fields if not field.is_rare]
    keys = [f"{option.name}=" for option in command.options]
    keys += [field.key if field.is_flag else f"{field.key}=" for field in described]
    return [*keys, *command.flags]


def _table(rows):
    return ["", "| key | command | does | also takes |", "|---|---|---|---|", *rows]


def _command_row(command, extras):
    also = _code(extras)
    if command.open_keys:
        also = f"{also} and any sheet key" if also else "any sheet key"
    return _row(_code([command.key]), _code([command.usage(full=False)]), command.help, also)


def generated():
    every = [*games.books(), games.load("d20")]
    tables = [{command.name: command for command in commands_of(game)} for game in every]
    shared = {
        name: [extra for extra in _extras(command) if all(extra in _extras(table[name]) for table in tables)]
        for name, command in tables[0].items()
        if all(name in table and table[name].help == command.help for table in tables)
    }
    lines = []
    for group in GROUPS:
        rows = [
            _command_row(c, shared[c.name])
            for c in tables[0].values()
            if c.group == group and c.name in shared
        ]
        if rows:
            lines += ["", f"## {group}", *_table(rows)]
    lines += ["", "Every sheet has " + _code(field.key for field in sheet.common_fields(every[0])) + "."]
    lines += ["", "## Screen keys", "", "| key | name | does |", "|---|---|---|"]
    lines += [_row(_code([shortcut.key]), shortcut.name, shortcut.help) for shortcut in SHORTCUTS]
    for game, table in zip(every, tables, strict=True):
        own = {name: [e for e in _extras(c) if e not in shared.get(name, ())] for name, c in table.items()}
        rows = [
            _command_row(table[name], extras) for name, extras in own.items() if extras or name not in shared
        ]
        lines += ["", f"## {game.title}", *_table(rows), ""]
        lines.append(f"Sheet keys: {_code(field.key for field in game.fields)}.")
        lines.append(f"Tracks, each also with `.max` and `.temp`: {_code(game.tracks)}.")
        lines.append(f"Defences: {_code(game.defences)}.")
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(generated(), encoding="utf-8")
