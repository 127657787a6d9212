"""What the fight screen's own keys do. Other screens are imported when first opened, to keep launch quick."""

from collections.abc import Callable
from functools import partial

from tracker.analysis.forecast import Forecast
from tracker.model.errors import Refusal
from tracker.ui.fight.asking import Asking
from tracker.ui.fight.command_line import CommandLine
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.editing import InFight, add_entry
from tracker.ui.fight.picker import Picker
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.screen import Page
from tracker.ui.panels.chart import chart_lines
from tracker.ui.panels.sheet import sheet_title
from tracker.ui.panels.whole_sheet import whole_sheet
from tracker.views.status import status
from tracker.views.summary import summary


def _chart(screen: FightControls) -> None:
    prompt, fight = screen.active_prompt(), screen.opened.fight
    found: Callable[[], dict[str, Forecast | None]]
    if isinstance(prompt, Picker) and prompt.preview:
        target = fight.combatants[prompt.cursor]
        found = lambda: {"": prompt.forecast_for(target)}  # noqa: E731
    elif isinstance(prompt, Asking) and prompt.question.attempt:
        target = prompt.question.attempt.target
        found = lambda: {**prompt.forecasts()}  # noqa: E731
    else:
        raise Refusal(f"The chart is for an attack; press {screen.keys.key_of['attack']} first.")
    if not screen.stack.odds.shown:
        raise Refusal(f"Odds are hidden; {screen.keys.key_of['odds']} shows them.")

    def lines(width: int, height: int) -> list[Line]:
        forecasts = {name: each for name, each in found().items() if each}
        if not forecasts:
            why = "Working it out…" if screen.stack.odds.waiting else "This has no odds to show."
            return [plain(why, "dim")]
        each, cells = (width + 2) // len(forecasts) - 2, []
        for name, forecast in forecasts.items():
            words = forecast.in_words(fight.game)
            heading = draw.wrap(plain(f"{name}: {words}" if name else words, "strong"), each)
            column = draw.to_height(heading, 2) + chart_lines(forecast.odds.shares(), each, height - 2)
            cells += draw.to_height(column, height)
        return draw.in_columns(cells, len(forecasts), width, height)

    screen.stack.open(Page(screen.stack, f"Damage to {target.name}", lines))


def _toggle_odds(screen: FightControls) -> None:
    odds = screen.stack.odds
    odds.shown = not odds.shown
    screen.tell("Odds are shown." if odds.shown else "Odds are hidden.", "dim")


def _with_someone(screen: FightControls, title: str, question: str, act: Callable[[int], None]) -> None:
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


def _mark(screen: FightControls) -> None:
    def toggle(id: int) -> None:
        if not screen.marks.pop(id, None):
            screen.marks[id] = "mark"
        if screen.cursor:
            screen.cursor = screen.opened.fight.scene.following(id) or id

    _with_someone(screen, "mark", "Mark whom?", toggle)


def _view(screen: FightControls) -> None:
    fight, who, stack = screen.opened.fight, screen.focus(), screen.stack
    title = "".join(text for text, _ in sheet_title(fight, who))
    stack.open(Page(stack, title, lambda width, _: whole_sheet(fight, who, width, stack.odds)))


def _summary(screen: FightControls) -> None:
    opened = screen.opened
    if opened.fight.scene.ended:
        screen.stack.open_ending(is_new=False)
        return
    rows, note = summary(opened.fight), opened.fight.scene.note
    remarks = [plain(f"Note: {note}", "dim")] if note else []
    if clock := screen.stack.clock:
        remarks.append(plain(clock.averages()))

    def lines(width: int, _: int) -> list[Line]:
        return [*draw.table(rows, width), BLANK, *draw.wrapped(remarks, width)]

    screen.stack.open(Page(screen.stack, f"{opened.name} · {status(opened.fight)}", lines))


def _edit(screen: FightControls) -> None:
    from tracker.ui.screens.editor import Editor

    def open_form(id: int) -> None:
        form = Editor(screen.stack, InFight(screen, id))
        if screen.cursor == id:
            numbered = (who for who in screen.opened.fight.roster if who.label.isdigit())
            form.by_label = {who.label: InFight(screen, who.id) for who in numbered}
        screen.stack.open(form)

    _with_someone(screen, "edit", "Whose sheet?", open_form)


def _log(screen: FightControls, *, searching: bool = False) -> None:
    from tracker.ui.screens.log import LogScreen

    log = LogScreen(screen.stack, screen.opened, screen.run)
    screen.stack.open(log)
    if searching:
        log.begin_search()


def _simulate(screen: FightControls) -> None:
    from tracker.ui.simulation.simulator import SimulatorScreen

    screen.stack.open(SimulatorScreen(screen.stack, screen.opened))


def _toggle_chance(screen: FightControls) -> None:
    stack = screen.stack
    stack.shows_chance = not stack.shows_chance
    if stack.shows_chance and not stack.odds.shown:
        screen.tell(f"It is hidden with the odds; {screen.keys.key_of['odds']} shows them.", "dim")
    else:
        screen.tell(
            f"The party's chance is {'shown in the header' if stack.shows_chance else 'hidden'}.", "dim"
        )


def _design(screen: FightControls) -> None:
    from tracker.ui.simulation.designer import DesignScreen

    screen.stack.open(DesignScreen(screen.stack, screen.opened))


def _share(screen: FightControls) -> None:
    from tracker.ui.screens.sharing import SharingScreen

    screen.stack.open(SharingScreen(screen.stack, screen.stack.start_sharing(), screen.run))


def _library(screen: FightControls) -> None:
    from tracker.ui.screens.library import LibraryScreen

    library = screen.stack.cache.library_for(screen.opened.game)
    screen.stack.open(LibraryScreen(screen.stack, library, partial(add_entry, screen)))


def import_pasted(screen: FightControls, text: str) -> bool:
    """Whether it is a stat block. If so, the library shows it."""
    from tracker.library.exchange.file_kinds import has_stat_blocks

    if not has_stat_blocks(text.replace("\r", "\n")):
        return False
    _library(screen)
    return screen.stack.top.takes_lines(text)


def _palette(screen: FightControls) -> None:
    from tracker.ui.fight.palette import Palette

    screen.stack.open(Palette(screen))


def _theme(screen: FightControls) -> None:
    from tracker.ui.screens.themes import ThemePicker

    screen.stack.open(ThemePicker(screen.stack))


def _command(screen: FightControls) -> None:
    screen.prompt = CommandLine(screen)


ACTIONS: dict[str, Callable[[FightControls], None]] = {
    "edit": _edit,
    "view": _view,
    "mark": _mark,
    "log": _log,
    "search": lambda screen: _log(screen, searching=True),
    "summary": _summary,
    "chart": _chart,
    "odds": _toggle_odds,
    "simulate": _simulate,
    "chance": _toggle_chance,
    "design": _design,
    "share": _share,
    "library": _library,
    "fights": lambda screen: screen.leave(lambda: screen.stack.open_home(screen.opened.path)),
    "command": _command,
    "palette": _palette,
    "theme": _theme,
    "help": lambda screen: screen.stack.open_help(screen),
    "quit": lambda screen: screen.stack.quit(),
}
