"""Commands for checks and plain rolls."""

from functools import cache

from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.sheet import THING, Item
from tracker.model.text import listing
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.combat.kinds import damage_of
from tracker.rules.combat.saving import Save, saved_against
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BONUSES, EDGES, Command, Param, Switch, fixed
from tracker.rules.commands.likelihood import (
    SOMETIMES,
    if_they,
)
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.sheets.items import edit_item
from tracker.rules.sheets.things import track_of
from tracker.rules.tracks import harm

_VERDICTS = {"passes": "Passed", "fails": "Failed", "wins": "Won", "draws": "Drew", "loses": "Lost"}


def _settle_check(args: Args) -> None:
    if args.text("number").startswith(("+", "-", "−")):
        raise Refusal(f"A number alone is the target. For a modifier, write bonus={args.text('number')}.")
    if args.values.keys() >= {"number", "target"}:
        raise Refusal("Give the target number once.")
    if "vs" not in args.values and (
        idle := [key for key in args.values if key.startswith(("against", "defend."))]
    ):
        raise Refusal(f"{idle[0]}= is for an opponent; name one with vs=.")
    if "vs" not in args.values and (idle := [flag for flag in EDGES[2:] if flag in args.flags]):
        raise Refusal(f"{idle[0]} is for an opponent; name one with vs=.")
    _settle_peril(args)


def _peril(args: Args) -> Item | None:
    """What failing brings, described as a thing would be."""
    if not args.edits:
        return None
    return edit_item(_peril_kind(args.fight.game), Item("check", ""), args.edits)


@cache
def _peril_kind(game: Rules) -> ItemKind:
    described = game.kinds[THING].fields
    wanted = [
        field for field in described if field.key.partition(".")[0] in ("damage", "track", "tag", "rounds")
    ]
    return ItemKind("check", tuple(wanted), "")


def _settle_peril(args: Args) -> None:
    if "harm" in args.values:
        if any(edit.key == "damage" for edit in args.edits):
            raise Refusal("The damage is given twice; give it once.")
        args.edits.append(Edit("damage", args.values.pop("harm")))
    peril = _peril(args) or Item("check", "")
    keys = {*peril.stats, *peril.traits, *args.flags & {"half"}}
    for key in sorted(keys):
        needed = "damage" if key in ("half", "track", "damage") else "tag"
        if needed not in keys:
            raise Refusal(f"{key} means nothing here without {needed}=.")
    needs_a_number = args.edits and games.of(args.fight).combat.has_target_numbers
    if needs_a_number and args.values.keys().isdisjoint(("number", "target", "vs")):
        raise Refusal("Nobody can fail a check with nothing to beat; give a target number.")


def _save(args: Args, peril: Item, who: Combatant, test: Check) -> Save:
    game, dice = args.fight.game, peril.traits.get("damage")
    save = saved_against(
        test, who, track_of(game, peril), damage_of(dice) if dice else None, "half" in args.flags
    )
    return replace(save, tag=tags.tag_from(peril))


def _test(args: Args, ask: Ask, who: Combatant) -> Check:
    opponent = args.creature("vs") if "vs" in args.values else None
    if opponent and args.values.keys() & {"number", "target"}:
        raise Refusal("A check is against a target or an opponent; give only one of target= and vs=.")
    return games.of(args.fight).combat.check(args, ask, who, opponent)


def _is_in_the_open(peril: Item | None) -> bool:
    """One that brings only a secret tag passes for a plain check."""
    return peril is not None and ("damage" in peril.traits or "tag.secret" not in peril.stats)


def _those_at_risk(args: Args, ask: Ask) -> list[Combatant]:
    everyone = args.creatures()
    able = [who for who in everyone if not (who.down or who.away)]
    if not able:
        raise Refusal("The downed do not roll, and that leaves nobody.")
    if len(able) < len(everyone):
        ask.note("No roll for {}", listing((who.name for who in everyone if who not in able), "and"))
    return able


