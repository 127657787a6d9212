"""Putting two sheets and a weapon into the formulas of an attack."""

from functools import lru_cache

from msgspec.structs import replace

from tracker.games.from_file.blows import Attack, Harm
from tracker.games.from_file.checks import check_of
from tracker.games.from_file.figures import Duel, parts_in, written_on
from tracker.games.from_file.formulas import hoisted, leaning, share_of
from tracker.games.from_file.rollers import Roller
from tracker.games.from_file.rulebook import USUAL, AttackRule, Rulebook
from tracker.games.from_file.scope import DEFENCE_ROLL, ROLLED
from tracker.games.from_file.sheet import ATTACK_KIND, SURE, sustained_by
from tracker.games.from_file.sums import Sum
from tracker.games.from_file.to_hit import Guard, ToHit
from tracker.model.combatant import Combatant
from tracker.model.damage import PLAIN, Part
from tracker.model.errors import Refusal
from tracker.model.expressions import Expression, Group, Pool, names_in, nodes_of
from tracker.model.sheet import Item
from tracker.rules import tags
from tracker.rules.ask import Ask, Option
from tracker.rules.combat.aiming import aim
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.combat.kinds import Damage, is_magical, resistances
from tracker.rules.combat.saving import as_its_item_says
from tracker.rules.commands.args import Args
from tracker.rules.rolls import Roll
from tracker.rules.sheets import outdated
from tracker.rules.sheets.saves import calls_for_a_save

DAMAGE = "weapon.damage"
_ROLLED = {*ROLLED, DEFENCE_ROLL}
_MAY_BE_DICE = ("armour.", "target.armour.", "target.weapon.")
_TAKE_IT = Option(NO_DEFENCE, "n", "take the hit", "take the hit")


@lru_cache(maxsize=256)
def _with_margins(formulas: tuple[Expression, ...]) -> tuple[list[Expression], dict[str, Expression]]:
    """The formulas with a name for each part that rests on the rolls; and those parts."""

    def is_a_margin(node: Expression) -> bool:
        names = names_in(node)
        may_be_dice = any(isinstance(each, Group | Pool) for each in nodes_of(node))
        return not (
            may_be_dice or _ROLLED.isdisjoint(names) or any(name.startswith(_MAY_BE_DICE) for name in names)
        )

    margins: dict[str, Expression] = {}
    return [hoisted(formula, is_a_margin, margins) for formula in formulas], margins


def _options(names: list[str]) -> list[Option]:
    """The first answers to y, as in the other games, and each other to a letter of its own."""
    options, taken = list[Option](), set("nu")
    for name in names:
        key = next(
            c
            for c in ("" if options else "y") + name + "123456"
            if c not in taken and c.isascii() and c.isalnum()
        )
        options.append(Option(name, key))
        taken.add(key)
    return [*options, _TAKE_IT]


def _rule_for(book: Rulebook, item: Item) -> AttackRule:
    name = item.traits.get(ATTACK_KIND, USUAL) if len(book.attacks) > 1 else USUAL
    if name not in book.attacks:
        raise Refusal(f"{book.title} has no {name} attack now; give {item.name} another {ATTACK_KIND}=.")
    return book.attacks[name]


