"""What a rule is handed: the words of its command, read against the fight."""

from __future__ import annotations

from collections.abc import Sequence

from tracker.model.combatant import Combatant, Item
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.fields import Edit, parse_number
from tracker.model.history import Played
from tracker.model.text import brief, choose, find, listing
from tracker.rules.ask import Ask
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.commands.who import find_many
from tracker.rules.fight import Fight


class Args:
    """What a line gave, read against a fight."""

    def __init__(self, fight: Fight, shelf: Catalogue | None = None, last: Played | None = None) -> None:
        self.fight: Fight = fight
        self.shelf = shelf
        self.last = last
        """The last action, which offers refer to."""
        self.values: dict[str, str] = {}
        self.flags: set[str] = set()
        self.edits: list[Edit] = []

    @property
    def library(self) -> Catalogue:
        if self.shelf is None:
            raise Refusal("The library cannot be used from here.")
        return self.shelf

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def number(self, name: str, default: int = 0, low: int = -MAX_NUMBER, high: int = MAX_NUMBER) -> int:
        return (
            parse_number(self.values[name], name.capitalize(), low, high) if name in self.values else default
        )

    def choice(self, name: str, names: Sequence[str], default: str = "", what: str = "") -> str:
        return choose(self.values[name], names, what or name) if name in self.values else default

    def item(self, name: str, owner: Combatant, items: Sequence[Item], what: str) -> Item:
        if not items:
            raise Refusal(f"{owner.name} has no {what}.")
        return items[find(self.values[name], [item.name for item in items], what)]

    def many(self, name: str = "who") -> list[Combatant]:
        return find_many(self.fight, self.values[name]) if name in self.values else []

    def one(self, name: str = "who") -> Combatant:
        found = self.many(name)
        if len(found) > 1:
            names = listing((who.name for who in found), "and")
            raise Refusal(f"{brief(self.values[name])} means {names}; name just one.")
        return found[0]

    def creatures(self, name: str = "who") -> list[Combatant]:
        found = self.many(name)
        living = [who for who in found if who.side != "event"]
        if found and not living:
            raise Refusal(f"{found[0].name} is not a creature, so it has no stats or tracks.")
        return living

    def creature(self, name: str = "who") -> Combatant:
        self.one(name)
        return self.creatures(name)[0]

    @property
    def actor(self) -> Combatant:
        """Whoever `by=` names, else whoever's turn it is."""
        if "by" in self.values:
            return self.creature("by")
        who = self.fight.current
        if who is None:
            raise Refusal("It is nobody's turn; start the fight, or say who acts with by=.")
        if who.side == "event":
            raise Refusal(f"{who.name} is not a creature; use damage or tag, or say who acts with by=.")
        return who

    def able_actor(self, ask: Ask) -> Combatant:
        who = self.actor
        if who.down or who.away:
            ask.limit(f"{who.name} is {'down' if who.down else 'away'}")
        return who
