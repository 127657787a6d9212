"""Whole campaigns on two laptops, against a reference that does nothing but replay events in order."""

import os
import shutil
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from tests.helpers import Fight, Saved, library, shell
from tracker import games
from tracker.library.campaign import carrying
from tracker.model.action import GM
from tracker.play.open_fight import OpenFight
from tracker.play.seen import Seen
from tracker.storage import database
from tracker.storage.data_folder import DataFolder

PARTY = ("Ann", "Bo", "Cy")
RAISE = {"dreamscape": "level {} str acu", "dreaming-awake": "raise {} ego", "two-selves": "raise {} stealth"}
RAISE["d20"] = "set {} wis+=1"
RAISED = {"dreamscape": "level", "dreaming-awake": "ego", "two-selves": "stealth", "d20": "wis"}
SET = {"dreamscape": "cog", "dreaming-awake": "faith", "two-selves": "occult", "d20": "cha"}
STURDY = 5000
KINDS = ("wound", "wound", "rest", "level", "coin", "pay", "gain", "pass", "rename", "set")


# The reference


def replayed(events):
    """Each character's name, wounds, level, coin, stat and weapons. An event is (place, written, deeds)."""
    sheets = [{"name": name, "wound": 0, "level": 1, "coin": STURDY, "set": 1} for name in PARTY]
    owners = {}
    for _, _, deeds in sorted(events.values()):
        for kind, who, what in deeds:
            if kind in ("wound", "level", "coin"):
                sheets[who][kind] += what
            elif kind == "rest":
                for sheet in sheets:
                    sheet["wound"] = 0
            elif kind == "pay":
                sheets[who]["coin"] -= what
                sheets[who - 1]["coin"] += what
            elif kind == "rename":
                sheets[who]["name"] = what
            elif kind == "set":
                sheets[who]["set"] = what
            elif kind == "gain" or (kind == "pass" and what in owners):
                owners[what] = who
    return [
        sheet | {"weapons": sorted(weapon for weapon, owner in owners.items() if owner == who)}
        for who, sheet in enumerate(sheets)
    ]


def events_of(name, deeds):
    """A fight that has ended is one event. A keep splits off what came before, and a later rest the rest."""
    events, id, has_ended = {}, name, False
    for deed in deeds:
        if deed[0] == "rest" and has_ended:
            id = deed
        if deed[0] == "keep":
            events[deed] = events.pop(name)
        has_ended = has_ended or deed[0] == "end"
        events.setdefault(id, []).append(deed)
    return {id: each for id, each in events.items() if has_ended or id != name}


def union(ours, theirs):
    return ours | {id: event for id, event in theirs.items() if id not in ours or event[1] > ours[id][1]}


# Driving the app


class Killed(BaseException):
    pass


class Laptop:
    def __init__(self, home):
        self.home, self.events = home, {}
        self.fights = {}
        """For each, the step at which it last changed."""


