"""Reading a game's file: what its sheets hold. `reading_rolls.py` reads how dice are rolled."""

import re
import shlex

from msgspec.structs import replace

from tracker.games.from_file import reading_rolls
from tracker.games.from_file.rulebook import (
    Condition,
    Emptiness,
    Figure,
    PoolRule,
    Rulebook,
    Stat,
    TrackRule,
    label_for,
)
from tracker.games.from_file.scope import Scope, check_name, rests_on
from tracker.games.from_file.sections import Section
from tracker.model.damage import kind_meant
from tracker.model.dice import A_DIE
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.expressions import ANYTHING, Expression
from tracker.model.fields import Edit
from tracker.model.text import choose, parse_name

MOST_TRACKS = 12
MOST_LABEL = 24
MOST_TITLE = 40
_SECTIONS = (
    *(
        "title",
        "about",
        "kinds",
        "stats",
        "derived",
        "tracks",
        "pools",
        "details",
        "weapon",
        "armour",
        "turns",
    ),
    *("check", "save", "attack", "attacks", "dying", "concentration", "conditions"),
)
_EMPTINESS: tuple[Emptiness, ...] = ("down", "dying", "dead", "nothing")
_WHOLE = re.compile(r"[-+−]?[0-9]+(\.0)?")


def _label(entry: Section, key: str) -> str:
    return entry.text("label", most=MOST_LABEL) or label_for(key)


def _named_once(sections: list[Section]) -> None:
    seen: dict[str, str] = {}
    for section in sections:
        for name in section:
            with section.at(name):
                check_name(name, may_have_dots=section.path == "derived")
                if name in seen:
                    raise Refusal(f"[{seen[name]}] has a {name} too; give each its own name.")
            seen[name] = section.path
    for name, path in seen.items():
        if "." in name and (owner := seen.get(name.partition(".")[0])) in ("tracks", "pools"):
            raise Refusal(f"[{path}] {name}: Names that start so belong to the one in [{owner}].")


def _stat(section: Section, key: str) -> Stat:
    entry = section.entry(key, "default", "min", "max", "label", "aliases")
    if re.search(r"[^\W\d]", entry.text("default")):
        raise Refusal(f"{entry.place('default')}: A stat is a number. A formula goes in [derived].")
    low = entry.number("min", -MAX_NUMBER)
    high = entry.number("max", MAX_NUMBER, low)
    aliases = tuple(alias.lower() for alias in entry.texts("aliases"))
    with entry.at("aliases"):
        for alias in aliases:
            check_name(alias)
    return Stat(_label(entry, key), entry.number("default", max(0, low), low, high), low, high, aliases)


def _pool(section: Section, key: str) -> PoolRule:
    entry = section.entry(key, "default", "refills", "between_turns", "label")
    refills = entry.choice("refills", ("rest", "turn", "never"), "time to refill", "rest")
    default = entry.number("default", 0, low=0)
    return PoolRule(_label(entry, key), default, refills, entry.flag("between_turns", False))


def _figures(section: Section, scope: Scope) -> dict[str, Figure]:
    figures = {}
    for key in section:
        text, name = section.text(key).lower(), f"{section.path}.{key}"
        with section.at(key):
            check_name(key)
        text = {"true": "1", "false": "0"}.get(text, text)
        is_number = (
            bool(_WHOLE.fullmatch(text)) and not isinstance(section.table[key], str) and key != "damage"
        )
        figures[key] = Figure(int(float(text.replace("−", "-"))) if is_number else text, not is_number)
        if re.search(rf"(?<![a-z_]){A_DIE}", text):
            scope.dicey.add(name)
    return figures


def _as_used(figures: dict[str, Figure], kind: str, scope: Scope) -> dict[str, Figure]:
    """A figure that some formula needs as a number can never be given dice."""
    return {
        key: replace(figure, may_have_dice=False) if f"{kind}.{key}" in scope.needed_as_numbers else figure
        for key, figure in figures.items()
    }


def _tracks(section: Section, scope: Scope, struck: set[str]) -> dict[str, TrackRule]:
    names = list(section)
    entries = {key: section.entry(key, "max", "label", "spills", "empty") for key in names}
    spills = {
        key: entry.choice("spills", names[names.index(key) + 1 :], "later track")
        for key, entry in entries.items()
    }
    tracks = {}
    for key, entry in entries.items():
        entry.require("max")
        takes_wounds = key == names[0] or key in struck or key in spills.values() or bool(spills[key])
        usual = "down" if takes_wounds and not spills[key] else "nothing"
        empty = entry.choice("empty", _EMPTINESS, "meaning for an empty track", usual)
        maximum = scope.number(entry, "max", scope.of_a_sheet())
        is_resource = not (takes_wounds or "empty" in entry)
        meaning = next(each for each in _EMPTINESS if each == empty)
        tracks[key] = TrackRule(_label(entry, key), maximum, spills[key], meaning, is_resource)
    return tracks


