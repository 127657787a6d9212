"""Lines of styled text, and the shapes made from them. Text here is never read as markup."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

from tracker.model.text import split_number

Span = tuple[str, str]
"""Text and its role in the theme. An empty one with a role like @name is the target of later clicks."""
Line = tuple[Span, ...]

BLANK: Line = ()
NO_TARGET: Span = ("", "@")
_WORD = re.compile(r"\S+(?: [0-9]{1,4}\b\S*)?\s*|\s+")
"""A number stays on the line of the word that it follows."""
_NUMBER = re.compile(r"[<>]?[0-9.,]+%?")


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def line_width(line: Line) -> int:
    return sum([width_of(text) for text, _ in line])


def cell(text: str, width: int) -> str:
    """Exactly that wide: padded, or cut with an ellipsis."""
    spare = width - width_of(text)
    if spare >= 0:
        return text + " " * spare
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def name_cell(name: str, width: int) -> str:
    """Like `cell`, but a name that must be cut keeps its copy number."""
    stem, number = split_number(name)
    if number is None or width_of(name) <= width or width < len(str(number)) + 3:
        return cell(name, width)
    return cell(stem + " ", width - len(str(number))) + str(number)


@lru_cache(maxsize=256)
def fit(line: Line, width: int) -> Line:
    spare = width - line_width(line)
    if spare >= 0:
        return (*line, (" " * spare, "")) if spare else line
    spans: list[Span] = []
    left = width
    for text, role in line:
        if width_of(text) >= left:
            return (*spans, (cell(text + "  ", left), role))
        spans.append((text, role))
        left -= width_of(text)
    return tuple(spans)


def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each end. The left gives way first."""
    room = min(line_width(right), width)
    return fit(left, width - room) + fit(right, room)


def clickable(line: Line, target: str) -> Line:
    return (("", "@" + target), *line, NO_TARGET)


def targeted(lines: Iterable[Line], target: str) -> list[Line]:
    """A whole panel that can be clicked or scrolled."""
    start = ("", "@" + target)
    return [(start, *line) for line in lines]


def target_at(line: Line, x: int) -> str:
    target = ""
    for text, role in line:
        if role.startswith("@"):
            target = role[1:]
        x -= width_of(text)
        if x < 0:
            return target
    return ""


def on_band(line: Line, width: int, band: str) -> Line:
    """The line on a highlighted background: `cursor`, `turn` or `bar`."""
    return tuple([(text, f"{role}/{band}" if text else role) for text, role in fit(line, width)])


@lru_cache(maxsize=128)
def wrap(line: Line, width: int, indent: int = 0) -> tuple[Line, ...]:
    if line_width(line) <= width:
        return (line,)
    indent = min(indent, width // 2)
    lines: list[Line] = []
    spans: list[Span] = []
    used = 0
    for text, role in line:
        run = ""
        for word in _WORD.findall(text) or [""]:
            too_long = width_of(word.rstrip()) > width - indent
            for piece in chop_cells(word, max(2, width - indent)) if too_long else (word,):
                if used + width_of(piece.rstrip()) > width and used > indent:
                    lines.append((*spans, (run.rstrip(), role)))
                    spans, run, used = [(" " * indent, "")], "", indent
                run += piece
                used += width_of(piece)
        spans.append((run, role))
    return (*lines, (*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1])))


def wrapped(lines: Iterable[Line], width: int, indent: int = 0) -> list[Line]:
    return [part for line in lines for part in wrap(line, width, indent)]


def paragraph(text: str, width: int, role: str = "") -> list[Line]:
    return list(wrap(plain(text, role), width))


