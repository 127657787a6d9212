"""What each character takes out of a fight that has ended."""

from typing import NamedTuple

from tracker.library.campaign.lines import Taken, lines_of
from tracker.library.campaign.shares import share_of
from tracker.library.campaign.takings import characters, due
from tracker.library.campaign.wording import displaced, label
from tracker.model.combatant import Combatant
from tracker.model.library.episodes import Share
from tracker.model.places import Place
from tracker.play.gate import Gate
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.fight import Fight
from tracker.rules.sheets.things import THING, count_of


class Parting(NamedTuple):
    who: Combatant
    remark: str
    """How they stand with the library, where that is not just what the lines say."""
    lines: list[Taken]
    displaced: dict[Place, str]
    """For a line that replaces a change made elsewhere, what that change was."""


def _remark(library: Catalogue, fight: Fight, who: Combatant, share: Share) -> str:
    entry, takings = library.by_id(who.origin), due(fight, who)
    if entry is None or entry.sheet is None:
        return "is no longer in the library, so nothing carries over"
    words = []
    if entry.name != who.name:
        words.append(
            f"joins the library as {entry.name}" if share.joined else f"is {entry.name} in the library"
        )
    elif share.joined:
        words.append("joins the library; add them to a party on its screen")
    figures = []
    for key, track in entry.sheet.tracks.items():
        here = takings.after.tracks.get(key) if takings else None
        if here and (here.now, here.max) != (track.now, track.max):
            figures.append(f"{label(fight.game, Place('lost', key), who, who)} {track.now}/{track.max}")
    for thing in takings.after.owned(THING) if takings else ():
        if (count := count_of(entry.sheet, thing.name)) != thing.stats["count"]:
            figures.append(f"{thing.name} {count:,}")
    if figures:
        words.append(f"now has {', '.join(figures)}, counting rest and other fights")
    return "; ".join(words)


def partings(opened: Gate) -> list[Parting]:
    fight, library, found = opened.fight, opened.library, []
    everyone = sorted(characters(fight), key=lambda who: who.id)
    if everyone:
        library.refresh()
    for who in everyone:
        share, lines = share_of(library, opened.state.id, fight, who), lines_of(fight, who)
        replaced = {
            each.place.subject: displaced(fight.game, who.base or who, each) for each in share.overwrites
        }
        if lines or who.id in fight.scene.order:
            found.append(Parting(who, _remark(library, fight, who, share), lines, replaced))
    return found
