"""Commands that say what goes from a fight into the library, and what is left behind."""

from msgspec.structs import replace

from tracker.library.campaign.following import elsewhere, enlisted, starting_afresh, with_base
from tracker.library.campaign.lines import ResultLine, lines_of, party_lines
from tracker.library.campaign.parties import party_here, tie
from tracker.library.campaign.results import paused, progress
from tracker.model.combatant import Combatant, Pause
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Member, Reference, creature_entry, describe_members
from tracker.model.sheet import GEAR
from tracker.model.text import listing, matches, parse_name, slip_for, split_number
from tracker.model.value_paths import ValuePath
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import entry_named, everyone_in
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import as_set_up, copy_to_keep, present_sheet
from tracker.timeline.differences import between
from tracker.timeline.wording import displaced, is_private, sheet_changes


def _plain_name(fight: Fight, who: Combatant) -> str:
    stem = split_number(who.name)[0]
    return stem if stem.casefold() in fight.scene.copies and who.side != "pc" else who.name


def _store(args: Args, ask: Ask, entry: Entry, may_replace: bool = False) -> Entry:
    library = args.library

    def free_id() -> str:
        namesake, stored = library.get(entry.kind, entry.name), library.identified(entry, args.stamp)
        if may_replace or namesake is None:
            return stored.id
        if library.is_own(namesake) and library.identified(namesake) != stored:
            ask.limit(f"Your library has a different {namesake.name}, which this would replace")
        return stored.id

    return args.draft.put(library.identified(replace(entry, id=args.fact(entry.key, free_id)), args.stamp))


def _name_in_library(args: Args, who: Combatant) -> str:
    return args.fact(
        f"name {who.id}", lambda: entry.name if (entry := args.library.by_id(who.origin)) else ""
    )


def _update(fight: Fight, args: Args, ask: Ask, who: Combatant) -> None:
    """Send this fight's changes now. Only `force` sets back what has changed elsewhere."""

    def look_up() -> Entry | None:
        sheet = elsewhere(args.library, args.draft.fight_id, fight).get(who.id)
        return creature_entry(sheet) if sheet and sheet != who.base else None

    game, base, entry = fight.game, who.base, args.entry(f"elsewhere {who.id}", look_up)
    if base and entry and entry.sheet and (news := sheet_changes(game, base, entry.sheet)):
        ours = tuple(between(game, base, present_sheet(fight, who), dict(who.gains)))
        if "force" in args.flags or displaced(game, base, entry.sheet, ours):
            ask.limit(f"This would set back what the library has for {who.name}: {listing(news, 'and', 4)}")
            last_word = (Pause(entry.sheet, opens=args.stamp),) if fight.scene.ended else ()
            who = fight.put(replace(with_base(who, entry.sheet), gains=(), pauses=last_word))
    if not fight.scene.ended:
        who = paused(fight, who, closes=args.stamp)
    fight.change(who, kept=progress(fight, who))


def _store_as_them(fight: Fight, args: Args, ask: Ask, who: Combatant, name: str) -> Entry:
    """They become the library's character of that name."""
    entry = creature_entry(replace(present_sheet(fight, who), name=name))
    id = args.fact(f"as {who.id}", lambda: args.library.identified(entry).id)
    linked = starting_afresh(fight, who, id, args.stamp)
    if fight.scene.ended:
        paused(fight, linked, opens=args.stamp)
    return _store(args, ask, creature_entry(replace(present_sheet(fight, linked), name=name), id))


def _keep_character(fight: Fight, args: Args, ask: Ask, who: Combatant) -> Reference:
    if not (who.base and _name_in_library(args, who)):
        namesake = args.fact(
            f"namesake {who.id}",
            lambda: entry.id if (entry := args.library.get("character", who.name)) else "",
        )
        if namesake or (who.origin and not who.is_new):
            return _store_as_them(fight, args, ask, who, who.name).reference
        if not who.origin:
            who = enlisted(fight, args, who)
    _update(fight, args, ask, who)
    return Reference(who.name, who.origin)


