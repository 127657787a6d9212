"""What each character takes out of a fight that has ended."""

from typing import NamedTuple

from tracker.library.campaign.lines import Taken, lines_of
from tracker.library.campaign.shares import share_of
from tracker.library.campaign.takings import characters, due
from tracker.library.campaign.wording import displaced, label
from tracker.model.combatant import Combatant, Track
from tracker.model.library.episodes import Share
from tracker.model.places import Place
from tracker.play.gate import Gate
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.fight import Fight
from tracker.rules.sheets.things import THING, count_of


class Parting(NamedTuple):
    who: Combatant
    sheet: Combatant | None
    """As the library has them now."""
    remark: str
    """How they stand with the library, where that is not just what the lines say."""
    lines: list[Taken]
    displaced: dict[Place, str]
    """For a line that replaces a change made elsewhere, what that change was."""


def _joining(library: Catalogue, who: Combatant, name: str, share: Share) -> str:
    if not share.joined:
        return "" if name == who.name else f"is {name} in the library"
    party = library.by_id(share.party)
    words = f"joins the library and {party.name}" if party else "joins the library"
    return words if name == who.name else f"{words} as {name}"


def _figures_now(fight: Fight, who: Combatant, sheet: Combatant, healed: set[Place]) -> str:
    """Those that are not as this fight left them."""
    takings, figures = due(fight, who), []
    if takings is None:
        return ""
    for key, track in sheet.tracks.items():
        here, place = takings.after.tracks.get(key), Place("lost", key)
        if here and (here.now, here.max) != (track.now, track.max) and place not in healed:
            figures.append(f"{label(fight.game, place, who, who)} {track.now}/{track.max}")
    for thing in takings.after.owned(THING):
        if (count := count_of(sheet, thing.name)) != thing.stats["count"]:
            figures.append(f"{thing.name} {count:,}")
    return f"now has {', '.join(figures)}, counting rest and other fights" if figures else ""


def _healed(who: Combatant, sheet: Combatant) -> dict[Place, Track]:
    """The tracks that this fight left short, and that are full again."""
    return {
        Place("lost", key): track
        for key, track in sheet.tracks.items()
        if not track.lost and key in who.tracks and who.tracks[key].lost
    }


def _parting(opened: Gate, who: Combatant) -> Parting:
    fight, library = opened.fight, opened.library
    share, lines = share_of(library, opened.state.id, fight, who), lines_of(fight, who)
    replaced = {each.place.subject: displaced(fight.game, who.base or who, each) for each in share.overwrites}
    entry = library.by_id(who.origin)
    if entry is None or entry.sheet is None:
        return Parting(who, None, "is no longer in the library, so nothing carries over", lines, replaced)
    healed = _healed(who, entry.sheet)
    for index, line in enumerate(lines):
        if not line.is_left and (track := healed.get(line.subject)):
            lines[index] = line._replace(text=f"{line.label} is back to {track.now}/{track.max}")
    told = healed.keys() & {line.subject for line in lines}
    words = _joining(library, who, entry.name, share), _figures_now(fight, who, entry.sheet, told)
    return Parting(who, entry.sheet, "; ".join(filter(None, words)), lines, replaced)


def partings(opened: Gate) -> list[Parting]:
    everyone = sorted(characters(opened.fight), key=lambda who: who.id)
    if everyone:
        opened.library.refresh()
    found = (_parting(opened, who) for who in everyone)
    return [each for each in found if each.lines or each.who.id in opened.fight.scene.order]
