"""A player character's rolls, as their player knows them. They are written down with the action."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from tracker.model.action import Meaning, OwnRoll, Rolled
from tracker.model.combatant import Combatant
from tracker.model.expressions import groups_of, value_of
from tracker.model.sheet import THING, Item, Sheet
from tracker.play.live_ask import LiveAsk
from tracker.play.question import Attempt
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.fight import Fight
from tracker.rules.rolls import AGAIN, Roll, make_roll
from tracker.rules.secret_tags import public_roll

EDGES = {1: "advantage", -1: "disadvantage"}


def _aliased_items(sheet: Sheet, meaning: Meaning) -> list[Item]:
    named = {name for names in meaning.things.values() for name in names}
    return [item for item in sheet.items if "alias" in item.traits and item.name in named]


def _names_the_hidden(fight: Fight, who: Combatant, meaning: Meaning) -> bool:
    named = {id for ids in meaning.people.values() for id in ids} - {who.id}
    return any(fight.combatants[id].hidden for id in named if id in fight.combatants)


def _step(step: str, attempt: Attempt | None, uses_an_alias: bool) -> str:
    """Damage goes by its kind, unless the weapon is not what it seems."""
    if uses_an_alias:
        return "more damage" if step.endswith(" damage") else step
    dealt = attempt.gamble.dealt if attempt and isinstance(attempt.gamble, Blow) else None
    return f"{dealt.kinds[0]} {step}".strip() if dealt and step == dealt.rolls[0].step else step


def known_roll(
    fight: Fight, who: Combatant, had: Sheet, meaning: Meaning, roll: Roll, attempt: Attempt | None
) -> Roll | None:
    """None if its dice would give a secret away. `had` is their sheet from before the action."""
    aliased = _aliased_items(had, meaning)
    if attempt is None and (
        any(item.kind == THING for item in aliased) or _names_the_hidden(fight, who, meaning)
    ):
        return None
    known = public_roll(fight, who, roll)
    return known and replace(known, step=_step(roll.step, attempt, bool(aliased)), pairs_for=roll.pairs_for)


def _is_private(who: Combatant, attempt: Attempt | None) -> bool:
    """The GM may make a check for them on the quiet, and a hidden foe may try them unnoticed."""
    if attempt is None:
        return False
    if isinstance(attempt.gamble, Check) and not attempt.gamble.is_trap:
        return True
    return any(each.hidden and each.id != who.id for each in (attempt.who, attempt.target))


def _pair_of(key: str, ask: LiveAsk) -> list[str]:
    """The rolls of a known edge that have been made so far, the one that counts first."""
    roll, first = ask.asked[key], key.replace(f"{AGAIN}@", "@")
    both = [each for each in (first, first.replace("@", f"{AGAIN}@")) if each in ask.rolls]
    wants_high = (roll.pairs_for > 0) != roll.harms_roller
    return sorted(both, key=lambda each: ask.rolls[each].total, reverse=wants_high)


def _own_roll(ask: LiveAsk, key: str, rolled: Rolled, known: Roll) -> OwnRoll:
    alike = _pair_of(key, ask) if known.pairs_for else [key]
    counts = key == alike[0]
    added = [ask.added[each] for each in alike if each in ask.added and counts]
    whole, shown = make_roll("", (), *known.terms, *added), sum(rolled.shown)
    if known.expression and len(rolled.groups) == len(groups_of(known.expression)):
        shown = value_of(known.expression, iter(rolled.groups))
    faces = rolled.written if rolled.faces or not rolled.groups else ", ".join(map(str, rolled.groups))
    return OwnRoll(
        key,
        rolled.who,
        known.step.removesuffix(AGAIN),
        replace(known, terms=whole.terms).formula(faces),
        shown + whole.bonus,
        is_partial=known.is_partly_unknown,
        edge=EDGES.get(known.pairs_for, ""),
        counts=counts,
        verdict=next((ask.verdicts[each] for each in alike if each in ask.verdicts and counts), ""),
        has_secret_dice=known.has_secret_dice,
        was_put=key in ask.pending.given,
    )


def own_rolls(ask: LiveAsk, meaning: Meaning, before: Mapping[int, Combatant]) -> Iterator[OwnRoll]:
    pending = ask.pending
    for key, who in ask.players.items():
        attempt = next((each for each in ask.attempts if each.owns(key)), None)
        had = before.get(who.id, who).sheet
        if known := known_roll(ask.fight, who, had, meaning, ask.asked[key], attempt):
            if known.is_partly_unknown and ask.rolls[key].finished:
                continue  # What the dice showed was worked back through a figure that is not theirs.
            roll = _own_roll(ask, key, ask.rolls[key], known)
            is_asked = roll.was_put or who.name in (pending.author, *pending.answered_by)
            yield replace(roll, is_asked=is_asked, is_private=not is_asked and _is_private(who, attempt))
