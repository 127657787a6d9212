"""Commands that say what goes from a fight into the library."""

from tracker.library.campaign import sheet_values
from tracker.library.campaign.following import enlisted
from tracker.library.campaign.lines import lines_of
from tracker.library.campaign.shares import without_this_fight
from tracker.library.campaign.takings import between, present_sheet, sheet_with_gains
from tracker.library.campaign.wording import is_private, sheet_changes
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Member, Reference, creature_entry, describe_members
from tracker.model.text import listing, parse_name, split_number
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import as_set_up, to_keep


def _plain_name(fight: Fight, who: Combatant) -> str:
    stem = split_number(who.name)[0]
    return stem if stem.casefold() in fight.scene.copies and who.side != "pc" else who.name


def _store(args: Args, ask: Ask, entry: Entry, may_replace: bool = False) -> Entry:
    library = args.library
    namesake, stored = library.get(entry.kind, entry.name), library.identified(entry)
    if namesake and not may_replace and library.is_own(namesake) and library.identified(namesake) != stored:
        ask.limit(f"Your library has a different {namesake.name}, which this would replace")
    return args.draft.put(stored)


def _update(fight: Fight, args: Args, ask: Ask, who: Combatant) -> None:
    """Send this fight's changes now. Only `force` sets back what has changed elsewhere."""
    game, sheet = fight.game, sheet_with_gains(fight, who)
    elsewhere = without_this_fight(args.library, args.draft.fight_id, fight, who)
    if who.base and elsewhere and (news := sheet_changes(game, who.base, elsewhere)):
        ours = between(game, who.base, sheet, who).overwrites
        theirs = sheet_values.differing(game, who.base, elsewhere)
        clashes = any(
            place in ours and ours[place] != sheet_values.held(game, elsewhere, place) for place in theirs
        )
        if clashes or "force" in args.flags:
            ask.limit(f"This would set back what the library has for {who.name}: {listing(news, 'and', 4)}")
            fight.change(who, base=elsewhere, gains=())
    fight.change(who, kept=sheet_with_gains(fight, fight.latest(who)))


def _keep_character(fight: Fight, args: Args, ask: Ask, who: Combatant) -> Reference:
    library = args.library
    if not (who.base and library.by_id(who.origin)):
        if library.get("character", who.name) or (who.origin and not who.is_new):
            entry = _store(args, ask, creature_entry(present_sheet(fight, who)))
            fight.change(who, origin=entry.id, base=entry.sheet, kept=None, is_new=False, gains=())
            return entry.reference
        if not who.origin:
            who = enlisted(fight, library, who)
    _update(fight, args, ask, who)
    return Reference(who.name, who.origin)


def keep(fight: Fight, args: Args, ask: Ask) -> None:
    everyone = [args.one()] if "as" in args.values else args.many()
    by_name = {parse_name(args.text("as") or _plain_name(fight, who)): who for who in reversed(everyone)}
    for name, who in by_name.items():
        if (who.side == "pc" or who.base) and name == who.name:
            _keep_character(fight, args, ask, who)
        else:
            entry = _store(args, ask, creature_entry(to_keep(fight, who, name)))
            if who.side == "pc" and (who.is_new or not who.origin) and not who.kept:
                fight.change(who, origin=entry.id, base=present_sheet(fight, who), is_new=False, gains=())
        ask.note("{} is in the library as {}", who, name)


def _players(fight: Fight) -> list[Combatant]:
    return sorted((who for who in fight.roster if who.side == "pc"), key=lambda who: who.id)


def keep_party(fight: Fight, args: Args, ask: Ask) -> None:
    name = parse_name(args.text("name"))
    characters = tuple(_keep_character(fight, args, ask, who) for who in _players(fight))
    if not characters:
        raise Refusal("There are no player characters here; add some with the flag pc.")
    old, ids = args.library.get("party", name), tuple(each.id for each in characters)
    only_grows = old is not None and all(each.id in ids for each in everyone_in(args.library, old))
    entry = _store(args, ask, Entry("party", name, characters=characters), may_replace=only_grows)
    fight.scene.parties = fight.scene.parties | {entry.id: ids}
    ask.say("{}", listing((each.name for each in characters), "and"))
    ask.note("The party {} is in the library", name)


