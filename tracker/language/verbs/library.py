"""Commands that bring parties and encounters into a fight, and keep them for the next one."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.entries import Entry, Member, Reference, creature_entry, describe_members
from tracker.model.errors import Refusal
from tracker.model.text import find, listing, parse_name, split_number
from tracker.rules import roster
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import character_names
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheet import for_library
from tracker.rules.tracks import refit_all


def from_entry(fight: Fight, entry: Entry, alone: bool = True) -> Combatant:
    """The sheet to add. A character is linked to their entry, so they can be in a fight only once."""
    assert entry.sheet
    if entry.kind != "character" or not alone:
        return entry.sheet
    if _is_present(fight, entry):
        raise Refusal(f"{entry.name} is already in the fight.")
    return replace(entry.sheet, origin=entry.id)


def _is_present(fight: Fight, character: Entry) -> bool:
    players = [who for who in fight.roster if who.side == "pc"]
    return any(
        who.origin == character.id or who.name.casefold() == character.name.casefold() for who in players
    )


def _entry_named(args: Args, kind: str) -> Entry:
    def look_up() -> Entry:
        entries = args.library.entries(kind)
        return entries[find(args.text("name"), [entry.name for entry in entries], kind)]

    entry = args.entry("name", look_up)
    assert entry
    return entry


def _character(args: Args, reference: Reference) -> Entry | None:
    return args.entry(f"character {reference.name}", lambda: args.library.character(reference))


def _add_characters(fight: Fight, args: Args, ask: Ask, characters: tuple[Reference, ...]) -> None:
    """Those who are here already stay as they are, wounds and all."""
    for reference in characters:
        entry = _character(args, reference)
        if entry is None:
            ask.note("{} is no longer in the library", reference.name, tone="reminder")
        elif not _is_present(fight, entry):
            roster.add(fight, ask, from_entry(fight, entry))


def party(fight: Fight, args: Args, ask: Ask) -> None:
    entry = _entry_named(args, "party")
    characters = [_character(args, reference) for reference in entry.characters]
    if all(character and _is_present(fight, character) for character in characters):
        raise Refusal(f"Everyone in {entry.name} is already in the fight.")
    _add_characters(fight, args, ask, entry.characters)


def encounter(fight: Fight, args: Args, ask: Ask) -> None:
    entry, scene = _entry_named(args, "encounter"), fight.scene
    if not scene.round:
        scene.rules, scene.traits = scene.rules | entry.rules, scene.traits | entry.traits
        refit_all(fight)
        if not any(who.side == "pc" for who in fight.roster):
            _add_characters(fight, args, ask, entry.characters)
    joins = max(1, scene.round) + 1 if "later" in args.flags else 0
    for member in entry.members:
        hidden = member.sheet.hidden or "hidden" in args.flags
        roster.add(fight, ask, replace(member.sheet, joins=joins, hidden=hidden), member.count)


def _plain_name(fight: Fight, who: Combatant) -> str:
    stem = split_number(who.name)[0]
    return stem if stem.casefold() in fight.scene.copies and who.side != "pc" else who.name


def _store(args: Args, ask: Ask, entry: Entry) -> Entry:
    """An entry with an id is an update of someone. One without takes its namesake's place."""
    library = args.library
    namesake, stored = library.get(entry.kind, entry.name), library.identified(entry)
    if namesake and not entry.id and library.is_own(namesake) and library.identified(namesake) != stored:
        ask.limit(f"Your library has a different {namesake.name}, which this would replace")
    return args.draft.put(stored)


def _keep_one(fight: Fight, args: Args, ask: Ask, who: Combatant, name: str) -> Entry:
    namesake = args.library.get("character", name)
    id = who.origin if namesake and namesake.id == who.origin else ""
    entry = _store(args, ask, creature_entry(for_library(fight.game, who, name), id))
    if who.side == "pc":
        fight.change(who, origin=entry.id)
    return entry


def _name_to_keep(fight: Fight, args: Args, who: Combatant) -> str:
    own = args.library.by_id(who.origin)
    return own.name if own else _plain_name(fight, who)


