"""A command, described once. Keys, the `:` line, `do`, the palette, help and the docs all read this."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from tracker.model.action import Amendment
from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.model.history import Played
from tracker.model.text import quote
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Building
from tracker.rules.commands.args import Args
from tracker.rules.commands.likelihood import Likelihood
from tracker.rules.fight import Fight

SHARES = ("half", "double")


class Pick(Struct, frozen=True):
    """Something to choose by key. `text` is what it puts on the command line, if not its name."""

    name: str
    detail: str = ""
    text: str = ""
    verb: str = ""
    """Another command that takes this choice, in place of the one being asked for."""
    label: str = ""
    """Its key in a menu of combatants, where a number would be taken for someone else's label."""
    is_a_verb: bool = False
    """Its `verb` says it all, so it puts no word on the line."""

    @property
    def word(self) -> str:
        return self.text or quote(self.name)


class Variant(Struct, frozen=True):
    """One way to attack: with a weapon, or by a flag."""

    name: str
    weapon: str = ""
    flag: str = ""
    must_be_named: bool = False
    """Though it comes first, a line that names no weapon may mean another, for them or for their mob."""
    remedy: str = ""
    """The command that would make it ready, if it is not."""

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
    """One value that a command takes."""

    name: str
    """Its key in `Args`. For an option, also what is typed before the `=`."""
    kind: Literal["who", "one", "number", "damage", "word", "name", "text"] = "word"
    """`who` is any combatants and `one` just one; a `name` may be several words; `text` ends the line."""
    optional: bool = False
    """The line may leave it out. An option always may."""
    prompt: str | Callable[[Args], str] = ""
    """What keys ask for it. Without one, keys leave it out."""
    choices: Callable[[Args], Sequence[Pick]] | None = None
    """What menus and completion suggest. The rule must still check what it is given."""
    menu: Literal["", "always", "if-several", "unnumbered"] = ""
    """Keys offer the choices as a menu, instead of completing them. Unnumbered, it lets digits be typed."""
    wanted: Callable[[Args], bool] | None = None
    """Whether keys should ask for it, given what is known so far."""
    blank: str | Callable[[Args], str] = ""
    """What Enter alone stands for."""
    hostile: Callable[[Args], bool] | None = None
    """Whether the cursor should start on an enemy when keys ask who."""
    harms: Callable[[Args], str] | None = None
    """The track at stake, so that the cursor does not start on an enemy who is immune."""
    follows: bool = False
    """The cursor should start on whoever acts next."""
    suits: Callable[[Combatant], bool] | None = None
    """The cursor should start on someone, besides the actor, of whom this is true."""
    otherwise: Callable[[str], Pick | None] | None = None
    """In a menu, a last choice that stands for whatever has been typed."""
    may_hold: Literal["", "number", "figure", "anything"] = ""
    """An unquoted `name` may hold no word that means something else, unless this allows it."""
    lead: str = ""
    """A word that may come before it and says no more, as in `dc 14`."""


class Switch(Struct, frozen=True):
    """A flag that one key turns on while a number is being typed."""

    flag: str
    key: str
    text: str


