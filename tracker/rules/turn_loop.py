"""How a turn starts and passes. Play and the simulator both run this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Generic, Literal, Protocol, TypeVar

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.scene import Scene
from tracker.model.sheet import SURPRISED, TOP, Side, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import extra_turns, uses
from tracker.rules.fight import Fight
from tracker.rules.tag_layers import all_layers

SheetRule = Callable[[Fight, Ask, Combatant], object]


class InOrder(Protocol):
    """As much of a combatant as turns depend on."""

    @property
    def id(self) -> int: ...
    @property
    def side(self) -> Side: ...
    @property
    def down(self) -> bool: ...
    @property
    def away(self) -> bool: ...
    @property
    def joins(self) -> int: ...
    @property
    def stats(self) -> dict[str, int]: ...
    @property
    def tags(self) -> tuple[Tag, ...]: ...


Who = TypeVar("Who", bound=InOrder)


def can_act(who: InOrder, round: int) -> bool:
    return not (who.down or who.away or who.joins > round)


def anyone_can_act(scene: Scene, everyone: Mapping[int, InOrder]) -> bool:
    for id in scene.order:
        who = everyone[id]
        if not (who.down or who.away):
            return True
    return False


def without(ids: tuple[int, ...], id: int) -> tuple[int, ...]:
    return tuple(other for other in ids if other != id)


class TurnLoop(ABC, Generic[Who]):
    """It decides what happens, and when. A subclass says only how each thing is done to its combatants."""

    with_uses: Sequence[int]
    """Those who may have something with limited uses."""
    with_recharge: Container[int]
    """Those who may have something that recharges."""

    def __init__(self, scene: Scene, everyone: Mapping[int, Who], ask: Ask) -> None:
        self.scene, self.everyone, self.ask = scene, everyone, ask
        self.any_tags = False
        self.bearers: dict[int, dict[int, None]] = {}
        """For each place in the order, the ids of those with a tag that may end there."""
        self.bosses: set[int] = set()
        """Those who may have extra turns."""

    def watch(self, who: Who) -> None:
        """Call it for whoever has tags or extra turns, so that no turn need look at everyone."""
        if "extra" in who.stats:
            self.bosses.add(who.id)
        for tag in all_layers(who.tags):
            self.any_tags = True
            if tag.stats and "extra" in dict(tag.stats):
                self.bosses.add(who.id)
            if tag.ends:
                self.bearers.setdefault(tag.anchor, {})[who.id] = None

    @abstractmethod
    def apply(self, rule: SheetRule, who: Who) -> None:
        """Run a rule that changes only their sheet, and not their wounds or tags. It may roll."""

    @abstractmethod
    def on_turn_start(self, who: Who, kind: str, is_new: bool) -> None: ...
    @abstractmethod
    def on_turn_end(self, who: Who) -> None: ...
    @abstractmethod
    def send_away(self, who: Who) -> None: ...
    @abstractmethod
    def harm_by(self, who: Who, tag: Tag) -> None: ...
    @abstractmethod
    def heal_by(self, who: Who, tag: Tag) -> None: ...
    @abstractmethod
    def roll_for_life(self, who: Who) -> None: ...
    @abstractmethod
    def swap_tag(self, who: Who, old: Tag, new: Tag | None) -> None: ...

    # Turns

    def new_round(self) -> None:
        scene = self.scene
        scene.round += 1
        scene.acted = scene.extras = scene.surprised = ()
        self.ask.note("Round {}", scene.round, tone="round")
        for id in self.with_uses:
            self.apply(uses.new_round, self.everyone[id])
        if TOP in self.bearers:
            self._reach(TOP, is_new_turn=True)

    def end_turn(self) -> None:
        """Finish the present turn, and go back to an interrupted one or on to the next."""
        scene = self.scene
        while scene.turn is not None:
            self.on_turn_end(self.everyone[scene.turn])
            if not scene.interrupted:
                if scene.turn in self.bearers:
                    self.leave(scene.turn)
                break
            scene.turn, scene.interrupted = scene.interrupted[-1], scene.interrupted[:-1]
            resumed = self.everyone[scene.turn]
            if not (resumed.down or resumed.away):
                self.ask.note("Back to {}", resumed, tone="turn")
                return
        self.pass_turn()

    def pass_turn(self) -> None:
        """Go down the order, from where the round has got to, until someone can act."""
        scene, count = self.scene, len(self.scene.order)
        index, scene.resume = scene.next_index(), None
        passed = 0
        while passed <= 2 * count:
            if self.bosses and (boss := self.owed_a_turn(index)):
                self._start_extra_turn(boss, scene.order[index] if index < count else TOP)
                return
            if index == count:
                index = 0
                self.new_round()
            id = scene.turn = scene.order[index]
            index += 1
            outcome = self._start_turn(id)
            if outcome == "started":
                return
            passed += 1
            if id in self.bearers:
                self.leave(id)
            if outcome == "lost" and passed > count:
                # A whole lap has been lost, and it must not run on for ever.
                scene.turn, scene.resume = None, scene.following(id)
                self.ask.note("Nobody can act; next goes round again", tone="reminder")
                return
            if outcome == "unable" and self.any_tags and not anyone_can_act(scene, self.everyone):
                return

    def _start_turn(self, id: int) -> Literal["started", "lost", "had", "unable"]:
        """The round has come to their place. Someone who delayed goes on with the turn that they had."""
        scene, everyone = self.scene, self.everyone
        is_new_turn = id not in scene.delayed
        if not is_new_turn:
            scene.delayed = without(scene.delayed, id)
        if id in scene.holding:
            scene.holding = without(scene.holding, id)
            self.on_turn_end(everyone[id])
        if id in self.bearers:
            self._reach(id, is_new_turn and everyone[id].joins <= scene.round)
        who = everyone[id]
        if who.away or who.joins > scene.round:
            return "unable"
        if who.down and is_new_turn and who.side == "pc":
            self.roll_for_life(who)
            who = everyone[id]
        if is_new_turn and id in self.with_recharge and not who.down:
            self.apply(uses.recharge, who)
        if is_new_turn and who.tags:
            self._tick(who)
            if self._loses_turn(who):
                return "lost"
            who = everyone[id]
        if id in scene.acted:
            return "had"
        if who.down:
            return "unable"
        self.on_turn_start(who, "turn", is_new_turn)
        return "started"

    def owed_a_turn(self, index: int) -> Who | None:
        """Whoever has an extra turn before that place in the order, which may be its end."""
        scene = self.scene
        for own, id in enumerate(scene.order):
            if id in self.bosses and id not in scene.surprised:
                who, had = self.everyone[id], scene.extras.count(id)
                to_come = extra_turns.places(own, len(scene.order), who.stats.get("extra", 0))[had:]
                is_due = to_come and to_come[0] <= index
                if is_due and can_act(who, scene.round) and not any(tag.skip for tag in who.tags):
                    return who
        return None

    def _start_extra_turn(self, who: Who, following: int) -> None:
        """Tags do their work on their own turn alone."""
        scene = self.scene
        scene.turn, scene.resume, scene.extras = who.id, following, (*scene.extras, who.id)
        self.on_turn_start(who, "extra turn", is_new=True)

    # Tags

    def _tick(self, who: Who) -> None:
        if who.side == "event":
            return
        for tag in who.tags:
            if tag.damage and not self.everyone[who.id].down:
                self.harm_by(who, tag)
            if tag.heal:
                self.heal_by(who, tag)

    def _loses_turn(self, who: Who) -> bool:
        for tag in who.tags:
            if tag.skip and not self.everyone[who.id].down:
                self.ask.note("{} loses the turn: {}", who, tag.name, tone="reminder", public=not tag.secret)
                return True
        return False

    def _ending_at(self, place: int) -> list[tuple[Who, Tag]]:
        found = []
        for id in self.bearers.get(place, ()):
            who = self.everyone[id]
            for tag in all_layers(who.tags):
                if tag.ends and tag.anchor == place and id in self.scene.order:
                    found.append((who, tag))
        if not found:
            self.bearers.pop(place, None)
        return found

    def _reach(self, place: int, is_new_turn: bool) -> None:
        for who, tag in self._ending_at(place):
            is_time = tag.ends == "place" and self.scene.round >= tag.round
            if is_time or (tag.ends == "start" and is_new_turn):
                self.swap_tag(who, tag, None)
            elif tag.ends == "end" and is_new_turn:
                self.swap_tag(who, tag, replace(tag, ends="this-end"))

    def leave(self, place: int) -> None:
        """The turn at this place is over."""
        for who, tag in self._ending_at(place):
            if tag.ends == "this-end":
                if who.id == place and place in self.bosses and tag.skip and tag.name.casefold() == SURPRISED:
                    self.scene.surprised += (place,)
                self.swap_tag(who, tag, None)

    # Leaving the order

    def withdraw(self, leaving: list[Who]) -> None:
        """Take combatants out of play. If one of them has the turn, it passes."""
        scene = self.scene
        for who in leaving:
            scene.holding, scene.delayed = without(scene.holding, who.id), without(scene.delayed, who.id)
            self.send_away(who)
        has_turn = scene.turn in [who.id for who in leaving]
        if has_turn and not scene.ended and anyone_can_act(scene, self.everyone):
            self.end_turn()

    def vacate(self, id: int, for_good: bool) -> None:
        """Someone is about to leave their place. The round, and tags that end there, keep to the place."""
        scene = self.scene
        for who, tag in self._ending_at(id):
            if for_good or tag.ends == "place":
                self.swap_tag(who, tag, tags.at_next_place(scene, tag))
                self.watch(self.everyone[who.id])
        if id == (scene.place() if scene.resume is None else scene.resume):
            scene.resume = scene.following(id)

    def strike_off(self, id: int) -> None:
        """Take someone who has withdrawn out of the order for good."""
        scene = self.scene
        self.vacate(id, for_good=True)
        if scene.turn == id:
            scene.turn = scene.interrupted[-1] if scene.interrupted else None
            scene.interrupted = scene.interrupted[:-1]
        scene.interrupted = without(scene.interrupted, id)
        scene.order = without(scene.order, id)
