"""All that one blow can come to, so that a single draw stands for its several rolls."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tracker.analysis import odds
from tracker.analysis.deadline import TooSlow, until
from tracker.analysis.outcomes import NOTHING, explore
from tracker.analysis.simulation.distribution import Distribution
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.scene import Scene
from tracker.model.sheet import Item, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient, Offer
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import ADJUST, NO_DEFENCE, Blow
from tracker.rules.contract.game import Game
from tracker.rules.contract.tactics import Move, SecondThought
from tracker.rules.fight import Fight
from tracker.rules.turn_loop import SheetRule

OWN, OTHER = 1, 2
"""The ids that a sheet and its opponent have while a rule is run on them."""
MOST_SECONDS = 2.0


class CombatSheet:
    """As much of a sheet as its blows, and those against it, depend on."""

    def __init__(self, who: Combatant) -> None:
        self.who = who


class Aftermath(NamedTuple):
    """What comes of a blow besides its damage."""

    thought: SecondThought | None = None
    tag: Tag | None = None
    feeds: bool = False
    """It heals the attacker."""
    to_attacker: int = 0
    to_gear: SheetRule | None = None


class Strike(NamedTuple):
    track: int
    outcomes: Distribution[tuple[int, Aftermath | None]]
    """The damage, and anything else."""
    mean: float
    """Counting no more than the whole track."""
    tag_chance: float
    turns: int
    """How many pass before it can be made again."""


class _Eager(Lenient):
    """Takes up whatever the rules offer."""

    def offer(self, offer: Offer, amount: int = 0) -> int:
        return 0 if offer.verb == ADJUST.verb else 1


def _defence(policy: str, blow: Blow, attack_total: int) -> str:
    possible = (*blow.weighable(), *blow.unlisted)
    if policy == "never" and NO_DEFENCE in possible:
        return NO_DEFENCE
    if policy == "best" and blow.defence in possible:
        return blow.defence
    return odds.best_defence(blow, attack_total, NOTHING, active=policy == "always")


@lru_cache(maxsize=1024)
def _courses(policy: str, blow: Blow) -> dict[tuple[str, int], float]:
    """The chance of each defence and degree."""
    chances: dict[tuple[str, int], float] = defaultdict(float)
    attack_totals = explore(blow.roll_attack)
    for attack_total, weight in attack_totals.weights.items():
        if attack_total is None:
            chances[NO_DEFENCE, 0] += weight / attack_totals.total
            continue
        defence = _defence(policy, blow, attack_total)
        weights, total = odds.degrees(blow, attack_total, defence, NOTHING)
        for degree, share in weights.items():
            chances[defence, degree] += weight * share / (attack_totals.total * total)
    return chances


def _backlashes(blow: Blow, degree: int) -> dict[int, float]:
    """The chance of each amount that the attacker takes."""
    if (roll := blow.backlash(degree)) is None:
        return {0: 1}
    weights, total = explore(lambda ask: max(0, ask.roll(roll)))
    return {amount: weight / total for amount, weight in weights.items()}


def _with_items(items: list[Item]) -> SheetRule:
    def change(fight: Fight, _: Ask, who: Combatant) -> None:
        for item in items:
            fight.set_item(who, item)

    return change


class Duels:
    """Runs the rules on one sheet or two, under one set of house rules and one policy for defence."""

    def __init__(
        self,
        game: Game,
        rules: dict[str, str],
        traits: dict[str, str],
        policy: str,
        conditions: tuple[Tag, ...] = (),
    ) -> None:
        self.conditions = conditions
        self.game, self.rules, self.traits, self.policy = game, rules, traits, policy
        self.tracks = [name for name, spec in game.tracks.items() if not spec.is_resource]
        """Those that take wounds."""
        following = [game.tracks[name].spills_into for name in self.tracks]
        self.spills = [self.tracks.index(name) if name else 0 for name in following]
        """For each, the later one that it spills into, or 0."""
        self.seconds_spent = 0.0
        """On odds, in the present batch of runs."""
        self._combat_sheets: dict[bytes, CombatSheet] = {}
        self._strikes: dict[tuple[CombatSheet, Hashable, CombatSheet], list[Strike]] = {}

    def table_for(self, who: Combatant, opponent: Combatant | None = None) -> Fight:
        """A fight of just these, on the first one's turn."""
        everyone = {OWN: who} if opponent is None else {OWN: who, OTHER: replace(opponent, id=OTHER)}
        scene = Scene(round=1, turn=OWN, order=tuple(everyone), rules=self.rules, traits=self.traits)
        scene.conditions = self.conditions
        return Fight(self.game, scene, everyone)

    def combat_sheet(self, who: Combatant) -> CombatSheet:
        who = replace(who, sheet=self.game.tactics.combat_sheet(who.sheet))
        return self._combat_sheets.setdefault(msgspec.json.encode(who), CombatSheet(who))

    def strikes(self, who: Combatant, own: CombatSheet, move: Move, target: CombatSheet) -> list[Strike]:
        """The blows of their move against that opponent. `own` is their combat sheet."""
        key = own, move.key, target
        if key not in self._strikes:
            table, began = self.table_for(who, target.who), perf_counter()
            blows = [blow for blow in move.blows(table, *table.roster) if blow.track in self.tracks]
            try:
                with until(began + MOST_SECONDS - self.seconds_spent):
                    self._strikes[key] = [self._strike(own.who, target.who, blow, move) for blow in blows]
            except TooSlow:
                raise Refusal("The dice in this fight are too large to simulate.") from None
            self.seconds_spent += perf_counter() - began
        return self._strikes[key]

    def _strike(self, attacker: Combatant, target: Combatant, blow: Blow, move: Move) -> Strike:
        chances: dict[tuple[int, Aftermath | None], float] = defaultdict(float)
        for defence, degree, thought, chance in self._rethought(attacker, target, blow):
            more, to_attacker, to_gear = self._aftermath(attacker, target, blow, defence, degree)
            tag, feeds = blow.tag_at(degree), degree > 0 and move.healing is not None
            if tag and tags.is_immune(target.sheet, tag):
                tag = None
            (weights, total), _ = odds.wounds(blow, degree, NOTHING)
            for backlash, share in _backlashes(blow, degree).items():
                aftermath = Aftermath(thought, tag, feeds, to_attacker + backlash, to_gear)
                for damage, weight in weights.items():
                    chances[damage + more, aftermath if any(aftermath) else None] += (
                        chance * share * (weight / total)
                    )
        table = self.table_for(target)
        most = sum([table.track(target, name).max for name in self.game.spilling(blow.track)])
        mean = sum([min(damage, most) * chance for (damage, _), chance in chances.items()])
        tag_chance = sum([chance for (_, after), chance in chances.items() if after and after.tag])
        return Strike(self.tracks.index(blow.track), Distribution(chances), mean, tag_chance, blow.turns)

    def _rethought(
        self, attacker: Combatant, target: Combatant, blow: Blow
    ) -> Iterator[tuple[str, int, SecondThought | None, float]]:
        """Each defence and degree with its chance, once whatever is to be spent on it has been."""
        courses = _courses(self.policy, blow)
        for (defence, degree), chance in courses.items():
            thought = self.game.tactics.second_thought(attacker, target, blow, degree)
            if thought is None:
                yield defence, degree, None, chance
            elif thought.degree is not None:
                yield defence, thought.degree, thought, chance
            else:
                for (defence_again, degree_again), again in courses.items():
                    yield defence_again, degree_again, thought, chance * again

    def _aftermath(
        self, attacker: Combatant, target: Combatant, blow: Blow, defence: str, degree: int
    ) -> tuple[int, int, SheetRule | None]:
        """More damage to the target, damage to the attacker, and any change to the target's gear."""
        if not blow.has_aftermath:
            return 0, 0, None
        table = self.table_for(attacker, target)
        struck = Struck(attacker, table.combatants[OTHER], blow, defence, degree)
        self.game.combat.aftermath(table, _Eager(), struck)
        after = table.combatants[OTHER]
        changed = [item for item in after.items if item not in target.items]
        more = MAX_NUMBER if after.down else after.taken
        return more, table.combatants[OWN].taken, _with_items(changed) if changed else None
