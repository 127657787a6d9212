"""Whether a heal or a tag is worth the turns that it takes from attacking.

Everything is reckoned in average damage, from the sheets as they stand.
"""

from functools import lru_cache
from math import ceil, inf
from statistics import fmean

from tracker.analysis.simulation.distribution import mean_amount
from tracker.analysis.simulation.fighters import Fighter, Team
from tracker.analysis.simulation.shared_sheets import SharedSheet, turns_for
from tracker.model.sheet import Tag
from tracker.rules.contract.tactics import Move
from tracker.rules.rolls import roll_of

MARGIN = 1.25
"""A heal that only just keeps up with the enemy drags the fight out, and gives their lucky blows time."""


def _sheets(team: Team) -> tuple[SharedSheet, ...]:
    return tuple([who.sheet for who in team.fighters if not who.is_out])


def _dealt(attackers: tuple[SharedSheet, ...], target: SharedSheet) -> float:
    """In a round, if they all attack that one."""
    return sum([sheet.a_round(target.combat) for sheet in attackers])


def is_worth_healing(who: Fighter, move: Move, friend: Fighter, track: int) -> bool:
    """A turn of it must match the healer's attack, and their share of what the enemy deals meanwhile."""
    enemies = _sheets(who.enemies)
    own = who.sheet.rate(enemies[0].combat) if enemies else 0
    if not own:
        return True
    healed = min(mean_amount(move.healing), friend.sheet.maxima[track] - friend.left[track]) / turns_for(move)
    threat = _dealt(enemies, friend.sheet)
    if friend.is_out:
        # Less will do: they get their turns back, and most of the blow that drops them again is wasted.
        return healed >= min(own, threat / len(enemies))
    return healed >= max(own, MARGIN * threat / len(who.team.standing))


@lru_cache(maxsize=4096)
def _balance(sheet: SharedSheet, side_size: int, opponents: tuple[SharedSheet, ...]) -> float:
    """What someone deals in a round, less their share of what their side takes."""
    dealt = fmean([sheet.a_round(opponent.combat) for opponent in opponents])
    healed = sum([mean_amount(roll_of(tag.name, tag.heal)) for tag in sheet.who.tags if tag.heal])
    harmed = sum([mean_amount(roll_of(tag.name, tag.damage)) for tag in sheet.who.tags if tag.damage])
    return dealt + healed - harmed - _dealt(opponents, sheet) / side_size


def is_worth_tagging(who: Fighter, move: Move, tag: Tag, bearer: Fighter) -> bool:
    """Over the rounds that it should last, it must be worth more than the attacks that it replaces."""
    enemies, turns = _sheets(who.enemies), turns_for(move)
    own = who.sheet.rate(enemies[0].combat) if enemies else 0
    if not own:
        return True
    friends = _sheets(who.team)
    to_deal = sum([enemy.left[0] for enemy in who.enemies.in_play()]) + own * turns
    rounds_left = ceil(to_deal / (_dealt(friends, enemies[0]) or own)) - turns
    if rounds_left <= 0:
        return False
    setting = len(bearer.team.standing), enemies if bearer.team is who.team else friends
    gain = _balance(bearer.sheet_with(tag), *setting) - _balance(bearer.sheet, *setting)
    if bearer.team is not who.team:
        strikes = who.sheet.strikes(move, bearer.sheet.combat)
        gain *= -sum([strike.tag_chance for strike in strikes])
        rounds_left *= (len(enemies) + 1) / (2 * len(enemies))  # Enemies fall one by one.
    return gain * min(tag.round or inf, rounds_left) > own * turns
