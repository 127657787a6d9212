"""What a character takes out of a fight, a line for each thing that the GM could leave behind."""

from typing import NamedTuple

from tracker.library.campaign.sheet_values import differing, is_minor
from tracker.library.campaign.takings import NOT_CARRIED, present_sheet
from tracker.library.campaign.wording import describe_place, label
from tracker.model.combatant import Combatant
from tracker.model.places import Place
from tracker.rules.fight import Fight


class Taken(NamedTuple):
    subject: Place
    label: str
    """What `leave` calls it. No two of one character's are alike."""
    text: str
    is_left: bool


def lines_of(fight: Fight, who: Combatant) -> list[Taken]:
    if who.base is None:
        return []
    game, before, after = fight.game, who.base, present_sheet(fight, who)
    changed = [place for place in differing(game, before, after) if place != NOT_CARRIED]
    lines: list[Taken] = []
    for subject in dict.fromkeys(place.subject for place in changed if not is_minor(game, place)):
        name = label(game, subject, before, after)
        if any(line.label.casefold() == name.casefold() for line in lines):
            name = f"{name} {subject.key or subject.part}"
        lines.append(
            Taken(subject, name, describe_place(game, subject, before, after), subject in who.left_behind)
        )
    return lines
