"""Two campaigns that differ only in secrets give the players the same bytes, at every outlet."""

import os
from random import Random

import pytest

from tests.helpers import Fight, Keys, library, shell
from tests.views.test_secrecy import everything_shown
from tests.web.sharing import sharing
from tracker import games

PARTY = ("Ann", "Bo")
WEAKENS = {"dreamscape": "str", "dreaming-awake": "toughness", "two-selves": "fortitude", "d20": "con"}
LEVEL = {
    "d20": "set {} con+=1",
    "dreamscape": "level {} str acu",
    "dreaming-awake": "raise {} toughness",
    "two-selves": "raise {} physical",
}


class Teller:
    """Plays one public story, with secrets of its own choosing. No secret is enough to fell anyone."""

    def __init__(self, game, story, secrets):
        self.game, self.story, self.secrets, self.stat = game, story, secrets, WEAKENS[game]
        self.fights, self.seen, self.count = [], [], 0

    def secret(self):
        random, who = self.secrets, self.secrets.choice(PARTY)
        lines = [
            f"tag {who} curse{random.randint(1, 2)} {self.stat}=-{random.randint(1, 3)} secret lasting",
            f"note {who} SECRET{random.random()}",
            f"memo SECRET{random.random()}",
            f"set {who} defend=best",
            f"weapon {who} Heirloom tag=hex{random.randint(1, 9)} rounds={random.randint(1, 9)} tag.secret",
        ]
        return random.choices(lines, k=random.choice((0, 1, 2)))

    def public(self):
        self.count += 1
        who, other = self.story.sample(PARTY, 2)
        n, hidden = self.count, self.secrets.randint(1, 99)
        curse = self.secrets.choice(("", f" tag=curse{hidden} tag.secret tag.{self.stat}=-1"))
        effect = self.secrets.choice(("heal", "damage"))
        vial = f'give {who} Vial{n}x{hidden} alias="Red vial {n}" {effect}={hidden}'
        return self.story.choice(
            (
                [f"damage {who} {self.story.randint(1, 3)}"],
                [f"damage {who} 1"],
                [f"give {who} coin {n}"],
                [LEVEL[self.game].format(who)],
                ["rest"],
                [f"weapon {who} Blade{n}x{curse}", f"pass {who} Blade{n}x {other}"],
                [f"armour {who} Doom{n}x{hidden} alias=Coat{n}x"],
                [vial, f"pass {who} Vial{n}x {other}"],
                [vial, f"purse Vial{n}x{hidden} from={who}"],
            )
        )

    def lines(self, count):
        return [line for _ in range(count) for line in (*self.secret(), *self.public())]

    def look(self, fight):
        app = Keys()
        app.stack.open_party(games.load(self.game), "Us")
        self.seen += [everything_shown(self.game, fight.name), app.open_summary().screen]
        with sharing(fight) as gm:
            self.seen += [gm.seat(name).snapshot for name in PARTY]
            gm.table.run(gm.stack.stop_sharing)

    def play(self):
        making = [f"add {name} pc {self.stat}=30 init={9 - n}" for n, name in enumerate(PARTY)]
        Fight(self.game, *making, "weapon pcs Heirloom", "keep-party Us", name="Setup")
        for number in range(3):
            shell("party", "Us", *self.lines(3), "--game", self.game)
            fight = Fight(self.game, "party Us", "add Imp init=1", name=f"Fight {number}")
            fight.do("set Ann init=9", "set Bo init=8", "start", "damage Ann 1")
            lurker = self.secrets.choice(([], ["add Lurker hidden init=0"]))
            fight.do(*lurker, *self.lines(4), "damage Imp 99", "end", *self.lines(1))
            self.fights.append(fight)
            self.look(fight)
        self.fights[0].do("correct 6 damage Bo 2")
        self.look(self.fights[0])
        return self.seen


@pytest.mark.parametrize("seed", range(int(os.environ.get("SECRETS", "2"))))
def test_secrets_change_no_byte_of_a_campaign(game, seed, tmp_path, monkeypatch):
    monkeypatch.setattr("tracker.web.phones.secrets.token_hex", lambda _: "same")
    monkeypatch.setattr("tracker.web.requests.GRACE", 0)
    monkeypatch.setattr("tracker.ui.fight.key_guard.JUST_BEFORE", 0)
    seen, kept = [], []
    for teller in (1, 2):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / str(teller)))
        seen.append(Teller(game, Random(seed), Random(f"{seed}/{teller}")).play())
        kept.append(library(game))
    for one, other in zip(*seen, strict=True):
        assert one == other
    assert kept[0] != kept[1] and "Between fights" in str(seen[0])


def chronicle(*lines):
    Fight("dreamscape", "party Wayfarers", "add Goblin", "start", *lines, "end")
    return shell("chronicle", "Wayfarers")


def test_the_chronicle_has_the_figures_that_they_saw():
    assert "Torvald: HP 18/18 → 13/18\n" in chronicle(
        "tag Torvald cursed str=-3 secret lasting", "damage Torvald 5"
    )


def test_the_chronicle_has_only_what_their_own_sheet_shows_of_a_weapon():
    assert "gains Blade (damage 1d6)\n" in chronicle("weapon Torvald Blade tag=cursed tag.secret")


def test_an_item_goes_by_its_alias_in_the_recap_and_the_chronicle():
    poison = 'give Goblin "Potion of Poison" damage=2d6 alias="Red potion"'
    told = chronicle(
        poison,
        "weapon Goblin Doom alias=Stick",
        "attack Osric by=Goblin with=Doom defend=none",
        "damage Goblin 99",
        "loot Torvald",
        "loot Torvald Doom",
    )
    recap = shell("log", "Test", "--markdown")
    assert "Red potion 0 → 1" in told and "takes Red potion from Goblin" in recap and "Stick" in recap
    assert not [word for word in ("Poison", "Doom", "2d6") if word in told + recap]


def test_a_name_stays_behind_an_alias_that_is_given_later():
    shell("party", "Wayfarers", "add Mordred pc", "set Mordred alias=Bob", "--game", "dreamscape")
    told = shell("chronicle", "Wayfarers")
    assert "Bob: joins the party" in told and "Mordred" not in told


def test_a_character_who_stayed_hidden_is_not_in_that_fights_chapter():
    told = chronicle("add Mordred pc hidden", "damage Mordred 2", "damage Torvald 1")
    assert "Torvald" in told and "Mordred" not in told


def test_a_weapon_does_not_name_ammunition_that_went_by_an_alias():
    arrows = 'give Goblin "Cursed bolt" 2 alias=Bolt', 'weapon Goblin Arbalest ammo="Cursed bolt"'
    told = chronicle(*arrows, "pass Goblin Arbalest Torvald")
    assert "Arbalest" in told and "Cursed" not in told
