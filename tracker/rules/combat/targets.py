"""Whom an attack on several is really for."""

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.rules.commands.args import Args
from tracker.rules.sheets.table_fields import is_dead


def word_by_word(args: Args) -> list[list[Combatant]]:
    """Whom each of the words between the commas means, in the order that they were typed."""
    if [who.name.casefold() for who in args.many()] == [args.text("who").casefold()]:
        return [args.many()]
    words = enumerate(filter(None, map(str.strip, args.text("who").split(","))))
    return [args.people(f"name {n} {word}", word) for n, word in words]


def can_come_nearer_death(args: Args, who: Combatant) -> bool:
    return who.down and not is_dead(who.sheet) and args.fight.game.death_save(args.fight, who) is not None


def worth_striking(args: Args, targets: list[Combatant]) -> list[Combatant]:
    """Of several, the fallen are passed over, unless they are dying and were named."""
    dying = [who for who in targets if can_come_nearer_death(args, who)]
    named = [who for who in dying if [who] in word_by_word(args)]
    return [who for who in targets if not who.away and (not who.down or who in named)] or targets


def refuse_repeats(args: Args, what: str) -> None:
    named = [each[0].name for each in word_by_word(args) if len(each) == 1]
    for name in named:
        if named.count(name) > 1:
            raise Refusal(
                f"{what} strikes each target once, and {name} is named twice. To repeat it, use again."
            )
