"""The fight screen's state: which question is open, and what each key does."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal
from tracker.play.open_fight import OpenFight
from tracker.play.question import Stake
from tracker.rules import turns
from tracker.rules.commands.command import Command, Pick
from tracker.storage.disk import stamp
from tracker.ui.fight import layout, shortcuts
from tracker.ui.fight.asking import Asking
from tracker.ui.fight.idle_strip import advice, idle_strip
from tracker.ui.fight.order_panel import OrderPanel
from tracker.ui.fight.wizard import Wizard
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.keymap import Keymap, Shortcut
from tracker.ui.kit.prompts import Hints, Prompt, step
from tracker.ui.kit.screen import Screen
from tracker.ui.panels.sheet import SheetCache
from tracker.views.status import status

if TYPE_CHECKING:
    from tracker.ui.kit.stack import ScreenStack

RETRY_SECONDS = 1.0
IN_FOOTER = ("next", "attack", "damage", "undo", "heal", "tag", "redo", "add", "again", "check")
ALWAYS_WORK = ("quit", "help", "chart", "odds")


class FightScreen(Screen):
    def __init__(self, stack: ScreenStack, opened: OpenFight) -> None:
        super().__init__(stack)
        self.opened: OpenFight = opened
        self.keys = Keymap(opened.game, stack.settings.keys)
        self.order, self.sheets = OrderPanel(), SheetCache(stack.odds)
        self.cursor: int | None = None
        """Where the GM moved the cursor. With None, it follows the turn."""
        self.marks: dict[int, str] = {}
        self.last_targets: dict[int, int] = {}
        self.moment = object()
        """A new one stands for each new state, to cache by."""
        self.stakes: tuple[Stake, ...] | None = None
        self.up_next: Combatant | None = None
        self.advice = ""
        self._hints: Hints = []
        self._seen: object = None
        self._asking: Asking | None = None
        self._wizard: Wizard | None = None
        self._refused = ""
        self._forceable = ""
        self._stamp = stamp(opened.file.path)
        self._retry_at = 0.0
        past = [played.command for played in opened.state.past.entries[-20:]]
        stack.history[:] = stack.history or [command.partition(" dice=")[0] for command in past]
        self._follow()

    def _follow(self) -> None:
        """Work out, once for each new state, what follows from it."""
        opened = self.opened
        if opened.notices:
            self.tell(" ".join(opened.notices), "warn")
            opened.notices.clear()
        if opened.state is self._seen:
            return
        self._seen, self.moment, self._hints, self.stakes = opened.state, object(), [], None
        self.marks = {id: mark for id, mark in self.marks.items() if id in opened.fight.scene.order}
        following = None if opened.fight.scene.ended else turns.upcoming(opened.fight)
        self.up_next = following[0] if following else None
        self.advice = "" if opened.question else advice(self)
        pending = opened.state.pending
        self._asking = Asking(self, opened.question, pending.action) if opened.question and pending else None

    def focus(self) -> Combatant:
        fight = self.opened.fight
        if not fight.scene.order:
            raise Refusal(f"Nobody is in the fight; press {self.keys.key_of['add']} to add someone.")
        return (
            fight.combatants[self.cursor]
            if self.cursor in fight.scene.order
            else fight.current or fight.roster[0]
        )

    # Keys

    def active_prompt(self) -> Prompt | None:
        return self.prompt or self._asking

    def press(self, key: str) -> None:
        forceable, self._forceable = self._forceable, ""
        if key == "!" and forceable:
            self.tell("")
            self.run(forceable + " force")
        else:
            super().press(key)

    def refused(self, refusal: Refusal) -> None:
        self._follow()
        if isinstance(refusal, Limit) and self._refused:
            self._forceable = self._refused
            self.tell(f"{refusal.reason}; press ! to do it anyway.", "alarm")
        else:
            super().refused(refusal)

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
        elif key in ("y", "n", "enter"):
            self.tell("There is no question to answer.", "dim")
        else:
            self.tell(f"{key} does nothing here; {self.keys.key_of['help']} lists the keys.", "dim")

    def perform(self, action: Command | Shortcut) -> None:
        if isinstance(action, Shortcut):
            self.shortcut(action.name)
            return
        if action.name == "next" and not self.opened.fight.scene.round and not self.opened.fight.scene.ended:
            action = find_command(self.opened.game, "start")
        if action.unavailable and (reason := action.unavailable(self.opened.args())):
            raise Refusal(reason)
        Wizard(self, action).advance()

    def shortcut(self, name: str) -> None:
        shortcuts.ACTIONS[name](self)

    def passes_through(self, key: str, *also: str) -> bool:
        """Do what the key does, if it is one that works in the middle of a question."""
        action = self.keys.by_key.get(key)
        if action and action.name in (*ALWAYS_WORK, *also):
            self.perform(action)
        elif action and action.name == "undo":
            self.dismiss()
        else:
            return False
        return True

    def on_click(self, target: str) -> None:
        if target == "log":
            self.shortcut("log")
        elif target.startswith("who:"):
            self.cursor = int(target[4:])

    def on_scroll(self, key: str, target: str) -> None:
        self.shortcut("log") if target == "log" and not self.active_prompt() else self.press(key)

    # Commands

    def run(self, line: str, wizard: Wizard | None = None) -> None:
        opened, before, was_asked = self.opened, self.opened.fight.scene, self._asking is not None
        self._refused = line
        outcome = opened.run(line, wizard.kept if wizard else None)
        self._refused, self.prompt = "", None
        if wizard or not was_asked:
            self._wizard = wizard if outcome.question else None
        if wizard and any(param.kind == "who" for param in wizard.steps):
            self.marks = {}
        scene = opened.fight.scene
        self.cursor = scene.added if scene.added > before.added and not scene.round else None
        self.tell(" ".join(outcome.notes), "dim")
        self._follow()
        self.stakes = outcome.stakes
        if scene.ended and not before.ended:
            self.shortcut("summary")

    def step_back(self) -> None:
        pending = self.opened.state.pending
        self.opened.step_back()
        self._follow()
        if pending and self.opened.question is None and self._wizard:
            self._wizard.kept = pending.action
            self._wizard.resume()

    def checkpoint(self) -> Callable[[], None]:
        """What takes the fight back to this moment, should a bug strike."""
        opened = self.opened
        state, question, joins = opened.state, opened.question, opened.joins

        def go_back() -> None:
            if opened.state is not state and opened.joins == joins:
                opened.revert(state, question)
                self._follow()

        return go_back

    # Saving

    def has_news(self) -> bool:
        if self.opened.unsaved:
            return time.monotonic() > self._retry_at
        return stamp(self.opened.file.path) != self._stamp

    def catch_up(self) -> None:
        self._stamp = stamp(self.opened.file.path)
        if self.opened.unsaved:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self.opened.retry_save()
        elif self.opened.refresh():
            self.tell("Another window changed this fight.", "dim")
        self._follow()

    def leave(self, then: Callable[[], None]) -> None:
        """Go on to `then`, once the fight is safe or the GM has given it up."""
        if self.opened.unsaved:
            self.opened.retry_save()
        if not self.opened.unsaved:
            then()
            return

        def save_there(text: str) -> None:
            self.stack.farewell = f"The fight is saved as {self.opened.save_elsewhere(Path(text))}"
            then()

        def chosen(index: int) -> None:
            if index == 0:
                self.ask_text("Save elsewhere", "Which folder or file?", save_there, str(Path.home()))
            elif index == 2:
                then()

        while self.stack.top is not self:
            self.stack.top.close()
        picks = [Pick("Save it somewhere else"), Pick("Stay"), Pick("Leave, and lose what is not saved")]
        self.ask_which("Not saved", f"This fight is not saved: {self.opened.unsaved}.", picks, chosen)

    # Drawing

    def title(self) -> tuple[Line, Line]:
        opened, fight = self.opened, self.opened.fight
        about = " · ".join(filter(None, (opened.game.title, opened.game.setting(fight))))
        saved = plain(" · NOT SAVED", "alarm") if opened.unsaved else plain(" · saved", "dim")
        dice = f" · {fight.scene.dice} dice" * (fight.scene.dice != "auto")
        return ((opened.name, "title"), (dice + " · " + about, "dim")), plain(
            status(fight)[:48], "strong"
        ) + saved

    def body(self, width: int, height: int) -> list[Line]:
        return layout.body(self, width, height)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return idle_strip(self, width)

    def hints(self) -> Hints:
        self._hints = self._hints or self._available()
        return self._hints

    def _available(self) -> Hints:
        opened, key_of = self.opened, self.keys.key_of
        own = [command for command in opened.game.commands if command.key and not command.amend]
        # A game's commands that are only sometimes usable come early, since they matter when they are.
        timely, always = ([c.name for c in own if bool(c.unavailable) is wanted] for wanted in (True, False))
        names = [*IN_FOOTER[:2], *timely[:2], *IN_FOOTER[2:], *timely[2:], *always]
        if not opened.fight.scene.round:
            names = [
                "add",
                "party",
                "next",
                "edit",
                "remove",
                "library",
                "dice",
                "undo",
                "simulate",
                "fights",
            ]
        hints = [(key_of[name], name) for name in names if key_of[name] and not self.why_not(name)]
        hints = [
            (key, "start" if name == "next" and not opened.fight.scene.round else name) for key, name in hints
        ]
        return [*hints, (key_of["command"], "command"), (key_of["help"], "help")]

    def why_not(self, name: str) -> str:
        """Why a command or shortcut cannot be used now, if it cannot."""
        opened = self.opened
        if name in ("undo", "redo"):
            return (
                ""
                if (opened.state.past if name == "undo" else opened.state.future).depth
                else f"Nothing to {name}."
            )
        action = self.keys.by_name[name]
        try:
            return (
                isinstance(action, Command) and action.unavailable and action.unavailable(opened.args())
            ) or ""
        except Refusal as refusal:
            return str(refusal)
