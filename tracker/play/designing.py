"""The foes that the designer tries against the party of an open fight, and the encounters that result."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.analysis.simulation.job import PARTY, USUAL, Manner, summonable
from tracker.analysis.simulation.trials import LineUp, Trials
from tracker.model.action import Action, Meaning
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Member
from tracker.model.sheet import Sheet
from tracker.model.text import quote, split_number
from tracker.play.gate import Gate
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.commands.catalogue import living_in
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import as_set_up, copy_to_keep
from tracker.rules.sheets.table_fields import is_dead


def _kind(who: Combatant) -> str:
    return split_number(who.name)[0]


def _foes_in(fight: Fight) -> list[Combatant]:
    return [who for who in fight.roster if who.side == "foe" and not who.is_summoned]


def foes_here(fight: Fight) -> Counter[str]:
    return Counter(map(_kind, _foes_in(fight)))


def foes_at_hand(opened: Gate) -> dict[str, Sheet]:
    """A fresh sheet for each kind of foe in the fight, and then the library's."""
    fight, found = opened.fight, {}
    for who in _foes_in(fight):
        if _kind(who) not in found:
            found[_kind(who)] = copy_to_keep(fight, who, _kind(who))
    for entry in opened.library.refresh().entries("foe"):
        if entry.sheet and entry.sheet.side == "foe":
            found.setdefault(entry.name, entry.sheet)
    return found


def _afresh(fight: Fight, everyone: Iterable[Combatant]) -> Fight:
    """They keep their wounds, for a fight that has yet to start."""
    fresh = Fight.new(fight.game)
    fresh.scene.rules, fresh.scene.traits = fight.house_rules, fight.scene.traits
    fresh.scene.conditions = fight.scene.conditions
    for who in everyone:
        set_up = as_set_up(fight, who, who.name)
        sheet = set_up.sheet
        wounds = {
            key: replace(track, lost=who.tracks.get(key, track).lost) for key, track in sheet.tracks.items()
        }
        roster.add(
            fresh,
            Lenient(),
            replace(set_up, sheet=replace(sheet, tracks=wounds), initiative=None),
            group=who.group,
        )
    return fresh


def trials_of(opened: Gate, seed: int, manner: Manner = USUAL, instead_of: str = "") -> Trials:
    """For line-ups against the party. With `instead_of`, the fight's foes stay, but for that kind."""
    fight, foes = opened.fight, foes_at_hand(opened)
    present = [who for who in fight.roster if who.tracks and not who.away and not who.is_summoned]
    present = [who for who in present if not is_dead(who.sheet)]
    party = [who for who in present if who.side in PARTY]
    if not party:
        raise Refusal("There is no party to design for; add a pc or an ally first.")
    others = [who for who in present if who.side == "foe" and fight.is_standing(who)] if instead_of else []
    start = _afresh(fight, [*party, *(who for who in others if _kind(who) != instead_of)])
    creatures = summonable(opened.library, [*(who.sheet for who in present), *foes.values()])
    trials = Trials(start, foes, creatures, manner, seed)
    if not trials.room:
        raise Refusal("This fight is full, so there is no room for more foes.")
    return trials


def encounter_of(trials: Trials, line_up: LineUp, name: str, with_allies: bool = True) -> Entry:
    """The line-up as a prepared encounter that is for nobody yet."""
    start = trials.start
    allies = [who for who in start.roster if who.side == "ally" and with_allies]
    members = [Member(as_set_up(start, who, who.name)) for who in allies]
    members += [Member(Combatant(trials.foes[kind]), count) for kind, count in line_up]
    usual = start.game.usual.rules
    rules = {key: value for key, value in start.scene.rules.items() if value != usual[key]}
    return Entry("encounter", name, members=tuple(members), rules=rules, traits=start.scene.traits)


def characters_of(opened: Gate) -> list[Entry]:
    """The library's entry for each player character who is here."""
    library, players = opened.library.refresh(), [who for who in opened.fight.roster if who.side == "pc"]
    players = [who for who in players if not (who.away or is_dead(who.sheet))]
    return list(filter(None, (library.by_id(who.origin) for who in players)))


def for_this_party(opened: Gate, encounter: Entry) -> Entry:
    """It names their party, if they are just that, so that whoever joins it later is in it too."""
    characters = characters_of(opened)
    ids = {each.id for each in characters}
    for party in opened.library.entries("party"):
        if ids and ids == {each.id for each in living_in(opened.library, party)}:
            return replace(encounter, parties=(party.reference,))
    return replace(encounter, characters=tuple(each.reference for each in characters))


def bringing_in(encounter: Entry) -> Action:
    """What `encounter` would do with it, whether or not the library has it."""
    meaning = Meaning("encounter", values={"name": encounter.name}, entries={"name": encounter})
    return Action(f"encounter {quote(encounter.name)}", meaning)
