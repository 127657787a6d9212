"""Three phones and a GM play on a bad network, where taps are delayed, doubled, lost and raced."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

import pytest

from scripts.phones import any_tap, with_step
from tests.helpers import Fight
from tests.web.sharing import added
from tracker import games
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.public.phone import PublicRoll
from tracker.web.fates import Fates

STEPS = 220
ANY_GAME = ("add Ann pc", "add Bo pc", "add Cy pc", "add 3 Rival foe", "start")


@dataclass(eq=False)
class Tap:
    player: "Player"
    path: str
    body: dict
    saw: object
    """The open question, as it really was when its buttons were drawn."""
    is_answered: bool = False
    is_a_step: bool = False
    shown: list = field(default_factory=list)
    """Each fate that its phone has been sent for it, in order."""


class Player:
    """As the page does, it sends one tap at a time. It may be looking at an old snapshot."""

    def __init__(self, phone, name):
        self.phone, self.name, self.taps = phone, name, {}
        self.snapshot, self.saw, self.draft = {}, None, None

    @property
    def is_busy(self):
        return any(not tap.is_answered for tap in self.taps.values())

    def tap(self, random):
        chosen, self.draft = self.draft or any_tap(random, self.snapshot), None
        if chosen is None:
            return None
        name = f"tap {len(self.taps)}"
        self.taps[name] = Tap(self, chosen[0], chosen[1] | {"tap": name}, self.saw)
        return self.taps[name]


class Evening:
    def __init__(self, gm, random):
        self.gm, self.random, self.opened = gm, random, gm.stack.opened
        self.host, self.in_flight, self.lines, self.rolls_checked = gm.stack.sharing.host, [], [], 0
        names = [who.name for who in self.opened.fight.roster if who.side == "pc"][:3]
        self.players = [Player(gm.seat(name, is_trusted=bool(n % 2)), name) for n, name in enumerate(names)]
        submit = self.opened.submit

        def noting(line, author, *more):
            outcome = submit(line, author, *more)
            self.lines.append((author, line))
            return outcome

        self.opened.submit = noting

    @property
    def question(self):
        question, state = self.opened.question, self.opened.state
        return question and (
            question.key,
            question.who and question.who.name,
            state.pending,
            state.past.depth,
        )

    def deliver(self, tap, is_reply_lost=False):
        question, said_before = self.question, len(self.lines)
        reply = tap.player.phone.post(tap.path, **tap.body)
        assert reply.status in (200, 409, 422), reply.body
        was_asked = tap.saw and tap.saw[1] == tap.player.name
        if tap.path == "/answer" and was_asked and len(self.lines) > said_before:
            assert question == tap.saw, "It answered a question that the player had not seen."
        if not (is_reply_lost or tap.is_answered):
            tap.is_answered, tap.is_a_step = True, "step" in reply.json
            if tap.is_a_step:
                tap.player.draft = tap.path, with_step(self.random, tap.body, reply.json["step"])

    def network(self):
        tap, chance = self.random.choice(self.in_flight), self.random.random()
        if chance < 0.15:
            return  # It was lost, and the page will send it again.
        self.deliver(tap, is_reply_lost=chance < 0.3)
        if tap.is_answered and chance > 0.45:  # Otherwise a copy is still on its way.
            self.in_flight.remove(tap)

    def gm_line(self):
        fight, question, random = self.opened.fight, self.opened.question, self.random
        if question:
            is_theirs = question.who and question.who.side == "pc"
            if is_theirs and random.random() < 0.75:
                return ""
            return "cancel" if random.random() < 0.08 else random.choice(question.options)
        if random.random() < 0.06:
            return random.choice(("undo", "heal foes 5", "heal pcs 2"))
        if fight.current and fight.current.side == "pc":
            return "next" if random.random() < 0.15 else ""
        has_acted = self.opened.last.action.line.startswith("attack")
        return "next" if has_acted else random.choice((f"attack {random.choice(self.players).name}", "next"))

    def gm_acts(self):
        with suppress(Refusal):
            if self.host.requests.for_the_gm and not self.opened.question and self.random.random() < 0.8:
                self.host.take() if self.random.random() < 0.8 else self.host.decline()
            elif line := self.gm_line():
                self.opened.submit(line, GM, self.opened.seen())

    def look(self, player, is_prompt):
        snapshot = player.phone.snapshot
        for fate in snapshot.get("fates", ()):
            tap = player.taps.get(fate["tap"])
            if tap and tap.shown[-1:] != [fate["state"]]:
                tap.shown.append(fate["state"])
        self.check_figures(player, snapshot)
        if is_prompt:
            player.snapshot, player.saw = snapshot, self.question

    def check_figures(self, player, snapshot):
        fight, question = self.opened.fight, self.opened.question
        own = next(who for who in fight.roster if who.name == player.name)
        tracks = {spec.label: fight.track(own, key) for key, spec in fight.game.tracks.items()}
        for line in snapshot["sheet"]["lines"]:
            if track := line["gauge"] and tracks.get(line["label"]):
                assert line["gauge"] == [track.now, track.max]
        lines = [line for _, played, amended in self.opened.log() if not amended for line in played.lines]
        sums = [line.working for line in (*lines, *(question.lines if question else ()))]
        sums = " · ".join([*sums, question.working if question else ""])
        for roll in snapshot.get("report", {}).get("rolls", ()):
            dice = re.escape(re.search(r"\[[^]]*]", roll["working"])[0])
            total = "" if roll["is_partial"] else rf"[^·]* = {roll['total']}(?!\d)"
            assert re.search(dice + total, sums), (roll, sums)
            self.rolls_checked += 1

    def step(self):
        random, player, chance = self.random, self.random.choice(self.players), self.random.random()
        if chance < 0.25:
            self.gm.table.run(self.gm_acts)
        elif self.in_flight and chance < 0.75:
            self.network()
        else:
            wanted = [each for each in self.players if each.snapshot.get("call", {}).get("look") == "yours"]
            player = random.choice(wanted) if wanted and random.random() < 0.85 else player
            if not player.is_busy and (tap := player.tap(random)):
                self.in_flight.append(tap)
        for each in self.players:
            self.look(each, is_prompt=random.random() < 0.7)

    def play(self):
        for _ in range(STEPS):
            self.step()
        for tap in self.in_flight:
            self.deliver(tap)
            self.look(tap.player, is_prompt=True)
        self.gm.table.run(lambda: self.host.follow(None))
        for player in self.players:
            for fate in player.phone.snapshot["fates"]:
                if (tap := player.taps.get(fate["tap"])) and tap.shown[-1:] != [fate["state"]]:
                    tap.shown.append(fate["state"])

    def check_fates(self):
        every = Counter()
        for player in self.players:
            assert not [tap for tap in player.taps.values() if tap.is_a_step and tap.shown]
            taps = [tap for tap in player.taps.values() if not tap.is_a_step]
            for tap in taps:
                assert tap.shown[:-1] in ([], ["waiting"]) and tap.shown[-1:] not in ([], ["waiting"]), tap
            taken = [tap for tap in taps if tap.shown[-1] == "taken" and tap.path != "/withdraw"]
            endings = sum(tap.body["text"] == "next" for tap in taken)
            lines = [line for author, line in self.lines if author == player.name]
            assert len(lines) - lines.count("next") == len(taken) - endings and lines.count("next") <= endings
            every.update(tap.shown[-1] for tap in taps)
        return every


@pytest.fixture
def evening(share, monkeypatch):
    monkeypatch.setattr("tracker.web.limits.Allowance.spend", lambda *_: None)

    def evening(key, seed):
        has_a_demo = key in (*games.BOOKS, "d20")
        fight = Fight.demo(key, seed=seed) if has_a_demo else Fight(added(key), *ANY_GAME, seed=seed)
        fight.do("dice players")
        played = Evening(share(fight), Random(f"{key}/{seed}"))
        played.play()
        return played

    return evening


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("EVENINGS", "1"))))
@pytest.mark.parametrize("key", [*games.KEYS, *games.examples()])
def test_each_tap_has_one_fate_and_each_figure_is_the_gms(evening, key, seed):
    played = evening(key, seed)
    fates = played.check_fates()
    assert fates["taken"] and fates.total() > fates["taken"]
    assert played.rolls_checked or key == "plain"


def test_a_server_that_forgets_a_tap_is_caught(evening, monkeypatch):
    monkeypatch.setattr(Fates, "of", lambda *_: None)
    with pytest.raises(AssertionError):
        evening("dreamscape", 1).check_fates()


def test_a_total_that_is_not_the_gms_is_caught(evening, monkeypatch):
    def one_too_high(step, working, total, *rest):
        return PublicRoll(step, working, total + 1, *rest)

    monkeypatch.setattr("tracker.players.reports.PublicRoll", one_too_high)
    with pytest.raises(AssertionError, match="working"):
        evening("d20", 1)
