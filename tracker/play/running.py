"""Running one action on one fight, and writing down what it did."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.campaign.following import enlisted, finish_making
from tracker.library.campaign.parties import party_for, tie
from tracker.model.action import Action, Meaning, Offered, OwnRoll, Pending, Spend
from tracker.model.amounts import has_dice
from tracker.model.errors import MAX_ITEMS_IN_A_FIGHT, MAX_TAGS_IN_A_FIGHT, Refusal
from tracker.model.history import Patch, Played
from tracker.play import answers
from tracker.play.history import patches, rerolls
from tracker.play.live_ask import LiveAsk, Unanswered
from tracker.play.own_rolls import own_rolls
from tracker.play.question import Question
from tracker.rules.ask import Ask
from tracker.rules.bosses import reminders, summons
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.commands.command import BONUSES, DAMAGE_BONUSES, DEFEND, EDGES, Command
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.state import State


class Run(NamedTuple):
    """An action, run as far as its answers go."""

    fight: Fight
    meaning: Meaning
    ask: LiveAsk
    draft: Draft
    question: Question | None
    unused: list[str]
    """Modifiers that were given, though no roll came of it to use them."""
    own_rolls: tuple[OwnRoll, ...]


def meaning_of(command: Command, args: Args) -> Meaning:
    """Everyone named is looked up now, even if the dice may leave the rule no need of them."""
    for param in (*command.params, *command.options):
        if param.kind in ("who", "one"):
            args.many(param.name)
    return args.meaning(command.name)


def _recalled(action: Action, args: Args) -> Command:
    game, meaning = games.of(args.fight), action.meaning
    if meaning is None:
        command = find_command(game, action.line.partition(" ")[0])
        parser.read(command, action.line, args, partial=True)  # It was accepted when it was given.
        args.flags.update(action.flags)
        meaning = meaning_of(command, args)
    args.recall(meaning)
    command = find_command(game, meaning.verb)
    for param in command.params:
        if not param.optional and param.name not in meaning.values:
            raise Refusal(f"The record of that {command.name} has lost its {param.name.upper()}.")
    return command


def run_action(ask: LiveAsk, library: Catalogue, state: State) -> Run:
    """Run the action that `ask` holds on its fight, which is changed."""
    fight, action, before = ask.fight, ask.given, ask.fight.copy()
    draft, round_before = Draft(library, state.id), fight.scene.round
    args = Args(fight, draft)
    command = _recalled(action, args)
    if command.run is None:
        raise Refusal(f"{command.name} is not an action.")
    ask.forced = "force" in args.flags
    question = None
    try:
        _roll_amounts(command, args, ask)
        command.run(fight, args, ask)
        summons.dismiss(fight, ask)
        reminders.speak(fight, ask)
    except Unanswered as stop:
        question = stop.question
    else:
        _pay(fight, ask, action.spends)
        is_starting = bool(fight.scene.round) and not round_before
        if not state.demo and (ask.joined or is_starting or fight.scene.ended):
            _enlist(args, ask, is_starting)
    meaning = replace(
        args.meaning(command.name),
        joined=tuple(ask.joined),
        attempt_ids=tuple(ask.attempt_ids),
        strikers=tuple(ask.strikers),
    )
    given = (option.name for option in (DEFEND, *BONUSES, *DAMAGE_BONUSES) if option.name not in args.read)
    unused = [f"{name}={args.values[name]}" for name in given if name in args.values]
    unused += [flag for flag in EDGES if flag in args.flags - args.read]
    rolls = tuple(own_rolls(ask, meaning, before.combatants))
    return Run(fight, meaning, ask, draft, question and replace(question, own_rolls=rolls), unused, rolls)


def _roll_amounts(command: Command, args: Args, ask: Ask) -> None:
    """Any number that a command takes may be given as dice. They are its first rolls."""
    for param in (*command.params, *command.options):
        if param.kind == "number" and has_dice(args.text(param.name)):
            ask.about(None)
            args.rolled[param.name] = str(ask.roll(roll_of(param.name, args.text(param.name))))


def _enlist(args: Args, ask: LiveAsk, is_starting: bool) -> None:
    """Tie the player characters to the library's, and the fight to their party."""
    fight = args.fight
    try:
        for who in fight.roster:
            if who.side == "pc" and not who.origin:
                enlisted(fight, args, who)
        if is_starting:
            finish_making(fight)
        has_joined = any(fight.combatants[id].origin for id in ask.joined if id in fight.combatants)
        tied, scene = fight.scene.party, fight.scene
        may_tie = has_joined and not (tied and (scene.round or scene.ended or tied.id in scene.parties))
        if may_tie and (party := args.entry("the party", lambda: party_for(args.library, fight))):
            for key, value in tie(fight, party).items():
                ask.say("{}", value)
                ask.note("House rule {}, as {} have it", key, party.name)
    except Refusal:
        # A library that cannot be read stops only the end, which would otherwise lose the newcomers.
        if fight.scene.ended:
            raise


