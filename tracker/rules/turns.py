"""Rounds and turns: starting, passing, delaying, holding and interrupting."""

from collections.abc import Iterator
from operator import attrgetter

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import TOP
from tracker.rules import order, tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import extra_turns
from tracker.rules.fight import Fight

_TAGS = attrgetter("tags")


def start(fight: Fight, ask: Ask) -> None:
    order.roll_initiative(fight, ask, fight.roster)
    order.sort(fight)
    _require_someone(fight)
    _new_round(fight, ask)
    pass_turn(fight, ask)


def next_turn(fight: Fight, ask: Ask) -> None:
    _require_someone(fight)
    end_turn(fight, ask)


def anyone_can_act(fight: Fight) -> bool:
    for id in fight.scene.order:
        who = fight.combatants[id]
        if not (who.down or who.away):
            return True
    return False


def _require_someone(fight: Fight) -> None:
    if not anyone_can_act(fight):
        if fight.scene.order:
            raise Refusal("Everyone is down or gone; heal someone, add someone, or end the fight.")
        raise Refusal("Nobody is in the fight; add someone first.")


def end_turn(fight: Fight, ask: Ask) -> None:
    """Finish the present turn, and go back to an interrupted one or on to the next."""
    scene = fight.scene
    if scene.turn is not None:
        fight.game.end_turn(fight, ask, fight.combatants[scene.turn])
        if scene.interrupted:
            scene.turn, scene.interrupted = scene.interrupted[-1], scene.interrupted[:-1]
            resumed = fight.combatants[scene.turn]
            if resumed.down or resumed.away:
                end_turn(fight, ask)
            else:
                ask.note("Back to {}", resumed, tone="turn")
            return
        tags.leave(fight, ask, scene.turn)
    pass_turn(fight, ask)


def _new_round(fight: Fight, ask: Ask) -> None:
    scene = fight.scene
    scene.round += 1
    scene.acted = scene.extras = ()
    ask.note("Round {}", fight.scene.round, tone="round")
    tags.reach(fight, ask, TOP)


def pass_turn(fight: Fight, ask: Ask) -> None:
    """Go down the order, from where the round has got to, until someone can act."""
    scene, combatants = fight.scene, fight.combatants
    ids = scene.order
    index, scene.resume = fight.next_index, None
    any_tags = any(map(_TAGS, combatants.values()))
    any_extras = extra_turns.anyone_has_them(fight)
    for step in range(2 * len(ids) + 1):
        if any_extras and (boss := extra_turns.due(fight, index)):
            _take_extra_turn(fight, ask, boss, ids[index] if index < len(ids) else TOP)
            return
        if index == len(ids):
            index = 0
            _new_round(fight, ask)
        id = scene.turn = ids[index]
        index += 1
        resuming = id in scene.delayed
        if resuming:
            scene.delayed = _without(scene.delayed, id)
        if id in scene.holding:
            scene.holding = _without(scene.holding, id)
            fight.game.end_turn(fight, ask, combatants[id])
        if any_tags:
            tags.reach(fight, ask, id, new_turn=not resuming and combatants[id].joins <= scene.round)
        who = combatants[id]
        if not who.away and who.joins <= scene.round:
            is_lost = bool(who.tags) and not resuming and _tags_take_turn(fight, ask, who)
            if is_lost or id in scene.acted:
                tags.leave(fight, ask, id)
                if is_lost and step >= len(ids):
                    # A whole lap has been lost, and it must not run on for ever.
                    scene.turn, scene.resume = None, fight.following(id)
                    ask.note("Nobody can act; next goes round again", tone="reminder")
                    return
                continue
            who = combatants[id]
            if not who.down:
                ask.note("{}'s turn", who, tone="turn")
                if not resuming and who.side != "event":
                    fight.game.start_turn(fight, ask, who)
                return
        if any_tags:
            tags.leave(fight, ask, id)
            if not anyone_can_act(fight):
                return


def _take_extra_turn(fight: Fight, ask: Ask, who: Combatant, following: int) -> None:
    """Tags do their work on their own turn alone."""
    scene = fight.scene
    scene.turn, scene.resume, scene.extras = who.id, following, (*scene.extras, who.id)
    ask.note("{}'s extra turn", who, tone="turn")
    fight.game.start_turn(fight, ask, who)


