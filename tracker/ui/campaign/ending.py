"""The end of a fight: the figures, and what each character takes with them."""

from typing import NamedTuple

from tracker.language.vocabulary import advancing_commands
from tracker.library import editing
from tracker.library.campaign.lines import Taken
from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.wording import is_private
from tracker.library.journal import still_standing
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing, quote
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.command import Command, Pick
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight
from tracker.ui.campaign.fights import begin, fights_for
from tracker.ui.campaign.rolling_backup import RollingBackup
from tracker.ui.fight import shortcuts
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.wizard import Wizard
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.ending import Parting, partings
from tracker.views.log import line_text
from tracker.views.status import status
from tracker.views.summary import short_summary

SIDE_BY_SIDE = 110


class Row(NamedTuple):
    parting: Parting
    taken: Taken | None = None
    """None for the row that names the character."""


class EndScreen(FightControls):
    def __init__(self, stack: ScreenStack, opened: Gate, backup: RollingBackup) -> None:
        super().__init__(stack, opened)
        self.backup = backup
        self.row = self.top = 0
        """The cursor starts on a name, where a Space pressed out of habit leaves nothing behind."""
        self._rests: list[int] = []
        """For each rest taken from here, how many actions the fight had. Those are the library's to undo."""
        self._changes_at_first = opened.library.changes_made
        self._read()
        opened.subscribe(self._changed)

    def _read(self) -> None:
        self.moment, self.rows = object(), []
        self.figures, self.outcome = short_summary(self.opened.fight), outcome_of(self.opened.fight)
        for parting in partings(self.opened):
            self.rows += [Row(parting), *(Row(parting, taken) for taken in parting.lines)]
        self.row = max(0, min(self.row, len(self.rows) - 1))

    def _changed(self, outcome: Outcome | None) -> None:
        if not self.opened.fight.scene.ended:
            return
        chosen = self.rows[self.row] if self.rows else None
        self._read()
        theirs = [
            n for n, row in enumerate(self.rows) if chosen and row.parting.who.id == chosen.parting.who.id
        ]
        if theirs and self.row not in theirs:
            self.row = theirs[0]
        if outcome:
            said = [line_text(line) for line in outcome.lines[:3]]
            if len(outcome.lines) > len(said):
                said = [*said[:2], f"and {len(outcome.lines) - 2} more"]
            self.tell(" · ".join([*said, *outcome.notes]), "dim")

    def why_stale(self) -> str:
        return "" if self.opened.fight.scene.ended else "The end is taken back, and the fight goes on."

    def closing(self) -> None:
        self.opened.unsubscribe(self._changed)
        if self.opened.library.changes_made != self._changes_at_first:
            self.backup.start(self.opened.state.id)

    # Keys

    def _for_one(self) -> list[str]:
        """The commands that act on the character under the cursor."""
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
            Wizard(self, action, refer_to([self._meant_for(action)])).advance()
        elif action.name == "rest":
            self._rest()
        elif action.name in ("help", "theme", "share"):
            shortcuts.ACTIONS[action.name](self)
        elif action.name == "undo" and self._rests[-1:] == [self.opened.state.past.depth]:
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
        index = int(target.removeprefix("row:"))
        if index == self.row:
            self._toggle()
        self.row = index

    def _chosen(self) -> Row:
        if not self.rows:
            raise Refusal("Nobody here goes on to another fight.")
        return self.rows[self.row]

    def _meant_for(self, command: Command) -> Combatant:
        """Whoever is under the cursor, unless the command is suggested only for someone else."""
        everyone = [row.parting.who for row in (self._chosen(), *self.rows)]
        return next((who for who in everyone if command.suggests and command.suggests(who)), everyone[0])

    def _toggle(self) -> None:
        parting, taken = self._chosen()
        if taken is None:
            raise Refusal("Move to one of the lines under a name, and Space leaves that behind.")
        self.run(f"leave {refer_to([parting.who])} {quote(taken.label, always=True)}")

    def _ids(self) -> set[str]:
        return {row.parting.who.origin for row in self.rows}

    def _rest(self) -> None:
        """In the library, so that it heals what other fights did too, and this fight's story stays."""
        self._chosen()
        library, before = self.opened.library, self.opened.library.refresh().changes_made
        names = editing.rest(library, [who.origin for who in self.opened.fight.roster if who.origin])
        if library.changes_made != before:
            self._rests.append(self.opened.state.past.depth)
        self._read()
        self.tell(f"Rested: {listing(names, 'and')}.", "good")

    def _undo_rest(self) -> None:
        library = self.opened.library
        self._rests.pop()
        last = next((change for _, change, parts in still_standing(library.history()) if parts), None)
        if last is None or last.what != editing.REST:
            raise Refusal("The library has changed since that rest; its own screen can undo both.")
        library.undo()
        self._read()
        self.tell("Undid the rest.", "dim")

    def _ask_next(self) -> None:
        to_come, _ = fights_for(self.stack.shelf, self.opened.library.refresh(), self._ids())
        if not to_come:
            self.perform_named("fights")
            self.stack.top.tell("Choose what to play next, or press n for a new fight.", "dim")
            return
        picks = [Pick(choice.name, f"{choice.stage} · {choice.about}") for choice in to_come]
        self.ask_which(
            "Next fight", "Which?", picks, lambda index: begin(self.stack, self.opened, to_come[index])
        )

    # Drawing

    def title(self) -> tuple[Line, Line]:
        return plain(self.opened.name, "title"), plain(status(self.opened.fight), "strong")

    def _row_lines(self, row: Row, width: int) -> list[Line]:
        parting, taken = row
        if taken is None:
            remark = parting.remark or ("" if parting.lines else "is unchanged")
            name = ((f"{parting.who.label} ", "key"), (f"{parting.who.name}  ", "pc"), (remark, "dim"))
            return draw.wrapped([name, *self._suggestions(parting.who)], width, 4)
        if taken.is_left:
            return list(draw.wrap(plain(f"  ✗ {taken.text} · left behind", "dim"), width, 4))
        text = f"{taken.label} has changed" if is_private(taken.subject) else taken.text
        line: Line = (("  ✓ ", "good"), (text, ""))
        if theirs := parting.displaced.get(taken.subject):
            line += plain(f" · replaces {theirs} from elsewhere", "warn")
        return list(draw.wrap(line, width, 4))

    def _suggestions(self, who: Combatant) -> list[Line]:
        lines: list[Line] = []
        for command in self.opened.game.commands:
            if why := command.suggests and command.suggests(who):
                key = self.keys.key_of[command.name] or f":{command.name}"
                lines.append(((f"  ★ {why}. ", "mana"), (key, "key"), (f" to {command.name}", "mana")))
        return lines

    def _worth_a_hint(self) -> list[str]:
        """A suggestion names its own key, where it is made."""
        suggested = [command.name for command in self.opened.game.commands if command.suggests]
        return [name for name in self._for_one() if name not in suggested]

    def _takings_box(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        focus = 0
        for index, row in enumerate(self.rows):
            for line in self._row_lines(row, width - 4):
                if index == self.row:
                    focus, line = len(lines), draw.on_band(line, width - 4, "cursor")
                lines.append(draw.clickable(draw.fit(line, width - 4), f"row:{index}"))
        if not lines:
            why = (
                "This is a demo, so nobody"
                if self.opened.state.demo
                else "There is no player character, so nobody"
            )
            lines = list(draw.wrap(plain(f"{why} goes on to another fight.", "dim"), width - 4))
        self.top = draw.window(len(lines), focus, height - 2, self.top)
        foot = draw.more(self.top, height - 2, len(lines))
        return draw.box(
            "Carried over",
            lines[self.top :],
            width,
            height,
            active=self.prompt is None,
            foot=foot,
        )

    def _figure_lines(self, width: int) -> list[Line]:
        lines = [*draw.wrap(plain(self.outcome, "strong"), width), *draw.table(self.figures, width)]
        if self.stack.clock and (averages := self.stack.clock.averages()):
            lines += draw.wrap(plain(averages), width)
        if note := self.opened.fight.scene.note:
            lines += draw.wrap(plain(f"Note: {note}", "dim"), width)
        return lines

    def _figures_box(self, lines: list[Line], width: int, height: int) -> list[Line]:
        return draw.box("The fight", lines, width, height, foot=draw.more(0, height - 2, len(lines)))

    def _figures_and_sheet(self, width: int, height: int) -> list[Line]:
        lines = self._figure_lines(width - 4)
        top = len(lines) + 2
        if not self.rows or height - top < 8:
            return self._figures_box(lines, width, height)
        fight, who = self.opened.fight, self._chosen().parting.who
        entry = self.opened.library.by_id(who.origin)
        if entry and entry.sheet:
            fight, who = Fight.new(fight.game), entry.sheet
        sheet = sheet_box(
            fight, who, sheet_lines(fight, who, width - 4, self.stack.odds), width, height - top
        )
        return self._figures_box(lines, width, top) + sheet

    def body(self, width: int, height: int) -> list[Line]:
        if width >= SIDE_BY_SIDE:
            left = min(72, width // 2)
            return draw.beside(self._figures_and_sheet(left, height), self._takings_box(width - left, height))
        lines = self._figure_lines(width - 4)
        top = min(len(lines) + 2, max(height // 2, height - len(self.rows) - 3))
        if self.prompt and height - top < 8:
            return self._takings_box(width, height)
        return self._figures_box(lines, width, top) + self._takings_box(width, height - top)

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
