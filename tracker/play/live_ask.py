"""The `Ask` of real play: it answers from what is known, or rolls the app's dice, or stops to ask."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from tracker.analysis.odds import always_lands, best_defence
from tracker.model.action import MOST_FACES, Action, Meaning, Offered, Pending, Rolled, step_of
from tracker.model.combatant import Combatant
from tracker.model.expressions import thrown, value_of
from tracker.play.log_writer import LogWriter
from tracker.play.question import Attempt, Question, option_meant
from tracker.rules.ask import Choice, Gamble, Offer
from tracker.rules.combat.blow import DEFENCE, Blow
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term, read_typed


class Unanswered(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def _can_matter(roll: Roll, alike_up_to: int | None, alike_from: int | None) -> bool:
    least, most = (shown + roll.bonus for shown in roll.span())
    return (alike_up_to is None or most > alike_up_to) and (alike_from is None or least < alike_from)


def _is_hopeless(blow: Blow, attack_total: int) -> bool:
    is_up_to_dice = len(blow.weighable()) == len(blow.defences)
    return is_up_to_dice and blow.is_quick_to_weigh() and always_lands(blow, attack_total)


class LiveAsk(LogWriter):
    def __init__(
        self,
        fight: Fight,
        pending: Pending,
        seed: int,
        draws: int,
        *,
        any_total: bool = False,
        always_asks: bool = False,
        replacing: Action | None = None,
    ) -> None:
        """With `any_total`, it takes a total that the dice cannot make.

        With `always_asks`, it asks for every roll that it lacks, whoever usually rolls. The answers of an
        action that it is `replacing` are used where nothing else is given.
        """
        super().__init__(pending.amendment.note if pending.amendment else None)
        self.fight, self.pending, self.given = fight, pending, pending.action
        self.dice, self.answers = list(pending.dice), list(pending.answers)
        self.seed, self.draws = seed, draws
        self._any_total, self._always_asks = any_total, always_asks
        self._spare_rolls = dict(replacing.rolls) if replacing else {}
        self._spare_choices = replacing.choices if replacing else {}
        self.rolled_ahead: dict[str, Rolled] = {}
        """What later actions rolled, for any of the very same rolls that this one comes to first."""
        self.odd_totals: list[str] = []
        """The rolls whose totals their dice cannot make."""
        self.rolls: dict[str, Rolled] = {}
        self.asked: dict[str, Roll] = {}
        """What each of those was a roll of."""
        self.players: dict[str, Combatant] = {}
        """For those that a player character made, how they were as they made it."""
        self.added: dict[str, Term] = {}
        self.verdicts: dict[str, str] = {}
        self.choices: dict[str, str] = {}
        self.labels: dict[str, str] = {}
        """For each choice of a combatant, the word that a line would give for it."""
        self.offers: list[Offered] = []
        self.offered: set[str] = set()
        """The key of every offer that came up, whether or not it is still open."""
        self.attempts: list[Attempt] = []
        self._attack_total = 0
        self._who: Combatant | None = None
        self._opponent: Combatant | None = None
        self._attempt: int | None = None
        self._times: dict[str, int] = {}
        meaning = pending.action.meaning or Meaning("")
        self._spares_questions = pending.is_watched and meaning.values.get("defend") != "ask"
        self._joined_before = list(meaning.joined)
        self.joined: list[int] = []
        self.attempt_ids = [dict(by_target) for by_target in meaning.attempt_ids]
        """For each attack or check, the id of the attempt on each target."""
        self.strikers = list(meaning.strikers)
        self._declared: set[int] = set()

    def about(
        self, who: Combatant | None, opponent: Combatant | None = None, attempt: int | None = None
    ) -> None:
        self._who, self._opponent, self._attempt = who, opponent, attempt

    def _whose(self, defends: bool) -> Combatant | None:
        return self._opponent if defends else self._who

    def _roller(self, roll: Roll) -> Combatant | None:
        return None if roll.is_secret else self._whose(roll.defends)

    def new_id(self, highest: int) -> int:
        id = self._joined_before.pop(0) if self._joined_before else 0
        if not id or id in self.fight.combatants:
            id = highest + 1
        self.joined.append(id)
        return id

    def declare(self, who: Combatant, attempts: Sequence[tuple[Combatant, Blow | Gamble]]) -> int:
        first = len(self.attempts) + 1
        by_target = self._ids_for(who.id, [target.id for target, _ in attempts])
        shared = min(by_target.values())
        for target, gamble in attempts:
            self.attempts.append(Attempt(by_target[target.id], shared, who, target, gamble))
        return first

    def _ids_for(self, who: int, targets: list[int]) -> dict[int, int]:
        """Each target keeps the rolls that were theirs. A new one takes over those of one who is left out."""
        theirs = (n for n, id in enumerate(self.strikers) if id == who and n not in self._declared)
        index = next(theirs, len(self.attempt_ids))
        if index == len(self.attempt_ids):
            self.attempt_ids.append({})
            self.strikers.append(who)
        by_target = self.attempt_ids[index]
        self._declared.add(index)
        left_out = [target for target in by_target if target not in targets]
        highest = max([id for each in self.attempt_ids for id in each.values()], default=0)
        for target in targets:
            if target in by_target:
                continue
            if left_out:
                by_target[target] = by_target.pop(left_out.pop(0))
            else:
                highest += 1
                by_target[target] = highest
        return by_target

    def _suffix(self) -> str:
        """What follows the @ in a key."""
        if self._attempt is None:
            return f"c{self._who.id if self._who else 0}"
        attempt = self.attempts[abs(self._attempt) - 1]
        return str(attempt.id if self._attempt > 0 else -attempt.shared_id)

    def _key(self, step: str) -> str:
        key = f"{step}@{self._suffix()}"
        times = self._times[key] = self._times.get(key, 0) + 1
        return key if times == 1 else f"{key}#{times}"

    def _question(self, key: str, who: Combatant | None, prompt: str) -> Question:
        attempt = self.attempts[abs(self._attempt) - 1] if self._attempt else None
        question = Question(key, who, prompt, self.working, tuple(self.lines))
        return replace(question, attempt=attempt, stage=self.stage, attack_total=self._attack_total)

    def roll(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        if not roll.dice:
            total = f" = {roll.bonus}" if len(roll.terms) > 1 else ""
            self.say("· {} {}{}", roll.step, roll.formula(), total)
            return roll.bonus
        if roll.edge or roll.known_edge:
            return self.roll_twice(roll, alike_up_to, alike_from)
        key = self._key(roll.step)
        self.asked[key] = roll
        rolled = self.given.rolls.get(key)
        if rolled is None or rolled.dice != roll.name or not rolled.shown:
            can_matter = not self._spares_questions or _can_matter(roll, alike_up_to, alike_from)
            rolled = self._obtain(key, roll, can_matter)
        if roll.expression and rolled.groups:
            rolled = replace(rolled, shown=(value_of(roll.expression, iter(rolled.groups)),))
        shown = sum(rolled.shown)
        least, most = roll.span()
        if not least <= shown <= most:
            self.odd_totals.append(key)
        who = self._roller(roll)
        self.rolls[key] = replace(rolled, total=shown + roll.bonus, who=who.id if who else 0)
        if who and who.side == "pc":
            self.players[key] = who
        self.say("· {} {} = {}", roll.step, roll.formula(rolled.written), shown + roll.bonus)
        return shown + roll.bonus

    def _last_roll_of(self, who: Combatant | None) -> str:
        theirs = (key for key, roller in reversed(self.players.items()) if who and roller.id == who.id)
        return next(theirs, "")

    def add_to_roll(self, term: Term, defends: bool) -> None:
        self.added[self._last_roll_of(self._whose(defends))] = term

    def judge_roll(self, who: Combatant, verdict: str) -> None:
        self.verdicts[self._last_roll_of(who)] = verdict

    def _obtain(self, key: str, roll: Roll, can_matter: bool) -> Rolled:
        who = self._roller(roll)
        mode, is_player = self.fight.scene.dice, who is not None and who.side == "pc"
        if self.dice:
            typed = self.dice.pop(0)
        elif spare := self._spare_roll(key, roll):
            return spare
        elif can_matter and (self._always_asks or mode == "typed" or (mode == "players" and is_player)):
            whose = f"{who.name}'s" if who else "The"
            prompt = f"{whose} {roll.step}: {roll.formula()}"
            raise Unanswered(replace(self._question(key, who, prompt), roll=roll))
        else:
            typed = "roll"
        if typed != "roll":
            shown = read_typed(typed, roll, self._any_total or self.forced)
            if roll.expression and typed[0] != "=":
                return Rolled(roll.name, shown, groups=shown, faces=tuple(map(int, typed.split("+"))))
            return Rolled(roll.name, shown, finished=typed[0] == "=")
        random = Random(f"{self.seed}/{self.draws}")
        self.draws += 1
        if roll.expression:
            groups, every = thrown(roll.expression, random.random)
            return Rolled(
                roll.name, groups, groups=groups, faces=tuple(every) if len(every) <= 2 * MOST_FACES else ()
            )
        dice = [random.randint(1, sides) if sides > 0 else -random.randint(1, -sides) for sides in roll.dice]
        return Rolled(roll.name, tuple(dice) if len(dice) <= MOST_FACES else (sum(dice),))

    def _spare_roll(self, key: str, roll: Roll) -> Rolled | None:
        """The same roll, or else the same step as it was rolled for someone else."""
        for other in (key, *self._spare_rolls):
            rolled = self._spare_rolls.get(other)
            is_alike = rolled and rolled.dice == roll.name and step_of(other) == roll.step
            if is_alike and other not in self.rolls:
                return self._spare_rolls.pop(other)
        ahead = self.rolled_ahead.get(key)
        return ahead if ahead and ahead.dice == roll.name else None

    def choose(self, choice: Choice, best: str = "") -> str:
        key = self._key(choice.step)
        who = self._whose(choice.defends)
        names = (who.name if who else "" for who in (self._who, self._opponent))
        question = replace(self._question(key, who, choice.prompt.format(*names)), choice=choice)
        answer = self.given.choices.get(key)
        if answer is None and not self.answers:
            answer = self._spare_choices.get(key)
        if answer not in (*question.options, *choice.unlisted):
            if not self.answers:
                raise Unanswered(question)
            answer = best or option_meant(question, self.answers[0])
            del self.answers[0]
        self.choices[key] = str(answer)
        for option in choice.options:
            if choice.names_someone and option.name == answer:
                self.labels[key] = f"@{option.key}"
        return str(answer)

    def defend(self, blow: Blow, attack_total: int) -> str:
        if blow.defence == "best" and (blow.is_quick_to_weigh() or not self._spares_questions):
            return best_defence(blow, attack_total)
        if blow.defence not in ("ask", "best"):
            return blow.defence
        if len(blow.defences) == 1:
            return blow.defences[0].name
        self._attack_total = attack_total
        is_given = self.answers or f"{DEFENCE}@{self._suffix()}" in (
            *self.given.choices,
            *self._spare_choices,
        )
        if self._spares_questions and not is_given and _is_hopeless(blow, attack_total):
            answer = self.choices[self._key(DEFENCE)] = best_defence(blow, attack_total)
            self.say("· {}", blow.unavoidable(attack_total, answer))
            return answer
        wants_best = self.answers[:1] == ["best"]
        return self.choose(blow.question(), best_defence(blow, attack_total) if wants_best else "")

    def offer(self, offer: Offer, amount: int = 0) -> int:
        key = self._key(offer.step)
        self.offered.add(key)
        taken = self.given.taken.get(key, 0)
        who = self._whose(offer.defends)
        paid = sum(spend.amount for spend in self.given.spends if who and spend.who == who.id)
        if who and (not taken or offer.repeats) and (not offer.costs or who.stats[offer.costs] > paid):
            self.offers.append(
                Offered(
                    key, offer.verb, offer.text, who.id, amount + taken, offer.weighed, offer.needs_them_up
                )
            )
        return taken

    def suggest(self, verb: str, text: str, who: Combatant) -> None:
        self.offers.append(Offered(f"{verb}@c{who.id}", verb, text, who.id, needs_them_up=True))