def _tags_take_turn(fight: Fight, ask: Ask, who: Combatant) -> bool:
    """Apply the tags' effects, and say whether one costs the combatant this turn."""
    if who.side != "event":
        tags.tick(fight, ask, who)
    cause = next((tag for tag in who.tags if tag.skip), None)
    if cause is None or fight.latest(who).down:
        return False
    ask.note("{} loses the turn: {}", who, cause.name, tone="reminder", public=not cause.secret)
    return True


def _without(ids: tuple[int, ...], id: int) -> tuple[int, ...]:
    return tuple(other for other in ids if other != id)


def can_act(who: Combatant, round: int) -> bool:
    return not (who.down or who.away or who.joins > round)


def _places_to_come(fight: Fight) -> Iterator[tuple[int, int]]:
    """Whose each is, and its round, to the end of the next round."""
    scene = fight.scene
    for id in (*reversed(scene.interrupted), *scene.order[fight.next_index :]):
        yield id, scene.round
    for id in scene.order:
        yield id, scene.round + 1


def upcoming(fight: Fight, visible_only: bool = False) -> tuple[Combatant, int] | None:
    """Who acts after the present turn, and in which round."""
    scene = fight.scene
    if scene.turn is None:
        return None
    any_extras = extra_turns.anyone_has_them(fight) and not scene.interrupted
    for id, round in _places_to_come(fight):
        who = fight.combatants[id]
        if any_extras:
            boss = extra_turns.due(fight, scene.order.index(id) if round == scene.round else len(scene.order))
            if boss and not (visible_only and boss.hidden):
                return boss, scene.round
        if id in scene.acted and round == scene.round:
            continue
        if can_act(who, round) and not (visible_only and who.hidden):
            return who, round
    return None


def delay(fight: Fight, ask: Ask, who: Combatant, after: Combatant | None) -> None:
    """The present combatant takes the rest of their turn later in this round, and keeps that place."""
    scene = fight.scene
    if after is None:
        to_come = fight.roster[fight.next_index :]
        after = next((other for other in to_come if can_act(other, scene.round) and other is not who), None)
    if after is None or after.id == who.id or not fight.is_to_come(after.id):
        raise Refusal(f"{who.name} can only delay until after someone still to act this round; try hold.")
    order.move(fight, ask, who, after, after=True)
    fight.change(who, joins=0)
    scene.delayed += (who.id,)
    ask.note("{} delays until after {}", who, after)
    pass_turn(fight, ask)


def hold(fight: Fight, ask: Ask, who: Combatant) -> None:
    """The present combatant keeps their action, to interrupt with before their next turn."""
    fight.scene.holding += (who.id,)
    ask.note("{} holds an action", who, public=True)
    tags.leave(fight, ask, who.id)
    pass_turn(fight, ask)


def interrupt(fight: Fight, ask: Ask, current: Combatant, who: Combatant) -> None:
    scene = fight.scene
    if who.id == current.id or who.id in scene.interrupted:
        raise Refusal(f"{who.name} is already taking a turn; choose someone else.")
    if who.down or who.away:
        raise Refusal(f"{who.name} is {'down' if who.down else 'away'} and cannot interrupt.")
    scene.holding = _without(scene.holding, who.id)
    scene.interrupted += (current.id,)
    scene.turn = who.id
    ask.note("{} interrupts {}", who, current, tone="turn", public=True)


def withdraw(fight: Fight, ask: Ask, leaving: list[Combatant]) -> None:
    """Take combatants out of play. If one of them has the turn, it passes."""
    scene = fight.scene
    for who in leaving:
        scene.holding, scene.delayed = _without(scene.holding, who.id), _without(scene.delayed, who.id)
        fight.game.leaves_play(fight, ask, fight.change(who, away=True))
    if scene.turn in [who.id for who in leaving] and not scene.ended and anyone_can_act(fight):
        end_turn(fight, ask)


def strike_off(fight: Fight, who: Combatant) -> None:
    """Take someone who has withdrawn out of the order for good."""
    scene = fight.scene
    order.vacate(fight, who, for_good=True)
    if scene.turn == who.id:
        scene.turn = scene.interrupted[-1] if scene.interrupted else None
        scene.interrupted = scene.interrupted[:-1]
    scene.interrupted = _without(scene.interrupted, who.id)
    scene.order = _without(scene.order, who.id)