class Campaign:
    def __init__(self, game, random, monkeypatch, folder):
        self.game, self.random, self.monkeypatch, self.folder = game, random, monkeypatch, folder
        self.laptops = Laptop(folder / "here"), Laptop(folder / "there")
        self.past, self.future, self.changed = {}, {}, {}
        """For each fight, its list of deeds after each action, and those that could be redone."""
        # A campaign with few kinds of deed piles them on one value, which is where order matters.
        self.kinds = ("wound", "rest", *random.sample(KINDS, random.choice((1, 4, len(KINDS)))))
        self.now = 0
        self.use(self.laptops[0])
        tracks = " ".join(f"{track}.max={STURDY}" for track in games.load(game).tracks)
        lines = [f"add {name} pc {tracks} {RAISED[game]}=1 {SET[game]}=1" for name in PARTY]
        Fight(game, *lines, f"give pcs coin {STURDY}", "keep-party Us", name="Setup")
        self.unpack(*self.laptops)

    def use(self, laptop):
        self.laptop = laptop
        self.monkeypatch.setenv("DREAMTRACK_HOME", str(laptop.home))

    def sheets(self):
        entries, found = library(self.game), []
        for name in entries["Us"]["characters"]:
            entry = entries[name]
            track = next(iter(entry["tracks"].values()))
            found.append(
                {
                    "name": name,
                    "wound": track["max"] - track["now"],
                    "level": entry["stats"][RAISED[self.game]],
                }
                | {"coin": next(item["count"] for item in entry["items"] if item["name"] == "coin")}
                | {"set": entry["stats"][SET[self.game]]}
                | {"weapons": sorted(item["name"] for item in entry["items"] if item["kind"] == "weapon")}
            )
        return found

    def step(self):
        self.now += 1
        if self.random.random() < 0.15:
            self.use(self.random.choice(self.laptops))
        playable = [name for name, changed in self.changed.items() if self.laptop.fights.get(name) == changed]
        luck = self.random.random()
        if luck < 0.08:
            bring, (source, target) = (
                self.random.choice((self.unpack, self.combine)),
                self.random.sample(self.laptops, 2),
            )
            print(self.now, target.home.name, bring.__name__)
            bring(source, target)
        elif luck < 0.25:
            self.between_fights()
        elif len(playable) < 2 or (luck < 0.3 and len(playable) < 5):
            name = f"Fight {self.now}"
            Fight(self.game, "party Us", "add Goblin", name=name)
            self.past[name], self.future[name] = [[("", 0, 0)] * 2], []
            self.changed[name] = self.laptop.fights[name] = self.now
        else:
            self.play(self.random.choice(playable))
        assert self.sheets() == replayed(self.laptop.events), self.now

    def deed(self, weapons):
        """A line, and what it means. `weapons` are those that may be passed, each with its owner."""
        kind, who, n = self.random.choice(self.kinds), self.random.randrange(len(PARTY)), self.now
        label = f"@{who + 1}"
        if kind == "pass" and weapons:
            weapon, owner = self.random.choice(weapons)
            who = (owner + self.random.choice((1, 2))) % len(PARTY)
            return f"pass @{owner + 1} {weapon} @{who + 1}", (kind, who, weapon)
        return {
            "rest": ("rest", ("rest", 0, n)),
            "level": (RAISE[self.game].format(label), ("level", who, 1)),
            "coin": (f"give {label} coin {n}", ("coin", who, n)),
            "pay": (f"pass {label} coin @{(who - 1) % len(PARTY) + 1} 3", ("pay", who, 3)),
            "gain": (f"weapon {label} W{n}x", ("gain", who, f"W{n}x")),
            "rename": (f"set {label} name=N{n}x", ("rename", who, f"N{n}x")),
            "set": (f"set {label} {SET[self.game]}={n % 97 + 2}", ("set", who, n % 97 + 2)),
        }.get(kind, (f"damage {label} {n % 9 + 1}", ("wound", who, n % 9 + 1)))

    def between_fights(self):
        weapons = [(each, who) for who, sheet in enumerate(self.sheets()) for each in sheet["weapons"]]
        line, deed = self.deed(weapons)
        print(self.now, self.laptop.home.name, "party", line)
        if line == "rest" and self.random.random() < 0.5:
            shell("library", "rest", "Us", "--game", self.game)
        else:
            shell("party", "Us", line, "--game", self.game)
        self.laptop.events[self.now] = (self.now, self.now, [deed])

    def choose(self, name):
        """A line, and the fight's past and future after it."""
        past, future, luck = self.past[name], self.future[name], self.random.random()
        deeds = past[-1]
        kinds = [deed[0] for deed in deeds]
        since_start = range(kinds.index("start"), len(deeds)) if "start" in kinds else ()
        if luck < 0.15 and len(past) > 1:
            return "undo", past[:-1], [*future, deeds]
        if luck < 0.25 and future:
            return "redo", [*past, future[-1]], future[:-1]
        if luck < 0.45 and (wounds := [index for index in since_start if kinds[index] == "wound"]):
            index, who, amount = (
                self.random.choice(wounds),
                self.random.randrange(len(PARTY)),
                self.now % 7 + 1,
            )
            corrected = [*deeds[:index], ("wound", who, amount), *deeds[index + 1 :], ("", 0, 0)]
            return f"correct {index + 1} damage @{who + 1} {amount}", [*past, corrected], []
        # A keep stops to ask if it would replace a value that was set elsewhere.
        may_keep = since_start and name not in self.laptop.events and not {"set", "rename"} & set(self.kinds)
        if luck > 0.85 and may_keep:
            return "keep pcs", [*past, [*deeds, ("keep", 0, self.now)]], []
        if luck > 0.7 and "end" not in kinds:
            line = "end" if "start" in kinds else "start"
            return line, [*past, [*deeds, (line, 0, 0)]], []
        passed = [what for kind, _, what in deeds if kind == "pass"]
        everyone = sorted(Saved(name).json["combatants"], key=lambda who: who["label"])[: len(PARTY)]
        items = [(item, index) for index, who in enumerate(everyone) for item in who["items"] if since_start]
        line, deed = self.deed(
            [(i["name"], n) for i, n in items if i["kind"] == "weapon" and i["name"] not in passed]
        )
        return line, [*past, [*deeds, deed]], []

    def play(self, name):
        was = events_of(name, self.past[name][-1])
        line, self.past[name], self.future[name] = self.choose(name)
        print(self.now, self.laptop.home.name, name, line)
        # A GM whose command went unanswered gives it again.
        if self.random.random() > 0.25 or not self.is_saved_despite_a_kill(name, line):
            Saved(name).do(line)
        self.changed[name] = self.laptop.fights[name] = self.now
        events, now = self.laptop.events, events_of(name, self.past[name][-1])
        for id in was | now:
            if was.get(id) != now.get(id):
                place = events[id][0] if id in events else self.now
                events[id] = (place, self.now, now.get(id, []))

    def is_saved_despite_a_kill(self, name, line):
        opened, left, write = (
            OpenFight(DataFolder(), Saved(name).path),
            [self.random.randrange(3)],
            database.write_atomically,
        )
        before = opened.state.past

        def write_or_die(*arguments):
            if not left[0]:
                raise Killed
            left[0] -= 1
            write(*arguments)

        with self.monkeypatch.context() as patch:
            patch.setattr(database, "write_atomically", write_or_die)
            with suppress(Killed):
                opened.submit(line, GM, Seen(0))
        return OpenFight(DataFolder(), Saved(name).path).state.past.depth != before.depth

    def unpack(self, source, target):
        self.use(source)
        shell("backup", self.folder / "all.zip", "--replace")
        self.use(target)
        shell("unpack", self.folder / "all.zip")
        target.events = union(target.events, source.events)
        target.fights |= {name: max(n, target.fights.get(name, 0)) for name, n in source.fights.items()}

    def combine(self, source, target):
        """As a sync tool leaves it: a second copy of the library, with its history."""
        theirs, ours = source.home / "library", target.home / "library"
        for path in (theirs / f"{self.game}.d").glob("[hd]*-*.json"):
            shutil.copy(path, ours / f"{self.game}.d")
        shutil.copy(theirs / f"{self.game}.json", stray := ours / f"{self.game} (conflict).json")
        self.use(target)
        if union(target.events, source.events) != target.events:
            shell("library", "recover", "--game", self.game, "--use", 1)
        stray.unlink(missing_ok=True)
        target.events = union(target.events, source.events)


def play_a_campaign(game, seed, monkeypatch, folder):
    campaign = Campaign(game, Random(seed), monkeypatch, folder)
    for _ in range(120):
        campaign.step()
    here, there = campaign.laptops
    campaign.unpack(here, there)
    theirs = library(game), shell("chronicle", "Us", "--game", game)
    campaign.unpack(there, here)
    assert campaign.sheets() == replayed(here.events)
    assert (library(game), shell("chronicle", "Us", "--game", game)) == theirs


@pytest.mark.parametrize("seed", range(int(os.environ.get("CAMPAIGNS", 2))))
def test_a_character_is_what_has_happened_to_them_in_order(game, seed, monkeypatch, tmp_path):
    play_a_campaign(game, f"{game} {seed}", monkeypatch, tmp_path)


def test_it_finds_a_correction_that_counts_from_now(monkeypatch, tmp_path):
    """That is how a running balance goes wrong: the new wounds land after a rest that came later."""
    keep_position = carrying._in_its_position
    monkeypatch.setattr(
        carrying, "_in_its_position", lambda *events: replace(keep_position(*events), position=0)
    )
    with pytest.raises(AssertionError, match="wound"):
        play_a_campaign("dreamscape", "dreamscape 0", monkeypatch, tmp_path)
