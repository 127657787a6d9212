"""What a game must supply. Nothing outside `games/` knows more about one than this."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from tracker.model.action import Offered, Rolled
from tracker.model.combatant import Combatant, Item, with_item
from tracker.model.fields import Field, by_name
from tracker.rules.ask import Ask, Gamble
from tracker.rules.combat.attack import resolve
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Switch, Variant
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll


class TrackSpec(Struct, frozen=True):
    label: str
    short: str
    is_resource: bool = False
    """It is spent, and losing it is no wound."""


class ItemKind(Struct, frozen=True):
    name: str
    fields: tuple[Field, ...]
    example: str
    aliases: tuple[str, ...] = ()
    positional: tuple[str, ...] = ()
    """Fields that its command also takes as bare words."""
    in_library: bool = True


class Row(NamedTuple):
    """One line of a sheet."""

    label: str
    text: str = ""
    gauge: tuple[int, int] | None = None
    tone: str = ""
    chance: Gamble | None = None
    """Its odds go after the text. The row is left out when odds are hidden."""


class Review(NamedTuple):
    """How a sheet stands against the rules for making a character."""

    budget: list[str]
    broken: list[str]


class Plan(Protocol):
    """What a game's tactics may ask of the simulator."""

    def friends(self, who: Combatant) -> list[Combatant]: ...

    def attack(self, who: Combatant) -> tuple[Combatant, Sequence[Blow], float] | None:
        """Whom to attack, with which blows, and the mean damage."""

    def enemy(self, who: Combatant) -> Combatant: ...

    def weigh(self, who: Combatant, target: Combatant, item: Item) -> tuple[Blow, float]:
        """The game's `item_blow` and its mean damage."""


class Game:
    key: str
    title: str
    tracks: dict[str, TrackSpec]
    fields: tuple[Field, ...]
    item_kinds: tuple[ItemKind, ...]
    house_rules: tuple[Field, ...]
    defences: tuple[str, ...]
    check_stats: tuple[str, ...]
    commands: tuple[Command, ...]
    reference: tuple[str, ...]
    """The rules in a few lines, for the help screen."""
    working_kinds: tuple[ItemKind, ...] = ()
    """Kinds of item that only the rules make."""
    attack_options: tuple[Param, ...] = ()
    attack_flags: tuple[str, ...] = ()
    check_options: tuple[Param, ...] = ()
    damage_switches: tuple[Switch, ...] = ()
    pool_prefix = ""
    """Starts the key of a stat that the GM names, in a game that has them."""
    emptied_word = "down"
    """What an empty track means."""
    falls_when_emptied = True
    spent_label = ""
    """What `Combatant.spent` counts."""

    @cached_property
    def first_track(self) -> str:
        return next(iter(self.tracks))

    @cached_property
    def field_names(self) -> dict[str, Field]:
        return by_name(self.fields)

    @cached_property
    def kinds(self) -> dict[str, ItemKind]:
        return {kind.name: kind for kind in self.item_kinds}

    # The sheet

    def maxima(self, fight: Fight, who: Combatant) -> dict[str, int]:
        """By the key under which each track is stored."""
        raise NotImplementedError

    def track_key(self, fight: Fight, who: Combatant, name: str) -> str:
        return name

    def shows_track(self, who: Combatant, name: str) -> bool:
        """Whether the track is worth a place in the order."""
        return True

    def is_down(self, who: Combatant) -> bool:
        raise NotImplementedError

    def is_beaten(self, fight: Fight, who: Combatant) -> bool:
        return who.down

    def equip(self, ask: Ask, who: Combatant, item: Item, old: Item | None, typed: set[str]) -> Combatant:
        """The combatant with a new or edited item. `typed` holds the keys that the GM just gave."""
        return with_item(who, item, old)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        raise NotImplementedError

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        raise NotImplementedError

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """What follows the tracks on the sheet."""
        raise NotImplementedError

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        return []

    def setting(self, fight: Fight) -> str:
        """Anything about the whole scene that belongs in the title."""
        return ""

    def review(self, who: Combatant) -> Review:
        raise NotImplementedError

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        return {}

    # Turns

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        """None if the GM sets the order."""
        raise NotImplementedError

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        raise NotImplementedError

    def start_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        pass

    def end_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        pass

    def leaves_play(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        """They went down, fled or were removed."""

    def emptied(self, fight: Fight, ask: Ask, who: Combatant, track: str, again: bool) -> None:
        """Damage has left this track empty."""

    # Actions

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        """Each way they can attack, the usual one first."""
        raise NotImplementedError

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        """What one `attack` strikes at the target, in order. It changes nothing."""
        raise NotImplementedError

    def item_blow(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
        raise NotImplementedError

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        """What making this attack does to the attacker."""

    def called_damage(self, args: Args, ask: Ask, who: Combatant, amount: int) -> int:
        """The amount of a `damage` command, after the switches that are on."""
        return amount

    def reroll_offers(self, fight: Fight, rolls: dict[str, Rolled]) -> list[Offered]:
        """Which of an action's rolls may be made again."""
        return []

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        raise NotImplementedError

    def posture(self, who: Combatant) -> tuple[str, ...]:
        """Whatever changes their blows in play, besides tags. The simulator reuses a blow until it does."""
        return ()

    def take_turn(self, fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> None:
        """The simulator's tactics."""
        if choice := plan.attack(who):
            target, blows, _ = choice
            for blow in blows:
                self.strike(fight, ask, who, [(target, blow)])

    def strike(
        self, fight: Fight, ask: Ask, attacker: Combatant, blows: list[tuple[Combatant, Blow]]
    ) -> None:
        self.wind_up(fight, ask, attacker, blows[0][1])
        resolve(fight, ask, attacker, blows)
