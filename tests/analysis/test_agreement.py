"""Generated fights, played by commands and by the simulator with the same dice, must go the same way.

The dice are loaded: in one fight, each kind of roll always shows the same. The simulator chooses the moves,
and the table makes them. Who acts when, and what comes of it, each works out for itself.
"""

import os
import sys
from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest

from scripts.file_duels import game_called
from tests.table import Table
from tracker.analysis import outcomes
from tracker.analysis.simulation import simulated_turns
from tracker.analysis.simulation.choosing import Chooser
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.analysis.simulation.simulated_turns import SimulatedTurns
from tracker.games.from_file.tactics import Cast
from tracker.model.errors import Refusal
from tracker.play.simulating import job_of
from tracker.rules.combat.kinds import Damage
from tracker.rules.contract.tactics import Use, WeaponAttack

FIGHTS = int(os.environ.get("FIGHTS", "60"))
ROUNDS = 8
"""A fight that lasts longer is compared this far."""

SHEETS = {
    "dreamscape": ("str=9 acu=9 per=9 cog=9 defend=none", "damage=1d6+1", ("str", "acu")),
    "dreaming-awake": ("toughness=7 defend=best", "power=4", ("toughness", "agility")),
    "two-selves": ("physical=5d6 melee=3 defend=best", "damage=2", ("melee", "dodge")),
    "d20": ("hp=16 ac=8 slot1=2", "hit=4 damage=1d6+1", ("ac", "con", "save.dex")),
    "lantern": ("might=4 defend=best", "hit=1", ("might", "defence")),
    "dust": ("fighting=12", "damage=3", ("wits", "parry")),
    "barrow": ("strength=12", "damage=1d6", ("strength", "agility")),
}
"""Each game's figures for a fighter and for a weapon, and some stats that a tag can change."""
STRONGER = {"dreamscape": "damage=1d6+3", "dreaming-awake": "power=6", "two-selves": "damage=4"}
STRONGER |= {
    "d20": "hit=4 damage=1d6+3",
    "lantern": "hit=1 damage=1d6+2",
    "dust": "damage=5",
    "barrow": "damage=1d6+2",
}
"""A weapon that is always used while it is ready."""
FIERY = {
    "dreamscape": 'damage="1d4 slashing + 1d4 fire"',
    "dreaming-awake": "deals=fire",
    "two-selves": "deals=fire",
}
SAVED = {
    "dreamscape": 'save=acu save.target=19 damage="2d6 fire"',
    "dreaming-awake": 'save=agility save.target=9 save.damage="1d4 fire"',
    "two-selves": 'save=dexterity save.target=17 save.damage="2d4 fire"',
    "d20": 'save=dex dc=14 damage="2d6 fire"',
    "lantern": 'save=guard dc=10 damage="2d6 fire"',
    "dust": 'save=wits dc=30 damage="2d6 fire"',
    "barrow": 'save=agility damage="2d6 fire"',
}


def effect(game, random, prefix=""):
    stat = random.choice(SHEETS[game][2])
    effects = ["damage=1d4", "damage=2", "heal=1d3", "skip", "offset=2", "bonus=-3", "extra=1", "defenceless"]
    effects += ["advantage", "disadvantage", "attackers.advantage", "damage.bonus=2", 'damage="1d4 fire"']
    effects += ["resist=fire", "vulnerable=fire", "immune=venom"]
    chosen = random.sample([*effects, f"{stat}=-2", f"{stat}=2"], random.choice((1, 1, 2)))
    return " ".join(prefix + each for each in chosen)


def applied_tag(game, random, length=None):
    name, length = random.choice(("hex", "venom")), length or f"rounds={random.randint(1, 3)}"
    own = effect(game, random, "tag.") if random.random() < 0.7 else ""
    return f"tag={name} {length} {own}"


