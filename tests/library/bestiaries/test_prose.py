import pytest

from tracker.library.exchange.bestiaries.creature import Feature, Strike
from tracker.library.exchange.bestiaries.defences import read_defences
from tracker.library.exchange.bestiaries.markup import plain
from tracker.library.exchange.bestiaries.prose import can_be_shaken_off, read_action
from tracker.library.exchange.bestiaries.repertoire import Repertoire, read_title
from tracker.library.exchange.bestiaries.routines import read_routine
from tracker.model.damage import written

SWING = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: "
GUST = "Each creature within 10 feet must make a DC 13 Strength saving throw"


@pytest.mark.parametrize(
    ("hit", "damage", "has_rest"),
    [
        ("5 (1d6 + 2) slashing damage.", "1d6+2 slashing", False),
        ("1 piercing damage.", "1 piercing", False),
        ("1d6+2 Cold damage and 2 (1d4) acid damage.", "1d6+2 cold + 1d4 acid", False),
        ("5 (1d6 + 2).", "1d6+2", False),
        (
            "4 (1d8) slashing damage, or 5 (1d10) slashing damage if used with two hands.",
            "1d8 slashing",
            True,
        ),
        (
            "4 (1d8) slashing damage, or 5 (1d10) slashing damage in two hands, plus 3 (1d6) fire damage.",
            "1d8 slashing + 1d6 fire",
            True,
        ),
        ("4 (1d8) acid damage, or 9 (2d8) acid damage plus 3 (1d6) fire damage if cross.", "1d8 acid", True),
        ("4 (1d8) slashing damage plus 3 (1d6) fire damage if the target is dry.", "1d8 slashing", True),
        ("4 (1d8) slashing damage plus 3 (1d6) acid damage at the start of its turns.", "1d8 slashing", True),
        ("4 (1d8) slashing damage and 3 (1d6) ongoing fire damage.", "1d8 slashing", True),
        ("4 (1d8) fire or cold damage.", "1d8 fire", True),
        (
            "3 (1d6) acid damage, 4 (1d8) acid damage if in two hands, or 5 (1d10) acid damage if lit.",
            "1d6 acid",
            True,
        ),
        (
            "3 (1d6) acid damage, 4 (1d8) cold damage, and 1 fire damage.",
            "1d6 acid + 1d8 cold + 1 fire",
            False,
        ),
        (
            "(1d8) slashing damage, or (1d10) slashing damage in two hands, plus (1d6) fire damage.",
            "1d8 slashing + 1d6 fire",
            True,
        ),
        ("4 (1d8) acid (cold in winter) damage plus 3 (1d6) fire damage.", "1d8 acid + 1d6 fire", True),
        (
            "4 (1d8) acid damage, and it must pass a DC 9 Wisdom save or take 3 (1d6) fire damage.",
            "1d8 acid",
            True,
        ),
    ],
)
def test_an_attacks_damage(hit, damage, has_rest):
    strike, rest, _ = read_action(SWING + hit)
    assert (strike.hit, written(strike.damage), strike.save, bool(rest)) == (4, damage, "", has_rest)