def _for_whom(fight: Fight, args: Args, ask: Ask) -> tuple[list[Reference], list[Reference]]:
    """The parties that are here whole, and the characters who are in none of them."""
    library, others = args.library, {}
    for who in _players(fight):
        entry = library.by_id(who.origin)
        reference = entry.reference if entry else _keep_character(fight, args, ask, who)
        others[reference.id] = reference
    parties = []
    for party in sorted(
        library.entries("party"), key=lambda each: (each.id not in fight.scene.parties, -len(each.characters))
    ):
        ids = {each.id for each in everyone_in(library, party)}
        if ids and ids <= others.keys():
            parties.append(party.reference)
            others = {id: reference for id, reference in others.items() if id not in ids}
    return parties, list(others.values())


def _members(fight: Fight) -> list[Member]:
    members: list[Member] = []
    for who in sorted(
        (who for who in fight.roster if who.side != "pc" and not who.is_summoned), key=lambda who: who.id
    ):
        sheet = as_set_up(fight, who, _plain_name(fight, who))
        if members and members[-1].sheet == sheet:
            members[-1] = Member(sheet, members[-1].count + 1)
        else:
            members.append(Member(sheet))
    return members


def keep_encounter(fight: Fight, args: Args, ask: Ask) -> None:
    name, members = parse_name(args.text("name")), tuple(_members(fight))
    if not members:
        raise Refusal("There are no foes here to prepare; add some first.")
    parties, characters = _for_whom(fight, args, ask)
    usual = Fight.new(fight.game).scene.rules
    entry = Entry(
        "encounter",
        name,
        characters=tuple(characters),
        parties=tuple(parties),
        members=members,
        rules={key: value for key, value in fight.scene.rules.items() if value != usual.get(key)},
        traits=fight.scene.traits,
        reminders=fight.scene.reminders,
    )
    _store(args, ask, entry)
    ask.say("{}", describe_members(members))
    ask.note("The encounter {} is in the library", name)


def leave(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    lines = {line.label: line for line in lines_of(fight, who)}
    if not lines:
        raise Refusal(f"{who.name} has nothing to take out of this fight.")
    line = lines[args.named("what", list(lines), "change")]
    others = tuple(subject for subject in who.left_behind if subject != line.subject)
    fight.change(who, left_behind=others if line.is_left else (*others, line.subject))
    ask.say("{}", line.text)
    template = "{} takes {} along after all" if line.is_left else "{} leaves {} behind"
    ask.note(template, who, line.label, private=is_private(line.subject))


COMMANDS = (
    Command(
        "keep",
        "Save someone to the library",
        keep,
        params=(Param("who", "who", prompt="Keep whom in the library?"),),
        options=(Param("as"),),
        key="K",
        group="Library",
        needs_fight=True,
    ),
    Command(
        "keep-party",
        "Save the player characters as a party",
        keep_party,
        params=(Param("name", "name", prompt="What is the party called?"),),
        group="Library",
        needs_fight=True,
    ),
    Command(
        "keep-encounter",
        "Save this line-up as a prepared encounter",
        keep_encounter,
        params=(Param("name", "name", prompt="What is the encounter called?"),),
        group="Library",
        needs_fight=True,
    ),
    Command(
        "leave",
        "Leave a change in this fight, or take it along after all",
        leave,
        params=(
            Param("who", "one", prompt="Whose change?"),
            Param(
                "what",
                prompt="Which?",
                choices=lambda args: [
                    Pick(line.label, line.text) for line in lines_of(args.fight, args.one())
                ],
                menu="always",
            ),
        ),
        group="Library",
        needs_fight=True,
    ),
)