def _in_library(fight: Fight, args: Args, ask: Ask, who: Combatant) -> Reference:
    """They are kept only if they are not there yet."""
    name = _name_in_library(args, who)
    return Reference(name, who.origin) if name else _keep_character(fight, args, ask, who)


def keep(fight: Fight, args: Args, ask: Ask) -> None:
    everyone = [args.one()] if "as" in args.values else args.many()
    by_name = {parse_name(args.text("as") or _plain_name(fight, who)): who for who in reversed(everyone)}
    for name, who in by_name.items():
        if (who.side == "pc" or who.base) and name == who.name:
            _keep_character(fight, args, ask, who)
        elif who.side == "pc" and (who.is_new or not who.origin) and not who.kept:
            _store_as_them(fight, args, ask, who, name)
        else:
            _store(args, ask, creature_entry(copy_to_keep(fight, who, name)))
        ask.note("{} is in the library as {}", who, name)


def _players(fight: Fight) -> list[Combatant]:
    return sorted((who for who in fight.roster if who.side == "pc"), key=lambda who: who.id)


def _make_it_theirs(fight: Fight, party: Entry) -> None:
    if not fight.scene.parties:
        tie(fight, party)
    fight.scene.parties = fight.scene.parties | {party.id: tuple(each.id for each in party.characters)}


def _party_to_join(args: Args) -> Entry:
    library, name = args.library, parse_name(args.text("name"))
    names = [party.name for party in library.entries("party")]
    if matches(name, names) and "new" not in args.flags:
        return library.identified(entry_named(library, "party", name))
    if (guess := slip_for(name, names) or (library.get("party", name) and name)) and (
        "new" not in args.flags or library.get("party", name)
    ):
        raise Refusal(f"There is a party called {guess}; join that, or give another name and the word new.")
    return Entry("party", name)


def _party_of(args: Args, who: Combatant) -> str:
    library = args.library
    theirs = (
        party.id
        for party in library.entries("party")
        for each in everyone_in(library, party)
        if each.id == who.origin
    )
    return args.fact(f"party {who.id}", lambda: next(theirs, ""))


def join(fight: Fight, args: Args, ask: Ask) -> None:
    party = args.entry("party", lambda: _party_to_join(args))
    assert party
    members = list(party.characters)
    joining = args.many() or [who for who in _players(fight) if not _party_of(args, who)]
    joining = [who for who in joining if who.origin not in [each.id for each in members]]
    if not joining or any(who.side != "pc" for who in joining):
        raise Refusal(f"Say which player characters are to join {party.name}, with who=.")
    for who in joining:
        members.append(_in_library(fight, args, ask, who))
        ask.note("{} joins {}" if party.id else "{} is in the new party {}", who, party.name)
    party = _store(args, ask, replace(party, characters=tuple(members)), may_replace=True)
    if not fight.scene.party:
        _make_it_theirs(fight, party)


def keep_party(fight: Fight, args: Args, ask: Ask) -> None:
    name = parse_name(args.text("name"))
    characters = tuple(_keep_character(fight, args, ask, who) for who in _players(fight))
    if not characters:
        raise Refusal("There are no player characters here; add some with the flag pc.")
    old, ids = args.entry("party", lambda: args.library.get("party", name)), {each.id for each in characters}
    only_grows = old is not None and all(each.id in ids for each in everyone_in(args.library, old))
    party = replace(old or Entry("party", name), name=name, characters=characters)
    _make_it_theirs(fight, _store(args, ask, party, may_replace=only_grows))
    ask.say("{}", listing((each.name for each in characters), "and"))
    ask.note("The party {} is in the library", name)