def newcomer(game, random, name, side):
    sheet, weapon, _ = SHEETS[game]
    rare = (f"extra={random.randint(1, 3)}", "later", f"init={random.randint(1, 20)}")
    rare += ("resist=fire", "immune=cold,hex")
    lines = [f"add {name} {side} {sheet} " + " ".join(each for each in rare if random.random() < 0.2)]
    lines.append(f"weapon {name} Blade {weapon} {applied_tag(game, random) if random.random() < 0.4 else ''}")
    gear = [f"give {name} Bomb 2 damage=1d4 fire + 1d4 cold", f"give {name} Brew {applied_tag(game, random)}"]
    gear.append(f"weapon {name} Maul {weapon} uses=1 per=round")
    gear.append(f"weapon {name} Breath {STRONGER[game]} recharge={random.randint(2, 6)}")
    gear.append(f"weapon {name} Blade {FIERY.get(game, FIERY['dreamscape'])}")
    gear.append(f"weapon {name} Gust {SAVED[game]} save.half {applied_tag(game, random)}")
    gear.append(f"set {name} {game_called(game).first_track}.temp=4")
    if game == "dreamscape":
        gear.append(f"spell {name} Howl complexity=1 cost=2 summons=Wolf")
        gear.append(
            f"spell {name} Charm complexity=1 cost=2 aim=auto {applied_tag(game, random, 'sustained')}"
        )
    if game == "d20":
        gear.append(f"spell {name} Charm slot1=1 {applied_tag(game, random, 'sustained')}")
    return lines + [line for line in gear if random.random() < 0.3]


def tag_line(game, random, names):
    length = random.choice(("", "1", "2", "3", "until=start:{}", "until=end:{}")).format(random.choice(names))
    name = random.choice(("hex", "venom", "aura"))
    return (
        f"tag {random.choice(names)} {name} {length} {effect(game, random) if random.random() < 0.7 else ''}"
    )


def condition_line(game, random):
    return f"condition {random.choice(('hex', 'venom'))} {effect(game, random)}"


def story(game, random):
    """The lines that lead up to the simulation. Those that the table refuses are left out."""
    names = ["Ann", "Bo", "Imp 1", "Imp 2", "Cy", "Imp 3"][: random.randint(3, 6)]
    names = [f'"{name}"' for name in names]
    for name in names:
        yield from newcomer(game, random, name, "foe" if "Imp" in name else "pc")
    if random.random() < 0.3:
        yield f"add Roof event init={random.randint(1, 20)}"
    if random.random() < 0.5:
        yield "rule critical double"
        yield "rule accuracy-die d4"
    if random.random() < 0.3:
        yield "group foes"
    for _ in range(random.randint(0, 2)):
        yield condition_line(game, random)
    if random.random() < 0.4:
        yield f"surprise {random.choice(('foes', 'pcs', *names))}"
    for _ in range(random.randint(0, 3)):
        yield tag_line(game, random, names)
    if random.random() < 0.25:
        return
    yield "start"
    for _ in range(random.randint(0, 10)):
        one, other = random.sample(names, 2)
        yield from random.choice(
            [
                *[["next"], [tag_line(game, random, names)]] * 3,
                *[["delay"], [f"delay {one}"], ["hold"], [f"interrupt {one}"]],
                *[[f"move {one} after {other}"], [f"flee {one}"], [f"damage {one} 9"], ["mob pcs", "next"]],
                [f"cast Charm {one}", "next"],
                *[["cast Howl invest=all", "next"], [f"cast Charm {one} invest=all", "next"]],
                *[[condition_line(game, random)], [f"surprise {one}"], [f"kill {one}"]],
                newcomer(game, random, "Zed", "foe later"),
            ]
        )


def forget_all_odds():
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("tracker.analysis") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


class LoadedTable(Table):
    """It types in each roll, as a GM with real dice would."""

    def __init__(self, game, seed):
        super().__init__(game, "dice typed")
        self.seed, self.lines = seed, []

    def total(self, roll, *_, **__):
        least, most = roll.span()
        most = min(most, least + 9) if "!" in roll.name else most
        return Random(f"{self.seed} {roll.step} {roll.dice}").randint(least, most) + roll.bonus

    def play(self, line):
        self.do(line)
        self.lines.append(line)
        while self.question:
            self.do(f"={self.total(self.question.roll)}" if self.question.roll else "best")

    def script(self):
        return "\n".join([f"Seed {self.seed}:", *self.lines])

    def is_over(self):
        return len({who.side == "foe" for who in self.fight.roster if self.fight.is_standing(who)}) < 2

    def pass_to_a_fighter(self):
        """Events, and those who are beaten or yet to arrive, do nothing with a turn."""
        while not self.is_over() and self.fight.scene.round <= ROUNDS:
            who = self.fight.current
            if who and self.fight.is_standing(who) and who.joins <= self.fight.scene.round:
                return
            self.play("next")

    def health(self, ids):
        """What each of those has left, on each track that takes wounds."""
        tracks = [name for name, spec in self.game.tracks.items() if not spec.is_resource]
        everyone = [who for who in self.fight.roster if who.id in ids]
        return {who.id: [self.fight.track(who, name).now for name in tracks] for who in everyone}


