"""The part of an `Ask` that turns what a rule says into lines of the log."""

from string import Formatter

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.log import LogLine
from tracker.rules.ask import Ask


class LogWriter(Ask):
    def __init__(self, first: LogLine | None) -> None:
        """The `first` line stays at the head, whatever follows."""
        self.lines = [first] if first else []
        self.forced = False
        self._head = len(self.lines)
        self._working = ""

    @property
    def working(self) -> str:
        """The sums of the line being written."""
        return self._working.removeprefix("· ")

    def limit(self, reason: str) -> None:
        if not self.forced:
            super().limit(reason)
        self.lines.append(LogLine("Forced", reason, "warn"))

    def say(self, template: str, *values: object) -> None:
        self._working = f"{self._working} {template.format(*values)}".strip()

    def note(
        self, template: str, *values: object, tone: str = "", public: bool = False, private: bool = False
    ) -> None:
        everyone = [value for value in values if isinstance(value, Combatant)]
        head = template.format(*[value.name if isinstance(value, Combatant) else value for value in values])
        ids = tuple(who.id for who in everyone)
        self.lines.append(LogLine(head, self.working, tone, ids, private=private))
        self._working = ""
        if public:
            self.tell(template, *values)

    def lead(self) -> None:
        self.lines.insert(self._head, self.lines.pop())

    def tell(self, template: str, *values: object) -> None:
        hidden = [value for value in values if isinstance(value, Combatant) and value.hidden]
        if not hidden:
            self.lines[-1] = replace(self.lines[-1], public=_parts(template, values))
        elif all(who.side == "pc" for who in hidden):
            self.confide(template, *values)

    def confide(self, template: str, *values: object) -> None:
        if any(isinstance(value, Combatant) and value.side == "pc" for value in values):
            self.lines[-1] = replace(self.lines[-1], aside=_parts(template, values))


def _parts(template: str, values: tuple[object, ...]) -> tuple[str | int, ...]:
    parts: list[str | int] = []
    for position, (literal, field, _, _) in enumerate(Formatter().parse(template)):
        parts.append(literal)
        if field is not None:
            value = values[int(field or position)]
            parts.append(value.id if isinstance(value, Combatant) else str(value))
    return tuple(part for part in parts if part != "")
