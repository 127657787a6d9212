"""Commands that move the fight along, or change the order."""

from tracker.library.campaign.results import characters, paused
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing, plural
from tracker.rules import order, turns
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, fixed
from tracker.rules.commands.likelihood import (
    NEVER,
    NOW,
    OFTEN,
    SELDOM,
    SOMETIMES,
    if_they,
    in_play,
    of_an_interruption,
    on_their_turn,
    once_it_is_decided,
)
from tracker.rules.fight import Fight
from tracker.rules.played_turns import PlayedTurns
from tracker.rules.sheets.pools import xp_on_offer

_PLACES = ("up", "down", "before", "after", "first", "last")


def not_over(args: Args) -> str | None:
    if args.fight.scene.ended:
        return "The fight has ended; start carries on with it, and undo takes the end back."
    return None


def _require_running(args: Args) -> str | None:
    if reason := not_over(args):
        return reason
    return None if args.fight.scene.round else "The fight has not begun; start rolls initiative."


def _running(args: Args) -> None:
    """Unlike a limit in the rules, this cannot be forced."""
    if reason := _require_running(args):
        raise Refusal(reason)


def _on_own_turn(args: Args) -> Combatant:
    _running(args)
    return args.on_own_turn()


def _begun(args: Args) -> str | None:
    scene = args.fight.scene
    return "The fight has already begun; next passes the turn." if scene.round and not scene.ended else None


def start(fight: Fight, args: Args, ask: Ask) -> None:
    if reason := _begun(args):
        raise Refusal(reason)
    if fight.scene.ended:
        for who in characters(fight):
            paused(fight, who, opens=args.stamp)
    fight.scene.ended, fight.scene.fallen = False, ()
    if fight.scene.round:
        ask.note("The fight goes on", public=True)
    else:
        turns.start(fight, ask)


def next_turn(fight: Fight, args: Args, ask: Ask) -> None:
    if fight.scene.order:
        _running(args)
    turns.next_turn(fight, ask)


def end(fight: Fight, args: Args, ask: Ask) -> None:
    if fight.scene.ended:
        raise Refusal("The fight has already ended.")
    fight.scene.ended = True
    fight.scene.fallen = tuple(who.id for who in fight.roster if fight.game.is_beaten(fight, who))
    if fell := [who.name for who in fight.combatants.values() if who.falls]:
        ask.say("{} at some point: {}", fight.game.emptied_word, listing(fell, "and"))
    ask.note("The fight ends after {}", plural(fight.scene.round, "round"), tone="reminder", public=True)
    if xp := xp_on_offer(fight):
        ask.note("The beaten foes are worth {} XP; split pcs xp shares it out", f"{xp:,}", private=True)


def delay(fight: Fight, args: Args, ask: Ask) -> None:
    turns.delay(fight, ask, _on_own_turn(args), args.one("after") if "after" in args.values else None)


def hold(fight: Fight, args: Args, ask: Ask) -> None:
    turns.hold(fight, ask, _on_own_turn(args))


def interrupt(fight: Fight, args: Args, ask: Ask) -> None:
    _running(args)
    if fight.current is None:
        raise Refusal("It is nobody's turn, so there is nothing to interrupt; use next.")
    turns.interrupt(fight, ask, fight.current, args.one())


def _settle_move(args: Args) -> None:
    if "other" in args.values and not _beside_someone(args):
        raise Refusal("Only before and after take anything more, as in: move @1 before @2")


def move(fight: Fight, args: Args, ask: Ask) -> None:
    if not fight.scene.round:
        raise Refusal("Before the fight begins, give a place with set WHO init=N.")
    who, roster = args.one(), fight.roster
    where, index = args.choice("where", _PLACES), roster.index(who)
    if where in ("before", "after"):
        if "other" not in args.values:
            raise Refusal(f"Say {where} whom, as in: move @1 {where} @2")
        beside = args.one("other")
    else:
        last = len(roster) - 1
        indices = {"up": max(0, index - 1), "down": min(last, index + 1), "first": 0, "last": last}
        beside = roster[indices[where]]
    if beside.id == who.id:
        raise Refusal(f"{who.name} is already there.")
    after = where in ("down", "after", "last")
    order.move(fight, ask, who, beside, after)
    ask.note("{} moves {} {}", who, "after" if after else "before", beside)


