"""The state of one fight, and the small changes that every rule makes to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.scene import Scene
from tracker.model.sheet import Item, Sheet, Tag, Track, with_item, without_item
from tracker.rules.contract.rules import Rules
from tracker.rules.ruleset import Ruleset

Test = Callable[[Combatant], object]
"""A named function that looks at nothing but the one combatant."""


class Fight:
    """Rules work on a copy, so one that is refused or unfinished leaves the real fight alone."""

    __slots__ = ("_everyone", "_passing", "combatants", "game", "scene")

    def __init__(self, game: Rules, scene: Scene, combatants: dict[int, Combatant]) -> None:
        self.game = game
        self.scene = scene
        self.combatants: Mapping[int, Combatant] = combatants
        """By id. It also holds the last few who were removed, for the summary and the log."""
        self._everyone = combatants
        self._passing: dict[Test, frozenset[int]] = {}

    @classmethod
    def new(cls, game: Rules) -> Fight:
        return cls.under(game.usual)

    @classmethod
    def under(cls, ruleset: Ruleset) -> Fight:
        """With nobody in it yet."""
        return cls(ruleset.game, Scene(rules=ruleset.rules, traits=ruleset.traits), {})

    @property
    def ruleset(self) -> Ruleset:
        return Ruleset(self.game, self.scene.rules, self.scene.traits)

    def copy(self) -> Fight:
        copy = Fight(self.game, replace(self.scene), self._everyone.copy())
        copy._passing = self._passing.copy()
        return copy

    def ids_of(self, test: Test) -> frozenset[int]:
        """Of those who pass the test. It is kept up as they change, so no key has to look at everyone."""
        if test not in self._passing:
            self._passing[test] = frozenset(id for id, who in self.combatants.items() if test(who))
        return self._passing[test]

    def those(self, test: Test) -> list[Combatant]:
        """In the order that they were added, and with any who have been removed."""
        return [self.combatants[id] for id in sorted(self.ids_of(test))]

    @property
    def roster(self) -> list[Combatant]:
        return [self.combatants[id] for id in self.scene.order]

    @property
    def current(self) -> Combatant | None:
        return None if self.scene.turn is None else self.combatants[self.scene.turn]

    def is_standing(self, who: Combatant) -> bool:
        """Whether this is a creature who is here and not beaten."""
        return who.side != "event" and not who.away and not self.game.is_beaten(self, who)

    def house_rule(self, name: str) -> str:
        return self.scene.rules.get(name) or self.ruleset.house_rule(name)

    @property
    def house_rules(self) -> dict[str, str]:
        return {rule.key: self.house_rule(rule.key) for rule in self.game.house_rules}

    @property
    def conditions(self) -> tuple[Tag, ...]:
        """The party's come before the game's, and so win."""
        return self.scene.conditions + self.game.conditions

    def is_same_as(self, other: Fight) -> bool:
        return self.scene == other.scene and self.combatants == other.combatants

    def track(self, who: Combatant, name: str) -> Track:
        return self.ruleset.track(who.sheet, name)

    def latest(self, who: Combatant) -> Combatant:
        return self.combatants[who.id]

    def put(self, who: Combatant) -> Combatant:
        self._everyone[who.id] = who
        for test, ids in self._passing.items():
            if bool(test(who)) != (who.id in ids):
                self._passing[test] = ids ^ {who.id}
        return who

    def forget(self, id: int) -> None:
        self._everyone.pop(id, None)
        self._passing = {}

    def change(self, who: Combatant, **fields: Any) -> Combatant:
        return self.put(replace(self.combatants[who.id], **fields))

    def write(self, who: Combatant, sheet: Sheet) -> Combatant:
        """Give them this sheet."""
        return self.change(who, sheet=sheet)

    def change_sheet(self, who: Combatant, **fields: Any) -> Combatant:
        return self.write(who, replace(self.combatants[who.id].sheet, **fields))

    def set_stat(self, who: Combatant, key: str, value: int | None) -> Combatant:
        stats = self.combatants[who.id].stats.copy()
        if value is None:
            stats.pop(key, None)
        else:
            stats[key] = value
        return self.change_sheet(who, stats=stats)

    def set_trait(self, who: Combatant, key: str, value: str) -> Combatant:
        traits = self.combatants[who.id].traits
        if traits.get(key) == value:
            return self.latest(who)
        return self.change_sheet(who, traits=traits | {key: value})

    def set_item(self, who: Combatant, item: Item) -> Combatant:
        return self.write(who, with_item(self.combatants[who.id].sheet, item))

    def drop_item(self, who: Combatant, item: Item) -> Combatant:
        return self.write(who, without_item(self.combatants[who.id].sheet, item))
