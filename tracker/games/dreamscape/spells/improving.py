"""Spells improve with use."""

from collections.abc import Sequence
from math import ceil

from tracker.games.dreamscape.sheet import POOL_PREFIX, SPELL, STATS
from tracker.games.dreamscape.spells import changes
from tracker.model.combatant import Combatant
from tracker.model.dice import parse_dice
from tracker.model.fields import Edit
from tracker.model.sheet import Item
from tracker.model.text import listing, plural
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight

WELL_USED = 5
"""After this many castings, the end of a fight suggests improving a spell."""


def _castings(spell: Item) -> int:
    return spell.stats.get("castings", 0)


def _stronger(spell: Item) -> list[Edit]:
    """One more die of damage or healing; failing that, a tag that does more or lasts longer."""
    edits = []
    for key in ("damage", "heal"):
        if key in spell.traits:
            dice = parse_dice(spell.traits[key], STATS).dice
            edits.append(Edit(key, f"+1d{abs(dice[0])}" if dice else "+2"))
    if edits:
        return edits
    for key, amount in spell.stats.items():
        if key.startswith("tag.") and key.removeprefix("tag.") in ("bonus", "offset", *STATS):
            return [Edit(key, "-1" if amount < 0 else "1", "+=")]
    return [Edit("rounds", "1", "+=")] if "rounds" in spell.stats else []


def _improvement(spell: Item, given: Sequence[Edit] = ()) -> list[Edit]:
    """What the GM gives takes the place of what is suggested."""
    dearer = {"level": 1, "complexity": 1, "cost": ceil(spell.stats["cost"] / 4)}
    suggested = [*(Edit(key, str(by), "+=") for key, by in dearer.items()), *_stronger(spell)]
    keys = {edit.key for edit in given}
    return [*(edit for edit in suggested if edit.key not in keys), *given]


def _chosen(args: Args) -> Item:
    who = args.creature()
    return args.item("spell", who, who.owned(SPELL.name), "spell")


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    who, spell = args.creature(), _chosen(args)
    better = changes.changed(fight.game, spell, _improvement(spell, args.edits))
    ask.say("{}", " · ".join(changes.differences(fight.game, spell, better)))
    fight.set_item(who, changes.changed(fight.game, better, [Edit("castings", "")]))
    ask.note("{}'s {} improves", who, spell.name, tone="good", public=who.side == "pc")


def _picks(args: Args) -> list[Pick]:
    most_used = sorted(args.creature().owned(SPELL.name), key=_castings, reverse=True)
    return [Pick(spell.name, f"cast {plural(_castings(spell), 'time')}") for spell in most_used]


def _proposal(args: Args) -> str:
    game, spell = args.fight.game, _chosen(args)
    words = changes.differences(game, spell, changes.changed(game, spell, _improvement(spell)))
    return f"Enter takes {', '.join(words)}. Or type other figures, such as damage=+2."


def _well_used(who: Combatant) -> str:
    used = [spell for spell in who.owned(SPELL.name) if _castings(spell) >= WELL_USED]
    return listing((f"{spell.name} has been cast {_castings(spell)} times" for spell in used), "and")


_WHO = Param("who", "one", prompt="Whose spell improves?")
_SPELL = Param("spell", prompt="Which spell?", choices=_picks, menu="if-several")

IMPROVE = Command(
    "improve",
    "Take a spell up a level",
    improve,
    params=(_WHO, _SPELL),
    prompted=(_WHO, _SPELL, Param("figures", "text", optional=True, prompt=_proposal)),
    fields=SPELL.fields,
    pool_prefix=POOL_PREFIX,
    key="V",
    group="Sheets",
    suggests=_well_used,
)
