"""A track whose maximum is rolled for each creature. Until it is, the middle of the dice stands in.

One that is written as a stat block prints it, `7 (2d6)`, keeps that number unless the table chooses to roll.
"""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.amounts import has_dice
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.sheet import Sheet, Track
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.tag_stats import spared

_DICE = fields.dice("dice", "Dice")
_PRINTED = re.compile(r"\s*([0-9]{1,6})\s*\(([^()]*)\)\s*")
PRINTED_HEALTH = fields.choice(
    "hit-dice", "A maximum such as 7 (2d6)", ("average", "rolled"), "average", "keep the 7, or roll for each"
)


def dice_in(text: str) -> str:
    printed = _PRINTED.fullmatch(text)
    return printed[2] if printed else text


def is_rolled(text: str) -> bool:
    return has_dice("".join(dice_in(text).split()))


def _as_maximum(total: int) -> int:
    return max(1, min(MAX_NUMBER, total))


def with_dice(track: Track, text: str) -> Track:
    dice = str(_DICE.parse(dice_in(text)))
    if "!" in dice:
        raise Refusal("Exploding dice have no middle, so they cannot give a maximum.")
    if printed := _PRINTED.fullmatch(text):
        most = _as_maximum(int(printed[1]))
        return replace(track, max=most, fixed=True, dice=f"{most} ({dice})")
    roll = roll_of("", dice)
    return replace(track, max=_as_maximum(sum(roll.span()) // 2 + roll.bonus), fixed=True, dice=dice)


def unrolled(sheet: Sheet) -> Sheet:
    """As the library holds it. A player character is one person, who keeps the maximum that they have."""
    for key, track in sheet.tracks.items():
        if track.dice:
            kept = replace(track, dice="") if sheet.side == "pc" else with_dice(track, track.dice)
            sheet = replace(sheet, tracks=sheet.tracks | {key: kept})
    return sheet


def roll_maxima(fight: Fight, ask: Ask, everyone: Iterable[Combatant], but: Iterable[str] = ()) -> None:
    """`but` holds the keys of tracks to leave as they are."""
    for who in everyone:
        for key, track in who.tracks.items():
            is_kept = _PRINTED.fullmatch(track.dice) and fight.house_rule(PRINTED_HEALTH.key) == "average"
            if track.dice and key not in but and not is_kept:
                spec = fight.game.tracks.get(key)
                label = spec.label if spec else key.replace(".", " ")
                ask.about(who)
                most = _as_maximum(ask.roll(roll_of(label, dice_in(track.dice))))
                rolled = replace(track, max=most, dice="" if who.side == "pc" else track.dice)
                tracks = fight.latest(who).tracks | {key: spared(fight.game, key, rolled, track)}
                ask.note("{} has {} {}", fight.change_sheet(who, tracks=tracks), most, label)
