"""Runs the benchmarks and prints their tables as Markdown."""

import argparse
import tempfile

from benchmarks import (
    bestiary,
    calls,
    campaign,
    corrections,
    fights,
    file_games,
    keys,
    odds,
    phones,
    processes,
    screens,
    simulation,
    slow_disk,
)
from tracker import games
from tracker.storage.data_folder import DataFolder

PARTS = {
    "keys": keys.run,
    "calls": calls.run,
    "slow-disk": slow_disk.run,
    "launch": processes.launch,
    "screens": screens.run,
    "campaign": campaign.run,
    "corrections": corrections.run,
    "import": processes.importing,
    "bestiary": bestiary.run,
    "footprint": processes.footprint,
    "phones": phones.run,
    "odds": odds.run,
    "simulation": simulation.run,
    "file-games": file_games.run,
}

GAMES = (*games.BOOKS, "d20")

parser = argparse.ArgumentParser(prog="./bench", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
parser.add_argument("--sizes", nargs="+", choices=fights.SIZES, default=list(fights.SIZES))
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--rounds", type=int, default=30, help="how often each key is timed in each fight")
parser.add_argument("--folder", help="where the saves go, which decides what disk is measured")
options = parser.parse_args()
with tempfile.TemporaryDirectory(dir=options.folder) as folder:
    for part in options.only:
        PARTS[part](DataFolder(folder), options)
