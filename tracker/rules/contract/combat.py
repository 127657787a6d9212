"""A game's attacks and checks: how the words of a command become rolls."""

from abc import ABC, abstractmethod

from tracker.model.action import Offered, Rolled
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules.ask import Ask, Lenient
from tracker.rules.bosses import uses
from tracker.rules.combat.attack import Struck, resolve
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Pick, Switch, Variant
from tracker.rules.fight import Fight
from tracker.rules.sheets import things
from tracker.rules.sheets.saves import calls_for_a_save


class Combat(ABC):
    """A game must supply the abstract methods and `check_stats`."""

    check_stats: tuple[str, ...]
    """What `check` offers to roll."""
    attack_options: tuple[Param, ...] = ()
    """More keys for `attack`."""
    attack_flags: tuple[str, ...] = ()
    """More flags for `attack`."""
    attack_swaps: tuple[Param, ...] = ()
    """Those of its keys that have a `prompt` and `choices`, for `Command.swaps`."""
    check_options: tuple[Param, ...] = ()
    """More keys for `check`."""
    check_flags: tuple[str, ...] = ()
    """More flags for `check`."""
    stat_question, target_in_words = "Of what?", "A target number"
    """For the prompts of a check."""
    has_target_numbers = True
    """False if a check is made against the roller's own figures alone."""
    deals_blows_out = False
    """Each of an attack's several blows is for one of its targets, however many of those there are."""
    damage_switches: tuple[Switch, ...] = ()
    """Flags for `damage`, which `called_damage` reads."""

    @abstractmethod
    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        """Each way they can attack, the usual one first. Tab steps through these."""

    @abstractmethod
    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        """What one `attack` strikes at the target, in order. It changes nothing, and rolls nothing.

        Choose the weapon with `args.item` or `args.items`, so that the action remembers which it was.
        """

    @abstractmethod
    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        """The rolls of a `check`. `read_check` reads the words that every game has."""

    def check_skills(self, fight: Fight, who: Combatant) -> list[Pick]:
        """The skills that they could add to a check, the best first."""
        return []

    def attacks_between_turns(self, who: Combatant) -> list[Pick]:
        """The weapons that they could use now, though it is someone else's turn, each with its cost."""
        return []

    def is_area(self, item: Item) -> bool:
        """Whether a player may aim it at several without the GM's leave."""
        return calls_for_a_save(item)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        """What making this attack does to the attacker, before any roll."""

    def aftermath(self, fight: Fight, ask: Ask, struck: Struck) -> None:
        """What follows a blow besides its damage, landed or not. Only for blows with `has_aftermath`.

        The simulator takes up its offers, and follows what it does to their tracks and the target's items.
        """

    def called_damage(self, args: Args, ask: Ask, who: Combatant, amount: int) -> int:
        """The amount of a `damage` command, after the switches that are on."""
        return amount

    def reroll_offers(self, fight: Fight, rolls: dict[str, Rolled]) -> list[Offered]:
        """Which of a finished action's rolls may be made again. Only those that could help are offered."""
        return []

    def would_strike(self, fight: Fight, who: Combatant, variant: Variant, target: Combatant) -> list[Blow]:
        """The blows of that way to attack, whatever limit forbids it. Games leave this as it is."""
        return self.blows(variant.apply(Args(fight)), Lenient(), who, target)

    def pay_for(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow, targets: int = 1) -> None:
        """All that an attack costs its attacker. Games leave this as it is."""
        uses.spend(fight, ask, attacker, "weapon", blow.weapon)
        if blow.ammo:
            things.use_ammo(fight, ask, attacker, blow.ammo, targets)
        self.wind_up(fight, ask, attacker, blow)

    def strike(
        self, fight: Fight, ask: Ask, attacker: Combatant, blows: list[tuple[Combatant, Blow]]
    ) -> None:
        """One attack, on each of these targets. Games leave this as it is."""
        self.pay_for(fight, ask, attacker, blows[0][1], len(blows))
        resolve(fight, ask, attacker, blows, self.aftermath)
