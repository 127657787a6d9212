"""Initiative, and who stands where in the order."""

from math import inf

from tracker.model.combatant import Combatant
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.played_turns import PlayedTurns


def rank_of(fight: Fight, who: Combatant) -> tuple[float, int, bool, int]:
    """Higher goes first. Those with no initiative come last, as they were added."""
    if who.initiative is None:
        return -inf, 0, False, -who.id
    modifier = 0 if who.side == "event" else fight.game.initiative_modifier(fight, who)
    return who.initiative, modifier, who.side == "pc", -who.id


def _leaders(fight: Fight) -> dict[int, Combatant]:
    """Each group's first member, whose rank the group shares."""
    return {who.group: who for who in reversed(fight.roster) if who.group}


def new_group(fight: Fight) -> int:
    return 1 + max((who.group for who in fight.roster), default=0)


def roll_initiative(fight: Fight, ask: Ask, everyone: list[Combatant]) -> None:
    """Roll for those who have none, once for each group."""
    shared = {who.group: who.initiative for who in fight.roster if who.group and who.initiative is not None}
    for who in everyone:
        if who.initiative is not None:
            continue
        if who.group in shared:
            fight.change(who, initiative=shared[who.group])
        elif who.side == "event":
            fight.change(who, initiative=0)
        elif roll := fight.game.initiative(fight, who):
            ask.about(who)
            total = ask.roll(roll)
            fight.change(who, initiative=total)
            ask.note("{} rolls {}", who, total)
            if who.group:
                shared[who.group] = total


def sort(fight: Fight) -> None:
    leaders = _leaders(fight)
    ranks = {who.id: rank_of(fight, leaders.get(who.group, who)) for who in fight.roster}
    fight.scene.order = tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))


def _everyone_but(fight: Fight, who: Combatant) -> list[Combatant]:
    return [other for other in fight.roster if other.id != who.id]


def _put_at(fight: Fight, others: list[Combatant], index: int, who: Combatant) -> None:
    scene, ids = fight.scene, [other.id for other in others]
    order = (*ids[:index], who.id, *ids[index:])
    is_moved = order != scene.order and who.id in scene.order
    has_acted = is_moved and not scene.is_to_come(who.id)
    if is_moved:
        PlayedTurns(fight, Ask()).vacate(who.id, for_good=False)
    scene.order = order
    if has_acted and scene.is_to_come(who.id):
        fight.change(who, joins=scene.round + 1)


def insert(fight: Fight, who: Combatant) -> None:
    """Place one combatant by initiative, leaving everyone else as they stand."""
    who = fight.latest(who)
    others = _everyone_but(fight, who)
    _put_at(fight, others, place_among(fight, who, others), who)


def place_among(fight: Fight, who: Combatant, others: list[Combatant]) -> int:
    rank = rank_of(fight, who)
    mates = [i for i, other in enumerate(others) if who.group and other.group == who.group]
    index = mates[-1] + 1 if mates else len(others)
    while not mates and index and _outranks(fight, rank, others[index - 1]):
        index -= 1
    while 0 < index < len(others) and others[index].group and others[index].group == others[index - 1].group:
        index += 1
    return index


def _outranks(fight: Fight, rank: tuple[float, int, bool, int], other: Combatant) -> bool:
    if other.initiative is not None and other.initiative != rank[0]:
        return rank[0] > other.initiative
    return rank > rank_of(fight, other)


def move(fight: Fight, ask: Ask, who: Combatant, beside: Combatant, after: bool) -> None:
    """Put someone next to another by hand. Their initiative follows, so latecomers still sort correctly."""
    others = _everyone_but(fight, who)
    beside = fight.latest(beside)
    index = others.index(beside)
    if after:
        index += 1
    with_neighbours = (*others[:index][-1:], who, *others[index:][:1])
    initiatives = [rank_of(fight, each)[0] for each in with_neighbours]
    fits = initiatives == sorted(initiatives, reverse=True)
    if not fits:
        ask.say("initiative {} → {}", who.initiative, beside.initiative)
    group = who.group if who.group == beside.group else 0
    fight.change(who, initiative=who.initiative if fits else beside.initiative, group=group)
    _put_at(fight, others, index, who)
