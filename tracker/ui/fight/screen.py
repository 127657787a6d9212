"""The fight screen: what each key does, and what is drawn around the panels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.language.verbs.attacking import are_of_a_kind
from tracker.language.vocabulary import find_command
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.play.gate import Gate
from tracker.play.open_fight import OpenFight
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.rules import turns
from tracker.rules.commands.command import Command, Pick
from tracker.ui.fight import key_guard, layout, phone_status, shortcuts
from tracker.ui.fight.action_menu import ActionMenu, Choice, choices_for, ways_out
from tracker.ui.fight.adding import Adding
from tracker.ui.fight.asking import Asking, prompt_for
from tracker.ui.fight.command_prompter import CommandPrompter
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.idle_strip import advice, idle_strip
from tracker.ui.fight.money_menu import MoneyMenu
from tracker.ui.kit.clock import TurnClock
from tracker.ui.kit.draw import BLANK, Line, line_width, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints, Menu, Prompt, step
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.order_panel import Turn
from tracker.views.entries import rules_in_words
from tracker.views.status import status, turn_beginning

if TYPE_CHECKING:
    from tracker.ui.simulation.chance import LiveChance
    from tracker.web.hosting import Host

TITLE_MARGINS = 3
MOST_IN_HELP = 6
IN_FOOTER = ("next", "attack", "damage", "undo", "heal", "tag", "redo", "add", "again", "check")
IN_FOOTER_BEFORE_START = (
    "add",
    "party",
    "next",
    "edit",
    "remove",
    "library",
    "dice",
    "undo",
    "simulate",
    "design",
    "share",
    "fights",
)


def _hint_width(hint: tuple[str, str]) -> int:
    return len(hint[0]) + len(hint[1]) + 3


class FightScreen(FightControls):
    changed_elsewhere = "Another window changed this fight."

    def __init__(self, stack: ScreenStack, opened: Gate) -> None:
        super().__init__(stack, opened)
        self._hints: dict[int, Hints] = {}
        self._asked: Question | None = None
        self._asking: Prompt | None = None
        self._chance: LiveChance | None = None
        stack.clock = self.clock = TurnClock() if stack.settings.clock else None
        if not stack.history:
            recent = opened.state.past.recent[-20:]
            stack.history.extend(played.command.partition(" dice=")[0] for played in recent)
        self._status = ""
        self._guard = key_guard.KeyGuard(self)
        self._follow()
        opened.subscribe(self._changed)

    def _changed(self, outcome: Outcome | None) -> None:
        self.tell(" ".join(outcome.notes) if outcome else self.changed_elsewhere, "dim")
        if outcome and outcome.remarks:
            self.tell(" ".join([*outcome.notes, *outcome.remarks]), "warn")
        self.attempts = outcome.attempts if outcome else None
        author, asking = self.opened.author, self._asking
        if outcome is None or author != GM:
            self.resume = None
        if isinstance(self.prompt, ActionMenu):
            self.prompt = None  # Its choices were for a moment that has passed.
        if author != GM and isinstance(asking, Asking) and asking.typing.text and not self.prompt:
            self.prompt = key_guard.Overtaken(self, author)
        self._guard.note_change()
        self._follow()

    def _follow(self) -> None:
        """Work out, once for each new state, what follows from it."""
        opened, fight = self.opened, self.opened.fight
        if opened.notices:
            self.tell(" ".join(opened.notices), "warn")
            opened.notices.clear()
        self.cache_key, self._hints = object(), {}
        if self.clock:
            self.clock.follow(fight)
        self.marks = {id: mark for id, mark in self.marks.items() if id in fight.scene.order}
        following = None if fight.scene.ended else turns.upcoming(fight)
        self.up_next = following[0] if following else None
        self._status, self.turn = (
            status(fight),
            Turn(None if fight.scene.ended else fight.scene.turn, following[0].id if following else None),
        )
        if opened.question and (coming := turn_beginning(fight, opened.question.lines)):
            self._status, self.turn = coming[0], Turn(coming[1], None)
        self.advice = "" if opened.question else self._advice()
        question, pending = opened.question, opened.state.pending
        if not (question and pending):
            self._asking = None
        elif self._asked is not question:
            self._asking = prompt_for(self, question, pending.action)
        self._asked = question

    def _wants_chance(self) -> bool:
        return self.stack.shows_chance and self.stack.odds.shown and not self.why_not("chance")

    def has_news(self) -> bool:
        if self.stack.top is not self:
            return False
        chance = self._chance
        is_due = chance is None or chance.is_stale if self._wants_chance() else chance is not None
        return is_due or bool(self.clock and self.clock.has_ticked())

    def catch_up(self) -> None:
        if not self._wants_chance():
            self.closing()
            return
        from tracker.ui.simulation.chance import LiveChance

        self._chance = self._chance or LiveChance(self.opened, lambda: self.stack.wake())
        self._chance.catch_up()

    def closing(self) -> None:
        if self._chance:
            self._chance.runner.close()
            self._chance = None

    def _advice(self) -> str:
        return advice(self)

    # Keys

    def active_prompt(self) -> Prompt | None:
        return self.prompt or self._asking

    def press(self, key: str) -> None:
        if self.prompt is None:
            self._guard.check(key)
        super().press(key)

    def _answer_request(self, host: "Host", is_taken: bool, force: bool = False) -> None:
        if not is_taken:
            host.decline()
            return
        self.retry = partial(self._answer_request, host, is_taken=True, force=True)
        host.take(force=force)
        self.retry = None
        self._guard.stand_down()

    def on_key(self, key: str) -> None:
        fight = self.opened.fight
        order = fight.scene.order
        if action := self.keys.by_key.get(key):
            self.perform(action)
        elif order and (moved := step(key, order.index(self.focus().id), len(order))) is not None:
            self.cursor = order[moved]
        elif key.isdigit() and (labelled := next((who for who in fight.roster if who.label == key), None)):
            self.cursor = labelled.id
        elif key == "escape":
            self.cursor, self.marks = None, {}
        elif key in ("y", "n") and self.stack.sharing:
            self._answer_request(self.stack.sharing.host, is_taken=key == "y")
        elif key == "enter":
            who = self.focus() if order else None
            self.prompt = ActionMenu(self, who.name if who else "", [*self.choices(), *ways_out(self)])
        elif key in ("y", "n"):
            self.tell("There is no question to answer.", "dim")
        else:
            self.tell(f"{key} does nothing here; {self.keys.key_of['help']} lists the keys.", "dim")

    def choices(self) -> list[Choice]:
        return choices_for(self, self.focus() if self.opened.fight.scene.order else None)

    def help_for_now(self) -> list[tuple[str, str, str]]:
        if self.active_prompt() and not isinstance(self.prompt, ActionMenu):
            return super().help_for_now()
        return [(choice.key, choice.name, choice.about) for choice in self.choices()[:MOST_IN_HELP]]

    def perform(self, action: Command | Shortcut) -> None:
        if isinstance(action, Shortcut):
            shortcuts.ACTIONS[action.name](self)
            return
        if action.name == "next" and not self.opened.fight.scene.round and not self.opened.fight.scene.ended:
            action = find_command(self.opened.game, "start")
        if action.unavailable and (reason := action.unavailable(self.opened.args())):
            raise Refusal(reason)
        if action.name == "loot":
            likely = self.opened.fight.combatants.get(self.cursor or self.opened.fight.scene.turn or 0)
            self.prompt = MoneyMenu(self, self.perform, likely)
            return
        (Adding if action.name == "add" else CommandPrompter)(self, action).advance()

    def takes_lines(self, text: str) -> bool:
        return self.active_prompt() is None and shortcuts.import_pasted(self, text)

    def on_click(self, target: str) -> None:
        if target == "log":
            self.perform_named("log")
        elif target == "sheet":
            self.perform_named("view")
        elif target.startswith("who:"):
            self.cursor = int(target.removeprefix("who:"))

    def on_scroll(self, key: str, target: str) -> None:
        rows = 1 if key == "down" else -1
        if target in ("log", "sheet"):
            self.scrolled[target] = self.scrolled.get(target, 0) + rows
        elif target.startswith("who:"):
            self.order.scroll(rows)
        elif isinstance(self.active_prompt(), Menu | ActionMenu):
            self.press(key)

    # Saving

    def leave(self, then: Callable[[], None]) -> None:
        """Go on to `then`, once the fight is safe or the GM has given it up."""
        opened = self.opened
        self.stack.end_burst()
        if opened.unsaved:
            opened.catch_up()
        if not (isinstance(opened, OpenFight) and opened.unsaved):
            then()
            return

        def save_there(text: str) -> None:
            self.stack.farewell = f"The fight is saved as {opened.save_elsewhere(Path(text))}"
            then()

        def chosen(index: int) -> None:
            if index == 0:
                self.ask_text("Save elsewhere", "Which folder or file?", save_there, str(Path.home()))
            elif index == 2:
                then()

        self.stack.back_to(self)
        picks = [Pick("Save it somewhere else"), Pick("Stay"), Pick("Leave, and lose what is not saved")]
        self.ask_which("Not saved", f"This fight is not saved: {self.opened.unsaved}.", picks, chosen)

    # Drawing

    def title(self) -> tuple[Line, Line]:
        opened, fight = self.opened, self.opened.fight
        about = " · ".join(filter(None, (opened.game.title, opened.game.display.scene_label(fight))))
        saved = plain(" · NOT SAVED", "alarm") if opened.unsaved else plain(" · saved", "dim")
        dice = "" if fight.scene.dice == "auto" else f" · {fight.scene.dice} dice"
        left: Line = ((opened.name, "title"), (f"{dice} · {about}", "dim"))
        if fight.scene.rules != opened.game.usual.rules and (rules := rules_in_words(fight.ruleset)):
            left += plain(f" · {rules}", "warn")
        elapsed = self.clock.show() if self.clock else ""
        chance = self._chance.line() if self._chance and self._wants_chance() else BLANK
        right = (
            plain(self._status[:48], "strong")
            + chance
            + phone_status.in_the_header(self)
            + plain(elapsed and f" · {elapsed}", "dim")
            + saved
        )
        return left, right

    def title_within(self, width: int) -> tuple[Line, Line]:
        """The game's name gives way first."""
        left, right = self.title()
        if line_width(left + right) + TITLE_MARGINS > width:
            name, *about = left
            left = (name, *((text.replace(f" · {self.opened.game.title}", ""), role) for text, role in about))
        return left, right

    def body(self, width: int, height: int) -> list[Line]:
        return layout.body(self, width, height)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return idle_strip(self, width)

    def hints_within(self, width: int) -> Hints:
        if width not in self._hints:
            self._hints[width] = self._available(width)
        return self._hints[width]

    def _available(self, width: int) -> Hints:
        """It stops once the footer is full, since some commands go through everyone to see if they apply."""
        key_of, has_started = self.keys.key_of, self.opened.fight.scene.round > 0
        hints, always = [], [("enter", "menu"), (key_of["help"], "help")]
        room = width - sum(map(_hint_width, always))
        for name in self._footer_in_play() if has_started else IN_FOOTER_BEFORE_START:
            hint = key_of[name], "start" if name == "next" and not has_started else name
            if _hint_width(hint) > room:
                break
            if key_of[name] and not self.why_not(name):
                hints.append(hint)
                room -= _hint_width(hint)
        return hints + always

    def _footer_in_play(self) -> tuple[str, ...]:
        """A game's commands that are only sometimes usable come early, since they matter when they are."""
        own = [command for command in self.opened.game.commands if command.key and not command.amend]
        timely = [command.name for command in own if command.unavailable]
        always = [command.name for command in own if not command.unavailable]
        fight = self.opened.fight
        if fight.current and self.up_next and are_of_a_kind(fight.current, self.up_next):
            timely.insert(0, "mob")
        return (*IN_FOOTER[:2], *timely[:2], *IN_FOOTER[2:], *timely[2:], *always)
