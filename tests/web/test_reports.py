"""What has just happened to a player: their rolls, their totals, and how it came out."""

import pytest

from tests.helpers import Fight, shell
from tests.web.sharing import added, news, prompt, rolls, sharing

PAIR = ("add Ann pc init=9", "add Rat init=1", "start", "dice players")


def fight_with_damage(formula, folder):
    sections = 'title = "Veil"', "[stats]", "might = 1", "guard = 2", "[tracks]", "hp = 90", "[attack]"
    (folder / "veil.toml").write_text("\n".join([*sections, f'damage = "{formula}"']), encoding="utf-8")
    shell("game", "add", folder / "veil.toml")
    return Fight("veil", *PAIR)


def test_an_attack_is_told_as_it_goes_and_no_older_roll_is_shown_beside_a_new_question(gm):
    brann = gm.command("set Ogre defend=none", "dice players").seat("Brann")
    gm.command("check Brann str 12")
    brann.answer(9)
    assert rolls(brann) == ["check d20[9] + STR 7 = 16 passes"]
    gm.command("attack Ogre")
    assert prompt(brann) == "Roll for accuracy" and not rolls(brann)
    brann.answer(15)
    assert (rolls(brann), news(brann)) == (["accuracy d20[15] + ACU 4 = 19"], ["Brann's Sword hits Ogre"])
    brann.answer(4)
    assert rolls(brann) == ["accuracy d20[15] + ACU 4 = 19", "damage d6[4] + STR 7 = 11"]
    assert news(brann) == ["Brann's Sword hits Ogre", "Ogre takes damage"]


def test_the_apps_rolls_are_shown_and_outlast_a_restart():
    fight = Fight.demo("dreamscape")
    fight.do("attack Ogre defend=none")
    accuracy = fight.log.partition("accuracy ")[2].partition(" ≥")[0].partition(" <")[0]
    with sharing(fight) as gm:
        assert rolls(gm.seat("Brann"))[0] == f"accuracy {accuracy}"


def test_it_stays_in_view_but_is_marked_once_something_else_has_happened(gm):
    brann = gm.seat("Brann")
    gm.command("attack Brann by=Ogre defend=none dice=19,3", "note Ogre quiet")
    report = brann.snapshot["report"]
    assert report["lines"][0] == "Ogre's Club hits Brann" and "Brann loses" in report["lines"][1]
    assert not report["is_old"] and not report["rolls"]
    gm.command("damage Ogre 1")
    assert brann.snapshot["report"] == report | {"is_old": True}


def test_a_check_that_the_gm_makes_on_the_quiet_is_not_told(gm):
    brann = gm.seat("Brann")
    before = brann.snapshot
    gm.command("check Brann per 12")
    assert brann.snapshot | {"offers": []} == before | {"offers": []} and "offers" not in brann.snapshot


def test_a_fudged_roll_is_shown_as_the_gm_has_it(gm):
    brann = gm.command("dice players").seat("Brann")
    gm.command("check Brann str 12").type_roll(2).command("fudge 1 12")
    assert rolls(brann) == ["check d20[12] + STR 7 = 19 passes"]


@pytest.mark.parametrize("damage", ["1d6+str", "2*(1d6+str)"])
def test_a_secret_weakness_is_in_no_total(gm, damage):
    brann = gm.command(f'weapon Brann Sword damage="{damage}"', "dice players").seat("Brann")
    gm.command("tag Brann cursed secret str=-3", "attack Ogre defend=none dice=15,1")
    assert rolls(brann)[1].endswith("= 8" if damage == "1d6+str" else "= 16")


def test_dreamstuff_is_in_the_total(share):
    gm = share(Fight("two-selves", *PAIR, "world dream", "set Ann dreamstuff=2"))
    ann = gm.seat("Ann")
    gm.command("check Ann wits 12")
    ann.answer(11)
    assert rolls(ann)[0].endswith("[11] = 11 fails")
    ann.play("/offer", "Spend Dreamstuff for +2 (2 left)")
    assert rolls(ann)[0].endswith("[11] + Dreamstuff 2 = 13 passes") and "= 13" in gm.fight.log


