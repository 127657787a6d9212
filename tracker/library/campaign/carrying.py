"""Storing in the library what a fight's characters take out of it, and taking that back."""

import time
from functools import partial

from msgspec.structs import replace

from tracker.library.campaign import parties, sheet_values
from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.shares import Settling, other_shares, share_of
from tracker.library.campaign.takings import Takings, characters, due
from tracker.library.campaign.wording import describe_place, displaced, label, public_changes
from tracker.library.journal import still_standing
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NAME
from tracker.model.library.entries import Entry, EntryChange, creature_entry
from tracker.model.library.episodes import Episode, Overwrite, Share
from tracker.model.places import Place
from tracker.model.text import listing, quote
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.things import THING, count_of, counted


def _due(fight: Fight) -> dict[str, tuple[Combatant, Takings]]:
    found = ((who, due(fight, who)) for who in characters(fight))
    return {
        who.origin: (who, takings) for who, takings in found if takings and _took_part(fight, who, takings)
    }


def _took_part(fight: Fight, who: Combatant, takings: Takings) -> bool:
    return bool(who.id in fight.scene.order or who.seen or who.kept or takings.places)


def concerns_library(before: Fight, after: Fight) -> bool:
    """Whether the step from one state to the other may change a character. It is asked on every key."""
    if before.scene.ended or after.scene.ended:
        return bool(characters(before) or characters(after))
    return _kept(before) != _kept(after)


def _kept(fight: Fight) -> list[object]:
    return [
        (who.origin, who.base, who.kept, who.left_behind) for who in fight.combatants.values() if who.kept
    ]


def _free_name(library: Catalogue, name: str, id: str) -> str:
    free, number = name, 1
    while (namesake := library.get("character", free)) and namesake.id != id:
        number += 1
        free = f"{name[: MAX_NAME - 5]} {number}"
    return free


