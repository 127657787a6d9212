"""Where the order, the sheets and the log go, at any size."""

from tracker.model.combatant import Combatant
from tracker.model.text import plural
from tracker.rules.combat.aiming import are_enemies
from tracker.ui.fight import heights
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.picker import Picker
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Menu
from tracker.ui.panels import log_panel
from tracker.ui.panels.order_panel import Aside, party_in
from tracker.ui.panels.outcomes import Fitted
from tracker.ui.panels.sheet import sheet_box
from tracker.ui.panels.turn_panel import Drawn
from tracker.views.status import badges

WIDE = 110
"""From this width the sheets take the whole height, beside the order and the log."""
VERY_WIDE = 170
"""From this width the sheets stand in two columns, if one will not hold them."""
LEAST_SHEET, USUAL_SHEET = 4, 6
MOST_SHEETS = 14


def body(screen: FightControls, width: int, height: int) -> list[Line]:
    fight = screen.opened.fight
    count, is_wide = len(fight.scene.order), width >= WIDE
    side = min(56, width // 3) if is_wide else narrow_sheet_width(width, len(screen.opened.game.tracks))
    columns = 2 if width >= VERY_WIDE and count * USUAL_SHEET > height + USUAL_SHEET else 1
    side = min(112, width // 4 * 2) if columns == 2 else side
    below = width - side if is_wide else width
    panel = _turn_panel(screen, below)
    wants = heights.Wants(
        everyone=count,
        party=len(party_in(fight)) if panel else 0,
        courses=len(panel.in_brief) if panel else 0,
        courses_in_full=len(panel.in_full) if panel else 0,
        log=log_panel.needs(screen.opened, below - 4),
        sheet=0 if is_wide or not side else _sheet_height(screen, side, beside_panel=bool(panel)),
        is_choosing=isinstance(screen.prompt, Picker | Menu),
    )
    top, panel_height, log_height = heights.shared(wants, height)
    middle = panel.box(below, panel_height, screen.keys.key_of["view"]) if panel and panel_height else []
    order = order_box(screen, width - side, top, keeps_party=bool(middle))
    rest = middle + log_box(screen, below, log_height)
    if is_wide:
        return draw.beside(
            order + rest, sheet_boxes(screen, side, height, columns, beside_panel=bool(middle))
        )
    sheets = sheet_boxes(screen, side, top, beside_panel=bool(middle)) if side else []
    return draw.beside(order, sheets) + rest


def _turn_panel(screen: FightControls, width: int) -> Drawn | None:
    """It makes way for a menu, which lists the same things, and for a question, which needs the log."""
    fight, prompt = screen.opened.fight, screen.active_prompt()
    who = fight.current
    if (
        who is None
        or not who.tracks
        or fight.scene.ended
        or screen.opened.question
        or isinstance(prompt, Menu)
    ):
        return None
    target = fight.combatants.get(prompt.cursor) if isinstance(prompt, Picker) else None
    if not (target and target.tracks and are_enemies(who, target)):
        target = screen.likely_target(who)
    return screen.turn_panel.draw(fight, who, target, width)


def narrow_sheet_width(width: int, tracks: int) -> int:
    if width < 70:
        return 0
    share = width * 2 // 5
    return share - 3 if tracks > 2 else share  # A third track needs room in the order.


def order_box(
    screen: FightControls,
    width: int,
    height: int,
    title: str = "Order",
    aside: Aside | None = None,
    *,
    keeps_party: bool = False,
) -> list[Line]:
    opened, prompt = screen.opened, screen.active_prompt()
    fight, question = opened.fight, opened.question
    lines, foot = [plain("Nobody is here yet.", "dim")], ""
    if fight.scene.order:
        cursor, marks = screen.cursor, screen.marks
        if isinstance(prompt, Picker):
            cursor, marks, aside = prompt.cursor, prompt.marks, prompt.aside() or aside
        elif question and question.who:
            cursor = question.who.id
        lines, foot = screen.order.draw(
            fight, opened.last, width - 4, height - 2, cursor, screen.turn, marks, aside, keeps_party
        )
    is_active = prompt is None or isinstance(prompt, Picker)
    return draw.box(f"{title} · {len(fight.scene.order)}", lines, width, height, active=is_active, foot=foot)


def _in_view(screen: FightControls) -> list[Combatant]:
    """The sheets worth seeing, the most wanted first."""
    fight, prompt, question = screen.opened.fight, screen.active_prompt(), screen.opened.question
    ids = [question.who.id] if question and question.who else []
    if isinstance(prompt, Picker):
        ids.append(prompt.cursor)
    order = fight.scene.order
    after = order.index(fight.scene.turn) if fight.scene.turn else 0
    to_come = [
        id
        for id in (*order[after : after + MOST_SHEETS], *order[:MOST_SHEETS])
        if not fight.combatants[id].down
    ]
    ids += [screen.cursor or 0, fight.scene.turn or 0, *to_come, *order[:1]]
    return [fight.combatants[id] for id in dict.fromkeys(ids) if id in to_come or id in order]


def _sheet_height(screen: FightControls, width: int, *, beside_panel: bool) -> int:
    """The first sheet's, if the order says all that it can."""
    fight = screen.opened.fight
    for who in _in_view(screen)[:1]:
        told = (*fight.game.tracks, *badges(fight, who))
        return len(screen.sheets.lines(fight, who, width - 4, beside_panel, told))
    return 0


def sheet_boxes(
    screen: FightControls, width: int, height: int, columns: int = 1, *, beside_panel: bool = False
) -> list[Line]:
    """As many whole sheets as fit, one under another."""
    waiting, whole = _in_view(screen), list[Line]()
    for _ in range(columns):
        whole = draw.beside(whole, _sheet_column(screen, waiting, width // columns, height, beside_panel))
    return whole


def _sheet_column(
    screen: FightControls, waiting: list[Combatant], width: int, height: int, beside_panel: bool
) -> list[Line]:
    """Those that it draws are taken from `waiting`."""
    fight = screen.opened.fight
    boxes: list[tuple[Combatant, list[Line]]] = []
    left = height
    while waiting and (left >= LEAST_SHEET or not boxes):
        who = waiting[0]
        lines = screen.sheets.lines(fight, who, width - 4, beside_panel, screen.order.told_of(who))
        if boxes and len(lines) + 2 > left:
            break
        boxes.append((waiting.pop(0), lines))
        left -= len(lines) + 2
    if not boxes:
        return draw.box("", [], width, height)
    if left < 0:
        who, lines = boxes[0]
        top = screen.scrolled["sheet"] = max(0, min(screen.scrolled.get("sheet", 0), -left))
        return draw.targeted(
            sheet_box(fight, who, lines[top:], width, height, screen.keys.key_of["view"]), "sheet"
        )
    drawn_boxes = []
    for number, (who, lines) in enumerate(boxes, 1):
        drawn_boxes += sheet_box(
            fight, who, lines, width, len(lines) + 2 + (left if number == len(boxes) else 0)
        )
    return drawn_boxes


def _folds_in_words(screen: FightControls, fitted: Fitted) -> str:
    """The key works only between actions."""
    key = "" if screen.active_prompt() else screen.keys.key_of["log"]
    if fitted.left_out:
        return plural(fitted.left_out, "more line") + (key and f" · {key} shows all")
    return f"{key} opens the sums" if key and fitted.has_folds else ""


def log_box(screen: FightControls, width: int, height: int) -> list[Line]:
    room, back = height - 2, max(0, -screen.scrolled.get("log", 0))
    if room <= 0:
        return draw.box("Log", [], width, height)
    lines = log_panel.newest_first(screen.opened, width - 4, room + back) if back else []
    back = max(0, min(back, len(lines) - room))
    screen.scrolled["log"] = -back
    if back:
        shown, foot = lines[back:][::-1], f"↓ {back} more"
    else:
        fitted = log_panel.within(screen.opened, width - 4, room)
        shown, foot = fitted.rows, _folds_in_words(screen, fitted)
    shown = shown or [plain("Every roll and sum will be here.", "dim")]
    return draw.targeted(draw.box("Log", shown, width, height, foot=foot), "log")
