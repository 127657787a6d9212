"""Tags that last only while someone keeps them going."""

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Source
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param
from tracker.rules.fight import Fight
from tracker.rules.tag_layers import all_layers, bears_a_sustained_tag


def sources_of(fight: Fight, who: Combatant) -> list[Source]:
    found = (
        tag.source
        for bearer in fight.those(bears_a_sustained_tag)
        for tag in all_layers(bearer.tags)
        if bearer.id in fight.scene.order
    )
    return list(dict.fromkeys(source for source in found if source and source.who == who.id))


def end(fight: Fight, ask: Ask, who: Combatant) -> None:
    for source in sources_of(fight, who):
        tags.remove_from_source(fight, ask, source)


def after_damage(fight: Fight, ask: Ask, who: Combatant, damage: int) -> None:
    check = fight.game.concentration(fight, who, damage) if sources_of(fight, who) else None
    if check is None:
        return
    ask.about(who)
    if check.succeeds(ask):
        ask.note("{} keeps concentrating", who, tone="good")
        ask.confide("{} keeps concentrating", who)
    else:
        ask.note("{} loses concentration", who, tone="bad")
        ask.confide("{} loses concentration", who)
        end(fight, ask, who)


def drop(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature() if "who" in args.values else args.actor
    if not sources_of(fight, who):
        raise Refusal(f"{who.name} is sustaining nothing.")
    ask.note("{} stops sustaining", who)
    ask.confide("{} stops sustaining", who)
    end(fight, ask, who)


DROP = Command(
    "drop",
    "End the tags that someone sustains",
    drop,
    params=(Param("who", "one", optional=True, prompt="Who stops?"),),
    group="Magic",
    on_phones="Drop a spell",
    in_words=("stop sustaining",),
)
