"""The ways into the main screens. Screens ask the stack for these, so that none imports another's opener."""

from pathlib import Path

from tracker.model.errors import Refusal
from tracker.model.text import quote
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.rules.contract.rules import Rules
from tracker.storage.listing import outline
from tracker.storage.safe_file import Damaged
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit.stack import ScreenStack


class Navigator(ScreenStack):
    def open_fight(self, path: Path) -> None:
        opened = OpenFight(self.folder, path)
        self.only(FightScreen(self, opened), opened)

    def new_fight(self, name: str, game: Rules, encounter: str = "") -> None:
        last = self.folder.last()
        lines = []
        if self.settings.dice != "auto":
            lines.append(f"dice {self.settings.dice}")
        if encounter:
            lines.append(f"encounter {quote(encounter, always=True)}")
        self.open_fight(create(self.folder, name, game, script="\n".join(lines)))
        before = outline(last) if last else None
        if before and before.round and not before.ended and before.game == game.key and self.opened:
            linked = [who for who in self.opened.fight.roster if who.origin and who.name in before.combatants]
            if linked:
                self.top.tell(f"{before.name} has not ended, so its wounds have not carried over.", "warn")

    def open_home(self, select: Path | None = None, fault: Refusal | None = None) -> None:
        from tracker.ui.screens.home import HomeScreen

        screen = HomeScreen(self, select)
        self.only(screen)
        if select and isinstance(fault, Damaged):
            screen.offer_recovery(select, fault)
        elif fault:
            screen.refused(fault)
