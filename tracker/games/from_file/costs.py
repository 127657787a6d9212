"""What using a weapon or a spell takes from whoever uses it."""

from tracker.games.from_file import sustaining
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sheet import SUSTAINED, costs
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.rules import tracks
from tracker.rules.ask import Ask
from tracker.rules.combat.readiness import run_out
from tracker.rules.fight import Fight


def costs_of(book: Rulebook, item: Item) -> list[tuple[str, str, int]]:
    """Each one's key, label and amount."""
    return [(key, label, item.stats[key]) for key, label in costs(book).items() if item.stats.get(key)]


def _held(who: Sheet, key: str) -> int:
    return who.tracks[key].now if key in who.tracks else who.stats.get(key, 0)


def fault_of(book: Rulebook, who: Sheet, item: Item) -> str:
    short = (f"no {label}" for key, label, amount in costs_of(book, item) if _held(who, key) < amount)
    return run_out(who, item) or next(short, "")


def pay(book: Rulebook, fight: Fight, ask: Ask, who: Combatant, item: Item) -> None:
    """In a game with concentration, nobody sustains two things at once."""
    if book.concentration and SUSTAINED in item.stats:
        sustaining.end(fight, ask, who)
    for key, label, amount in costs_of(book, item):
        held = _held(fight.latest(who).sheet, key)
        if held < amount:
            ask.limit(f"{item.name} costs {amount} {label}, and {who.name} has {held}")
        left = max(0, held - amount)
        if key in book.tracks:
            tracks.set_now(fight, who, key, left)
        else:
            fight.set_stat(who, key, left)
        ask.say("· {} {} → {}", label, held, left)
