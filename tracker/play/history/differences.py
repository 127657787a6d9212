"""How two states of a fight differ, in words for the GM."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.library.entries import Entry
from tracker.model.log import LogLine
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import for_library
from tracker.rules.sheets.links import as_a_copy
from tracker.timeline.wording import party_changes, sheet_changes


def _states(who: Combatant) -> set[str]:
    states = {tag.name for tag in who.tags}
    states |= {
        word for word, holds in (("down", who.down), ("away", who.away), ("hidden", who.hidden)) if holds
    }
    return states | {f"with {track.temp} temporary {key}" for key, track in who.tracks.items() if track.temp}


def _changes(game: Rules, was: Combatant, who: Combatant) -> list[str]:
    sheets = [for_library(game, replace(as_a_copy(each.sheet), tags=()), hurt=True) for each in (was, who)]
    words = sheet_changes(game, *sheets)
    words += [f"no longer {state}" for state in sorted(_states(was) - _states(who))]
    words += [f"now {state}" for state in sorted(_states(who) - _states(was))]
    old, new = ([replace(item, id="", links={}) for item in each.items] for each in (was, who))
    if not words:
        names = [item.name for item in (*old, *new) if (item in old) != (item in new)]
        words += [f"{name} differs" for name in dict.fromkeys(names)]
    return words


def _moment(fight: Fight) -> str:
    if fight.scene.ended:
        return "ended"
    return f"{fight.current.name} in round {fight.scene.round}" if fight.current else "nobody's"


def differences(old: Fight, new: Fight) -> list[LogLine]:
    lines = []
    for id in dict.fromkeys((*new.scene.order, *old.scene.order)):
        was, who = old.combatants.get(id), new.combatants.get(id)
        if was and id not in new.scene.order:
            lines.append(LogLine(was.name, "is not in the fight", who=(id,)))
        elif who and id not in old.scene.order:
            lines.append(LogLine(who.name, "is in the fight", who=(id,)))
        elif was and who and was != who and (words := _changes(new.game, was, who)):
            lines.append(LogLine(who.name, " · ".join(words), who=(id,)))
    game = new.game
    parties = [Entry("party", "", rules=each.house_rules, purse=each.scene.purse) for each in (old, new)]
    if words := party_changes(game, *parties):
        lines.append(LogLine("The table", " · ".join(words)))
    if _moment(old) != _moment(new):
        lines.append(LogLine("The turn", f"{_moment(old)} → {_moment(new)}"))
    return lines
