"""Finding where a game's rolls depend on wounds."""

from tracker.games.from_file.figures import TARGET, Figures
from tracker.games.from_file.formulas import for_stat, hoisted
from tracker.games.from_file.rulebook import Rulebook
from tracker.model.expressions import Expression, Group, Pool, bound, names_in, nodes_of
from tracker.model.sheet import Sheet


def formulas_of_rolls(book: Rulebook) -> list[Expression]:
    formulas = [formula for attack in book.attacks.values() for formula in attack.formulas()]
    if save := book.save or book.check:
        formulas += [for_stat(each, stat) for each in (save.roll, save.passes) for stat in book.check_stats]
    if book.dying:
        formulas += [book.dying.roll, book.dying.passes, book.dying.fails_twice, book.dying.recovers]
    return formulas + ([book.concentration.against] if book.concentration else [])


def wound_penalties(book: Rulebook) -> tuple[Expression, ...]:
    """The largest parts of its rolls that rest on one sheet alone, and on its wounds."""
    wounds = {
        f"{key}.{part}"
        for key, track in book.tracks.items()
        if not track.is_resource
        for part in ("now", "lost")
    }
    for _ in book.derived:
        wounds |= {key for key, formula in book.derived.items() if not wounds.isdisjoint(names_in(formula))}
    blank = Figures(book, Sheet(""))

    def is_one(node: Expression) -> bool:
        names = names_in(node)
        own = [name.removeprefix(TARGET) for name in names]
        is_one_sheets = len({name.startswith(TARGET) for name in names}) == 1 and all(map(blank.has, own))
        has_dice = any(isinstance(each, Group | Pool) for each in nodes_of(node))
        return is_one_sheets and not has_dice and not wounds.isdisjoint(own)

    found: dict[str, Expression] = {}
    for formula in formulas_of_rolls(book):
        hoisted(formula, is_one, found)
    as_own = (
        bound(node, {name: name.removeprefix(TARGET) for name in names_in(node)}) for node in found.values()
    )
    return tuple(dict.fromkeys((*as_own, *sorted(wounds & book.derived.keys()))))
