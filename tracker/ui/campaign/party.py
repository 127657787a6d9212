"""The party between fights. It has the fight screen's keys, for whatever needs no fight."""

from tracker.language.vocabulary import advancing_commands
from tracker.model.errors import Refusal
from tracker.play.open_party import OpenParty, works_between_fights
from tracker.players.timeline import latest_first
from tracker.rules.commands.command import Command
from tracker.ui.campaign.chronicle import ChroniclePage
from tracker.ui.campaign.fights import FightList, choice_line, fights_for
from tracker.ui.fight import layout
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import ScreenStack
from tracker.views.entries import commons

IN_FOOTER = ("give", "rest", "design", "check", "edit", "undo", "use", "pass", "heal", "tag", "add")
NEED_A_FIGHT = ("simulate", "chance", "chart", "search")


class PartyScreen(FightScreen):
    changed_elsewhere = ""

    def __init__(self, stack: ScreenStack, opened: OpenParty) -> None:
        self.party = opened
        super().__init__(stack, opened)
        self._list_fights()

    def _list_fights(self) -> None:
        ids = {who.origin for who in self.party.fight.roster}
        to_come, over = fights_for(self.stack.shelf, self.party.library, ids)
        self.fights = [*to_come, *over]

    def catch_up(self) -> None:
        self.party.catch_up()

    def _advice(self) -> str:
        key_of = self.keys.key_of
        if not self.party.fight.scene.order:
            return f"Nobody is in this party. Press {key_of['add']} to add someone."
        if self.party.state.past.depth:
            return ""
        return f"{key_of['edit']} edits a sheet, and {key_of['add']} adds someone. Every change is saved."

    def why_not(self, name: str) -> str:
        action = self.keys.by_name[name]
        if name in NEED_A_FIGHT or (isinstance(action, Command) and not works_between_fights(action)):
            return f"{name} needs a fight; {self.keys.key_of['log']} lists the party's."
        return "" if name in ("undo", "redo") else super().why_not(name)

    def on_key(self, key: str) -> None:
        if key == "escape" and not (self.cursor or self.marks):
            self.stack.open_home()
        elif key == "enter":
            self.perform_named("log")
        else:
            super().on_key(key)

    def perform(self, action: Command | Shortcut) -> None:
        if reason := self.why_not(action.name):
            raise Refusal(reason)
        if action.name == "log":
            self._list_fights()
            self.stack.open(FightList(self.stack, self.party, self.fights))
        elif action.name == "summary":
            chapters = latest_first(self.stack.shelf, self.party.library, self.party.party)
            self.stack.open(ChroniclePage(self.stack, self.party.name, chapters))
        else:
            super().perform(action)

    def title(self) -> tuple[Line, Line]:
        about = " · ".join(
            filter(None, (self.party.game.title, self.party.game.display.scene_label(self.party.fight)))
        )
        return ((self.party.name, "title"), (f" · {about}", "dim")), (
            ("Between fights", "strong"),
            (" · saved", "dim"),
        )

    def _fights_box(self, width: int, height: int) -> list[Line]:
        room = height - 2
        lines = [choice_line(choice, width - 4) for choice in self.fights[:room]]
        more = draw.more(0, room, len(self.fights))
        foot = "  ".join(filter(None, (more, f"{self.keys.key_of['log']} opens one")))
        box = draw.box("Fights", lines, width, height, foot=foot)
        return draw.targeted(box, "log")

    def _commons_box(self, width: int, most: int) -> list[Line]:
        rows = commons(self.party.game, self.party.party)
        lines = draw.wrapped((((f"{label}  ", "dim"), (text, "")) for label, text in rows), width - 4, 2)
        height = min(len(lines) + 2, most)
        foot = draw.more(0, height - 2, len(lines))
        return draw.box("In common", lines, width, height, foot=foot) if height > 2 else []

    def body(self, width: int, height: int) -> list[Line]:
        side = (
            min(56, width // 3)
            if width >= layout.WIDE
            else layout.narrow_sheet_width(width, len(self.party.game.tracks))
        )
        left = width - side
        top = min(len(self.party.fight.scene.order) + 3, height - 4) if self.party.fight.scene.order else 3
        shared = self._commons_box(left, (height - top) // 2)
        rest = height - top - len(shared)
        has_log = self.party.state.past.depth or self.party.question
        log = rest // 2 if has_log and rest >= 8 else 0
        panels = layout.order_box(self, left, top, "Party") + shared + self._fights_box(left, rest - log)
        panels += layout.log_box(self, left, log) if log else []
        return draw.beside(panels, layout.sheet_boxes(self, side, height) if side else [])

    def _available(self, width: int) -> Hints:
        key_of = self.keys.key_of
        names = [*(command.name for command in advancing_commands(self.party.game)), *IN_FOOTER]
        hints = [(key_of[name], name) for name in names if key_of[name] and not self.why_not(name)]
        return [
            (key_of["log"], "fights"),
            (key_of["summary"], "chronicle"),
            *hints,
            (key_of["help"], "help"),
            ("escape", "home"),
        ]
