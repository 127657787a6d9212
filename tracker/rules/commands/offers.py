"""What the commands that amend the last action share."""

from functools import partial

from tracker.model.action import Amendment, Offered, Rolled, step_of
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.text import listing
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, needs_offer
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight


def on_offer(played: Played | None, verb: str) -> list[Offered]:
    return [offer for offer in played.offers if offer.verb == verb] if played else []


def offered_to(verb: str, args: Args) -> list[Pick]:
    """A menu of those to whom the last action made this offer."""
    offers = {offer.who: offer for offer in on_offer(args.last, verb)}
    everyone = [(args.fight.combatants[id], offer) for id, offer in offers.items()]
    return [Pick(who.name, offer.text, refer_to([who]), label=who.label) for who, offer in everyone]


def whose_offer(verb: str, prompt: str) -> Param:
    """The word that `pick_offer` reads."""
    choices = partial(offered_to, verb)
    return Param("who", "one", optional=True, prompt=prompt, choices=choices, menu="if-several")


def pick_offer(played: Played, args: Args, verb: str) -> Offered:
    """The latest such offer to whoever is named. The name is needed only if there are several."""
    offers = {offer.who: offer for offer in on_offer(played, verb)}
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


def last_rolls(args: Args) -> dict[str, Rolled]:
    return args.last.action.rolls if args.last else {}


def roll_picks(args: Args, prefix: str = "") -> dict[str, Pick]:
    """Each roll of the last action, by its key. Its word is its number, after `prefix`."""
    return {
        key: Pick(describe_roll(args.fight, key, rolled), text=f"{prefix}{number}")
        for number, (key, rolled) in enumerate(last_rolls(args).items(), 1)
    }


def numbered_roll(played: Played, args: Args) -> str:
    """The key of the roll that `roll` numbers, counting from 1 as `dice=` does."""
    keys = list(played.action.rolls)
    return keys[args.number("roll", len(keys), 1, len(keys)) - 1]


def _each_or_all(verb: str, args: Args) -> list[Pick]:
    picks = offered_to(verb, args)
    return [*picks, Pick("all", label="*")] if len(picks) > 1 else picks


def _accept(verb: str, played: Played, args: Args) -> Amendment:
    """A word for several, such as `all`, means those of them who have the offer."""
    open_to = {offer.who: offer for offer in on_offer(played, verb)}
    offers = [open_to[who.id] for who in args.many() if who.id in open_to] or [pick_offer(played, args, verb)]
    texts = listing(dict.fromkeys(offer.text for offer in offers), "and")
    note = LogLine(f"The GM chooses to {texts}", who=tuple(offer.who for offer in offers))
    return Amendment(note, offers[0].key, 1, also=tuple(offer.key for offer in offers[1:]))


def offer_command(verb: str, help: str, key: str, otherwise: str) -> Command:
    """The command that takes up an offer, for one of those who have it or for several."""
    choices = partial(_each_or_all, verb)
    return Command(
        verb,
        help,
        amend=partial(_accept, verb),
        params=(Param("who", "who", optional=True, prompt="For whom?", choices=choices, menu="if-several"),),
        key=key,
        group="Fudging",
        unavailable=needs_offer(verb, otherwise),
    )
