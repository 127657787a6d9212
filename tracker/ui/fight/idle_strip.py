"""The strip between actions: the last command as it could be typed, its offers, and what to do next."""

from functools import partial

from tracker.analysis.forecast import percent
from tracker.model.history import Played
from tracker.play import prospects
from tracker.play.prospects import Prospect
from tracker.rules.combat.aiming import is_one_side_left, on_side
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.lessons import lesson
from tracker.ui.fight.phone_status import request_lines
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.views.log import command_text


def _worth(prospect: Prospect | None) -> Line:
    if prospect is None or prospect.without == prospect.taken == 0:
        return BLANK
    if prospect.is_chance:
        text = f" pass {percent(prospect.without)} → {percent(prospect.taken)}"
    else:
        text = f" avg {prospect.without:.1f} → {prospect.taken:.1f}"
    return plain(text + " ★", "good") if prospect.is_better else plain(text)


def _offers(screen: FightControls, played: Played) -> list[Line]:
    opened, worth = screen.opened, None
    if any(offer.weighed for offer in played.offers):
        worth = screen.stack.odds.get(
            screen.cache_key, partial(prospects.of_offers, opened.engine, opened.state, screen.attempts)
        )
    latest = {(offer.verb, offer.who if offer.weighed else None): offer for offer in played.offers}
    parts, verbs = [], set()
    order = list(dict.fromkeys(offer.verb for offer in played.offers))
    for offer in sorted(latest.values(), key=lambda offer: order.index(offer.verb)):
        if who := opened.fight.combatants.get(offer.who):
            key = screen.keys.key_of.get(offer.verb) or f":{offer.verb}"
            text = f"{who.name}: {offer.text}" if offer.weighed else offer.text
            # The key is shown once, since it asks whose offer is meant.
            hint = plain(f"or {text}", "dim") if offer.verb in verbs else draw.key_hint(key, text)
            verbs.add(offer.verb)
            parts.append(hint + _worth((worth or {}).get(offer.key)))
    if played.action.rolls:
        parts.append(draw.key_hint(screen.keys.key_of["fudge"] or ":fudge", "fudge"))
    return parts


def advice(screen: FightControls) -> str:
    """What a newcomer should press."""
    state, keys = screen.opened.state, screen.keys.key_of
    scene = state.fight.scene
    if not scene.order:
        return f"Press {keys['add']} to add someone, or {keys['party']} for a whole party."
    if not scene.round and any(who.down and who.side == "pc" for who in state.fight.roster):
        return f"Someone is still down. Press {keys['rest']} to rest the party, or {keys['next']} to begin."
    if not scene.round and not any(on_side(state.fight, True)):
        return f"No foes yet: {keys['add']} adds some, and {keys['design']} designs a fight."
    if not scene.round:
        return f"Press {keys['next']} to begin. {keys['add']} adds more, and {keys['edit']} edits a sheet."
    if scene.ended:
        return f"It is over. {keys['summary']} shows how it ended, and {keys['fights']} opens another fight."
    if is_one_side_left(state.fight):
        return f"One side is left standing. {keys['end']} ends the fight."
    return lesson(screen)


def _filler(screen: FightControls) -> str:
    """What the strip says when it has no news."""
    if note := screen.opened.fight.scene.note:
        return f"Note: {note}"
    return f"Next: {screen.up_next.name}" if screen.up_next else ""


def idle_strip(screen: FightControls, width: int) -> tuple[Line, list[Line]]:
    opened = screen.opened
    played = opened.last if opened.state.past.depth != opened.state.demo else None
    lines = request_lines(screen, width)
    if opened.unsaved:
        alarm = f"NOT SAVED: {opened.unsaved}. Play on; it keeps trying, and quitting offers another place."
        lines += draw.wrap(plain(alarm, "alarm"), width)
    if played:
        own = [line for line in played.lines if line.tone == "reminder" and line.private]
        reminders = [plain(f"! {line.head}", "reminder") for line in own]  # The rest are in the log.
        lines += draw.flowed([*reminders[:4], *_offers(screen, played)], width)[:3]
    if screen.advice:
        lines += draw.wrap(plain(screen.advice, "accent"), width)
    if not lines:
        lines = [plain(_filler(screen), "dim")]
    heading = plain(f": {command_text(played)[:width]}", "dim") if played else BLANK
    return heading, lines
