"""Commands that put tags on and take them off."""

from msgspec.structs import replace

from tracker.model.damage import KINDS
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.sheet import COMMON_TAGS, SURPRISED, Tag
from tracker.model.text import listing, parse_name, quote
from tracker.rules import conditions, tags, turns
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.commands.likelihood import SOMETIMES, always, if_they
from tracker.rules.commands.patients import spare_beaten_foes
from tracker.rules.commands.who import only
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight

AS_SURPRISE = "as-surprise"
"""A flag that is never typed. An older action's tag of that name was only a reminder."""
RESISTING = {
    **dict.fromkeys(("resist", "resists", "resistant", "resistance"), "resist"),
    **dict.fromkeys(("vulnerable", "vulnerability"), "vulnerable"),
    **dict.fromkeys(("immune", "immunity"), "immune"),
}


def _until(args: Args, tag: Tag) -> Tag:
    edge, _, name = args.text("until").partition(":")
    if edge.lower() not in ("start", "end") or not name or "rounds" in args.values:
        raise Refusal("Give either a number of rounds, or until=start:WHO or until=end:WHO.")
    anchor = only(args.people("until", name), name)
    return replace(tag, ends="start" if edge.lower() == "start" else "end", anchor=anchor.id)


def _new_tag(args: Args) -> Tag:
    return tags.from_edits(args.fight.game, parse_name(args.text("name")), args.edits)


def _keys_with_figures(args: Args) -> list[str]:
    return [field.key for field in tags.all_effects(args.fight.game) if not (field.is_flag or field.is_list)]


def _effect_in_the_name(args: Args) -> str:
    """`resist=fire` for `warded resist fire`, and `bonus=2` for `blessed bonus 2`."""
    words = args.text("name").split()
    for index, word in enumerate(words):
        after = [each for each in words[index + 1 :] if each not in ("to", "and")]
        kinds = after or [each for each in words if each in KINDS]
        if word in RESISTING and kinds and all(edit.key != RESISTING[word] for edit in args.edits):
            return f"{RESISTING[word]}={','.join(kinds)}"
    if (
        len(words) > 1
        and words[-1] in _keys_with_figures(args)
        and "rounds" in args.values
        and not args.edits
    ):
        return f"{words[-1]}={args.text('rounds')}"
    return ""


def _refuse_an_effect_in_the_name(args: Args) -> None:
    name = args.text("name")
    if "name" in args.quoted or tags.condition_named(args.fight.scene.conditions, name):
        return
    if effect := _effect_in_the_name(args):
        raise Refusal(
            f"For that effect, name the tag and add {effect}. "
            f"If it is all a name, write {quote(name, always=True)}."
        )


def _settle_tag(args: Args) -> None:
    """A number after the name is its rounds, unless it is plainly an effect."""
    if "," in args.text("name") and "name" not in args.quoted:
        raise Refusal("Put on one tag at a time. A name with a comma goes in quotes.")
    if rounds := args.text("rounds"):
        name = args.values["name"] = args.text("name").removesuffix(" for")
        is_a_key = name in _keys_with_figures(args)
        if is_a_key or rounds.startswith(("+", "-", "−")):
            key = name if is_a_key else "bonus"
            raise Refusal(
                f"A number alone is the rounds. For an effect, name the tag and add {key}={rounds}."
            )
    _refuse_an_effect_in_the_name(args)
    if args.text("name").lower() in ("advantage", "disadvantage") and not args.edits:
        args.edits.append(Edit(args.text("name").lower(), "yes"))
        args.quoted.add("name")
    meant = tags.resolved(args.fight.conditions, _new_tag(args))
    if meant.name.casefold() == SURPRISED and not tags.effects(args.fight.game, meant):
        args.flags.add(AS_SURPRISE)
    if meant.heal:
        spare_beaten_foes(args)


def tag(fight: Fight, args: Args, ask: Ask) -> None:
    new = _new_tag(args)
    if "until" in args.values:
        new = _until(args, new)
    elif "rounds" in args.values:
        new = tags.timed(fight.scene, new, args.number("rounds", low=1))
    if AS_SURPRISE in args.flags:
        turns.surprise(fight, ask, args.creatures(), new)
        return
    if new.name not in (*COMMON_TAGS, *fight.scene.tag_names):
        fight.scene.tag_names = (new.name, *fight.scene.tag_names[:29])
    everyone = args.many()
    for who in everyone:
        if len(everyone) == 1 and tags.is_immune(who.sheet, new):
            ask.limit(f"{who.name} is immune to {new.name}")
        elif tags.shrugs_off(ask, who, new):
            continue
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


def _tag_question(args: Args) -> str:
    if args.fight.conditions:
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
            likely=always(SOMETIMES),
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
            likely=if_they(lambda who: who.tags, SOMETIMES),
        ),
        Command(
            "surprise",
            "Take away their first turn, and their defence until then",
            lambda fight, args, ask: turns.surprise(fight, ask, args.creatures(), Tag(SURPRISED)),
            params=(Param("who", "who", prompt="Who is surprised?"),),
            group="Order",
        ),
    )
