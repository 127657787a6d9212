"""What using a weapon or a spell takes from whoever uses it."""

from tracker.games.from_file import sustaining
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sheet import SUSTAINED, costs
from tracker.model.combatant import Combatant
from tracker.model.fields import REFILL
from tracker.model.sheet import Item, Sheet
from tracker.rules import tracks
from tracker.rules.ask import Ask
from tracker.rules.combat.readiness import run_out
from tracker.rules.fight import Fight


def costs_of(book: Rulebook, item: Item) -> list[tuple[str, str, int]]:
    """Each one's key, label and amount."""
    return [(key, label, item.stats[key]) for key, label in costs(book).items() if item.stats.get(key)]


def in_words(book: Rulebook, item: Item) -> str:
    return ", ".join(f"{amount} {label}" for _, label, amount in costs_of(book, item))


def between_turns(book: Rulebook, item: Item) -> int:
    """How much it takes from pools that are spent after others' turns."""
    return sum(item.stats.get(key, 0) for key, pool in book.pools.items() if pool.is_between_turns)


def never_affordable(book: Rulebook, who: Sheet) -> list[str]:
    """A sentence for each pool that something of theirs costs, and of which they have none."""
    costing = {key: item.name for item in who.items for key in book.pools if item.stats.get(key)}
    return [
        f"{name} costs {book.pools[key].label}, which is not filled in yet; / finds it."
        for key, name in costing.items()
        if not (who.stats.get(key) or who.stats.get(key + REFILL))
    ]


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
        elif held:
            fight.set_stat(who, key, left)
        ask.say("· {} {} → {}", label, held, left)