def keep(fight: Fight, args: Args, ask: Ask) -> None:
    everyone = [args.one()] if "as" in args.values else args.many()
    by_name = {
        parse_name(args.text("as") or _name_to_keep(fight, args, who)): who for who in reversed(everyone)
    }
    for name, who in by_name.items():
        _keep_one(fight, args, ask, who, name)
        ask.note("{} is in the library as {}", who, name)


def _keep_characters(fight: Fight, args: Args, ask: Ask, again: bool) -> tuple[Reference, ...]:
    references = []
    for who in sorted((who for who in fight.roster if who.side == "pc"), key=lambda who: who.id):
        entry = args.library.by_id(who.origin)
        if again or entry is None:
            entry = _keep_one(fight, args, ask, who, _name_to_keep(fight, args, who))
        references.append(entry.reference)
    return tuple(references)


def keep_party(fight: Fight, args: Args, ask: Ask) -> None:
    name, characters = parse_name(args.text("name")), _keep_characters(fight, args, ask, again=True)
    if not characters:
        raise Refusal("There are no player characters here; add some with the flag pc.")
    _store(args, ask, Entry("party", name, characters=characters))
    ask.say("{}", listing((each.name for each in characters), "and"))
    ask.note("The party {} is in the library", name)


def keep_encounter(fight: Fight, args: Args, ask: Ask) -> None:
    members: list[Member] = []
    for who in sorted((who for who in fight.roster if who.side != "pc"), key=lambda who: who.id):
        sheet = for_library(fight.game, who, _plain_name(fight, who))
        keeps_place = who.side == "event" or not fight.scene.round
        sheet = replace(sheet, hidden=who.hidden, initiative=who.initiative if keeps_place else None)
        if members and members[-1].sheet == sheet:
            members[-1] = Member(sheet, members[-1].count + 1)
        else:
            members.append(Member(sheet))
    if not members:
        raise Refusal("There are no foes here to prepare; add some first.")
    name, characters = parse_name(args.text("name")), _keep_characters(fight, args, ask, again=False)
    rules = {
        rule.key: fight.house_rule(rule.key)
        for rule in fight.game.house_rules
        if fight.house_rule(rule.key) != rule.default
    }
    entry = Entry(
        "encounter",
        name,
        characters=characters,
        members=tuple(members),
        rules=rules,
        traits=fight.scene.traits,
    )
    _store(args, ask, entry)
    ask.say("{}", describe_members(entry.members))
    ask.note("The encounter {} is in the library", name)


def _line_up(args: Args, entry: Entry) -> str:
    return describe_members(entry.members) or ", ".join(character_names(args.library, entry))


def _named(kind: str) -> Param:
    def choices(args: Args) -> list[Pick]:
        own_first = sorted(args.library.entries(kind), key=args.library.is_own, reverse=True)
        return [Pick(entry.name, _line_up(args, entry)) for entry in own_first]

    return Param("name", "name", prompt=f"Which {kind}?", choices=choices, menu="always")


COMMANDS = (
    Command("party", "Add a whole party", party, params=(_named("party"),), key="P", group="Library"),
    Command(
        "encounter",
        "Add a prepared encounter; in mid-fight, as reinforcements",
        encounter,
        params=(_named("encounter"),),
        flags=("later", "hidden"),
        group="Library",
    ),
    Command(
        "keep",
        "Save someone to the library",
        keep,
        params=(Param("who", "who", prompt="Keep whom in the library?"),),
        options=(Param("as"),),
        key="K",
        group="Library",
    ),
    Command(
        "keep-party",
        "Save the player characters as a party",
        keep_party,
        params=(Param("name", "name", prompt="What is the party called?"),),
        group="Library",
    ),
    Command(
        "keep-encounter",
        "Save this line-up as a prepared encounter",
        keep_encounter,
        params=(Param("name", "name", prompt="What is the encounter called?"),),
        group="Library",
    ),
)
