"""The command that leaves one of a fight's changes behind in it."""

from tracker.library.campaign.lines import ResultLine, lines_of, party_lines
from tracker.library.campaign.parties import party_here
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import GEAR
from tracker.model.value_paths import ValuePath
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.timeline.wording import is_private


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


LEAVE = Command(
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
)
