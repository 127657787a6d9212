"""Bringing a character into line with what one fight is due, and touching nothing else of theirs.

The library remembers how much of each fight it has taken in. So doing this twice does no more than doing it
once, and a fight's part can be taken back whatever has happened since.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from tracker.library.campaign import sheet_values
from tracker.library.campaign.takings import Takings, between, due
from tracker.model.combatant import Combatant
from tracker.model.library.episodes import Held, Overwrite, Share
from tracker.model.places import Amount, Place
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight


def share_of(catalogue: Catalogue, fight_id: str, fight: Fight, who: Combatant) -> Share:
    """What the library has from them already.

    A fight that it has no record of was ended or kept somewhere else: on another laptop, under another
    release, or before it was copied. Its wounds, and whatever was kept, are taken to have been counted.
    """
    if episode := catalogue.episode(fight_id):
        return episode.shares.get(who.origin, Share())
    takings = due(fight, who)
    if takings is None:
        return Share()
    game, overwrites = fight.game, []
    if who.kept:
        for place, value in between(game, takings.before, who.kept, who).overwrites.items():
            overwrites.append(Overwrite(place, sheet_values.held(game, takings.before, place), value))
    return Share(tuple(Amount(*amount) for amount in takings.amounts.items()), tuple(overwrites))


class Settling:
    """One character's library sheet, and one fight's share in it, as they are brought into line."""

    def __init__(
        self,
        game: Rules,
        sheet: Combatant,
        share: Share,
        others: Mapping[str, Share],
        is_healed: Callable[[Place], bool] = lambda _: False,
    ) -> None:
        """`is_healed` says whether this fight's part in a track has been healed away since."""
        self._is_healed = is_healed
        self.game, self.blank = game, Fight.new(game)
        self.sheet = sheet
        self.amounts = dict(share.amounts)
        self.overwrites = {overwrite.place: overwrite for overwrite in share.overwrites}
        self.others = dict(others)
        """Other fights' shares in the same character, by the fight's id."""

    def share(self, joined: bool, told: Iterable[str], party: str) -> Share:
        amounts = tuple(Amount(place, by) for place, by in self.amounts.items() if by)
        return Share(amounts, tuple(self.overwrites.values()), joined, tuple(told), party)

    def settle(
        self, takings: Takings | None, like: Sequence[Combatant], only: Iterable[Place] | None = None
    ) -> None:
        amounts, overwrites = (takings.amounts, takings.overwrites) if takings else ({}, {})
        if only is None:
            only = (*self.overwrites, *self.amounts, *overwrites, *amounts)
        for place in dict.fromkeys(only):
            made = self.overwrites.get(place)
            if made and (place not in overwrites or overwrites[place] != made.after):
                self._take_back(made, like)
            if by := amounts.get(place, 0) - self.amounts.get(place, 0):
                self._add(Amount(place, by), like)
            if place in overwrites:
                self._set(place, overwrites[place], like)

    def _add(self, amount: Amount, like: Sequence[Combatant]) -> None:
        """What cannot be taken back, as after a rest, stays on the account, so it is not counted again."""
        place, was = amount.place, sheet_values.amount_at(self.game, self.sheet, amount.place)
        is_taking_back = amount.by * self.amounts.get(place, 0) < 0
        if is_taking_back and place.part == "lost" and self._is_healed(place):
            return
        self.sheet = sheet_values.add(self.blank, self.sheet, amount, like)
        self.amounts[place] = (
            self.amounts.get(place, 0) + sheet_values.amount_at(self.game, self.sheet, place) - was
        )

    def _rivals(self, place: Place) -> list[tuple[str, Overwrite]]:
        """What other fights have set there, the latest first."""
        found = [
            (id, each)
            for id, share in self.others.items()
            for each in share.overwrites
            if each.place == place
        ]
        return sorted(found, key=lambda rival: rival[1].order, reverse=True)

    def _set(self, place: Place, value: Held, like: Sequence[Combatant]) -> None:
        made = self.overwrites.get(place)
        if made and made.after == value:
            self.overwrites[place] = replace(made, is_withdrawn=False)
            return
        order = 1 + max((overwrite.order for _, overwrite in self._rivals(place)), default=0)
        self.overwrites[place] = Overwrite(
            place, sheet_values.held(self.game, self.sheet, place), value, order
        )
        self.sheet = sheet_values.put(self.blank, self.sheet, place, value, like)

    def _take_back(self, made: Overwrite, like: Sequence[Combatant]) -> None:
        place, rivals = made.place, self._rivals(made.place)
        is_buried = any(
            overwrite.order > made.order and not overwrite.is_withdrawn for _, overwrite in rivals
        )
        if is_buried or not sheet_values.still_holds(self.game, self.sheet, place, made.after):
            self.overwrites[place] = replace(made, is_withdrawn=True)
            return
        del self.overwrites[place]
        value = made.before
        for id, overwrite in rivals:
            if overwrite.order > made.order:
                continue
            if not overwrite.is_withdrawn or overwrite.after != value:
                break
            value, share = overwrite.before, self.others[id]
            self.others[id] = replace(
                share, overwrites=tuple(each for each in share.overwrites if each != overwrite)
            )
        self.sheet = sheet_values.put(self.blank, self.sheet, place, value, like)


def other_shares(catalogue: Catalogue, fight_id: str, id: str) -> dict[str, Share]:
    others = [episode for episode in catalogue.episodes() if episode.id != fight_id and id in episode.shares]
    return {episode.id: episode.shares[id] for episode in others}


def without_this_fight(catalogue: Catalogue, fight_id: str, fight: Fight, who: Combatant) -> Combatant | None:
    """Their library sheet, less whatever it has from this fight."""
    entry = catalogue.by_id(who.origin)
    if entry is None or entry.sheet is None or who.base is None:
        return None
    share = share_of(catalogue, fight_id, fight, who)
    if not (share.amounts or share.overwrites):
        return entry.sheet
    settling = Settling(fight.game, entry.sheet, share, other_shares(catalogue, fight_id, who.origin))
    settling.settle(None, (who.base, who.kept or who.base))
    return settling.sheet
