"""Attacks: by one, or by a whole mob."""

from collections.abc import Sequence

from tracker import games
from tracker.language.verbs.turn_order import not_over
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing, plural, split_number
from tracker.rules.ask import Ask, Lenient
from tracker.rules.combat.aiming import ask_for_target, standing_enemies
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.targets import refuse_repeats, word_by_word, worth_striking
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BY, EDGES, STRIKE_OPTIONS, Command, Param, Pick
from tracker.rules.commands.likelihood import NEVER, of_an_attack
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.turn_loop import can_act


def _blows(args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
    fight = args.fight
    return games.of(fight).combat.blows(args, ask, fight.latest(attacker), fight.latest(target))


def _as_named(args: Args, targets: list[Combatant]) -> list[Combatant]:
    """In the order that they were typed, and not the order of turns."""
    (first, *_) = args.people("first", args.text("who").split(",")[0])
    return sorted(targets, key=lambda who: who.id != first.id)


def _dealt_out(args: Args, targets: list[Combatant], blows: int) -> list[Combatant]:
    """One blow for each name as it was typed, so a name may come twice. The last takes any that are left."""
    named = [who for each in word_by_word(args) for who in each]
    by_id = {who.id: who for who in targets}
    each = [by_id[who.id] for who in named if who.id in by_id]
    each += [who for who in targets if who not in each]
    if len(each) > blows:
        raise Refusal(f"That is {blows} attacks, so name {blows} targets at most, or one weapon with with=.")
    return each + each[-1:] * (blows - len(each))


def _shares(args: Args, targets: list[Combatant], weapons: list[str]) -> list[list[Combatant]]:
    """Whom each blow is for. With as many targets as blows each has its own, and otherwise all of them."""
    deals_them_out = games.of(args.fight).combat.deals_blows_out
    if deals_them_out and len(weapons) == 1 and "," in args.text("who"):
        refuse_repeats(args, weapons[0])
    if len(weapons) > 1 and len(targets) > 1:
        if deals_them_out:
            return [[who] for who in _dealt_out(args, targets, len(weapons))]
        if len(weapons) == len(targets):
            return [[who] for who in _as_named(args, targets)]
    return [targets] * len(weapons)


def _left_to_strike(
    fight: Fight, ask: Ask, attacker: Combatant, targets: list[Combatant], weapon: str
) -> list[Combatant]:
    """For a second blow: those whom the first has not felled, or else whoever the GM says."""
    left = [fight.latest(who) for who in targets if who.down or not fight.latest(who).down]
    if left or not targets or not standing_enemies(fight, attacker):
        return left
    other = ask_for_target(fight, ask, attacker, weapon, f"{targets[0].name} is down")
    return [other] if other else []


def _strike(fight: Fight, args: Args, ask: Ask, attacker: Combatant, targets: list[Combatant]) -> None:
    for target in targets:
        if target.id == attacker.id or target.away:
            ask.limit(f"{target.name} {'has fled' if target.away else 'would be attacking themselves'}")
    planned = {target.id: _blows(args, ask, attacker, target) for target in targets}
    weapons = [blow.weapon for blow in planned[targets[0].id]]
    instead: dict[int, list[Combatant]] = {}  # Whom the GM has turned to, for each target who has fallen.
    for index, (weapon, struck) in enumerate(zip(weapons, _shares(args, targets, weapons), strict=True)):
        if index and fight.latest(attacker).down and not attacker.down:
            break
        if index:
            meant = struck[0].id
            struck = _left_to_strike(fight, ask, attacker, instead.get(meant, struck), weapon)
            planned = {target.id: _blows(args, Lenient(), attacker, target) for target in struck}
            instead[meant] = struck
        if struck:
            blows = [(target, planned[target.id][index]) for target in struck]
            games.of(fight).combat.strike(fight, ask, attacker, blows)


def attack(fight: Fight, args: Args, ask: Ask) -> None:
    if len(attackers := args.creatures("by")) > 1:
        _attack_together(fight, args, ask, attackers, "spread" in args.flags)
        return
    attacker, targets = args.able_actor(ask), args.creatures()
    if len(targets) > 1:
        targets = worth_striking(args, [who for who in targets if who.id != attacker.id])
    _strike(fight, args, ask, attacker, targets)


def are_of_a_kind(one: Combatant, other: Combatant) -> bool:
    is_alike = one.side == other.side and split_number(one.name)[0] == split_number(other.name)[0]
    return is_alike and one.id != other.id


def _mob_of(fight: Fight, leader: Combatant) -> list[Combatant]:
    """The leader, and the others of their kind who have yet to act this round."""
    waiting = [who for who in fight.roster[fight.scene.next_index() :] if who.id not in fight.scene.acted]
    return [leader, *(who for who in waiting if are_of_a_kind(leader, who))]


def mob(fight: Fight, args: Args, ask: Ask) -> None:
    alike = _mob_of(fight, args.actor)
    attackers = args.people("mob", ",".join(f"@{who.label}" for who in alike))
    _attack_together(fight, args, ask, attackers, spread=True)


def _dealt_to(args: Args, attacker: Combatant, standing: list[Combatant], count: int) -> Combatant:
    """The next in turn. When the action is run again, it is whoever it was, if they still stand."""
    in_turn = standing[count % len(standing)]
    (first,) = args.people(f"target of {attacker.id}", f"@{in_turn.label}")
    return first if first in standing else in_turn


def _attack_together(fight: Fight, args: Args, ask: Ask, attackers: list[Combatant], spread: bool) -> None:
    """Each attacks in turn. Those who are left with nobody to attack keep their turns."""
    scene, targets = fight.scene, args.creatures()
    ids = {who.id for who in attackers}
    acted: list[Combatant] = []
    for named in attackers:
        attacker = fight.latest(named)
        standing = [who for who in map(fight.latest, targets) if not (who.down or who.away or who.id in ids)]
        if standing and can_act(attacker, max(1, scene.round)) and not any(tag.skip for tag in attacker.tags):
            args.speak_of(attacker)
            _strike(
                fight,
                args,
                ask,
                attacker,
                [_dealt_to(args, attacker, standing, len(acted))] if spread else standing,
            )
            acted.append(attacker)
    if not acted:
        raise Refusal("None of them can attack, or there is nobody standing for them to attack.")
    scene.acted += tuple(who.id for who in acted if scene.round and scene.is_to_come(who.id))
    losses = {who.name: fight.latest(who).taken - who.taken for who in targets}
    hurt = ", ".join(f"{name} {lost}" for name, lost in losses.items() if lost)
    if spared := [
        who.name for who in attackers if who.id not in {each.id for each in acted} and not who.down
    ]:
        ask.say("{} did not attack", listing(spared, "and"))
    ask.note(
        "{}, {} damage{}",
        plural(len(acted), "attack"),
        sum(losses.values()),
        hurt and f": {hurt}",
        tone="total",
    )
    ask.lead()


def _can_attack(args: Args) -> str | None:
    if reason := not_over(args):
        return reason
    if len(args.many("by")) < 2:
        _ = args.actor  # It refuses, with the reason, if no creature has the turn.
    return None


def _of_a_mob(fight: Fight, who: Combatant) -> int:
    return of_an_attack(fight, who) if fight.current and len(_mob_of(fight, fight.current)) > 1 else NEVER


def _preview(args: Args, target: Combatant) -> Sequence[Blow]:
    return games.of(args.fight).combat.blows(args, Lenient(), args.actor, target)


def _track_harmed(args: Args) -> str:
    """It does not depend on the target, so the attacker stands in for one."""
    fight, who = args.fight, args.actor
    combat = games.of(fight).combat
    usual = combat.attack_variants(fight, who)[0]
    return combat.would_strike(fight, who, usual, who)[0].track


def commands(game: Game) -> tuple[Command, ...]:
    def weapons(args: Args) -> list[Pick]:
        return [Pick(way.weapon) for way in game.combat.attack_variants(args.fight, args.actor) if way.weapon]

    whom = Param("who", "who", prompt="Whom?", hostile=lambda _: True, harms=_track_harmed)
    shared = [option for option in STRIKE_OPTIONS if option is not BY]
    options = (Param("with", choices=weapons), Param("by", "who"), *shared, *game.combat.attack_options)
    return tuple(
        Command(
            name,
            help,
            run,
            params=(whom,),
            options=options,
            flags=(*game.combat.attack_flags, *flags, *EDGES),
            unkeyed=("bonus",),
            key=key,
            unavailable=_can_attack,
            uses_turn=True,
            likely=of_an_attack if name == "attack" else _of_a_mob,
            repeatable=True,
            variants=lambda args: game.combat.attack_variants(args.fight, args.actor),
            swaps=game.combat.attack_swaps,
            preview=_preview,
            on_phones="Attack" if name == "attack" else "",
            leads_on_phones=True,
            in_words=("attack {who}", "with {way}"),
            needs_fight=True,
        )
        for name, help, run, key, flags in (
            ("attack", "Attack one target or several", attack, "a", ("spread",)),
            ("mob", "Attack with all of this kind who have yet to act", mob, "X", ()),
        )
    )
