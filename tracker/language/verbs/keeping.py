"""Commands that say what goes from a fight into the library."""

from msgspec.structs import replace

from tracker.library.campaign.following import elsewhere, enlisted, starting_afresh, with_base
from tracker.library.campaign.parties import tie
from tracker.library.campaign.results import paused, progress
from tracker.model.combatant import Combatant, Pause
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Member, Reference, creature_entry, describe_members
from tracker.model.text import find, listing, matches, parse_name, slip_for, split_number
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import everyone_in, has_died, living_in
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import as_set_up, copy_to_keep, present_sheet
from tracker.timeline.differences import between
from tracker.timeline.wording import displaced, sheet_changes


def _plain_name(fight: Fight, who: Combatant) -> str:
    stem = split_number(who.name)[0]
    return stem if stem.casefold() in fight.scene.copies and who.side != "pc" else who.name


def _store(args: Args, ask: Ask, entry: Entry, may_replace: bool = False) -> Entry:
    library = args.library

    def free_id() -> str:
        namesake, stored = library.get(entry.kind, entry.name), library.identified(entry, args.stamp)
        if (
            namesake
            and not may_replace
            and library.is_own(namesake)
            and library.identified(namesake) != stored
        ):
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
    parties = library.entries("party")
    names = [party.name for party in parties]
    if matches(name, names) and "new" not in args.flags:
        return library.identified(parties[find(name, names, "party")])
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
    only_grows = old is not None and all(each.id in ids for each in living_in(args.library, old))
    absent = [each for each in old.characters if each.id not in ids] if old else []
    characters += tuple(each for each in absent if has_died(args.library.find(each)))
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
        ids = {each.id for each in living_in(library, party)}
        if ids and ids <= others.keys():
            parties.append(party.reference)
            others = {id: reference for id, reference in others.items() if id not in ids}
    return parties, list(others.values())


def _members(fight: Fight) -> list[Member]:
    members: list[Member] = []
    for who in sorted(
        (who for who in fight.roster if who.side != "pc" and not who.is_summoned), key=lambda who: who.id
    ):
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
)
