"""What is taken out of a fight, a line for each thing that the GM could leave behind."""

from typing import NamedTuple

from tracker.library.campaign import results
from tracker.model.combatant import Combatant
from tracker.model.scene import PartyHere
from tracker.model.sheet import Sheet
from tracker.model.value_paths import ValuePath
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.timeline.differences import between
from tracker.timeline.wording import describe, describe_party, is_minor, label, subjects_of


class ResultLine(NamedTuple):
    subject: ValuePath
    label: str
    """What `leave` calls it. No two of one character's are alike."""
    text: str
    is_left: bool


def _lines(found: list[tuple[ValuePath, str, str]], left: set[ValuePath]) -> list[ResultLine]:
    lines: dict[str, ResultLine] = {}
    for subject, name, text in found:
        while name.casefold() in lines:
            name = f"{name} {subject.key or subject.part}"
        lines[name.casefold()] = ResultLine(subject, name, text, subject in left)
    return list(lines.values())


def _rest_in_words(fight: Fight, who: Combatant, now: Sheet) -> str:
    hurt = {
        key for each in who.pauses if each.is_rest for key, track in each.sheet.tracks.items() if track.lost
    }
    full = [
        f"{label(fight.game, ValuePath('lost', key), now, now)} is back to {track.now}/{track.max}"
        for key, track in now.tracks.items()
        if key in hurt and not track.lost
    ]
    return f"rests, and {', '.join(full)}" if full else "rests"


def lines_of(fight: Fight, who: Combatant, party: PartyHere | None) -> list[ResultLine]:
    if who.base is None:
        return []
    game, before, after = fight.game, who.base, present_sheet(fight, who)
    changes = [change for change in between(game, before, after) if not is_minor(game, change)]
    found = [
        (subject, label(game, subject, before, after), describe(game, subject, before, after))
        for subject in subjects_of(changes)
    ]
    if any(pause.is_rest for pause in who.pauses):
        found.append((results.REST, "rest", _rest_in_words(fight, who, after)))
    if party and who in results.newcomers(fight, party):
        found.append((results.JOINING, party.name, f"joins {party.name}"))
    return _lines(found, results.left_behind(fight, who))


def party_lines(fight: Fight, party: PartyHere) -> list[ResultLine]:
    game, (before, after) = fight.game, results.party_before_and_after(fight, party)
    found = []
    for subject in subjects_of(results.party_results(fight, party)):
        is_thing = subject.part == "item"
        name = label(game, subject, before.purse, after.purse) if is_thing else subject.key or "note"
        found.append((subject, name, describe_party(game, subject, before, after)))
    return _lines(found, set(fight.scene.left_behind))
