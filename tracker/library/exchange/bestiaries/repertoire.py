"""A creature's features, sorted into what can be played and what stays as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.exchange.bestiaries.creature import Feature, Routine, Strike
from tracker.library.exchange.bestiaries.prose import Reading, can_be_shaken_off, has_figures, read_action
from tracker.library.exchange.bestiaries.routines import COUNTS, read_routine, repeated
from tracker.model.errors import MAX_LINE, MAX_NAME, Refusal
from tracker.model.text import brief
from tracker.rules.sheets.kept_text import IN_PART, SHAKEN_OFF

USUAL_LEGENDARY = 3
LONGEST_ROUTINE = 12

_LIMITS = {
    "recharge": re.compile(r"(?i)(.* )?recharges?:? (?:on )?(?:a )?(?P<n>[2-6])(?: ?[-—] ?6|\+)?"),
    "uses": re.compile(
        r"(?i)(.* (?:form|only) )?(?P<n>[1-9]\d?) ?(?:/|per |a )(?:day|(?:short |long |short or long )?rest)"
    ),
    "once": re.compile(
        r"(?i)(.* )?recharges? (?:after|on) (?:an? )?(?:short|long|short or long) rest(?P<n>)"
    ),
    "legendary": re.compile(r"(?i)()(?:costs? )?(?P<n>[1-9]) (?:legendary )?actions?"),
}
"""The first group is any other term, which some books run on into the limit."""
_SOME_LIMIT = re.compile(
    r"(?i)recharg|(?:/|\b(?:per|a) ) ?(?:day|week|hour)|\b(?:rest|slot|level)\b|\bcosts\b"
)
_OPENING_LIMIT = re.compile(r"(?i)(\([^()]*(?:recharg|/ ?day|\bcosts\b)[^()]*\))[.:]? *(.*)")
_MULTIATTACK = ("multiattack", "multi-attack", "multi attack")
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_ONE_OF = re.compile(r"(?i)[^.:]* one of the following[^.:]*[.:] ?")
_OPTION = re.compile(r"(?:^|(?<=\.) ?)(?:- )?((?:[A-Z][\w'-]+ ){1,3}[A-Z][\w'-]+)[.:] ")
_ALL_MAGICAL = re.compile(r"attacks(?:(?<=weapon attacks)|(?<=s attacks)) are (?:considered )?magical")
_LEGENDARY_COUNT = re.compile(
    r"(?i)\b([1-9]|one|two|three|four|five) legendary actions?|action uses: ([1-9])"
)
_SLOTS = re.compile(r"(?i)\b([1-9])(?:st|nd|rd|th)[ -]level \(([1-9]) slots?\)")


class Weapon(NamedTuple):
    strike: Strike
    limits: tuple[tuple[str, str], ...]
    """Its uses, recharge and cost, by their keys on a sheet."""
    is_a_copy: bool = False


class Kept(NamedTuple):
    """An action that stays as text."""

    name: str
    text: str
    mark: str = ""
    """What follows its name on the sheet, if some of it is played."""


class Title(NamedTuple):
    name: str
    limits: Mapping[str, str]
    terms: str
    """Whatever else is in its brackets."""


@lru_cache(maxsize=4096)
def read_title(written: str) -> Title:
    limits, terms = dict[str, str](), []
    for term in (term.strip() for inside in _BRACKETS.findall(written) for term in re.split("[,;]", inside)):
        known = {key: found for key, pattern in _LIMITS.items() if (found := pattern.fullmatch(term))}
        limits |= {key: found["n"] for key, found in known.items()}
        terms += [found[1].strip() for found in known.values() if found[1]] if known else [term]
    if limits.pop("once", None) is not None:
        limits["uses"] = "1"
    if "uses" in limits:
        limits["per"] = "rest"
    # A routine lists its attacks with commas between.
    name = " ".join(re.sub("[,;]", " ", _BRACKETS.sub("", written)).split())
    return Title(name, limits, ", ".join(terms))


def _has_an_unread_limit(title: Title) -> bool:
    """As a weapon it could be used every turn."""
    return not title.limits and bool(
        _SOME_LIMIT.search(title.terms) or re.search(r"(?i)recharge \d|\d/day", title.name)
    )


def _tidied(feature: Feature) -> Feature:
    """A limit that was printed outside the name's bold type belongs to the name."""
    name = feature.name.strip(" .:")
    if name and (limit := _OPENING_LIMIT.fullmatch(feature.text)):
        return feature._replace(name=f"{name} {limit[1]}", text=limit[2])
    return feature._replace(name=name)


def _reading(feature: Feature) -> Reading | None:
    """Fields leave out the terms that prose gives, so they never stand in for prose that tells of damage."""
    reading = read_action(feature.text)
    if feature.strike and not (reading and reading.strike.damage) and "damage" not in feature.text.lower():
        return Reading(feature.strike, feature.text, "")
    return reading