class Carrier:
    """One step of one fight, as the library takes it in. Use it inside `Library.changing`."""

    def __init__(self, library: Library, fight_id: str, name: str, before: Fight, after: Fight) -> None:
        self.library, self.fight_id, self.name = library, fight_id, name
        self.before, self.after, self.game = before, after, after.game
        self.has_flipped = before.scene.ended != after.scene.ended
        self.remarks: list[str] = []

    def carry(self) -> list[str]:
        """Returns what the GM should be told."""
        was, now = _due(self.before), _due(self.after)
        self._note_episode([who for who, _ in was.values()])
        for id in was | now:
            who = (now.get(id) or was[id])[0]
            self._carry(who, was[id][1] if id in was else None, now[id][1] if id in now else None)
        return self.remarks

    def _note_episode(self, earlier: list[Combatant]) -> None:
        library, ended = self.library, self.after.scene.ended
        episode = library.episode(self.fight_id)
        if episode is None:
            shares = {who.origin: share_of(library, self.fight_id, self.before, who) for who in earlier}
            episode = Episode(self.fight_id, self.name, shares)
        elif episode.ended and ended and self.has_flipped and episode.name != self.name:
            self.remarks.append(
                f"This is a copy of {episode.name}, so its end takes the place of that one's."
            )
        if ended and not episode.when:
            episode = replace(episode, when=int(time.time()), follows=library.changes_made)
        outcome = outcome_of(self.after) if ended else ""
        library.put_episode(replace(episode, name=self.name, ended=ended, outcome=outcome))

    def _carry(self, who: Combatant, was: Takings | None, now: Takings | None) -> None:
        library, id = self.library, who.origin
        entry, share = library.by_id(id), share_of(library, self.fight_id, self.before, who)
        if entry and entry.sheet:
            sheet, joined = entry.sheet, share.joined
            if now and who.is_new and not joined and self.has_flipped:
                self._remark_on_set_up(who, now.before, sheet)
        elif now and who.is_new and not share.joined:
            sheet, share, joined, was = now.before, Share(), True, None
        else:
            if now and self.has_flipped:
                self.remarks.append(f"{who.name} is no longer in the library, so nothing carries over.")
            return
        others = other_shares(library, self.fight_id, id)
        settling = Settling(self.game, sheet, share, others, partial(self._is_healed, id))
        like = [each for takings in (now, was) if takings for each in (takings.before, takings.after)]
        settling.settle(now, like, self._changed_places(was, now))
        party = share.party
        if party and not (now and self.after.scene.ended):
            parties.leave(library, party, id)
            party = ""
        if now is None and joined and not others and self._is_as_made(settling.sheet, like[0]):
            library.delete(creature_entry(settling.sheet, id))
            library.put_share(self.fight_id, id, None)
            return
        stored = self._store(settling.sheet, id, entry)
        if now and joined and not party and self.after.scene.ended and (self.has_flipped or entry is None):
            party = self._join_party(stored)
        told = public_changes(self.game, now.before, now.after, now.places) if now else []
        settled = settling.share(joined, told, party)
        library.put_share(self.fight_id, id, settled if now or settled != Share() else None)
        for other_id, other in settling.others.items():
            if other is not others[other_id]:
                library.put_share(other_id, id, other)
        if now and self.has_flipped and entry and not (share.amounts or share.overwrites or who.is_new):
            self._remark_on_namesakes(who, now, sheet)
            self._remark_on_overspending(who, now, sheet)
        if now:
            self._remark_on(who, now, [each for each in settled.overwrites if each not in share.overwrites])

    def _changed_places(self, was: Takings | None, now: Takings | None) -> list[Place] | None:
        """None for all. Otherwise only what this step changed, so that an undo in the library stands."""
        if self.has_flipped or was is None or now is None:
            return None
        return [place for place in (*was.places, *now.places) if was.at(place) != now.at(place)]

    def _is_healed(self, id: str, place: Place) -> bool:
        """Whether something else has refilled the track since this fight last changed it."""
        for _, _, parts in still_standing(self.library.history()):
            for part in (part for part in parts if part.entry.id == id):
                before, after = (dict(share.amounts).get(place, 0) if share else 0 for share in part.shares)
                if part.episode == self.fight_id:
                    if before != after:
                        return False
                elif self._refills(part, place):
                    return True
        return False

    def _refills(self, part: EntryChange, place: Place) -> bool:
        if not (part.before and part.before.sheet and part.after and part.after.sheet):
            return False
        if part.episode:
            # Only healing that still stands counts, and not another fight's wounds being taken back.
            episode = self.library.episode(part.episode)
            share = episode.shares.get(part.entry.id) if episode else None
            if share is None or dict(share.amounts).get(place, 0) >= 0:
                return False
        had, has = (
            sheet_values.amount_at(self.game, sheet, place) for sheet in (part.before.sheet, part.after.sheet)
        )
        return had > 0 and has == 0

    def _remark_on_namesakes(self, who: Combatant, now: Takings, sheet: Combatant) -> None:
        """Something gained here and elsewhere under one name is one thing afterwards."""
        for item in now.after.items:
            theirs = owned_item(sheet, item.kind, item.name)
            if theirs is None or owned_item(now.before, item.kind, item.name):
                continue
            if item.kind == THING and item.traits != theirs.traits:
                self.remarks.append(
                    f"{who.name} has a different {item.name} from elsewhere, and these join that."
                )
            elif item == theirs and self.game.kinds[item.kind].repeats:
                self.remarks.append(
                    f"{who.name} gained {item.name} elsewhere too, and keeps one; `give` adds another."
                )

    def _remark_on_overspending(self, who: Combatant, now: Takings, sheet: Combatant) -> None:
        for thing in now.before.owned(THING):
            spent, left = thing.stats["count"] - count_of(now.after, thing.name), count_of(sheet, thing.name)
            if spent > left:
                self.remarks.append(
                    f"{who.name} spent {counted(thing.name, spent)} here, but what they spent elsewhere "
                    f"had left {left or 'none'}."
                )

    def _is_as_made(self, sheet: Combatant, base: Combatant) -> bool:
        return not sheet_values.differing(self.game, replace(sheet, name=base.name), base)

    def _store(self, sheet: Combatant, id: str, entry: Entry | None) -> Entry:
        sheet, name = self.game.tidy(sheet), _free_name(self.library, sheet.name, id)
        if name != sheet.name:
            self.remarks.append(f"The library has another {sheet.name}, so this one is called {name} there.")
        elif entry is None:
            self.remarks.append(f"{name} joins the library.")
        return self.library.put(creature_entry(replace(sheet, name=name), id))

    def _join_party(self, character: Entry) -> str:
        """Returns the party's id, if there is one to join."""
        party = parties.party_for(self.library, self.after, character.id)
        if party is None:
            return ""
        parties.join(self.library, party, character)
        self.remarks.append(f"{character.name} is now in the party {party.name}.")
        return party.id

    def _remark_on_set_up(self, who: Combatant, made: Combatant, sheet: Combatant) -> None:
        """They were new to two fights at once, and the other brought them into the library."""
        if lacking := [item.name for item in made.items if not owned_item(sheet, item.kind, item.name)]:
            self.remarks.append(
                f"{who.name} joined the library through another fight, without {listing(lacking, 'and')}; "
                f"keep {quote(who.name)} force stores this fight's sheet instead."
            )

    def _remark_on(self, who: Combatant, now: Takings, made: list[Overwrite]) -> None:
        for overwrite in made:
            if theirs := displaced(self.game, now.before, overwrite):
                subject = overwrite.place.subject
                ours = describe_place(self.game, subject, now.before, now.after)
                command = f"leave {quote(who.name)} {quote(label(self.game, subject, now.before, now.after))}"
                self.remarks.append(
                    f"{who.name}: {ours} here replaces {theirs} from elsewhere; {command} has that back."
                )
