"""The commands for casting, and for interfering with it."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.games.dreamscape import magic
from tracker.games.dreamscape.attack import attack_with
from tracker.games.dreamscape.magic import ACTIVE
from tracker.games.dreamscape.sheet import SPELL, spell_summary
from tracker.model.combatant import Combatant, Item, Source, Target
from tracker.model.errors import Refusal
from tracker.model.fields import Edit
from tracker.model.text import matches
from tracker.rules.ask import Ask
from tracker.rules.bosses import summons, uses
from tracker.rules.combat.aiming import share
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import edit_item, owned_item


def _aimer(args: Args, ask: Ask, caster: Combatant) -> magic.Aimer:
    return lambda target, spell: attack_with(args, ask, caster, target, spell)


def _with_shares(args: Args, spell: Item) -> Item:
    """The spell, remembering who is to take half or double when it ignites."""
    return replace(spell, targets=tuple(Target(each.who, share(args, each.who)) for each in spell.targets))


def _active(args: Args, who: Combatant) -> Item:
    active, known = who.owned(ACTIVE), [spell.name for spell in who.owned("spell")]
    word = args.text("spell")
    if not matches(word, [spell.name for spell in active]) and (found := matches(word, known)):
        raise Refusal(f"{who.name} has not started {known[found[0]]}; cast it first.")
    return args.item("spell", who, active, "active spell")


def _unfinished(args: Args, who: Combatant) -> Item:
    spell = _active(args, who)
    if "lit" in spell.stats:
        raise Refusal(f"{spell.name} has already ignited; drop or disrupt ends it.")
    return spell


def _pay(fight: Fight, args: Args, ask: Ask, who: Combatant, spell: Item, name: str) -> None:
    if fight.scene.turn == who.id and not fight.scene.interrupted and "allowance" not in who.stats:
        magic.roll_allowance(fight, ask, who)  # They learned a spell, or regained mana, during this turn.
    wish = None if args.text(name, "all").lower() == "all" else args.number(name, low=0)
    if wish is None and name == "invest" and not magic.allowance(fight, fight.latest(who)):
        return
    if wish != 0 or name != "invest":
        magic.invest(fight, ask, who, spell, wish, _aimer(args, ask, who))


def _summoned(args: Args, spell: Item) -> Combatant | None:
    name = spell.traits.get("summons")
    if not name:
        return None
    entry = args.entry("summons", lambda: args.library.get("foe", name))
    if entry is None or entry.sheet is None or entry.sheet.side == "pc":
        raise Refusal(f"{spell.name} summons {name}, and the library has no such foe.")
    return entry.sheet


def _summon_if_lit(fight: Fight, args: Args, ask: Ask, who: Combatant, was: Item) -> None:
    spell = owned_item(fight.latest(who), ACTIVE, was.name)
    if spell and "lit" in spell.stats and "lit" not in was.stats and (sheet := _summoned(args, spell)):
        summons.summon(fight, ask, who, Source(who.id, spell.name), sheet)


def cast(fight: Fight, args: Args, ask: Ask) -> None:
    who, everyone = args.able_actor(ask), args.creatures()
    known = args.item("spell", who, who.owned("spell"), "spell")
    spell = next((active for active in who.owned(ACTIVE) if active.name == known.name), None)
    if spell is None:
        _summoned(args, known)
        uses.spend(fight, ask, who, "spell", known.name)
        spell = magic.cast(fight, ask, fight.latest(who), known, everyone)
    elif "lit" in spell.stats:
        raise Refusal(f"{who.name} is already sustaining {spell.name}; drop it first.")
    elif not everyone:
        raise Refusal(f"{spell.name} is already under way; invest in it, or name a new target.")
    else:
        spell = magic.aimed(spell, everyone)
        ask.note(
            "{} aims {} at {}", who, spell.name, ", ".join(target.name for target in everyone), tone="mana"
        )
    spell = _with_shares(args, spell)
    fight.set_item(who, spell)
    if not magic.needed(spell):
        magic.progress(fight, ask, who, spell, _aimer(args, ask, who))
    elif "invest" in args.values:
        _pay(fight, args, ask, who, spell, "invest")
    _summon_if_lit(fight, args, ask, who, spell)


def invest(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.able_actor(ask)
    spell = _unfinished(args, who)
    if "at" in args.values:
        spell = magic.aimed(spell, args.creatures("at"))
    if args.values.keys() & {"at", "half", "double"}:
        spell = _with_shares(args, spell)
    _pay(fight, args, ask, who, spell, "amount")
    _summon_if_lit(fight, args, ask, who, spell)


def mod(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.able_actor(ask)
    spell = _active(args, who)
    if not args.edits:
        raise Refusal("Say what changes, as in complexity=+1 cost=+2 or effect=wider.")
    changed = edit_item(fight.game.kinds[SPELL.name], spell, [_relative(spell, edit) for edit in args.edits])
    magic.modify(fight, ask, who, spell, changed, _aimer(args, ask, who))
    _summon_if_lit(fight, args, ask, who, spell)


def _relative(spell: Item, edit: Edit) -> Edit:
    """In a mod, a value that starts with a sign is a change to the present one."""
    if edit.operator != "=" or not edit.value.startswith(("+", "-")):
        return edit
    if edit.key in ("damage", "heal"):
        return Edit(edit.key, spell.traits.get(edit.key, "0") + edit.value)
    return Edit(edit.key, edit.value, "+=") if edit.key in ("complexity", "cost", "level") else edit


def drop(fight: Fight, args: Args, ask: Ask) -> None:
    magic.end_spell(fight, ask, args.actor, _active(args, args.actor), "dropped")


def drain(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    magic.drain(fight, ask, who, _unfinished(args, who), args.number("amount", low=1))


def disrupt(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    magic.end_spell(fight, ask, who, _active(args, who), "disrupted")


def _known_spells(args: Args) -> list[Pick]:
    return [Pick(spell.name, spell_summary(spell)) for spell in args.actor.owned("spell")]


def _spell_picks(spells: list[Item]) -> list[Pick]:
    return [Pick(spell.name, f"{spell.stats['invested']}/{spell.stats['cost']}") for spell in spells]


def _being_built(who: Combatant) -> list[Item]:
    return [spell for spell in who.owned(ACTIVE) if "lit" not in spell.stats]


def needs(things: Callable[[Combatant], list[Item]], lack: str) -> Callable[[Args], str | None]:
    return lambda args: None if things(args.actor) else f"{args.actor.name} {lack}."


def _chosen(args: Args) -> Item:
    return args.item("spell", args.actor, args.actor.owned("spell"), "spell")


def _has_target(args: Args) -> bool:
    return any(key in _chosen(args).traits for key in ("damage", "heal", "tag"))


def _needs_new_target(args: Args) -> bool:
    spell = _active(args, args.actor)
    return "damage" in spell.traits and all(who.down or who.away for who in magic.targets(args.fight, spell))


def _preview(args: Args, target: Combatant) -> list[Blow]:
    spell = _chosen(args)
    return [attack_with(args, Ask(), args.actor, target, spell)] if "damage" in spell.traits else []


def _mana_prompt(args: Args) -> str:
    left = magic.allowance(args.fight, args.actor) or 0
    return f"How much of the {left} mana left this turn?"


def _hostile(args: Args) -> bool:
    spell = _chosen(args)
    harms = spell.stats.get("tag.bonus", 0) < 0 or "tag.skip" in spell.stats or "tag.damage" in spell.traits
    return harms or "damage" in spell.traits or spell.traits.get("aim", "auto") != "auto"


_OWN_SPELL = Param(
    "spell",
    prompt="Which spell?",
    choices=lambda args: _spell_picks(args.actor.owned(ACTIVE)),
    menu="if-several",
)
_CASTER = Param("who", "one", prompt="Whose spell?")
_THEIR_SPELL = Param(
    "spell",
    prompt="Which spell?",
    choices=lambda args: _spell_picks(args.one().owned(ACTIVE)),
    menu="if-several",
)
_HAS_ACTIVE = needs(lambda who: who.owned(ACTIVE), "has no active spell; cast one first")

COMMANDS = (
    Command(
        "cast",
        "Start a spell, or aim one again",
        cast,
        params=(
            Param("spell", prompt="Which spell?", choices=_known_spells, menu="always"),
            Param("who", "who", optional=True, prompt="At whom?", wanted=_has_target, hostile=_hostile),
        ),
        options=(Param("invest", "number", prompt=_mana_prompt, blank="all"), *STRIKE_OPTIONS),
        key="c",
        group="Magic",
        unavailable=needs(
            lambda who: who.owned("spell"), "knows no spells; add one with spell, or in the editor"
        ),
        repeatable=True,
        preview=_preview,
    ),
    Command(
        "invest",
        "Put mana into a spell",
        invest,
        params=(
            Param(
                "spell",
                prompt="Into which spell?",
                choices=lambda args: _spell_picks(_being_built(args.actor)),
                menu="if-several",
            ),
            Param("amount", optional=True, prompt=_mana_prompt, blank="all"),
        ),
        options=(
            Param("at", "who", prompt="At whom now?", wanted=_needs_new_target, hostile=lambda _: True),
            *STRIKE_OPTIONS,
        ),
        key="i",
        group="Magic",
        unavailable=needs(_being_built, "has no spell under way; cast one first"),
        preview=_preview,
    ),
    Command(
        "mod",
        "Modify an active spell",
        mod,
        params=(_OWN_SPELL,),
        options=STRIKE_OPTIONS,
        fields=SPELL.fields,
        rest="What changes? For example complexity=+1 cost=+2 damage=+1d6",
        key="m",
        group="Magic",
        unavailable=_HAS_ACTIVE,
    ),
    Command(
        "drop",
        "Give up an active spell",
        drop,
        params=(Param("spell", prompt="Drop which spell?", choices=_OWN_SPELL.choices, menu="always"),),
        options=(BY,),
        key="C",
        group="Magic",
        unavailable=_HAS_ACTIVE,
    ),
    Command(
        "drain",
        "Take mana out of another's spell",
        drain,
        params=(_CASTER, _THEIR_SPELL, Param("amount", "number", prompt="How much mana?")),
        group="Magic",
    ),
    Command("disrupt", "End another's spell", disrupt, params=(_CASTER, _THEIR_SPELL), group="Magic"),
)
