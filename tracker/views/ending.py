"""What each character, and their party, takes out of a fight that has ended."""

from typing import NamedTuple

from tracker.library.campaign.lines import ResultLine, lines_of, party_lines
from tracker.library.campaign.parties import party_here
from tracker.library.campaign.remarks import as_met, without_a_party
from tracker.library.campaign.results import as_last_kept, characters
from tracker.model.combatant import Combatant
from tracker.model.scene import PartyHere
from tracker.model.sheet import THING, Sheet
from tracker.model.value_paths import ValuePath
from tracker.play.gate import Gate
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.timeline.applying import item_at
from tracker.timeline.wording import displaced, label


class Parting(NamedTuple):
    name: str
    who: Combatant | None
    """None for the party."""
    lines: list[ResultLine]
    remark: str = ""
    """How they stand with the library, where that is not just what the lines say."""
    sheet: Sheet | None = None
    """As the library has them now."""
    displaced: dict[ValuePath, str] = {}
    """For a line that replaces a change made elsewhere, what that change was."""
    needs_a_party: bool = False


def _figures_now(fight: Fight, here: Sheet, now: Sheet) -> str:
    """Those that are not as this fight left them."""
    figures = []
    for key, track in now.tracks.items():
        if (left := here.tracks.get(key)) and (left.now, left.max) != (track.now, track.max):
            figures.append(f"{label(fight.game, ValuePath('lost', key), here, now)} {track.now}/{track.max}")
    for thing in here.owned(THING):
        same = item_at(now, ValuePath("item", THING, thing.key))
        if (count := same.stats["count"] if same else 0) != thing.stats["count"]:
            figures.append(f"{thing.name} {count:,}")
    return f"now has {', '.join(figures)}, counting rest and other fights" if figures else ""


def _parting(opened: Gate, who: Combatant, party: PartyHere | None) -> Parting:
    fight, entry = opened.fight, opened.library.by_id(who.origin)
    lines = lines_of(fight, who, party)
    if entry is None or entry.sheet is None or who.base is None:
        return Parting(who.name, who, lines, "is no longer in the library, so nothing carries over")
    met, changes = as_met(opened.library, opened.state.id, who)
    if who.is_new and opened.library.was_made_in(who.origin, opened.state.id):
        standing = "joins the library" + ("" if entry.name == who.name else f" as {entry.name}")
    else:
        standing = "" if entry.name == who.name else f"is {entry.name} in the library"
    remark = "; ".join(filter(None, (standing, _figures_now(fight, present_sheet(fight, who), entry.sheet))))
    replaced = displaced(fight.game, as_last_kept(who, who.base), met, changes) if met and changes else {}
    return Parting(who.name, who, lines, remark, entry.sheet, replaced)


def partings(opened: Gate) -> list[Parting]:
    fight, everyone = opened.fight, sorted(characters(opened.fight), key=lambda who: who.id)
    if not everyone:
        return []
    party, alone = party_here(opened.library.refresh(), fight), without_a_party(opened.library, fight)
    found = [_parting(opened, who, party)._replace(needs_a_party=who in alone) for who in everyone]
    if party:
        found.append(Parting(party.name, None, party_lines(fight, party)))
    return [each for each in found if each.lines or (each.who and each.who.id in fight.scene.order)]
