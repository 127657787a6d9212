"""A fight in memory, for testing rules: no disk, no shell and no screen."""

from copy import deepcopy

import pytest
from msgspec.structs import replace

from scripts.file_duels import game_called
from tracker.analysis.odds import volley_odds
from tracker.library.contents import Contents
from tracker.model.errors import Refusal
from tracker.play.engine import Engine
from tracker.play.prospects import planned_by
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State
from tracker.views.log import line_text


class Table:
    """A new fight, set up by some lines. Its library is the starter set."""

    def __init__(self, game, *lines, answers=(), seed=1):
        self.game = game_called(game) if isinstance(game, str) else game
        self.engine = Engine(Contents(self.game), unseal=lambda _: None)
        self.state = State(Fight.new(self.game), seed=seed)
        self.question = None
        if lines:
            self.do(*lines, answers=answers)

    # Playing

    def do(self, *lines, answers=()):
        """Run the lines, and return what they logged.

        `answers` holds every roll and choice of the last line, in the order that the rules ask for them.
        A roll is what the dice show, "=15" for a total, or "roll". Without answers, the app rolls.
        """
        *earlier, last = lines
        logged = []
        for line in earlier:
            logged += self._run(line)
        if answers:
            logged += self._run_with_answers(last, answers)
        else:
            logged += self._run(last)
        return "\n".join(logged)

    def refuses(self, line):
        """Why the line is refused. It must change nothing."""
        before = deepcopy((self.fight.scene, self.fight.combatants))
        with pytest.raises(Refusal) as refusal:
            self._run(line)
        assert (self.fight.scene, self.fight.combatants) == before
        assert len(str(refusal.value).splitlines()) == 1
        return str(refusal.value)

    def _run(self, line):
        outcome = self.engine.execute(self.state, self.question, line)
        self.state, self.question = outcome.state, outcome.question
        check_fight(self.fight)  # A rule must never leave a fight that would not load.
        return [line_text(logged) for logged in outcome.lines]

    def _run_with_answers(self, line, answers):
        usual = self.fight.scene.dice
        self._set_who_rolls("typed")
        logged = self._run(line)
        for index, answer in enumerate(answers):
            assert self.question, f"{line}: answers left over: {answers[index:]}"
            logged += self._run(str(answer))
        assert not (self.question and self.question.roll), f"{line}: no answer for {self.question.prompt}"
        self._set_who_rolls(usual)
        return logged

    def _set_who_rolls(self, mode):
        """The `dice` command would add a step of undo, and become the action that `reroll` amends."""
        fight = self.fight.copy()
        fight.scene.dice = mode
        self.state = replace(self.state, fight=fight)

    # Looking

    @property
    def fight(self):
        return self.state.fight

    @property
    def order(self):
        return [who.name for who in self.fight.roster]

    @property
    def turn(self):
        """The round, and who is acting."""
        current = self.fight.current
        return self.fight.scene.round, current.name if current else None

    def who(self, name):
        return self.fight.roster[self.order.index(name)]

    def track(self, name, track=None):
        return self.fight.track(self.who(name), track or self.game.first_track)

    def now(self, name, track=None):
        return self.track(name, track).now

    def gauge(self, name, track=None):
        """What is left on the track, and its maximum."""
        found = self.track(name, track)
        return found.now, found.max

    def tags(self, name):
        return [tag.name for tag in self.who(name).tags]

    def odds(self, line):
        """The exact odds of an attack on one target."""
        [(_, blows)] = planned_by(self.engine, self.state, line).targets
        return volley_odds(blows)
