"""Adding by keys. Someone whom the library does not know is given a side, and their sheet is offered."""

from tracker.language.composing import MissingWord
from tracker.model.errors import Refusal
from tracker.model.sheet import SIDES
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.ui.fight.command_prompter import CommandPrompter
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit.prompts import Menu

PLAYER, ALLY, FOE = Pick("Player character", text="pc"), Pick("Ally", text="ally"), Pick("Foe", text="foe")
PICKS = [PLAYER, ALLY, FOE]


def _has_stats(args: Args) -> bool:
    keys = {key for field in args.fight.game.fields for key in (field.key, *field.aliases)}
    return any(edit.key in keys for edit in args.edits)


def _is_known(args: Args) -> bool:
    """Whether the name brings a sheet with it, and so a side."""
    name = args.text("name")
    try:
        if entry := args.library.get("foe", name):
            # With stats it makes a new creature, and only a foe's namesake is plainly a foe.
            return entry.kind == "foe" or not _has_stats(args)
        if "," in name and all(args.library.get("foe", part.strip()) for part in name.split(",") if part):
            return True
    except Refusal:
        return False  # The library cannot be read.
    characters = (
        who for who in args.fight.combatants.values() if who.origin and who.id not in args.fight.scene.order
    )
    return not _has_stats(args) and any(who.name.casefold() == name.casefold() for who in characters)


def _has_side(args: Args) -> bool:
    return not args.flags.isdisjoint(SIDES) or any(edit.key == "side" for edit in args.edits)


def _which_side(args: Args) -> str:
    """With stats it makes someone new, whatever the library has."""
    name = args.text("name")
    if _has_stats(args):
        return f"Which side is {name} on?"
    return f"The library has no {name}. Which side are they on?"


class Adding(CommandPrompter):
    def __init__(self, screen: FightControls, command: Command) -> None:
        super().__init__(screen, command)
        if self.opened.fight.scene.between_fights:
            return  # Whoever is added joins the party.
        self.prompted.append(
            Param(
                "side",
                prompt=_which_side,
                choices=lambda _: PICKS,
                menu="always",
                wanted=lambda args: not _has_side(args) and self._is_new(args),
            )
        )

    def _is_new(self, args: Args) -> bool:
        """A party or an encounter has another verb."""
        if self.verb != self.command.name:
            return False
        assert self.command.settle
        self.command.settle(args)  # It knows plurals, and refuses a slip for a name that the library has.
        return not _is_known(args)

    def _menu(self, missing: MissingWord) -> Menu:
        """Enter alone makes the first of a fight a player character, and any others foes."""
        menu = super()._menu(missing)
        is_first = not self.opened.fight.scene.order and missing.args.text("count", "1") == "1"
        menu.cursor = PICKS.index(PLAYER if is_first else FOE)
        return menu

    def _run(self) -> None:
        screen, args, added = self.screen, self.args(), self.opened.fight.scene.added
        is_plain = self._is_new(args) and not _has_stats(args)
        super()._run()
        fight = self.opened.fight
        who = fight.combatants.get(fight.scene.added)
        if is_plain and who and who.tracks and who.id == added + 1 and not screen.message:
            screen.cursor = who.id
            screen.tell(
                f"{who.name} has plain stats. Press {screen.keys.key_of['edit']} to fill in the sheet.",
                "accent",
            )
