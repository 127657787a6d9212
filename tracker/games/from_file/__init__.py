"""Any game that is written in one file. docs/your-own-game.md describes the file."""

from msgspec.structs import replace

from tracker.games.from_file import clashes, costs, reading, routine, sheet, spells, sustaining
from tracker.games.from_file.checks import check_of
from tracker.games.from_file.combat import FileCombat
from tracker.games.from_file.display import FileDisplay
from tracker.games.from_file.figures import Figures
from tracker.games.from_file.formulas import leaning
from tracker.games.from_file.rollers import Roller
from tracker.games.from_file.tactics import FileTactics
from tracker.model.combatant import Combatant
from tracker.model.damage import KINDS
from tracker.model.errors import MAX_NUMBER, located
from tracker.model.expressions import bound
from tracker.model.fields import REFILL, Field
from tracker.model.sheet import Item, Sheet, Tag
from tracker.rules import dying, tags
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import NO_DEFENCE
from tracker.rules.combat.check import Check
from tracker.rules.combat.death_save import DeathSave
from tracker.rules.commands.args import Args
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Review, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.table_fields import DEAD

_EVERYDAY_NAMES = {"save.target": ("dc",), "save.half": ("half",)}
_HEALTH = ("hp", "health")


class FileGame(Game):
    house_rules = ()

    def __init__(self, key: str, source: str) -> None:
        self.key, self.source = key, source
        book = self.book = reading.read(source)
        self.title = book.title
        self.fields, self.item_kinds = sheet.sheet_fields(book), sheet.item_kinds(book)
        self.tracks = {name: self._track(name) for name in book.tracks}
        defences = (defence.name for attack in book.attacks.values() for defence in attack.defences)
        self.defences = (*dict.fromkeys(defences), NO_DEFENCE)
        self.damage_kinds = tuple(kind for kind in (*KINDS, *book.kinds) if kind not in book.tracks)
        self.combat = combat = FileCombat(book)
        self.display, self.tactics = FileDisplay(combat), FileTactics(combat)
        self.commands = (spells.command(book), sustaining.DROP, *([dying.COMMAND] if book.dying else []))
        super().__init__()
        self.item_kinds = tuple(replace(kind, fields=self._as_said(kind.fields)) for kind in self.item_kinds)
        clashes.check(self, book)
        self.conditions = tuple(map(self._condition, book.conditions))
        self.conditions += (Tag(dying.STABLE, lasting=True),) if book.dying else ()

    def _track(self, name: str) -> TrackSpec:
        rule, taken = self.book.tracks[name], (*self.book.tracks, *self.field_names)
        is_first = name == next(iter(self.book.tracks))
        aliases = tuple(alias for alias in _HEALTH if is_first and alias not in taken)
        return TrackSpec(rule.label, rule.label[:6], rule.is_resource, aliases, rule.spills_into)

    def _as_said(self, described: tuple[Field, ...]) -> tuple[Field, ...]:
        kept = (field for field in described if field.key != "save.target" or self.combat.has_target_numbers)
        return tuple(replace(field, aliases=_EVERYDAY_NAMES.get(field.key, field.aliases)) for field in kept)

    def _condition(self, name: str) -> Tag:
        with located(f"[conditions] {name}"):
            return tags.from_edits(self, name, self.book.conditions[name].effects)

    def own_names(self) -> dict[str, str]:
        return clashes.own_names(self.book)

    def maxima(self, ruleset: Ruleset, who: Sheet) -> dict[str, int]:
        figures = Figures(self.book, who)
        return {
            name: min(MAX_NUMBER, figures.number(rule.maximum)) for name, rule in self.book.tracks.items()
        }

    def is_down(self, who: Sheet) -> bool:
        """A later track with no maximum is one that they do not have."""
        return any(
            rule.empty != "nothing"
            and not who.tracks[name].now
            and (who.tracks[name].max or name == self.first_track)
            for name, rule in self.book.tracks.items()
        )

    def review(self, who: Sheet) -> Review:
        return Review([], [*filter(None, [routine.fault_in(who)]), *costs.never_affordable(self.book, who)])

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        formula = self.book.initiative
        return None if formula is None else Roller(self, self.book, who).sum("initiative", formula).roll()

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        roll = self.initiative(fight, who)
        return roll.bonus if roll else 0

    def death_save(self, fight: Fight, who: Combatant) -> DeathSave | None:
        rule = self.book.dying
        emptied = [
            name
            for name, track in self.book.tracks.items()
            if track.empty == "dying" and not who.tracks[name].now
        ]
        if rule is None or who.side != "pc" or not emptied:
            return None
        roller = Roller(self, self.book, who)
        edges = roller.edges(Args(fight), "save")
        roll = roller.sum("death save", rule.roll).with_edges(edges, leaning(rule.passes, "roll") or 1)
        passes, fails_twice, recovers = map(
            roller.figures.bound, (rule.passes, rule.fails_twice, rule.recovers)
        )
        return DeathSave(roll, passes, fails_twice, recovers, rule.passes_to_live, rule.failures_to_die)

    def concentration(self, fight: Fight, who: Combatant, damage: int) -> Check | None:
        rule = self.book.concentration
        if rule is None:
            return None
        roller, args = Roller(self, self.book, who), Args(fight)
        target = roller.figures.number(bound(rule.against, {"damage": damage}))
        args.values = {"stat": rule.stat, "target": str(max(0, min(MAX_NUMBER, target)))}
        check = check_of(args, roller, None, is_a_save=True)
        return replace(check, roll=replace(check.roll, step="concentration"))

    def equip(self, ask: Ask, who: Sheet, item: Item, old: Item | None, typed: set[str]) -> Sheet:
        sheet.refuse_idle_figures(self.book, item, typed)
        if old and old.kind == "weapon" and old.name != item.name:
            who = routine.renamed(who, old, item.name)
        return super().equip(ask, who, item, old, typed)

    def tidy(self, who: Sheet) -> Sheet:
        return who if self.is_down(who) else dying.recovered(who)

    def start_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        for key, pool in self.book.pools.items():
            if pool.refills == "turn" and who.stats.get(key, 0) < (mark := who.stats.get(key + REFILL, 0)):
                fight.set_stat(who, key, mark)

    def leaves_play(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        sustaining.end(fight, ask, who)

    def harmed(self, fight: Fight, ask: Ask, who: Combatant, damage: int) -> None:
        sustaining.after_damage(fight, ask, who, damage)

    def gets_up(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        dying.start_afresh(fight, ask, who)

    def emptied(self, fight: Fight, ask: Ask, who: Combatant, track: str, again: bool) -> None:
        meaning = self.book.tracks[track].empty
        if meaning == "dead":
            fight.set_trait(who, DEAD.key, "yes")
        elif meaning == "dying" and again:
            dying.hurt_again(fight, ask, who)
        elif meaning == "dying":
            dying.start_afresh(fight, ask, who)
