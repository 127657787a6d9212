"""A rule's open question in the strip: a choice with the odds of each option, or a roll to type."""

from collections.abc import Collection
from functools import partial

from tracker.analysis.forecast import Forecast, percent
from tracker.analysis.odds import best_defence
from tracker.model.action import Action
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.play import prospects
from tracker.play.question import ACCEPT, Question, is_defence
from tracker.rules.ask import Choice
from tracker.rules.combat.blow import Blow
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.picker import Picker
from tracker.ui.fight.targets import Targets
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, Prompt
from tracker.ui.kit.typing_line import TypingLine
from tracker.ui.panels.log_lines import drawn

PREVIEW_ROWS = 9
LEAST_NAME = 8


def _step(name: str, number: int, current: int) -> Line:
    if number == current:
        return plain(f"{name}?", "reminder")
    if number == 0:
        return plain(f"{name} ✓", "good")
    return plain(name, "dim")


def _attack_in_words(attacker: str, target: str, width: int) -> str:
    """The longer name is cut first."""
    room = width - len(" attacks ")
    for_attacker = max(LEAST_NAME, room // 2, room - draw.width_of(target))
    attacker = draw.name_cell(attacker, for_attacker).rstrip()
    target = draw.name_cell(target, max(LEAST_NAME, room - draw.width_of(attacker))).rstrip()
    return f"{attacker} attacks {target}"


def _decimals(means: Collection[float]) -> int:
    """Two, if with one the best would look no better than another."""
    return 1 if len({f"{mean:.1f}" for mean in means}) == len({f"{mean:.2f}" for mean in means}) else 2


def _option_odds(name: str, forecasts: dict[str, Forecast], emptied_word: str) -> Line:
    """`forecasts` has the best option first."""
    forecast = forecasts.get(name)
    if forecast is None:
        return BLANK
    decimals = _decimals([each.mean for each in forecasts.values()])
    text = f"  {percent(1 - forecast.lands):>4} safe · average {forecast.mean:{decimals + 3}.{decimals}f}"
    text += f" · {emptied_word} {percent(forecast.empties):>4}"
    best = next(iter(forecasts))
    if name == best:
        return plain(text + " ★", "good")
    if forecast.empties < forecasts[best].empties - 0.005:
        return plain(text) + plain(" safer", "warn")
    return plain(text)


class Asking(Prompt):
    def __init__(self, screen: FightControls, question: Question, action: Action) -> None:
        self.screen, self.question, self.action = screen, question, action
        self.fight = screen.opened.fight
        self.typing = TypingLine()

    def heading(self, width: int) -> Line:
        """`Brann attacks Goblin · Sword ── hit ✓ › evade? › damage`. The weapon gives way first."""
        attempt, stage = self.question.attempt, self.question.stage
        if attempt is None or not isinstance(attempt.gamble, Blow):
            return plain(self.action.line, "title")
        steps = [_step(name, number, stage) for number, name in enumerate(attempt.gamble.stages)]
        progress = plain(" ── ", "accent") + draw.joined(steps, " › ")
        room = width - draw.line_width(progress)
        names = _attack_in_words(attempt.who.name, attempt.target.name, room)
        weapon = f" · {attempt.gamble.weapon}"
        if draw.width_of(names + weapon) > room:
            weapon = ""
        return plain(names, "title") + plain(weapon, "accent") + progress

    def forecasts(self) -> dict[str, Forecast]:
        work = partial(prospects.of_question, self.fight, self.question, self.action)
        return self.screen.stack.odds.get((self.screen.cache_key, "question"), work) or {}

    def press(self, key: str) -> None:
        choice, typed = self.question.choice, self.typing.text
        if key == "escape" and typed:
            self.typing.set("")
        elif key == "escape":
            self.screen.step_back()
        elif choice and (answer := self._option_for(choice, key)):
            self.screen.run(answer)
        elif not choice and key == "enter":
            self.typing.set("")
            self.screen.run(typed or "roll")
        elif not typed and self.screen.passes_through(key, "undo", "command"):
            pass
        elif choice:
            keys = listing(f"{option.key} for {option.name}" for option in choice.options)
            raise Refusal(f"Answer this first: {keys}. Esc steps back.")
        elif typed or key in "0123456789=-":
            self.typing.press(key)
        else:
            raise Refusal("Type what the dice show, or press Enter to have them rolled. Esc steps back.")

    def _option_for(self, choice: Choice, key: str) -> str:
        question = self.question
        for option in choice.options:
            if key == option.key:
                return option.name
        if question.key == ACCEPT and key == "enter":
            return "accept"
        if is_defence(question.key) and key == "enter" and question.attempt is None:
            return "best"
        if is_defence(question.key) and question.attempt and isinstance(question.attempt.gamble, Blow):
            if key == "enter" and not (question.attempt.gamble.is_quick_to_weigh() or self.forecasts()):
                raise Refusal("With so many dice the best defence is not known yet; press a defence's key.")
            if key in ("enter", "y"):
                return best_defence(question.attempt.gamble, question.attack_total, active=key == "y")
            if key == "n":
                return next(iter(choice.unlisted), "")
        return ""

    def takes_text(self) -> bool:
        return self.question.choice is None

    def lines(self, width: int) -> list[Line]:
        question = self.question
        if question.key == ACCEPT:
            return self._preview(width)
        if question.choice:
            so_far = f"{question.working}. " if question.working else ""
            asked = draw.wrap(((so_far, "dim"), (question.prompt, "strong")), width)
            return [*asked[-3:], *self._options(question.choice)]
        line = plain(question.prompt, "strong") + plain("  › ", "key") + self.typing.draw(20)
        if not self.typing.text:
            line += plain(self._outlook(), "dim")
        working = draw.wrap(plain(question.working, "dim"), width)[-3:] if question.working else ()
        return [*working, *draw.wrap(line, width)]

    def _preview(self, width: int) -> list[Line]:
        """What a correction would change. Its own line is the title."""
        lines = [part for line in self.question.lines[1:] for part in drawn(line, width)]
        if len(lines) > PREVIEW_ROWS:
            lines[PREVIEW_ROWS - 1 :] = [plain(f"and {len(lines) - PREVIEW_ROWS + 1} more lines", "dim")]
        return [*lines, plain(self.question.prompt, "strong")]

    def _outlook(self) -> str:
        attempt = self.question.attempt
        if attempt and not isinstance(attempt.gamble, Blow) and attempt.gamble.is_decisive:
            passes = self.screen.stack.odds.get(
                (self.screen.cache_key, "check"), partial(prospects.of_check, attempt, self.action)
            )
            return "" if passes is None else f" {percent(float(passes))} to pass"
        found = self.forecasts().get("")
        if found is None:
            return ""
        chance = "" if found.lands == 1 else f" {percent(found.lands)} to land,"
        return f"{chance} average {found.mean:.1f}"

    def _options(self, choice: Choice) -> list[Line]:
        forecasts = self.forecasts() if is_defence(self.question.key) else {}
        names = max(len(option.name) for option in choice.options)
        details = min(20, max(draw.width_of(option.detail) for option in choice.options))
        lines = []
        for option in choice.options:
            line = (
                (f"{option.key}  ", "key"),
                (option.name.ljust(names + 2), ""),
                (draw.cell(option.detail, details), "dim"),
            )
            odds = _option_odds(option.name, forecasts, self.fight.game.emptied_word)
            lines.append(draw.clickable(line + odds, f"key:{option.key}"))
        return lines

    def hints(self) -> Hints:
        key_of, choice = self.screen.keys.key_of, self.question.choice
        if roll := self.question.roll:
            shown = "what the dice show" if roll.expression else "{}–{}".format(*roll.span())
            hints = [("", f"type {shown}, or = and a total"), ("enter", "roll for me")]
        elif choice:
            hints = [(option.key, option.name) for option in choice.options]
            if self.question.key == ACCEPT:
                hints = [("enter", "accept"), ("n", "cancel")]
            elif is_defence(self.question.key) and self.question.attempt is None:
                hints.append(("enter", "least damage"))
            elif is_defence(self.question.key):
                hints += [("enter", "least damage ★"), (key_of["chart"], "chart")]
        return [*hints, ("escape", "back"), (key_of["quit"], "quit")]


def prompt_for(screen: FightControls, question: Question, action: Action) -> Prompt:
    """A combatant is chosen in the order, like any other target."""
    choice, fight = question.choice, screen.opened.fight
    if not (choice and choice.names_someone):
        return Asking(screen, question, action)

    def accept(found: list[Combatant]) -> None:
        screen.run(f"@{found[0].label}")

    start = next((who.id for who in fight.roster if who.label == choice.options[0].key), fight.scene.order[0])
    picker = Picker(screen, action.line, question.prompt, start, accept, screen.step_back)
    marks = {option.key: option.detail for option in choice.options}
    picker.targets = Targets(choice.options, lambda who: marks.get(who.label, ""))
    picker.nobody = lambda: screen.run(choice.unlisted[0])
    return picker