def to_height(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly that many lines: cut short, or filled with blanks."""
    return [*lines[:height], *[BLANK] * (height - len(lines))]


def plain(text: str, role: str = "") -> Line:
    return ((text, role),)


def gauge(now: float, most: float, width: int, role: str) -> Line:
    """A bar whose length can be read without colour. Anything above nought shows."""
    halves = 0 if most <= 0 or now <= 0 else max(1, min(2 * width, int(2 * width * now / most)))
    full = "━" * (halves // 2) + "╸" * (halves % 2)
    return ((full, role), ("·" * (width - len(full)), "faint"))


def cropped(line: Line, width: int) -> Line:
    """The start of a line of narrow characters, with no ellipsis."""
    spans = []
    for text, role in line:
        spans.append((text[:width], role))
        width = max(0, width - len(text))
    return tuple(spans)


def bar(share: float, width: int, role: str) -> Line:
    eighths = round(8 * width * share)
    return plain("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip(), role)


@lru_cache(maxsize=256)
def _framed(line: Line, width: int, role: str) -> Line:
    return (("│ ", role), *fit(line, width - 4), NO_TARGET, (" │", role))


@lru_cache(maxsize=128)
def _edge(corners: str, title: Line, width: int, role: str, *, to_right: bool = False) -> Line:
    if not title or width < 8:
        return plain(corners[0] + "─" * (width - 2) + corners[1], role)
    room = min(line_width(title), width - 6)
    rule = "─" * (width - 5 - room)
    before, after = (rule, "─") if to_right else ("─", rule)
    return ((f"{corners[0]}{before} ", role), *fit(title, room), (f" {after}{corners[1]}", role))


def box(
    title: str | Line, lines: Sequence[Line], width: int, height: int, *, active: bool = False, foot: str = ""
) -> list[Line]:
    """A panel. Only the one in use is bright. Its foot is to the right, away from the next one's title."""
    role = "accent" if active else "faint"
    if not title:
        title = BLANK
    elif isinstance(title, str):
        title = plain(title, "title" if active else "dim")
    inside = [_framed(line, width, role) for line in lines[: max(0, height - 2)]]
    inside += [_framed(BLANK, width, role)] * (height - 2 - len(inside))
    bottom = _edge("╰╯", plain(foot, "dim") if foot else BLANK, width, role, to_right=True)
    return [_edge("╭╮", title, width, role), *inside, bottom][: max(0, height)]


def beside(left: Sequence[Line], right: Sequence[Line]) -> list[Line]:
    return [a + b for a, b in zip_longest(left, right, fillvalue=BLANK)]


def in_columns(lines: Sequence[Line], count: int, width: int, height: int, gap: int = 2) -> list[Line]:
    """The lines flowed down one column and then the next."""
    each = (width + gap) // count - gap
    rows = (lines[row::height][:count] for row in range(min(height, len(lines))))
    return [joined((fit(line, each) for line in row), " " * gap) for row in rows]


def _column(texts: Sequence[str], width: int) -> list[str]:
    are_numbers = all(_NUMBER.fullmatch(text) for text in texts[1:])
    return [cell(text.rjust(width), width) if are_numbers else name_cell(text, width) for text in texts]


def table(rows: Sequence[Sequence[str]], width: int) -> list[Line]:
    """A header and its rows, with numbers to the right. The first column gives way if it must."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(width_of, column)) for column in columns]
    widths[0] = max(6, min(widths[0], width - sum(widths[1:]) - 2 * len(widths[1:])))
    cells = map(_column, columns, widths)
    return [
        plain("  ".join(row), "" if index else "dim") for index, row in enumerate(zip(*cells, strict=True))
    ]


def key_name(key: str) -> str:
    return {"enter": "⏎", "escape": "esc", "delete": "del"}.get(key, key)


def key_hint(key: str, text: str) -> Line:
    if not key:
        return plain(text, "dim")
    return clickable(((key_name(key), "key"), (f" {text}", "dim")), f"key:{key}")


def joined(parts: Iterable[Line], gap: str = "  ") -> Line:
    return sum((part + plain(gap) for part in parts), BLANK)[:-1]


def flowed(parts: Iterable[Line], width: int, gap: str = "   ") -> list[Line]:
    """As many parts on each line as fit, never breaking one."""
    lines: list[Line] = []
    for part in parts:
        if lines and line_width(lines[-1]) + len(gap) + line_width(part) <= width:
            lines[-1] += plain(gap) + part
        else:
            lines.append(part)
    return lines


def window(count: int, focus: int, height: int, top: int = 0) -> int:
    """The first row to show, moved as little as keeps `focus` and a neighbour in view."""
    margin = 1 if height > 4 else 0
    top = max(min(top, focus - margin), focus + margin - height + 1)
    return max(0, min(top, count - height))


def more(top: int, height: int, count: int) -> str:
    below = count - top - height
    parts = []
    if top > 0:
        parts.append(f"↑ {top} more")
    if below > 0:
        parts.append(f"↓ {below} more")
    return "  ".join(parts)


def heading_line(title: str, width: int, remark: str = "") -> Line:
    line = ((title, "title"), (f" {remark} " if remark else " ", "dim"))
    return line + plain("─" * (width - line_width(line)), "faint")
