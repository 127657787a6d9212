"""Fuzzing games' files. One is either refused as it is added, or can be played, weighed and simulated."""

import re
from contextlib import suppress
from time import perf_counter

from tracker import games
from tracker.analysis.deadline import TooSlow, until
from tracker.analysis.odds import volley_odds
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.model import notation
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.play.adding_games import install, read_game
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.play.prospects import planned_by
from tracker.play.simulating import job_of
from tracker.views.game_sample import sample_of
from tracker.views.sheet_rows import sheet_rows

ATOMS = ["0", "1", "2", "-3", "999999999", "d6", "2d6", "4dF", "d%", "d4!", "3d6kh2", "5d10cs>=8", "2d6!cs>4"]
ATOMS += ["roll", "against", "dice", "defence.roll", "stat", "bonus", "weapon.damage", "weapon.damage.dice"]
SHAPES = [f"{{}} {sign} {{}}" for sign in ("+", "+", "-", "*", "/", ">=", "==", "<", "and", "or")]
SHAPES += [
    "({})",
    "-{}",
    "not {}",
    "min({}, {})",
    "max({}, {})",
    "if({}, {}, {})",
    "({})d6",
    "d({})!",
    "({})d8cs>=({})",
]
BACKLASH = (
    '[attack.backlash]\nwhen = "roll < 10"\ndamage = "target.weapon.damage + against - roll"\n[conditions]'
)
JUNK = [*"()+-*/,.!=<>d \"'[]{}#\\\n", "kh", "cs", "é", "９", "\x00", "true", "1.5", "[[x]]"]


def _formula(random, names, depth=3):
    if not depth or random.random() < 0.3:
        return random.choice(random.choice((ATOMS, names)))
    shape = random.choice(SHAPES)
    return shape.format(*(_formula(random, names, depth - 1) for _ in range(shape.count("{}"))))


def _spoilt(random, text):
    lines = text.split("\n")
    names = re.findall(r"[a-z]+(?:\.[a-z]+)*", " ".join(re.findall(r'^\w+ = "(.*?)"', text, re.M)[1:])) or [
        "hp.now"
    ]
    for _ in range(random.randint(1, 2)):
        at = random.choice([index for index, line in enumerate(lines) if line and line[0] != "#"])
        key, cut = lines[at].partition(" = ")[0], random.randrange(len(lines[at]))
        lines[at] = random.choice(
            [
                *[f'{key} = "{_formula(random, names)}"'] * 4,
                lines[at].replace('= "', f'= "{_formula(random, names, 1)} + '),
                lines[at][:cut] + random.choice(JUNK) + lines[at][cut + random.randint(0, 2) :],
                random.choice(names) + lines[at][len(key) :],
                "# dropped",
            ]
        )
    return "\n".join(lines), [line for line in lines if line not in text]


def _play(random, opened):
    stats = list(opened.game.book.stats) or ["extra"]
    lines = ["attack B by=A", "attack A by=B advantage bonus=2", "next", "damage A 3", "cast Zap A by=B"]
    lines += [f"check A {stats[0]} {rest}" for rest in ("", "5", "vs=B", "5 1d6 half")]
    lines += [
        f"set all {random.choice(stats)}={random.choice((-5, 0, 1, 12))}",
        "armour A Hide",
        "tag A hex secret bonus=1",
    ]
    lines += [
        'weapon A Axe damage="1d4+1 fire + 1d6 cold"',
        f"weapon B Gust save={stats[0]}",
        "spell B Zap damage=1d4",
    ]
    for line in random.choices(lines, k=14):
        with suppress(Refusal, TooSlow), until(perf_counter() + 0.2):
            for _, blows in planned_by(opened.engine, opened.state, line).targets if "attack" in line else ():
                assert sum(volley_odds(blows).chances().values()) == 1
        with suppress(Refusal):
            opened.submit(line, GM, opened.seen())
            while opened.question:
                opened.submit(opened.question.options[0], GM, opened.seen())
        assert all(sheet_rows(opened.fight, who) for who in opened.fight.roster)
    with suppress(Refusal):
        SimulatedFight(job_of(opened)).run("", 2)


def game_files(random, folder):
    sources = [path.read_text(encoding="utf-8") for path in games.examples().values()]
    sources += [
        sources[3].replace("[conditions]", BACKLASH).replace('soak = "', 'wounds = "1 + damage/3"\nsoak = "')
    ]
    sources += [games.load(key).source for key in ("d20", "plain")]
    for number in range(25):
        path = folder.path / f"game{number}.toml"
        text, changed = _spoilt(random, random.choice(sources))
        yield changed
        path.write_text(text, encoding="utf-8")
        try:
            game = read_game(path)
            sample_of(game)
        except Refusal:
            continue
        install(folder, game, may_replace=False)
        _play(random, OpenFight(folder, create(folder, game.key, game, 1, "add A pc\nadd B foe\nstart")))


def formulas(random, _):
    """Whatever is read is written so that it reads the same."""
    for _ in range(500):
        text = _formula(random, ["might", "target.hp.now"], 4)
        cut = random.randrange(len(text))
        text = random.choice((text, text[:cut] + random.choice(JUNK) + text[cut:]))
        yield text
        with suppress(Refusal):
            once = notation.written(notation.read(text))
            assert notation.written(notation.read(once)) == once
