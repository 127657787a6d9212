"""A door as it is drawn: in one row, and in detail, with who is behind it and how they are."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import age, split_number
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.storage.fight_file import FightFile
from tracker.storage.listing import Listed
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.panels.marks import SIDE_ROLES
from tracker.ui.screens.home.doors import PARTIES, UNDER_WAY, Door, FirstGame, FirstStep, Kept, Saved
from tracker.views.entries import describe_entry, on_show, tags_and_gear, tracks_of
from tracker.views.sheet_rows import figures, track_role
from tracker.views.status import badges, status

GAME_WIDTH, STAGE_WIDTH = 16, 10
NAME_WIDTH, GAUGE_WIDTH = 14, 6
ROOM_FOR_WHEN, ROOM_FOR_AGO = 70, 96
_IN_A_FEW_WORDS = {
    "dreamscape": "hit, evade and soak; spells built from mana",
    "dreaming-awake": "parry or dodge, and the power of Shiny",
    "two-selves": "a waking self and a dreaming one",
    "d20": "fifth edition; it imports your bestiary",
    "plain": "any other game: initiative, hit points and tags",
}


def _roll_call(names: Iterable[str]) -> str:
    kinds: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name in names:
        kind = split_number(name)[0]
        kinds[kind] = name
        counts[kind] += 1
    return ", ".join(name if counts[kind] == 1 else f"{kind} ×{counts[kind]}" for kind, name in kinds.items())


def about(door: Door) -> str:
    if isinstance(door, FirstStep):
        return door.about
    if isinstance(door, FirstGame):
        return _IN_A_FEW_WORDS[door.game.key]
    if isinstance(door, Kept):
        return describe_entry(door.library, door.entry) or "Nobody yet."
    return door.fight.problem or door.outcome or _roll_call(door.fight.combatants) or "Nobody yet."


def game_title(door: Saved | Kept) -> str:
    if isinstance(door, Kept):
        return door.library.game.title
    return door.fight.title or (games.load(door.fight.game).title if door.fight.game else "")


def when(fight: Listed, ago: str = " ago") -> str:
    return "just now" if time.time() - fight.played < 60 else age(fight.played).replace("minute", "min") + ago


def row(door: Door, width: int) -> Line:
    name = draw.name_cell(door.name, min(max(18, width // 5), 30)) + " "
    if isinstance(door, FirstStep) and door.key:
        return (name, "strong"), *draw.key_hint(door.key, f" {door.about}")[1:-1]
    if isinstance(door, FirstStep | FirstGame):
        room_for_a_key = "" if door.section == UNDER_WAY else "  "
        return (name, "strong"), (room_for_a_key + about(door), "dim")
    start = (
        (name, "pc" if door.section == PARTIES else "strong"),
        (draw.cell(game_title(door), GAME_WIDTH), "dim"),
    )
    if isinstance(door, Kept):
        return start + plain(about(door))
    fight = door.fight
    tone = "bad" if fight.problem else "good" if door.section == UNDER_WAY else "dim"
    line = (*start, (f"{fight.progress()} ".ljust(STAGE_WIDTH), tone), (about(door), ""))
    if width < ROOM_FOR_WHEN:
        return line
    return draw.spread(line, plain("  " + when(fight, " ago" if width >= ROOM_FOR_AGO else ""), "dim"), width)


def _member(ruleset: Ruleset, who: Combatant, name: str, remark: Line, width: int) -> Line:
    """With the first track that wounds come off."""
    line = plain(draw.name_cell(name, NAME_WIDTH) + " ", "dim" if who.down else SIDE_ROLES[who.side])
    for spec, track in [each for each in tracks_of(ruleset, who.sheet) if not each[0].is_resource][:1]:
        line += draw.gauge(track.now, track.max, GAUGE_WIDTH, track_role(spec, track))
        line += plain(f" {figures(track):<7} ")
    return draw.fit(line + remark, width)


def _sides(members: Sequence[tuple[Combatant, Line]], width: int) -> list[Line]:
    lines: list[Line] = []
    for title, is_foe in (("The party", False), ("Foes", True)):
        if side := [line for who, line in members if (who.side == "foe") == is_foe]:
            lines += [BLANK, draw.heading_line(title, width), *side]
    return lines


def _of_save(door: Saved, width: int) -> list[Line]:
    try:
        fight = FightFile(door.path).load().fight
    except Refusal as fault:
        return draw.paragraph(str(fault), width, "bad")
    lines = [
        plain(status(fight), "strong"),
        plain(f"{game_title(door)} · {when(door.fight)}", "dim"),
    ]
    if door.outcome:
        lines += [BLANK, *draw.paragraph(door.outcome, width)]
    creatures = [who for who in fight.roster if who.side != "event"]
    return lines + _sides([(who, _in_fight(fight, who, width)) for who in creatures], width)


def _in_fight(fight: Fight, who: Combatant, width: int) -> Line:
    return _member(fight.ruleset, who, who.name, plain(", ".join(badges(fight, who)), "warn"), width)


def _of_entry(door: Kept, width: int) -> list[Line]:
    library, entry = door.library, door.entry
    characters = filter(None, map(library.find, everyone_in(library, entry)))
    sheets = [(each.sheet, 1) for each in characters if each.sheet]
    sheets += [(member.combatant.sheet, member.count) for member in entry.members]
    members, ruleset = [], Ruleset(library.game, library.game.usual.rules | entry.rules, entry.traits)
    for sheet, count in sheets:
        who = on_show(ruleset, sheet)
        name = who.name if count == 1 else f"{count} × {who.name}"
        members.append((who, _member(ruleset, who, name, plain(tags_and_gear(sheet), "dim"), width)))
    stage = "Between fights" if entry.kind == "party" else "Ready to set up"
    whose = "yours" if library.is_own(entry) else "from the starter set"
    return [plain(stage, "strong"), plain(f"{game_title(door)} · {whose}", "dim"), *_sides(members, width)]


def _of_first_step(door: FirstStep | FirstGame, width: int) -> list[Line]:
    rules = door.game.display.reference if isinstance(door, FirstGame) else ()
    lines = draw.paragraph(f"{about(door).capitalize()}.", width)
    return [*lines, BLANK, *draw.wrapped((plain(text, "dim") for text in rules), width, 2)]


def details(door: Door, width: int) -> list[Line]:
    if isinstance(door, Saved):
        return _of_save(door, width)
    return _of_entry(door, width) if isinstance(door, Kept) else _of_first_step(door, width)
