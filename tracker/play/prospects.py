"""The odds of what a fight is about to decide: a command, an open question, or an offer."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tracker import games
from tracker.analysis.forecast import Forecast, are_saves, left_on, of_odds, percent
from tracker.analysis.odds import best_defence, blow_odds, chance
from tracker.analysis.outcomes import Known
from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.model.action import Action, Pending, step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import clean
from tracker.play.engine import Engine
from tracker.play.question import Attempt, Question, is_defence
from tracker.rules.ask import Ask, Choice, Gamble
from tracker.rules.combat.blow import DEFENCE, Blow
from tracker.rules.combat.building import Buildup
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.state import State


class Prospect(NamedTuple):
    """What taking an offer is worth: mean damage, or the chance to pass, without it and with it."""

    without: float
    taken: float
    is_chance: bool
    is_better: bool


def of_question(fight: Fight, question: Question, action: Action) -> dict[str, Forecast]:
    """Each defence's forecast given the dice so far, the best first. At a roll, the one for the attack."""
    attempt = question.attempt
    if attempt is None or not isinstance(attempt.gamble, Blow):
        return {}
    blow, known = attempt.gamble, attempt.known(action)
    left = left_on(fight, attempt.target, blow)
    if not is_defence(question.key):
        forecast = of_odds(blow_odds(blow, frozenset(known.items())), left)
        return {"": forecast._replace(is_a_save=are_saves([blow]))}
    best = best_defence(blow, question.attack_total, frozenset(known.items()))
    return {
        name: of_odds(blow_odds(blow, frozenset((known | {DEFENCE: name}).items())), left)
        for name in sorted(blow.weighable(), key=lambda name: name != best)
    }


def of_check(attempt: Attempt, action: Action) -> Fraction | None:
    gamble = attempt.gamble
    return None if isinstance(gamble, Blow) else chance(gamble, frozenset(attempt.known(action).items()))


def of_offers(engine: Engine, state: State, attempts: Sequence[Attempt] | None = None) -> dict[str, Prospect]:
    """For each reroll or boost that the last action offers, by its key."""
    played = state.past.recent[-1]
    if attempts is None:
        attempts = engine.run(state, Pending(played.action), again=True).ask.attempts
    prospects = {}
    for offer in played.offers:
        affected = [attempt for attempt in attempts if attempt.owns(offer.key)] if offer.weighed else []
        if not any(isinstance(attempt.gamble, Blow) or attempt.gamble.is_decisive for attempt in affected):
            continue
        step, worth, felt = step_of(offer.key), [Fraction()] * 2, [Fraction()] * 2
        for attempt in affected:
            now = attempt.known(played.action)
            if offer.key in played.action.rolls:
                then = {key: answer for key, answer in now.items() if key != step}
            else:
                then = now | {step: int(now.get(step, 0)) + 1}
            for index, known in enumerate((frozenset(now.items()), frozenset(then.items()))):
                in_all, within_track = _worth(state.fight, attempt, known)
                worth[index] += in_all
                felt[index] += within_track
        is_better = felt[1] > felt[0] if offer.who == affected[0].who.id else felt[1] < felt[0]
        is_chance = not isinstance(affected[0].gamble, Blow)
        prospects[offer.key] = Prospect(float(worth[0]), float(worth[1]), is_chance, is_better)
    return prospects


def _worth(fight: Fight, attempt: Attempt, known: Known) -> tuple[Fraction, Fraction]:
    """The mean damage, and the mean of as much as the track can take. For a check, its chance, twice."""
    if not isinstance(attempt.gamble, Blow):
        passes = chance(attempt.gamble, known)
        return passes, passes
    odds, left = blow_odds(attempt.gamble, known), left_on(fight, attempt.target, attempt.gamble)
    felt = sum([min(left, dealt) * weight for dealt, weight in odds.damage.weights.items()])
    return odds.mean, Fraction(felt, odds.damage.total)


class _DryRun(Ask):
    """Goes through an action with no dice at all, to learn what it would put at stake."""

    plays_out = False

    def __init__(self, forced: bool) -> None:
        self.forced = forced
        self.attempts: list[tuple[Combatant, Blow | Gamble]] = []

    def roll(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        return roll.bonus

    def choose(self, choice: Choice) -> str:
        if choice.names_someone:
            raise Refusal("Its target is down or gone; name another with at=WHO.")
        return choice.options[-1].name

    def limit(self, reason: str) -> None:
        if not self.forced:
            super().limit(reason)

    def declare(self, who: Combatant, attempts: Sequence[tuple[Combatant, Blow | Gamble]]) -> int:
        self.attempts += attempts
        return 1


class Planned(NamedTuple):
    targets: list[tuple[Combatant, list[Blow | Gamble]]]
    """Whom a command would affect, and by which blows or checks."""
    buildup: Buildup | None
    """How long that would take, if it may take several turns."""


def planned_by(engine: Engine, state: State, line: str) -> Planned:
    """It changes nothing."""
    line = clean(line).strip()
    if not 0 < len(line) <= MAX_LINE:
        raise Refusal('Give one command, such as "attack goblin".')
    command, args = find_command(games.of(state.fight), line.split()[0]), engine.args(state)
    args.fight = state.fight.copy()
    if parser.read(command, line, args)[1].dice:
        raise Refusal("Odds are for dice not yet rolled; leave out dice=.")
    building = command.builds(args) if command.builds else None
    ask = _DryRun("force" in args.flags)
    if command.run:
        command.run(args.fight, args, ask)
    if not (ask.attempts or building):
        raise Refusal("That rolls no attack or check, so it has no odds; try attack, check or cast.")
    attempts = building.blows if building and not ask.attempts else ask.attempts
    by_target: dict[int, list[Blow | Gamble]] = {}
    for target, gamble in attempts:
        by_target.setdefault(target.id, []).append(gamble)
    for id, gambles in by_target.items():
        if command.preview and not isinstance(gambles[0], Blow):
            gambles += command.preview(args, state.fight.combatants[id])  # What failing the check does.
    targets = [(state.fight.combatants[id], gambles) for id, gambles in by_target.items()]
    return Planned(targets, building.buildup if building else None)


def _span(figures: list[str]) -> str:
    return figures[0] if figures[0] == figures[-1] else f"{figures[0].removesuffix('%')}–{figures[-1]}"


def check_in_words(engine: Engine, state: State, line: str) -> str:
    """`45–70% to pass, average 4.2–5.5`, if the line's checks have something to beat."""
    gambles = [gamble for _, each in planned_by(engine, state, line).targets for gamble in each]
    chances = sorted(chance(each) for each in gambles if not isinstance(each, Blow) and each.is_decisive)
    means = sorted(blow_odds(each).mean for each in gambles if isinstance(each, Blow))
    passes = _span([percent(float(each)) for each in chances]) + " to pass" if chances else ""
    return passes + (", average " + _span([f"{float(mean):.1f}" for mean in means]) if means else "")
