"""How a party's characters stand between fights: each one's level, money and pools."""

from tracker import games
from tracker.model.fields import REFILL
from tracker.model.sheet import Sheet
from tracker.rules.fight import Fight
from tracker.rules.sheets.money import money_name, money_of
from tracker.rules.sheets.pools import pools_on


def figures(fight: Fight, who: Sheet) -> dict[str, int]:
    """Those that every character has, by heading."""
    game = games.of(fight)
    rank = game.display.rank
    found = {game.field_names[rank].label: who.stats.get(rank, 0)} if rank else {}
    return found | {money_name(fight).capitalize(): money_of(fight, who)}


def _held(who: Sheet, key: str) -> str:
    """Out of what a rest brings it back to, if anything."""
    return "/".join(f"{who.stats[each]:,}" for each in (key, key + REFILL) if each in who.stats)


def pools_in_words(fight: Fight, who: Sheet) -> str:
    game = games.of(fight)
    pools = [field for field in pools_on(game, who) if field.key != game.display.rank]
    return ", ".join(f"{field.label} {_held(who, field.key)}" for field in pools)


def in_a_line(fight: Fight, who: Sheet) -> str:
    parts = [f"{heading} {figure:,}" for heading, figure in figures(fight, who).items()]
    return ", ".join(filter(None, [*parts, pools_in_words(fight, who)]))
