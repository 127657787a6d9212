"""Several fights that share a party, played in any order, against a count kept by the test itself."""

import os
from random import Random

import pytest

from tracker import games
from tracker.library.service import Library
from tracker.model.action import GM
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.storage import database
from tracker.storage.data_folder import DataFolder

POOL = {"dreamscape": "faith", "dreaming-awake": "shiny", "two-selves": "dreamstuff"}
STAT = {"dreamscape": "level", "dreaming-awake": "ego", "two-selves": "stealth"}
PARTY = ("Ann", "Bo")
STURDY = 5000
KINDS = ("wounds", "pool", "stat", "coin", "gear", "tag", "scar", "nothing")


class Killed(BaseException):
    pass


class Campaign:
    """For each fight, the deeds that stand and those that could be redone. A deed is (kind, who, what)."""

    def __init__(self, game, random, monkeypatch):
        self.game, self.random, self.monkeypatch = games.load(game), random, monkeypatch
        self.folder, self.past, self.future = DataFolder(), {}, {}
        self.pool, self.stat = POOL[game], STAT[game]
        # A campaign with few kinds of deed piles them on one value, which is where sums go wrong.
        self.unused = random.sample(KINDS, random.choice((0, 4, 6)))
        tracks = " ".join(f"{track}.max={STURDY}" for track in self.game.tracks)
        lines = [f"add {name} pc {tracks} {self.stat}=1" for name in PARTY]
        self.send(create(self.folder, "Setup", self.game), *lines, "keep-party Us")

    def send(self, path, *lines):
        for line in lines:
            opened = OpenFight(self.folder, path)
            opened.submit(line, GM, opened.seen())

    def step(self, number):
        if len(self.past) < 2 or (len(self.past) < 5 and self.random.random() < 0.05):
            path = create(self.folder, f"Fight {number}", self.game, script="party Us\nadd Goblin")
            self.past[path], self.future[path] = [], []
            return
        path = self.random.choice(list(self.past))
        line, past, future = self.choose(path, number)
        if self.random.random() < 0.25:
            self.die_during(path, line)
            if OpenFight(self.folder, path).state.past.depth == len(past) + 2:
                line = ""  # It had been saved.
        # A GM whose command went unanswered gives it again.
        self.send(path, line)
        self.past[path], self.future[path] = past, future

    def choose(self, path, number):
        random, past, future = self.random, self.past[path], self.future[path]
        roll = random.random()
        if roll < 0.2 and past:
            count = random.choice((1, 1, random.randint(1, len(past))))
            line = random.choice((f"undo {count}", f"rewind {2 + len(past) - count}"))
            if line == "undo 1" and OpenFight(self.folder, path).last.given_up:
                line = f"rewind {1 + len(past)}"  # That undo would offer an earlier future for redo.
            return line, past[:-count], future + past[: -count - 1 : -1]
        if roll < 0.3 and future:
            return "redo", [*past, future[-1]], future[:-1]
        line, deed = self.deed(path, number)
        return line, [*past, deed], []

    def deed(self, path, number):
        random, kinds = self.random, [kind for kind, _, _ in self.past[path]]
        name, amount = random.choice(PARTY), random.randint(1, 9)
        fight = OpenFight(self.folder, path).fight
        who = "@" + next(each.label for each in fight.roster if each.name.startswith(name))
        choices = [
            (f"damage {who} {amount}", ("wounds", name, amount)),
            (f"damage {who} {amount}", ("wounds", name, amount)),
            (f"set {who} {self.pool}+={amount}", ("pool", name, amount)),
            (f"set {who} {self.stat}+=1", ("stat", name, 1)),
            (f"give {who} coin {amount}", ("coin", name, amount)),
            (f"weapon {who} Blade{number}", ("gear", name, f"Blade{number}")),
            (f"tag {who} curse{number} lasting", ("tag", name, f"curse{number}")),
            (f"tag {who} mighty {self.stat}=+2", ("nothing", name, 0)),
            (f"keep {who}", ("keep", name, 0)),
        ]
        if self.has_ended(self.past[path]):
            choices.append(("start", ("start", "", 0)))
        else:
            choices += [("end", ("end", "", 0))] * 3
            if not fight.scene.round and "start" not in kinds:
                choices += [("start", ("start", "", 0))] * 2
        if self.game.key == "two-selves":
            choices.append((f"consequence {who} scar{number}", ("scar", name, f"scar{number}")))
        return random.choice([choice for choice in choices if choice[1][0] not in self.unused])

    def die_during(self, path, line):
        """As a kill would, just before or after one of the writes."""
        write, left = database.write_atomically, [self.random.randint(0, 3)]

        def dying(*arguments):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            write(*arguments)
            if not left[0] and self.random.random() < 0.5:
                raise Killed

        with self.monkeypatch.context() as patched:
            patched.setattr(database, "write_atomically", dying)
            try:
                self.send(path, line)
            except Killed:
                return

    @staticmethod
    def has_ended(deeds):
        return [kind for kind, _, _ in deeds if kind in ("start", "end")][-1:] == ["end"]

    def counted(self, deeds, name):
        """All of a fight that has ended; otherwise as far as the last keep."""
        if not self.has_ended(deeds):
            keeps = [index for index, deed in enumerate(deeds) if deed[:2] == ("keep", name)]
            deeds = deeds[: max(keeps, default=0)]
        return [deed for deed in deeds if deed[1] == name]

    def expected(self, deeds):
        def all_of(wanted):
            return [what for kind, _, what in deeds if kind == wanted]

        sums = {kind: sum(all_of(kind)) for kind in ("wounds", "pool", "stat", "coin")}
        return sums | {kind: sorted(all_of(kind)) for kind in ("gear", "tag", "scar")}

    def found(self, who):
        return {
            "wounds": who.tracks[self.game.first_track].lost,
            "pool": who.stats.get(self.pool, 0),
            "stat": who.stats[self.stat] - who.shifted.get(self.stat, 0) - 1,
            "coin": sum(thing.stats["count"] for thing in who.owned("thing")),
            "gear": sorted(item.name for item in who.owned("weapon")),
            "tag": sorted(tag.name for tag in who.tags if tag.lasting),
            "scar": sorted(filter(None, who.traits.get("consequences", "").split("; "))),
        }

    def check(self):
        library = Library(self.folder, self.game).refresh()
        for name in PARTY:
            counted = {path: self.counted(deeds, name) for path, deeds in self.past.items()}
            everything = [deed for deeds in counted.values() for deed in deeds]
            assert self.found(library.get("character", name).sheet) == self.expected(everything)
            for path, deeds in self.past.items():
                if not any(kind in ("start", "end") for kind, _, _ in deeds):
                    others = [deed for other, each in counted.items() if other != path for deed in each]
                    own = [deed for deed in deeds if deed[1] == name]
                    who = next(who for who in OpenFight(self.folder, path).fight.roster if who.name == name)
                    assert self.found(who) == self.expected(others + own)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CAMPAIGNS", "3"))))
def test_nothing_gained_or_suffered_is_lost_or_counted_twice(game, seed, monkeypatch):
    campaign = Campaign(game, Random(seed), monkeypatch)
    for number in range(120):
        campaign.step(number)
        campaign.check()
