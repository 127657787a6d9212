"""A party's campaign as its players know it, and that as text or Markdown."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from tracker.model.text import plural
from tracker.public.markdown import escaped


class Chapter(NamedTuple):
    title: str
    """A fight's name. Empty for what happened between fights."""
    when: int
    outcome: str
    changes: dict[str, list[str]]
    """What changed, by the name of each character, or of the party."""

    @property
    def heading(self) -> str:
        title = self.title or "Between fights"
        return f"{datetime.fromtimestamp(self.when):%Y-%m-%d} · {title}" if self.when else title


class Chronicle(NamedTuple):
    party: str
    game: str
    chapters: list[Chapter]

    @property
    def byline(self) -> str:
        return f"{self.game} · {plural(len([each for each in self.chapters if each.title]), 'fight')}"


def as_text(chronicle: Chronicle) -> Iterator[str]:
    yield f"{chronicle.party} · {chronicle.byline}"
    for chapter in chronicle.chapters:
        yield from ("", chapter.heading)
        if chapter.outcome:
            yield f"  {chapter.outcome}"
        yield from (f"  {name}: {'; '.join(told)}" for name, told in chapter.changes.items())


def as_markdown(chronicle: Chronicle) -> Iterator[str]:
    yield from (f"# {escaped(chronicle.party)}", "", chronicle.byline)
    for chapter in chronicle.chapters:
        yield from ("", f"## {chapter._replace(title=escaped(chapter.title)).heading}")
        if chapter.outcome:
            yield from ("", escaped(chapter.outcome))
        if chapter.changes:
            yield ""
        yield from (
            f"- **{escaped(name)}**: {escaped('; '.join(told))}" for name, told in chapter.changes.items()
        )
