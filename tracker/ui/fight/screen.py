"""The fight screen's state: which question is open, and what each key does."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.commands import reports
from tracker.commands.referee import Stake
from tracker.commands.session import Session
from tracker.commands.table import find_command
from tracker.core import turns
from tracker.core.command import Command, Pick
from tracker.core.errors import Limit, Refusal
from tracker.core.state import Combatant
from tracker.storage.safe_file import stamp
from tracker.ui.draw import Line, plain
from tracker.ui.fight import layout, shortcuts
from tracker.ui.fight.asking import Asking
from tracker.ui.fight.idle_strip import advice, idle_strip
from tracker.ui.fight.order_panel import OrderPanel
from tracker.ui.fight.wizard import Wizard
from tracker.ui.keys import Keymap, Shortcut
from tracker.ui.prompts import Hints, Prompt, step
from tracker.ui.sheet_panel import SheetCache
from tracker.ui.view import View

if TYPE_CHECKING:
    from tracker.ui.desk import Desk

RETRY_SECONDS = 1.0
IN_FOOTER = ("next", "attack", "damage", "undo", "heal", "tag", "redo", "add", "again", "check")
ALWAYS_WORK = ("quit", "help", "chart", "odds")


class FightScreen(View):
    def __init__(self, desk: Desk, session: Session) -> None:
        super().__init__(desk)
        self.session: Session = session
        self.keys = Keymap(session.game, desk.settings.keys)
        self.order, self.sheets = OrderPanel(), SheetCache(desk.odds)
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
        self._stamp = stamp(session.file.path)
        self._retry_at = 0.0
        past = [entry.command for entry in session.state.past.entries[-20:]]
        desk.history[:] = desk.history or [command.partition(" dice=")[0] for command in past]
        self._follow()

    def _follow(self) -> None:
        """Work out, once for each new state, what follows from it."""
        session = self.session
        if session.notices:
            self.tell(" ".join(session.notices), "warn")
            session.notices.clear()
        if session.state is self._seen:
            return
        self._seen, self.moment, self._hints, self.stakes = session.state, object(), [], None
        self.marks = {id: mark for id, mark in self.marks.items() if id in session.fight.scene.order}
        following = None if session.fight.scene.ended else turns.upcoming(session.fight)
        self.up_next = following[0] if following else None
        self.advice = "" if session.question else advice(self)
        pending = session.state.pending
        self._asking = (
            Asking(self, session.question, pending.action) if session.question and pending else None
        )

    def focus(self) -> Combatant:
        fight = self.session.fight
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
        fight = self.session.fight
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
        if (
            action.name == "next"
            and not self.session.fight.scene.round
            and not self.session.fight.scene.ended
        ):
            action = find_command(self.session.game, "start")
        if action.unavailable and (reason := action.unavailable(self.session.args())):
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
        session, before, was_asked = self.session, self.session.fight.scene, self._asking is not None
        self._refused = line
        outcome = session.run(line, wizard.kept if wizard else None)
        self._refused, self.prompt = "", None
        if wizard or not was_asked:
            self._wizard = wizard if outcome.question else None
        if wizard and any(param.kind == "who" for param in wizard.steps):
            self.marks = {}
        scene = session.fight.scene
        self.cursor = scene.added if scene.added > before.added and not scene.round else None
        self.tell(" ".join(outcome.notes), "dim")
        self._follow()
        self.stakes = outcome.stakes
        if scene.ended and not before.ended:
            self.shortcut("summary")

    def step_back(self) -> None:
        pending = self.session.state.pending
        self.session.step_back()
        self._follow()
        if pending and self.session.question is None and self._wizard:
            self._wizard.kept = pending.action
            self._wizard.resume()

    def checkpoint(self) -> Callable[[], None]:
        """What takes the fight back to this moment, should a bug strike."""
        session = self.session
        state, question, joins = session.state, session.question, session.joins

        def go_back() -> None:
            if session.state is not state and session.joins == joins:
                session.revert(state, question)
                self._follow()

        return go_back

    # Saving

    def has_news(self) -> bool:
        if self.session.unsaved:
            return time.monotonic() > self._retry_at
        return stamp(self.session.file.path) != self._stamp

    def catch_up(self) -> None:
        self._stamp = stamp(self.session.file.path)
        if self.session.unsaved:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self.session.retry_save()
        elif self.session.refresh():
            self.tell("Another window changed this fight.", "dim")
        self._follow()

    def leave(self, then: Callable[[], None]) -> None:
        """Go on to `then`, once the fight is safe or the GM has given it up."""
        if self.session.unsaved:
            self.session.retry_save()
        if not self.session.unsaved:
            then()
            return

        def save_there(text: str) -> None:
            self.desk.farewell = f"The fight is saved as {self.session.save_elsewhere(Path(text))}"
            then()

        def chosen(index: int) -> None:
            if index == 0:
                self.ask_text("Save elsewhere", "Which folder or file?", save_there, str(Path.home()))
            elif index == 2:
                then()

        while self.desk.top is not self:
            self.desk.top.close()
        picks = [Pick("Save it somewhere else"), Pick("Stay"), Pick("Leave, and lose what is not saved")]
        self.ask_which("Not saved", f"This fight is not saved: {self.session.unsaved}.", picks, chosen)

    # Drawing

    def title(self) -> tuple[Line, Line]:
        session, fight = self.session, self.session.fight
        about = " · ".join(filter(None, (session.game.title, session.game.setting(fight))))
        saved = plain(" · NOT SAVED", "alarm") if session.unsaved else plain(" · saved", "dim")
        dice = f" · {fight.scene.dice} dice" * (fight.scene.dice != "auto")
        return ((session.name, "title"), (dice + " · " + about, "dim")), plain(
            reports.status(fight)[:48], "strong"
        ) + saved

    def body(self, width: int, height: int) -> list[Line]:
        return layout.body(self, width, height)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return idle_strip(self, width)

    def hints(self) -> Hints:
        self._hints = self._hints or self._available()
        return self._hints

    def _available(self) -> Hints:
        session, key_of = self.session, self.keys.key_of
        own = [command for command in session.game.commands if command.key and not command.amend]
        # A game's commands that are only sometimes usable come early, since they matter when they are.
        timely, always = ([c.name for c in own if bool(c.unavailable) is wanted] for wanted in (True, False))
        names = [*IN_FOOTER[:2], *timely[:2], *IN_FOOTER[2:], *timely[2:], *always]
        if not session.fight.scene.round:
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
            (key, "start" if name == "next" and not session.fight.scene.round else name)
            for key, name in hints
        ]
        return [*hints, (key_of["command"], "command"), (key_of["help"], "help")]

    def why_not(self, name: str) -> str:
        """Why a command or shortcut cannot be used now, if it cannot."""
        session = self.session
        if name in ("undo", "redo"):
            return (
                ""
                if (session.state.past if name == "undo" else session.state.future).depth
                else f"Nothing to {name}."
            )
        action = self.keys.by_name[name]
        try:
            return (
                isinstance(action, Command) and action.unavailable and action.unavailable(session.args())
            ) or ""
        except Refusal as refusal:
            return str(refusal)
