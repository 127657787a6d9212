"""Reading a game's file: its initiative, checks, attacks and death saves."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.games.from_file.figures import TARGET
from tracker.games.from_file.rulebook import (
    USUAL,
    AttackRule,
    CheckRule,
    Concentration,
    Defence,
    Dying,
    Outcome,
)
from tracker.games.from_file.scope import DEFENCE_ROLL, LEFT, ROLLED, Scope, check_name
from tracker.games.from_file.sections import Section
from tracker.model.damage import kind_meant
from tracker.model.dice import MOST_FACES
from tracker.model.errors import Refusal
from tracker.model.expressions import (
    TESTS,
    Either,
    Expression,
    Operation,
    Pool,
    bound,
    groups_of,
    names_in,
    nodes_of,
    span_of,
    sum_of,
    terms_of,
)
from tracker.model.text import choose, parse_name

MOST_DEFENCES = 6
REACHES = "roll >= against"
_ATTACK_KEYS = (
    "roll",
    "against",
    "hits",
    "damage",
    "soak",
    "wounds",
    "backlash",
    "track",
    "kind",
    "critical",
    "fumble",
    "miss",
    "defences",
)


class Lacking(NamedTuple):
    """A file with no [weapon] or no [armour] still has them, each with one figure that is simply added."""

    damage: bool
    soak: bool

    def bare_hands(self, file: Section) -> str:
        formula = file.section("attack").text("damage").lower()
        return "0" if formula and "weapon.damage" not in formula else "1"


def _with(formula: Expression, name: str, is_wanted: bool) -> Expression:
    if not is_wanted or name in names_in(formula):
        return formula
    return Operation("+", formula, name) if formula else name


def _test(scope: Scope, section: Section, key: str, names: list[str], default: str = "0") -> Expression:
    test = scope.number(section, key, names, default)
    compares = isinstance(test, Either) or (isinstance(test, Operation) and test.symbol in TESTS)
    if not compares and test not in (0, 1):
        raise Refusal(f"{section.place(key)}: It must compare something, as in {REACHES} or dice == 20.")
    return test


def initiative(file: Section, scope: Scope) -> Expression | None:
    turns = file.section("turns").allowing("initiative", "foes_attack")
    return scope.formula(turns, "initiative", scope.of_a_sheet()) if "initiative" in turns else None


def check_stats(file: Section, stats: Sequence[str], derived: Sequence[str]) -> tuple[str, ...]:
    section = file.section("check")
    named = section.texts("stats")
    with section.at("stats"):
        return tuple(choose(word, [*stats, *derived], "stat") for word in named) or tuple(stats)


def check(file: Section, key: str, scope: Scope) -> CheckRule | None:
    """A save has whatever it does not give from the check."""
    if key not in file:
        return None
    section = file.section(key).allowing("roll", "passes", *(["stats", "partly"] if key == "check" else []))
    if "check" not in file or not scope.check_stats:
        raise Refusal(f"[{key}]: It needs {'a stat in [stats]' if 'check' in file else '[check] as well'}.")
    section = section.over(file.section("check"))
    section.require("roll")
    roll = scope.formula(section, "roll", scope.of_a_check("bonus"))
    passes = _test(scope, section, "passes", scope.of_a_check(*ROLLED), REACHES)
    return CheckRule(roll, passes, _test(scope, section, "partly", scope.of_a_check(*ROLLED)))


def _check_is_the_targets(section: Section, scope: Scope, formulas: dict[str, Expression]) -> None:
    """One of the defender's formulas that names only the attacker's figures has surely lost its `target.`."""
    named = [(key, name) for key, formula in formulas.items() for name in names_in(formula)]
    for key, name in named:
        if name in scope.sheet and not any(each.startswith(TARGET) for _, each in named):
            raise Refusal(
                f"{section.place(key)}: {name} is the attacker's; for the defender's, write {TARGET}{name}."
            )


def _check_can_happen(section: Section, when: Expression, roll: Expression | None, scope: Scope) -> None:
    thrown = sum_of([term for term in terms_of(roll or 0) if groups_of(term[1])])
    is_known = not (
        scope.dicey & set(names_in(roll or 0)) or any(isinstance(n, Pool) for n in nodes_of(roll or 0))
    )
    if names_in(when) == ("dice",) and is_known and not names_in(thrown):
        low, high = span_of(thrown)
        if high - low <= MOST_FACES and not any(
            bound(when, {"dice": shown}) for shown in range(low, high + 1)
        ):
            raise Refusal(
                f"{section.place('when')}: That never happens, since the dice show {low} to {high}."
            )


def _defence(section: Section, name: str, scope: Scope, rolled: Sequence[str]) -> Defence:
    with section.at(name):
        check_name(name)
        if name in ("ask", "best", "none"):
            raise Refusal(f"{name} is an answer in every game; choose another name.")
    entry = section.section(name).allowing("roll", "avoids")
    entry.require("roll")
    roll = scope.formula(entry, "roll", scope.of_an_attack("bonus"))
    avoids = _test(scope, entry, "avoids", scope.of_an_attack(*rolled, DEFENCE_ROLL))
    if "avoids" in entry and DEFENCE_ROLL not in names_in(avoids):
        raise Refusal(
            f"{entry.place('avoids')}: It must use {DEFENCE_ROLL}, which is what the defender rolled."
        )
    _check_is_the_targets(entry, scope, {"roll": roll, "avoids": avoids})
    return Defence(name, roll, avoids)


def _check_is_whole(section: Section, hits: Expression, later: list[Expression]) -> None:
    for key in ("against", "hits", "critical", "fumble", "miss"):
        if key in section and "roll" not in section:
            raise Refusal(f"{section.place(key)}: It needs a roll; without one, every attack hits.")
    if "against" in names_in(hits) and "against" not in section:
        raise Refusal(
            f"{section.place('against')}: It is missing. Give what the roll must reach, or else hits."
        )
    if "against" in section and not any("against" in names_in(each) for each in (hits, *later)):
        raise Refusal(
            f'{section.place("against")}: Nothing uses it; write hits = "{REACHES}", or leave it out.'
        )


def _attack(section: Section, scope: Scope, tracks: list[str], lacking: Lacking) -> AttackRule:
    rolled = [name for name in ROLLED if ("roll" if name == "dice" else name) in section]
    before, after = scope.of_an_attack(*rolled), scope.of_an_attack(*rolled, DEFENCE_ROLL)
    critical = section.section("critical").allowing("when", "damage", "avoidable")
    miss = section.section("miss").allowing("when", "damage")
    backlash = section.section("backlash").allowing("when", "damage")
    fumble = section.section("fumble").allowing("when", "note")
    for key, part, needed in (
        ("critical", critical, "when"),
        ("miss", miss, "damage"),
        ("fumble", fumble, "when"),
        ("backlash", backlash, "when"),
        ("backlash", backlash, "damage"),
    ):
        if key in section:
            part.require(needed)
    if "damage" not in section and "weapon.damage" not in after:
        section.require("damage")

    def damage(part: Section, default: str = "weapon.damage") -> Expression:
        return _with(scope.formula(part, "damage", after, default), "weapon.damage", lacking.damage)

    hits = _test(scope, section, "hits", scope.of_an_attack(*ROLLED), REACHES if "roll" in section else "1")
    of_defences = section.section("defences")
    if len(of_defences.table) > MOST_DEFENCES:
        raise Refusal(f"[{of_defences.path}]: An attack can have {MOST_DEFENCES} defences at most.")
    kind = section.text("kind")
    with section.at("kind"):
        kind = kind and kind_meant(kind)
    rule = AttackRule(
        roll=scope.formula(section, "roll", scope.of_an_attack("bonus")) if "roll" in section else None,
        against=scope.formula(section, "against", scope.of_an_attack("bonus"))
        if "against" in section
        else None,
        hit=Outcome(hits, damage(section)),
        critical=Outcome(
            _test(scope, critical, "when", before), damage(critical if "damage" in critical else section)
        ),
        miss=Outcome(
            _test(scope, miss, "when", before, "1" if "miss" in section else "0"),
            scope.formula(miss, "damage", after),
        ),
        fumble=_test(scope, fumble, "when", before),
        fumble_note=fumble.text("note"),
        can_avoid_a_critical=critical.flag("avoidable", True),
        defences=tuple(_defence(of_defences, name, scope, rolled) for name in of_defences),
        soak=_with(scope.formula(section, "soak", after), "target.armour.soak", lacking.soak),
        wounds=scope.number(section, "wounds", scope.of_an_attack(LEFT), LEFT),
        backlash=Outcome(_test(scope, backlash, "when", after), scope.formula(backlash, "damage", after)),
        track=section.choice("track", tracks, "track", tracks[0]),
        kind=kind,
    )
    _check_is_whole(section, hits, rule.formulas())
    _check_is_the_targets(section, scope, {"soak": scope.formula(section, "soak", after)})
    _check_can_happen(critical, rule.critical.when, rule.roll, scope)
    _check_can_happen(fumble, rule.fumble, rule.roll, scope)
    used = {
        name for formula in (rule.soak, rule.hit.damage, rule.critical.damage) for name in names_in(formula)
    }
    for defence in rule.defences:
        if defence.avoids == 0 and DEFENCE_ROLL not in used:
            place = of_defences.section(defence.name).place("avoids")
            raise Refusal(f"{place}: It is missing, and neither damage nor soak uses {DEFENCE_ROLL}.")
    return rule


def attacks(file: Section, scope: Scope, tracks: list[str], lacking: Lacking) -> dict[str, AttackRule]:
    """Each further kind has whatever it does not give from the usual one."""
    usual, others = file.section("attack").allowing(*_ATTACK_KEYS), file.section("attacks")
    found = {USUAL: _attack(usual, scope, tracks, lacking)}
    for name in others:
        with others.at(name):
            parse_name(name)
        section = others.section(name).allowing(*_ATTACK_KEYS).over(usual).without_the_false()
        found[name] = _attack(section, scope, tracks, lacking)
    return found


def dying(file: Section, scope: Scope, is_needed: bool) -> Dying | None:
    if ("dying" in file) != is_needed:
        raise Refusal('[dying]: It goes with a track that has empty = "dying"; give both or neither.')
    if not is_needed:
        return None
    section = file.section("dying").allowing("roll", "passes", "fails_twice", "recovers", "to_live", "to_die")
    section.require("roll")
    section.require("passes")
    passes, fails_twice, recovers = (
        _test(scope, section, key, scope.of_a_sheet("roll", "dice"))
        for key in ("passes", "fails_twice", "recovers")
    )
    to_live, to_die = (section.number(key, 3, 1, 20) for key in ("to_live", "to_die"))
    roll = scope.formula(section, "roll", scope.of_a_sheet("bonus"))
    return Dying(roll, passes, fails_twice, recovers, to_live, to_die)


def concentration(file: Section, scope: Scope) -> Concentration | None:
    if "concentration" not in file:
        return None
    section = file.section("concentration").allowing("stat", "against")
    if "check" not in file:
        raise Refusal("[concentration]: It needs [check] as well.")
    section.require("stat")
    stat = section.choice("stat", scope.check_stats, "stat to check", scope.check_stats[0])
    return Concentration(stat, scope.number(section, "against", scope.of_a_sheet("damage"), "10"))
