"""A game's sheets, tracks and turns: all that the shared rules need to know of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.damage import KINDS
from tracker.model.fields import Field, by_name, own_pool
from tracker.model.sheet import Item, Sheet, Tag, with_item
from tracker.rules.ask import Ask
from tracker.rules.combat.check import Check
from tracker.rules.combat.death_save import DeathSave
from tracker.rules.rolls import Roll
from tracker.rules.ruleset import Ruleset

if TYPE_CHECKING:
    from tracker.rules.fight import Fight


class TrackSpec(Struct, frozen=True):
    label: str
    short: str
    """For a narrow column."""
    is_resource: bool = False
    """It is spent, and losing it is no wound."""
    aliases: tuple[str, ...] = ()
    """Its everyday names."""
    spills_into: str = ""
    """The track that takes whatever damage this one cannot."""


class ItemKind(Struct, frozen=True, dict=True):
    """A kind of thing on a sheet, such as a weapon. It gets a command of the same name."""

    name: str
    fields: tuple[Field, ...]
    example: str
    """A name and some figures, shown when one is asked for."""
    aliases: tuple[str, ...] = ()
    positional: tuple[str, ...] = ()
    """Fields that its command also takes as bare words."""
    figure: str = ""
    """The field that a digit after a new one's name gives."""
    in_library: bool = True
    """The library can hold one on its own, apart from any sheet."""
    repeats: bool = False
    """Taking it from the library again gives a second one."""
    strikes: bool = False
    """It makes blows, so it can call for a save instead. See `saving.as_its_item_says`."""
    has_figure_column: bool = True
    """A spreadsheet column that is named for its main figure alone, such as Damage, means one of these."""
    pool_prefix: str = ""
    """It can also have a cost in any pool whose key starts so."""
    pay: Callable[[Fight, Ask, Combatant, Item], None] | None = None
    """Takes what using it costs. With this, `use` can use it."""

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(field.key for field in self.fields)

    def has_field(self, key: str) -> bool:
        return key in self._keys

    def can_hold(self, key: str) -> bool:
        """A field, or a cost in a pool."""
        return self.has_field(key) or bool(self.pool_prefix and key.startswith(self.pool_prefix))

    def fields_for(self, keys: Iterable[str]) -> tuple[Field, ...]:
        """Its fields, and one for each of those keys that names a pool."""
        prefix = self.pool_prefix
        pools = [own_pool(prefix, key) for key in keys if prefix and key.startswith(prefix)]
        return (*self.fields, *(replace(pool, is_pool=False) for pool in pools))


class Review(NamedTuple):
    """How a sheet stands against the rules for making a character."""

    budget: list[str]
    """What is left to spend, a sentence each."""
    broken: list[str]
    """Each rule that is broken, a sentence each."""