def _pay(fight: Fight, ask: Ask, spends: tuple[Spend, ...]) -> None:
    for spend in spends:
        if who := fight.combatants.get(spend.who):
            if who.stats.get(spend.stat, 0) < spend.amount:
                ask.limit(
                    f"{who.name} no longer has the {spend.stat.rpartition('.')[2]} that was spent on it"
                )
            fight.set_stat(who, spend.stat, max(0, who.stats.get(spend.stat, 0) - spend.amount))
            fight.change(who, spent=who.spent + spend.counted)


def _count(part: str, fight: Fight, ids: Iterable[int]) -> int:
    return sum(len(getattr(fight.combatants[id], part)) for id in ids if id in fight.combatants)


def _refuse_if_overfull(before: Fight, fight: Fight, changed: Patch) -> None:
    """Each change to a list of tags or items stores all of it, so the whole fight has a limit too."""
    for part, most in (("tags", MAX_TAGS_IN_A_FIGHT), ("items", MAX_ITEMS_IN_A_FIGHT)):
        if _count(part, fight, changed.combatants) > _count(part, before, changed.combatants):
            count = _count(part, fight, fight.scene.order)
            if count > most:
                raise Refusal(f"A fight holds at most {most:,} {part} in all, and that would make {count:,}.")


def _still_stands(fight: Fight, offer: Offered) -> bool:
    return offer.who in fight.scene.order and not (offer.needs_them_up and fight.combatants[offer.who].down)


def _rerolls(ask: LiveAsk, action: Action) -> list[Offered]:
    """Those that the game allows, and that are worth the point."""
    allowed = games.of(ask.fight).combat.reroll_offers(ask.fight, action.rolls)
    worthwhile = [offer for offer in allowed if rerolls.is_worth_rerolling(ask, action, offer.key)]
    return rerolls.lower_of_each_pair(action, worthwhile)


def _is_worth_offering(ask: LiveAsk, action: Action, offer: Offered) -> bool:
    if not offer.weighed:
        return True
    fight = ask.fight
    left = fight.combatants[offer.who].stats[find_command(games.of(fight), offer.verb).spends]
    return rerolls.boost_could_help(ask, action, offer, left)


def played_of(was: Fight, pending: Pending, run: Run) -> Played:
    fight, ask = run.fight, run.ask
    before, after = patches.difference(was, fight)
    _refuse_if_overfull(was, fight, after)
    action = replace(pending.action, meaning=run.meaning, rolls=ask.rolls, choices=ask.choices)
    offers = _rerolls(ask, action)
    offers += [offer for offer in ask.offers if _is_worth_offering(ask, action, offer)]
    return Played(
        command=answers.echo(pending, ask),
        round=fight.scene.round,
        lines=tuple(ask.lines),
        before=before,
        after=after,
        action=action,
        offers=tuple([offer for offer in offers if _still_stands(fight, offer)]),
        amends=bool(pending.amendment),
        library=tuple(run.draft.changes.values()),
        author=pending.author,
        answered_by=pending.answered_by,
        own_rolls=run.own_rolls,
    )
