"""A party's fights: those that are ready to play, and those that have been played."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tracker.library.folder_cache import FolderCache
from tracker.library.service import Library
from tracker.model.library.entries import describe_members
from tracker.model.text import listing, split_number
from tracker.play.gate import Gate
from tracker.rules.commands.catalogue import everyone_in, living_in
from tracker.rules.sheets.table_fields import is_dead
from tracker.storage.listing import Listed
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, Span, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import ScreenStack


class FightChoice(NamedTuple):
    name: str
    stage: str
    about: str
    path: str = ""
    """Empty for a prepared encounter, which has no save until it is begun."""


NEW_FIGHT = FightChoice("A new fight", "empty", "These characters, and no foes yet")


def _ended_at(library: Library, fight: Listed) -> tuple[float, int]:
    ending = library.ending(fight.id)
    return (ending.when, ending.position) if ending else (fight.played, 0)


def _saved(fight: Listed, library: Library) -> FightChoice:
    ending = library.ending(fight.id)
    about = ending.outcome if ending else listing(fight.combatants, "and", 8)
    if fight.ended:
        when, _ = _ended_at(library, fight)
        return FightChoice(fight.name, date.fromtimestamp(when).isoformat(), about, fight.path)
    return FightChoice(fight.name, fight.progress(), about, fight.path)


def _encounters(library: Library, ids: set[str], begun: set[str]) -> list[FightChoice]:
    """Those for these characters or for nobody in particular, with the GM's own first.

    One that has been begun is listed as its save instead.
    """
    found, entries = [], library.entries("encounter")
    # A save whose name was taken has a number after the encounter's.
    begun = begun | {split_number(name)[0] for name in begun - {entry.name.casefold() for entry in entries}}
    for entry in sorted(entries, key=lambda entry: not library.is_own(entry)):
        everyone = {each.id for each in everyone_in(library, entry)}
        if entry.name.casefold() not in begun and (everyone & ids or not everyone):
            found.append(FightChoice(entry.name, "prepared", describe_members(entry.members)))
    return found


def fights_for(
    cache: FolderCache, library: Library, ids: set[str]
) -> tuple[list[FightChoice], list[FightChoice]]:
    """Those to come and those that are over. Fights under way lead the first list."""
    saved = cache.fights_with(library.game.key, ids)
    unfinished = sorted(
        (fight for fight in saved if not fight.ended), key=lambda fight: (not fight.round, fight.played)
    )
    begun = {fight.name.casefold() for fight in saved}
    to_come = [*(_saved(fight, library) for fight in unfinished), *_encounters(library, ids, begun)]
    over = sorted((fight for fight in saved if fight.ended), key=partial(_ended_at, library), reverse=True)
    return [*to_come, NEW_FIGHT], [_saved(fight, library) for fight in over]


def begin(stack: ScreenStack, opened: Gate, choice: FightChoice) -> None:
    """An encounter that names no party is fought by those at this table. A newcomer comes along to any."""
    if choice.path:
        stack.open_fight(Path(choice.path))
        return
    library = opened.library
    encounter = None if choice is NEW_FIGHT else library.get("encounter", choice.name)
    named = [each.id for each in living_in(library, encounter)] if encounter else []
    here = sorted((who for who in opened.fight.roster if not is_dead(who.sheet)), key=lambda who: who.id)
    coming = [who.origin for who in here if not named or (who.is_new and who.origin not in named)]
    # An encounter brings its own party only to a fight that has no player character yet.
    joining = [entry.name for id in ([*named, *coming] if coming else ()) if (entry := library.by_id(id))]
    if choice is NEW_FIGHT:
        make = partial(stack.new_fight, game=opened.game, joining=joining)
        stack.top.ask_text("New fight", "What is it called?", make, stack.folder.free_name("Fight"))
    else:
        stack.new_fight(stack.folder.free_name(choice.name), opened.game, choice.name, joining)


def stage_of(choice: FightChoice) -> Span:
    return f" {choice.stage:<11}", "dim" if choice.stage[0].isdigit() else "accent"


def choice_line(choice: FightChoice, width: int) -> Line:
    return (draw.cell(choice.name, min(24, width // 3)), "strong"), stage_of(choice), (choice.about, "dim")


class FightList(ListScreen[FightChoice]):
    def __init__(self, stack: ScreenStack, opened: Gate, choices: list[FightChoice]) -> None:
        super().__init__(stack)
        self.opened = opened
        self.show(choices)

    def searchable(self, item: FightChoice) -> str:
        return f"{item.name} {item.about}"

    def row(self, item: FightChoice, width: int) -> Line:
        return choice_line(item, width)

    def on_own_key(self, key: str) -> None:
        if key == "enter" and self.chosen:
            begin(self.stack, self.opened, self.chosen)
        elif key == "tab":
            self.close()

    def title(self) -> tuple[Line, Line]:
        return ((self.opened.name, "title"), (" · fights", "dim")), BLANK

    def body(self, width: int, height: int) -> list[Line]:
        return self.list_box("Fights", width, height, empty=())

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        if self.chosen is None:
            return "", []
        return self.chosen.name, draw.to_height(draw.wrap(plain(self.chosen.about), width), 2)

    def hints(self) -> Hints:
        is_prepared = self.chosen is not None and not self.chosen.path
        return [("enter", "set it up" if is_prepared else "open"), ("/", "search"), ("escape", "back")]
