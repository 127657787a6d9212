"""The end of a fight: its keys, for rest, healing, loot, levels and leaving a change behind."""

from collections.abc import Callable
from functools import partial

from tracker.language.vocabulary import advancing_commands, find_command
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import quote
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.command import Command, Pick
from tracker.rules.commands.who import refer_to
from tracker.rules.sheets.pools import xp_on_offer
from tracker.rules.sheets.table_fields import is_dead
from tracker.ui.campaign.end_panels import EndPanels, EndRow
from tracker.ui.campaign.fights import begin, fights_for
from tracker.ui.campaign.rolling_backup import RollingBackup
from tracker.ui.fight import shortcuts
from tracker.ui.fight.action_menu import ActionMenu, Choice, choice_of
from tracker.ui.fight.asking import prompt_for
from tracker.ui.fight.command_prompter import CommandPrompter
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.money_menu import XP_KEY, MoneyMenu
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints, Prompt, step
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.screens.home.screen import PARTY, HomeScreen
from tracker.views.log import line_text
from tracker.views.status import status


class EndScreen(FightControls):
    def __init__(self, stack: ScreenStack, opened: Gate, backup: RollingBackup) -> None:
        super().__init__(stack, opened)
        self.backup = backup
        self.panels = EndPanels(self)
        self.row = 0
        """The cursor starts on a name, where a Space pressed out of habit leaves nothing behind."""
        self._changes_at_first = opened.library.version
        self._read()
        opened.subscribe(self._changed)

    @property
    def rows(self) -> list[EndRow]:
        return self.panels.rows

    def _read(self) -> None:
        """The cursor stays with the same character."""
        chosen = self.rows[self.row].parting.name if self.rows else None
        self.cache_key = object()
        self.panels.read()
        question, pending = self.opened.question, self.opened.state.pending
        self._asking = prompt_for(self, question, pending.action) if question and pending else None
        theirs = [n for n, row in enumerate(self.rows) if row.parting.name == chosen]
        if self.row not in theirs:
            self.row = theirs[0] if theirs else max(0, min(self.row, len(self.rows) - 1))

    def _changed(self, outcome: Outcome | None) -> None:
        if not self.opened.fight.scene.ended:
            return
        self._read()
        if outcome:
            is_brief = len(outcome.lines) > 1
            said = [line.head if line.private or is_brief else line_text(line) for line in outcome.lines]
            if len(said) > 3:
                said = [*said[:2], f"and {len(said) - 2} more"]
            self.tell(" · ".join([*said, *outcome.notes]), "dim")

    def why_stale(self) -> str:
        return "" if self.opened.fight.scene.ended else "The end is taken back, and the fight goes on."

    def closing(self) -> None:
        self.opened.unsubscribe(self._changed)
        if self.opened.library.version != self._changes_at_first:
            self.backup.start(self.opened.state.id)

    # Keys

    def active_prompt(self) -> Prompt | None:
        return self.prompt or self._asking

    def _for_one(self) -> list[str]:
        """The commands that act on one character."""
        game = self.opened.game
        suggested = [command for command in game.commands if command.suggests]
        return [
            "heal",
            "loot",
            *(command.name for command in (*advancing_commands(game), *suggested)),
            "give",
        ]

    def on_key(self, key: str) -> None:
        action = self.keys.by_key.get(key)
        labelled = [n for n, row in enumerate(self.rows) if row.parting.who and row.parting.who.label == key]
        if (moved := step(key, self.row, len(self.rows))) is not None:
            self.row = moved
        elif key == "enter":
            self.prompt = ActionMenu(self, "After the fight", self._choices())
        elif key in ("escape", "q"):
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

    def _choices(self) -> list[Choice]:
        onward = Choice("n", "next fight", "Choose what to play next", self._ask_next)
        ways_back = [choice_of(self, "undo"), choice_of(self, "fights")]
        if not self.rows:
            return [onward, *ways_back]
        rest, fight = choice_of(self, "rest"), self.opened.fight
        everyone = [each.who for each in self.panels.partings if each.who]
        needs_rest = any(fight.game.is_beaten(fight, who) and not is_dead(who.sheet) for who in everyone)
        return [
            *([rest, onward] if needs_rest else [onward, rest]),
            *self._xp_choice(),
            *self._party_choice(),
            *(choice_of(self, name) for name in self._for_one()),
            *ways_back,
        ]

    def _xp_choice(self) -> list[Choice]:
        def share() -> None:
            self.perform_named("loot")
            self.press(XP_KEY)

        xp = xp_on_offer(self.opened.fight)
        return [Choice("", "xp", f"Share out the {xp:,} XP", share)] if xp else []

    def _party_choice(self) -> list[Choice]:
        here = self.opened.fight.scene.party
        if not (party := here and self.opened.library.by_id(here.id)):
            join = partial(self.perform_named, "party")
            return [Choice(self.keys.key_of["party"], "join", "Put them in a party, old or new", join)]
        see = partial(self.stack.open_party, self.opened.game, party.name)
        return [Choice("", "party", f"Go to the screen of {party.name}", see)]

    def perform(self, action: Command | Shortcut) -> None:
        if action.name == "loot":
            self.prompt = MoneyMenu(self, self._ask_who, self._chosen().parting.who)
        elif isinstance(action, Command) and action.name in self._for_one():
            self._ask_who(action)
        elif action.name == "rest":
            living = [who for who in self._everyone() if not is_dead(who.sheet)]
            self.run(f"rest {refer_to(living or self._everyone())}")
        elif action.name == "party":
            CommandPrompter(self, find_command(self.opened.game, "join")).advance()
        elif action.name in ("help", "theme", "share", "log", "search", "command"):
            shortcuts.ACTIONS[action.name](self)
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

    def _chosen(self) -> EndRow:
        if not self.rows:
            raise Refusal("Nobody here goes on to another fight.")
        return self.rows[self.row]

    def _ask_who(self, command: Command) -> None:
        """Enter takes whoever is under the cursor, unless the command is suggested only for someone else."""
        chosen, everyone = self._chosen().parting.who, self._everyone()

        def accept(who: Combatant) -> None:
            self.row = next(n for n, row in enumerate(self.rows) if row.parting.who == who)
            prompter = CommandPrompter(self, command, refer_to([who]))
            prompter.asked.append((0, prompt))  # So that Esc comes back to this question.
            prompter.advance()

        question = command.params[0].prompt
        prompt = self.ask_who(
            command.name, question if isinstance(question, str) else "Who?", everyone, accept
        )
        likely = [who for who in everyone if command.suggests and command.suggests(who)] or everyone
        prompt.cursor = everyone.index(chosen if chosen and chosen in likely else likely[0])

    def _toggle(self) -> None:
        parting, result = self._chosen()
        if result is None:
            raise Refusal("Move to one of the lines under a name, and Space leaves that behind.")
        whose = refer_to([parting.who]) if parting.who else quote(parting.name)
        self.run(f"leave {whose} {quote(result.label, always=True)}")

    def _everyone(self) -> list[Combatant]:
        """The characters who are still in the order."""
        order = self.opened.fight.scene.order
        everyone = [each.who for each in self.panels.partings if each.who and each.who.id in order]
        if not everyone:
            raise Refusal("Nobody here goes on to another fight.")
        return everyone

    def _ask_next(self) -> None:
        if not self.rows:
            self.perform_named("fights")
            if isinstance(home := self.stack.top, HomeScreen):
                home.begin_with(self.opened.game, PARTY)
            return
        ids = {each.who.origin for each in self.panels.partings if each.who}
        to_come, _ = fights_for(self.stack.cache, self.opened.library.refresh(), ids)
        ways: list[tuple[Pick, Callable[[], None]]] = [
            (Pick(each.name, f"{each.stage} · {each.about}"), partial(begin, self.stack, self.opened, each))
            for each in to_come
        ]
        ways.append((Pick("Design one", "as hard as you ask"), partial(self.perform_named, "design")))
        xp = xp_on_offer(self.opened.fight)
        self.offer("Next fight", f"{xp:,} XP is not shared out yet. Which?" if xp else "Which?", ways)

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
            if result := self.rows[self.row].result:
                hints.append(("space", "take along" if result.is_left else "leave"))
            *often, give = self._worth_a_hint()
            names = ("rest", *often, "undo", give, "command")
            hints += [(key_of[name], name) for name in names if key_of[name]]
        return [("n", "next fight"), *hints, ("enter", "menu"), ("escape", "back")]
