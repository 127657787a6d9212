"""Two fights that differ only in what is secret look the same to the players, byte for byte."""

import os
from random import Random

import pytest

from tests.helpers import Fight, Keys, attempt, shell
from tracker import games
from tracker.storage.data_folder import DataFolder
from tracker.ui.navigation import Navigator
from tracker.ui.screens.watch import WatchScreen

PUBLIC = ("Ann", "Bo", "Ogre", "Wolf")
HIDDEN = ("Lurker", "Guard 1", "Ogre")
DEEDS = ("next", "next", "next", "damage", "tag", "give", "trap", "burn", "surprise", "split")


def watching(path=None):
    stack = Navigator(DataFolder())
    stack.open(WatchScreen(stack, path))
    return stack


def screen(stack):
    stack.catch_up()
    return "\n".join("".join(text for text, _ in line) for line in stack.frame(100, 40))


def everything_shown(game, name="Test"):
    commands = [
        ["show", name, "--players"],
        ["show", name, "--players", "--json"],
        ["log", name, "--markdown"],
    ]
    commands += [["chronicle", "Us", "--game", game, *option] for option in ([], ["--markdown"])]
    return [attempt(*command) for command in commands], screen(watching())


class Teller:
    """Plays one public story, with secrets of its own choosing."""

    def __init__(self, game, secrets):
        self.secrets, self.rules = secrets, games.load(game)
        self.track, self.hidden = self.rules.first_track, []
        self.stat = self.rules.combat.check_stats[0]
        self.fight = Fight(game, "add Ann pc init=40", "add Bo pc init=10", "keep-party Us")
        self.hide_someone()
        # Whatever their figures, they stay just "hurt".
        for name, init in (("Ogre", 30), ("Wolf", 20), ("Guard 2", 5)):
            self.fight.do(f'add "{name}" init={init} {self.track}.max={secrets.randint(900, 999)}')
        self.labels = {name: self.label_of(init) for name, init in zip(PUBLIC, (40, 10, 30, 20), strict=True)}

    def label_of(self, init):
        return next("@" + who["label"] for who in self.fight.json["combatants"] if who["initiative"] == init)

    def hide_someone(self):
        if self.secrets.random() < 0.7 and len(self.hidden) < 4:
            init = (35, 25, 15, 2)[len(self.hidden)]
            self.fight.do(f'add "{self.secrets.choice(HIDDEN)}" hidden init={init} {self.track}=500+2d6')
            self.hidden.append(self.label_of(init))

    def secret(self):
        random = self.secrets
        anyone, foe = random.choice(list(self.labels.values())), self.labels[random.choice(PUBLIC[2:])]
        lines = [
            f"note {anyone} SECRET{random.random()}",
            f"memo SECRET{random.random()}",
            f"set {anyone} defend=best",
            f"set {foe} {self.rules.fields[0].key}={random.randint(4, 9)}",
            f"weapon {foe} Secret{random.randint(1, 9)}",
            f"give {foe} Treasure {random.randint(1, 99)}",
            f"check {foe} {self.stat}",
            "roll 3d6",
            f"set {foe} {random.choice(('resist', 'vulnerable'))}=fire",
            f"tag {anyone} blessed secret {random.choice(('advantage', 'disadvantage'))}",
            f"tag {anyone} charmed secret resist=cold immune=hexed",
            f"check {foe} {self.stat} 99 tag=hexed tag.secret",
            f"condition unheard bonus={random.randint(1, 9)}",
            f"weapon {foe} Breath save={self.stat} recharge=5",
        ]
        no_critical = " dice=2" if self.fight.game == "d20" else ""
        for hidden in self.hidden:
            lines += [
                f"damage {hidden} 1d6",
                f"tag {hidden} sneaking 1",
                f"attack {foe} by={hidden} bonus=-99 defend=best{no_critical}",
                f"check {hidden} {self.stat} 9 1d4 fire half tag=prone",
                f"weapon {hidden} Gaze save={self.stat} recharge=4 tag=stony; "
                f"attack {foe} by={hidden} with=Gaze defend.bonus=99 force",
                f"surprise {hidden}",
                f"kill {hidden}; revive {hidden}; heal {hidden} 500",
                f"give {hidden} Gem price=8; sell {hidden} Gem; buy {hidden} Rope price=1",
            ]
        for line in random.choices(lines, k=random.choice((0, 1, 3))):
            self.fight.do(*line.split("; "))
        if random.random() < 0.1:
            self.hide_someone()

    def is_hidden_turn(self):
        state = self.fight.json
        return any(who["hidden"] and who["name"] == state["turn"] for who in state["combatants"])

    def public(self, kind, name, amount):
        who = self.labels[name]
        if kind == "next":
            self.fight.do("next")
        elif kind == "damage" and name in PUBLIC[2:]:
            self.fight.do(f"damage {who} 1d4", *self.secrets.choice(([], ["adjust +1"], ["fudge 1 2"])))
        elif kind == "damage":
            self.fight.do(f"damage {who} 1", f"heal {who} {amount}")
        elif kind == "trap":
            self.fight.do(f"check {who} {self.stat} {self.secrets.randint(80, 99)} 1 tag=muddy")
            self.fight.do(f"heal {who} 1" * (name in PUBLIC[:2]))
        elif kind == "burn":
            self.fight.do(f"damage {self.labels['Ogre']} {amount + 1} fire")
        elif kind == "surprise":
            self.fight.do(f"surprise {self.labels['Bo'] if name == 'Ann' else who}")  # Ann is to defend.
        elif kind == "split":
            self.fight.do(f"split Ann,Bo coin {2 * amount}")
        elif kind == "give":
            self.fight.do(f"give {self.labels['Ann']} coin {amount}")
        else:
            self.fight.do(f"tag {who} marked{amount}")
        while self.is_hidden_turn():
            self.fight.do("next")


