"""The phones' code knows no command and no game by name, so a new button needs only its `Command`."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import tracker
from tests.helpers import Fight
from tracker import games
from tracker.language import vocabulary
from tracker.rules.commands.command import Command, Param, fixed

ROOT = Path(tracker.__file__).parent
FILES = [
    path for folder in ("web", "players", "public") for path in sorted((ROOT / folder).rglob("*.[pj][ys]"))
]
NAMESAKES = {
    "controls.js": {"group", "roll"},  # An ARIA role, and the answer that has the app roll.
    "questions.py": {"roll"},
    "table.js": {"out"},  # A CSS class.
    "seating.py": {"writing"},  # A file's name.
    "phone_prompter.py": {"weapon", "rest"},  # A kind of item in every game, and the rest of a line.
    "targets.py": {"weapon"},
    "items.py": {"damage", "tag"},
    "timeline.py": {"party"},
    "campaign.py": {"party"},
}
PLAIN_ENGLISH = {"break", "out"}


def verbs(commands):
    return {verb for command in commands for verb in (command.name, *command.aliases)}


def not_in_every_game(words_of):
    each = [set(words_of(game)) for game in games.books()]
    return set.union(*each) - set.intersection(*each)


def fields_of(game):
    return [*game.field_names, *(field.key for kind in game.item_kinds for field in kind.fields)]


def names_in(game):
    return [game.key, *verbs(game.commands), *game.tracks, *game.kinds]


def test_no_string_is_a_commands_name_or_a_games_word():
    words = not_in_every_game(names_in) | not_in_every_game(fields_of)
    for key in games.KEYS:
        words |= verbs(vocabulary.commands_of(games.load(key)))
    found = {
        path.name: named
        for path in FILES
        if (named := words.intersection(re.findall(r'"([\w-]+)"', path.read_text(encoding="utf-8"))))
    }
    assert found == NAMESAKES


def test_the_page_has_no_games_word_even_as_a_name():
    text = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "web" / "page").iterdir())
    words = {word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())}
    assert words & not_in_every_game(names_in) == PLAIN_ENGLISH


@pytest.fixture
def with_a_taunt(monkeypatch):
    def taunt(fight, args, ask):
        ask.note("{} taunts {} {}", args.actor, args.one("who"), args.text("how"))

    command = Command(
        "taunt",
        "Draw a foe's eye",
        taunt,
        params=(
            Param("who", "one", prompt="Whom?"),
            Param("how", prompt="How?", choices=fixed("loudly", "slyly")),
        ),
        options=(Param("by", "one"),),
        on_phones="Taunt",
        leads_on_phones=True,
        in_words=("taunt {who}", "{how}"),
    )
    game = games.load("dreamscape")
    monkeypatch.setattr(game, "commands", (*game.commands, command))
    monkeypatch.setattr(vocabulary, "commands_of", vocabulary.commands_of.__wrapped__)
    monkeypatch.setattr(vocabulary, "_by_verb", vocabulary._by_verb.__wrapped__)
    monkeypatch.setattr("tracker.players.phone_prompter.commands_of", vocabulary.commands_of)


def test_a_new_command_gets_its_button_its_questions_and_its_request(with_a_taunt, share):
    gm = share(Fight.demo("dreamscape"))
    brann = gm.seat("Brann")
    looks = {action["name"]: action["look"] for action in brann.snapshot["actions"]}
    assert looks == {"Attack": "main", "Taunt": "main", "Check": "", "End my turn": "last"}
    assert brann.act("taunt", "Ogre").json["step"]["question"] == "How?"
    brann.act("taunt", "Ogre", "slyly")
    assert "Brann asks to taunt Ogre slyly" in gm.words
    assert "Brann taunts Ogre slyly" in gm.take().words


def test_a_command_that_passes_the_turn_needs_only_its_label(share, monkeypatch):
    game = games.load("dreamscape")
    commands = [
        replace(each, on_phones="Delay") if each.name == "delay" else each
        for each in vocabulary.commands_of(game)
    ]
    monkeypatch.setattr("tracker.players.phone_prompter.commands_of", lambda _: commands)
    gm = share(Fight.demo("dreamscape"))
    gm.seat("Brann").act("delay", "Mira")
    assert "Brann delays until after Mira" in gm.fight.log
