"""Writing Markdown."""

import re
from collections.abc import Iterator, Sequence


def escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    text = re.sub(r"[\\`*_\[\]<>|#~&!$]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for row in (header, ["---"] * len(header), *([*map(escaped, row)] for row in rows)):
        yield "| " + " | ".join(row) + " |"
