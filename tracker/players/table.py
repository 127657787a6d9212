"""An open fight as the phones may use it: by a character's id, and with only public types coming back."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tracker.language.vocabulary import find_command
from tracker.model.action import Pending
from tracker.model.errors import Refusal, Stale
from tracker.model.history import Played
from tracker.model.sheet import Sheet
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.players.knowledge import Knowledge, buttons_for
from tracker.players.phone_prompter import PhonePrompter, open_to
from tracker.public.phone import (
    ActionButton,
    Answer,
    Asked,
    CharacterView,
    OwnView,
    PublicTurn,
    Report,
    TableView,
)
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight

TAKEN_BACK = Report(["The GM took that back."], [])


class Character(NamedTuple):
    """What a seat is matched by."""

    id: int
    """In the open fight, if they were found there."""
    game: str
    name: str
    """As the GM has it."""
    origin: str
    """Their id in the library."""

    def among(self, players: Sequence["Character"]) -> "Character | None":
        """By name only if they are not found by id, as when the GM has typed them in afresh."""
        players = [who for who in players if who.game == self.game]
        same = [who for who in players if self.origin and who.origin == self.origin]
        return next(iter(same or [who for who in players if who.name == self.name]), None)


class PlayerAction(NamedTuple):
    """What a player wants done. Only its `label` is for their phone."""

    who: int
    line: str
    for_the_gm: str
    """In words, with the real names."""
    label: str
    turn: PublicTurn | None = None
    """The turn that it is meant for, if it is for just one."""
    ends_turn: bool = False
    is_out_of_turn: bool = False
    amends: object = None
    """The action whose offer it takes up."""
    is_answer: bool = False
    beyond: str = ""
    """What it asks for that the rules do not give them, so that even a trusted player needs leave."""
    is_forced: bool = False
    shares_turn: bool = False
    has_leave: bool = False
    """It goes on with a turn that the GM has agreed to."""
    then: Fight | None = None
    """The blind fight that the rest of their turn can be put together in, while this waits."""


class Table:
    def __init__(self, opened: Gate) -> None:
        self.game = opened.game
        self._opened, self._knowledge, self._state = opened, Knowledge(opened), opened.state
        self._on_change: Callable[[], None] = lambda: None
        self._taken_back: dict[int, Report | None] = {}
        """For each player who had a hand in what was undone or cancelled, the older news that it left."""

    @property
    def _known(self) -> Knowledge:
        if self._knowledge.is_stale:
            self._knowledge = Knowledge(self._opened)
        return self._knowledge

    def open(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._opened.subscribe(self._changed)

    def close(self) -> None:
        self._opened.unsubscribe(self._changed)

    def _changed(self, _: Outcome | None) -> None:
        was, now = self._state, self._opened.state
        self._state, undone = now, was.past.depth - now.past.depth
        lost: list[Played | Pending] = []
        if was.pending and undone >= 0 and not now.pending:
            lost.append(was.pending)
        if undone > 0 and not now.fight.scene.between_fights:
            lost += islice(reversed(was.past.recent), undone)
        names = {name for each in lost for name in (each.author, *each.answered_by)}
        for who in self.party() if names else ():
            if who.name in names:
                self._taken_back[who.id] = self._known.of(who.id).report
        self._on_change()

    # Who can have a seat

    def party(self) -> list[Character]:
        roster = self._opened.fight.roster
        return [Character(who.id, self.game.key, who.name, who.origin) for who in roster if who.side == "pc"]

    def characters_on_offer(self) -> dict[str, Character]:
        """By the names that the players know. A hidden one keeps a seat, but cannot be asked for."""
        fight, names, _ = self._known.table.visible
        party = [who for who in fight.roster if who.side == "pc" and who.id in names]
        return {names[who.id]: Character(who.id, self.game.key, who.name, who.origin) for who in party}

    # What they are shown

    @property
    def is_between_fights(self) -> bool:
        return self._opened.fight.scene.between_fights

    @property
    def has_ended(self) -> bool:
        return self._opened.fight.scene.ended

    def is_ahead_of(self, who: int, kept: Sheet | None) -> bool:
        """Whether it has news of them that their sheet in the library lacks."""
        fight = self._opened.fight
        return bool(fight.scene.round) and not fight.scene.ended and fight.combatants[who].base == kept

    def view(self) -> TableView:
        return self._known.table.view

    def own_view(self, who: int) -> OwnView:
        return self._known.of(who).view

    def character_view(self, who: int) -> CharacterView:
        return self._known.of(who).character

    def actions(self, who: int, after: PlayerAction | None = None) -> list[ActionButton]:
        """With `after`, those that could follow it while it still waits."""
        known = self._known.of(who)
        if after is None:
            return known.actions
        commands = open_to(after.then, known.own) if after.then else []
        return buttons_for([command for command in commands if command.shares_turn], known.turn)

    def report(self, who: int) -> Report | None:
        known = self._known.of(who)
        report = known.report
        if who in self._taken_back and self._taken_back[who] == report and not known.question:
            return TAKEN_BACK
        self._taken_back.pop(who, None)
        return report

    def situation(self, who: int) -> object:
        """Only to be compared. It differs whenever a tap of theirs could mean something else."""
        return self._known.of(who).situation

    # What they ask for

    def answer(self, who: int, text: str) -> PlayerAction:
        question = self._known.of(who).question
        if question is None:
            raise Stale("That is not yours to answer.")
        return PlayerAction(who, question.line_for(text), f"answer {text}", text, is_answer=True)

    def offer(self, who: int, label: str) -> PlayerAction:
        line = self._known.of(who).offers.get(label)
        if line is None:
            raise Stale("That is no longer on offer.")
        label = re.sub(r" \(\d+ left\)$", "", label)
        return PlayerAction(who, line, label[0].lower() + label[1:], label, amends=self._opened.last)

    def act(
        self, who: int, verb: str, answers: Sequence[Answer], after: PlayerAction | None = None
    ) -> Asked | PlayerAction:
        """The next thing to ask them, until the answers are enough."""
        if all(button.verb != verb for button in self.actions(who, after)):
            raise Refusal("You cannot do that just now.")
        fight, known = self._opened.fight, self._known.of(who)
        blind = after.then if after and after.then else known.blind
        command = next(each for each in open_to(blind, known.own) if each.name == verb)
        prompter = PhonePrompter(fight, blind, known.own, command)
        if asked := prompter.take(answers):
            return asked
        words, trial = prompter.for_the_player(), prompter.trial
        again = "" if known.turn.allows(command) else "a second action this turn"
        return PlayerAction(
            who,
            prompter.real_line(),
            prompter.for_the_gm(),
            label=words[0].upper() + words[1:],
            turn=known.view.table.turn if command.has_actor or command.moves_turn else None,
            ends_turn=command.moves_turn,
            is_out_of_turn=fight.scene.turn not in (None, who),
            beyond="; ".join(filter(None, (again, prompter.too_many, trial.limit))),
            is_forced=bool(trial.limit),
            shares_turn=command.shares_turn,
            has_leave=command.shares_turn and known.turn.has_leave,
            then=trial.after if command.shares_turn else None,
        )

    # What becomes of it. The answers here may be secret, so they are never for a phone.

    def has_turn(self, who: int) -> bool:
        return self._opened.fight.scene.turn == who

    def is_spent(self, action: PlayerAction) -> bool:
        """Whether the question, the turn or the offer that it was meant for has passed."""
        if action.is_answer:
            return self.own_view(action.who).question is None
        if action.amends:
            return self._opened.last != action.amends
        if action.ends_turn and not self.has_turn(action.who):
            return True
        return action.turn not in (None, self.own_view(action.who).table.turn)

    def must_wait(self, action: PlayerAction, is_gm_typing: bool) -> bool:
        """A question, a new turn or a change to the last action would spoil a half-typed line."""
        opened = self._opened
        if action.is_answer:
            return self.own_view(action.who).is_asked_early
        if opened.question:
            return True
        if not is_gm_typing:
            return False
        if action.amends or action.ends_turn:
            return True
        with suppress(Refusal):
            return bool(opened.engine.execute(opened.state, None, action.line, is_watched=True).question)
        return False

    def would_end_turn(self, line: str) -> bool:
        """For a line of the GM's."""
        opened = self._opened
        with suppress(Refusal):
            if line.strip() and not opened.question:
                was, now = (
                    opened.fight.scene,
                    opened.engine.execute(opened.state, None, line).state.fight.scene,
                )
                has_moved = (was.round, was.turn, was.ended) != (now.round, now.turn, now.ended)
                return has_moved or find_command(self.game, line.split()[0]).moves_turn
        return False

    def attempt(self, action: PlayerAction) -> bool:
        """Whether it was done. Why the real fight refuses something may be a secret."""
        try:
            self._submit(action.who, action.line)
        except Refusal:
            return False
        return True

    def allow(self, action: PlayerAction, force: bool = False) -> None:
        """Do it with the GM's leave. A refusal is for the GM's eyes."""
        opened, words = self._opened, [action.line]
        if opened.question:
            raise Refusal(f"Answer this first: {opened.question.prompt}")
        if action.turn and not action.ends_turn and not self.has_turn(action.who):
            words.append(f"by={refer_to([opened.fight.combatants[action.who]])}")
        if force or action.is_forced:
            words.append("force")
        self._submit(action.who, " ".join(words))

    def _submit(self, who: int, line: str) -> None:
        opened = self._opened
        opened.submit(line, opened.fight.combatants[who].name, opened.seen())
        self._taken_back.pop(who, None)
