"""A command, described once. Keys, the `:` line, `do`, the palette, help and the docs all read this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tracker.core.ask import Ask
from tracker.core.errors import MAX_NUMBER, Refusal
from tracker.core.fields import Edit, Field, parse_number
from tracker.core.fight import Fight
from tracker.core.state import Combatant, Item
from tracker.core.text import brief, choose, find, listing, quote
from tracker.core.who import find_many

if TYPE_CHECKING:
    from tracker.core.attack import Blow
    from tracker.core.history import Amendment, Entry
    from tracker.core.shelf import Shelf


class Pick(Struct, frozen=True):
    """Something to choose by key. `text` is what it puts on the command line, if not its name."""

    name: str
    detail: str = ""
    text: str = ""
    verb: str = ""
    """Another command that takes this choice, in place of the one being asked for."""

    @property
    def word(self) -> str:
        return self.text or quote(self.name)


class Variant(Struct, frozen=True):
    """One way to attack: with a weapon, or by a flag."""

    name: str
    weapon: str = ""
    flag: str = ""

    @property
    def text(self) -> str:
        return self.flag or f"with={quote(self.weapon)}"

    def apply(self, args: Args) -> Args:
        if self.flag:
            args.flags.add(self.flag)
        else:
            args.values["with"] = self.weapon
        return args


class Param(Struct, frozen=True):
    name: str
    kind: Literal["who", "one", "number", "word", "name", "text"] = "word"
    """`one` is a single combatant, a `name` may run to several words, and `text` is the rest of the line."""
    optional: bool = False
    prompt: str | Callable[[Args], str] = ""
    """What keys ask for it. Without one, keys leave it out."""
    choices: Callable[[Args], Sequence[Pick]] | None = None
    menu: Literal["", "always", "if-several"] = ""
    """Keys offer the choices as a numbered menu, instead of completing them as text."""
    wanted: Callable[[Args], bool] | None = None
    """Whether keys should ask for it, given what is known so far."""
    blank: str = ""
    """What Enter alone stands for."""
    hostile: Callable[[Args], bool] | None = None
    """Whether the cursor should start on an enemy when keys ask who."""
    follows: bool = False
    """The cursor should start on whoever acts next."""


class Switch(Struct, frozen=True):
    """A flag that one key turns on while a number is being typed."""

    flag: str
    key: str
    text: str


class Command(Struct, frozen=True):
    name: str
    help: str
    run: Callable[[Fight, Args, Ask], None] | None = None
    """Changes the fight. The open fight itself handles a command with neither this nor `amend`."""
    amend: Callable[[Entry, Args], Amendment] | None = None
    """Changes an answer in the last action, which is then run again."""
    params: tuple[Param, ...] = ()
    options: tuple[Param, ...] = ()
    flags: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    """Sheet values that it takes as `key=value`."""
    rest: str = ""
    """What keys ask for the rest of the line."""
    open_keys: bool = False
    """It judges unknown keys itself."""
    key: str = ""
    group: str = "Fight"
    aliases: tuple[str, ...] = ()
    unavailable: Callable[[Args], str | None] | None = None
    """Why it cannot be used now, if it cannot."""
    repeatable: bool = False
    shows_chance: bool = False
    """Its chance to pass is shown while the rest of the line is typed."""
    switches: tuple[Switch, ...] = ()
    variants: Callable[[Args], Sequence[Variant]] | None = None
    """Ways of doing it, which Tab steps through while a target is chosen."""
    preview: Callable[[Args, Combatant], Sequence[Blow]] | None = None
    """What would be at stake against a candidate."""

    def usage(self, full: bool = True) -> str:
        words = [f"[{p.name.upper()}]" if p.optional else p.name.upper() for p in self.params]
        if full:
            words += [f"[{option.name}=]" for option in self.options]
            words += ["[KEY=VALUE …]"] * bool(self.fields) + [f"[{flag}]" for flag in self.flags]
        return " ".join([self.name, *words])


BY = Param("by", "one")
DEFEND = Param("defend", choices=lambda args: [Pick(name) for name in (*args.fight.game.defences, "best")])
BONUSES = (Param("bonus", "number"), Param("defend.bonus", "number"))
STRIKE_OPTIONS = (BY, DEFEND, *BONUSES, Param("half", "who"), Param("double", "who"))


def needs_offer(verb: str, otherwise: str) -> Callable[[Args], str | None]:
    def reason(args: Args) -> str | None:
        return None if args.last and any(offer.verb == verb for offer in args.last.offers) else otherwise

    return reason


def fixed(*names: str) -> Callable[[Args], list[Pick]]:
    return lambda _: [Pick(name) for name in names]


class Args:
    """What a line gave, read against a fight."""

    def __init__(self, fight: Fight, shelf: Shelf | None = None, last: Entry | None = None) -> None:
        self.fight: Fight = fight
        self.shelf = shelf
        self.last = last
        """The last action, which offers refer to."""
        self.values: dict[str, str] = {}
        self.flags: set[str] = set()
        self.edits: list[Edit] = []

    @property
    def library(self) -> Shelf:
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
