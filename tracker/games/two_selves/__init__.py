"""Two Selves: pools of d6 in three arenas, a waking and a dream self, and Setbacks in place of falling."""

from tracker.games.two_selves import commands, rolls, sheet
from tracker.games.two_selves.combat import TwoSelvesCombat
from tracker.games.two_selves.display import TwoSelvesDisplay
from tracker.games.two_selves.dreamstuff import ABILITY
from tracker.games.two_selves.sheet import ARENAS, DREAM
from tracker.games.two_selves.tactics import TwoSelvesTactics
from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet
from tracker.rules.ask import Ask
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Review, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.ruleset import Ruleset
from tracker.rules.secret_tags import with_known_side
from tracker.rules.sheets.table_fields import table_fields


class TwoSelves(Game):
    key = "two-selves"
    title = "Two Selves"
    tracks = {
        "health": TrackSpec("Health", "Hlth", aliases=("physical", "hp", "body")),
        "sanity": TrackSpec("Sanity", "San", aliases=("mental", "mind")),
        "grace": TrackSpec("Grace", "Grace", aliases=("social",)),
    }
    fields = (*sheet.FIELDS, *table_fields(*ARENAS))
    item_kinds = (sheet.WEAPON, sheet.ARMOUR, ABILITY)
    house_rules = sheet.HOUSE_RULES
    defences = ("dodge", "resist")
    combat = TwoSelvesCombat()
    display = TwoSelvesDisplay()
    tactics = TwoSelvesTactics(combat)
    commands = commands.COMMANDS
    emptied_word = "Setback"
    falls_when_emptied = False
    spent_label = "Dreamstuff"

    def maxima(self, ruleset: Ruleset, who: Sheet) -> dict[str, int]:
        if not sheet.dreams_apart(ruleset, who):
            return sheet.maxima(who, sheet.in_dream(ruleset))
        waking, dream = sheet.maxima(who, dreaming=False), sheet.maxima(who, dreaming=True)
        return waking | {DREAM + key: most for key, most in dream.items()}

    def track_key(self, ruleset: Ruleset, who: Sheet, name: str) -> str:
        return sheet.track_keys(ruleset, who)[name]

    def is_down(self, who: Sheet) -> bool:
        return "out" in who.stats

    def is_immune(self, who: Combatant, track: str) -> bool:
        return sheet.is_immune(who, track)

    def is_beaten(self, fight: Fight, who: Combatant) -> bool:
        if who.down:
            return True
        for track in who.tracks.values():
            if track.lost >= track.max:
                # With two selves' tracks, the empty one may be the other self's.
                return len(who.tracks) == len(ARENAS) or bool(sheet.setbacks(fight, who))
        return False

    def emptied(self, fight: Fight, ask: Ask, who: Combatant, track: str, again: bool) -> None:
        if who.side == "foe":
            ask.suggest("out", f"take {who.name} out", who)
        if again:
            rolls.warn_of_consequence(ask, who, f"more damage with no {track} left")
        else:
            fight.change(who, falls=who.falls + 1)
            ask.say("{} pips off every roll until {} recovers", fight.house_rule("setback"), track)
            ask.note("{} suffers a Setback", who, tone="bad", public=True)

    def review(self, who: Sheet) -> Review:
        return sheet.review(who)

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        if fight.house_rule("initiative") == "manual":
            return None
        return with_known_side(
            fight.ruleset, who, lambda roller: rolls.initiative(self.initiative_modifier(fight, roller))
        )

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return rolls.pool_pips(fight, who, "wits")


GAME = TwoSelves()
