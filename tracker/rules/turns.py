"""What the GM does with turns: starting, passing, delaying, holding and interrupting."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Tag
from tracker.rules import order, tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import extra_turns
from tracker.rules.fight import Fight
from tracker.rules.played_turns import PlayedTurns
from tracker.rules.tracks import fallen_word
from tracker.rules.turn_loop import anyone_can_act, can_act, without


def start(fight: Fight, ask: Ask) -> None:
    order.roll_initiative(fight, ask, fight.roster)
    order.sort(fight)
    _require_someone(fight)
    turns = PlayedTurns(fight, ask)
    turns.new_round()
    turns.pass_turn()


def next_turn(fight: Fight, ask: Ask) -> None:
    _require_someone(fight)
    PlayedTurns(fight, ask).end_turn()


def _require_someone(fight: Fight) -> None:
    if not anyone_can_act(fight.scene, fight.combatants):
        if fight.scene.order:
            raise Refusal("Everyone is down or gone; heal someone, add someone, or end the fight.")
        raise Refusal("Nobody is in the fight; add someone first.")


def _places_to_come(fight: Fight) -> Iterator[tuple[int, int]]:
    """Whose each is, and its round, to the end of the next round."""
    scene = fight.scene
    for id in (*reversed(scene.interrupted), *scene.order[scene.next_index() :]):
        yield id, scene.round
    for id in scene.order:
        yield id, scene.round + 1


def upcoming(fight: Fight, visible_only: bool = False) -> tuple[Combatant, int] | None:
    """Who acts after the present turn, and in which round."""
    scene = fight.scene
    if scene.turn is None:
        return None
    turns = PlayedTurns(fight, Ask()) if fight.ids_of(extra_turns.are_had_by) else None
    for id, round in _places_to_come(fight):
        who = fight.combatants[id]
        if turns and not scene.interrupted:
            boss = turns.owed_a_turn(scene.order.index(id) if round == scene.round else len(scene.order))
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
        to_come = fight.roster[scene.next_index() :]
        after = next((other for other in to_come if can_act(other, scene.round) and other is not who), None)
    if after is None or after.id == who.id or not scene.is_to_come(after.id):
        raise Refusal(f"{who.name} can only delay until after someone still to act this round; try hold.")
    order.move(fight, ask, who, after, after=True)
    fight.change(who, joins=0)
    scene.delayed += (who.id,)
    ask.note("{} delays until after {}", who, after)
    PlayedTurns(fight, ask).pass_turn()


def hold(fight: Fight, ask: Ask, who: Combatant) -> None:
    """The present combatant keeps their action, to interrupt with before their next turn."""
    fight.scene.holding += (who.id,)
    ask.note("{} holds an action", who, public=True)
    turns = PlayedTurns(fight, ask)
    turns.leave(who.id)
    turns.pass_turn()


def surprise(fight: Fight, ask: Ask, everyone: list[Combatant], tag: Tag) -> None:
    """They lose a turn, or as many as the tag lasts. If their first has just begun, that is the one."""
    scene, tag = fight.scene, replace(tag, skip=True, defenceless=True)
    everyone = [who for who in everyone if not tags.shrugs_off(ask, who, tag)]
    is_own_turn = not (scene.interrupted or scene.ended) and scene.resume is None
    first = next(
        (
            who
            for who in everyone
            if is_own_turn and who.id == scene.turn and scene.round == max(1, who.joins)
        ),
        None,
    )
    for who in everyone:
        own = replace(tag, ends="this-end" if who is first else "end", anchor=who.id)
        tags.apply(fight, ask, who, tag if tag.ends else own)
    if first:
        ask.note("{} loses the turn: {}", first, tag.name, tone="reminder", public=not tag.secret)
        next_turn(fight, ask)


def interrupt(fight: Fight, ask: Ask, current: Combatant, who: Combatant) -> None:
    scene = fight.scene
    if who.id == current.id or who.id in scene.interrupted:
        raise Refusal(f"{who.name} is already taking a turn; choose someone else.")
    if who.down or who.away:
        raise Refusal(f"{who.name} is {fallen_word(who) if who.down else 'away'} and cannot interrupt.")
    scene.holding = without(scene.holding, who.id)
    scene.interrupted += (current.id,)
    scene.turn = who.id
    ask.note("{} interrupts {}", who, current, tone="turn", public=True)
