"""Keys that come together are saved once, and always before they are painted."""

import os
import threading
from collections import deque
from functools import partial

import pytest

from tests.helpers import Fight, Keys, library, shell, split_keys
from tests.storage.test_faults import take_report
from tracker.ui.fight import layout


def burst(app, keys, paint=lambda: None):
    app.stack.take_together(deque(partial(app.stack.press, key) for key in split_keys(keys)), paint)
    return app


def flushes_waited_for(monkeypatch):
    """A list that grows by one for each flush on this thread from now on."""
    flushes, thread, fsync = [], threading.current_thread(), os.fsync

    def counted(descriptor):
        if threading.current_thread() is thread:
            flushes.append(descriptor)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", counted)
    return flushes


@pytest.mark.parametrize("actions", [1, 5, 150])
def test_one_flush_comes_before_the_paint_and_all_is_on_disk_by_then(mill, monkeypatch, actions):
    burst(mill, "d71⏎u")
    flushes, at_paint = flushes_waited_for(monkeypatch), []
    burst(
        mill, "d71⏎" * actions, lambda: at_paint.append((len(flushes), mill.fight.log.count("Ogre takes 1")))
    )
    assert at_paint == [(1, actions)]


def test_an_action_that_is_no_key_waits_for_one_flush_and_is_on_disk_when_it_is_told(mill, monkeypatch):
    opened = burst(mill, "d71⏎u").stack.opened
    flushes, when_told = flushes_waited_for(monkeypatch), []
    opened.subscribe(lambda _: when_told.append((len(flushes), mill.fight.now("Ogre"))))
    opened.submit("damage Ogre 4", "Sam", opened.seen())
    assert when_told == [(1, 21)]


def test_history_that_is_sealed_after_a_paint_can_all_be_undone(mill):
    before = mill.fight.state
    for _ in range(150):
        burst(mill, " ")
    assert list(mill.fight.path.with_suffix(".d").glob("history-*"))
    mill.fight.do("undo 150")
    assert mill.fight.state == before


def test_a_burst_is_backed_up(mill):
    burst(mill, "d74⏎").fight.path.write_text("{", encoding="utf-8")
    shell("recover", "Test")
    assert mill.fight.now("Ogre") == 21


@pytest.mark.parametrize("then", ["q", "o", "o⏎", "<tab>"])
def test_a_burst_that_leaves_the_fight_is_saved_first(mill, then):
    assert burst(mill, "d74⏎" + then).fight.now("Ogre") == 21
    mill.fight.do("damage Ogre 1")


def test_a_burst_that_ends_the_fight_carries_the_wounds_once():
    app = Keys(Fight("dreamscape", "add Torvald", "start"))
    burst(app, "d13⏎E")
    track = library("dreamscape")["Torvald"]["tracks"]["hp"]
    assert app.fight.json["ended"] and track["max"] - track["now"] == 3


def test_a_burst_joins_in_with_what_another_window_did(mill):
    mill.fight.do("damage Ogre 10")
    assert burst(mill, ":damage Ogre 1⏎:damage Ogre 2⏎").fight.now("Ogre") == 12


@pytest.mark.parametrize("last", ["", "q"])
def test_a_burst_that_cannot_be_saved_says_so_in_its_paint(mill, monkeypatch, last):
    def full(_):
        raise OSError(28, "No space left on device")

    painted = []
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        burst(mill, "d74⏎d71⏎" + last, lambda: painted.append(mill.screen))
    assert "NOT SAVED" in painted[0] and not mill.stack.finished and mill.fight.now("Ogre") == 25
    assert burst(mill, "<escape>d71⏎").fight.now("Ogre") == 19 and "NOT SAVED" not in mill.screen


def test_a_bug_in_saving_is_not_shown_as_saved(mill, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tracker.storage.fight_file.FightFile.write", lambda *_: 1 / 0)
        assert "NOT SAVED" in burst(mill, "d74⏎").screen and take_report(home)
    assert burst(mill, "d71⏎").fight.now("Ogre") == 20


def test_a_bug_in_drawing_takes_back_the_bursts_last_action(mill, home, monkeypatch):
    body = layout.body
    monkeypatch.setattr(
        layout, "body", lambda app, *size: body(app, *size) if app.opened.fight.scene.turn == 1 else 1 / 0
    )
    burst(mill, "d74⏎ ", lambda: mill.screen)
    assert take_report(home) and (mill.fight.now("Ogre"), mill.fight.turn) == (21, (1, "Brann"))
