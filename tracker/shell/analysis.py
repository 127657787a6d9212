"""The shell's commands for odds and simulation."""

import gc
import os
from collections import deque
from typing import Any

import click

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.play.open_fight import OpenFight
from tracker.rules.ask import Gamble
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Buildup
from tracker.shell import output
from tracker.shell.common import fight_argument, json_option, read_fight

MOST_RUNS = 1_000_000


def _odds_of(
    opened: OpenFight, target: Combatant, gambles: list[Blow | Gamble], *, as_json: bool
) -> dict[str, Any]:
    from tracker.analysis.forecast import histogram, left_on, of_blows, percent
    from tracker.analysis.odds import chance

    blows = [gamble for gamble in gambles if isinstance(gamble, Blow)]
    if not isinstance(gambles[0], Blow):
        if not gambles[0].is_decisive:
            raise Refusal("That check has nothing to beat; give target=N or vs=WHO.")
        passes = chance(gambles[0])
        if not as_json:
            click.echo(f"{percent(float(passes))} to pass ({passes})")
        return {"pass": str(passes)}
    game, left = opened.game, left_on(opened.fight, target, blows[0])
    forecast = of_blows(blows, left)
    odds = forecast.odds
    if as_json:
        empties = str(odds.at_least(left))
        return {
            "target": target.name,
            "damage": {str(amount): str(share) for amount, share in odds.chances().items()},
            "mean": str(odds.mean),
            "down": empties if game.falls_when_emptied else "0",
            "empties_track": empties,
            "hit": str(odds.lands),
        }
    click.echo(f"{target.name}: {forecast.in_words(game)}")
    output.print_bars(histogram(odds.shares(), 20))
    return {}


def _timing_of(
    buildup: Buildup, targets: list[tuple[Combatant, list[Blow | Gamble]]], *, as_json: bool
) -> dict[str, Any]:
    from tracker.analysis.forecast import timing_in_words
    from tracker.analysis.timing import damage_a_turn, finished_by

    found: dict[str, Any] = {"ignites": [str(chance) for chance in finished_by(buildup)]}
    words = timing_in_words(buildup)
    blows = [gamble for _, gambles in targets for gamble in gambles if isinstance(gamble, Blow)]
    if blows and buildup.each_turn:
        rate = sum(damage_a_turn(blow, buildup) for blow in blows)
        found["damage_a_turn"] = str(rate)
        words += f" It averages {float(rate):.1f} damage for each turn spent."
    if not as_json:
        click.echo(words)
    return found


@click.command()
@fight_argument
@click.argument("command", nargs=-1, required=True)
@json_option
def odds(fight: str, command: tuple[str, ...], as_json: bool) -> None:
    """Print the exact odds of an attack, a check or a spell. It changes nothing."""
    from tracker.play.prospects import stakes_of

    opened = read_fight(fight)
    targets, buildup = stakes_of(opened.engine, opened.state, " ".join(command))
    timing = _timing_of(buildup, targets, as_json=as_json) if buildup else {}
    found = [_odds_of(opened, target, gambles, as_json=as_json) for target, gambles in targets]
    if as_json:
        first = found[0] if found else {}
        output.print_json(first | timing | ({"targets": found} if len(found) > 1 else {}))


@click.command()
@fight_argument
@click.option(
    "--runs", type=click.IntRange(1, MOST_RUNS), default=10_000, metavar="N", help="10,000 unless given."
)
@click.option("--seed", type=int, help="The same seed gives the same result.")
@click.option(
    "--defend", type=click.Choice(["best", "never", "always"], case_sensitive=False), default="best"
)
@click.option("--even", metavar="FOE", help="Find how many of this foe make the fight even.")
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="All of them unless given.")
@json_option
def simulate(
    fight: str, runs: int, seed: int | None, defend: str, even: str | None, cores: int | None, as_json: bool
) -> None:
    """Play the fight out many times from where it stands, and say how hard it is."""
    from tracker.analysis import simulate as simulating
    from tracker.analysis.forecast import histogram
    from tracker.views import simulation

    opened = read_fight(fight)
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    foe = simulation.find_foe(opened.args(), even) if even else None
    gc.enable()
    with simulating.Simulator(cores) as simulator:
        if foe:
            tried = deque(simulator.even(opened.fight, foe, seed, defend), 1)[0]
            if as_json:
                shares = {str(count): tally.wins / tally.runs for count, tally in sorted(tried.items())}
                output.print_json(
                    {"count": simulating.nearest_even(tried), "party_wins": shares, "seed": seed}
                )
            else:
                click.echo(simulation.even_sentence(foe, tried))
            return
        tally = deque(simulator.run(opened.fight, runs, seed, defend), 1)[0]
    report = simulating.report(opened.fight, tally)
    if as_json:
        output.print_json(report | {"seed": seed})
        return
    click.echo(f"{report['verdict'].capitalize()}: {simulation.headline(report)}\n")
    output.print_table(simulation.party_table(opened.game, report))
    click.echo(f"\nRounds: {report['rounds_mean']:.1f} on average")
    output.print_bars(histogram({rounds: count / runs for rounds, count in tally.rounds.items()}, 12))


COMMANDS = (odds, simulate)
