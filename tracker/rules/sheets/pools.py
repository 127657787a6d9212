"""The pools on a sheet, such as luck and xp, and the xp that a fight is worth."""

from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.model.sheet import Sheet
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.sheet import key_meant, pool_fields
from tracker.rules.sheets.table_fields import XP


def pools_on(game: Rules, sheet: Sheet) -> list[Field]:
    """Those that it has, the game's and the GM's own."""
    described = (*game.fields, *pool_fields(game, sheet))
    held = [field for field in described if field.is_pool and field.key in sheet.stats]
    return [XP if field.key == key_meant(game, sheet, XP.key) else field for field in held]


def xp_worth(fight: Fight, who: Combatant) -> int:
    return who.stats.get(key_meant(fight.game, who.sheet, XP.key), 0)


def foes_worth_xp(fight: Fight) -> list[Combatant]:
    """The beaten whose xp has not been shared out. What a spell summoned is worth nothing."""
    scene = fight.scene
    return [
        who
        for who in fight.combatants.values()
        if who.side == "foe"
        and xp_worth(fight, who)
        and not (who.is_summoned or who.origin or who.id in scene.xp_shared)
        and (who.id in scene.fallen or fight.game.is_beaten(fight, who))
    ]


def xp_on_offer(fight: Fight) -> int:
    return fight.scene.xp_off_record + sum(xp_worth(fight, who) for who in foes_worth_xp(fight))
