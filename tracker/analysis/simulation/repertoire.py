"""What each card does best: its ways to harm each opponent, its cure, and its opening."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

from tracker.analysis.outcomes import TooSlow, until
from tracker.analysis.simulation.cards import Card, Deck, Payment, Stance, turns_for
from tracker.analysis.simulation.strikes import Strike, strike_of
from tracker.analysis.simulation.urns import Urn, amounts_of
from tracker.model.errors import Refusal
from tracker.rules.contract.moves import Move

MOST_SECONDS = 2.0


class Way(NamedTuple):
    """A move against one opponent."""

    move: Move
    payments: Urn[Payment] | None
    """None if it changes nothing on the sheet, which spares a draw."""
    strikes: list[Strike]
    track: int
    rate: float
    """The mean damage for each turn spent."""


class Repertoire(dict[Stance, list[Way]]):
    """For each opponent, the best way against each of their tracks. They are worked out as they are met."""

    def __init__(self, playbook: "Playbook", card: Card) -> None:
        self.playbook, self.card = playbook, card
        tracks = card.deck.tracks
        self.begun = next((move for move in card.moves if move.is_begun and move.purpose != "harm"), None)
        cures = [move for move in card.moves_to("heal") if move.track in tracks]
        self.cures = [
            (move, tracks.index(move.track)) for move in sorted(cures, key=_healing_rate, reverse=True)
        ]
        self.openings = card.moves_to("summon") + card.moves_to("hinder", "help")
        self.a_round = _Rounds(self)
        self.has_more_than_harm = bool(self.begun or self.cures or self.openings)

    def rate(self, target: Stance) -> float:
        """The most damage for each turn spent that they can do to that opponent."""
        ways = self[target]
        return ways[0].rate if ways else 0

    def __missing__(self, target: Stance) -> list[Way]:
        card, best = self.card, dict[int, Way]()
        rated = [(move, self.playbook.strikes(card, move, target)) for move in card.moves_to("harm")]
        for move, (strikes, turns) in sorted(rated, key=lambda each: -_rate(each[0], *each[1])):
            rate = _rate(move, strikes, turns)
            if strikes and (rate or move.is_begun) and strikes[0].track not in best:
                payments = card.payments(move)
                if payments:
                    is_free = payments.outcomes == [Payment(card, 1, 0)]
                    track = strikes[0].track
                    best[track] = Way(move, None if is_free else payments, strikes, track, rate or 0.01)
        ways = self[target] = list(best.values())
        return ways


class _Rounds(dict[Stance, float]):
    """For each opponent, a card's mean damage in a whole round."""

    def __init__(self, repertoire: Repertoire) -> None:
        self.repertoire = repertoire

    def __missing__(self, target: Stance) -> float:
        card = self.repertoire.card
        turns = 0 if card.loses_turns else 1 + card.extra_turns
        damage = self[target] = turns * self.repertoire.rate(target)
        return damage


def _rate(move: Move, strikes: list[Strike], turns: int) -> float:
    return sum([strike.mean for strike in strikes]) / (turns * turns_for(move))


@lru_cache(maxsize=4096)
def healing_of(move: Move) -> float:
    """On average."""
    assert move.healing
    return amounts_of(move.healing).mean()


def _healing_rate(move: Move) -> float:
    return healing_of(move) / turns_for(move)


class Playbook(dict[Card, Repertoire]):
    """Each card's repertoire, where everyone defends by one policy."""

    def __init__(self, deck: Deck, policy: str) -> None:
        self.deck, self.policy = deck, policy
        self.seconds_spent = 0.0
        """On odds, in the present batch of runs."""
        self._strikes: dict[tuple[Stance, Hashable, Stance], tuple[list[Strike], int]] = {}

    def __hash__(self) -> int:  # type: ignore[override]
        """It only grows, so what is worked out from it can be cached."""
        return id(self)

    def __missing__(self, card: Card) -> Repertoire:
        repertoire = self[card] = Repertoire(self, card)
        return repertoire

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        began = perf_counter()
        try:
            with until(began + MOST_SECONDS - self.seconds_spent):
                yield
        except TooSlow:
            raise Refusal("The dice in this fight are too large to simulate.") from None
        self.seconds_spent += perf_counter() - began

    def strikes(self, card: Card, move: Move, target: Stance) -> tuple[list[Strike], int]:
        """The move's blows against that opponent, and how many turns pass before it can be made again."""
        deck, key = self.deck, (card.stance, move.key, target)
        if key not in self._strikes:
            table = deck.table_for(card.sheet, target.sheet)
            blows = [blow for blow in move.blows(table, *table.roster) if blow.track in deck.tracks]
            feeds = move.healing is not None
            with self._on_the_clock():
                strikes = [strike_of(deck, self.policy, card.stance, target, blow, feeds) for blow in blows]
            self._strikes[key] = strikes, blows[0].turns if blows else 1
        return self._strikes[key]
