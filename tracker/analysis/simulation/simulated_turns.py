"""The turn loop in the simulator."""

from operator import itemgetter
from random import Random

from msgspec.structs import replace

from tracker.analysis.simulation.distribution import Distribution, T, totals_of
from tracker.analysis.simulation.fighters import Fighter
from tracker.analysis.simulation.job import Job
from tracker.analysis.simulation.shared_sheets import damage_each_turn
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER
from tracker.model.sheet import Source, Tag
from tracker.rules import order, tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import summons, uses
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.tag_layers import all_layers
from tracker.rules.turn_loop import SheetRule, TurnLoop

MOST_ROUNDS = 200
LAST = -MAX_NUMBER - 1
"""The initiative of someone who has none, and rolls none."""


class Stalemate(Exception):
    """Another round could settle nothing."""


def _initiative(fight: Fight, group: list[Combatant]) -> Distribution[int]:
    given = [who.initiative for who in group if who.initiative is not None]
    if given or group[0].side == "event":
        return Distribution({given[0] if given else 0: 1})
    roll = fight.game.initiative(fight, group[0])
    return totals_of(roll, least=LAST) if roll else Distribution({LAST: 1})


def _groups(fight: Fight) -> list[tuple[Distribution[int], list[int]]]:
    """Each initiative that is to be rolled, and whose it is. The first wins a tie."""
    groups: dict[int, list[Combatant]] = {}
    for who in fight.roster:
        groups.setdefault(who.group or -who.id, []).append(who)
    ranked = {}
    for group in groups.values():
        totals = _initiative(fight, group)
        tied = replace(group[0], initiative=None if totals.outcomes == [LAST] else 0)
        ranked[order.rank_of(fight, tied)] = totals, [who.id for who in group]
    return [ranked[rank] for rank in sorted(ranked, reverse=True)]


