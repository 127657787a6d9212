"""What help can say: every command and key, how to do everyday things, and each option and house rule."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker import games
from tracker.model.fields import Field
from tracker.rules.commands.command import Command
from tracker.rules.fight import Fight
from tracker.rules.sheets.sheet import all_fields
from tracker.rules.tags import EFFECTS
from tracker.ui.kit.keymap import Keymap, Shortcut

TASKS = {
    "Now": "Just now",
    "Fight": "Take a turn",
    "Asking": "Answer a question",
    "Fudging": "Put a mistake right",
    "Magic": "Work magic",
    "Order": "Change the order",
    "Sheets": "Change who is here, and their sheets",
    "Things": "Hand out things",
    "Odds": "Weigh the odds",
    "Log": "Look back",
    "Library": "Prepare, and keep for later",
    "Table": "Run the table",
    "Screen": "Get around",
    "Signs": "Read the screen",
    "Rules": "Recall the rules",
    "House": "Change a house rule",
    "Options": "Add to a command",
}
_ALSO_SOUGHT_AS = {
    "next": "round advance skip",
    "start": "initiative sort combat",
    "end": "finish stop combat",
    "attack": "hit strike shoot melee ranged weapon",
    "mob": "minion swarm horde",
    "damage": "hurt wound hp subtract points",
    "heal": "healing cure restore recover hp points short",
    "kill": "dead death die slay",
    "revive": "dead death raise resurrect",
    "tag": "status effect buff debuff duration timer",
    "untag": "status effect clear",
    "check": "skill test ability contest",
    "hold": "ready reaction readied",
    "delay": "wait",
    "interrupt": "reaction opportunity legendary",
    "move": "initiative reorder sort swap tie",
    "group": "grouped minion",
    "flee": "escape retreat",
    "surprise": "ambush",
    "give": "potion item money gold coin treasure inventory",
    "use": "potion drink item scroll",
    "loot": "gold coin money treasure",
    "split": "gold coin treasure experience reward",
    "buy": "shop gold coin price purchase",
    "sell": "shop gold coin",
    "purse": "gold coin money",
    "add": "monster creature npc enemy combatant reinforcements duplicate",
    "remove": "delete clear",
    "hide": "visibility invisible secret",
    "reveal": "visibility",
    "edit": "statblock character",
    "view": "statblock character",
    "mark": "bulk area multiple select",
    "rest": "long sleep reset",
    "undo": "previous back mistake",
    "rewind": "previous reset restart",
    "keep": "save",
    "remind": "boss alarm",
    "memo": "notes session",
    "log": "recap history activity",
    "fights": "menu load session new",
    "library": "import export bestiary monster spreadsheet paste",
    "simulate": "difficulty balance",
    "design": "difficulty balance builder",
    "share": "player remote",
    "theme": "color dark light",
    "quit": "exit save",
}
_TAKING_BACK = ("undo", "redo", "rewind")


class Topic(NamedTuple):
    group: str
    key: str
    name: str
    text: str
    sought_as: str = ""
    is_listed: bool = True
    """If not, it is shown only when it is looked for."""


CONVENTIONS = (
    Topic("Fight", "⏎", "menu", "What can be done with whoever the cursor is on", "actions"),
    Topic("Asking", "1 2 …", "choose", "Press the label beside someone, or ↑↓ and ⏎", "target"),
    Topic("Asking", "/", "by name", "Choose by typing part of a name"),
    Topic("Asking", "13", "dice", "Type a roll as 13 or 6+5+1, or a total as =17", "manual physical"),
    Topic("Asking", "+2", "bonus", "Or -2. ++ is advantage, and -- disadvantage", "modifier penalty cover"),
    Topic("Asking", "esc", "back", "Step back one question"),
    Topic("Asking", "!", "force", "After a refusal, do it anyway", "override"),
    Topic("Table", "", "boss", "Give them extra=1 turn. Legendary actions are in their menu", "lair"),
    Topic("Signs", "▶ ›", "turn", "Whose turn it is, and who is next"),
    Topic("Signs", "◆ ◇", "side", "A player's character, and an ally"),
    Topic("Signs", ":", "typed", "A name after a colon has no key; type it"),
)
_RECIPES = (
    (
        "Fight",
        "check",
        "trap",
        "A check with damage: 14 2d6, and < for half on a pass",
        "saving throw save dc hazard",
    ),
    (
        "Fight",
        "attack",
        "area",
        "Mark several targets with space, or a whole side with *",
        "bulk aoe fireball breath half",
    ),
    ("Fight", "damage", "critical", "For double damage, press > on the target", "crit"),
    ("Sheets", "edit", "rename", "Type over the name on their sheet", ""),
    ("Sheets", "set", "temporary", "Points that go first, as in {track}.temp=5", "temp hp"),
    ("Sheets", "set", "maximum", "As in {track}.max=30", "max hp hit points"),
    ("Sheets", "set", "armour class", "Armour and other figures are on the sheet", "ac armor defense"),
    ("Order", "set", "initiative", "Give one by hand, as in init=15", "tie order"),
    ("Order", "add", "event", "Something with a turn and no sheet: Rockfall event init=10", "hazard lair"),
    ("Magic", "tag", "concentration", "A sustained spell's tag ends if its caster falls", "sustain maintain"),
)


def _of_action(action: Command | Shortcut, keys: Keymap) -> Topic:
    key, group = keys.key_of[action.name], "Fudging" if action.name in _TAKING_BACK else action.group
    sought_as = [
        *(action.aliases if isinstance(action, Command) else ()),
        _ALSO_SOUGHT_AS.get(action.name, ""),
    ]
    return Topic(group, key, action.name if key else f":{action.name}", action.help, " ".join(sought_as))


def _of_field(field: Field, verb: str) -> Topic:
    about = "; ".join(filter(None, (field.label, field.hint)))
    name = field.key if field.is_flag else f"{field.key}="
    return Topic("Options", "", name, f"{about} (for {verb})", " ".join(field.aliases), is_listed=False)


def _options(fight: Fight, keys: Keymap) -> Iterator[Topic]:
    """Each once, under the first command that takes it."""
    game = fight.game
    described = [(field, "set") for field in all_fields(game)] + [(field, "tag") for field in EFFECTS]
    described += [
        (field, kind.name)
        for kind in game.item_kinds
        for field in kind.fields
        if not field.key.startswith("tag.")
    ]
    topics = [_of_field(field, verb) for field, verb in described]
    for command in (action for action in keys.actions if isinstance(action, Command)):
        names = (*(f"{option.name}=" for option in command.options), *command.flags)
        topics += [Topic("Options", "", name, f"for {command.name}", is_listed=False) for name in names]
    yield from {topic.name: topic for topic in reversed(topics)}.values()


def topics_of(fight: Fight, keys: Keymap) -> list[Topic]:
    game = games.of(fight)
    actions = sorted(
        keys.actions, key=lambda each: (not keys.key_of[each.name], each.name not in _TAKING_BACK)
    )
    recipes = (
        Topic(group, keys.key_of[verb], name, text.format(track=game.first_track), sought_as, is_listed=False)
        for group, verb, name, text, sought_as in _RECIPES
    )
    house_rules = (
        Topic(
            "House",
            "",
            f":rule {rule.key}",
            f"{rule.label}: {fight.house_rule(rule.key)}",
            " ".join(rule.choices),
        )
        for rule in game.house_rules
    )
    return [
        *(_of_action(action, keys) for action in actions),
        *CONVENTIONS,
        *recipes,
        *(Topic("Rules", "", "", text) for text in game.display.reference),
        *house_rules,
        *sorted(_options(fight, keys), key=lambda topic: topic.name),
    ]
