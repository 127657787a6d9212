"""Reminders that speak up once, to the GM alone."""

from tracker.model.combatant import Combatant
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight


def _has_reminders(who: Combatant) -> bool:
    return bool(who.reminders and who.tracks)


def speak(fight: Fight, ask: Ask) -> None:
    """Those whose time has come. None does before the start, so that a prepared fight keeps them."""
    scene = fight.scene
    if not scene.round:
        return
    for reminder in scene.reminders:
        if scene.round >= reminder.when:
            scene.reminders = tuple(other for other in scene.reminders if other is not reminder)
            ask.note("{}", reminder.text, tone="reminder", private=True)
    for who in fight.those(_has_reminders):
        now = fight.track(who, fight.game.first_track).now
        for reminder in who.reminders:
            if now < reminder.when:
                ask.note("{}: {}", who, reminder.text, tone="reminder", private=True)
        if any(now < reminder.when for reminder in who.reminders):
            fight.change(who, reminders=tuple(each for each in who.reminders if now >= each.when))
