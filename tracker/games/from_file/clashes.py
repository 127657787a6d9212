"""Names in a game's file that something in every game has already."""

from collections import Counter
from collections.abc import Iterable

from tracker.games.from_file.rulebook import Rulebook
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.sheet import SIDES
from tracker.rules import dying, tags
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.sheet import all_fields

_OF_COMMANDS = (
    *SIDES,
    "later",
    "group",
    "force",
    "answers",
    "until",
    "rounds",
    "used",
    "track",
    "count",
    "by",
)


def own_names(book: Rulebook) -> dict[str, str]:
    """Each name that the file puts on a sheet, with its place there."""
    sections: dict[str, Iterable[str]] = {
        "stats": book.stats,
        "derived": book.derived,
        "tracks": book.tracks,
        "pools": book.pools,
    }
    places = {name: f"[{section}] {name}" for section, names in sections.items() for name in names}
    places |= {name: f"[details] {name}" for name in book.details}
    return places | {
        alias: f"[stats.{key}] aliases" for key, stat in book.stats.items() for alias in stat.aliases
    }


def _repeated(described: tuple[Field, ...]) -> set[str]:
    counts = Counter(name for field in described for name in (field.key, *field.aliases))
    return {name for name, count in counts.items() if count > 1}


def check(game: Rules, book: Rulebook) -> None:
    taken = _repeated(all_fields(game)) | {*_OF_COMMANDS, *dying.KEYS, *(field.key for field in tags.EFFECTS)}
    for name, place in own_names(book).items():
        if name in taken:
            raise Refusal(f"{place}: {name} means something else already; choose another name.")
    for kind in game.item_kinds:
        figures = book.armour if kind.name == "armour" else book.weapon
        for name in sorted(_repeated(kind.fields) | figures.keys() & {"name", "force", "answers", "count"}):
            place = (
                f"[{'armour' if figures is book.armour else 'weapon'}] {name}"
                if name in figures
                else own_names(book)[name]
            )
            raise Refusal(f"{place}: Every {kind.name} has a {name} already; choose another name.")
