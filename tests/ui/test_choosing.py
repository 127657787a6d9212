"""Choosing combatants, weapons and tags by keys."""

from tests.helpers import Fight
from tests.keys import Keys


def test_choosing_by_name_by_arrows_and_by_marks(mill):
    mill.begin_damage().pick_by_name("gob*").enter(1)
    mill.begin_damage().down().confirm().enter(1)
    mill.pick("Goblin 1").mark().mark().begin_damage().confirm().enter(1)
    mill.begin_damage().mark_whole_side().down().mark_for_half().confirm().enter(4)
    assert [mill.fight.now(f"Goblin {n}") for n in (1, 2, 3)] == [5, 6, 6]


def test_tab_changes_the_weapon_and_it_is_remembered(mill):
    mill.command("set all defend=none", "tag Brann sure bonus=20")
    mill.begin_attack().next_weapon().pick("Ogre")
    mill.attack("Ogre")
    assert mill.fight.log.count("fist hits") == 2


def test_called_out_damage_with_offsets_and_four_thirds(mill):
    mill.begin_damage().pick("Ogre").type_text(9).toggle_offsets().toggle_four_thirds()
    assert "×4/3 = 12 − Hide 2 = 10" in mill.screen
    assert mill.confirm().fight.now("Ogre") == 15


def test_tags_complete_from_those_already_used(mill):
    mill.tag("Goblin 1", "dazzled").untag("Goblin 1")
    mill.tag("Goblin 2", "da 2").tag("Goblin 3", '"pro"')
    assert (mill.fight.tags("Goblin 2"), mill.fight.tags("Goblin 3")) == (["dazzled"], ["pro"])


def test_marking_by_label_and_finding_a_field(mill):
    mill.mark().pick("Goblin 3").mark().pick("Ogre").begin_damage().confirm().enter(2)
    mill.edit_sheet("Brann").down().find_field("luck").type_value(4)
    assert (mill.fight.now("Goblin 3"), mill.fight.now("Ogre"), mill.fight.who("Brann")["stats"]["luck"]) == (
        9,
        23,
        4,
    )


def test_labels_of_several_keys():
    app = Keys(Fight("dreamscape", "add 70 Goblin"))
    app.damage("@02", 1).damage("@0012", 2)
    assert (app.fight.now("Goblin 35"), app.fight.now("Goblin 68")) == (10, 9)


def test_a_mark_goes_with_its_combatant(mill):
    assert "Marked" not in mill.mark().pick("Goblin 1").command("remove gob1").begin_damage().screen
