"""The end of a fight: its keys, for rest, loot, levels and leaving a change behind."""

from typing import NamedTuple

from tracker.language.vocabulary import advancing_commands
from tracker.library import editing
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing, quote
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.command import Command, Pick
from tracker.rules.commands.who import refer_to
from tracker.rules.tracks import BACK_UP
from tracker.ui.campaign.end_panels import EndPanels, Row
from tracker.ui.campaign.fights import begin, fights_for
from tracker.ui.campaign.rolling_backup import RollingBackup
from tracker.ui.fight import shortcuts
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.wizard import Wizard
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.by_label import ByLabel
from tracker.views.log import line_text
from tracker.views.status import status


class Rest(NamedTuple):
    actions: int
    """How many the fight had by then."""
    change: int
    """Its number in the library's journal."""


class EndScreen(FightControls):
    def __init__(self, stack: ScreenStack, opened: Gate, backup: RollingBackup) -> None:
        super().__init__(stack, opened)
        self.backup = backup
        self.panels = EndPanels(self)
        self.row = 0
        """The cursor starts on a name, where a Space pressed out of habit leaves nothing behind."""
        self._rests: list[Rest] = []
        """Those taken from here. They are the library's to undo, and not the fight's."""
        self._changes_at_first = opened.library.changes_made
        self._read()
        opened.subscribe(self._changed)

    @property
    def rows(self) -> list[Row]:
        return self.panels.rows

    def _read(self) -> None:
        """The cursor stays with the same character."""
        chosen = self.rows[self.row].parting.who.id if self.rows else None
        self.moment = object()
        self.panels.read()
        theirs = [n for n, row in enumerate(self.rows) if row.parting.who.id == chosen]
        if self.row not in theirs:
            self.row = theirs[0] if theirs else max(0, min(self.row, len(self.rows) - 1))

    def _changed(self, outcome: Outcome | None) -> None:
        if not self.opened.fight.scene.ended:
            return
        # The fight's own sheets know nothing of a rest, so a level can seem to revive someone who is up.
        stale = [
            BACK_UP.format(each.who.name)
            for each in self.panels.partings
            if each.sheet and not self.opened.game.is_down(each.sheet)
        ]
        self._read()
        if outcome:
            news = [line for line in outcome.lines if line.head not in stale]
            said = [line.head if line.private else line_text(line) for line in news]
            if len(said) > 3:
                said = [*said[:2], f"and {len(said) - 2} more"]
            self.tell(" · ".join([*said, *outcome.notes]), "dim")

    def why_stale(self) -> str:
        return "" if self.opened.fight.scene.ended else "The end is taken back, and the fight goes on."

    def closing(self) -> None:
        self.opened.unsubscribe(self._changed)
        if self.opened.library.changes_made != self._changes_at_first:
            self.backup.start(self.opened.state.id)

    # Keys

    def _for_one(self) -> list[str]:
        """The commands that act on one character."""
        game = self.opened.game
        suggested = [command for command in game.commands if command.suggests]
        return ["loot", *(command.name for command in (*advancing_commands(game), *suggested)), "give"]

    def on_key(self, key: str) -> None:
        action = self.keys.by_key.get(key)
        labelled = [n for n, row in enumerate(self.rows) if row.parting.who.label == key]
        if (moved := step(key, self.row, len(self.rows))) is not None:
            self.row = moved
        elif key in ("escape", "enter", "q"):
            self.close()
        elif key == "space":
            self._toggle()
        elif key == "n":
            self._ask_next()
        elif labelled and not (action and action.name in (*self._for_one(), "rest")):
            self.row = labelled[0]
        elif action:
            self.perform(action)
        else:
            self.tell("The keys that work here are at the foot of the screen.", "dim")

    def perform(self, action: Command | Shortcut) -> None:
        if isinstance(action, Command) and action.name in self._for_one():
            self._ask_who(action)
        elif action.name == "rest":
            self._rest()
        elif action.name in ("help", "theme", "share", "log", "search"):
            shortcuts.ACTIONS[action.name](self)
        elif (
            action.name == "undo" and self._rests and self._rests[-1].actions == self.opened.state.past.depth
        ):
            self._undo_rest()
        elif action.name in ("undo", "redo"):
            self.run(action.name)
        elif reason := self.why_not(action.name):
            raise Refusal(reason)
        else:
            # Anything else is the fight screen's, which lies beneath.
            self.close()
            if isinstance(beneath := self.stack.top, FightControls) and action.name != "summary":
                beneath.perform(action)

    def on_click(self, target: str) -> None:
        if not target.startswith("row:"):
            return
        index = int(target.removeprefix("row:"))
        if index == self.row:
            self._toggle()
        self.row = index

    def _chosen(self) -> Row:
        if not self.rows:
            raise Refusal("Nobody here goes on to another fight.")
        return self.rows[self.row]

    def _ask_who(self, command: Command) -> None:
        """Enter takes whoever is under the cursor, unless the command is suggested only for someone else."""
        chosen, order = self._chosen().parting.who, self.opened.fight.scene.order
        everyone = [each.who for each in self.panels.partings if each.who.id in order]
        if not everyone:
            raise Refusal("Every player character has been removed from this fight.")

        def accept(who: Combatant) -> None:
            self.row = next(n for n, row in enumerate(self.rows) if row.parting.who.id == who.id)
            wizard = Wizard(self, command, refer_to([who]))
            wizard.asked.append((0, prompt))  # So that Esc comes back to this question.
            wizard.advance()

        question = command.params[0].prompt
        prompt = self.prompt = ByLabel(
            command.name, question if isinstance(question, str) else "Who?", everyone, accept, self.dismiss
        )
        likely = [who for who in everyone if command.suggests and command.suggests(who)] or everyone
        prompt.cursor = everyone.index(chosen if chosen in likely else likely[0])

    def _toggle(self) -> None:
        parting, taken = self._chosen()
        if taken is None:
            raise Refusal("Move to one of the lines under a name, and Space leaves that behind.")
        self.run(f"leave {refer_to([parting.who])} {quote(taken.label, always=True)}")

    def _ids(self) -> list[str]:
        return [each.who.origin for each in self.panels.partings]

    def _rest(self) -> None:
        """In the library, so that it heals what other fights did too, and this fight's story stays."""
        self._chosen()
        library, before = self.opened.library, self.opened.library.refresh().changes_made
        names = editing.rest(library, self._ids())
        if library.changes_made != before:
            self._rests.append(Rest(self.opened.state.past.depth, library.changes_made))
        self._read()
        self.tell(f"Rested: {listing(names, 'and')}.", "good")

    def _undo_rest(self) -> None:
        self.opened.library.take_back(self._rests.pop().change)
        self._read()
        self.tell("Undid the rest.", "dim")

    def _ask_next(self) -> None:
        if not self.rows:
            self.perform_named("fights")
            self.stack.top.tell("Choose what to play next, or press n for a new fight.", "dim")
            return
        to_come, _ = fights_for(self.stack.shelf, self.opened.library.refresh(), set(self._ids()))
        picks = [Pick(choice.name, f"{choice.stage} · {choice.about}") for choice in to_come]
        self.ask_which(
            "Next fight", "Which?", picks, lambda index: begin(self.stack, self.opened, to_come[index])
        )

    # Drawing

    def title(self) -> tuple[Line, Line]:
        return plain(self.opened.name, "title"), plain(status(self.opened.fight), "strong")

    def _worth_a_hint(self) -> list[str]:
        """A suggestion names its own key, where it is made."""
        suggested = [command.name for command in self.opened.game.commands if command.suggests]
        return [name for name in self._for_one() if name not in suggested]

    def body(self, width: int, height: int) -> list[Line]:
        return self.panels.body(self.row, width, height)

    def hints(self) -> Hints:
        key_of, hints = self.keys.key_of, []
        if self.rows:
            if taken := self.rows[self.row].taken:
                hints.append(("space", "take along" if taken.is_left else "leave"))
            else:
                hints.append(("", "↓ choose"))
            hints += [
                (key_of[name], name) for name in ("rest", *self._worth_a_hint(), "undo") if key_of[name]
            ]
        return [*hints, ("n", "next fight"), ("escape", "back")]
