"""What the parts of the fight screen share: the open fight, the cursor and marks, and running a line."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import chain

from tracker.model.action import GM, Action
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal, Stale, Undecided
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.play.question import Attempt
from tracker.play.seen import Seen
from tracker.rules.combat.aiming import are_enemies, is_foe, on_side
from tracker.rules.commands.command import Command
from tracker.ui.kit.keymap import Keymap, Shortcut
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.order_panel import OrderPanel, Turn
from tracker.ui.panels.sheet import SheetCache
from tracker.ui.panels.turn_panel import TurnPanelView

ALWAYS_WORK = ("quit", "help", "chart", "odds", "share")


class FightControls(Screen, ABC):
    """The prompts and panels are written against this. `FightScreen` puts them together."""

    def __init__(self, stack: ScreenStack, opened: Gate) -> None:
        super().__init__(stack)
        self.opened = opened
        self.keys = Keymap(opened.game, stack.settings.keys)
        self.order, self.sheets = OrderPanel(), SheetCache(stack.odds)
        self.turn_panel = TurnPanelView(stack.odds)
        self.cursor: int | None = None
        """Where the GM moved the cursor. With None, it follows the turn."""
        self.marks: dict[int, str] = {}
        self.last_targets: dict[int, int] = {}
        self.cache_key = object()
        """A new one stands for each new state."""
        self.attempts: tuple[Attempt, ...] | None = None
        self.up_next: Combatant | None = None
        self.turn = Turn(None, None)
        self.scrolled: dict[str, int] = {}
        """How far the wheel has moved the log and the sheet. Any key puts them back."""
        self.advice = ""
        self.resume: Callable[[Action], None] | None = None
        """Goes back into the keys that led to the open question, keeping this action's dice."""
        self.retry: Callable[[], object] | None = None
        """Does, by force, whatever is being tried just now."""
        self._forceable: Callable[[], object] | None = None

    @abstractmethod
    def perform(self, action: Command | Shortcut) -> None:
        """Do what that command's or shortcut's key does."""

    def perform_named(self, name: str) -> None:
        self.perform(self.keys.by_name[name])

    def focus(self) -> Combatant:
        fight = self.opened.fight
        if not fight.scene.order:
            raise Refusal(f"Nobody is in the fight; press {self.keys.key_of['add']} to add someone.")
        if self.cursor in fight.scene.order:
            return fight.combatants[self.cursor]
        return fight.current or fight.roster[0]

    def likely_target(self, actor: Combatant, track: str = "") -> Combatant | None:
        """The enemy under the cursor; else their last target, or the first enemy standing.

        One who is immune on that track is chosen only if they all are.
        """
        fight, immune = self.opened.fight, None
        in_mind = [fight.combatants.get(id or 0) for id in (self.cursor, self.last_targets.get(actor.id))]
        for who in chain(in_mind, on_side(fight, not is_foe(actor))):
            if who and are_enemies(actor, who) and fight.is_standing(who):
                if not fight.game.is_immune(who, track):
                    return who
                immune = immune or who
        return immune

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

    def why_not(self, name: str) -> str:
        """Why a command or shortcut cannot be used now, if it cannot."""
        state, action = self.opened.state, self.keys.by_name[name]
        if name in ("undo", "redo"):
            actions = state.past if name == "undo" else state.future
            return "" if actions.depth else f"Nothing to {name}."
        if not isinstance(action, Command) or action.unavailable is None:
            return ""
        try:
            return action.unavailable(self.opened.args()) or ""
        except Refusal as refusal:
            return str(refusal)

    def run(self, line: str, seen: Seen | None = None, kept: Action | None = None) -> Outcome:
        """Hand a line to the gate. `seen` is the moment at which the GM began it, if that is not this one."""
        before, was_asked = self.opened.fight.scene, self.opened.question is not None
        if self.stack.sharing:
            self.stack.sharing.host.warn_of_passing(line)
        self.retry = partial(self.run, f"{line} force")
        outcome = self.opened.submit(line, GM, seen or self.opened.seen(), kept)
        self.retry = self.prompt = None
        if not was_asked:
            self.resume = None
        scene = self.opened.fight.scene
        self.cursor = scene.added if scene.added > before.added and not scene.round else None
        if scene.ended and not before.ended:
            self.stack.open_ending(is_new=True)
        return outcome

    def step_back(self) -> None:
        pending = self.opened.state.pending
        outcome = self.opened.step_back(self.opened.seen())
        if pending and outcome.question is None and self.resume:
            self.resume(pending.action)

    def press(self, key: str) -> None:
        self.scrolled.clear()
        forceable, self._forceable, self.retry = self._forceable, None, None
        if key == "!" and forceable:
            forceable()
        else:
            super().press(key)

    def refused(self, refusal: Refusal) -> None:
        if isinstance(refusal, Limit) and self.retry:
            self._forceable = self.retry
            self.tell(f"{refusal.reason}; press ! to do it anyway.", "alarm")
            return
        if isinstance(refusal, Stale | Undecided):
            self.dismiss()
        super().refused(refusal)
