"""The ways into the main screens. Screens ask the stack for these, so that none imports another's opener."""

from collections.abc import Sequence
from pathlib import Path

from tracker import games
from tracker.model.errors import Refusal
from tracker.model.text import quote
from tracker.play.creating import create
from tracker.play.gate import Gate
from tracker.play.open_fight import OpenFight
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.storage.data_folder import DataFolder
from tracker.storage.listing import outline
from tracker.storage.safe_file import Damaged
from tracker.storage.versions import original_of, rivals
from tracker.ui.campaign.rolling_backup import RollingBackup
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit.keymap import Keymap
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack


class Navigator(ScreenStack):
    def __init__(self, folder: DataFolder) -> None:
        super().__init__(folder)
        self.backup = RollingBackup(folder, self.settings.backup_folder, lambda: self.wake())
        self._dice = self.settings.dice
        """Who rolls in a new fight: whoever did in the last one."""

    def only(self, screen: Screen, opened: Gate | None = None) -> None:
        self._note_dice()
        super().only(screen, opened)

    def _note_dice(self) -> None:
        if isinstance(self.opened, OpenFight):
            dice = self.opened.fight.scene.dice
            self._dice = self.settings.dice if dice == "auto" else dice

    def catch_up(self) -> None:
        super().catch_up()
        trouble, self.backup.trouble = self.backup.trouble, ""
        if trouble:
            self.top.tell(trouble, "alarm")

    def open_party(self, game: Rules, name: str) -> None:
        from tracker.play.open_party import OpenParty
        from tracker.ui.campaign.party import PartyScreen

        opened = OpenParty(self.folder, game, name, self._dice, self.cache)
        self.only(PartyScreen(self, opened), opened)

    def open_ending(self, is_new: bool) -> None:
        from tracker.ui.campaign.ending import EndScreen

        if self.opened:
            self.open(EndScreen(self, self.opened, self.backup))
            if is_new:
                self.backup.start(self.opened.state.id)

    def open_help(self, screen: Screen) -> None:
        """Away from a fight, it is for the game that the screen shows, or else the one last played."""
        from tracker.ui.screens.help import HelpScreen

        if self.opened:
            fight = self.opened.fight
        else:
            fight = Fight.new(getattr(screen, "game", None) or self._last_game())
        self.open(HelpScreen(self, fight, Keymap(games.of(fight), self.settings.keys), screen.help_for_now()))

    def _last_game(self) -> Rules:
        last = self.folder.last()
        key = outline(last).game if last else ""
        return games.load(key if key in games.KEYS else games.KEYS[0])

    def open_fight(self, path: Path) -> None:
        original = original_of(path)
        if original and rivals(original):
            path = original  # A conflicted copy is the newest file, but it is no fight of its own.
        opened = OpenFight(self.folder, path, self.cache)
        self.only(FightScreen(self, opened), opened)
        if opened.undecided:
            self.top.refused(opened.undecided)

    def new_fight(self, name: str, game: Rules, encounter: str = "", joining: Sequence[str] = ()) -> None:
        last = self.folder.last()
        lines = []
        self._note_dice()
        if self._dice != "auto":
            lines.append(f"dice {self._dice}")
        lines += [f"add {quote(each, always=True)}" for each in joining]
        if encounter:
            lines.append(f"encounter {quote(encounter, always=True)}")
        self.open_fight(create(self.folder, name, game, script="\n".join(lines)))
        before = outline(last) if last else None
        if before and before.round and not before.ended and before.game == game.key and self.opened:
            linked = [who for who in self.opened.fight.roster if who.origin and who.name in before.combatants]
            if linked:
                self.top.tell(f"{before.name} has not ended, so its wounds will count once it does.", "warn")

    def open_home(self, select: Path | None = None, fault: Refusal | None = None) -> None:
        from tracker.ui.screens.home.screen import HomeScreen

        screen = HomeScreen(self, select)
        self.only(screen)
        if select and isinstance(fault, Damaged):
            screen.offer_recovery(select, fault)
        elif fault:
            screen.refused(fault)
