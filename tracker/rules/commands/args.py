"""What a rule is handed: the words of its command, read against the fight."""

import os
import time
from collections.abc import Callable, Container, Iterable, Sequence

from tracker.model.action import Meaning
from tracker.model.amounts import parse_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.fields import Edit
from tracker.model.history import Played
from tracker.model.library.entries import Entry
from tracker.model.sheet import Item
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.commands.who import find_many, only
from tracker.rules.fight import Fight
from tracker.rules.tracks import fallen_word


class Args:
    """Each word is looked up once and remembered, so that the action means the same when it is run again."""

    def __init__(self, fight: Fight, draft: Draft | None = None, last: Played | None = None) -> None:
        self.fight = fight
        self._draft = draft
        self.last = last
        """The last action, which offers refer to."""
        self.values: dict[str, str] = {}
        self.flags: set[str] = set()
        self.edits: list[Edit] = []
        self.quoted: set[str] = set()
        """The values that were given in quotes, and so are taken just as they stand."""
        self.read: set[str] = set()
        """The numbers, flags and choices that a rule has asked for."""
        self.rolled: dict[str, str] = {}
        """What came of the amounts that were given as dice."""
        self._actor = 0
        self._owner = ""
        self._people: dict[str, tuple[int, ...]] = {}
        self._things: dict[str, tuple[str, ...]] = {}
        self._entries: dict[str, Entry | None] = {}
        self._facts: dict[str, str] = {}
        self._stamp: str | None = None

    def meaning(self, verb: str) -> Meaning:
        flags, edits = tuple(sorted(self.flags)), tuple(self.edits)
        return Meaning(
            verb,
            self._actor,
            self._people,
            self._things,
            self.values,
            flags,
            edits,
            self._entries,
            self._facts,
            stamp=self._stamp,
        )

    def recall(self, meaning: Meaning) -> None:
        self.values, self.flags, self.edits = dict(meaning.values), set(meaning.flags), list(meaning.edits)
        self._actor, self._people = meaning.actor, dict(meaning.people)
        self._things, self._entries = dict(meaning.things), dict(meaning.entries)
        self._facts, self._stamp = dict(meaning.facts), meaning.stamp

    # Words and numbers

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def number(self, name: str, default: int = 0, low: int = -MAX_NUMBER, high: int = MAX_NUMBER) -> int:
        self.read.add(name)
        if name not in self.values:
            return default
        return parse_amount(self.rolled.get(name, self.values[name]), name.capitalize(), low, high)

    def flag(self, name: str) -> bool:
        self.read.add(name)
        return name in self.flags

    def choice(self, name: str, names: Sequence[str], default: str = "", what: str = "") -> str:
        """One of some names that never change. For those that may, use `named`."""
        self.read.add(name)
        return choose(self.values[name], names, what or name) if name in self.values else default

    # Things

    def speak_of(self, who: Combatant) -> None:
        """From here on, the things named are theirs. Each of a mob has their own."""
        self._owner = f"@{who.id}"

    def _settled(self, name: str, names: Sequence[str], meant: Callable[[], Iterable[str]]) -> list[int]:
        name += self._owner
        if name not in self._things:
            self._things[name] = tuple(meant())
        for thing in self._things[name]:
            if thing not in names:
                raise Refusal(f"{thing} is no longer there.")
        return [names.index(thing) for thing in self._things[name]]

    def named(self, name: str, names: Sequence[str], what: str) -> str:
        (index,) = self._settled(name, names, lambda: [choose(self.text(name), names, what)])
        return names[index]

    def items(self, name: str, items: Sequence[Item], meant: Callable[[], Iterable[Item]]) -> list[Item]:
        """Those of `items` that `meant` gives, or gave when the action was first run."""
        names = [item.name for item in items]
        return [items[index] for index in self._settled(name, names, lambda: [item.name for item in meant()])]

    def item(
        self, name: str, owner: Combatant, items: Sequence[Item], what: str, usual: Item | None = None
    ) -> Item:
        """The one that the word names, or with no word, the usual one."""
        if not items:
            raise Refusal(f"{owner.name} has no {what}.")
        if usual and name not in self.values:
            return self.items(name, items, lambda: [usual])[0]
        names = [item.name for item in items]
        return items[names.index(self.named(name, names, what))]

    # The library

    @property
    def draft(self) -> Draft:
        if self._draft is None:
            raise Refusal("The library cannot be used from here.")
        return self._draft

    @property
    def library(self) -> Catalogue:
        return self.draft.catalogue

    def entry(self, name: str, look_up: Callable[[], Entry | None]) -> Entry | None:
        """What `look_up` finds in the library, or found when the action was first run."""
        if name not in self._entries:
            self._entries[name] = look_up()
        return self._entries[name]

    def fact(self, name: str, look_up: Callable[[], str]) -> str:
        """The same for anything else that the library says, which this action may itself have changed."""
        if name not in self._facts:
            self._facts[name] = look_up()
        return self._facts[name]

    @property
    def stamp(self) -> str:
        """It sorts after those of earlier actions, and is the same whenever this one is run."""
        if self._stamp is None:
            self._stamp = f"{time.time_ns() // 1000:x}{os.urandom(2).hex()}"
        return self._stamp

    # People

    def _present(self, id: int) -> Combatant:
        who = self.fight.combatants.get(id)
        if who is None or (who.away and id not in self.fight.scene.order):
            raise Refusal(f"{who.name if who else 'Someone in that action'} is not in the fight.")
        return who

    def people(self, name: str, text: str) -> list[Combatant]:
        """Everyone that the text means, or meant when the action was first run."""
        if name not in self._people:
            self._people[name] = tuple([who.id for who in find_many(self.fight, text)])
        return [self._present(id) for id in self._people[name]]

    def many(self, name: str = "who") -> list[Combatant]:
        return self.people(name, self.values[name]) if name in self.values else []

    def leave_out(self, name: str, ids: Container[int]) -> None:
        """From here on, the word does not mean these."""
        self._people[name] = tuple([who.id for who in self.many(name) if who.id not in ids])

    def one(self, name: str = "who") -> Combatant:
        return only(self.many(name), self.text(name))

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
        """Whoever `by=` names, else whoever's turn it was when the command was given."""
        if not self._actor:
            who = self.creature("by") if "by" in self.values else self.fight.current
            if who is None:
                raise Refusal("It is nobody's turn; start the fight, or say who acts with by=.")
            if who.side == "event":
                raise Refusal(f"{who.name} is not a creature; use damage or tag, or say who acts with by=.")
            self._actor = who.id
        return self._present(self._actor)

    def able_actor(self, ask: Ask) -> Combatant:
        who = self.actor
        if who.down or who.away:
            ask.limit(f"{who.name} is {fallen_word(who) if who.down else 'away'}")
        return who

    def on_own_turn(self) -> Combatant:
        """The actor of something that can only be done on one's own turn."""
        who = self.fight.current
        if who is None or self.fight.scene.interrupted:
            raise Refusal("That is done on one's own turn; use next first.")
        if self._actor not in (0, who.id):
            raise Refusal(f"It is not {self._present(self._actor).name}'s turn.")
        self._actor = who.id
        return who
