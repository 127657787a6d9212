"""Commands for damage, healing and rest."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tracker import games
from tracker.language.verbs import death
from tracker.library.campaign.results import paused
from tracker.model.amounts import in_figures, is_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import brief, closest, listing, matches, quote
from tracker.rules import tracks
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import share
from tracker.rules.combat.blow import adjusted, portion
from tracker.rules.combat.kinds import MAGICAL, RESISTANCES, damage_of, listed, resistances, resisted
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import SHARES, Command, Param, fixed
from tracker.rules.commands.likelihood import (
    OFTEN,
    between_fights,
    if_they,
    of_healing,
)
from tracker.rules.commands.patients import settle_patients
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, roll_of
from tracker.rules.sheets.resting import refills, rested, short_things
from tracker.rules.sheets.sheet import stored_field
from tracker.rules.sheets.table_fields import is_dead


def _settle_amount(args: Args, kinds: Sequence[str] = ()) -> None:
    """The word after the amount is a track, or else a kind of damage. Any other kind goes in quotes."""
    if is_amount(args.text("track")) and not is_amount(args.text("amount")):
        args.values.update(amount=args.text("track"), track=args.text("amount"))
    if kinds and args.text("track").lower() in SHARES:
        args.values[args.values.pop("track").lower()] = "all"
    game, word = args.fight.game, args.text("track").lower()
    args.values["amount"] = in_figures(args.text("amount"))
    if "track" not in args.values or word in kinds:
        return
    if kinds and any(word in listed(who.sheet, key) for who in args.fight.roster for key in RESISTANCES):
        args.quoted.add("track")  # It is a kind that the GM has named.
    names = list(game.track_names)
    meant = names if len(word) > 2 or word in names else list(game.tracks)
    tracks = {game.track_names[meant[index]] for index in matches(word, meant)}
    if len(tracks) == 1:
        args.values["track"] = tracks.pop()
    elif "track" not in args.quoted:
        switches = [switch.flag for switch in games.of(args.fight).combat.damage_switches] if kinds else []
        guess = closest(word, [*names, *switches, *(SHARES if kinds else ()), *kinds])
        advice = f"did you mean {guess}?" if guess else f"try {listing(game.tracks)}."
        label = f" For a new kind of damage, write {quote(args.text('track'), always=True)}."
        raise Refusal(f"{game.title} has no track {brief(args.text('track'))}; {advice}{label}")


def _settle_healing(args: Args) -> None:
    _settle_amount(args)
    settle_patients(args)


def _track(args: Args) -> tuple[str, str]:
    """The track, and any other word that was given in its place."""
    game, word = args.fight.game, args.text("track")
    if word and not matches(word, list(game.tracks)):
        return game.first_track, word
    return args.choice("track", list(game.tracks), game.first_track), ""


def _roller(args: Args, step: str) -> Combatant | None:
    """The player whose dice these are, if the players roll their own."""
    fight = args.fight
    if fight.scene.dice != "players":
        return None
    if fight.current and not fight.scene.ended:
        return fight.current
    return args.creatures()[0] if step == "healing" else None


def _refuse_if_negative(roll: Roll, instead: str) -> None:
    if not roll.dice and roll.bonus < 0:
        raise Refusal(f"The amount cannot be negative; use {instead} instead.")


def damage(fight: Fight, args: Args, ask: Ask) -> None:
    targets, (track, word), dealt = args.creatures(), _track(args), damage_of(args.text("amount"))
    _refuse_if_negative(dealt.rolls[0], "heal")
    if word:
        ask.say("{}", word)
    kinds = (dealt.kinds[0] or word.lower(), *dealt.kinds[1:])
    ask.about(_roller(args, "damage"))
    rolled = dealt.roll(ask)
    for who in targets:
        ask.about(who, who)
        if who is not targets[0]:
            ask.say("damage {}", max(0, sum(rolled)))
        called = games.of(fight).combat.called_damage(args, ask, who, max(0, sum(rolled)))
        halves = share(args, who.id)
        theirs, scaled = portion(ask, called, halves), partial(portion, Ask(), halves=halves)
        left = resisted(ask, theirs, rolled, resistances(who.sheet, kinds, MAGICAL.key in args.flags), scaled)
        tracks.harm(fight, ask, who, track, adjusted(ask, left))


def heal(fight: Fight, args: Args, ask: Ask) -> None:
    targets, (track, word), roll = args.creatures(), _track(args), roll_of("healing", args.text("amount"))
    _refuse_if_negative(roll, "damage")
    if word:
        ask.say("{}", word)
    ask.about(_roller(args, "healing"))
    amount = max(0, ask.roll(roll))
    for who in targets:
        tracks.heal(fight, ask, who, track, amount)


def _mark_rest(fight: Fight, args: Args, who: Combatant) -> None:
    """The library refills them too, whatever has hurt them. Of two rests in one event, the later will do."""
    if who.pauses and who.pauses[-1].is_rest and not (fight.scene.ended or who.pauses[-1].opens):
        who = fight.change(who, pauses=who.pauses[:-1])
    paused(fight, who, is_rest=True, opens=args.stamp if fight.scene.ended else "")


def rest(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures() or args.people("who", "party"):
        if is_dead(who.sheet):
            ask.note("{} is dead, and no rest mends that", who)
            continue
        for name, spec in fight.game.tracks.items():
            if (track := fight.track(who, name)).lost:
                ask.say("· {} {} → {}", spec.label, track.now, track.max)
        for key, mark in refills(fight.game, who.sheet).items():
            ask.say(
                "· {} {} → {}", stored_field(fight.game, key, who.sheet).label, who.stats.get(key, 0), mark
            )
        for thing in short_things(who.sheet):
            ask.say("· {} {} → {}", thing.name, thing.stats["count"], thing.stats["refill"])
        if who.base:
            _mark_rest(fight, args, who)
        ask.note("{} rests", fight.write(who, rested(fight.game, who.sheet)), tone="good", public=True)
        tracks.settle(fight, ask, fight.latest(who))


def commands(game: Game) -> tuple[Command, ...]:
    track = Param("track", optional=True, choices=fixed(*game.tracks))
    others = " or ".join(list(game.tracks)[1:])
    amount = Param(
        "amount", prompt="How much? A number or dice" + (others and f"; add {others} for that track")
    )
    return (
        Command(
            "damage",
            "Deal damage, with no roll to hit",
            damage,
            settle=partial(_settle_amount, kinds=game.damage_kinds),
            params=(
                Param("who", "who", prompt="Who takes damage?", hostile=lambda _: True),
                replace(amount, kind="damage", choices=death.instead_of_damage),
                track,
            ),
            options=(Param("half", "who"), Param("double", "who")),
            flags=(*(switch.flag for switch in game.combat.damage_switches), MAGICAL.key),
            key="d",
            repeatable=True,
            switches=game.combat.damage_switches,
            likely=if_they(lambda who: who.tracks and not who.down, OFTEN),
        ),
        Command(
            "heal",
            "Give back what a track has lost",
            heal,
            settle=_settle_healing,
            params=(
                Param("who", "who", prompt="Who is healed?"),
                replace(amount, choices=death.instead_of_healing),
                track,
            ),
            key="h",
            repeatable=True,
            likely=of_healing,
        ),
        Command(
            "rest",
            "Refill the party's tracks, or those of anyone you name",
            rest,
            settle=settle_patients,
            key="Z",
            params=(Param("who", "who", optional=True),),
            group="Library",
            likely=between_fights,
        ),
    )