def check(fight: Fight, args: Args, ask: Ask) -> None:
    opponent, peril = args.creature("vs") if "vs" in args.values else None, _peril(args)
    suffering = []
    verdicts: dict[str, list[str]] = {}
    for who in _those_at_risk(args, ask) if peril else args.creatures():
        test = replace(_test(args, ask, who), is_trap=_is_in_the_open(peril))
        ask.about(who, opponent, ask.declare(who, [(opponent or who, test)]))
        result = test.result(ask)
        tone = {"passes": "good", "wins": "good", "fails": "bad", "loses": "bad"}.get(result, "")
        if test.is_decisive:
            ask.judge_roll(who, result)
            verdicts.setdefault(result, []).append(who.name)
        if opponent:
            ask.judge_roll(opponent, {"wins": "loses", "loses": "wins"}.get(result, result))
            ask.note("{} {} against {}", who, result, opponent, tone=tone, public=test.is_trap)
        else:
            ask.note("{} {}", who, result, tone=tone)
            if test.is_trap:
                ask.tell("{} {} against a trap", who, "saves" if result == "passes" else "fails to save")
        if peril:
            save = _save(args, peril, who, test)
            if degree := save.degree_if(passes=tone != "bad"):
                suffering.append((who, save, degree))
    if suffering and ask.plays_out:
        _suffer(fight, ask, suffering)
    if sum(map(len, verdicts.values())) > 1:
        _sum_up(ask, verdicts)


def _sum_up(ask: Ask, verdicts: dict[str, list[str]]) -> None:
    """A small log keeps this line in sight, when it has no room for each roll."""
    groups = (
        f"{_VERDICTS[result]}: {listing(verdicts[result], 'and')}"
        for result in _VERDICTS
        if result in verdicts
    )
    ask.note("{}", " · ".join(groups), tone="total")
    ask.lead()


def _suffer(fight: Fight, ask: Ask, suffering: list[tuple[Combatant, Save, int]]) -> None:
    ask.about(None)
    power = suffering[0][1].power(ask)
    for index, (who, save, degree) in enumerate(suffering):
        ask.about(who, who)
        if not save.harmless:
            if index:
                ask.say("damage {}", sum(power))
            harm(fight, ask, who, save.track, save.damage(ask, degree, power, soak=0))
        if tag := save.tag_at(degree):
            tags.inflict(fight, ask, who, tag)


def _preview(args: Args, who: Combatant) -> list[Blow]:
    peril = _peril(args)
    return (
        [_save(args, peril, who, _test(args, Lenient(), who))] if peril and "damage" in peril.traits else []
    )


def roll(fight: Fight, args: Args, ask: Ask) -> None:
    ask.about(None)
    ask.note("Rolled {}", ask.roll(roll_of("roll", args.text("dice"))))


def commands(game: Game) -> tuple[Command, ...]:
    return (
        Command(
            "check",
            "Make a check, plain or opposed",
            check,
            settle=_settle_check,
            params=(
                Param("who", "who", prompt="Who makes the check?"),
                Param(
                    "stat",
                    prompt=game.combat.stat_question,
                    choices=fixed(*game.combat.check_stats),
                    menu="always",
                ),
                Param("number", "number", optional=True, lead="dc"),
                Param("harm", "damage", optional=True),
            ),
            options=(
                Param("target", "number"),
                Param("vs", "one"),
                Param("against", choices=fixed(*game.combat.check_stats)),
                *BONUSES,
                *game.combat.check_options,
            ),
            flags=("half", *game.combat.check_flags, *EDGES),
            fields=_peril_kind(game).fields,
            unkeyed=("bonus", "track", "tag"),
            switches=(Switch("half", "<", "half on a pass"),),
            preview=_preview,
            rest=f"Against what? {game.combat.target_in_words}, or vs=WHO. For a trap, add damage: 14 2d6",
            rest_choices=lambda args: game.combat.check_skills(args.fight, args.creatures()[0]),
            key="k",
            on_phones="Check",
            rest_on_phones="With a skill?",
            in_words=("make a check of {stat}", "with {rest}"),
            shows_chance=True,
            repeatable=True,
            likely=if_they(lambda who: who.tracks, SOMETIMES),
        ),
        Command(
            "roll",
            "Roll any dice",
            roll,
            params=(Param("dice", "name", prompt="Which dice? For example 2d6+3", may_hold="anything"),),
            key="r",
            repeatable=True,
        ),
    )
