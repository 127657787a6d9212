"""The parts of an attack or a check that every game reads from a command alike."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TypedDict

from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules import tags
from tracker.rules.ask import Ask, Choice, Option
from tracker.rules.combat.kinds import Damage, Resistances, is_magical, resistances
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term
from tracker.rules.tracks import fallen_word

NOBODY = "nobody"
BEATEN = "beaten"
"""Marks an enemy who is lost to their side but still takes turns, and so may well be attacked."""

CheckRoll = Callable[[str, Combatant, str, bool], Roll]
"""A game's roll for a check, from its step, who rolls, the word for the stat, and whether they defend."""


class Aim(TypedDict):
    """The part of a blow that every game works out alike."""

    defences: tuple[Option, ...]
    unlisted: tuple[str, ...]
    defence: str
    dealt: Damage | None
    damage_bonus: int
    offsets: tuple[Term, ...]
    resistances: Resistances
    halves: int


def _defenceless(
    fight: Fight, target: Combatant, options: list[Option]
) -> tuple[list[Option], list[tuple[Option, str]]]:
    """The one defence that is left to them, and the others, which are barred."""
    passive, reason = fight.game.defences[-1], f"{target.name} is caught with no defence"
    left = [option for option in options if option.name == passive] or [Option(passive, passive[0])]
    return left, [(option, reason) for option in options if option.name != passive]


def aim(
    args: Args,
    ask: Ask,
    attacker: Combatant,
    target: Combatant,
    possible: Sequence[Option],
    barred: Sequence[tuple[Option, str]] = (),
    unlisted: tuple[str, ...] = (),
    armour: Sequence[Term] = (),
    dealt: Damage | None = None,
    kind: str = "",
    has_soak: bool = False,
    item: Item | None = None,
) -> Aim:
    """Settle how the target defends. `barred` holds the defences that a limit rules out, with the reason.

    A game with no damage roll gives the `kind`. One that `has_soak` adds `soak.bonus` to that itself.
    The `item` that strikes says whether the blow is magical.
    """
    soak_bonus = 0 if has_soak else args.number("soak.bonus")
    named = args.choice("defend", (*args.fight.game.defences, "best", "ask"))
    if any(tag.defenceless for tag in target.tags):
        possible, barred = _defenceless(args.fight, target, [*possible, *(option for option, _ in barred)])
    options = tuple(possible)
    for option, reason in barred:
        if option.name == named:
            ask.limit(reason)
            options += (option,)
    allowed = ("best", "ask", *unlisted, *(option.name for option in options))
    defence = named or target.sheet.defend
    return Aim(
        defences=options,
        unlisted=unlisted,
        defence=defence if defence in allowed else "ask",
        dealt=dealt,
        damage_bonus=args.number("damage.bonus") + sum(tag.damage_bonus for tag in attacker.tags),
        offsets=(*armour, *tags.offsets(target), *([("soak bonus", -soak_bonus)] if soak_bonus else ())),
        resistances=resistances(
            target.sheet, dealt.kinds if dealt else [kind], bool(item and is_magical(item))
        ),
        halves=share(args, target.id),
    )


def read_check(
    args: Args, who: Combatant, opponent: Combatant | None, roll: CheckRoll
) -> tuple[Roll, int | None, Roll | None]:
    """What a `Check` is made from: their roll, any target number, and any opponent's roll."""
    stat = args.text("stat")
    opposed = roll("opposed", opponent, args.text("against", stat), True) if opponent else None
    target = next((args.number(key) for key in ("target", "number") if key in args.values), None)
    return roll("check", who, stat, False), target, opposed


def share(args: Args, target: int) -> int:
    """How much of the damage `half=` and `double=` give this target, in halves."""
    is_halved, is_doubled = (any(who.id == target for who in args.many(name)) for name in ("half", "double"))
    return (4 if is_doubled else 2) // (2 if is_halved else 1)


def are_enemies(one: Combatant, other: Combatant) -> bool:
    return (one.side == "foe") != (other.side == "foe")


def standing_enemies(fight: Fight, who: Combatant) -> list[Combatant]:
    return list(filter(fight.is_standing, on_side(fight, not is_foe(who))))


def is_foe(who: Combatant) -> bool:
    return who.side == "foe"


def on_side(fight: Fight, of_foes: bool) -> Iterator[Combatant]:
    """The creatures of one side, in order. Take no more than are needed."""
    foes = fight.ids_of(is_foe)
    everyone = (fight.combatants[id] for id in fight.scene.order if (id in foes) == of_foes)
    return (who for who in everyone if who.tracks)


def is_one_side_left(fight: Fight) -> bool:
    has_foes, has_party = (any(map(fight.is_standing, on_side(fight, side))) for side in (True, False))
    return has_foes != has_party


class Aiming:
    """Whom someone could aim at: to harm, or to help."""

    def __init__(self, fight: Fight, who: Combatant, is_hostile: bool = True) -> None:
        self.fight, self.who, self.is_hostile = fight, who, is_hostile
        self.is_brawl = is_hostile and not any(on_side(fight, not is_foe(who)))
        """Within one side, being a friend tells nobody apart."""

    def mark(self, other: Combatant) -> str:
        """Why they are an unlikely target, if they are."""
        if not other.tracks:
            return ""
        if other.id == self.who.id:
            return "self" if self.is_hostile else ""
        marks = []
        if are_enemies(self.who, other) != self.is_hostile and not self.is_brawl:
            marks.append("friend" if self.is_hostile else "enemy")
        if other.away:
            marks.append("fled")
        elif self.is_hostile and not self.fight.is_standing(other):
            marks.append(fallen_word(other) if other.down else BEATEN)
        return ", ".join(marks)

    def options(self) -> Iterator[Option]:
        """Every creature, by name and label, the likeliest first. The unlikely have a mark as detail."""
        at_foes = is_foe(self.who) != self.is_hostile
        for is_standing, of_foes in product((True, False), (at_foes, not at_foes)):
            for other in on_side(self.fight, of_foes):
                if self.fight.is_standing(other) == is_standing:
                    yield Option(other.name, other.label, self.mark(other))


def ask_for_target(
    fight: Fight, ask: Ask, who: Combatant, what: str, why: str, is_hostile: bool = True
) -> Combatant | None:
    """The one that they had in mind will no longer do. The answer may be nobody."""
    present = {
        other.label: other
        for other in fight.roster
        if not (other.away or (is_hostile and other.id == who.id))
    }
    options = tuple(option for option in Aiming(fight, who, is_hostile).options() if option.key in present)
    if not options:
        return None
    prompt = f"{why}. Whom is {what} for?".replace("{", "{{").replace("}", "}}")
    ask.about(who)
    name = ask.choose(Choice("target", prompt, options, unlisted=(NOBODY,), names_someone=True))
    return next((other for other in present.values() if other.name == name), None)