class Command(Struct, frozen=True):
    name: str
    """The verb that starts its line."""
    help: str
    """What it does, in a few words."""
    run: Callable[[Fight, Args, Ask], None] | None = None
    """Changes the fight. The open fight itself handles a command with neither this nor `amend`."""
    amend: Callable[[Played, Args], Amendment] | None = None
    """Changes an answer in the last action, which is then run again."""
    settle: Callable[[Args], None] | None = None
    """Puts a line's values in their plain form as it is read, or refuses. A replay has them so already."""
    lists: Callable[[Args], Sequence[str]] | None = None
    """What its verb alone shows."""
    params: tuple[Param, ...] = ()
    """Values that it takes as bare words, in this order."""
    options: tuple[Param, ...] = ()
    """Values that it takes as `name=value`, in any order."""
    flags: tuple[str, ...] = ()
    """Bare words that turn something on, found in `Args.flags`. Every command also takes `force`."""
    fields: tuple[Field, ...] = ()
    """Sheet values that it takes as `key=value`, found in `Args.edits`."""
    unkeyed: tuple[str, ...] = ()
    """Those of `bonus`, `track` and `tag` whose values it takes bare, as in `+2` or `prone`."""
    prompted: tuple[Param, ...] = ()
    """What keys ask, in order, if not just the params and then the options.

    The answer to one that is neither goes on the line as it stands, so it can be a flag or figures.
    """
    rest: str = ""
    """What keys ask for the rest of the line."""
    rest_choices: Callable[[Args], Sequence[Pick]] | None = None
    """What may be added to it, by arrows or by name."""
    open_keys: bool = False
    """Any `key=value` that is no option goes to `Args.edits` unchecked, for its rule to judge."""
    pool_prefix: str = ""
    """Besides its fields, it takes the pools that the GM has named, whose keys start so."""
    key: str = ""
    """The key that starts it on the fight screen."""
    group: str = "Fight"
    """Its heading in help: one of `GROUPS` in `language/vocabulary.py`."""
    aliases: tuple[str, ...] = ()
    """Other verbs for it."""
    unavailable: Callable[[Args], str | None] | None = None
    """Why it cannot be used now, if it cannot."""
    likely: Likelihood | None = None
    """Its place in the menu for someone. Without it, the menu goes by what it asks for."""
    uses_turn: bool = False
    """It is what someone does with a turn, so the simulator gives them no more of that one."""
    shares_turn: bool = False
    """Any number of such commands make one turn together, since budgets limit them."""
    repeatable: bool = False
    """`again` repeats it."""
    moves_turn: bool = False
    """It passes or takes the turn, so it is refused if the turn has moved on since its author looked."""
    rolls_initiative: bool = False
    """So every phone is asked for its roll at once."""
    on_phones: str = ""
    """Its button's label, if players may do it for their own character.

    A phone asks for each step that names someone, or has `choices` or a `blank`.
    """
    leads_on_phones: bool = False
    """Its button is large, and comes first."""
    rest_on_phones: str = ""
    """What a phone asks, to offer `rest_choices`."""
    in_words: tuple[str, ...] = ()
    """What a phone asks for, if not just that label. A phrase is left out unless its `{param}` was given.

    `{way}` is the variant, and `{rest}` the rest of the line.
    """
    spends: str = ""
    """The stat that pays for an offer. A phone shows how much of it is left."""
    lesson: str = ""
    """If the demo teaches it, the sentence that follows "Press KEY"."""
    needs_fight: bool = False
    """It means nothing on the party's screen. Nor does anything in the groups Order and Magic."""
    between_fights: bool = False
    """It works on the party's screen, though it is in one of those groups."""
    shows_chance: bool = False
    """Its chance to pass is shown while the rest of the line is typed."""
    switches: tuple[Switch, ...] = ()
    """Those of `flags` that one key turns on while a number is being typed."""
    variants: Callable[[Args], Sequence[Variant]] | None = None
    """Ways of doing it, which Tab steps through while a target is chosen."""
    swaps: tuple[Param, ...] = ()
    """Other figures for its roll, which `=` offers in turn as menus while a target is chosen."""
    preview: Callable[[Args, Combatant], Sequence[Blow]] | None = None
    """What would be at stake against a candidate."""
    builds: Callable[[Args], Building | None] | None = None
    """What it starts or goes on with, that may take several turns."""
    suggests: Callable[[Combatant], str] | None = None
    """Why the end of a fight should suggest it for someone, if it should."""

    def usage(self, full: bool = True) -> str:
        words = [f"[{p.name.upper()}]" if p.optional else p.name.upper() for p in self.params]
        if full:
            words += [f"[{option.name}=]" for option in self.options]
            if self.fields:
                words.append("[KEY=VALUE …]")
            words += [f"[{flag}]" for flag in self.flags]
        return " ".join([self.name, *words])

    @property
    def keys(self) -> list[str]:
        return [*(option.name for option in self.options), *(field.key for field in self.fields), "dice"]

    @property
    def bare_words(self) -> list[str]:
        """Every flag that it takes. `half` alone is `half=` every target."""
        shares = [option.name for option in self.options if option.name in SHARES]
        of_fields = [name for field in self.fields if field.is_flag for name in (field.key, *field.aliases)]
        return [*self.flags, *of_fields, *shares, "force"]

    @property
    def has_actor(self) -> bool:
        """Whoever's turn it is does it, unless `by=` names another."""
        return any(option.name == "by" for option in self.options)


BY = Param("by", "one")
DEFEND = Param("defend", choices=lambda args: [Pick(name) for name in (*args.fight.game.defences, "best")])
BONUSES = (Param("bonus", "number"), Param("defend.bonus", "number"))
DAMAGE_BONUSES = (Param("damage.bonus", "number"), Param("soak.bonus", "number"))
EDGES = ("advantage", "disadvantage", "defend.advantage", "defend.disadvantage")
"""The flags of a command that takes `BONUSES`."""
STRIKE_OPTIONS = (BY, DEFEND, *BONUSES, *DAMAGE_BONUSES, Param("half", "who"), Param("double", "who"))


def needs_offer(verb: str, otherwise: str) -> Callable[[Args], str | None]:
    def reason(args: Args) -> str | None:
        return None if args.last and any(offer.verb == verb for offer in args.last.offers) else otherwise

    return reason


def fixed(*names: str) -> Callable[[Args], list[Pick]]:
    return lambda _: [Pick(name) for name in names]
