"""The moves that the simulator may make in a game from a file, and the wounds that its rolls depend on."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from tracker.games.from_file import spells
from tracker.games.from_file.aiming import attack_with
from tracker.games.from_file.combat import FileCombat
from tracker.games.from_file.figures import TARGET, Figures
from tracker.games.from_file.formulas import for_stat, hoisted
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sheet import sustained_by
from tracker.model.combatant import Combatant
from tracker.model.expressions import Expression, Group, Pool, bound, names_in, nodes_of
from tracker.model.sheet import Item, Sheet, with_stats
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.contract.tactics import Move, Tactics, WeaponAttack, purpose_of
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.saves import calls_for_a_save


class Cast(Move):
    def __init__(self, book: Rulebook, fight: Fight, who: Combatant, spell: Item) -> None:
        super().__init__(("spell", spell.name))
        self.book, self.spell = book, spell
        self.purpose, self.track = purpose_of(fight, spell), fight.game.first_track
        if calls_for_a_save(spell) and self.purpose == "help":
            self.purpose = "hinder"
        self.healing = spells.healing_of(book, who, spell)
        self.tag = tags.tag_from(spell, sustained_by(who, spell))
        self.targets = spell.stats.get("targets", 1)

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> bool:
        spells.pay_for(self.book, fight, ask, who, self.spell)
        return True

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        spell = self.spell if spells.is_a_blow(self.spell) else with_stats(self.spell, sure=1)
        return [attack_with(Args(fight), Lenient(), self.book, who, target, spell)]


def _formulas_of_rolls(book: Rulebook) -> list[Expression]:
    formulas = [formula for attack in book.attacks.values() for formula in attack.formulas()]
    if save := book.save or book.check:
        formulas += [for_stat(each, stat) for each in (save.roll, save.passes) for stat in book.check_stats]
    if book.dying:
        formulas += [book.dying.roll, book.dying.passes, book.dying.fails_twice, book.dying.recovers]
    return formulas + ([book.concentration.against] if book.concentration else [])


def _wound_penalties(book: Rulebook) -> tuple[Expression, ...]:
    """The largest parts of its rolls that rest on one sheet alone, and on its wounds."""
    wounds = {
        f"{key}.{part}"
        for key, track in book.tracks.items()
        if not track.is_resource
        for part in ("now", "lost")
    }
    for _ in book.derived:
        wounds |= {key for key, formula in book.derived.items() if not wounds.isdisjoint(names_in(formula))}
    blank = Figures(book, Sheet(""))

    def is_one(node: Expression) -> bool:
        names = names_in(node)
        own = [name.removeprefix(TARGET) for name in names]
        is_one_sheets = len({name.startswith(TARGET) for name in names}) == 1 and all(map(blank.has, own))
        has_dice = any(isinstance(each, Group | Pool) for each in nodes_of(node))
        return is_one_sheets and not has_dice and not wounds.isdisjoint(own)

    found: dict[str, Expression] = {}
    for formula in _formulas_of_rolls(book):
        hoisted(formula, is_one, found)
    as_own = (
        bound(node, {name: name.removeprefix(TARGET) for name in names_in(node)}) for node in found.values()
    )
    return tuple(dict.fromkeys((*as_own, *sorted(wounds & book.derived.keys()))))


class FileTactics(Tactics):
    def __init__(self, combat: FileCombat) -> None:
        super().__init__(combat)
        self.book = combat.book
        self.keeps_one_thing_going = combat.book.concentration is not None

    @cached_property
    def _penalties(self) -> tuple[Expression, ...]:
        return _wound_penalties(self.book)

    def moves(self, fight: Fight, who: Combatant) -> list[Move]:
        moves = super().moves(fight, who)
        for move in moves:
            if isinstance(move, WeaponAttack) and (
                weapon := owned_item(who.sheet, "weapon", move.variant.weapon)
            ):
                move.targets = weapon.stats.get("targets", 1)
        return [*moves, *(Cast(self.book, fight, who, spell) for spell in who.owned("spell"))]

    def wound_penalties(self, who: Sheet) -> tuple[Hashable, ...]:
        return tuple(map(Figures(self.book, who).bound, self._penalties))
