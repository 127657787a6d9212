"""A sheet and a roll as they would be with no secret tag."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.expressions import bound, groups_of, names_in, sum_of
from tracker.model.sheet import Sheet
from tracker.rules.combat.kinds import damage_of
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll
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


def public_roll(fight: Fight, who: Combatant, roll: Roll) -> Roll | None:
    """Their roll, with no secret's part in it. None if it is a secret tag's, or its very dice are secret."""
    secret = secret_tags(who.sheet)
    expression = roll.expression if roll.known_expression is None else roll.known_expression
    if roll.step in secret_steps(who.sheet) or roll.has_unknown_dice:
        return None
    open_stats, terms = without_secret_tags(fight.ruleset, who.sheet).stats, []
    for label, value in roll.terms:
        key = label.lower().replace(" ", "-")
        terms.append((label, value - who.stats.get(key, 0) + open_stats.get(key, 0)))
    known = terms if roll.known_terms is None else roll.known_terms
    shown = make_roll(roll.step, roll.dice, *(term for term in known if term[0] not in secret))
    if expression and not roll.is_partly_unknown:
        expression = bound(expression, open_stats)
    if expression and names_in(expression):
        expression = sum_of([(1, group) for group in groups_of(expression)])
    return replace(
        shown, expression=expression, written=roll.written, is_partly_unknown=roll.is_partly_unknown
    )
