"""Each seat is held by a phone, which the GM can tell from the others and see to be there."""

import asyncio
import time

import pytest

from scripts.phones import Phone
from tests.web.sharing import fate


def test_opening_the_link_again_keeps_the_place_in_the_queue(gm):
    phone = gm.table.phone()
    phone.post("/seat", "Brann")
    assert phone.enter().snapshot["seat"] == "asked"
    gm.take()
    assert phone.snapshot["seat"] == "seated"


def test_asking_again_from_another_browser_leaves_one_request(gm):
    camera, browser = gm.table.phone(), gm.table.phone()
    camera.post("/seat", "Brann")
    browser.post("/seat", "Brann")
    assert "1 asking" in gm.words and fate(camera)[0] == "overtaken"
    gm.take()
    assert browser.snapshot["seat"] == "seated" and len(gm.stack.sharing.seating.seats) == 1


def test_a_seat_moves_from_the_browser_that_the_phone_has_left(gm):
    camera, browser = gm.seat("Brann"), gm.table.phone()
    browser.post("/seat", "Brann")
    assert "on phone 2 (127.0.0.1), in place of phone 1" in gm.words
    gm.take()
    assert browser.snapshot["seat"] == "seated" and "has moved" in camera.snapshot["notice"]
    assert len(gm.stack.sharing.seating.seats) == 1


def test_a_second_phone_for_a_character_is_marked_for_both(gm):
    first, second = gm.seat("Brann"), gm.table.phone()
    with first.listen():
        assert second.snapshot["taken"] == ["Brann"]
        second.post("/seat", "Brann")
        assert "on phone 2 (127.0.0.1), but has one already on phone 1" in gm.words
        words = gm.take().open_sharing().words
    assert "Brann phone 1 asks connected" in words and "Brann phone 2 asks away" in words
    assert [phone.snapshot["number"] for phone in (first, second)] == [1, 2]


def test_a_phone_is_told_when_its_seat_is_taken_or_the_link_renewed(gm):
    brann = gm.seat("Brann")
    gm.open_sharing().press("x")
    assert "taken your seat away" in brann.snapshot["notice"]
    brann.post("/seat", "Mira")
    assert "notice" not in brann.snapshot
    gm.press("r").choose("Renew")
    assert "has made a new link" in brann.post("/knock").json["error"]
    assert Phone(gm.invite).post("/knock").json == {}


def test_a_phone_that_has_stopped_speaking_is_away(gm, monkeypatch):
    brann, now = gm.open_sharing().seat("Brann"), time.monotonic()
    with brann.listen():
        assert "asks connected" in gm.words
        monkeypatch.setattr("tracker.web.server.monotonic", lambda: now + 25)
        assert "asks away" in gm.words
        brann.post("/here")
        assert "asks connected" in gm.words


@pytest.mark.posix
def test_it_goes_on_listening_after_a_phone_drops_as_it_connects(gm, monkeypatch):
    gm.table.phone()
    accept, drops = asyncio.SelectorEventLoop.sock_accept, [ConnectionResetError()]

    async def accept_or_drop(loop, listening):
        if drops:
            raise drops.pop()
        return await accept(loop, listening)

    monkeypatch.setattr(asyncio.SelectorEventLoop, "sock_accept", accept_or_drop)
    assert [gm.table.phone().snapshot["view"]["turn"] for _ in range(2)] == ["Brann"] * 2 and not drops
