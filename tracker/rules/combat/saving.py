"""A blow that nobody rolls to hit with. Its target makes a check, and suffers on failing."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.model.sheet import Item, Tag
from tracker.rules.ask import Ask, Lenient, Option
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.combat.check import Check
from tracker.rules.combat.kinds import Damage, damage_of, is_magical, resistances
from tracker.rules.commands.args import Args
from tracker.rules.sheets.saves import USUAL_TARGET, calls_for_a_save, save_damage, save_target

SAVED, HALVED, FAILED = 0, 1, 2
NO_CHOICE = (Option(NO_DEFENCE, "n"),)

MakeCheck = Callable[[Args, Ask, Combatant, Combatant | None], Check]


def item_fields(stats: Sequence[str], has_dice: bool) -> tuple[Field, ...]:
    """An item whose damage is not dice gives some for this."""
    stat = fields.choice("save", "Saved against with", stats, hint="in place of a roll to hit")
    figures = (
        fields.number("save.target", "Save's target", hint=f"empty: {USUAL_TARGET}"),
        *(() if has_dice else [fields.damage("save.damage", "Damage on failing")]),
        fields.flag("save.half", "Half on a pass"),
    )
    described = (stat, *(replace(field, needs=stat.key) for field in figures))
    return tuple(replace(field, section="Save", is_rare=True) for field in described)


class Save(Blow, frozen=True, kw_only=True):
    stages = ("attack", "save", "damage")
    check: Check
    halves_on_a_pass: bool

    def roll_attack(self, ask: Ask) -> int:
        return 0

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        return self.degree_if(self.check.succeeds(ask))

    def degree_if(self, passes: bool) -> int:
        if not passes:
            return FAILED
        return HALVED if self.halves_on_a_pass and not self.harmless else SAVED

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        if degree == FAILED:
            return power
        ask.say("· half = {}", power // 2)
        return power // 2

    def hits(self, degree: int) -> bool:
        return degree == FAILED

    def tag_at(self, degree: int) -> Tag | None:
        return self.tag if degree == FAILED else None

    def headline(self, degree: int) -> str:
        return "{1} fails to save against {0}'s {2}" if degree == FAILED else "{1} saves against {0}'s {2}"


def saved_against(
    check: Check, who: Combatant, track: str, dealt: Damage | None, has_half: bool, magical: bool = False
) -> Save:
    return Save(
        weapon="",
        track=track,
        defences=NO_CHOICE,
        defence=NO_DEFENCE,
        check=check,
        dealt=dealt,
        harmless=dealt is None,
        resistances=resistances(who.sheet, dealt.kinds, magical) if dealt else (),
        halves_on_a_pass=has_half,
    )


def as_its_item_says(args: Args, item: Item, target: Combatant, blow: Blow, make_check: MakeCheck) -> Blow:
    """The game's own blow, unless the item calls for a save. What is given for the defence goes to that."""
    if not calls_for_a_save(item):
        return blow
    saving = Args(args.fight)
    saving.values = {"stat": item.traits["save"], "target": str(save_target(item))}
    saving.values["bonus"] = str(args.number("defend.bonus"))
    saving.flags = {flag for flag in ("advantage", "disadvantage") if args.flag(f"defend.{flag}")}
    args.read -= {
        "bonus",
        "advantage",
        "disadvantage",
        "defend",
    }  # So that the GM is told if they were given.
    check = make_check(saving, Lenient(), target, None)
    check = replace(
        check, roll=replace(check.roll, step=check.roll.step.replace("check", "save"), defends=True)
    )
    dealt = blow.dealt if "damage" in item.traits else None
    if dice := save_damage(item):
        dealt = damage_of(dice)
    save = saved_against(check, target, blow.track, dealt, "save.half" in item.stats, is_magical(item))
    shared = ("weapon", "offsets", "halves", "scale", "tag", "ammo", "turns", "damage_bonus")
    return replace(save, **{key: getattr(blow, key) for key in shared})
