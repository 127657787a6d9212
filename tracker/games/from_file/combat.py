"""How the words of an attack or a check become rolls, in a game from a file."""

from functools import cached_property, partial

from msgspec.structs import replace

from tracker.games.from_file import checks, costs, routine
from tracker.games.from_file.aiming import attack_with
from tracker.games.from_file.figures import BARE_HANDS
from tracker.games.from_file.rollers import Roller
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.wound_penalties import wound_penalties
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.expressions import Expression
from tracker.model.sheet import Item
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat import readiness
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Pick, Variant
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.saves import calls_for_a_save


class FileCombat(Combat):
    attack_flags = (routine.KEY,)
    deals_blows_out = True

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.check_stats = book.check_stats
        self.check_flags = (checks.SAVE,) if book.save else ()
        self.has_target_numbers = checks.has_target_numbers(book)
        self.fault_of = partial(costs.fault_of, book)

    def weapons(self, who: Combatant) -> list[Item]:
        """The usual one first."""
        bare = [] if owned_item(who.sheet, "weapon", BARE_HANDS.name) else [BARE_HANDS]
        return readiness.readiest_first(who.sheet, [*who.owned("weapon"), *bare], self.fault_of)

    def _routine_is_ready(self, who: Combatant) -> bool:
        if routine.KEY not in who.traits or routine.fault_in(who.sheet):
            return False
        return not any(self.fault_of(who.sheet, weapon) for weapon in routine.weapons_of(who.sheet))

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        variants = [
            Variant(readiness.marked(weapon.name, self.fault_of(who.sheet, weapon)), weapon.name)
            for weapon in self.weapons(who)
        ]
        if self._routine_is_ready(who):
            variants.insert(0, Variant(who.traits[routine.KEY], flag=routine.KEY))
        return variants

    def attacks_between_turns(self, who: Combatant) -> list[Pick]:
        return [
            Pick(weapon.name, f"Between turns, for {costs.in_words(self.book, weapon)}")
            for weapon in who.owned("weapon")
            if costs.between_turns(self.book, weapon) and not self.fault_of(who.sheet, weapon)
        ]

    def _weapons_meant(self, args: Args, who: Combatant) -> list[Item]:
        weapons = self.weapons(who)
        if "with" in args.values:
            if routine.KEY in args.flags:
                raise Refusal("Give either one weapon, or routine for all of theirs.")
            if args.text("with").lower() == "unarmed":
                args.values["with"] = BARE_HANDS.name
            return [args.item("with", who, weapons, "weapon")]

        def usual() -> list[Item]:
            is_routine = (
                routine.KEY in args.flags or routine.fault_in(who.sheet) or self._routine_is_ready(who)
            )
            return routine.weapons_of(who.sheet) if is_routine else weapons[:1]

        return args.items("with", weapons, usual)

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = self._weapons_meant(args, attacker)
        by_name = {weapon.name: weapon for weapon in weapons}
        blows = {
            name: attack_with(args, ask, self.book, attacker, target, each) for name, each in by_name.items()
        }
        if len(weapons) > 1:
            blows = {
                name: replace(blow, sways_the_next=self._sways(args.fight, blow))
                for name, blow in blows.items()
            }
        return [blows[weapon.name] for weapon in weapons]

    def is_area(self, item: Item) -> bool:
        return item.stats.get("targets", 1) > 1

    def _sways(self, fight: Fight, blow: Blow) -> bool:
        has_a_tag = blow.tag is not None and tags.changes_blows(tags.resolved(fight.conditions, blow.tag))
        return (
            has_a_tag
            or bool(self.wound_penalties)
            or any(rule.backlash.when for rule in self.book.attacks.values())
        )

    @cached_property
    def wound_penalties(self) -> tuple[Expression, ...]:
        return wound_penalties(self.book)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        weapon = owned_item(attacker.sheet, "weapon", blow.weapon) or BARE_HANDS
        costs.pay(self.book, fight, ask, attacker, weapon)
        if not (calls_for_a_save(weapon) or costs.between_turns(self.book, weapon)):
            fight.set_trait(attacker, "used", blow.weapon)

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        if self.book.check and not self.has_target_numbers and args.values.keys() & {"target", "number"}:
            raise Refusal(
                f"A check in {self.book.title} has no target number; to make it harder, give bonus=-N."
            )
        game = args.fight.game
        roller, other = Roller(game, self.book, who), Roller(game, self.book, opponent) if opponent else None
        return checks.check_of(args, roller, other, is_a_save=checks.SAVE in args.flags or bool(args.edits))

    def check_skills(self, fight: Fight, who: Combatant) -> list[Pick]:
        return [Pick(checks.SAVE, "a saving throw")] if self.book.save else []
