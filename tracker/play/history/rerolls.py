"""Whether a reroll or a boost is worth offering: it could help, and a reroll must not hurt on average."""

from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from tracker.analysis.odds import best_defence, blow_odds, mean_of
from tracker.model.action import Action, Offered, step_of
from tracker.model.errors import Refusal
from tracker.play.live_ask import LiveAsk
from tracker.play.question import Attempt
from tracker.rules.ask import Ask, Choice, Offer
from tracker.rules.combat.blow import DEFENCE, Blow
from tracker.rules.combat.check import Check
from tracker.rules.fight import Fight
from tracker.rules.rolls import AGAIN, Roll

Answers = dict[str, int | str]
MOST_TOTALS = 2_000
"""A key waits for this work, so a roll with more totals is judged by its own average alone."""


class _BestCase(Ask):
    """It answers as is known, and every other die falls for one side."""

    def __init__(self, known: Answers, for_defender: bool) -> None:
        self.known, self.for_defender = known, for_defender

    def roll(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        if roll.edge:
            return self.roll_twice(roll)
        if roll.step in self.known:
            return int(self.known[roll.step])
        least, most = roll.span()
        return roll.bonus + (most if roll.defends == self.for_defender else least)

    def choose(self, choice: Choice) -> str:
        return str(self.known.get(choice.step, choice.options[-1].name))

    def offer(self, offer: Offer, amount: int = 0) -> int:
        return int(self.known.get(offer.step, 0))

    def defend(self, blow: Blow, attack_total: int) -> str:
        chosen = str(self.known.get(DEFENCE, blow.defence))
        if chosen == "ask":
            return blow.defences[-1].name
        return best_defence(blow, attack_total) if chosen == "best" else chosen


def _result(attempt: Attempt, ask: Ask) -> tuple[int, int]:
    """Higher is better for whoever strikes or checks."""
    blow = attempt.gamble
    if not isinstance(blow, Blow):
        assert isinstance(blow, Check)
        return blow.standing(ask), 0
    attack_total = blow.roll_attack(ask)
    degree = 0 if attack_total is None else blow.contest(ask, attack_total, ask.defend(blow, attack_total))
    if degree <= 0:
        return 0, 0
    blow = blow.landed(degree)
    return 1, 0 if blow.harmless else blow.damage(ask, degree, blow.power(ask), blow.soak(ask))


def _unresisted(attempt: Attempt) -> Attempt:
    """An offer that came and went with a resistance would tell a player of it."""
    if isinstance(attempt.gamble, Blow) and attempt.gamble.resistances:
        return attempt._replace(gamble=replace(attempt.gamble, resistances=()))
    return attempt


def _is_better(fight: Fight, attempt: Attempt, known: Answers, changed: Answers, defends: bool) -> bool:
    asks = [_BestCase(answers, defends) for answers in (known, changed)]
    now, best = (_result(attempt, ask) for ask in asks)
    if isinstance(attempt.gamble, Blow):
        track = fight.track(attempt.target, attempt.gamble.track)
        felling = 1, track.now + track.temp
        if now >= felling:  # Damage counts only as far as the track can take it.
            return defends and best < felling
        if attempt.gamble.resistances:
            now, best = (_result(_unresisted(attempt), ask) for ask in asks)
    return best < now if defends else best > now


def _unrolled(known: Answers, steps: set[str]) -> Answers:
    return {step: answer for step, answer in known.items() if step not in steps}


def _could_better(fight: Fight, attempt: Attempt, action: Action, steps: set[str], defends: bool) -> bool:
    known = attempt.known(action)
    return _is_better(fight, attempt, known, _unrolled(known, steps), defends)


def _average(attempt: Attempt, known: Answers) -> Fraction:
    """Of the damage, or of how well the check goes. It ignores what the target has left, a secret."""
    if isinstance(attempt.gamble, Blow):
        return blow_odds(attempt.gamble, frozenset(known.items())).mean
    assert isinstance(attempt.gamble, Check)
    return mean_of(attempt.gamble.standing, frozenset(known.items()))


def _worsens_average(attempts: list[Attempt], action: Action, steps: set[str], defends: bool) -> bool:
    try:
        now = sum(_average(attempt, attempt.known(action)) for attempt in attempts)
        if not (now or defends) and isinstance(attempts[0].gamble, Blow):
            return False  # There is no damage to lose.
        then = sum(_average(attempt, _unrolled(attempt.known(action), steps)) for attempt in attempts)
    except Refusal:
        return False  # It would come to the GM's call, which has no odds.
    return then > now if defends else then < now


def _average_shown(roll: Roll) -> Fraction:
    if roll.expression:
        with suppress(Refusal):  # Exploding dice have no exact odds.
            return mean_of(lambda ask: ask.roll(roll)) - roll.bonus
    return Fraction(sum(roll.span()), 2)


def boost_could_help(ask: LiveAsk, action: Action, offer: Offered, points: int) -> bool:
    """With that many more points spent on it."""
    step = step_of(offer.key)
    for attempt in ask.attempts:
        if not attempt.owns(offer.key):
            continue
        if isinstance(attempt.gamble, Blow) and attempt.gamble.has_aftermath:
            return True  # The margin may count even when the blow fails.
        known = attempt.known(action)
        boosted = known | {step: int(known.get(step, 0)) + points}
        if _is_better(ask.fight, attempt, known, boosted, defends=offer.who != attempt.who.id):
            return True
    return False


def lower_of_each_pair(action: Action, offers: list[Offered]) -> list[Offered]:
    """Of the two rolls of an edge, the lower is always the better one to roll again."""
    lowest: dict[str, Offered] = {}
    for offer in offers:
        pair = offer.key.replace(f"{AGAIN}@", "@")
        if pair not in lowest or action.rolls[offer.key].total < action.rolls[lowest[pair].key].total:
            lowest[pair] = offer
    return list(lowest.values())


def is_worth_rerolling(ask: LiveAsk, action: Action, key: str) -> bool:
    """`action` is the one that `ask` has just finished, and `key` is one of its rolls."""
    fight, roll, shown = ask.fight, ask.asked[key], sum(action.rolls[key].shown)
    least, most = roll.span()
    if attempts := [attempt for attempt in ask.attempts if attempt.owns(key)]:
        # The second roll of a secret edge is unknown to the roller, so it must not settle what is offered.
        steps = {roll.step} if roll.pairs_for else {roll.step, roll.step + AGAIN}
        if not any(_could_better(fight, attempt, action, steps, roll.defends) for attempt in attempts):
            return False
        if most - least <= MOST_TOTALS:
            return not _worsens_average(list(map(_unresisted, attempts)), action, steps, roll.defends)
    if roll.harms_roller:
        return shown > least and shown >= _average_shown(roll)
    return shown < most and shown <= _average_shown(roll)
