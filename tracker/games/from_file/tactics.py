"""The moves that the simulator may make in a game from a file."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from msgspec.structs import replace

from tracker.games.from_file import costs, routine, spells
from tracker.games.from_file.aiming import attack_with
from tracker.games.from_file.combat import FileCombat
from tracker.games.from_file.figures import TARGET, Figures
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sheet import sustained_by
from tracker.games.from_file.wound_penalties import formulas_of_rolls
from tracker.model.combatant import Combatant
from tracker.model.expressions import names_in
from tracker.model.sheet import Item, Sheet, with_stats
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.contract.tactics import Move, Tactics, WeaponAttack, purpose_of
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.things import track_of


class Cast(Move):
    def __init__(self, book: Rulebook, fight: Fight, who: Combatant, spell: Item) -> None:
        super().__init__(("spell", spell.name))
        self.book, self.spell = book, spell
        self.purpose, self.track = purpose_of(fight, spell), track_of(fight.game, spell)
        if spells.is_a_blow(book, spell) and self.purpose == "help":
            self.purpose = "hinder"
        self.healing = spells.healing_of(book, who, spell)
        self.tag = tags.tag_from(spell, sustained_by(who, spell))
        self.targets = spell.stats.get("targets", 1)

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> bool:
        spells.pay_for(self.book, fight, ask, who, self.spell)
        return True

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        spell = self.spell if spells.is_a_blow(self.book, self.spell) else with_stats(self.spell, sure=1)
        return [attack_with(Args(fight), Lenient(), self.book, who, target, spell)]


class FileTactics(Tactics):
    def __init__(self, combat: FileCombat) -> None:
        super().__init__(combat)
        self._combat, self.book = combat, combat.book
        self.keeps_one_thing_going = combat.book.concentration is not None

    def obstacle(self, who: Sheet) -> str:
        return routine.fault_in(who)

    def moves(self, fight: Fight, who: Combatant) -> list[Move]:
        if who.side == "foe" and not self.book.foes_attack:
            return []
        moves = super().moves(fight, who)
        for move in moves:
            if isinstance(move, WeaponAttack) and (
                weapon := owned_item(who.sheet, "weapon", move.variant.weapon)
            ):
                move.targets = weapon.stats.get("targets", 1)
                move.cost_between_turns = costs.between_turns(self.book, weapon)
        return [*moves, *(Cast(self.book, fight, who, spell) for spell in who.owned("spell"))]

    def combat_sheet(self, who: Sheet) -> Sheet:
        """A defender's figures may be those of the weapon that they last used."""
        sheet = super().combat_sheet(who)
        return replace(sheet, traits=who.traits) if self._uses_defenders_weapon else sheet

    @cached_property
    def _uses_defenders_weapon(self) -> bool:
        return any(
            name.startswith(f"{TARGET}weapon.")
            for each in formulas_of_rolls(self.book)
            for name in names_in(each)
        )

    def wound_penalties(self, who: Sheet) -> tuple[Hashable, ...]:
        return tuple(map(Figures(self.book, who).bound, self._combat.wound_penalties))
