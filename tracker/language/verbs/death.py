"""Commands for dying, and for coming back to life."""

from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.rules import tracks
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.likelihood import NOW, SELDOM, if_they
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import DEAD, brought_to_life, is_dead


def kill(fight: Fight, args: Args, ask: Ask) -> None:
    living = [who for who in args.creatures() if not is_dead(who.sheet)]
    if not living:
        raise Refusal(f"{listing((who.name for who in args.creatures()), 'and')}: dead already.")
    for named in living:
        who = fight.set_trait(tracks.set_now(fight, named, fight.game.first_track, 0), DEAD.key, "yes")
        if who.down:
            ask.note("{} is dead", who, tone="bad", public=True)
        tracks.settle(fight, ask, who)


def revive(fight: Fight, args: Args, ask: Ask) -> None:
    """They have 1 on each track that was empty, even one that is not in use just now."""
    dead = [who for who in args.creatures() if is_dead(who.sheet)]
    if not dead:
        raise Refusal(f"{listing((who.name for who in args.creatures()), 'and')}: not dead; try heal.")
    for who in dead:
        fight.write(who, brought_to_life(fight.latest(who).sheet))
        for key, track in who.tracks.items():
            whose, _, name = key.rpartition(".")
            spec = fight.game.tracks[name]
            if not (spec.is_resource or track.now):
                raised = tracks.at(track, 1)
                fight.change_sheet(who, tracks=fight.latest(who).tracks | {key: raised})
                ask.say("· {} 0 → {}", f"{whose} {spec.label}".strip(), raised.now)
        ask.note("{} comes back to life", who, tone="good", public=True)
        tracks.settle(fight, ask, fight.latest(who))


def instead_of_damage(args: Args) -> list[Pick]:
    return [Pick("kill", "dead outright, and beyond healing", verb="kill", is_a_verb=True)]


def instead_of_healing(args: Args) -> list[Pick]:
    is_wanted = any(is_dead(who.sheet) for who in args.many())
    return [Pick("revive", "bring them back to life", verb="revive", is_a_verb=True)] if is_wanted else []


COMMANDS = (
    Command(
        "kill",
        "Make someone dead, and beyond healing",
        kill,
        params=(Param("who", "who", prompt="Who dies?"),),
        likely=if_they(lambda who: who.tracks and not is_dead(who.sheet), SELDOM),
    ),
    Command(
        "revive",
        "Bring the dead back to life",
        revive,
        params=(Param("who", "who", prompt="Who lives again?"),),
        likely=if_they(lambda who: is_dead(who.sheet), NOW),
    ),
)
