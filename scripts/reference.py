"""Writes the tables of docs/commands.md from the command records. A test checks that they are current."""

import textwrap
from pathlib import Path

from tracker import games
from tracker.language.vocabulary import GROUPS, commands_of
from tracker.rules.sheets import sheet

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/reference.py from the command records. -->\n"
WIDTH = 120
EFFECTS = ("bonus=", "offset=", "damage=", "heal=", "skip", "defenceless", "lasting", "secret")
SETS = {
    "edges": (
        "bonus=",
        "defend.bonus=",
        "advantage",
        "disadvantage",
        "defend.advantage",
        "defend.disadvantage",
    ),
    "damage options": ("damage.bonus=", "soak.bonus=", "half=", "double="),
    "tag options": ("tag=", "rounds=", *(f"tag.{effect}" for effect in EFFECTS)),
}
"""Options that many commands take together. The page lists each set once, and the tables name it."""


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


def _paragraph(*sentences):
    return ["", *textwrap.wrap(" ".join(sentences), WIDTH, break_on_hyphens=False)]


def _command_row(command, extras):
    sets = [name for name, members in SETS.items() if set(members) <= set(extras)]
    rest = [extra for extra in extras if not any(extra in SETS[name] for name in sets)]
    also = ", ".join(filter(None, [_code(rest), *sets, "any sheet key" if command.open_keys else ""]))
    return _row(_code([command.key]), _code([command.usage(full=False)]), command.help, also)


def generated():
    every = [*games.books(), games.load("d20")]
    tables = [{command.name: command for command in commands_of(game)} for game in every]
    shared = {
        name: [extra for extra in _extras(command) if all(extra in _extras(table[name]) for table in tables)]
        for name, command in tables[0].items()
        if all(name in table and table[name].help == command.help for table in tables)
    }
    keys = [[field.key for field in game.fields] for game in every]
    everywhere = [key for key in keys[0] if all(key in others for others in keys)]
    common = [tables[0][name] for group in GROUPS for name in shared if tables[0][name].group == group]
    lines = ["", "## Every game"]
    lines += _paragraph(
        "CAPITALS stand for what you fill in, and [brackets] mark what you can leave out.",
        *(f"The *{name}* are {_code(members)}." for name, members in SETS.items()),
        f"Every sheet has {_code([*(field.key for field in sheet.common_fields(every[0])), *everywhere])}.",
        "Each track also has `.max` and `.temp`.",
    )
    lines += _table(_command_row(command, shared[command.name]) for command in common)
    for game, table in zip(every, tables, strict=True):
        own = {name: [e for e in _extras(c) if e not in shared.get(name, ())] for name, c in table.items()}
        rows = [
            _command_row(table[name], extras) for name, extras in own.items() if extras or name not in shared
        ]
        lines += ["", f"## {game.title}", *_table(rows)]
        lines += _paragraph(
            f"Sheet keys: {_code(field.key for field in game.fields if field.key not in everywhere)}.",
            f"Tracks: {_code(game.tracks)}. Defences: {_code(game.defences)}.",
        )
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(generated(), encoding="utf-8")