@pytest.mark.parametrize("targets", ["Wren", "Wren,Corvin"])
def test_a_soak_is_asked_for_with_the_reason(share, targets):
    gm = share(Fight.demo("dreaming-awake")).command("dice players")
    wren = gm.seat("Wren")
    gm.command(f"attack {targets} by=Captain defend=parry bonus=40")
    while prompt(wren) != "Roll for soak":
        gm.type_roll(1)
    assert wren.snapshot["question"]["about"].endswith("has hit you")


def test_a_spell_is_told_to_its_caster_alone(gm):
    brann, mira = gm.seat("Brann"), gm.seat("Mira")
    gm.command("next dice=8", "cast Fireball Ogre invest=3")
    assert news(mira) == ["Mira starts Fireball", "Mira puts 3 into Fireball, now 3/12"]
    assert "Fireball" not in str(brann.snapshot)


def test_death_saves_concentration_and_advantage_are_asked_of_whoever_rolls_them(share):
    gm = share(Fight.demo("d20")).command("dice players", "cast Hearten Garrick by=Tobin", "damage Nell 21")
    nell, tobin = gm.seat("Nell"), gm.seat("Tobin")
    gm.command("damage Tobin 4")
    assert prompt(tobin) == "Roll for concentration" and prompt(nell) is None
    tobin.answer(3)
    assert news(tobin)[:2] == ["Tobin loses 4 HP", "Tobin loses concentration"]
    while not gm.next_turn().stack.opened.question:
        pass
    assert prompt(nell) == "Roll for death save" and prompt(tobin) is None
    nell.answer(12)
    assert (rolls(nell), news(nell)) == (["death save d20[12] = 12"], ["Nell passes a death save"])
    gm.command("attack Tobin by=Drake with=Breath defend.advantage")
    assert prompt(tobin) == "Roll for save with advantage (1 of 2)"


def test_fate_dice_can_total_less_than_nothing(share):
    gm = share(Fight(added("tides"), *PAIR, "set Ann fight=1"))
    ann = gm.seat("Ann")
    gm.command("attack Rat")
    assert ann.snapshot["question"]["faces"] == list(range(-4, 5))
    ann.answer(-3)
    assert rolls(ann) == ["attack 4dF[-3] + fight 1 = -2"]


def test_the_lower_roll_counts_where_lower_is_better(share):
    gm = share(Fight(added("fog"), *PAIR, "set Rat defend=none"))
    ann = gm.seat("Ann")
    gm.command("attack Rat advantage")
    ann.answer(99)
    ann.answer(98)
    assert [roll.endswith("unused") for roll in rolls(ann)] == [True, False]


@pytest.mark.parametrize(
    "formula", ["d6 - target.guard", "max(0, d6 - target.guard)", "2*(d6 + might - target.guard)"]
)
def test_no_foes_figure_shows_through_a_players_own_roll(share, tmp_path, formula):
    gm, shown = share(fight_with_damage(f"40 + {formula}", tmp_path)), []
    ann = gm.seat("Ann")
    for guard in (0, 3):
        gm.command(f"set Rat guard={guard}", "attack Rat")
        asked = ann.snapshot["question"]
        ann.answer(5)
        shown.append((asked, ann.snapshot["report"], gm.fight.now("Rat")))
        gm.undo()
    assert shown[0][:2] == shown[1][:2] and shown[0][2] != shown[1][2]
    assert shown[0][1]["rolls"][0]["is_partial"]


def test_dice_that_a_foes_figure_counts_out_are_the_gms_to_roll(share, tmp_path):
    gm = share(fight_with_damage("(target.guard)d6", tmp_path))
    ann = gm.seat("Ann")
    assert gm.command("attack Rat").stack.opened.question and prompt(ann) is None
    assert gm.type_roll(7).fight.now("Rat") < 90 and not rolls(ann)
