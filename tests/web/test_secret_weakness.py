"""A secret tag is in no figure that the players see, until a track is really empty."""

import re

import pytest

from tests.helpers import Fight
from tests.web.outlets import outlets


def assert_everywhere(fight, phone, label, figures, condition):
    shown = outlets(phone)
    for outlet in ("text", "recap", "watch"):
        (row,) = [line for line in shown[outlet].splitlines() if re.search(rf"Torvald.*{label} \d+/", line)]
        assert f"{label} {figures}" in row and condition in row
    view, sheet = phone.snapshot["view"], phone.snapshot["sheet"]
    key = next(key for key, each in view["labels"].items() if each == label)
    assert view == fight.players
    assert "{now}/{max}".format_map(view["combatants"][0]["tracks"][key]) == figures
    assert [line["text"] for line in sheet["lines"] if line["label"] == label] == [figures]


@pytest.mark.parametrize(
    ("game", "stats", "curse", "label", "condition"),
    [
        ("dreamscape", "str=7 acu=4", "str=-3", "HP", "down"),
        ("dreamscape", "per=7 cog=4 archetype=wizard", "per=-3", "MP", "unhurt"),
        ("dreaming-awake", "toughness=8", "toughness=-3", "Physical", "down"),
        ("two-selves", "physical=12", "physical=-6", "Health", "Setback"),
    ],
)
def test_a_track_that_is_really_empty_is_shown_empty(share, game, stats, curse, label, condition):
    fight, track = Fight(game, f"add Torvald pc init=9 {stats}", "add Rat init=1", "start"), label.lower()
    gm, seen_most = share(fight), fight.now("Torvald", track)
    phone = gm.command(f"tag Torvald cursed {curse} secret").seat("Torvald")
    real_most = fight.now("Torvald", track)
    assert real_most < seen_most

    gm.command(f"damage Torvald {real_most - 1} {track}")
    assert_everywhere(fight, phone, label, f"{seen_most - real_most + 1}/{seen_most}", "")
    gm.command(f"damage Torvald 1 {track}")
    assert_everywhere(fight, phone, label, f"0/{seen_most}", condition)