class SimulatedTurns(TurnLoop[Fighter]):
    def __init__(self, job: Job, fighters: dict[int, Fighter]) -> None:
        super().__init__(job.scene, fighters, Ask())
        self.job, self.fight = job, job.fight()
        self.random = Random().random
        self.draws = 0
        self._groups = _groups(self.fight)
        everyone = [*self.fight.roster, *job.summons.values()]
        self._watched = [fighters[who.id] for who in everyone if who.tags or "extra" in who.stats]
        self._summoned = [fighters[who.id] for who in self.fight.roster if who.is_summoned]
        self.with_uses = [who.id for who in everyone if any(map(uses.is_per_round, who.items))]
        self.with_recharge = {who.id for who in everyone if any(map(uses.recharges, who.items))}
        self._latecomers = [
            who for who in fighters.values() if who.joins > max(1, job.scene.round) and not who.is_out
        ]

    def begin(self) -> None:
        """Set up a run, for fighters who have been reset."""
        super().__init__(replace(self.job.scene), self.everyone, self.ask)
        self.summoned = self._summoned.copy()
        self._quiet_since: int | None = None
        """The draws that had been made when the round began, unless a tag has changed since."""
        self._rolled: list[tuple[int, list[int]]] = []
        """Each initiative that this run has rolled, and whose it is."""
        for who in self._latecomers:
            who.is_out = True
        for who in self._watched:
            self.watch(who)
            for tag in all_layers(who.tags):
                self._sustain(who, tag)
        if not self.scene.round:
            self._rolled = [(totals.draw(self.random()), ids) for totals, ids in self._groups]
            self._rolled.sort(key=itemgetter(0), reverse=True)
            self.scene.order = tuple([id for _, ids in self._rolled for id in ids])
            self.new_round()
            self.pass_turn()

    def draw(self, outcomes: Distribution[T]) -> T:
        self.draws += 1
        return outcomes.draw(self.random())

    def new_round(self) -> None:
        round = self.scene.round + 1
        is_stuck = self.draws == self._quiet_since and not self._is_anything_to_come()
        if is_stuck or round > self.job.scene.round + MOST_ROUNDS:
            raise Stalemate
        self._quiet_since = self.draws
        for who in self._latecomers:
            if who.joins == round and not who.away:
                who.come_in()
        super().new_round()

    def apply(self, rule: SheetRule, who: Fighter) -> None:
        sheets = who.sheet.outcomes(rule)
        who.sheet = self.draw(sheets) if len(sheets.outcomes) > 1 else sheets.outcomes[0]

    def _is_anything_to_come(self) -> bool:
        has_timed_tags = any(map(self._ending_at, list(self.bearers)))
        return has_timed_tags or any(who.joins > self.scene.round for who in self._latecomers)

    def on_turn_start(self, who: Fighter, kind: str, is_new: bool) -> None:
        """The game's own start and end of a turn are run as a move is paid for, which needs fewer sheets."""
        if who.sheet.begun or not is_new:
            who.sheet = who.sheet.during("" if is_new else "turn")

    def on_turn_end(self, who: Fighter) -> None:
        if who.sheet.begun:
            who.sheet = who.sheet.after(who.game.end_turn).during("")

    def send_away(self, who: Fighter) -> None:
        who.away = True
        who.go_out()

    def harm_by(self, who: Fighter, tag: Tag) -> None:
        if amount := self.draw(damage_each_turn(who.sheet, tag.name, tag.damage)):
            who.harm(0, amount)
            self.distract(who, amount)

    def distract(self, who: Fighter, damage: int) -> None:
        if (
            who.sustains
            and (chance := who.sheet.chance_to_concentrate(damage)) < 1
            and self.random() >= chance
        ):
            who.stop_sustaining()

    def roll_for_life(self, who: Fighter) -> None:
        emptied = [track for track, left in enumerate(who.left) if not left]
        dying = next(filter(None, (who.sheet.death_saves[track] for track in emptied)), None)
        if dying is None or who.tally is None:
            return
        save, results = dying
        result = self.draw(results)
        if result == "recovers":
            for track in emptied:
                who.heal(track, 1)
            return
        tally = who.tally.after(result)
        who.tally, who.away = tally if save.fate(tally) == "dying" else None, save.fate(tally) == "dead"

    def heal_by(self, who: Fighter, tag: Tag) -> None:
        who.heal(0, totals_of(roll_of(tag.name, tag.heal)).draw(self.random()))

    def swap_tag(self, who: Fighter, old: Tag, new: Tag | None) -> None:
        self._quiet_since = None
        swapped = [new if tag == old else tag for tag in all_layers(who.tags)]
        who.bear([tag for tag in swapped if tag])

    def inflict(self, who: Fighter, bearer: Fighter, tag: Tag) -> None:
        """The tag is as an item gives it, with how long it will last in its `round`."""
        if tags.is_immune(bearer.sheet.who.sheet, tag):
            return
        tag = tags.resolved(self.fight.conditions, tag)
        if tag.round:
            tag = tags.timed(self.scene, tag, tag.round)
        if tag.source:
            tag = replace(tag, source=Source(who.id, tag.source.item))
        bearer.bear([*all_layers(bearer.tags), tag])
        self.watch(bearer)
        self._sustain(bearer, tag)

    def _sustain(self, bearer: Fighter, tag: Tag) -> None:
        if tag.source and tag.source.who in self.everyone:
            self.everyone[tag.source.who].sustains += (bearer,)

    def summon(self, who: Fighter, name: str) -> None:
        """The creature rolls initiative, and takes its place as any newcomer does."""
        creature, scene = self.job.summons.get((who.id, name)), self.scene
        if creature is None or creature.id in scene.order:
            return
        total = _initiative(self.fight, [creature]).draw(self.random())
        newest = replace(creature, id=MAX_NUMBER, initiative=total)
        index = order.place_among(self.fight, newest, self._roster())
        scene.order = (*scene.order[:index], creature.id, *scene.order[index:])
        self._rolled.append((total, [creature.id]))
        fighter = self.everyone[creature.id]
        fighter.come_in()
        self.summoned.append(fighter)
        self.inflict(who, fighter, Tag(summons.TAG, source=Source(who.id, name)))

    def _roster(self) -> list[Combatant]:
        """As much of each as their place in the order depends on."""
        rolled, roster = {id: total for total, ids in self._rolled for id in ids}, []
        for id in self.scene.order:
            now = self.everyone[id].sheet.who
            who = self.fight.combatants.get(id, now)
            sheet = who.sheet if who.side == "event" else now.sheet
            roster.append(replace(who, id=id, sheet=sheet, initiative=rolled.get(id, who.initiative)))
        return roster

    def dismiss(self) -> None:
        """Those whose summons has ended leave the order."""
        while leaving := [who for who in self.summoned if summons.has_lapsed(who.tags)]:
            self.withdraw(leaving)
            for who in leaving:
                self.strike_off(who.id)
                self.summoned.remove(who)
