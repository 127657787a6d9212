"""Commands that put tags on and take them off."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.sheet import Tag
from tracker.model.text import listing, parse_name
from tracker.rules import conditions, tags
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.commands.patients import spare_beaten_foes
from tracker.rules.commands.who import only
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight

SURPRISED = Tag("surprised", ends="end", skip=True, defenceless=True)


def _until(args: Args, tag: Tag, bearer: Combatant) -> Tag:
    """With nobody named, the turn is the bearer's own."""
    edge, colon, name = args.text("until").partition(":")
    if edge.lower() not in ("start", "end") or (colon and not name) or "rounds" in args.values:
        raise Refusal("Give either a number of rounds, or until=start:WHO or until=end:WHO.")
    anchor = only(args.people("until", name), name) if name else bearer
    return replace(tag, ends="start" if edge.lower() == "start" else "end", anchor=anchor.id)


def _settle_surprise(args: Args) -> None:
    """`tag WHO surprised` is `surprise WHO`, unless the GM has said what else it does."""
    if args.text("name").casefold() != SURPRISED.name:
        return
    given = tags.resolved(args.fight.scene.conditions, _new_tag(args))
    if not tags.effects(args.fight.game, given):
        args.edits += [Edit("skip", "yes"), Edit("defenceless", "yes")]
        if "rounds" not in args.values:
            args.values.setdefault("until", "end")


def _new_tag(args: Args) -> Tag:
    return tags.from_edits(args.fight.game, parse_name(args.text("name")), args.edits)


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
    _settle_surprise(args)
    if tags.resolved(args.fight.scene.conditions, _new_tag(args)).heal:
        spare_beaten_foes(args)


def tag(fight: Fight, args: Args, ask: Ask) -> None:
    new = _new_tag(args)
    if "rounds" in args.values:
        new = tags.timed(fight.scene, new, args.number("rounds", low=1))
    if new.name not in (*tags.COMMON, *fight.scene.tag_names):
        fight.scene.tag_names = (new.name, *fight.scene.tag_names[:29])
    for who in args.many():
        tags.apply(fight, ask, who, _until(args, new, who) if "until" in args.values else new)


def surprise(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        tags.apply(fight, ask, who, replace(SURPRISED, anchor=who.id))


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


def _tag_question(args: Args) -> str:
    if args.fight.scene.conditions:
        return "Which tag, and how many rounds? Add bonus=-2 or skip for effects of its own."
    return TAG_QUESTION


def commands(game: Game) -> tuple[Command, ...]:
    return (
        Command(
            "tag",
            "Put a condition on someone",
            tag,
            settle=_settle_tag,
            params=(
                Param("who", "who", prompt="Tag whom?"),
                Param("name", "name", prompt=_tag_question, choices=conditions.tag_picks),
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
            "surprise",
            "Take away their first turn, and their defence until then",
            surprise,
            params=(Param("who", "who", prompt="Who is surprised?"),),
            group="Order",
        ),
    )
