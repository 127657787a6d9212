"""A fight told in Markdown."""

import re
from collections.abc import Iterator

from tracker.play.open_fight import OpenFight
from tracker.views.log import oldest_first
from tracker.views.status import status
from tracker.views.summary import summary


def escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    text = re.sub(r"[\\`*_\[\]<>|#~&!$]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def log_markdown(opened: OpenFight) -> Iterator[str]:
    fight = opened.fight
    yield from (f"# {escaped(opened.name)}", "", f"{fight.game.title} · {escaped(status(fight))}", "")
    header, *rows = summary(fight)
    for row in (header, ["---"] * len(header), *([*map(escaped, row)] for row in rows)):
        yield "| " + " | ".join(row) + " |"
    begun = False
    for _, played, amended in oldest_first(opened):
        if amended:
            continue
        for line in played.lines:
            begun = begun or bool(played.round)
            if line.tone == "round":
                yield from ("", f"## {line.head}", "")
            elif begun and line.tone != "turn" and not line.private:
                working = f": {escaped(line.working)}" if line.working else ""
                yield f"- **{escaped(line.head)}**{working}"
