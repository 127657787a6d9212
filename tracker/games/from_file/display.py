"""A sheet of a game from a file, as it is shown."""

from typing import Any

from tracker.games.from_file import costs, routine, spells, sustaining
from tracker.games.from_file.combat import FileCombat
from tracker.games.from_file.figures import BARE_HANDS, Figures, written_on
from tracker.games.from_file.rulebook import USUAL, Figure, Rulebook, label_for
from tracker.games.from_file.scope import LEFT
from tracker.games.from_file.sheet import ATTACK_KIND
from tracker.model.combatant import Combatant
from tracker.model.fields import REFILL
from tracker.model.notation import written
from tracker.model.sheet import Item
from tracker.model.text import listing
from tracker.rules import dying
from tracker.rules.combat.kinds import MAGICAL, is_magical
from tracker.rules.contract.display import POOLS, Display, Row, stat_grid
from tracker.rules.fight import Fight
from tracker.rules.sheets.outdated import leftovers
from tracker.rules.sheets.saves import calls_for_a_save, save_in_words


def _reference(book: Rulebook) -> tuple[str, ...]:
    attack = book.attacks[USUAL]
    against = "" if attack.against is None else f" against {written(attack.against)}"
    lines = [
        "Every attack hits."
        if attack.roll is None
        else f"Attack: {written(attack.roll)}{against} hits if {written(attack.hit.when)}.",
        f"Damage: {written(attack.hit.damage)}, less {written(attack.soak)}.",
    ]
    if attack.wounds != LEFT:
        lines.append(f"It takes off {written(attack.wounds)}.")
    for what, way in (
        ("A critical deals", attack.critical),
        ("A miss deals", attack.miss),
        ("The attacker takes", attack.backlash),
    ):
        if way.when:
            lines.append(
                f"{what} {written(way.damage)}" + ("." if way.when == 1 else f", if {written(way.when)}.")
            )
    for defence in attack.defences:
        avoids = f" avoids it if {written(defence.avoids)}" if defence.avoids else ""
        lines.append(f"{defence.name.capitalize()}: {written(defence.roll)}{avoids}.")
    if others := [name for name in book.attacks if name != USUAL]:
        lines.append(f"A weapon with {listing(f'attack={name}' for name in others)} has rules of its own.")
    if book.check:
        lines.append(f"Check: {written(book.check.roll)} passes if {written(book.check.passes)}.")
    return tuple(lines)


def _figures_on(item: Item, figures: dict[str, Figure]) -> list[str]:
    """Its damage first. A figure that is 0, as it is for everything, is left out."""
    values = {key: written_on(item, key, figure) for key, figure in figures.items()}
    told = [key for key, value in values.items() if str(value) != "0" or str(figures[key].default) != "0"]
    told.sort(key=lambda key: key != "damage")
    return [str(values[key]) if key == "damage" else f"{key} {values[key]}" for key in told]


class FileDisplay(Display):
    def __init__(self, combat: FileCombat) -> None:
        self.combat, self.book = combat, combat.book
        self.reference = self.book.about or _reference(self.book)
        self.rank = "level" if "level" in self.book.stats else ""

    def shows_track(self, who: Combatant, name: str) -> bool:
        return name == next(iter(self.book.tracks)) or bool(who.tracks[name].max)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        """A word speaks for itself, and a figure needs its label."""
        given = [(label, who.traits[key]) for key, label in self.book.details.items() if key in who.traits]
        return " · ".join(text if text[0].isalpha() else f"{label} {text}" for label, text in given)

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """A derived value with a dot in its name is one of a family, and is shown only if it was given."""
        book, figures = self.book, Figures(self.book, who.sheet)
        words = [f"{stat.label} {figures[key]}" for key, stat in book.stats.items()]
        words += [f"{label_for(key)} {figures[key]}" for key in book.derived if "." not in key]
        families: dict[str, list[str]] = {}
        for key in book.derived:
            family, _, name = key.rpartition(".")
            if family and key in who.stats:
                families.setdefault(family.capitalize(), []).append(f"{label_for(name)} {figures[key]}")
        rows = stat_grid(words)
        return rows + [Row(family, ", ".join(given)) for family, given in families.items()]

    def _weapon_row(self, weapon: Item) -> Row:
        if calls_for_a_save(weapon):
            words = [save_in_words(weapon, has_target=self.combat.has_target_numbers)]
        else:
            words = [*_figures_on(weapon, self.book.weapon), *filter(None, [weapon.traits.get(ATTACK_KIND)])]
        words += [MAGICAL.key] if is_magical(weapon) else []
        words += filter(None, [costs.in_words(self.book, weapon)])
        return Row(weapon.name, ", ".join(words) or "adds nothing")

    def _pools(self, who: Combatant) -> list[str]:
        held = {key: pool.label for key, pool in self.book.pools.items() if key in who.stats}
        marks = {key: f"/{who.stats[key + REFILL]}" for key in held if key + REFILL in who.stats}
        return [f"{label} {who.stats[key]}{marks.get(key, '')}" for key, label in held.items()]

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = []
        if dying.is_dying(fight, who):
            tally = "{} passed, {} failed".format(*dying.tally_of(who.sheet))
            rows.append(Row("Dying", tally, tone="bad", same_as=self.badges(fight, who)[0]))
        if pools := self._pools(who):
            rows.append(Row("Pools", ", ".join(pools), same_as=POOLS))
        if routine.KEY in who.traits:
            is_broken = bool(routine.fault_in(who.sheet))
            text = who.traits[routine.KEY] + (" (a weapon is missing)" if is_broken else "")
            rows.append(Row("Routine", text, tone="warn" if is_broken else ""))
        rows += map(self._weapon_row, who.owned("weapon") or [BARE_HANDS])
        rows += [
            Row(piece.name, ", ".join(_figures_on(piece, self.book.armour))) for piece in who.owned("armour")
        ]
        rows += [
            Row(spell.name, spells.in_words(self.book, fight, spell), tone="mana")
            for spell in who.owned("spell")
        ]
        if left := leftovers(fight.game, who.sheet):
            rows.append(
                Row("Not in the game", ", ".join(f"{key} {value}" for key, value in left.items()), tone="dim")
            )
        return rows

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        if dying.is_dying(fight, who):
            return ["dying {}✓ {}✗".format(*dying.tally_of(who.sheet))]
        return ["sustaining"] if sustaining.sources_of(fight, who) else []

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        figures = Figures(self.book, who.sheet)
        found: dict[str, Any] = {"derived": {key: figures[key] for key in self.book.derived}}
        if self.book.dying:
            found["death_saves"] = dying.tally_of(who.sheet)._asdict() if dying.is_dying(fight, who) else None
        return found
