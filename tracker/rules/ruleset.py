"""What a sheet is read under: its game, the house rules, and the world that it is in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from tracker.model.sheet import Sheet, Track

if TYPE_CHECKING:
    from tracker.rules.contract.rules import Rules


class Ruleset(Struct, frozen=True):
    game: Rules
    rules: dict[str, str]
    traits: dict[str, str]

    def house_rule(self, name: str) -> str:
        """A fight that was saved before the rule existed goes on as it was played."""
        return self.rules.get(name) or next(
            rule.earlier or str(rule.default) for rule in self.game.house_rules if rule.key == name
        )

    def track(self, sheet: Sheet, name: str) -> Track:
        return sheet.tracks[self.game.track_key(self, sheet, name)]
