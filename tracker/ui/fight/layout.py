"""Where the order, the sheets and the log go, at any size."""

from tracker.model.combatant import Combatant
from tracker.rules.combat.aiming import are_enemies
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.picker import Picker
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Menu
from tracker.ui.panels import log_panel
from tracker.ui.panels.order_panel import Aside
from tracker.ui.panels.sheet import sheet_box

WIDE = 110
"""From this width the sheets take the whole height, beside the order and the log."""
VERY_WIDE = 170
"""From this width the sheets stand in two columns, if one will not hold them."""
USUAL_SHEET = 7
LEAST_ORDER = 6
USUAL_ORDER = 8
LEAST_LOG = 4
ONE_LINE_LOG = 3
MOST_SHEETS = 14


def body(screen: FightControls, width: int, height: int) -> list[Line]:
    count, is_wide = len(screen.opened.fight.scene.order), width >= WIDE
    side = min(56, width // 3) if is_wide else narrow_sheet_width(width, len(screen.opened.game.tracks))
    columns = 2 if width >= VERY_WIDE and count * USUAL_SHEET > height + USUAL_SHEET else 1
    side = min(112, width // 4 * 2) if columns == 2 else side
    below = width - side if is_wide else width
    middle = _turn_panel_box(screen, below, height)
    left = height - len(middle)
    if middle:
        # While the GM is choosing, the order matters more than what has happened.
        top = min(count + 3, left if screen.prompt else left - LEAST_LOG)
        top = max(top, _order_beside_panel(count))
    elif is_wide:
        top = min(max(count + 3, 6), left - max(5, left // 3))
    else:
        top = min(max(count + 3, 11), left - max(5, left // 4))
    top = max(top, min(LEAST_ORDER if middle or is_wide else 10, left))
    if left - top < ONE_LINE_LOG:  # The log would be all border.
        top = left
    order, rest = order_box(screen, width - side, top), middle + log_box(screen, below, left - top)
    if is_wide:
        return draw.beside(
            order + rest, sheet_boxes(screen, side, height, columns, beside_panel=bool(middle))
        )
    sheets = sheet_boxes(screen, side, top, beside_panel=bool(middle)) if side else []
    return draw.beside(order, sheets) + rest


def _order_beside_panel(count: int) -> int:
    """The height that the turn's panel leaves to the order, however many spells there are."""
    return max(LEAST_ORDER, min(USUAL_ORDER, count + 3))


def _turn_panel_box(screen: FightControls, width: int, height: int) -> list[Line]:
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
        return []
    target = fight.combatants.get(prompt.cursor) if isinstance(prompt, Picker) else None
    if not (target and target.tracks and are_enemies(who, target)):
        target = screen.likely_target(who)
    panel = screen.turn_panel.draw(fight, who, target, width)
    most = height - _order_beside_panel(len(fight.scene.order)) - (0 if prompt else ONE_LINE_LOG)
    if panel is None or most < 3:
        return []
    comfortable = max(panel.least_height, most - (2 if prompt else LEAST_LOG - ONE_LINE_LOG))
    return panel.box(width, min(comfortable, most), screen.keys.key_of["view"])


def narrow_sheet_width(width: int, tracks: int) -> int:
    if width < 70:
        return 0
    share = width * 2 // 5
    return share - 3 if tracks > 2 else share  # A third track needs room in the order.


def order_box(
    screen: FightControls, width: int, height: int, title: str = "Order", aside: Aside | None = None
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
            fight, opened.last, width - 4, height - 2, cursor, screen.turn, marks, aside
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
    while waiting:
        who = waiting[0]
        lines = screen.sheets.lines(fight, who, width - 4, beside_panel and who.id == fight.scene.turn)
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


def log_box(screen: FightControls, width: int, height: int) -> list[Line]:
    room, back = max(0, height - 2), max(0, -screen.scrolled.get("log", 0))
    lines = log_panel.newest_first(screen.opened, width - 4, room + back)
    back = max(0, min(back, len(lines) - room))
    screen.scrolled["log"] = -back
    shown = lines[back:][::-1] or [plain("Every roll and sum will be here.", "dim")]
    return draw.targeted(draw.box("Log", shown, width, height, foot=f"↓ {back} more" if back else ""), "log")