def _check_order(derived: dict[str, Expression], tracks: dict[str, TrackRule], pools: Section) -> None:
    """A maximum follows stats alone, since nothing else makes a track fit again."""
    formulas = derived | {f"{key}.max": track.maximum for key, track in tracks.items()}
    places = {key: f"[derived] {key}" for key in derived} | {
        f"{key}.max": f"[tracks] {key}" for key in tracks
    }
    resting = rests_on(formulas, places)
    for key in tracks:
        for name in sorted(resting[f"{key}.max"]):
            if (
                name in pools
                or name.startswith("armour.")
                or (name.endswith((".now", ".lost")) and name not in derived)
            ):
                raise Refusal(f"[tracks] {key}: A maximum rests on stats alone, and this one uses {name}.")


def _condition(section: Section, name: str, rolls: list[str]) -> Condition:
    entry = section.entry(name, "effects", "rolls")
    effects = entry.text("effects")
    with entry.at("effects"):
        parse_name(name)
        try:
            words = shlex.split(effects)
        except ValueError:
            raise Refusal("A quote is not closed.") from None
    edits = [word.rstrip(",").partition("=") for word in words]
    named = entry.texts("rolls")
    with entry.at("rolls"):
        meant = tuple(choose(word, rolls, "kind of roll") for word in named)
    return Condition(tuple(Edit(key.lower(), value if sign else "yes") for key, sign, value in edits), meant)


def _kinds(file: Section) -> tuple[str, ...]:
    named = file.texts("kinds")
    with file.at("kinds"):
        return tuple(kind_meant(kind) for kind in named)


def read(text: str) -> Rulebook:
    file, scope = Section.of_file(text).allowing(*_SECTIONS), Scope()
    of_stats, of_tracks, of_pools, of_details = map(file.section, ("stats", "tracks", "pools", "details"))
    of_derived = file.section("derived").flattened()
    if not file.text("title", most=MOST_TITLE):
        raise Refusal('title: It is missing. The first line should be like title = "My game".')
    if not 0 < len(of_tracks.table) <= MOST_TRACKS:
        raise Refusal(
            f"[tracks]: A game needs 1 to {MOST_TRACKS} tracks, such as hp = 10 under that heading."
        )
    _named_once([of_stats, of_derived, of_tracks, of_pools, of_details])
    stats = {key: _stat(of_stats, key) for key in of_stats}
    weapon, armour = (_figures(file.section(kind), scope) for kind in ("weapon", "armour"))
    lacking = reading_rolls.Lacking(damage=not weapon, soak=not armour)
    weapon = weapon or {"damage": Figure(lacking.bare_hands(file), may_have_dice=True)}
    armour = armour or {"soak": Figure("0", may_have_dice=True)}

    scope.sheet = {key: (stat.low, stat.high) for key, stat in stats.items()}
    scope.sheet |= dict.fromkeys((*of_derived, *(f"armour.{key}" for key in armour)), ANYTHING)
    parts = [f"{key}.{part}" for key in of_tracks for part in ("now", "lost", "max")]
    scope.sheet |= dict.fromkeys((*of_pools, *parts), (0, MAX_NUMBER))
    scope.weapon = {f"weapon.{key}" for key in weapon}
    scope.weapon |= {f"weapon.{key}.dice" for key, figure in weapon.items() if figure.may_have_dice}
    scope.check_stats = reading_rolls.check_stats(file, list(stats), list(of_derived))

    derived = {key: scope.number(of_derived, key, scope.of_a_sheet()) for key in of_derived}
    attacks = reading_rolls.attacks(file, scope, list(of_tracks), lacking)
    tracks = _tracks(of_tracks, scope, {attack.track for attack in attacks.values()})
    _check_order(derived, tracks, of_pools)
    check = reading_rolls.check(file, "check", scope)
    save = reading_rolls.check(file, "save", scope)
    rolls = [
        "attack",
        "defence",
        "check",
        "save",
        *(f"{a}.{b}" for a in ("check", "save") for b in scope.check_stats),
    ]
    of_conditions = file.section("conditions")
    return Rulebook(
        title=file.text("title"),
        about=file.texts("about", splits=False),
        kinds=_kinds(file),
        stats=stats,
        derived=derived,
        tracks=tracks,
        pools={key: _pool(of_pools, key) for key in of_pools},
        details={key: of_details.text(key, most=MOST_LABEL) or label_for(key) for key in of_details},
        initiative=reading_rolls.initiative(file, scope),
        foes_attack=file.section("turns").flag("foes_attack", True),
        check=check,
        save=save,
        check_stats=scope.check_stats if check else (),
        attacks=attacks,
        dying=reading_rolls.dying(file, scope, any(track.empty == "dying" for track in tracks.values())),
        concentration=reading_rolls.concentration(file, scope),
        conditions={name: _condition(of_conditions, name, rolls) for name in of_conditions},
        weapon=_as_used(weapon, "weapon", scope),
        armour=_as_used(armour, "armour", scope),
    )
