"""What tags and the GM add to one roll: bonuses, advantage and disadvantage."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import Tag
from tracker.rules.commands.args import Args
from tracker.rules.rolls import Roll, Term, make_roll
from tracker.rules.tag_layers import not_secret


def _edge(given: tuple[bool, bool], own: Iterable[Tag], targets: Iterable[Tag]) -> int:
    """Any advantage and any disadvantage cancel, however many there are of each."""
    every = [given, *((tag.advantage, tag.disadvantage) for tag in own)]
    every += [(tag.attackers_advantage, tag.attackers_disadvantage) for tag in targets]
    return any(better for better, _ in every) - any(worse for _, worse in every)


def modified(
    args: Args,
    who: Combatant,
    step: str,
    dice: tuple[int, ...],
    *terms: Term,
    defends: bool = False,
    attacked: Combatant | None = None,
) -> Roll:
    """Their roll, with their tags and whatever the line gives this side. `attacked` is an attack's target."""
    side = "defend." if defends else ""
    from_tags = [(tag.name, tag.bonus) for tag in who.tags]
    roll = make_roll(step, dice, *terms, *from_tags, ("bonus", args.number(f"{side}bonus")), defends=defends)
    given = args.flag(f"{side}advantage"), args.flag(f"{side}disadvantage")
    if not (any(given) or who.tags or (attacked and attacked.tags)):
        return roll
    edge = _edge(given, who.tags, attacked.tags if attacked else ())
    in_sight = not_secret(attacked.sheet) if attacked and not attacked.hidden else ()
    known_edge = _edge(given, not_secret(who.sheet), in_sight)
    return replace(roll, edge=edge, known_edge=known_edge)
