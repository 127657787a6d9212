"""What the fight screen shows of the players' phones: how many there are, and what they ask."""

from tracker.model.text import plural
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain


def request_lines(screen: FightControls, width: int) -> list[Line]:
    sharing = screen.stack.sharing
    waiting = sharing.host.requests.for_the_gm if sharing else []
    if not (sharing and waiting):
        return []
    keys = [draw.key_hint("y", "take" if waiting[0].action else "admit"), draw.key_hint("n", "decline")]
    more = [plain(f"+{len(waiting) - 1} more", "dim")] if waiting[1:] else []
    *above, last = draw.wrap(plain(sharing.host.in_words(waiting[0]), "reminder"), width)
    return [*above, *draw.flowed([last, draw.joined([*keys, *more], "   ")], width)]


def in_the_header(screen: FightControls) -> Line:
    sharing = screen.stack.sharing
    return plain(f" · {plural(len(sharing.in_touch), 'phone')}", "dim") if sharing else BLANK