class _Aiming:
    def __init__(self, args: Args, attacker: Roller, item: Item, target: Roller) -> None:
        self.args, self.attacker, self.item, self.target = args, attacker, item, target
        self.book, self.rule = attacker.book, _rule_for(attacker.book, item)
        figure = self.book.weapon.get("damage")
        has_its_own = item.kind == "spell" or calls_for_a_save(item)
        written = (
            item.traits.get("damage", "") if has_its_own or not figure else written_on(item, "damage", figure)
        )
        self.parts = parts_in(self.book, written) if written else (Part("0", ""),)
        self.is_harmless = has_its_own and written in ("", "0")
        self.brings_its_dice = item.kind == "spell" and not (figure and figure.may_have_dice)
        """The game's own formula has no place for them."""
        if self.brings_its_dice:
            item = replace(item, traits={key: text for key, text in item.traits.items() if key != "damage"})
        self.duel = Duel(attacker.figures, item, target.figures)
        self.as_known = Duel(attacker.as_known, item, target.as_known)

    def _sum(self, step: str, formula: Expression, defends: bool = False) -> Sum:
        formula = self.duel.with_weapon(formula)
        if not names_in(formula):
            return Sum(step, formula, (), (), (), defends)
        of_roller, of_other = (
            (Duel.of_target, Duel.of_attacker) if defends else (Duel.of_attacker, Duel.of_target)
        )
        own, as_known = of_roller(self.duel, formula), of_roller(self.as_known, formula)
        others = of_other(self.duel, formula)
        return Sum(step, formula, tuple(own.items()), tuple(as_known.items()), tuple(others.items()), defends)

    def _against(self, rule: AttackRule, has_guards: bool) -> Roll | None:
        """What the GM gives the defence goes to a fixed number only if the defender has no roll to make."""
        if rule.against is None:
            return None
        summed, helps = (
            self._sum("against", rule.against, defends=True),
            -leaning(rule.hit.when, "against") or 1,
        )
        if summed.roll((("bonus", 0),)).dice:
            return summed.with_edges(self.target.edges(self.args, "defence", defends=True), helps)
        bonus = 0 if has_guards else self.args.number("defend.bonus")
        return summed.with_edges(Roll("", (), (("bonus", bonus),) if bonus else (), bonus), helps)

    def _guards(self, rule: AttackRule) -> tuple[Guard, ...]:
        guards = []
        for defence in rule.defences:
            edges = self.target.edges(self.args, "defence", defends=True)
            summed = self._sum(defence.name, defence.roll, defends=True)
            roll = summed.with_edges(edges, leaning(defence.avoids, DEFENCE_ROLL) or 1)
            guards.append(Guard(defence.name, roll, self.duel.bound(defence.avoids)))
        return tuple(guards)

    def kinds(self) -> tuple[str, ...]:
        return tuple(part.kind or self.rule.kind for part in self.parts)

    def _harm(self, damage: Expression, step: str) -> tuple[Harm, tuple[Expression, ...]]:
        """Whatever the formula adds goes to the first kind of damage."""
        first, *others = self.parts
        formulas = [self.duel.with_weapon(damage, first.dice)]
        formulas += [self.duel.with_weapon(share_of(damage, DAMAGE), part.dice) for part in others]
        (*formulas, soak), margins = _with_margins((*formulas, self.duel.with_weapon(self.rule.soak)))
        steps = (step, *(f"{part.kind or PLAIN} {step}" for part in others))
        sums = tuple(map(self._sum, steps, formulas))
        harm = Harm(tuple(margins), sums, self._sum("soak", soak, defends=True))
        return harm, tuple(map(self.duel.bound, margins.values()))

    def _recoil(self) -> tuple[Harm, tuple[Expression, ...]]:
        """The defender rolls it, and nothing soaks it."""
        (damage,), margins = _with_margins((self.duel.with_weapon(self.rule.backlash.damage),))
        harm = Harm(tuple(margins), (self._sum("backlash", damage, defends=True),), self._sum("soak", 0))
        return harm, tuple(map(self.duel.bound, (self.rule.backlash.when, *margins.values())))

    def as_written(self) -> Damage | None:
        """The item's own damage, with no formula round it."""
        if self.is_harmless:
            return None
        return Damage(tuple(each.roll() for each in self._harm(DAMAGE, "damage")[0].damage), self.kinds())

    def blow(self, ask: Ask) -> Blow:
        rule, item, attacker, target = self.rule, self.item, self.attacker.who, self.target.who
        is_sure = SURE in item.stats or calls_for_a_save(item)
        rolls, guards = (
            rule.roll is not None and not is_sure,
            () if target.down or is_sure else self._guards(rule),
        )
        ways = ((rule.miss, "damage"), (rule.hit, "damage"), (rule.critical, "critical damage"))
        is_as_written = self.brings_its_dice or (is_sure and "damage" in self.book.weapon)
        harms = [
            self._harm(DAMAGE if is_as_written else way.damage, step)
            if way is rule.hit or (rolls and way.when)
            else (None, ())
            for way, step in ways
        ]
        roll = None
        if rolls and rule.roll is not None:
            edges = self.attacker.edges(self.args, "attack", attacked=target)
            roll = self._sum("attack", rule.roll).with_edges(edges, leaning(rule.hit.when, "roll") or 1)
        recoil, backlash = self._recoil() if rule.backlash.when and not is_sure else (None, ())
        to_hit = ToHit(
            roll,
            self._against(rule, bool(guards)) if rolls else None,
            fumbles=self.duel.bound(rule.fumble),
            is_critical=self.duel.bound(rule.critical.when),
            hits=self.duel.bound(rule.hit.when),
            grazes=self.duel.bound(rule.miss.when),
            guards=guards,
            can_avoid_a_critical=rule.can_avoid_a_critical,
            margins=tuple(margins for _, margins in harms),
            backlash=backlash,
        ).banded()
        aimed = aim(self.args, ask, attacker, target, _options([guard.name for guard in guards]))
        aimed["resistances"] = resistances(target.sheet, self.kinds(), is_magical(item))
        aimed["dealt"] = self.as_written() if calls_for_a_save(item) else None
        return Attack(
            weapon=item.name,
            track=item.traits.get("track", rule.track) if item.kind == "spell" else rule.track,
            to_hit=to_hit,
            harms=tuple(harm for harm, _ in harms),
            kinds=self.kinds(),
            wounds=self.duel.bound(rule.wounds),
            recoil=recoil,
            fumble_note=rule.fumble_note,
            harmless=self.is_harmless,
            ammo=item.traits.get("ammo", ""),
            tag=tags.tag_from(item, sustained_by(attacker, item)),
            **aimed,
        )


def attack_with(
    args: Args, ask: Ask, book: Rulebook, attacker: Combatant, target: Combatant, item: Item
) -> Blow:
    game = args.fight.game
    if fault := outdated.misfit(game, item):
        raise Refusal(f"{attacker.name}'s {item.name} does not fit these rules; change it. {fault}")
    defender = Roller(game, book, target)
    blow = _Aiming(args, Roller(game, book, attacker), item, defender).blow(ask)
    return as_its_item_says(
        args, item, target, blow, lambda saving, *_: check_of(saving, defender, None, True)
    )
