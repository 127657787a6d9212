"""What tracker/rules/contract/ says that a game must supply, checked against every game."""

import inspect
from collections import Counter
from functools import cached_property

import pytest

from scripts.file_duels import game_called
from tests.table import Table
from tracker import games
from tracker.language.vocabulary import commands_of
from tracker.rules.ask import Lenient
from tracker.rules.combat.blow import NO_DEFENCE
from tracker.rules.combat.saving import Save
from tracker.rules.contract.combat import Combat
from tracker.rules.contract.display import Display
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules
from tracker.rules.contract.tactics import Tactics
from tracker.ui.kit.keymap import SHORTCUTS


@pytest.fixture(params=[*games.KEYS, *games.examples()])
def rules(request):
    return game_called(request.param)


@pytest.fixture
def table(rules):
    """The game's demo."""
    script = games.demo_script(rules)
    return Table(rules.key, *script.splitlines())


def repeated(words):
    return [word for word, count in Counter(words).items() if count > 1]


def every_blow(table):
    """Each way that each combatant can attack each other one."""
    combat, blows = table.game.combat, []
    for attacker in table.fight.roster:
        targets = [who for who in table.fight.roster if who is not attacker]
        for variant in combat.attack_variants(table.fight, attacker):
            for target in targets:
                args = variant.apply(table.engine.args(table.state))
                blows += combat.blows(args, Lenient(), attacker, target)
    return blows


def test_it_supplies_every_attribute(rules):
    for contract, part in ((Rules, rules), (Game, rules), (Combat, rules.combat), (Display, rules.display)):
        assert isinstance(part, contract)
        required = [name for name in inspect.get_annotations(contract) if not hasattr(contract, name)]
        assert required
        assert [name for name in required if not hasattr(part, name)] == []
    assert isinstance(rules.tactics, Tactics)


def test_its_key_names_its_folder(game):
    rules = games.load(game)
    assert rules.key == game
    assert games.data_file(rules, "starter.toml").is_file()


def test_every_house_rule_has_a_default_that_parses(rules):
    for rule in rules.house_rules:
        assert rule.default is not None, rule.key
        assert rule.parse(str(rule.default)) == rule.default, rule.key


def test_maxima_cover_its_tracks(rules, table):
    table.do("add Newcomer")
    for who in table.fight.roster:
        stored_under = {rules.track_key(table.fight.ruleset, who.sheet, name) for name in rules.tracks}
        assert stored_under <= rules.maxima(table.fight.ruleset, who.sheet).keys(), who.name


def test_every_blow_offers_only_the_defences_of_the_game(rules, table):
    for entry in table.engine.library.entries("foe", "character"):
        if entry.name not in table.order:
            table.do(f'add "{entry.name}"')
    blows = every_blow(table)
    assert blows
    for blow in blows:
        offered = {option.name for option in blow.defences} | set(blow.unlisted)
        assert offered <= ({NO_DEFENCE} if isinstance(blow, Save) else set(rules.defences)), blow
        assert blow.track in rules.tracks, blow


def test_the_demo_runs_to_the_first_turn(table):
    assert table.question is None
    assert table.turn == (1, table.order[0])
    assert {"pc", "foe"} <= {who.side for who in table.fight.roster}


def test_no_two_commands_share_a_key(rules):
    actions = (*commands_of(rules), *SHORTCUTS)
    assert repeated(action.key for action in actions if action.key) == []


def test_no_two_commands_share_a_name(rules):
    assert repeated(verb for command in commands_of(rules) for verb in (command.name, *command.aliases)) == []


@pytest.mark.parametrize("contract", [Rules, Game, Combat, Display, Tactics])
def test_every_public_method_of_the_contract_has_a_docstring(contract):
    methods = {
        name: member
        for name, member in vars(contract).items()
        if inspect.isfunction(member) or isinstance(member, property | cached_property)
    }
    assert [name for name, method in methods.items() if not name.startswith("_") and not method.__doc__] == []
