"""Fights of a given size, played from a seed."""

from random import Random

from tracker import games
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.play.engine import Engine
from tracker.rules.fight import Fight
from tracker.rules.state import State

SIZES = {"small": (4, 0), "usual": (12, 300), "ten times": (120, 3000), "limit": (500, 30_000)}
STURDY = 900
"""Enough on each track that nobody falls while keys are timed."""


def generate(folder, name, game_key, size, seed, actions=None):
    """A fight in which it is a player character's turn; in a game with spells, with one under way."""
    game, random, count = games.load(game_key), Random(seed), SIZES[size][0]
    actions = actions or SIZES[size][1]
    library = Library(folder, game)
    engine, state = Engine(library, lambda _: None), State(Fight.new(game), seed=seed)

    def run(line):
        nonlocal state
        outcome = engine.execute(state, None, line)
        while outcome.question:
            outcome = engine.execute(outcome.state, outcome.question, outcome.question.options[0])
        state = outcome.state

    characters, foes = library.entries("character"), library.entries("foe")
    for entry in random.sample(characters, min(4, count // 2)):
        run(f'add "{entry.name}"')
    while len(state.fight.scene.order) < count:
        run(f'add "{random.choice(foes).name}"')
    run("set all " + " ".join(f"{track}.max={STURDY}" for track in game.tracks))
    run("start")
    while state.past.depth < actions:
        label = "@" + random.choice(state.fight.roster).label
        lines = [
            "next",
            "next",
            f"attack {label}",
            f"damage {label} 3",
            f"heal {label} 40",
            f"tag {label} prone 1",
        ]
        try:
            run(random.choice(lines))
        except Refusal:
            continue
    run("rest all")
    if game_key == "dreamscape":
        run("spell pcs Ritual complexity=0 cost=5000")
    while state.fight.current.side != "pc":
        run("next")
    if game_key == "dreamscape":
        run("cast Ritual")
    return folder.create(name, state)
