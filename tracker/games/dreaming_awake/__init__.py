"""Dreaming Awake: quick values plus a die, parry or dodge, soak, and Shiny."""

from tracker.games.dreaming_awake import commands, hands, sheet
from tracker.games.dreaming_awake.combat import DreamingAwakeCombat
from tracker.games.dreaming_awake.display import DreamingAwakeDisplay
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.rules.ask import Ask
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Review, TrackSpec
from tracker.rules.contract.tactics import Tactics
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.table_fields import TABLE_FIELDS


class DreamingAwake(Game):
    key = "dreaming-awake"
    title = "Dreaming Awake"
    tracks = {
        "physical": TrackSpec("Physical", "Phys", aliases=("health", "hp", "body")),
        "mental": TrackSpec("Mental", "Mental", aliases=("mind", "sanity")),
    }
    fields = (*sheet.FIELDS, *TABLE_FIELDS)
    item_kinds = (sheet.WEAPON, sheet.ARMOUR, sheet.SKILL)
    house_rules = sheet.HOUSE_RULES
    defences = ("parry", "dodge", "none")
    combat = DreamingAwakeCombat()
    display = DreamingAwakeDisplay()
    tactics = Tactics(combat)
    commands = commands.COMMANDS

    def maxima(self, ruleset: Ruleset, who: Sheet) -> dict[str, int]:
        return {
            "physical": who.stats["toughness"],
            "mental": 10 * max(who.stats[key] for key in sheet.MENTAL),
        }

    def is_down(self, who: Sheet) -> bool:
        return not (who.tracks["physical"].now and who.tracks["mental"].now)

    def equip(self, ask: Ask, who: Sheet, item: Item, old: Item | None, typed: set[str]) -> Sheet:
        return hands.equip(ask, who, item, old, typed)

    def hand_over(self, ask: Ask, giver: Sheet, taker: Sheet, item: Item) -> tuple[Sheet, Sheet]:
        return hands.hand_over(ask, giver, taker, item)

    def tidy(self, who: Sheet) -> Sheet:
        for kind, most in (("weapon", 2), ("armour", 1)):
            in_use = [item.name for item in sheet.usable(who, kind)]
            if len(in_use) > most:
                who = hands.holding(who, kind, in_use[-most:])
        return who

    def review(self, who: Sheet) -> Review:
        return sheet.review(who)

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        if fight.house_rule("initiative") == "manual":
            return None
        return make_roll("initiative", (6,), sheet.attribute(who, "agility"))

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return who.stats["agility"]


GAME = DreamingAwake()
