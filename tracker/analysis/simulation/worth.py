"""Whether a heal or a tag is worth the turns that it takes from attacking.

Everything is reckoned in average damage, from the sheets as they stand.
"""

from functools import lru_cache
from math import ceil, inf
from statistics import fmean

from tracker.analysis.simulation.cards import Card, turns_for
from tracker.analysis.simulation.repertoire import Playbook, healing_of
from tracker.analysis.simulation.seats import Seat, Side
from tracker.model.sheet import Tag
from tracker.rules.contract.moves import Move

MARGIN = 1.25
"""A heal that only just keeps up with the enemy drags the fight out, and gives their lucky blows time."""


def _cards(side: Side) -> tuple[Card, ...]:
    return tuple([seat.card for seat in side.seats if not seat.is_out])


def _dealt(playbook: Playbook, attackers: tuple[Card, ...], target: Card) -> float:
    """In a round, if they all attack that one."""
    return sum([playbook[card].a_round[target.stance] for card in attackers])


def is_worth_healing(seat: Seat, move: Move, friend: Seat, track: int) -> bool:
    """A turn of it must match the healer's attack, and their share of what the enemy deals meanwhile."""
    enemies = _cards(seat.enemies)
    own = seat.repertoire.rate(enemies[0].stance) if enemies else 0
    if not own:
        return True
    healed = min(healing_of(move), friend.card.maxima[track] - friend.left[track]) / turns_for(move)
    threat = _dealt(seat.playbook, enemies, friend.card)
    if friend.is_out:
        # Less will do: they get their turns back, and most of the blow that drops them again is wasted.
        return healed >= min(own, threat / len(enemies))
    return healed >= max(own, MARGIN * threat / seat.side.standing)


@lru_cache(maxsize=4096)
def _balance(playbook: Playbook, card: Card, side_size: int, opponents: tuple[Card, ...]) -> float:
    """What someone deals in a round, less their share of what their side takes."""
    a_round = playbook[card].a_round
    dealt = fmean([a_round[opponent.stance] for opponent in opponents])
    ticks = sum([amounts.mean() * (-1 if is_damage else 1) for is_damage, amounts in card.ticks])
    return dealt + ticks - _dealt(playbook, opponents, card) / side_size


def is_worth_tagging(seat: Seat, move: Move, tag: Tag, bearer: Seat) -> bool:
    """Over the rounds that it should last, it must be worth more than the attacks that it replaces."""
    playbook, enemies, turns = seat.playbook, _cards(seat.enemies), turns_for(move)
    own = seat.repertoire.rate(enemies[0].stance) if enemies else 0
    if not own:
        return True
    friends = _cards(seat.side)
    to_deal = sum([enemy.left[0] for enemy in seat.enemies.in_play()]) + own * turns
    rounds_left = ceil(to_deal / (_dealt(playbook, friends, enemies[0]) or own)) - turns
    if rounds_left <= 0:
        return False
    setting = bearer.side.standing, enemies if bearer.side is seat.side else friends
    gain = _balance(playbook, bearer.card_with(tag), *setting) - _balance(playbook, bearer.card, *setting)
    if bearer.side is not seat.side:
        strikes, _ = playbook.strikes(seat.card, move, bearer.card.stance)
        gain *= -sum([strike.tag_chance for strike in strikes])
        rounds_left *= (len(enemies) + 1) / (2 * len(enemies))  # Enemies fall one by one.
    return gain * min(tag.round or inf, rounds_left) > own * turns
