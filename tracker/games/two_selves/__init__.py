"""Two Selves: pools of d6 in three arenas, a waking and a dream self, and Setbacks in place of falling."""

from typing import Any

from tracker.games.two_selves import commands, rolls, sheet
from tracker.games.two_selves.sheet import ARENAS, DREAM, QUALITIES, SKILLS
from tracker.model.combatant import Combatant
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import target_number
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Variant, fixed
from tracker.rules.contract.game import Game, Review, Row, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll

_SKILL_OPTIONS = tuple(Param(key, choices=fixed(*SKILLS, "none")) for key in ("skill", "defend.skill"))


class TwoSelves(Game):
    key = "two-selves"
    title = "Two Selves"
    tracks = {
        "health": TrackSpec("Health", "Hlth"),
        "sanity": TrackSpec("Sanity", "San"),
        "grace": TrackSpec("Grace", "Grace"),
    }
    fields = sheet.FIELDS
    item_kinds = (sheet.WEAPON, sheet.ARMOUR)
    house_rules = sheet.HOUSE_RULES
    defences = ("dodge", "resist")
    check_stats = (*QUALITIES, *ARENAS)
    commands = commands.COMMANDS
    attack_options = (
        Param("arena", choices=fixed(*ARENAS)),
        *(Param(key, choices=fixed(*QUALITIES)) for key in ("quality", "defend.quality")),
        *_SKILL_OPTIONS,
    )
    check_options = _SKILL_OPTIONS
    emptied_word = "Setback"
    falls_when_emptied = False
    spent_label = "Dreamstuff"
    reference = (
        "Roll: attribute + quality pips, 3 to a d6, plus a skill. Beat the target.",
        "Attack: against dodge or resist; half the difference comes off that track.",
        "An empty track is a Setback: a die less a roll. Only you take them out.",
    )

    def maxima(self, fight: Fight, who: Combatant) -> dict[str, int]:
        if not sheet.dreams_apart(fight, who):
            return sheet.maxima(who, sheet.in_dream(fight))
        return sheet.maxima(who, False) | {DREAM + key: most for key, most in sheet.maxima(who, True).items()}

    def track_key(self, fight: Fight, who: Combatant, name: str) -> str:
        return sheet.track_keys(fight, who)[name]

    def is_down(self, who: Combatant) -> bool:
        return "out" in who.stats

    def is_beaten(self, fight: Fight, who: Combatant) -> bool:
        if who.down:
            return True
        for track in who.tracks.values():
            if track.lost >= track.max:
                # With two selves' tracks, the empty one may be the other self's.
                return len(who.tracks) == len(ARENAS) or bool(sheet.setbacks(fight, who))
        return False

    def emptied(self, fight: Fight, ask: Ask, who: Combatant, track: str, again: bool) -> None:
        if again:
            rolls.warn_of_consequence(ask, who, f"more damage with no {track} left")
        else:
            fight.change(who, falls=who.falls + 1)
            ask.say("{} pips off every roll until {} recovers", fight.rule("setback"), track)
            ask.note("{} suffers a Setback", who, tone="bad", public=True)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        if not sheet.has_dream_self(who):
            return ""
        return "Dream Self" if sheet.in_dream(fight) else "Waking Self"

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        dreaming = sheet.in_dream(fight)
        rows = []
        for name, arena in ARENAS.items():
            qualities = [f"{q[:3].title()} {n}" for q in arena[:3] if (n := sheet.pips(who, q, dreaming))]
            rows.append(
                Row(name.title(), " ".join([sheet.show_pips(sheet.pips(who, name, dreaming)), *qualities]))
            )
        return rows

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = []
        if empty := sheet.setbacks(fight, who):
            rows.append(
                Row("Setback", f"−{int(fight.rule('setback')) * len(empty)} pips on rolls", tone="bad")
            )
        if who.stats["dreamstuff"]:
            rows.append(Row("Dreamstuff", str(who.stats["dreamstuff"]), tone="mana"))
        for item in who.owned("weapon"):
            rows.append(
                Row(item.name, f"{item.stats['damage']:+} {item.traits.get('skill', rolls.arena_of(item))}")
            )
        rows += [Row(item.name, f"offset {item.stats['offset']}") for item in who.owned("armour")]
        if "consequences" in who.traits:
            rows.append(Row("Suffers", who.traits["consequences"], tone="warn"))
        if skills := [f"{sheet.title(key)} {who.stats[key]}" for key in SKILLS if who.stats.get(key)]:
            rows.append(Row("Skills", ", ".join(skills)))
        return rows + [Row("Story", who.traits[key]) for key in ("backgrounds",) if key in who.traits]

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        return ["Setback"] if sheet.setbacks(fight, who) else []

    def setting(self, fight: Fight) -> str:
        return "dream world" if sheet.in_dream(fight) else "waking world"

    def review(self, who: Combatant) -> Review:
        return sheet.review(who)

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        return {"setbacks": sheet.setbacks(fight, who), "dreamstuff": who.stats["dreamstuff"]}

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        if fight.rule("initiative") == "manual":
            return None
        return rolls.initiative(self.initiative_modifier(fight, who))

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return rolls.pool_pips(fight, who, "wits")

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        return [
            Variant(f"{weapon.name} ({rolls.arena_of(weapon)})", weapon.name) for weapon in rolls.weapons(who)
        ]

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = rolls.weapons(attacker)
        arena = args.choice("arena", tuple(ARENAS))
        if args.text("with").lower() == "unarmed":
            weapon = rolls.BARE[arena or "physical"]
        elif "with" in args.values:
            weapon = args.item("with", attacker, weapons, "weapon")
        else:
            weapon = next(item for item in weapons if arena in ("", rolls.arena_of(item)))
        return [rolls.attack_with(args, ask, attacker, target, weapon, arena or rolls.arena_of(weapon))]

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        fight.set_trait(attacker, "used", blow.weapon)
        if isinstance(blow, rolls.Attack) and blow.strained:
            rolls.warn_of_consequence(ask, attacker, "acting in a Setback")

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        fight = args.fight

        def roll(verb: str, roller: Combatant, word: str, side: str) -> Roll:
            key = choose("dexterity" if word.lower() == "agility" else word, self.check_stats, "quality")
            return rolls.pool(
                args, ask, roller, verb, key, rolls.named_skill(args, side + "skill", ""), bool(side)
            )

        if sheet.setbacks(fight, who):
            rolls.warn_of_consequence(ask, who, "acting in a Setback")
        stat = args.text("stat")
        opposed = roll("opposed", opponent, args.text("against", stat), "defend.") if opponent else None
        boosts = rolls.can_boost(fight, who), bool(opponent and rolls.can_boost(fight, opponent))
        return rolls.PoolCheck(roll("check", who, stat, ""), target_number(args), opposed, boosts)


GAME = TwoSelves()
