"""The menu on Enter: what can be done with someone now, the likeliest first, each with its key."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.text import quote
from tracker.rules.combat.aiming import is_one_side_left
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.likelihood import FIRST, NEVER, NOW, OFTEN, SELDOM, SOMETIMES, in_play
from tracker.rules.commands.offers import on_offer
from tracker.rules.commands.who import refer_to
from tracker.ui.fight.command_prompter import CommandPrompter
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit.draw import Line
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.prompts import Hints, Prompt, pick_lines, step

ROWS = 8
MOST_IN_A_TURN = 20
"""How many actions are looked back through."""
_PLAINER = {"fights": "home", "palette": "more"}


class Choice(NamedTuple):
    key: str
    name: str
    about: str
    do: Callable[[], object]


def _is_done_to_someone(command: Command) -> bool:
    """Its first question is whom, and it is not the act of whoever's turn it is."""
    asked = [param for param in command.prompted or command.params if param.prompt]
    return bool(asked) and asked[0].kind in ("who", "one") and not (command.has_actor or asked[0].follows)


def _turn_is_used(screen: FightControls) -> bool:
    """Whatever else has been done since, such as a check or a tag."""
    scene = screen.opened.fight.scene
    for _, played, _ in islice(screen.opened.log(), MOST_IN_A_TURN):
        if not (meaning := played.action.meaning):
            continue
        if meaning.verb in ("next", "start"):
            break
        done = screen.keys.by_name.get(meaning.verb)
        if isinstance(done, Command) and done.uses_turn and meaning.actor == scene.turn:
            return True
    return False


def _likelihood(screen: FightControls, action: Command | Shortcut, who: Combatant) -> int:
    """A record that does not say is judged by what it asks for, if it has a key."""
    fight = screen.opened.fight
    if isinstance(action, Shortcut):
        if action.name == "summary" and fight.scene.ended:
            return FIRST
        if action.name not in ("edit", "view"):
            return NEVER
        return SOMETIMES if in_play(fight) else NOW
    if action.amend:
        is_pointed_out = any(offer.weighed for offer in on_offer(screen.opened.last, action.name))
        return OFTEN if is_pointed_out else SOMETIMES
    if action.name == "next" and who is fight.current and _turn_is_used(screen):
        return OFTEN if is_one_side_left(fight) else FIRST
    if action.likely:
        return action.likely(fight, who)
    if action.uses_turn and who is fight.current and in_play(fight):
        return NOW
    if action.has_actor:
        return OFTEN if who.tracks and (who is fight.current or action.preview) else NEVER
    if _is_done_to_someone(action) and action.key and who.tracks:
        return SELDOM
    return NEVER


def _begin(screen: FightControls, action: Command | Shortcut, who: Combatant) -> None:
    screen.cursor = who.id
    has_own_way = isinstance(action, Shortcut) or action.amend or action.name == "loot"
    if not has_own_way and isinstance(action, Command) and _is_done_to_someone(action):
        CommandPrompter(screen, action, refer_to([who])).advance()
    else:
        screen.perform(action)


def choice_of(screen: FightControls, name: str, do: Callable[[], object] | None = None) -> Choice:
    action = screen.keys.by_name[name]
    key = screen.keys.key_of["next" if name == "start" else name]
    return Choice(key, _PLAINER.get(name, name), action.help, do or partial(screen.perform, action))


def _attack_out_of_turn(screen: FightControls, who: Combatant, weapon: str) -> None:
    attack = find_command(screen.opened.game, "attack")
    given = [Param(key, prompt=key) for key in ("by", "with")]
    with_that_weapon = replace(attack, prompted=(*given, *attack.params), variants=None)
    CommandPrompter(screen, with_that_weapon, f"by={refer_to([who])}", f"with={quote(weapon)}").advance()


def _between_turns(screen: FightControls, who: Combatant) -> list[Choice]:
    fight = screen.opened.fight
    if who is fight.current or not (in_play(fight) and fight.is_standing(who)):
        return []
    return [
        Choice("", pick.name, pick.detail, partial(_attack_out_of_turn, screen, who, pick.name))
        for pick in screen.opened.game.combat.attacks_between_turns(who)
    ]


def choices_for(screen: FightControls, who: Combatant | None) -> list[Choice]:
    ranked: list[tuple[int, Choice]] = []
    for action in screen.keys.actions:
        if who is None:
            if action.name in ("add", "party", "encounter") and not screen.why_not(action.name):
                ranked.append((NOW, choice_of(screen, action.name)))
        elif (how_likely := _likelihood(screen, action, who)) and not screen.why_not(action.name):
            ranked.append((how_likely, choice_of(screen, action.name, partial(_begin, screen, action, who))))
    if who:
        ranked += [(NOW, choice) for choice in _between_turns(screen, who)]
    return [choice for _, choice in sorted(ranked, key=lambda each: -each[0])]


def ways_out(screen: FightControls) -> list[Choice]:
    return [choice_of(screen, "fights"), choice_of(screen, "palette")]


class ActionMenu(Prompt):
    """Any key but an arrow, Enter or Esc does what it always does. So a stray Enter changes no habit."""

    def __init__(self, screen: FightControls, title: str, choices: list[Choice]) -> None:
        self.screen, self.title, self.choices, self.cursor = screen, title, choices, 0

    def _take(self, index: int) -> None:
        self.screen.dismiss()
        self.choices[index].do()

    def press(self, key: str) -> None:
        if key in ("up", "down"):
            self.cursor = (self.cursor + (1 if key == "down" else -1)) % len(self.choices)
        elif (moved := step(key, self.cursor, len(self.choices))) is not None:
            self.cursor = moved
        elif key == "enter":
            self._take(self.cursor)
        else:
            self.screen.dismiss()
            if key != "escape":
                self.screen.press(key)

    def click(self, target: str) -> None:
        if target.startswith("pick:"):
            self._take(int(target.removeprefix("pick:")))

    def lines(self, width: int) -> list[Line]:
        picks = [Pick(choice.name, choice.about) for choice in self.choices]
        return pick_lines(picks, self.cursor, width, [choice.key for choice in self.choices], ROWS)

    def hints(self) -> Hints:
        return [("", "↑↓ choose, or press its key"), ("enter", "do it"), ("escape", "back")]
