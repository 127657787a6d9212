"""Remembering an improvised spell, so that it can be learnt later in the fight."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import SPELL
from tracker.games.dreamscape.spells import active
from tracker.games.dreamscape.spells.active import IMPROVISED
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import listing
from tracker.rules.ask import Ask, Offer
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.offers import offered_to
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import item_summary, owned_item

VERB = "learn"


def _unlearnt(who: Combatant) -> list[Item]:
    """The latest is last."""
    return [spell for spell in who.owned(IMPROVISED) if not owned_item(who.sheet, SPELL.name, spell.name)]


def remember(fight: Fight, who: Combatant, spell: Item) -> None:
    """It takes the place of earlier ones that are over, so that they never crowd the sheet."""
    for earlier in who.owned(IMPROVISED):
        if not active.copies(who.sheet, earlier.name):
            fight.drop_item(who, earlier)
    fight.set_item(who, replace(spell, kind=IMPROVISED))


def offer_to_learn(fight: Fight, ask: Ask, who: Combatant, spell: Item) -> None:
    """The spell becomes their latest, so that `learn` takes the one on offer."""
    improvised = owned_item(who.sheet, IMPROVISED, active.known_name(spell))
    if improvised and improvised in _unlearnt(who):
        fight.drop_item(who, improvised)
        ask.about(fight.set_item(who, improvised))
        ask.offer(Offer(VERB, f"learn {improvised.name}"))


def _learners(fight: Fight) -> list[Combatant]:
    return [who for who in fight.those(_unlearnt) if who.id in fight.scene.order]


def _learner(args: Args) -> Combatant:
    if "who" in args.values:
        return args.creature()
    everyone = _learners(args.fight)
    if len(everyone) == 1:
        return everyone[0]
    if (current := args.fight.current) and _unlearnt(current):
        return current
    names = listing((who.name for who in everyone), "and")
    raise Refusal(f"Say who learns: {names} have each improvised a spell.")


def learn(fight: Fight, args: Args, ask: Ask) -> None:
    who = _learner(args)
    if not _unlearnt(who):
        raise Refusal(f"{who.name} has no improvised spell to learn.")
    improvised = _unlearnt(who)[-1]
    spell = replace(improvised, kind=SPELL.name)
    fight.drop_item(who, improvised)
    ask.say("{}", item_summary(fight.game.kinds[SPELL.name], spell))
    ask.note("{} learns {}", fight.set_item(who, spell), spell.name, tone="good")


def _picks(args: Args) -> list[Pick]:
    """Straight after an offer, the key takes it up with no question."""
    return offered_to(VERB, args) or [
        Pick(who.name, f"learn {_unlearnt(who)[-1].name}", refer_to([who]), label=who.label)
        for who in _learners(args.fight)
    ]


LEARN = Command(
    VERB,
    "Learn the spell just improvised",
    learn,
    params=(Param("who", "one", optional=True, prompt="Who learns it?", choices=_picks, menu="if-several"),),
    key="w",
    group="Magic",
    unavailable=lambda args: None if _learners(args.fight) else "Nobody has an improvised spell to learn.",
)