class Rules(ABC):
    """A game must supply the abstract methods, and each attribute that has no value here."""

    key: str
    """Its name in commands and files. It is also its folder's name, with - for _."""
    title: str
    """Its name on screen."""
    tracks: dict[str, TrackSpec]
    """By name. Damage goes to the first unless another is named."""
    fields: tuple[Field, ...]
    """The values on a sheet."""
    item_kinds: tuple[ItemKind, ...]
    """The kinds of thing on a sheet."""
    house_rules: tuple[Field, ...]
    """What `rule` can change. Each needs a default."""
    defences: tuple[str, ...]
    """Every name that a blow may offer as a defence. The last is all that the defenceless can do."""
    working_kinds: tuple[ItemKind, ...] = ()
    """Kinds of item that only the rules make, and that stay in the fight."""
    pool_prefix = ""
    """Starts the key of a stat that the GM names, in a game that has them."""
    emptied_word = "down"
    """What an empty track means."""
    falls_when_emptied = True
    """Whether an empty track puts someone down."""
    spent_label = ""
    """What `Combatant.spent` counts, if anything."""
    conditions: tuple[Tag, ...] = ()
    """What a tag of each name does, unless the party says otherwise."""
    damage_kinds: tuple[str, ...] = KINDS
    """Those that `damage` takes without quotes."""
    source = ""
    """The text of its file, if it has one. Such a game may change, and sheets outlive its versions."""

    @cached_property
    def first_track(self) -> str:
        """The track that damage goes to."""
        return next(iter(self.tracks))

    @cached_property
    def track_names(self) -> dict[str, str]:
        """Each track's key, under that and under its everyday names."""
        return {name: key for key, spec in self.tracks.items() for name in (*spec.aliases, key)}

    def spilling(self, track: str) -> list[str]:
        """That track, and each that its damage goes on into."""
        following = self.tracks[track].spills_into
        return [track, *(self.spilling(following) if following else ())]

    @cached_property
    def field_names(self) -> dict[str, Field]:
        """Each of `fields` under its key and its other names."""
        return by_name(self.fields)

    @cached_property
    def kinds(self) -> dict[str, ItemKind]:
        """Each of `item_kinds` by name."""
        return {kind.name: kind for kind in self.item_kinds}

    @cached_property
    def link_fields(self) -> dict[str, list[Field]]:
        """For each kind of item, its fields that name something else."""
        return {kind.name: [field for field in kind.fields if field.refers_to] for kind in self.item_kinds}

    @cached_property
    def usual(self) -> Ruleset:
        """The game with no house rule changed. The library holds its sheets so."""
        return Ruleset(self, {rule.key: str(rule.default) for rule in self.house_rules}, {})

    @abstractmethod
    def maxima(self, ruleset: Ruleset, who: Sheet) -> dict[str, int]:
        """What their stats make each track's maximum, by the key under which the track is stored."""

    @abstractmethod
    def is_down(self, who: Sheet) -> bool:
        """Whether their turns are skipped. It is asked whenever a track empties or is healed."""

    @abstractmethod
    def review(self, who: Sheet) -> Review:
        """How the sheet stands as a new character. The form shows it, and forbids nothing."""

    @abstractmethod
    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        """Their initiative roll, or None if the GM sets the order."""

    @abstractmethod
    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        """What breaks a tie in initiative. Higher goes first."""

    def own_names(self) -> dict[str, str]:
        """Each name that its file puts on a sheet, with the place in the file."""
        return {}

    def track_key(self, ruleset: Ruleset, who: Sheet, name: str) -> str:
        """Where the named track is stored just now, in a game that keeps several sets."""
        return name

    def is_beaten(self, fight: Fight, who: Combatant) -> bool:
        """Whether they count as lost to their side, even if they still take turns."""
        return who.down

    def death_save(self, fight: Fight, who: Combatant) -> DeathSave | None:
        """What they roll on their turn while they are down, if they are then dying."""
        return None

    def concentration(self, fight: Fight, who: Combatant, damage: int) -> Check | None:
        """What they must pass, after that damage, to go on sustaining tags. None if damage never ends any."""
        return None

    def is_immune(self, who: Combatant, track: str) -> bool:
        """Whether attacks and things leave that track of theirs alone."""
        return False

    def equip(self, ask: Ask, who: Sheet, item: Item, old: Item | None, typed: set[str]) -> Sheet:
        """The sheet with a new item, or an edit of `old`. `typed` holds the keys that the GM gave."""
        return with_item(who, item, old)

    def hand_over(self, ask: Ask, giver: Sheet, taker: Sheet, item: Item) -> tuple[Sheet, Sheet]:
        """Both sheets once a piece of gear has arrived. The giver has already parted with it."""
        return giver, self.equip(ask, taker, item, None, set())

    def tidy(self, who: Sheet) -> Sheet:
        """The sheet, put right after the changes of several fights have been combined on it."""
        return who

    def start_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        """Their turn has come. It is not called again when they resume after a delay or an interruption."""

    def end_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        """Their turn is over, or the action that they held has lapsed."""

    def leaves_play(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        """They went down, fled or were removed."""

    def discarded(self, fight: Fight, ask: Ask, who: Combatant, item: Item) -> None:
        """The GM has taken this off their sheet."""

    def harmed(self, fight: Fight, ask: Ask, who: Combatant, damage: int) -> None:
        """They have been wounded, and anything that it has emptied has been dealt with."""

    def gets_up(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        """They were down, and are no longer."""

    def emptied(self, fight: Fight, ask: Ask, who: Combatant, track: str, again: bool) -> None:
        """Damage has left this track empty. With `again`, it was empty already."""
