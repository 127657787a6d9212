"""A secret tag, or a foe's figure, that changes which dice a player has or what is added to them."""

import re

import pytest

from tests.helpers import Fight
from tests.web.sharing import added, rolls
from tests.web.test_reports import fight_with_damage

PAIR = ("add Ann pc init=9", "add Rat init=1", "start", "dice auto")
CHANGED_DICE = [
    ("two-selves", "set Ann physical=12", "physical=-6", "check Ann physical 1"),
    ("neon", "set Ann combat=3", "combat=-1", "check Ann combat 0"),
    ("neon", "set Ann combat=3", "bonus=-2", "check Ann combat 0"),
    ("dust", "set Ann brawn=8", "brawn=-2", "check Ann brawn 0"),
]


def sums(phone):
    """With no faces and no totals."""
    return [re.sub(r"\[[-+, 0-9]*\]| = .*", "", roll) for roll in rolls(phone)]


@pytest.mark.parametrize(("game", "stats", "curse", "check"), CHANGED_DICE)
def test_dice_that_a_secret_tag_changes_are_shown_only_if_they_are_asked_for(
    share, game, stats, curse, check
):
    gm = share(Fight(added(game), *PAIR, stats, f"tag Ann cursed secret {curse}"))
    ann = gm.seat("Ann")
    gm.command(f"{check} 1")
    (roll,) = ann.snapshot["report"]["rolls"]
    assert (roll["working"], roll["total"], roll["verdict"]) == ("", None, "passes")
    gm.command("dice players", f"{check} 1")
    ann.answer("roll")
    assert " = " in rolls(ann)[0]
    gm.command(
        "dice auto", "untag Ann cursed", f"tag Ann tired {curse}", "tag Ann watched secret", f"{check} 1"
    )
    assert " = " in rolls(ann)[0]


def test_dreamstuff_is_offered_on_dice_that_are_not_shown_and_hides_none_that_were(share):
    lines = "world dream", "set Ann dreamstuff=9 mental=9", "tag Ann cursed secret mental=-3"
    gm = share(Fight("two-selves", *PAIR, *lines))
    ann = gm.seat("Ann")
    gm.command("check Ann wits 12 1 dice=11")
    assert ann.play("/offer", ann.snapshot["offers"][0]).status == 200
    assert rolls(ann) == ["check (Wits) passes"]
    gm.command("dice players", "check Ann wits 12 1")
    ann.answer(11)
    ann.play("/offer", ann.snapshot["offers"][0])
    assert "[11]" in rolls(ann)[0] and "Dreamstuff 2" in rolls(ann)[0]


def test_initiative_with_fewer_dice_is_not_shown(share):
    gm = share(Fight("two-selves", "add Ann pc mental=12", "add Rat", "tag Ann cursed secret mental=-6"))
    ann = gm.command("dice auto").seat("Ann")
    gm.command("start")
    assert rolls(ann) == ["initiative"]


@pytest.mark.parametrize(
    ("game", "stats", "curse", "lines"),
    [
        ("two-selves", "physical=11", "physical=-1", ["start", "check Ann physical 1 1"]),
        ("two-selves", "mental=11 wits=0", "mental=-1", ["start"]),
        ("dreamscape", "acu=6 per=5", "acu=-3", ["start"]),
        ("d20", "wis=18", "wis=-6", ["start", "spell Ann Cure heal=1d8+mod.wis", "cast Cure Ann by=Ann"]),
    ],
)
def test_what_is_added_to_the_dice_is_what_they_would_expect(share, game, stats, curse, lines):
    gm, shown = share(Fight(game, f"add Ann pc {stats}", "add Rat", "dice auto")), []
    ann = gm.seat("Ann")
    for effect in ("", curse):
        gm.command(f"tag Ann cursed secret {effect}", *lines)
        shown.append(sums(ann))
        gm.command(f"undo {len(lines) + 1}")
    assert shown[0] and shown[0] == shown[1]


@pytest.mark.parametrize("curse", ["", "wis=-6"])
def test_healing_by_a_formula_has_its_whole_total(share, curse):
    lines = "set Ann wis=18", 'spell Ann Cure heal="2*(1d8+mod.wis)"', f"tag Ann cursed secret {curse}"
    gm = share(Fight("d20", *PAIR, *lines))
    ann = gm.seat("Ann")
    gm.command("cast Cure Ann dice=3")
    assert rolls(ann)[0].endswith("= 14")


@pytest.mark.parametrize(
    ("formula", "secret"),
    [
        ("d6 + if(target.guard > 2, 0, 3)", "set Rat guard=5"),
        ("d6 + if(target.guard > 2, 0, d4)", "set Rat guard=5"),
        ("d6 + if(might > 0, 3, 0)", "tag Ann cursed secret might=-1"),
    ],
)
def test_an_if_in_a_formula_gives_no_secret_away(share, tmp_path, formula, secret):
    gm, shown = share(fight_with_damage(formula, tmp_path)).command("dice auto"), []
    ann = gm.seat("Ann")
    for line in ("note Rat quiet", secret):
        gm.command(line, "attack Rat")
        shown.append((sums(ann), [roll["is_partial"] for roll in ann.snapshot["report"]["rolls"]]))
    assert shown[0] == shown[1]


@pytest.mark.parametrize(
    ("game", "stat"), [("dreamscape", "str"), ("two-selves", "physical"), ("d20", "str")]
)
@pytest.mark.parametrize("bonus", [1, 3])
def test_an_open_tag_still_counts_beside_a_secret_one_of_its_name(share, game, stat, bonus):
    trap = f"check Ann {stat} 99 tag=blessed tag.secret tag.bonus={bonus}"
    gm = share(Fight(game, *PAIR, "tag Ann blessed bonus=2", trap))
    ann = gm.seat("Ann")
    gm.command(f"check Ann {stat} 1 1")
    assert sums(ann)[0].endswith(" + blessed 2")


def test_the_page_shows_just_how_such_a_roll_came_out(share, sit):
    gm = share(Fight("two-selves", *PAIR, "set Ann physical=12", "tag Ann cursed secret physical=-6"))
    ann = sit(gm, "Ann")
    gm.command("check Ann physical 1 1")
    ann.sees("check (Physical) passes", "body")