class Repertoire:
    def __init__(self, features: Sequence[Feature], can_hold: Callable[[Weapon], bool]) -> None:
        """`can_hold` says whether the game has a place for all of a weapon's figures."""
        self._can_hold = can_hold
        self.weapons: dict[str, Weapon] = {}
        self.routine: Routine = ()
        self.pools: dict[str, int] = {}
        self.actions: list[Kept] = []
        self.traits: list[tuple[str, str]] = []
        self.aims: list[tuple[str, str]] = []
        features = [_tidied(each) for each in features if each.name or each.text]
        if long := [each.name for each in features if len(each.name) + len(each.text) > MAX_LINE]:
            raise Refusal(f"Its {brief(long[0])} is over the limit of {MAX_LINE:,} characters.")
        self._is_magical = any(_ALL_MAGICAL.search(each.text) for each in features if each.section == "trait")
        # Routines and legendary actions name the other actions, so those are read first.
        for feature in sorted(features, key=lambda each: each.section == "legendary" or _is_routine(each)):
            self._take(feature)

    def _take(self, feature: Feature) -> None:
        if " slot" in feature.text:
            self.pools |= {f"slot{level}": int(count) for level, count in _SLOTS.findall(feature.text)}
        if _is_routine(feature) and not self.routine:
            self._take_routine(feature)
        elif feature.section == "legendary":
            self._take_legendary(feature)
        elif feature.section == "trait" and "spellcasting" not in feature.name.lower():
            self.traits.append((feature.name or "Also", feature.text))
        elif feature.section in ("action", "bonus action") and feature.name:
            self._take_action(feature)
        else:
            self._keep(feature, feature.text)

    def _keep(self, feature: Feature, text: str, mark: str = "") -> None:
        name = feature.name or "Also"
        if feature.section not in ("action", "trait"):
            name += f" ({feature.section})"
        self.actions.append(Kept(name, text, mark))

    def _add(self, feature: Feature, reading: Reading, is_a_copy: bool = False) -> None:
        title = read_title(feature.name)
        name, limits, terms = title.name, dict(title.limits), title.terms
        if feature.section == "legendary":
            limits.setdefault("legendary", "1")
        else:
            limits.pop("legendary", None)
        taken = {each.casefold() for each in self.weapons}
        names = (name, f"{name} ({terms.replace(',', '') or feature.section})")
        name = next((each for each in names if each.casefold() not in taken), "")
        strike = reading.strike
        if self._is_magical and not strike.save:
            strike = replace(strike, is_magical=True)
        weapon = Weapon(strike, tuple(limits.items()), is_a_copy)
        if _has_an_unread_limit(title) or not (0 < len(name) <= MAX_NAME and self._can_hold(weapon)):
            self._keep(feature, feature.text)
            return
        self.weapons[name] = weapon
        if reading.aim:
            self.aims.append((name, reading.aim))
        if reading.rest or terms or feature.section == "bonus action":
            self._keep(feature, reading.rest, SHAKEN_OFF if can_be_shaken_off(reading) else IN_PART)

    def _take_action(self, feature: Feature) -> None:
        if one_of := "following" in feature.text and _ONE_OF.match(feature.text):
            self._take_one_of(feature, feature.text[one_of.end() :])
        elif reading := _reading(feature):
            self._add(feature, reading)
        else:
            self._keep(feature, feature.text)

    def _take_one_of(self, feature: Feature, options: str) -> None:
        """They share their uses, so only the first that does damage becomes a weapon."""
        _, *pieces = _OPTION.split(options)
        brackets = "".join(found[0] for found in _BRACKETS.finditer(feature.name))
        weapons_before = len(self.weapons)
        for name, text in zip(pieces[::2], pieces[1::2], strict=True):
            if (reading := read_action(text.strip())) and reading.strike.damage:
                self._add(Feature("action", name + brackets, text), reading._replace(rest="", aim=""))
                break
        self._keep(feature, feature.text, IN_PART if len(self.weapons) > weapons_before else "")

    def _strikes(self) -> dict[str, Strike]:
        return {
            name: each.strike for name, each in self.weapons.items() if "legendary" not in dict(each.limits)
        }

    def _take_routine(self, feature: Feature) -> None:
        strikes = self._strikes()
        routine, is_whole = read_routine(feature.text, strikes)
        if not routine and feature.routine and all(name in strikes for name, _ in feature.routine):
            routine, is_whole = feature.routine, not feature.text
        title = read_title(feature.name)
        if 1 < sum(count for _, count in routine) <= LONGEST_ROUTINE and not title.limits:
            self.routine = routine
        if not (self.routine and is_whole) or title.terms:
            self._keep(feature, feature.text, IN_PART if self.routine else "")

    def _take_legendary(self, feature: Feature) -> None:
        count = _LEGENDARY_COUNT.search(f"{feature.name}: {feature.text}")
        if count and (not feature.name or "legendary" in feature.name.lower()):
            self.pools["legendary"] = COUNTS[(count[1] or count[2]).lower()]
        if not feature.name or (count and "legendary" in feature.name.lower()):
            self.aims.append(("Legendary actions", f"{feature.name} {feature.text}".strip()))
            return
        self.pools.setdefault("legendary", USUAL_LEGENDARY)
        if reading := _reading(feature):
            self._add(feature, reading)
            return
        name, is_whole = repeated(feature.text, self._strikes())
        if name and not self.weapons[name].limits and not has_figures(feature.text):
            self._add(feature, Reading(self.weapons[name].strike, "" if is_whole else feature.text, ""), True)
        else:
            self._keep(feature, feature.text)


def _is_routine(feature: Feature) -> bool:
    return feature.section == "action" and feature.name.lower().startswith(_MULTIATTACK)
