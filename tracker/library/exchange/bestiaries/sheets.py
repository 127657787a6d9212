"""A creature as a sheet. Every value goes through the game's own fields, as if the GM had typed it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from tracker.library.exchange.bestiaries import headline
from tracker.library.exchange.bestiaries.creature import ABILITIES, Creature
from tracker.library.exchange.bestiaries.defences import read_defences
from tracker.library.exchange.bestiaries.repertoire import Repertoire, Weapon
from tracker.model.damage import written
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.fields import Edit
from tracker.model.sheet import Item, Sheet
from tracker.model.text import parse_name
from tracker.rules.combat.kinds import MAGICAL, RESISTANCES
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets import kept_text, sheet
from tracker.rules.sheets.items import edit_item, new_item, with_new_item
from tracker.rules.sheets.things import NATURAL

USUAL_SCORE = 10
_MADE = re.compile(
    r"(?i)\b(\w*(sword|bow|axe|hammer|club|spear|staff|blade)|dagger|mace|maul|flail|glaive|halberd|javelin|"
    r"lance|morningstar|pike|rapier|scimitar|sickle|scythe|trident|whip|sling|dart|knife|pistol|musket)$"
)
"""Weapons that can be taken from the fallen. Any other is part of its owner."""

Passages = list[tuple[str, str]]


def _figures(weapon: Weapon) -> dict[str, object]:
    strike = weapon.strike
    return {
        "hit": "" if strike.hit is None else str(strike.hit),
        "save": strike.save,
        "save.target": strike.dc,
        "save.half": strike.half,
        "damage": written(strike.damage) if strike.damage else "0",
        "tag": strike.tag,
        "rounds": strike.rounds,
        "targets": strike.targets if strike.targets > 1 else None,
        MAGICAL.key: strike.is_magical,
    }


@cache
def _blank_weapon(game: Rules) -> Item:
    return new_item(game.kinds["weapon"], "")


@lru_cache(maxsize=4096)
def _nameless(game: Rules, weapon: Weapon) -> Item | None:
    """None if the game has no place for one of its figures."""
    kind, figures = game.kinds["weapon"], _figures(weapon) | dict(weapon.limits)
    edits = [Edit(key, str(value)) for key, value in figures.items() if value]
    try:
        return edit_item(kind, _blank_weapon(game), edits)
    except Refusal:
        return None


def _item(game: Rules, name: str, weapon: Weapon) -> Item:
    item = _nameless(game, weapon)
    assert item
    is_made = _MADE.search(name) and not (weapon.limits or weapon.strike.save or weapon.is_a_copy)
    return replace(item, name=name, stats=item.stats if is_made else item.stats | {NATURAL.key: 1})


@cache
def _blank(game: Rules) -> Sheet:
    return sheet.new_sheet(game, "")


class SheetMaker:
    """Whatever this game has no field for is kept as text."""

    def __init__(self, game: Rules, creature: Creature) -> None:
        self.game, self.creature = game, creature
        self.repertoire = Repertoire(creature.features, lambda weapon: bool(_nameless(game, weapon)))
        self.traits: Passages = list(self.repertoire.traits)
        self.details: Passages = list(self.repertoire.aims)
        self.remarks: list[str] = []
        """What the GM should know before taking it."""

    def _detail(self, label: str, text: str) -> None:
        if text.strip(" -—"):
            self.details.append((label, text))

    def _abilities(self) -> dict[str, int]:
        given = {key: score for key, score in self.creature.abilities.items() if score}
        if len(given) < len(ABILITIES):
            self.remarks.append(f"Some abilities are not given, and so are {USUAL_SCORE}")
        scores = dict.fromkeys(ABILITIES, USUAL_SCORE)
        return scores | {key: headline.leading_number(score, key.upper())[0] for key, score in given.items()}

    def _health(self, constitution: int) -> Iterator[tuple[str, object]]:
        creature, track = self.creature, self.game.first_track
        points, dice, rest = headline.hit_points(creature.hp, creature.hit_dice, constitution)
        if not points:
            raise Refusal("It has 0 hit points.")
        self._detail("Hit points", rest or (dice if creature.is_player else ""))
        yield f"{track}.max", f"{points} ({dice})" if dice and not creature.is_player else points
        if creature.is_player and creature.present_hp:
            yield track, creature.present_hp

    def _initiative(self, dexterity: int) -> Iterator[tuple[str, object]]:
        whole = self.creature.initiative
        if not (written := whole or self.creature.initiative_plus):
            return
        bonus = headline.initiative(written)
        if bonus is None:
            self.traits.append(("Initiative", written))
        elif plus := bonus - (headline.modifier(dexterity) if whole else 0):
            yield "init.plus", plus

    def _standing(self) -> Iterator[tuple[str, object]]:
        creature = self.creature
        rating, xp, rest = headline.challenge(creature.challenge)
        if creature.is_player:
            self._detail("Level", creature.challenge)
        else:
            self._detail("Challenge", rest)
            yield "cr", rating
            yield "xp", creature.xp or (headline.XP_BY_CHALLENGE.get(rating, "") if xp is None else xp)
        self._detail("Kind", creature.kind)
        yield "type", headline.creature_type(creature.kind)

    def _defences(self) -> Iterator[tuple[str, object]]:
        for key, label in RESISTANCES.items():
            names, rest = read_defences(getattr(self.creature, key))
            if rest:
                self.traits.append((label, rest))
            yield key, names

    def _values(self) -> Iterator[tuple[str, object]]:
        creature, scores = self.creature, self._abilities()
        armour_class, rest = headline.leading_number(creature.ac, "armour class")
        if rest:
            # A second figure is one that the GM may have to put in its place.
            has_another = re.search(r"\d\d", rest)
            (self.traits if has_another else self.details).append(("AC", f"{armour_class} {rest}"))
        yield from (("side", "pc" if creature.is_player else "foe"), ("ac", armour_class), *scores.items())
        yield from self._health(scores["con"])
        for key, bonus in creature.saves.items():
            if key in ABILITIES and re.fullmatch(r"[+-]?\d{1,2}|", bonus):
                yield f"save.{key}", bonus
            else:
                self.traits.append((f"{key.capitalize()} save", bonus))
        yield from self._initiative(scores["dex"])
        yield from self._standing()
        yield from self._defences()
        yield "routine", ", ".join(f"{count} {name}" for name, count in self.repertoire.routine)
        yield from self.repertoire.pools.items()

    def _texts(self) -> Iterator[Edit]:
        for label, text in self.creature.details.items():
            self._detail(label, text)
        actions = [(f"{name} {mark}".strip(), text) for name, text, mark in self.repertoire.actions]
        every = (actions, self.traits, self.details)
        for field, passages in zip(kept_text.FIELDS, every, strict=True):
            text = kept_text.written(passages)
            if len(text) > MAX_LINE:
                raise Refusal(f"Its {field.label.lower()} are over the limit of {MAX_LINE:,} characters.")
            yield Edit(field.key, text)
        if len(self.creature.lore) > MAX_LINE:
            self.remarks.append(f"The description is cut to {MAX_LINE:,} characters")
        yield Edit("note", self.creature.lore[:MAX_LINE])

    def sheet(self) -> Sheet:
        game, edits = self.game, []
        if not self.creature.name:
            raise Refusal("It has no name.")
        for key, value in self._values():
            if key in game.field_names or key.partition(".")[0] in ("side", game.first_track):
                edits.append(Edit(key, str(value)))
            elif value != "":
                self.traits.append((key, str(value)))
        edits = [edit for edit in (*edits, *self._texts()) if edit.value]
        who = sheet.edit(game.usual, replace(_blank(game), name=parse_name(self.creature.name)), edits)
        for name, weapon in self.repertoire.weapons.items():
            who = with_new_item(game, who, _item(game, name, weapon))
        return who
