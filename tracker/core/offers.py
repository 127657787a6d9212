"""What the commands that amend the last action share."""

from tracker.core.command import Args, Pick
from tracker.core.errors import Refusal
from tracker.core.fight import Fight
from tracker.core.history import Entry, Offered, Rolled, step_of
from tracker.core.text import listing
from tracker.core.who import refer_to


def on_offer(entry: Entry | None, verb: str) -> list[Offered]:
    return [offer for offer in entry.offers if offer.verb == verb] if entry else []


def offered_to(verb: str, args: Args) -> list[Pick]:
    """A menu of those to whom the last action made this offer."""
    offers = {offer.who: offer for offer in on_offer(args.last, verb)}
    everyone = [(args.fight.combatants[id], offer) for id, offer in offers.items()]
    return [Pick(who.name, offer.text, refer_to([who])) for who, offer in everyone]


def pick_offer(entry: Entry, args: Args, verb: str) -> Offered:
    """The latest such offer to whoever is named. The name is needed only if there are several."""
    offers = {offer.who: offer for offer in on_offer(entry, verb)}
    names = [args.fight.combatants[id].name for id in offers]
    if "who" in args.values:
        who = args.one()
        if who.id not in offers:
            raise Refusal(
                f"The last action offers no {verb} for {who.name}, only for {listing(names, 'and')}."
            )
        return offers[who.id]
    if len(offers) > 1:
        raise Refusal(f"Say whose it is: {verb} is on offer for {listing(names, 'and')}.")
    return next(iter(offers.values()))


def describe_roll(fight: Fight, key: str, rolled: Rolled) -> str:
    owner = f"{fight.combatants[rolled.who].name}'s " if rolled.who in fight.combatants else ""
    return f"{owner}{step_of(key)} {rolled.dice}[{sum(rolled.shown)}]"


def numbered_roll(entry: Entry, args: Args) -> str:
    """The key of the roll that `roll` numbers, counting from 1 as `dice=` does."""
    keys = list(entry.action.rolls)
    return keys[args.number("roll", len(keys), 1, len(keys)) - 1]
