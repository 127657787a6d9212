"""The strip between actions: the last command as it could be typed, its offers, and what to do next."""

from functools import partial

from tracker.analysis.forecast import percent
from tracker.model.history import Played
from tracker.play import prospects
from tracker.play.prospects import Prospect
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain


def _worth(prospect: Prospect | None) -> Line:
    if prospect is None:
        return BLANK
    without, taken = (
        percent(v) if prospect.is_chance else f"{v:.1f}" for v in (prospect.without, prospect.taken)
    )
    text = f" {'pass' if prospect.is_chance else 'avg'} {without} → {taken}"
    return plain(text + " ★", "good") if prospect.is_better else plain(text)


def _offers(screen: FightControls, played: Played) -> list[Line]:
    opened, worth = screen.opened, None
    if any(offer.weighed for offer in played.offers):
        worth = screen.stack.odds.get(
            screen.moment, partial(prospects.of_offers, opened.engine, opened.state, screen.stakes)
        )
    parts, seen = [], set()
    for offer in played.offers[::-1]:
        who, key = (
            opened.fight.combatants.get(offer.who),
            screen.keys.key_of.get(offer.verb) or f":{offer.verb}",
        )
        identity = offer.verb, offer.weighed and offer.who
        if who and identity not in seen:
            seen.add(identity)
            text = f"{who.name}: {offer.text}" if offer.weighed else offer.text
            parts.append(draw.key_hint(key, text) + _worth((worth or {}).get(offer.key)))
    if played.action.rolls:
        parts.insert(0, draw.key_hint(screen.keys.key_of["fudge"] or ":fudge", "fudge"))
    return parts[::-1]


def advice(screen: FightControls) -> str:
    """What a newcomer should press. A demo says it for the first few actions."""
    state, keys = screen.opened.state, screen.keys.key_of
    scene, played = state.fight.scene, state.past.depth - state.demo
    if not scene.order:
        return f"Press {keys['add']} to add someone, or {keys['party']} for a whole party."
    if not scene.round:
        return f"Press {keys['next']} to begin. {keys['add']} adds more, and {keys['edit']} edits a sheet."
    if scene.ended:
        return f"It is over. {keys['summary']} shows the summary, and {keys['fights']} opens another fight."
    if state.demo and 0 <= played < 3 and state.fight.current:
        return (
            f"Press {keys['attack']} to have {state.fight.current.name} attack, then a label such as 3.",
            f"Every sum is in the log. {keys['next']} passes the turn, and {keys['undo']} undoes anything.",
            f"{keys['help']} lists every key. {keys['quit']} quits; the fight is always saved.",
        )[played]
    standing = {who.side == "foe" for who in state.fight.roster if state.fight.is_standing(who)}
    return f"One side is left standing. {keys['end']} ends the fight." if len(standing) == 1 else ""


def idle_strip(screen: FightControls, width: int) -> tuple[Line, list[Line]]:
    opened = screen.opened
    played = opened.last if opened.state.past.depth != opened.state.demo else None
    lines: list[Line] = []
    if opened.unsaved:
        lines += draw.wrap(
            plain(
                f"NOT SAVED: {opened.unsaved}. Play on; it keeps trying, and quitting offers another place.",
                "alarm",
            ),
            width,
        )
    if played:
        reminders = [plain(f"! {line.head}", "reminder") for line in played.lines if line.tone == "reminder"]
        lines += draw.flowed([*reminders[:4], *_offers(screen, played)], width)[:3]
    if screen.advice:
        lines += draw.wrap(plain(screen.advice, "accent"), width)
    if not lines:
        note, following = opened.fight.scene.note, screen.up_next
        lines = [plain(f"Note: {note}" if note else f"Next: {following.name}" if following else "", "dim")]
    return plain(f": {played.command[:width]}", "dim") if played else BLANK, lines
