"""The turn loop in a real fight."""

from tracker.model.combatant import Combatant
from tracker.model.sheet import Tag
from tracker.rules import dying, tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import extra_turns
from tracker.rules.combat.blow import adjusted
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.tracks import harm, heal
from tracker.rules.turn_loop import SheetRule, TurnLoop


def _needs_watching(who: Combatant) -> bool:
    return bool(who.tags) or extra_turns.are_had_by(who)


class PlayedTurns(TurnLoop[Combatant]):
    """Make one for each use: it knows only of the tags and extra turns that there were when it was made."""

    def __init__(self, fight: Fight, ask: Ask) -> None:
        super().__init__(fight.scene, fight.combatants, ask)
        self.fight, self.game = fight, fight.game
        self.with_uses = self.with_recharge = fight.scene.order
        for who in fight.those(_needs_watching):
            self.watch(who)

    def apply(self, rule: SheetRule, who: Combatant) -> None:
        rule(self.fight, self.ask, who)

    def on_turn_start(self, who: Combatant, kind: str, is_new: bool) -> None:
        self.ask.note("{}'s {}", who, kind, tone="turn")
        if is_new and who.side != "event":
            self.game.start_turn(self.fight, self.ask, who)

    def on_turn_end(self, who: Combatant) -> None:
        self.game.end_turn(self.fight, self.ask, who)

    def send_away(self, who: Combatant) -> None:
        self.game.leaves_play(self.fight, self.ask, self.fight.change(who, away=True))

    def harm_by(self, who: Combatant, tag: Tag) -> None:
        self.ask.about(who, who)
        amount = tags.damage_to(self.ask, self.fight.latest(who).sheet, tag)
        harm(self.fight, self.ask, who, self.game.first_track, adjusted(self.ask, amount))

    def heal_by(self, who: Combatant, tag: Tag) -> None:
        if is_dead(who.sheet):
            return
        self.ask.about(who, who)
        amount = max(0, self.ask.roll(roll_of(tag.name, tag.heal)))
        heal(self.fight, self.ask, who, self.game.first_track, amount)

    def roll_for_life(self, who: Combatant) -> None:
        if dying.is_dying(self.fight, who):
            dying.roll(self.fight, self.ask, who)

    def swap_tag(self, who: Combatant, old: Tag, new: Tag | None) -> None:
        tags.swap(self.fight, self.ask, who, old, new)