def _for_whom(fight: Fight, args: Args, ask: Ask) -> tuple[list[Reference], list[Reference]]:
    """The parties that are here whole, and the characters who are in none of them."""
    library, others = args.library, {}
    for who in _players(fight):
        reference = _in_library(fight, args, ask, who)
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
    foes = [who for who in fight.roster if who.side != "pc" and not who.is_summoned]
    for who in sorted(foes, key=lambda who: who.id):
        set_up = as_set_up(fight, who, _plain_name(fight, who))
        if members and members[-1].combatant == set_up:
            members[-1] = Member(set_up, members[-1].count + 1)
        else:
            members.append(Member(set_up))
    return members


def keep_encounter(fight: Fight, args: Args, ask: Ask) -> None:
    name, members = parse_name(args.text("name")), tuple(_members(fight))
    if not members:
        raise Refusal("There are no foes here to prepare; add some first.")
    parties, characters = _for_whom(fight, args, ask)
    usual = fight.game.usual.rules | (fight.scene.party.rules if fight.scene.party else {})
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


def _whose(args: Args) -> tuple[Combatant | None, str, list[ResultLine]]:
    """A character, or with None their party; the name; and the lines."""
    fight, word = args.fight, args.text("who")
    party = party_here(args.library, fight)
    if party and word.casefold() == party.name.casefold() and all(who.name != word for who in fight.roster):
        return None, party.name, party_lines(fight, party)
    who = args.creature()
    return who, who.name, lines_of(fight, who, party)


def _without(subjects: tuple[ValuePath, ...], subject: ValuePath) -> tuple[ValuePath, ...]:
    return tuple(other for other in subjects if other != subject)


def leave(fight: Fight, args: Args, ask: Ask) -> None:
    who, name, lines = _whose(args)
    if not lines:
        raise Refusal(f"{name} has nothing to take out of this fight.")
    labels = [line.label for line in lines]
    line = lines[labels.index(args.named("what", labels, "change"))]
    subject, leaving = line.subject, () if line.is_left else (line.subject,)
    if who is None:
        fight.scene.left_behind = _without(fight.scene.left_behind, subject) + leaving
    else:
        for other in list(fight.combatants.values()) if subject.key in GEAR else [who]:
            fight.change(other, left_behind=_without(other.left_behind, subject))
        fight.change(who, left_behind=fight.latest(who).left_behind + leaving)
    ask.say("{}", line.text)
    template = "{} takes {} along after all" if line.is_left else "{} leaves {} behind"
    ask.note(template, who or name, line.label, private=is_private(subject))


def _owners(args: Args) -> list[Pick]:
    party = args.fight.scene.party
    return [
        *(Pick(who.name, label=who.label) for who in args.fight.roster if who.base),
        *([Pick(party.name, label="*")] if party else []),
    ]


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
        params=(Param("name", "name", may_hold="number", prompt="What is the party called?"),),
        group="Library",
        needs_fight=True,
    ),
    Command(
        "keep-encounter",
        "Save this line-up as a prepared encounter",
        keep_encounter,
        params=(Param("name", "name", may_hold="number", prompt="What is the encounter called?"),),
        group="Library",
        needs_fight=True,
    ),
    Command(
        "join",
        "Put those who have no party in one, old or new",
        join,
        params=(
            Param(
                "name",
                "name",
                may_hold="number",
                prompt="Which party? A new name makes one.",
                choices=lambda args: [Pick(party.name) for party in args.library.entries("party")],
            ),
        ),
        options=(Param("who", "who"),),
        flags=("new",),
        group="Library",
        needs_fight=True,
    ),
    Command(
        "leave",
        "Leave a change in this fight, or take it along after all",
        leave,
        params=(
            Param("who", prompt="Whose change?", choices=_owners, menu="always"),
            Param(
                "what",
                prompt="Which?",
                choices=lambda args: [Pick(line.label, line.text) for line in _whose(args)[2]],
                menu="always",
            ),
        ),
        group="Library",
        needs_fight=True,
    ),
)
