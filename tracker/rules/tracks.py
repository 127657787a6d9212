"""Damage, healing, and going down and getting up."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet, Track
from tracker.rules.ask import Ask
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.table_fields import is_dead


def refit(ruleset: Ruleset, sheet: Sheet) -> Sheet:
    """The sheet with maxima that follow its stats, and the wounds that it had."""
    if sheet.side == "event":
        return replace(sheet, tracks={})
    tracks = sheet.tracks.copy()
    for key, maximum in ruleset.game.maxima(ruleset, sheet).items():
        track = tracks.get(key, Track(0))
        if not track.fixed:
            tracks[key] = replace(track, max=max(0, maximum))
    return sheet if tracks == sheet.tracks else replace(sheet, tracks=tracks)


def refit_all(fight: Fight) -> None:
    for who in fight.roster:
        fight.write(who, refit(fight.ruleset, who.sheet))


def is_down(game: Rules, sheet: Sheet) -> bool:
    return sheet.side != "event" and (is_dead(sheet) or game.is_down(sheet))


def fallen_word(who: Combatant) -> str:
    """For someone who is down."""
    return "dead" if is_dead(who.sheet) else "down"


def settle(fight: Fight, ask: Ask, who: Combatant) -> None:
    """Mark the combatant down, or up again, if the game now says so."""
    down = is_down(fight.game, who.sheet)
    if down == who.down:
        return
    who = fight.change(who, down=down, falls=who.falls + 1 if down else who.falls)
    if down:
        ask.note("{} is {}", who, fallen_word(who), tone="bad", public=True)
        fight.game.leaves_play(fight, ask, who)
    else:
        ask.note("{} is back up", who, tone="good", public=True)
        fight.game.gets_up(fight, ask, who)


def harm(fight: Fight, ask: Ask, who: Combatant, name: str, amount: int, by: Combatant | None = None) -> None:
    """Take `amount` off a track and any that it spills into, and finish the log line."""
    left = amount
    for each in fight.game.spilling(name):
        track = fight.track(fight.latest(who), each)
        share = min(left, track.now + track.temp) if fight.game.tracks[each].spills_into else left
        if share or not left:
            _harm_track(fight, ask, who, each, share, by)
        if not (left := left - share):
            break
    if amount and not fight.game.tracks[name].is_resource:
        fight.game.harmed(fight, ask, fight.latest(who), amount)


def _harm_track(fight: Fight, ask: Ask, who: Combatant, name: str, amount: int, by: Combatant | None) -> None:
    """Temporary points go first."""
    game, who = fight.game, fight.latest(who)
    key = game.track_key(fight.ruleset, who.sheet, name)
    track = who.tracks[key]
    before, absorbed = track.now, 0
    if track.temp:
        absorbed = min(track.temp, amount)
        ask.say("· temporary {} → {}", track.temp, track.temp - absorbed)
    loss = min(before, amount - absorbed)
    tracks = {**who.tracks, key: replace(track, lost=track.lost + loss, temp=track.temp - absorbed)}
    spec = game.tracks[name]
    wound = 0 if spec.is_resource else loss + absorbed
    who = fight.change(who, sheet=replace(who.sheet, tracks=tracks), taken=who.taken + wound)
    if by is not None and wound:
        fight.change(by, dealt=fight.latest(by).dealt + wound)
    ask.say("· {} {} → {}", spec.label, before, before - loss)
    ask.note("{} takes {}", who, amount, tone="bad" if amount else "")
    if not amount:
        ask.tell("{} is unharmed", who)
        return
    if who.side == "pc":
        ask.tell("{} loses {} {}", who, amount, spec.label)
    elif wound:
        ask.tell("{} takes damage", who)
    if loss == before:
        game.emptied(fight, ask, who, name, again=before == 0)
        settle(fight, ask, fight.latest(who))


def heal(fight: Fight, ask: Ask, who: Combatant, name: str, amount: int) -> None:
    who = fight.latest(who)
    if is_dead(who.sheet):
        ask.note("{} is dead, and regains nothing", who)
        return
    before = fight.track(who, name)
    who = set_now(fight, who, name, before.now + amount)
    after = fight.track(who, name)
    ask.say("· {} {} → {}", fight.game.tracks[name].label, before.now, after.now)
    ask.note("{} regains {}", who, after.now - before.now, tone="good")
    if who.side == "pc" or not fight.game.tracks[name].is_resource:
        ask.tell("{} recovers", who)
    settle(fight, ask, who)


def set_now(fight: Fight, who: Combatant, name: str, value: int) -> Combatant:
    who = fight.latest(who)
    key = fight.game.track_key(fight.ruleset, who.sheet, name)
    return fight.change_sheet(who, tracks={**who.tracks, key: at(who.tracks[key], value)})


def at(track: Track, value: int) -> Track:
    """The track at that value, or as near as it can go."""
    return replace(track, lost=track.max - max(0, min(track.max, value)))


def in_words(track: Track) -> str:
    """How hurt someone looks."""
    if not track.lost:
        return "unhurt"
    return "hurt" if 2 * track.now > track.max else "badly hurt"
