"""DreamScape: accuracy rolls, the gamble of evading, and spells built over several turns."""

from msgspec.structs import replace

from tracker.games.dreamscape import commands, luck, sheet
from tracker.games.dreamscape.combat import DreamScapeCombat
from tracker.games.dreamscape.display import DreamScapeDisplay
from tracker.games.dreamscape.spells import (
    active,
    between_fights,
    budgets,
    casting,
    changes,
    interference,
    learning,
    starting,
)
from tracker.games.dreamscape.tactics import DreamScapeTactics
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.rules.ask import Ask
from tracker.rules.commands.command import Command
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Review, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.ruleset import Ruleset
from tracker.rules.secret_tags import with_known_side
from tracker.rules.sheets.table_fields import TABLE_FIELDS


class DreamScape(Game):
    key = "dreamscape"
    title = "DreamScape"
    tracks = {
        "hp": TrackSpec("HP", "HP", aliases=("health", "life", "physical", "body")),
        "mp": TrackSpec("MP", "MP", is_resource=True, aliases=("mana",)),
    }
    fields = (*sheet.FIELDS, *TABLE_FIELDS)
    item_kinds = (sheet.WEAPON, sheet.ARMOUR, sheet.SPELL, sheet.MODIFIER)
    working_kinds = (active.ACTIVE_KIND, active.IMPROVISED_KIND)
    house_rules = sheet.HOUSE_RULES
    defences = ("evade", "parry", "counter", "none")
    combat = DreamScapeCombat()
    display = DreamScapeDisplay()
    tactics = DreamScapeTactics(combat)
    commands: tuple[Command, ...] = (
        between_fights.CAST,
        starting.INVEST,
        changes.MOD,
        starting.DROP,
        learning.LEARN,
        *interference.COMMANDS,
        *commands.COMMANDS,
        luck.REROLL,
        changes.IMPROVE,
    )
    pool_prefix = sheet.POOL_PREFIX
    spent_label = "Mana"

    def __init__(self) -> None:
        """A command that takes a spell's figures takes its tag's changes to stats as well."""
        super().__init__()
        figures = self.kinds[sheet.SPELL.name].fields
        self.commands = tuple(
            replace(command, fields=figures) if command.fields == sheet.SPELL.fields else command
            for command in self.commands
        )

    def maxima(self, ruleset: Ruleset, who: Sheet) -> dict[str, int]:
        return {"hp": sheet.hp(who), "mp": sheet.mp(who)}

    def is_down(self, who: Sheet) -> bool:
        return not who.tracks["hp"].now

    def review(self, who: Sheet) -> Review:
        return sheet.review(who)

    def equip(self, ask: Ask, who: Sheet, item: Item, old: Item | None, typed: set[str]) -> Sheet:
        if old and old.kind == sheet.SPELL.name and old.name != item.name:
            who = active.following(who, old.name, item.name)
        return super().equip(ask, who, item, old, typed)

    def discarded(self, fight: Fight, ask: Ask, who: Combatant, item: Item) -> None:
        for spell in active.copies(who.sheet, item.name) if item.kind == sheet.SPELL.name else ():
            ask.note("{}'s {} is still under way; drop ends it", who, spell.name, tone="warn")

    def initiative(self, fight: Fight, who: Combatant) -> Roll:
        return with_known_side(fight.ruleset, who, sheet.initiative)

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return sheet.initiative(who).bonus

    def start_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        if budgets.uses_mana(who):
            budgets.roll_allowance(fight, ask, who)

    def end_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        if "allowance" in who.stats:
            fight.set_stat(who, "allowance", None)

    def leaves_play(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        for spell in who.owned(active.ACTIVE):
            casting.end_spell(fight, ask, who, spell, "lost")


GAME = DreamScape()
