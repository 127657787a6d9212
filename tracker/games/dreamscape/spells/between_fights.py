"""`cast`, made to work between fights too. With no turns to wait for, a spell is paid for at once."""

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import SPELL
from tracker.games.dreamscape.spells import budgets, starting
from tracker.games.dreamscape.spells.casting import Caster
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import with_stats
from tracker.model.text import listing, matches
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, Param
from tracker.rules.fight import Fight
from tracker.rules.tracks import set_now


def _casters(fight: Fight) -> list[Combatant]:
    return [who for who in fight.roster if who.owned(SPELL.name)]


def _settle_caster(args: Args) -> None:
    """It is nobody's turn, so the caster is the one who knows the spell."""
    if "invest" in args.values:
        raise Refusal("Between fights a spell is paid for in full, so leave out invest=.")
    if "by" in args.values:
        return
    word = args.text("spell")
    able = [who for who in _casters(args.fight) if matches(word, [s.name for s in who.owned(SPELL.name)])]
    if len(able) != 1:
        knowing = f"{listing((who.name for who in able), 'and')} each know" if able else "Nobody knows"
        raise Refusal(f"{knowing} {word}; say who casts it with by=.")
    args.values["by"] = f"@{able[0].label}"


def _settle(args: Args) -> None:
    if args.fight.scene.between_fights:
        _settle_caster(args)
    starting.settle_targets(args)


def _cast_at_once(fight: Fight, args: Args, ask: Ask) -> None:
    caster, known = Caster(args, ask, args.able_actor(ask)), starting.spell_meant(args)
    if "sustained" in known.stats or "summons" in known.traits:
        raise Refusal(f"{known.name} lasts only for one fight, so cast it there.")
    who, cost, mp = caster.who, known.stats["cost"], caster.who.tracks["mp"].now
    if cost > mp:
        ask.limit(f"{who.name} has {mp} MP, and {known.name} costs {cost}")
    caster.has_just_aimed = True
    spell = starting.with_shares(args, caster.start(known, args.creatures()))
    if cost:
        set_now(fight, caster.who, "mp", max(0, mp - cost))
        ask.say("MP {} → {}", mp, max(0, mp - cost))
        ask.note("{} puts {} into {}", who, cost, spell.name, tone="mana")
    caster.progress(with_stats(spell, invested=cost))


def _cast(fight: Fight, args: Args, ask: Ask) -> None:
    (_cast_at_once if fight.scene.between_fights else starting.cast)(fight, args, ask)


def _cannot_cast(args: Args) -> str | None:
    if not args.fight.scene.between_fights:
        return starting.cannot_cast(args)
    return None if args.edits or _casters(args.fight) else "Nobody in the party knows a spell."


_CASTER: Param = replace(
    BY, prompt="Who casts?", wanted=lambda args: args.fight.scene.between_fights, suits=budgets.uses_mana
)
CAST = replace(
    starting.CAST,
    run=_cast,
    settle=_settle,
    options=tuple(_CASTER if option is BY else option for option in starting.CAST.options),
    prompted=(_CASTER, *starting.CAST.prompted),
    unavailable=_cannot_cast,
    between_fights=True,
)
