"""Answering a rule's questions by keys, and stepping back through them."""


def test_escape_steps_back_keeping_the_dice(mill):
    before = mill.command("tag all sure bonus=20").fight.state
    asked = mill.attack("Goblin 1").words.split("accuracy")[1][:12]
    assert "Whom?" in mill.back().screen
    assert asked in mill.pick("Goblin 2").words and "Does Goblin 2" in mill.words
    mill.back().back()
    assert mill.fight.state == before


def test_escape_steps_back_through_typed_dice(mill):
    mill.set_dice("typed").attack("Goblin 1").type_roll(13).answer("y").type_roll(5)
    assert "Goblin 1's escape" in mill.screen
    assert "second accuracy" in mill.back().screen
    assert "d20[13]" in mill.back().words and "try to avoid" in mill.words


def test_an_impossible_roll_is_asked_for_again(mill):
    assert "cannot show 25" in mill.set_dice("typed").attack("Goblin 1").type_roll(25).screen
    assert "try to avoid" in mill.type_roll(15).words


def test_a_run_of_keys_is_one_step_of_undo_and_is_echoed(mill):
    before = mill.set_dice("typed").fight.state
    mill.attack("Goblin 1").type_roll(13).answer("y").type_roll(5).type_roll(14).type_roll(2)
    assert ': attack "Goblin 1" defend=evade dice=13,5,14,2' in mill.screen and "−11" in mill.screen
    assert mill.undo().fight.state == before


def test_a_refused_limit_is_forced_with_one_key(mill):
    assert "press !" in mill.command("next dice=1").cast("Fireball", at="Goblin 1", mana=9).words
    assert "Forced" in mill.force().fight.log


def test_digits_do_not_answer_a_defence(mill):
    assert "Answer this first" in mill.command("attack gob1 dice=15").press("12").screen
