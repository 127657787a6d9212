"""A whole game. Nothing outside `games/` knows more about one than this."""

from msgspec.structs import replace

from tracker.model.fields import Field
from tracker.model.sheet import GEAR
from tracker.rules import tag_stats
from tracker.rules.combat import saving
from tracker.rules.combat.kinds import MAGICAL, MAY_BE_MAGICAL
from tracker.rules.commands.command import Command
from tracker.rules.contract.combat import Combat
from tracker.rules.contract.display import Display
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.contract.tactics import Tactics
from tracker.rules.rolled_health import PRINTED_HEALTH
from tracker.rules.sheets import things
from tracker.rules.sheets.money import MONEY, PRICE
from tracker.rules.sheets.table_fields import ALIAS


class Game(Rules):
    """Its `Rules`, and one part for each other job. A fight holds only the rules; `games.of` gives all."""

    combat: Combat
    """Its attacks and checks."""
    display: Display
    """How its sheets are shown."""
    tactics: Tactics
    """How the simulator plays it."""
    commands: tuple[Command, ...] = ()
    """The commands that only this game has."""

    def __init__(self) -> None:
        """Every game has things, prices and money, and any tag that an item applies can change a stat."""
        stat_fields = tag_stats.described(self, "tag.")
        own = (
            replace(kind, fields=(*kind.fields, ALIAS)) if kind.name in GEAR else kind
            for kind in self.item_kinds
        )
        kinds = map(_with_a_price, map(_with_magic, (*map(self._with_a_save, own), things.kind_for(self))))
        self.house_rules = (*self.house_rules, MONEY, PRINTED_HEALTH)
        self.item_kinds = tuple(_with_tag_stats(kind, stat_fields) for kind in kinds)

    def _with_a_save(self, kind: ItemKind) -> ItemKind:
        if not kind.strikes:
            return kind
        has_dice = any(field.key == "damage" and not field.is_number for field in kind.fields)
        return replace(kind, fields=kind.fields + saving.item_fields(self.combat.check_stats, has_dice))


def _with_magic(kind: ItemKind) -> ItemKind:
    return replace(kind, fields=(*kind.fields, MAGICAL)) if kind.name in MAY_BE_MAGICAL else kind


def _with_a_price(kind: ItemKind) -> ItemKind:
    return replace(kind, fields=(*kind.fields, PRICE)) if kind.in_library else kind


def _with_tag_stats(kind: ItemKind, stat_fields: tuple[Field, ...]) -> ItemKind:
    applies_a_tag = any(field.key == "tag" for field in kind.fields)
    return replace(kind, fields=kind.fields + stat_fields) if applies_a_tag else kind