@pytest.mark.parametrize("seed", range(int(os.environ.get("SECRETS", "2"))))
def test_secrets_change_no_byte(game, seed, tmp_path, monkeypatch):
    story = Random(seed)
    steps = [(story.choice(DEEDS), story.choice(PUBLIC), story.randint(1, 9)) for _ in range(14)]
    shown, logs = [], []
    for teller in (1, 2):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / str(teller)))
        told = Teller(game, Random(f"{seed}/{teller}"))
        told.secret()
        seen = [everything_shown(game)]
        told.fight.do("start")
        for step in steps:
            told.secret()
            told.public(*step)
            seen.append(everything_shown(game))
        told.fight.do("end")
        shown.append([*seen, everything_shown(game)])
        logs.append(told.fight.log)
    assert shown[0] == shown[1] and logs[0] != logs[1]


def test_many_secret_actions_push_nothing_out_of_the_players_log():
    fight = Fight("dreamscape", "add Ann pc", "start", "damage Ann 1")
    before = fight.players
    fight.do(*["roll 1"] * 250)
    assert fight.players == before


def test_before_the_start_the_players_see_only_themselves(game):
    Fight(
        game,
        "add Ann pc",
        "add Dragon",
        "add Traitor ally",
        "tag Dragon asleep",
        "keep-party Us",
        name="Betrayal",
    )
    shown = str(everything_shown(game, "Betrayal"))
    assert "Ann" in shown and not [
        word for word in ("Dragon", "Traitor", "asleep", "Betrayal") if word in shown
    ]


def test_a_foe_who_is_taken_out_before_the_start_was_never_there():
    Fight(
        "dreamscape",
        "add Ann pc",
        "add Dragon",
        "add 2 Goblin",
        "remove Dragon,gob1",
        "keep-party Us",
        "start",
        "end",
    )
    shown = str(everything_shown("dreamscape"))
    assert "Goblin" in shown and "Dragon" not in shown and "Goblin 2" not in shown and "×2" not in shown


def test_watch_stays_on_tonights_fight_until_the_next_is_played():
    tonight, stack = Fight("dreamscape", "add Ann pc", "add Wolf", "start", name="Tonight"), watching()
    later = Fight("dreamscape", "add Ann pc", "add Dragon", name="Betrayal")
    for shown in (screen(stack), screen(watching())):
        assert "Tonight" in shown and "Dragon" not in shown
    tonight.do("end")
    Keys().go_to("Tonight").rename_to("The Wolf")
    later.do("add Lich")
    assert "The Wolf" in screen(stack)
    later.do("start")
    assert "Dragon" in screen(stack)
    shell("do", "The Wolf", "memo It went well")
    assert "Dragon" in screen(stack)


def test_the_marker_stays_when_whoever_had_it_goes_down_in_a_hidden_turn():
    lines = ["add Ann pc init=30", "add Lurker hidden init=20", "add Bo pc init=10"]
    fight = Fight("dreamscape", *lines, "start", "next", "tag Bo slow 3", "damage Ann 99")
    view = fight.players
    assert (view["turn"], view["next"], view["round"], view["combatants"][1]["tags"][0]["rounds"]) == (
        "Ann",
        "Bo",
        1,
        3,
    )


def ambush(game):
    """It is Ann's turn."""
    return Fight(game, "add Ann pc init=30", "add Lurker hidden init=20", "add Bo pc init=10", "start")


def test_a_tag_that_ends_at_a_hidden_turn_is_seen_to_end_with_the_next_open_one(game):
    fight = ambush(game)
    fight.do("next", "tag Ann prone 1", "next", "next")
    before = everything_shown(game)
    fight.do("next")
    assert fight.turn == (2, "Lurker") and not fight.tags("Ann") and everything_shown(game) == before
    fight.do("tag Ann cursed secret", "tag Ann dazed")
    assert [tag["name"] for tag in fight.players["combatants"][0]["tags"]] == ["prone", "dazed"]
    fight.do("next")
    assert [tag["name"] for tag in fight.players["combatants"][0]["tags"]] == ["dazed"]
    assert "Ann: prone ends" in fight.players["log"]


@pytest.mark.parametrize("then", ["next", "end", "reveal Lurker"])
def test_a_turn_that_is_lost_on_the_way_to_a_hidden_one_is_told_afterwards(game, then):
    fight = ambush(game)
    fight.do("add Cy pc init=25", "tag Cy frozen skip damage=1")
    before = fight.players
    fight.do("next")
    assert fight.turn == (1, "Lurker") and fight.players == before
    fight.do(then)
    assert "Cy loses the turn: frozen" in fight.players["log"]
    assert fight.players["combatants"][1]["tracks"] != before["combatants"][1]["tracks"]


def test_the_recap_is_for_the_players_unless_the_gm_asks_for_all():
    fight = Fight("dreamscape", "add Ann pc init=9", "add Ogre init=1", "add Lurker hidden init=0", "start")
    fight.do("attack Ogre defend=none dice=2", "fudge 1 19", "note Ogre SECRET")
    recap, whole = shell("log", "Test", "--markdown"), shell("log", "Test", "--markdown", "--gm")
    assert "- Ann's fist hits Ogre" in recap and "## Round 1" in recap
    for secret in ("Lurker", "Fudged", "d20", "HP 27", "SECRET"):
        assert secret in whole and secret not in recap