@pytest.mark.parametrize(
    "text",
    [
        SWING + "9 (1d6 + 2) slashing damage.",
        SWING + "4 (1d8) slashing damage plus 9 (1d6) fire damage.",
        SWING + "4 (1d8) slashing damage plus 2 (1d4) Charisma damage.",
        SWING + "1d8 + its level slashing damage.",
        SWING + "The target is stuck, and takes 3 (1d6) acid damage each turn.",
        "Melee Weapon Attack: +2 + PB to hit, reach 5 ft. Hit: 4 (1d8) fire damage.",
        "Whoever starts there must succeed on a DC 9 Wisdom saving throw or take 1 fire damage.",
        GUST + ", taking 7 (2d6) cold damage on a success.",
        GUST + " or take 7 (2d6) cold damage the next time it sneezes.",
        GUST + " or take 7 (2d6) cold damage. The lucky suffer but half.",
        GUST + " or be charmed until it sneezes.",
    ],
)
def test_what_is_in_doubt_is_not_read(text):
    assert read_action(text) is None


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (" or take 7 (2d6) cold damage and be knocked prone.", ("2d6 cold", False, "prone", 0, False)),
        (
            ", taking 7 (2d6) cold damage on a failure or half damage on a success.",
            ("2d6 cold", True, "", 0, False),
        ),
        (
            ". On a failure, it takes 7 (2d6) cold damage and is blinded until the end of its next turn. "
            "On a success, it takes half the damage and isn't blinded.",
            ("2d6 cold", True, "blinded", 1, True),
        ),
        (" or be frightened for 1 minute. It may try again each turn.", ("", False, "frightened", 10, True)),
    ],
)
def test_a_save(ending, expected):
    strike, rest, _ = read_action(GUST + ending)
    assert (strike.save, strike.dc, strike.targets) == ("str", 13, 2)
    damage = written(strike.damage) if strike.damage else ""
    assert (damage, strike.half, strike.tag, strike.rounds, bool(rest)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "*Melee Attack Roll:* +4, reach 5 ft. 5 (1d6 + 2) Slashing damage plus 2 (1d4) Fire damage.",
        "Melee Weapon Attack: +4 to hit 5' one target 5 (1d6+2) slashing + 2 (1d4) fire.",
        "*Melee Attack:* `dice: d20+4` (+4 to hit). *Hit:* `dice: 1d6 + 2|avg` (`1d6 + 2`) slashing damage "
        "plus `dice:1d4|noform|text(2)` (`1d4`) fire damage.",
    ],
)
def test_other_ways_to_print_an_attack(text):
    strike, rest, _ = read_action(plain(text))
    assert (strike.hit, written(strike.damage), rest) == (4, "1d6+2 slashing + 1d4 fire", "")


@pytest.mark.parametrize(
    "text",
    [
        "Each creature within 10': 7 (2d6) acid (DC 12 Dex half).",
        "All who are near take 7 (2d6) acid damage, or half damage with a successful DC 12 Dexterity save.",
    ],
)
def test_a_save_that_comes_after_its_damage(text):
    strike, rest, _ = read_action(text)
    assert (written(strike.damage), strike.save, strike.dc, strike.half, rest) == (
        "2d6 acid",
        "dex",
        12,
        True,
        "",
    )


def test_a_spell_attack_is_magical():
    assert read_action("Ranged Spell Attack: -1 to hit, range 9 ft. Hit: 1 fire damage.").strike.is_magical
    assert not read_action(SWING + "1 fire damage.").strike.is_magical


ARMS = {
    name: Strike(hit=1, ranges=(how,))
    for name, how in (("Bite", "melee"), ("Claws", "melee"), ("Sling", "ranged"))
}


@pytest.mark.parametrize(
    ("words", "routine", "is_whole"),
    [
        ("makes two claw attacks.", {"Claws": 2}, True),
        ("makes one bite and two claw attacks.", {"Bite": 1, "Claws": 2}, True),
        ("attacks once with its bite and twice with its claws.", {"Bite": 1, "Claws": 2}, True),
        ("makes two ranged attacks.", {"Sling": 2}, True),
        ("makes two melee attacks.", {"Bite": 2}, False),
        ("makes three Claw or Sling attacks.", {"Claws": 3}, False),
        ("makes two Bite attacks, or it makes four Sling attacks.", {"Bite": 2}, False),
        ("can hum. It then makes two attacks with its sling.", {"Sling": 2}, False),
        ("makes four attacks with its whiskers.", {}, False),
        ("makes three attacks: one with its bite and two with its horn.", {}, False),
        ("makes two attacks with its bite and claws.", {}, False),
        ("makes two attacks, only one of which can be a bite.", {}, False),
        ("makes 1d4 bite attacks.", {}, False),
    ],
)
def test_a_routine(words, routine, is_whole):
    assert read_routine(f"The imp {words}", ARMS) == (tuple(routine.items()), is_whole)


