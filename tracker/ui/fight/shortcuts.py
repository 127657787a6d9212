"""What the fight screen's own keys do. Other screens are imported when first opened, to keep launch quick."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.commands import reports
from tracker.commands.forecast import Forecast
from tracker.core.errors import Refusal
from tracker.ui import draw
from tracker.ui.chart import chart_lines
from tracker.ui.draw import BLANK, Line, plain
from tracker.ui.fight.asking import Asking
from tracker.ui.fight.entry_line import CommandLine
from tracker.ui.fight.picker import Picker
from tracker.ui.sheet_panel import sheet_lines
from tracker.ui.view import Page

if TYPE_CHECKING:
    from tracker.ui.fight.screen import FightScreen


def _chart(screen: FightScreen) -> None:
    prompt, fight = screen.active_prompt(), screen.session.fight
    found: Callable[[], dict[str, Forecast | None]]
    if isinstance(prompt, Picker) and prompt.preview:
        target = fight.combatants[prompt.cursor]
        found = lambda: {"": prompt.forecast_for(target)}  # noqa: E731
    elif isinstance(prompt, Asking) and prompt.question.stake:
        target = prompt.question.stake.target
        found = lambda: {**prompt.forecasts()}  # noqa: E731
    else:
        raise Refusal(f"The chart is for an attack; press {screen.keys.key_of['attack']} first.")
    if not screen.desk.odds.shown:
        raise Refusal(f"Odds are hidden; {screen.keys.key_of['odds']} shows them.")

    def lines(width: int, height: int) -> list[Line]:
        forecasts = {name: each for name, each in found().items() if each}
        if not forecasts:
            return [
                plain("Working it out…" if screen.desk.odds.waiting else "This has no odds to show.", "dim")
            ]
        each, cells = (width + 2) // len(forecasts) - 2, []
        for name, forecast in forecasts.items():
            heading = draw.wrap(
                plain(f"{name}: " * bool(name) + forecast.in_words(fight.game), "strong"), each
            )
            column = [*[*heading, BLANK][:2], *chart_lines(forecast.odds.shares(), each, height - 2)]
            cells += [*column, *[BLANK] * height][:height]
        return draw.in_columns(cells, len(forecasts), width, height)

    screen.desk.open(Page(screen.desk, f"Damage to {target.name}", lines))


def _toggle_odds(screen: FightScreen) -> None:
    odds = screen.desk.odds
    odds.shown = not odds.shown
    screen.tell("Odds are shown." if odds.shown else "Odds are hidden.", "dim")


def _with_someone(screen: FightScreen, title: str, question: str, act: Callable[[int], None]) -> None:
    """Act on whoever the GM has put the cursor on; if nobody, ask."""

    def accept(id: int) -> None:
        screen.dismiss()
        act(id)

    focus = screen.focus().id
    if screen.cursor == focus:
        act(focus)
    else:
        screen.prompt = Picker(
            screen, title, question, focus, lambda found: accept(found[0].id), screen.dismiss
        )


def _mark(screen: FightScreen) -> None:
    def toggle(id: int) -> None:
        if not screen.marks.pop(id, None):
            screen.marks[id] = "mark"
        if screen.cursor:
            screen.cursor = screen.session.fight.following(id) or id

    _with_someone(screen, "mark", "Mark whom?", toggle)


def _view(screen: FightScreen) -> None:
    fight, who, desk = screen.session.fight, screen.focus(), screen.desk
    desk.open(Page(desk, who.name, lambda width, _: sheet_lines(fight, who, width, desk.odds)))


def _summary(screen: FightScreen) -> None:
    session = screen.session
    rows, note = reports.summary(session.fight), session.fight.scene.note
    ending = session.last.lines[1:] if session.last and session.fight.scene.ended else ()
    remarks = [plain(f"{line.head}: {line.working}", line.tone or "good") for line in ending]
    remarks += [plain(f"Note: {note}", "dim")] * bool(note)
    heading = f"{session.name} · {reports.status(session.fight)}"
    screen.desk.open(
        Page(
            screen.desk,
            heading,
            lambda width, _: [*draw.table(rows, width), BLANK, *draw.wrapped(remarks, width)],
        )
    )


def _edit(screen: FightScreen) -> None:
    from tracker.ui.editor import Editor, InFight

    _with_someone(
        screen, "edit", "Whose sheet?", lambda id: screen.desk.open(Editor(screen.desk, InFight(screen, id)))
    )


def _log(screen: FightScreen, searching: bool = False) -> None:
    from tracker.ui.log import LogScreen

    screen.desk.open(LogScreen(screen))
    if searching:
        screen.desk.top.press("/")


def _simulate(screen: FightScreen) -> None:
    from tracker.ui.simulator import SimulatorScreen

    screen.desk.open(SimulatorScreen(screen.desk, screen.session))


def _library(screen: FightScreen) -> None:
    from tracker.ui.library import LibraryScreen

    screen.desk.open(LibraryScreen(screen.desk, screen.session.library, screen))


def _palette(screen: FightScreen) -> None:
    from tracker.ui.help import Palette

    screen.desk.open(Palette(screen))


def _help(screen: FightScreen) -> None:
    from tracker.ui.help import help_page

    screen.desk.open(help_page(screen))


def _command(screen: FightScreen) -> None:
    screen.prompt = CommandLine(screen)


ACTIONS: dict[str, Callable[[FightScreen], None]] = {
    "edit": _edit,
    "view": _view,
    "mark": _mark,
    "log": _log,
    "search": lambda screen: _log(screen, searching=True),
    "summary": _summary,
    "chart": _chart,
    "odds": _toggle_odds,
    "simulate": _simulate,
    "library": _library,
    "fights": lambda screen: screen.leave(lambda: screen.desk.open_home(screen.session.file.path)),
    "command": _command,
    "palette": _palette,
    "help": _help,
    "quit": lambda screen: screen.desk.quit(),
}
