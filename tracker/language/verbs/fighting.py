"""Commands for what combatants do and suffer: damage, healing, tags, checks and rolls."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tracker import games
from tracker.library.campaign.takings import paused
from tracker.model.amounts import in_figures, is_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Tag
from tracker.model.text import brief, closest, listing, matches, parse_name, quote
from tracker.rules import tags, tracks
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import share
from tracker.rules.combat.blow import adjusted, portion
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BONUSES, SHARES, Command, Param, Pick, fixed
from tracker.rules.commands.who import only
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.sheets.resting import refills, rested, short_things
from tracker.rules.sheets.sheet import field_for

KINDS_OF_DAMAGE = (
    *("acid", "arcane", "bleed", "bleeding", "bludgeoning", "blunt", "burn", "burning", "cold", "crushing"),
    *("dark", "electric", "fall", "falling", "fire", "frost", "heat", "holy", "ice", "light", "lightning"),
    *("necrotic", "piercing", "poison", "psychic", "radiant", "shadow", "shock", "slashing", "sonic"),
    *("thunder", "unholy", "venom", "water", "wind"),
)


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
    names = list(game.track_names)
    meant = names if len(word) > 2 or word in names else list(game.tracks)
    tracks = {game.track_names[meant[index]] for index in matches(word, meant)}
    if len(tracks) == 1:
        args.values["track"] = tracks.pop()
    elif "track" not in args.quoted:
        switches = [switch.flag for switch in games.of(args.fight).combat.damage_switches] if kinds else []
        guess = closest(word, [*names, *switches, *(SHARES if kinds else ()), *kinds])
        advice = f"did you mean {guess}?" if guess else f"try {listing(game.tracks)}."
        label = f" For a word that only goes in the log, write {quote(args.text('track'), always=True)}."
        raise Refusal(f"{game.title} has no track {brief(args.text('track'))}; {advice}{label}")


def _track(args: Args, ask: Ask) -> str:
    """Any other word goes in the log."""
    game, word = args.fight.game, args.text("track")
    if word and not matches(word, list(game.tracks)):
        ask.say("{}", word)
        return game.first_track
    return args.choice("track", list(game.tracks), game.first_track)


def _settle_check(args: Args) -> None:
    if args.text("number").startswith(("+", "-", "−")):
        raise Refusal(f"A number alone is the target. For a modifier, write bonus={args.text('number')}.")
    if args.values.keys() >= {"number", "target"}:
        raise Refusal("Give the target number once.")
    if "vs" not in args.values and (
        idle := [key for key in args.values if key.startswith(("against", "defend."))]
    ):
        raise Refusal(f"{idle[0]}= is for an opponent; name one with vs=.")


def _roller(args: Args, step: str) -> Combatant | None:
    """The player whose dice these are, if the players roll their own."""
    fight = args.fight
    if fight.scene.dice != "players":
        return None
    if fight.current and not fight.scene.ended:
        return fight.current
    return args.creatures()[0] if step == "healing" else None


def _amount(args: Args, ask: Ask, step: str) -> tuple[int, str]:
    roll = roll_of(step, args.text("amount"))
    if not roll.dice and roll.bonus < 0:
        opposite = "heal" if step == "damage" else "damage"
        raise Refusal(f"The amount cannot be negative; use {opposite} instead.")
    track = _track(args, ask)
    ask.about(_roller(args, step))
    return max(0, ask.roll(roll)), track


def damage(fight: Fight, args: Args, ask: Ask) -> None:
    targets = args.creatures()
    amount, track = _amount(args, ask, "damage")
    for who in targets:
        ask.about(who, who)
        if who is not targets[0]:
            ask.say("damage {}", amount)
        called = games.of(fight).combat.called_damage(args, ask, who, amount)
        dealt = portion(ask, called, share(args, who.id))
        tracks.harm(fight, ask, who, track, adjusted(ask, dealt))


def heal(fight: Fight, args: Args, ask: Ask) -> None:
    targets = args.creatures()
    amount, track = _amount(args, ask, "healing")
    for who in targets:
        tracks.heal(fight, ask, who, track, amount)


def _mark_rest(fight: Fight, args: Args, who: Combatant) -> None:
    """The library refills them too, whatever has hurt them. Of two rests in one event, the later will do."""
    if who.pauses and who.pauses[-1].is_rest and not (fight.scene.ended or who.pauses[-1].opens):
        who = fight.change(who, pauses=who.pauses[:-1])
    paused(fight, who, is_rest=True, opens=args.stamp if fight.scene.ended else "")


def rest(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures() or args.people("who", "party"):
        for name, spec in fight.game.tracks.items():
            if (track := fight.track(who, name)).lost:
                ask.say("· {} {} → {}", spec.label, track.now, track.max)
        for key, mark in refills(fight.game, who.sheet).items():
            ask.say("· {} {} → {}", field_for(fight.game, who.sheet, key).label, who.stats.get(key, 0), mark)
        for thing in short_things(who.sheet):
            ask.say("· {} {} → {}", thing.name, thing.stats["count"], thing.stats["refill"])
        if who.base:
            _mark_rest(fight, args, who)
        ask.note("{} rests", fight.write(who, rested(fight.game, who.sheet)), tone="good", public=True)
        tracks.settle(fight, ask, fight.latest(who))


def _until(args: Args, tag: Tag) -> Tag:
    edge, _, name = args.text("until").partition(":")
    if edge.lower() not in ("start", "end") or not name or "rounds" in args.values:
        raise Refusal("Give either a number of rounds, or until=start:WHO or until=end:WHO.")
    anchor = only(args.people("until", name), name)
    return replace(tag, ends="start" if edge.lower() == "start" else "end", anchor=anchor.id)


def _settle_tag(args: Args) -> None:
    """A number after the name is its rounds, unless it is plainly an effect."""
    if "," in args.text("name") and "name" not in args.quoted:
        raise Refusal("Put on one tag at a time. A name with a comma goes in quotes.")
    if rounds := args.text("rounds"):
        name = args.values["name"] = args.text("name").removesuffix(" for")
        is_a_key = any(field.key == name for field in tags.all_effects(args.fight.game))
        if is_a_key or rounds.startswith(("+", "-", "−")):
            key = name if is_a_key else "bonus"
            raise Refusal(
                f"A number alone is the rounds. For an effect, name the tag and add {key}={rounds}."
            )


def tag(fight: Fight, args: Args, ask: Ask) -> None:
    new = tags.from_edits(fight.game, parse_name(args.text("name")), args.edits)
    if "until" in args.values:
        new = _until(args, new)
    elif "rounds" in args.values:
        new = tags.timed(fight.scene, new, args.number("rounds", low=1))
    if new.name not in (*tags.COMMON, *fight.scene.tag_names):
        fight.scene.tag_names = (new.name, *fight.scene.tag_names[:29])
    for who in args.many():
        tags.apply(fight, ask, who, new)


def untag(fight: Fight, args: Args, ask: Ask) -> None:
    everyone = args.many()
    names = [pick.name for pick in _their_tags(args)]
    if not names:
        raise Refusal(f"{listing((who.name for who in everyone), 'and')}: no tags to take off.")
    name = args.named("name", names, "tag")
    for who in everyone:
        for held in who.tags:
            if held.name.casefold() == name.casefold():
                tags.remove(fight, ask, who, held)


def _their_tags(args: Args) -> list[Pick]:
    names = {held.name.casefold(): held.name for who in args.many() for held in who.tags}
    return [Pick(name) for name in names.values()]


TAG_QUESTION = "Which tag, and how many rounds? It only reminds, unless you add bonus=-2 or skip."


def _tag_names(args: Args) -> list[Pick]:
    in_use = [held.name for who in args.fight.roster for held in who.tags]
    return [Pick(name) for name in dict.fromkeys([*in_use, *args.fight.scene.tag_names, *tags.COMMON])]


def check(fight: Fight, args: Args, ask: Ask) -> None:
    opponent = args.creature("vs") if "vs" in args.values else None
    if "number" in args.values:
        args.values["target"] = args.text("number")
    if opponent and "target" in args.values:
        raise Refusal("A check is against a target or an opponent; give only one of target= and vs=.")
    for who in args.creatures():
        test = games.of(fight).combat.check(args, ask, who, opponent)
        ask.about(who, opponent, ask.stake(who, [(opponent or who, test)]))
        result = test.result(ask)
        tone = {"passes": "good", "wins": "good", "fails": "bad", "loses": "bad"}.get(result, "")
        if opponent:
            ask.note("{} {} against {}", who, result, opponent, tone=tone)
        else:
            ask.note("{} {}", who, result, tone=tone)


def roll(fight: Fight, args: Args, ask: Ask) -> None:
    ask.about(None)
    ask.note("Rolled {}", ask.roll(roll_of("roll", args.text("dice"))))


def commands(game: Game) -> tuple[Command, ...]:
    track = Param("track", optional=True, choices=fixed(*game.tracks))
    others = " or ".join(list(game.tracks)[1:])
    amount = Param("amount", prompt=f"How much? A number or dice; add {others} for that track")
    return (
        Command(
            "damage",
            "Damage, straight onto a track",
            damage,
            settle=partial(_settle_amount, kinds=KINDS_OF_DAMAGE),
            params=(Param("who", "who", prompt="Who takes damage?", hostile=lambda _: True), amount, track),
            options=(Param("half", "who"), Param("double", "who")),
            flags=tuple(switch.flag for switch in game.combat.damage_switches),
            key="d",
            repeatable=True,
            switches=game.combat.damage_switches,
        ),
        Command(
            "heal",
            "Give back what a track has lost",
            heal,
            settle=_settle_amount,
            params=(Param("who", "who", prompt="Who is healed?"), amount, track),
            key="h",
            repeatable=True,
        ),
        Command(
            "tag",
            "Put a condition on someone",
            tag,
            settle=_settle_tag,
            params=(
                Param("who", "who", prompt="Tag whom?"),
                Param("name", "name", prompt=TAG_QUESTION, choices=_tag_names),
                Param("rounds", "number", optional=True),
            ),
            options=(Param("until", choices=fixed("start:", "end:")),),
            fields=tags.all_effects(game),
            key="t",
            repeatable=True,
        ),
        Command(
            "untag",
            "Take a condition off",
            untag,
            params=(
                Param("who", "who", prompt="Untag whom?"),
                Param("name", "name", prompt="Which tag?", choices=_their_tags, menu="if-several"),
            ),
            key="T",
        ),
        Command(
            "check",
            "Make a check, plain or opposed",
            check,
            settle=_settle_check,
            params=(
                Param("who", "who", prompt="Who makes the check?"),
                Param("stat", prompt="Of what?", choices=fixed(*game.combat.check_stats), menu="always"),
                Param("number", "number", optional=True),
            ),
            options=(
                Param("target", "number"),
                Param("vs", "one"),
                Param("against", choices=fixed(*game.combat.check_stats)),
                *BONUSES,
                *game.combat.check_options,
            ),
            rest="Against what? A target number, or vs=WHO",
            rest_choices=lambda args: game.combat.check_skills(args.fight, args.creatures()[0]),
            key="k",
            on_phones="Check",
            in_words=("make a check of {stat}", "with {rest}"),
            shows_chance=True,
            repeatable=True,
        ),
        Command(
            "roll",
            "Roll any dice",
            roll,
            params=(Param("dice", "name", prompt="Which dice? For example 2d6+3", may_hold="anything"),),
            key="r",
            repeatable=True,
        ),
        Command(
            "rest",
            "Recover every track, and whatever refills; the party, unless you name someone",
            rest,
            key="Z",
            params=(Param("who", "who", optional=True),),
            group="Library",
        ),
    )
