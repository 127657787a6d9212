"""Plain text for the shell."""

from collections.abc import Sequence

from rich.cells import cell_len

from tracker.public.fight import PublicFight


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(map(str.rstrip, lines))


def fight_text(fight: PublicFight) -> str:
    rows = []
    for who in fight.combatants:
        mark = "▶" if who.name == fight.turn else ""
        rows.append([mark, who.name, who.figures(fight.labels), who.condition, who.tag_list()])
    lines = [f"{fight.name} · {fight.status}", aligned(rows)]
    if fight.log:
        lines += ["", *fight.log]
    return "\n".join(lines)
