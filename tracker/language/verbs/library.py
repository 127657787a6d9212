"""Commands that bring parties and encounters into a fight, and keep them for the next one."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.entries import Entry, Member, creature_entry, describe_members
from tracker.model.errors import Refusal
from tracker.model.text import find, listing, parse_name, split_number
from tracker.rules import roster
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheet import for_library
from tracker.rules.tracks import refit_all


def from_entry(fight: Fight, card: Entry, alone: bool = True) -> Combatant:
    """The sheet to add. A character is linked to their card, so they can be in a fight only once."""
    assert card.sheet
    if card.kind != "character" or not alone:
        return card.sheet
    if _is_present(fight, card.name):
        raise Refusal(f"{card.name} is already in the fight.")
    return replace(card.sheet, origin=card.name)


def _is_present(fight: Fight, name: str) -> bool:
    return any(
        name.casefold() in (who.origin.casefold(), who.name.casefold())
        for who in fight.roster
        if who.side == "pc"
    )


def _card(args: Args, kind: str) -> Entry:
    cards = args.library.cards(kind)
    return cards[find(args.text("name"), [card.name for card in cards], kind)]


def _add_characters(fight: Fight, args: Args, ask: Ask, names: tuple[str, ...]) -> None:
    """Those who are here already stay as they are, wounds and all."""
    for name in names:
        card = args.library.get("character", name)
        if card is None:
            ask.note("{} is no longer in the library", name, tone="reminder")
        elif not _is_present(fight, name):
            roster.add(fight, ask, from_entry(fight, card))


def party(fight: Fight, args: Args, ask: Ask) -> None:
    card = _card(args, "party")
    if all(_is_present(fight, name) for name in card.characters):
        raise Refusal(f"Everyone in {card.name} is already in the fight.")
    _add_characters(fight, args, ask, card.characters)


def encounter(fight: Fight, args: Args, ask: Ask) -> None:
    card, scene = _card(args, "encounter"), fight.scene
    if not scene.round:
        scene.rules, scene.traits = scene.rules | card.rules, scene.traits | card.traits
        refit_all(fight)
        if not any(who.side == "pc" for who in fight.roster):
            _add_characters(fight, args, ask, card.characters)
    joins = max(1, scene.round) + 1 if "later" in args.flags else 0
    for member in card.members:
        hidden = member.sheet.hidden or "hidden" in args.flags
        roster.add(fight, ask, replace(member.sheet, joins=joins, hidden=hidden), member.count)


def _plain_name(fight: Fight, who: Combatant) -> str:
    stem = split_number(who.name)[0]
    return who.origin or (stem if stem.casefold() in fight.scene.copies and who.side != "pc" else who.name)


def _shelve(args: Args, ask: Ask, card: Entry, is_update: bool = False) -> None:
    present = args.library.get(card.kind, card.name)
    if present and present != card and args.library.is_own(present) and not is_update:
        ask.limit(f"Your library has a different {present.name}, which this would replace")
    args.library.put(card)


def _keep_one(fight: Fight, args: Args, ask: Ask, who: Combatant, name: str) -> None:
    card = creature_entry(for_library(fight.game, who, name))
    _shelve(args, ask, card, is_update=who.origin.casefold() == name.casefold())
    if who.side == "pc":
        fight.change(who, origin=name)


def keep(fight: Fight, args: Args, ask: Ask) -> None:
    everyone = [args.one()] if "as" in args.values else args.many()
    by_name = {parse_name(args.text("as") or _plain_name(fight, who)): who for who in reversed(everyone)}
    for name, who in by_name.items():
        _keep_one(fight, args, ask, who, name)
        ask.note("{} is in the library as {}", who, name)


def _keep_characters(fight: Fight, args: Args, ask: Ask, again: bool) -> tuple[str, ...]:
    players = sorted((who for who in fight.roster if who.side == "pc"), key=lambda who: who.id)
    for who in players:
        if again or not who.origin:
            _keep_one(fight, args, ask, who, _plain_name(fight, who))
    return tuple(_plain_name(fight, who) for who in players)


def keep_party(fight: Fight, args: Args, ask: Ask) -> None:
    name, characters = parse_name(args.text("name")), _keep_characters(fight, args, ask, again=True)
    if not characters:
        raise Refusal("There are no player characters here; add some with the flag pc.")
    _shelve(args, ask, Entry("party", name, characters=characters))
    ask.say("{}", listing(characters, "and"))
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
        rule.key: fight.rule(rule.key)
        for rule in fight.game.house_rules
        if fight.rule(rule.key) != rule.default
    }
    _shelve(
        args, ask, Entry("encounter", name, None, None, characters, tuple(members), rules, fight.scene.traits)
    )
    ask.say("{}", describe_members(tuple(members)))
    ask.note("The encounter {} is in the library", name)


def _named(kind: str) -> Param:
    def choices(args: Args) -> list[Pick]:
        own_first = sorted(args.library.cards(kind), key=args.library.is_own, reverse=True)
        return [
            Pick(card.name, describe_members(card.members) or ", ".join(card.characters))
            for card in own_first
        ]

    return Param("name", "name", False, f"Which {kind}?", choices, "always")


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
