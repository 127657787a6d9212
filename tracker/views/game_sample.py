"""What a game's file means, shown on plain sheets: one of them, and each kind of attack on another."""

from time import perf_counter

from tracker.analysis import forecast
from tracker.analysis.deadline import TooSlow, until
from tracker.model.combatant import Combatant
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.combat.blow import NO_DEFENCE
from tracker.rules.commands.args import Args
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.sheets.sheet import new_sheet
from tracker.views.sheet_rows import sheet_rows

MOST_SECONDS = 2.0


def _attack_in_words(fight: Fight, game: Game, defence: str) -> str:
    args, (attacker, target) = Args(fight), fight.roster
    args.values["defend"] = defence
    (blow,) = game.combat.blows(args, Lenient(), attacker, target)
    if blow.defence != defence:
        return ""
    try:
        with until(perf_counter() + MOST_SECONDS):
            words = forecast.of_blows([blow], forecast.left_on(fight, target, blow)).in_words(game)
    except TooSlow:
        words = "the odds are too large to work out quickly"
    condition = (
        ""
        if len(blow.defences) == 1
        else ", with no defence"
        if defence == NO_DEFENCE
        else f", who tries to {defence}"
    )
    return f"Ash attacks Bo bare-handed{condition}: {words}."


def sample_of(game: Game) -> list[str]:
    fight = Fight.new(game)
    for name in ("Ash", "Bo"):
        roster.add(fight, Lenient(), Combatant(new_sheet(game, name)), 1)
    rows = sheet_rows(fight, fight.roster[0])
    sheet = [f"  {row.label}  {row.text}" if row.label else f"  {row.text}" for row in rows]
    attacks = (_attack_in_words(fight, game, defence) for defence in reversed(game.defences))
    return ["A new sheet has:", *sheet, *game.display.reference, *filter(None, attacks)]
