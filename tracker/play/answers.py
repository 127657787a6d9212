"""An action's answers: adding one, taking one back, amending one, and writing them as a line."""

from typing import TypeVar

from msgspec.structs import replace

from tracker.language import parser
from tracker.model import words
from tracker.model.action import Action, Amendment, Pending
from tracker.model.errors import Refusal
from tracker.model.text import brief
from tracker.play.live_ask import LiveAsk
from tracker.play.question import Question, is_defence, option_meant
from tracker.rules.rolls import check_typed, tidy_typed

T = TypeVar("T")


def _without(answers: dict[str, T], key: str) -> dict[str, T]:
    return {other: answer for other, answer in answers.items() if other != key}


def with_answer(pending: Pending, question: Question, line: str) -> tuple[Pending, bool]:
    """The action with this line as its next answer, and whether the line forces it."""
    parts = words.split(line)
    said = [word.text.lower() for word in parts if word.key in ("", "defend")]
    answer = " ".join(word for word in said if word != "force")
    still_open = f"A question is open: {question.prompt.rstrip('?')}? Give {question.expects()}, or cancel."
    supplied = parser.supplied(parts)
    dice, choices = supplied.dice or pending.dice, supplied.answers or pending.answers
    if question.choice:
        is_best = answer == "best" and is_defence(question.key)
        choices = (answer if is_best else option_meant(question, answer), *choices)
    elif answer or not supplied.dice:
        dice = (tidy_typed(answer), *dice)
        try:
            check_typed(dice[0])
        except Refusal:
            raise Refusal(still_open) from None
    if stray := [word.key for word in parts if word.key not in ("", "defend", *parser.Supplied._fields)]:
        raise Refusal(
            f"An answer does not take {brief(stray[0])}; cancel, and give it on the command itself."
        )
    return replace(pending, dice=dice, answers=choices, given=(*pending.given, question.key)), "force" in said


def without_the_last(pending: Pending) -> Pending:
    key, action = pending.given[-1], pending.action
    action = replace(action, rolls=_without(action.rolls, key), choices=_without(action.choices, key))
    return replace(pending, action=action, given=pending.given[:-1], dice=(), answers=())


def amended(action: Action, amendment: Amendment, line: str, supplied: parser.Supplied) -> Pending:
    key = amendment.key
    if amendment.taken is None:
        action = replace(action, rolls=_without(action.rolls, key))
    else:
        more = {each: action.taken.get(each, 0) + amendment.taken for each in (key, *amendment.also)}
        action = replace(action, taken=action.taken | more)
    if amendment.spend:
        action = replace(action, spends=(*action.spends, amendment.spend))
    dice, inherited = supplied.dice, (*action.rolls, *action.choices)
    if amendment.typed:
        dice, inherited = (amendment.typed, *dice), (*inherited, key)
    return Pending(action, dice, supplied.answers, amendment=amendment, amend_line=line, inherited=inherited)


def echo(pending: Pending, ask: LiveAsk) -> str:
    """The line that would replay the action, dice included."""
    parts = [pending.amend_line or pending.action.line]
    choices = {key: answer for key, answer in ask.choices.items() if key not in pending.inherited}
    choices = {key: ask.labels.get(key, answer) for key, answer in choices.items()}
    is_lone_choice = len(choices) == 1 and len(ask.attempts) == 1
    if is_lone_choice and not pending.amendment and "defend=" not in parts[0].lower():
        parts += [f"{'defend' if is_defence(key) else 'answers'}={answer}" for key, answer in choices.items()]
    elif choices:
        parts.append("answers=" + ",".join(choices.values()))
    fresh = [key for key in ask.rolls if key not in pending.inherited]
    if fresh:
        parts.append("dice=" + ",".join(ask.rolls[key].typed() for key in fresh))
    if not ask.forced and set(fresh) & set(ask.odd_totals):
        parts.append("force")
    return " ".join(parts)
