"""One attack as a gamble. Each game fills in its steps."""

from collections.abc import Hashable
from typing import ClassVar, Protocol

from msgspec import Struct

from tracker.model.sheet import Tag
from tracker.rules.ask import Ask, Choice, Offer, Option
from tracker.rules.combat.kinds import Damage, Resistances, resisted
from tracker.rules.rolls import Roll, Term, spell_out

NO_DEFENCE = "none"

DEFENCE = "defence"
"""The step under which the choice of defence is kept."""


ADJUST = Offer("adjust", "adjust", defends=True, repeats=True)


class Contest(Hashable, Protocol):
    """Whatever settles how a blow lands."""

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int: ...


class Blow(Struct, frozen=True, kw_only=True, cache_hash=True):
    """One attack on one target, with every number worked out and nobody named.

    Its steps only ask and return, so odds can enumerate them, and alike blows share the result.
    Its `degree` of success is above 0 if it lands.
    """

    stages: ClassVar[tuple[str, ...]]
    prompt: ClassVar[str] = "How does {1} defend?"
    weapon: str
    track: str
    defences: tuple[Option, ...]
    unlisted: tuple[str, ...] = ()
    defence: str = "ask"
    """A defence, `best` or `ask`."""
    dealt: Damage | None = None
    """The damage roll, in a game that has one. All targets share it."""
    damage_bonus: int = 0
    offsets: tuple[Term, ...] = ()
    resistances: Resistances = ()
    halves: int = 2
    """How much of the damage this target takes, in halves."""
    scale: int = 1
    """What the damage is multiplied by, once the offsets are off."""
    tag: Tag | None = None
    ammo: str = ""
    """The thing that it uses up, one for each target."""
    harmless: bool = False
    turns: int = 1
    """How many turns it takes to strike it again."""
    sways_the_next: bool = False
    """What it does to either of them may change a later blow of the same attack."""
    has_aftermath: bool = False
    """Something besides damage may follow from it. The game's `Combat.aftermath` says what."""

    def roll_attack(self, ask: Ask) -> int | None:
        """The attacker's first roll, or None if it misses outright."""
        raise NotImplementedError

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        """The degree of success, once the target has chosen that defence."""
        raise NotImplementedError

    @property
    def contested(self) -> Contest:
        """As much of it as `contest` depends on. Blows that are alike in that share the odds of it."""
        return self

    def is_certain(self, attack_total: int) -> bool:
        """Whether that first roll leaves the target no defence to choose."""
        return False

    def hits(self, degree: int) -> bool:
        """Whether that counts as a hit. A miss, or a save that is passed, may still do some damage."""
        return degree > 0

    def landed(self, degree: int) -> "Blow":
        """The blow whose `power`, `soak` and `damage` follow, in a game whose dice depend on the degree."""
        return self

    def kind_by_kind(self) -> "list[Blow]":
        """Blows whose damage adds up to this landed one's. The odds of each alone are far quicker."""
        return [self]

    def power(self, ask: Ask) -> tuple[int, ...]:
        """What is rolled for each kind of damage."""
        rolled = self.dealt.roll(ask) if self.dealt else (0,)
        if not self.damage_bonus:
            return rolled
        ask.say("· damage bonus {:+}", self.damage_bonus)
        return rolled[0] + self.damage_bonus, *rolled[1:]

    def soak(self, ask: Ask) -> int:
        """The target's own roll against the damage."""
        return 0

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        """The damage of a blow that has landed, before offsets."""
        raise NotImplementedError

    def backlash(self, degree: int) -> Roll | None:
        """The damage that the attacker takes for it, if any. The defender rolls it."""
        return None

    def tag_at(self, degree: int) -> Tag | None:
        return self.tag if degree > 0 else None

    def headline(self, degree: int) -> str:
        """The log's heading, where {0} is the attacker, {1} the target and {2} the weapon."""
        raise NotImplementedError

    def told(self, degree: int) -> str:
        """That heading as the players have it."""
        return self.headline(degree)

    def tone(self, degree: int) -> str:
        """How that heading stands out, if it should."""
        return ""

    def unavoidable(self, attack_total: int, defence: str) -> str:
        """What the log says when no defence can stop it landing, and this one is picked."""
        return "too sure a hit to avoid"

    def adjustment(self, degree: int) -> Offer:
        """How the GM is offered a change to its damage."""
        return ADJUST

    def weighable(self) -> list[str]:
        """The defences that dice alone decide."""
        return [option.name for option in self.defences]

    def is_quick_to_weigh(self) -> bool:
        """Whether the best defence can be worked out while a key waits."""
        return True

    def question(self) -> Choice:
        return Choice(DEFENCE, self.prompt, self.defences, defends=True, unlisted=self.unlisted)

    def damage(self, ask: Ask, degree: int, power: tuple[int, ...], soak: int) -> int:
        amount = self.wound(ask, degree, sum(power), soak)
        if self.offsets and amount > 0:
            amount = less_offsets(ask, amount, self.offsets)
        if self.scale != 1 and amount > 0:
            amount *= self.scale
            ask.say("· ×{} = {}", self.scale, amount)
        if self.halves != 2:
            amount = portion(ask, amount, self.halves)
        if self.resistances:

            def scaled(rolled: int) -> int:
                return portion(Ask(), self.wound(Ask(), degree, rolled, soak) * self.scale, self.halves)

            amount = resisted(ask, amount, power, self.resistances, scaled)
        return adjusted(ask, amount if amount > 0 else 0, self.adjustment(degree))


def less_offsets(ask: Ask, amount: int, offsets: tuple[Term, ...]) -> int:
    left = amount
    for _, value in offsets:
        left += value
    left = left if left > 0 else 0
    ask.say("{} = {}", spell_out(offsets).strip(), left)
    return left


def adjusted(ask: Ask, amount: int, offer: Offer = ADJUST) -> int:
    if change := ask.offer(offer, amount):
        amount = max(0, amount + change)
        ask.say("· adjusted {:+} = {}", change, amount)
    return amount


def portion(ask: Ask, amount: int, halves: int) -> int:
    """Half the amount, rounded down, all of it, or double."""
    if halves != 2:
        ask.say("· {} = {}", "half" if halves == 1 else "double", amount * halves // 2)
    return amount * halves // 2
