"""A simulation in figures and words, for the shell and the screen alike."""

from typing import Any

from tracker.analysis.forecast import percent
from tracker.analysis.simulation.design import Counting, Design
from tracker.analysis.simulation.job import party_in
from tracker.analysis.simulation.tally import Tally
from tracker.analysis.simulation.trials import LineUp
from tracker.model.text import listing
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight

AT_RISK = 0.1
"""Someone who falls at least this often is named."""
MOST_AT_RISK = 4


def report(fight: Fight, tally: Tally) -> dict[str, Any]:
    runs = tally.runs
    party = [who.name for who in party_in(fight)]
    return {
        "runs": runs,
        "party_wins": tally.party_wins,
        "margin": round(tally.margin, 4),
        "stalemates": tally.stalemates / runs,
        "someone_falls": tally.someone_falls,
        "verdict": tally.verdict,
        "rounds_mean": tally.rounds_mean,
        "rounds": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "party": [
            {"name": name, "falls": tally.fell[name] / runs}
            | {"damage_taken": tally.taken[name] / runs, "spent": tally.spent[name] / runs}
            for name in party
        ],
        "rolls": tally.rolls,
    }


def sentence(game: Rules, tally: Tally) -> str:
    stalemates = f"; {percent(tally.stalemates / tally.runs)} are stalemates" if tally.stalemates else ""
    share = f"{percent(tally.party_wins)} ± {100 * tally.margin:.1f}"
    falls = "falls" if game.falls_when_emptied else f"suffers a {game.emptied_word}"
    wins = f"the party wins {share} of {tally.runs:,} fights{stalemates}"
    return f"{wins}, and someone {falls} in {percent(tally.someone_falls)}"


def party_table(fight: Fight, tally: Tally) -> list[list[str]]:
    game = fight.game
    header = ["Name", "Falls" if game.falls_when_emptied else game.emptied_word, "Damage taken"]
    if game.spent_label:
        header.append(f"{game.spent_label} spent")
    rows = [header]
    for who in report(fight, tally)["party"]:
        row = [who["name"], percent(who["falls"]), f"{who['damage_taken']:.1f}"]
        if game.spent_label:
            row.append(f"{who['spent']:.1f}")
        rows.append(row)
    return rows


def even_count(counting: Counting) -> int:
    tried = counting.tried
    return min(tried, key=lambda count: (abs(tried[count].party_wins - 0.5), -count))


def even_sentence(counting: Counting) -> str:
    tried, kind = counting.tried, counting.kind
    if counting.too_many is None:
        most, tally = max(tried), tried[max(tried)]
        if tally.verdict == "stalemate":
            return f"No number of {kind} makes an even fight: against {most}, it is a stalemate."
        return (
            f"No number of {kind} was found to make an even fight: against {most}, the party still wins "
            f"{percent(tally.party_wins)}, in {tally.rounds_mean:.0f} rounds."
        )
    count = even_count(counting)
    near = [f"{percent(tally.party_wins)} against {n}" for n, tally in tried.items() if abs(n - count) <= 1]
    return f"Nearest to even: {count} × {kind}. The party wins {', '.join(near)}."


def line_up_in_words(line_up: LineUp) -> str:
    fewest_first = sorted(line_up, key=lambda each: each[1])
    return ", ".join(kind if count == 1 else f"{count} {kind}" for kind, count in fewest_first)


def at_risk(tally: Tally) -> dict[str, float]:
    """The likeliest to fall first."""
    shares = [(name, count / tally.runs) for name, count in tally.fell.items()]
    shares.sort(key=lambda each: (-each[1], each[0]))
    return {name: share for name, share in shares if share >= AT_RISK}


def at_risk_in_words(tally: Tally) -> str:
    named = [f"{name} {percent(share)}" for name, share in at_risk(tally).items()]
    return ", ".join(named[:MOST_AT_RISK]) or "nobody"


def rounds_in_words(tally: Tally) -> str:
    return f"{tally.rounds_mean:.1f} rounds" + (", which drags" if tally.drags else "")


def design_report(line_up: LineUp, tally: Tally) -> dict[str, Any]:
    return {
        "foes": dict(line_up),
        "verdict": tally.verdict,
        "party_wins": tally.party_wins,
        "margin": round(tally.margin, 4),
        "runs": tally.runs,
        "rounds_mean": tally.rounds_mean,
        "drags": tally.drags,
        "someone_falls": tally.someone_falls,
        "at_risk": at_risk(tally),
    }


def design_table(found: list[tuple[LineUp, Tally]]) -> list[list[str]]:
    rows = [["Foes", "Verdict", "Party wins", "Length", "At risk"]]
    for line_up, tally in found:
        figures = percent(tally.party_wins), rounds_in_words(tally), at_risk_in_words(tally)
        rows.append([line_up_in_words(line_up), tally.verdict, *figures])
    return rows


def none_found(design: Design) -> str:
    near = []
    for line_up in design.nearest:
        tally = design.trials.tallies[line_up]
        near.append(f"{line_up_in_words(line_up)} ({tally.verdict}, wins {percent(tally.party_wins)})")
    nearest = f" Nearest: {'; '.join(near)}." if near else ""
    kinds = listing(design.kinds, "and", 5)
    return f"No line-up of {kinds} was found to be clearly {design.verdict}.{nearest}"
