"""A sheet and a roll as they would be with no secret tag."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.expressions import bound, groups_of, names_in, sum_of
from tracker.model.sheet import Sheet
from tracker.rules.combat.kinds import damage_of
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term, make_roll
from tracker.rules.ruleset import Ruleset
from tracker.rules.tag_layers import all_layers, layers, not_secret
from tracker.rules.tag_stats import fitted
from tracker.rules.tracks import at


def secret_tags(who: Sheet) -> set[str]:
    return {layer.name for tag in who.tags for layer in layers(tag) if layer.secret}


def secret_steps(who: Sheet) -> set[str]:
    """The rolls that their secret tags make, which are one for each kind of damage."""
    harmful = [layer for layer in all_layers(who.tags) if layer.secret and layer.damage]
    steps = {roll.step for tag in harmful for roll in damage_of(tag.damage, step=tag.name).rolls}
    return secret_tags(who) | steps


def without_secret_tags(ruleset: Ruleset, who: Sheet) -> Sheet:
    """As they would be with none, so that none shows in their stats or maxima."""
    if not (who.tags and secret_tags(who)):
        return who
    known = fitted(ruleset, replace(who, tags=tuple(not_secret(who))), who)
    # A track that is really empty is seen to be, however much longer they think it is.
    emptied = {key: at(known.tracks[key], 0) for key, track in who.tracks.items() if not track.now}
    return replace(known, tracks=known.tracks | emptied) if emptied else known


def with_known_side(ruleset: Ruleset, who: Combatant, roll_for: Callable[[Combatant], Roll]) -> Roll:
    """For a roll whose terms are not simply their stats. It is made once more, as they know themselves."""
    roll, sheet = roll_for(who), without_secret_tags(ruleset, who.sheet)
    if sheet is who.sheet:
        return roll
    known = roll_for(replace(who, sheet=sheet))
    if roll.dice != known.dice:
        return replace(roll, known_terms=known.terms, has_secret_dice=True)
    return replace(roll, known_terms=known.terms, known_expression=known.known_expression)


def _known_term(term: Term, real: Sheet, known: Sheet) -> Term:
    """It is a tag's bonus or a stat. A secret tag may lie over an open one of the same name."""
    label, value = term
    if label in secret_tags(real):
        return label, sum(tag.bonus for tag in known.tags if tag.name == label)
    key = label.lower().replace(" ", "-")
    return label, value - real.stats.get(key, 0) + known.stats.get(key, 0)


def public_roll(fight: Fight, who: Combatant, roll: Roll) -> Roll | None:
    """Their roll, with no secret's part in it. None if it is a secret tag's, or its very dice are secret."""
    expression = roll.expression if roll.known_expression is None else roll.known_expression
    if roll.step in secret_steps(who.sheet) or roll.has_unknown_dice:
        return None
    known = without_secret_tags(fight.ruleset, who.sheet)
    terms = roll.known_terms
    if terms is None:
        terms = tuple(_known_term(term, who.sheet, known) for term in roll.terms)
    shown = make_roll(roll.step, roll.dice, *terms)
    if expression and not roll.is_partly_unknown:
        expression = bound(expression, known.stats)
    if expression and names_in(expression):
        expression = sum_of([(1, group) for group in groups_of(expression)])
    return replace(
        shown,
        expression=expression,
        written=roll.written,
        is_partly_unknown=roll.is_partly_unknown,
        has_secret_dice=roll.has_secret_dice,
    )
