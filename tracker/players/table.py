"""An open fight as the phones may use it: by a character's id, and with only public types coming back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.players.knowledge import Knowledge
from tracker.players.last_action import rolls_told
from tracker.players.phone_prompter import PhonePrompter
from tracker.public.phone import ActionButton, Answer, Asked, OwnView, PublicSheet, PublicTurn, TableView
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight


class Character(NamedTuple):
    """What a seat is matched by."""

    id: int
    name: str
    """As the GM has it."""
    origin: str
    """Their id in the library."""


class PlayerAction(NamedTuple):
    """What a player wants done. Only its `label` and `button` are for their phone."""

    who: int
    line: str
    for_the_gm: str
    """In words, with the real names."""
    label: str
    button: str = ""
    """The one that began it."""
    turn: PublicTurn | None = None
    """The turn that it is meant for, if it is for just one."""
    ends_turn: bool = False
    is_out_of_turn: bool = False
    amends: object = None
    """The action whose offer it takes up."""


class _RollsTold(NamedTuple):
    turn: PublicTurn
    action: int
    """Its number in the history."""
    rolls: list[str]


def _party(fight: Fight) -> list[Character]:
    return [Character(who.id, who.name, who.origin) for who in fight.roster if who.side == "pc"]


class Table:
    def __init__(self, opened: Gate) -> None:
        self.game = opened.game.key
        self._opened, self._knowledge = opened, Knowledge(opened)
        self._on_change: Callable[[], None] = lambda: None
        self._rolls: dict[int, _RollsTold] = {}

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

    def _changed(self, outcome: Outcome | None) -> None:
        depth = self._opened.state.past.depth
        self._rolls = {who: told for who, told in self._rolls.items() if told.action <= depth}
        if outcome:
            for who in self._opened.fight.roster:
                if who.side == "pc" and (rolls := rolls_told(self._opened, outcome, who)):
                    self._rolls[who.id] = _RollsTold(self.own_view(who.id).table.turn, depth, rolls)
        self._on_change()

    # Who can have a seat

    def party(self) -> list[Character]:
        return _party(self._opened.fight)

    def characters_on_offer(self) -> dict[str, Character]:
        """By the names that the players know. A hidden one keeps a seat, but cannot be asked for."""
        fight, names, _ = self._known.table.visible
        return {names[who.id]: who for who in _party(fight) if who.id in names}

    # What they are shown

    def view(self) -> TableView:
        return self._known.table.view

    def own_view(self, who: int) -> OwnView:
        return self._known.of(who).view

    def sheet(self, who: int) -> PublicSheet:
        return self._known.of(who).sheet

    def actions(self, who: int) -> list[ActionButton]:
        return self._known.of(who).actions

    def rolls(self, who: int) -> list[str]:
        """What their dice last showed. It is news until the turn passes, or it is undone."""
        told = self._rolls.get(who)
        return told.rolls if told and told.turn == self.own_view(who).table.turn else []

    def situation(self, who: int) -> object:
        """Only to be compared. It differs whenever a tap of theirs could mean something else."""
        return self._known.of(who).situation

    # What they ask for

    def answer(self, who: int, text: str) -> PlayerAction:
        question = self._known.of(who).question
        if question is None:
            raise Stale("That is not yours to answer.")
        return PlayerAction(who, question.line_for(text), f"answer {text}", text)

    def offer(self, who: int, label: str) -> PlayerAction:
        line = self._known.of(who).offers.get(label)
        if line is None:
            raise Stale("That is no longer on offer.")
        return PlayerAction(who, line, label[0].lower() + label[1:], label, amends=self._opened.last)

    def act(self, who: int, verb: str, answers: Sequence[Answer]) -> Asked | PlayerAction:
        """The next thing to ask them, until the answers are enough."""
        fight, known = self._opened.fight, self._known.of(who)
        prompter = PhonePrompter(fight, known.blind, known.own, verb)
        if asked := prompter.take(answers):
            return asked
        command, words = prompter.command, prompter.for_the_player()
        return PlayerAction(
            who,
            prompter.real_line(),
            prompter.for_the_gm(),
            label=words[0].upper() + words[1:],
            button=command.on_phones,
            turn=known.view.table.turn if command.has_actor or command.moves_turn else None,
            ends_turn=command.moves_turn,
            is_out_of_turn=fight.scene.turn not in (None, who),
        )

    # What becomes of it. The answers here may be secret, so they are never for a phone.

    def has_turn(self, who: int) -> bool:
        return self._opened.fight.scene.turn == who

    def is_spent(self, action: PlayerAction) -> bool:
        """Whether the turn or the offer that it was meant for has passed."""
        if action.amends:
            return self._opened.last != action.amends
        if action.ends_turn and not self.has_turn(action.who):
            return True
        return action.turn not in (None, self.own_view(action.who).table.turn)

    def must_wait(self, action: PlayerAction, is_gm_typing: bool) -> bool:
        """A question, a new turn or a change to the last action would spoil a half-typed line."""
        opened = self._opened
        if opened.question:
            return True
        if not is_gm_typing:
            return False
        if action.amends or action.ends_turn:
            return True
        with suppress(Refusal):
            return bool(opened.engine.execute(opened.state, None, action.line, is_watched=True).question)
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
        if force:
            words.append("force")
        self._submit(action.who, " ".join(words))

    def _submit(self, who: int, line: str) -> None:
        opened = self._opened
        opened.submit(line, opened.fight.combatants[who].name, opened.seen())