def spent(who):
    return [weapon.name for weapon in who.owned("weapon") if "used" in weapon.stats]


def simulate(job, monkeypatch):
    """One run. Returns each turn that was taken, and everyone's health at the end, if it ended."""
    fight, turns = SimulatedFight(job), []

    def health():
        everyone = [fight.fighters[who.id] for who in job.fight().roster if who.tracks]
        return {who.id: who.left.copy() for who in everyone if not who.away}

    def spy(owner, method, note):
        original = getattr(owner, method)

        def noted(self, *arguments):
            note(*arguments)
            original(self, *arguments)

        monkeypatch.setattr(owner, method, noted)

    def note_turn(who):
        turns.append({"round": fight.turns.scene.round, "id": who.id, "target": who.id, "health": health()})
        turns[-1]["spent"] = spent(who.sheet.who)

    spy(Chooser, "take", note_turn)
    spy(Chooser, "_make", lambda _, move: turns[-1].update(move=move))
    spy(Chooser, "_strike", lambda _, move, target, __: turns[-1].update(move=move, target=target.id))
    spy(SimulatedTurns, "inflict", lambda _, bearer, __: turns[-1].update(target=bearer.id))
    tally = fight.run("", 1)
    return turns, None if tally.stalemates else health()


def line_for(move, label):
    if isinstance(move, WeaponAttack):
        return f"attack @{label} {move.variant.text}"
    if isinstance(move, Use):
        return f"use {move.item.name} @{label}"
    if isinstance(move, Cast):
        return f"cast {move.spell.name} @{label}"
    if move.summons:
        return "invest Howl" if move.is_begun else "cast Howl invest=all"
    return f"cast {move.spell.name} @{label} invest=all"


def compare(game, seed, monkeypatch):
    """Returns how many turns were compared."""
    table = LoadedTable(game, seed)
    monkeypatch.setattr(
        outcomes._Explorer,
        "roll",
        lambda ask, roll, *_: ask.roll_twice(roll) if roll.edge else table.total(roll),
    )
    monkeypatch.setattr(Damage, "as_one", lambda damage: damage)  # Each kind's dice are loaded apart.
    monkeypatch.setattr(simulated_turns, "MOST_ROUNDS", ROUNDS + 1)
    for line in story(game, Random(seed)):
        with suppress(Refusal):
            table.play(line)
    if table.is_over():
        return 0
    job = job_of(SimpleNamespace(fight=table.fight, state=table.state, library=table.engine.library))
    turns, health_at_the_end = simulate(job, monkeypatch)
    turns = [turn for turn in turns if turn["round"] <= ROUNDS]
    ids = {id: id for id in job.combatants}  # The table gives a summoned creature an id of its own.
    if not table.fight.scene.round:
        table.play("start")
    for turn in turns:
        table.pass_to_a_fighter()
        played = table.fight.scene.round, table.fight.scene.turn, table.health(turn["health"])
        assert played == (turn["round"], ids[turn["id"]], turn["health"]), table.script()
        assert spent(table.fight.current) == turn["spent"], table.script()
        if "move" in turn:
            target = table.fight.combatants[ids.get(turn["target"], table.fight.scene.turn)]
            table.play(line_for(turn["move"], target.label))
            ids.setdefault(turn["target"], table.fight.scene.added)
        if not table.is_over():
            table.play("next")
    table.pass_to_a_fighter()
    if table.fight.scene.round <= ROUNDS:
        assert table.is_over() == bool(health_at_the_end), table.script()
        if health_at_the_end:
            assert table.health(health_at_the_end) == health_at_the_end, table.script()
    return len(turns)


@pytest.mark.parametrize("game", SHEETS)
def test_play_and_the_simulator_give_the_same_wounds(game):
    turns = 0
    for seed in range(FIGHTS):
        with pytest.MonkeyPatch.context() as monkeypatch:
            forget_all_odds()
            try:
                turns += compare(game, seed, monkeypatch)
            finally:
                forget_all_odds()
    assert turns > 10 * FIGHTS
