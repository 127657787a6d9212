"""A whole sheet as rows, for the terminal and the phones alike."""

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.damage import kinds_in_words
from tracker.model.sheet import THING, Sheet, Tag, Track
from tracker.model.text import plural
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.combat.kinds import RESISTANCES
from tracker.rules.contract.display import Row
from tracker.rules.contract.rules import TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import dice_in
from tracker.rules.sheets import kept_text
from tracker.rules.sheets.table_fields import XP, is_dead
from tracker.rules.sheets.things import counted


def track_role(spec: TrackSpec, track: Track) -> str:
    if spec.is_resource:
        return "mana"
    if 2 * track.now > track.max:
        return "good"
    if 4 * track.now > track.max:
        return "warn"
    return "bad"


def figures(track: Track) -> str:
    return f"{track.now}/{track.max}" + (f"+{track.temp}" if track.temp else "")


def _dice(who: Combatant, name: str) -> str:
    return dice_in(who.tracks[name].dice) if name in who.tracks else ""


def _text_rows(sheet: Sheet) -> list[Row]:
    """Names can be long, so they are not labels."""
    return [
        Row("", f"{name}: {text}" if text else name, tone=tone, is_in_panel=field in kept_text.UNPLAYED)
        for field, tone in zip(kept_text.FIELDS, ("accent", "", "dim"), strict=True)
        for name, text in kept_text.passages(sheet, field)
    ]


def _tag_row(fight: Fight, tag: Tag) -> Row:
    """Its badge says as much if it does nothing but last."""
    text, left = tags.describe(fight, tag), tags.rounds_left(fight, tag)
    only_lasts = text == (plural(left, "round") if left else tags.UNTIL_REMOVED)
    return Row(tag.name, text, tone="warn", same_as=tags.badge(fight, tag) if only_lasts else "")


def sheet_rows(fight: Fight, who: Combatant) -> list[Row]:
    game = games.of(fight)
    rows = [Row("Dead", "beyond healing", tone="bad")] if is_dead(who.sheet) else []
    if who.side != "event":
        rows += game.display.stat_rows(fight, who)
        for name, spec in game.tracks.items():
            track = fight.track(who, name)
            if track.lost or game.display.shows_track(who, name):
                gauge = track.now, track.max
                rows.append(Row(spec.label, figures(track), gauge, track_role(spec, track), same_as=name))
    rows += [_tag_row(fight, tag) for tag in who.tags]
    if who.side != "event":
        rows += game.display.detail_rows(fight, who)
    if owned := [counted(thing.name, thing.stats["count"]) for thing in who.owned(THING)]:
        rows.append(Row("Things", ", ".join(owned)))
    rows += [
        Row(item.name, uses.left(item), tone="mana")
        for item in who.items
        if uses.is_limited(item) and item.kind in game.kinds
    ]
    rows += [
        Row(f"{spec.label} dice", dice) for name, spec in game.tracks.items() if (dice := _dice(who, name))
    ]
    rows += [
        Row(label, kinds_in_words(who.traits[key])) for key, label in RESISTANCES.items() if key in who.traits
    ]
    if who.side == "pc" and (xp := who.stats.get(XP.key)):
        rows.append(Row(XP.label, f"{xp:,}"))
    if extra := who.stats.get("extra"):
        rows.append(Row("Turns", f"{extra + 1} a round"))
    if alias := who.traits.get("alias"):
        rows.append(Row("Alias", alias))
    rows += [Row(f"Below {reminder.when}", reminder.text, tone="dim") for reminder in who.reminders]
    if who.sheet.defend != "ask":
        rows.append(Row("Defence", who.sheet.defend))
    rows += _text_rows(who.sheet)
    if who.sheet.note:
        rows.append(Row("Note", who.sheet.note))
    return rows