def group(fight: Fight, args: Args, ask: Ask) -> None:
    leader, *others = everyone = args.many()
    if "apart" in args.flags:
        for who in everyone:
            fight.change(who, group=0)
            ask.note("{} acts alone", who)
        return
    if not others:
        raise Refusal("A group needs at least two; name them with commas or a glob, as in gob*.")
    number = order.new_group(fight)
    fight.change(leader, group=number)
    for who in others:
        fight.change(who, group=number, initiative=leader.initiative)
        if fight.scene.round:
            order.move(fight, ask, fight.latest(who), everyone[everyone.index(who) - 1], after=True)
        ask.note("{} shares {}'s initiative", who, leader)


def flee(fight: Fight, args: Args, ask: Ask) -> None:
    leaving = [who for who in args.many() if not who.away]
    if not leaving:
        raise Refusal("They have already fled; return brings them back.")
    for who in leaving:
        ask.note("{} flees", who, tone="warn", public=True)
    PlayedTurns(fight, ask).withdraw(leaving)


def come_back(fight: Fight, args: Args, ask: Ask) -> None:
    returning = [who for who in args.many() if who.away]
    if not returning:
        raise Refusal("They have not fled.")
    for who in returning:
        ask.note("{} comes back", fight.change(who, away=False), public=True)


def _beside_someone(args: Args) -> bool:
    return args.text("where") in ("before", "after")


COMMANDS = (
    Command(
        "next",
        "Pass the turn",
        next_turn,
        key="space",
        on_phones="End my turn",
        in_words=("end the turn",),
        moves_turn=True,
        unavailable=not_over,
        needs_fight=True,
        likely=lambda fight, _: OFTEN if in_play(fight) else NEVER,
    ),
    Command(
        "start",
        "Roll initiative and begin",
        start,
        unavailable=_begun,
        rolls_initiative=True,
        needs_fight=True,
        likely=lambda fight, _: NEVER if fight.scene.round else NOW,
    ),
    Command(
        "end", "End the fight", end, key="E", group="Order", unavailable=not_over, likely=once_it_is_decided
    ),
    Command(
        "delay",
        "Act later this round",
        delay,
        params=(Param("after", "one", optional=True, prompt="Until after whom?", follows=True),),
        key="D",
        moves_turn=True,
        group="Order",
        unavailable=_require_running,
        likely=on_their_turn(SOMETIMES),
    ),
    Command(
        "hold",
        "Keep an action, to interrupt with",
        hold,
        key="H",
        moves_turn=True,
        group="Order",
        unavailable=_require_running,
        likely=on_their_turn(SOMETIMES),
    ),
    Command(
        "interrupt",
        "Act now, then go back to this turn",
        interrupt,
        params=(Param("who", "one", prompt="Who interrupts?"),),
        key="I",
        moves_turn=True,
        group="Order",
        unavailable=_require_running,
        likely=of_an_interruption,
    ),
    Command(
        "move",
        "Move someone in the order",
        move,
        settle=_settle_move,
        params=(
            Param("who", "one", prompt="Move whom?"),
            Param("where", prompt="Where?", choices=fixed(*_PLACES), menu="always"),
            Param("other", "one", optional=True, prompt="Next to whom?", wanted=_beside_someone),
        ),
        key="M",
        group="Order",
    ),
    Command(
        "group",
        "Have several share one initiative",
        group,
        params=(Param("who", "who", prompt="Who act together?"),),
        flags=("apart",),
        group="Order",
    ),
    Command(
        "flee",
        "Leave the fight for now",
        flee,
        params=(Param("who", "who", prompt="Who flees?"),),
        key="F",
        group="Order",
        likely=if_they(lambda who: not (who.away or who.down), SELDOM),
    ),
    Command(
        "return",
        "Come back after fleeing",
        come_back,
        params=(Param("who", "who", prompt="Who is back?"),),
        key="B",
        group="Order",
        likely=if_they(lambda who: who.away, NOW),
    ),
    Command("again", "Repeat an action, with fresh dice", key=".", unavailable=not_over),
)
