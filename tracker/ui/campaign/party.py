"""The party between fights. It has the fight screen's keys, for whatever needs no fight."""

from functools import partial

from tracker.language.vocabulary import advancing_commands
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.play.open_party import OpenParty, works_between_fights
from tracker.players.timeline import latest_first
from tracker.rules.commands.command import Command
from tracker.ui.campaign.chronicle import ChroniclePage
from tracker.ui.campaign.fights import FightChoice, FightList, choice_line, fights_for, stage_of
from tracker.ui.fight import layout
from tracker.ui.fight.action_menu import Choice
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.order_panel import Aside
from tracker.views import standing
from tracker.views.entries import commons
from tracker.views.status import badges

BEFORE_POOLS, POOLS_WIDTH = 52, 28
"""The room that names, tracks and money have first, and the most that is then kept for pools."""
LEAST_BELOW, LEAST_BOX, USUAL_LOG = 6, 3, 8
ROOM_FOR_OUTCOMES = 70
IN_FOOTER = ("rest", "give", "design", "check", "edit", "undo", "use", "pass", "heal", "tag", "add")
NEED_A_FIGHT = ("simulate", "chance", "chart", "search")


def _with_outcomes_beneath(fights: list[FightChoice], width: int) -> list[Line]:
    lines: list[Line] = []
    for choice in fights:
        lines.append(draw.spread(draw.plain(choice.name, "strong"), (stage_of(choice),), width))
        lines += draw.wrap(draw.plain(f"  {choice.about}", "dim"), width, 2)
    return lines


class PartyScreen(FightScreen):
    changed_elsewhere = ""

    def __init__(self, stack: ScreenStack, opened: OpenParty) -> None:
        self.party = opened
        super().__init__(stack, opened)
        self._list_fights()

    def _list_fights(self) -> None:
        ids = {who.origin for who in self.party.fight.roster}
        to_come, over = fights_for(self.stack.cache, self.party.library, ids)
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
        if name == "loot":
            return ""  # Its key opens the menu for money.
        if name in NEED_A_FIGHT or (isinstance(action, Command) and not works_between_fights(action)):
            return f"{name} needs a fight; {self.keys.key_of['log']} lists the party's."
        return "" if name in ("undo", "redo") else super().why_not(name)

    def on_key(self, key: str) -> None:
        if key == "escape" and not (self.cursor or self.marks):
            self.stack.open_home()
        else:
            super().on_key(key)

    def choices(self) -> list[Choice]:
        def own(action: str, name: str, about: str) -> Choice:
            return Choice(self.keys.key_of[action], name, about, partial(self.perform_named, action))

        fights = own("log", "fights", "Start the next, or open an old one")
        chronicle = own("summary", "chronicle", "The story so far")
        if not self.party.fight.scene.order:
            return super().choices()
        return [fights, *super().choices(), chronicle]

    def perform(self, action: Command | Shortcut) -> None:
        if reason := self.why_not(action.name):
            raise Refusal(reason)
        if action.name == "log":
            self._list_fights()
            self.stack.open(FightList(self.stack, self.party, self.fights))
        elif action.name == "summary":
            chapters = latest_first(self.stack.cache, self.party.library, self.party.party)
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
        if (
            width < ROOM_FOR_OUTCOMES
            and len(taller := _with_outcomes_beneath(self.fights[:room], width - 4)) <= room
        ):
            lines = taller
        more = draw.more(0, room, len(self.fights))
        foot = "  ".join(filter(None, (more, f"{self.keys.key_of['log']} opens one")))
        box = draw.box("Fights", lines, width, height, foot=foot)
        return draw.targeted(box, "log")

    def _commons_box(self, width: int, most: int) -> list[Line]:
        rows = commons(self.party.game, self.party.party)
        if not self.party.party.purse.items:
            rows.insert(0, ("Purse", "empty"))
        lines = draw.wrapped((((f"{label}  ", "dim"), (text, "")) for label, text in rows), width - 4, 2)
        height = min(len(lines) + 2, most)
        foot = draw.more(0, height - 2, len(lines))
        return draw.box("In common", lines, width, height, foot=foot) if height > 2 else []

    def _standing(self, room: int) -> Aside:
        """Each one's level and money in columns, and then their tags and pools."""
        fight = self.party.fight
        figures = {who.id: standing.figures(fight, who.sheet) for who in fight.roster}
        widths = {
            heading: max(draw.width_of(heading), *(len(f"{each[heading]:,}") for each in figures.values()))
            for heading in next(iter(figures.values()), {})
        }

        def row(who: Combatant) -> Line:
            columns = "".join(f" {figures[who.id][heading]:>{width},}" for heading, width in widths.items())
            tags = "".join(f"{badge}, " for badge in badges(fight, who))
            pools = standing.pools_in_words(fight, who.sheet)
            return (f"{columns}  ", ""), (tags if pools else tags.removesuffix(", "), "warn"), (pools, "mana")

        heading = "".join(f" {heading:>{width}}" for heading, width in widths.items())
        return Aside(f"{heading}  {'Pools':<{max(0, min(POOLS_WIDTH, room - BEFORE_POOLS))}}", row, "")

    def body(self, width: int, height: int) -> list[Line]:
        """In a narrow window the party has the whole width, and the sheet goes below it."""
        count, is_wide = len(self.party.fight.scene.order), width >= layout.WIDE
        side = min(56, width // 3) if is_wide else layout.narrow_sheet_width(width, 1)
        left = width - side
        top = min(count + 3, max(height - LEAST_BELOW, height // 2)) if count else 3
        room = left if is_wide else width
        party = layout.order_box(self, room, top, "Party", self._standing(room))
        below = self._left_boxes(left, height - top)
        if is_wide:
            return draw.beside(party + below, layout.sheet_boxes(self, side, height))
        return party + draw.beside(below, layout.sheet_boxes(self, side, height - top) if side else [])

    def _left_boxes(self, width: int, height: int) -> list[Line]:
        """What was just done matters more than the list of fights, which has a screen of its own."""
        shared = self._commons_box(width, max(LEAST_BOX, height // 2) if height >= LEAST_BOX else 0)
        rest = height - len(shared)
        has_log = self.party.state.past.depth or self.party.question
        fights = rest if not has_log else rest // 2 if rest >= 2 * USUAL_LOG else 0
        boxes = shared + (self._fights_box(width, fights) if fights else [])
        return boxes + (layout.log_box(self, width, rest - fights) if rest > fights else [])

    def _available(self, width: int) -> Hints:
        key_of = self.keys.key_of
        game = self.party.game
        own = [*advancing_commands(game), *(command for command in game.commands if command.between_fights)]
        names = ["loot", *(command.name for command in own), *IN_FOOTER]
        usable = [name for name in names if key_of[name] and not self.why_not(name)]
        hints = [(key_of[name], "money" if name == "loot" else name) for name in usable]
        return [
            (key_of["log"], "fights"),
            (key_of["summary"], "chronicle"),
            ("enter", "menu"),
            *hints,
            (key_of["help"], "help"),
            ("escape", "home"),
        ]
