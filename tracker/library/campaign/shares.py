"""Bringing a character into line with what one fight is due, and touching nothing else of theirs.

The library remembers how much of each fight it has taken in. So doing this twice does no more than doing it
once, and a fight's part can be taken back whatever has happened since.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from tracker.library.campaign import places
from tracker.library.campaign.takings import Takings, between, due
from tracker.model.combatant import Combatant
from tracker.model.library.episodes import Held, Setting, Share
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
    game, settings = fight.game, []
    if who.kept:
        for place, value in between(game, takings.before, who.kept, who).settings.items():
            settings.append(Setting(place, places.held(game, takings.before, place), value))
    return Share(tuple(Amount(*amount) for amount in takings.amounts.items()), tuple(settings))


class Settling:
    """One character's library sheet, and one fight's share in it, as they are brought into line."""

    def __init__(self, game: Rules, sheet: Combatant, share: Share, others: Mapping[str, Share]) -> None:
        self.game, self.blank = game, Fight.new(game)
        self.sheet = sheet
        self.amounts = dict(share.amounts)
        self.settings = {setting.place: setting for setting in share.settings}
        self.others = dict(others)
        """Other fights' shares in the same character, by the fight's id."""

    def share(self, joined: bool, told: Iterable[str]) -> Share:
        amounts = tuple(Amount(place, by) for place, by in self.amounts.items() if by)
        return Share(amounts, tuple(self.settings.values()), joined, tuple(told))

    def settle(
        self, takings: Takings | None, like: Sequence[Combatant], only: Iterable[Place] | None = None
    ) -> None:
        amounts, settings = (takings.amounts, takings.settings) if takings else ({}, {})
        if only is None:
            only = (*self.settings, *self.amounts, *settings, *amounts)
        for place in dict.fromkeys(only):
            made = self.settings.get(place)
            if made and (place not in settings or settings[place] != made.after):
                self._take_back(made, like)
            if by := amounts.get(place, 0) - self.amounts.get(place, 0):
                self._add(Amount(place, by), like)
            if place in settings:
                self._set(place, settings[place], like)

    def _add(self, amount: Amount, like: Sequence[Combatant]) -> None:
        """What cannot be taken back, as after a rest, stays on the account, so it is not counted again."""
        place, was = amount.place, places.amount_at(self.game, self.sheet, amount.place)
        self.sheet = places.add(self.blank, self.sheet, amount, like)
        self.amounts[place] = (
            self.amounts.get(place, 0) + places.amount_at(self.game, self.sheet, place) - was
        )

    def _rivals(self, place: Place) -> list[tuple[str, Setting]]:
        """What other fights have set there, the latest first."""
        found = [
            (id, each) for id, share in self.others.items() for each in share.settings if each.place == place
        ]
        return sorted(found, key=lambda rival: rival[1].order, reverse=True)

    def _set(self, place: Place, value: Held, like: Sequence[Combatant]) -> None:
        made = self.settings.get(place)
        if made and made.after == value:
            self.settings[place] = replace(made, is_withdrawn=False)
            return
        order = 1 + max((setting.order for _, setting in self._rivals(place)), default=0)
        self.settings[place] = Setting(place, places.held(self.game, self.sheet, place), value, order)
        self.sheet = places.put(self.blank, self.sheet, place, value, like)

    def _take_back(self, made: Setting, like: Sequence[Combatant]) -> None:
        place, rivals = made.place, self._rivals(made.place)
        is_buried = any(setting.order > made.order and not setting.is_withdrawn for _, setting in rivals)
        if is_buried or places.held(self.game, self.sheet, place) != made.after:
            self.settings[place] = replace(made, is_withdrawn=True)
            return
        del self.settings[place]
        value = made.before
        for id, setting in rivals:
            if setting.order > made.order:
                continue
            if not setting.is_withdrawn or setting.after != value:
                break
            value, share = setting.before, self.others[id]
            self.others[id] = replace(
                share, settings=tuple(each for each in share.settings if each != setting)
            )
        self.sheet = places.put(self.blank, self.sheet, place, value, like)


def other_shares(catalogue: Catalogue, fight_id: str, id: str) -> dict[str, Share]:
    others = [episode for episode in catalogue.episodes() if episode.id != fight_id and id in episode.shares]
    return {episode.id: episode.shares[id] for episode in others}


def without_this_fight(catalogue: Catalogue, fight_id: str, fight: Fight, who: Combatant) -> Combatant | None:
    """Their library sheet, less whatever it has from this fight."""
    entry = catalogue.by_id(who.origin)
    if entry is None or entry.sheet is None or who.base is None:
        return None
    share = share_of(catalogue, fight_id, fight, who)
    if not (share.amounts or share.settings):
        return entry.sheet
    settling = Settling(fight.game, entry.sheet, share, other_shares(catalogue, fight_id, who.origin))
    settling.settle(None, (who.base, who.kept or who.base))
    return settling.sheet