@pytest.mark.parametrize(
    ("title", "limits", "terms"),
    [
        ("Puff (Recharge 6)", {"recharge": "6"}, ""),
        ("Puff (3/Day; Cat Form Only)", {"uses": "3", "per": "rest"}, "Cat Form Only"),
        ("Puff (Cat Form Only Recharge 5-6)", {"recharge": "5"}, "Cat Form Only"),
        ("Puff (Recharge after Short or Long Rest)", {"uses": "1", "per": "rest"}, ""),
        ("Puff (Recharges after a Short or Long Rest)", {"uses": "1", "per": "rest"}, ""),
    ],
)
def test_limits_in_a_name(title, limits, terms):
    assert read_title(title) == ("Puff", limits, terms)


def test_breaths_that_share_a_recharge_give_one_weapon():
    one = f"{GUST} or take 7 (2d6) cold damage."
    text = f"The imp uses one of the following puffs. Chill Puff. {one} Other Puff. {one}"
    found = Repertoire([Feature("action", "Puffs (Recharge 5-6)", text)], bool)
    assert {name: weapon.limits for name, weapon in found.weapons.items()} == {
        "Chill Puff": (("recharge", "5"),)
    }
    assert found.actions == [("Puffs (Recharge 5-6)", text, "(in part)")]


@pytest.mark.parametrize("name", ["Puff (Recharge Special)", "Puff (1/Week)", "Puff (Needs a Spell Slot)"])
def test_an_action_whose_limit_is_not_understood_is_no_weapon(name):
    text = f"{GUST} or take 7 (2d6) cold damage."
    found = Repertoire([Feature("action", name, text)], bool)
    assert (found.weapons, found.actions) == ({}, [(name, text, "")])


def test_a_limit_at_the_start_of_the_text_is_the_names():
    found = Repertoire([Feature("action", "Puff", f"(Recharge 6). {GUST} or take 1 cold damage.")], bool)
    assert (found.weapons["Puff"].limits, found.actions) == ((("recharge", "6"),), [])


@pytest.mark.parametrize(
    "lead", ["One creature grappled by the imp", "The imp teleports. Each creature near"]
)
def test_the_terms_before_a_save_are_kept(lead):
    text = f"{lead} must make a DC 13 Strength saving throw or take 7 (2d6) cold damage."
    assert read_action(text).rest == text


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (", repeating the save each turn.", True),
        (". It can make a DC 13 Wisdom saving throw at the end of each turn to recover.", True),
        (". After a successful save it is immune.", False),
    ],
)
def test_whether_a_later_save_ends_a_condition(more, expected):
    assert can_be_shaken_off(read_action(f"{GUST} or be stunned for 1 minute{more}")) == expected


def test_pools():
    features = [
        Feature("trait", "Spellcasting", "1st level (4 slots): hum. 2nd level (1 slot): sing."),
        Feature("legendary", "", "The imp can take two legendary actions."),
        Feature("legendary", "Wink", "It winks."),
    ]
    assert Repertoire(features, bool).pools == {"slot1": 4, "slot2": 1, "legendary": 2}


@pytest.mark.parametrize(
    ("text", "names", "has_rest"),
    [
        ("Fire, cold, and acid", "fire; cold; acid", False),
        (
            "cold, piercing and slashing from non-magical weapons",
            "cold; nonmagical piercing; nonmagical slashing",
            False,
        ),
        ("slashing from nonmagical attacks that aren't silvered", "nonmagical slashing", True),
        ("piercing, slashing from magic weapons", "", True),
        ("fire, bad jokes", "fire", True),
    ],
)
def test_defences(text, names, has_rest):
    assert read_defences(text) == (names, text if has_rest else "")
