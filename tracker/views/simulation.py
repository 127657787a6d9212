"""A simulation in words, for the shell and the screen alike."""

from typing import Any

from tracker.analysis.forecast import percent
from tracker.analysis.playout import Tally
from tracker.analysis.simulate import nearest_even
from tracker.model.combatant import Combatant
from tracker.model.text import choose, split_number
from tracker.rules.commands.args import Args
from tracker.rules.contract.rules import Rules


def foes_to_count(args: Args) -> dict[str, Combatant]:
    """Each kind of foe in the fight, then the library's."""
    found: dict[str, Combatant] = {}
    for who in args.fight.roster:
        if who.side == "foe":
            found.setdefault(split_number(who.name)[0], who)
    for entry in args.library.entries("foe"):
        if entry.sheet and entry.sheet.side == "foe":
            found.setdefault(entry.name, entry.sheet)
    return found


def find_foe(args: Args, word: str) -> Combatant:
    foes = foes_to_count(args)
    return foes[choose(word, list(foes), "foe")]


def headline(report: dict[str, Any]) -> str:
    stalemates = f"; {percent(report['stalemates'])} are stalemates" if report["stalemates"] else ""
    share = f"{percent(report['party_wins'])} ± {100 * report['margin']:.1f}"
    return f"the party wins {share} of {report['runs']:,} fights{stalemates}"


def party_table(game: Rules, report: dict[str, Any]) -> list[list[str]]:
    header = ["Name", "Falls" if game.falls_when_emptied else game.emptied_word, "Damage taken"]
    if game.spent_label:
        header.append(f"{game.spent_label} spent")
    rows = [header]
    for who in report["party"]:
        row = [who["name"], percent(who["falls"]), f"{who['damage_taken']:.1f}"]
        if game.spent_label:
            row.append(f"{who['spent']:.1f}")
        rows.append(row)
    return rows


def even_sentence(foe: Combatant, tried: dict[int, Tally]) -> str:
    count, name = nearest_even(tried), split_number(foe.name)[0]
    near = [
        f"{percent(t.wins / t.runs)} against {n}" for n, t in sorted(tried.items()) if abs(n - count) <= 1
    ]
    return f"Nearest to even: {count} × {name}. The party wins {', '.join(near)}."
