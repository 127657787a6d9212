"""Who is let in, and how much anyone may ask."""

import socket
from contextlib import ExitStack, suppress

import pytest

from scripts.phones import Phone
from tracker.web import limits


def test_without_the_link_there_is_only_the_empty_page(gm):
    stranger = Phone(gm.invite)
    page = stranger.request("GET", "/")
    assert page.status == 200 and b"Brann" not in page.body and gm.invite.link.encode() not in page.body
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert stranger.request("GET", "/events").status == stranger.request("GET", "/events?tv").status == 401
    assert stranger.post("/seat", "Brann").status == 401
    assert stranger.request("GET", "/../server.py").status == 404


def test_a_phone_cannot_choose_its_own_token(gm):
    phone = Phone(gm.invite)
    phone.cookies["dreamtrack-phone"] = "a" * 22
    assert phone.enter().cookies["dreamtrack-phone"] != "a" * 22


def test_the_short_code_is_taken_however_it_is_typed_until_five_wrong_tries(gm):
    phone, code = Phone(gm.invite), gm.invite.code
    assert phone.post("/enter", f" {code[:3]}-{code[3:]}".lower()).status == 200
    assert [phone.post("/enter", "000000").status for _ in range(6)] == [401] * 5 + [429]
    assert phone.post("/enter", code).status == 429
    assert phone.post("/enter", gm.invite.link).status == 200


@pytest.mark.parametrize(
    "headers", [{"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}]
)
def test_another_site_cannot_ask_on_a_phones_behalf(gm, headers):
    brann = gm.seat("Brann")
    assert brann.request("GET", "/events", **headers).status == 403
    assert brann.request("POST", "/withdraw", "{}", **headers).status == 403
    assert brann.request("POST", "/withdraw", "{}", Origin=None).status == 403


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"text": 1}', b'{"by": "Ogre"}', b"[" * 4000])
def test_a_malformed_request_is_refused(gm, body):
    assert gm.seat("Brann").request("POST", "/act", body).status == 400


def test_a_large_request_is_refused(gm):
    assert Phone(gm.invite).post("/enter", "x" * limits.MOST_BYTES).status == 413


def test_what_is_not_http_prints_nothing_over_the_gms_screen(gm, capfd):
    with socket.create_connection((gm.invite.address, gm.invite.port)) as connection:
        connection.sendall(b"\x16\x03\x01 nonsense\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert capfd.readouterr() == ("", "")


def test_too_many_requests_are_refused(gm, monkeypatch):
    monkeypatch.setattr("tracker.web.limits.monotonic", lambda: 0)
    phone = Phone(gm.invite)
    assert [phone.request("GET", "/icon.svg").status for _ in range(251)] == [200] * 250 + [429]


def test_the_table_holds_so_many_screens(gm):
    phone = Phone(gm.invite).enter()
    with ExitStack() as streams:
        for _ in range(limits.MOST_STREAMS):
            streams.enter_context(phone.listen())
        assert "The table is full" in phone.post("/knock").json["error"]
        assert phone.request("GET", "/events").status == 503


def test_one_address_has_so_many_connections_and_an_idle_one_is_closed(gm, monkeypatch):
    Phone(gm.invite).enter()
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 600)
    where = gm.invite.address, gm.invite.port
    with ExitStack() as held:
        for _ in range(limits.MOST_FROM_ONE_ADDRESS + 1):
            last = held.enter_context(socket.create_connection(where, timeout=30))
        with suppress(ConnectionResetError):
            assert last.recv(1) == b""
    gm.press("<escape>")
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.01)
    with socket.create_connection(where, timeout=30) as idle, suppress(ConnectionResetError):
        assert idle.recv(1) == b""


def test_a_quiet_stream_has_a_heartbeat(gm, monkeypatch):
    monkeypatch.setattr("tracker.web.server.HEARTBEAT", 0.01)
    with gm.seat("Brann").listen() as stream:
        assert stream.event().startswith(b"data: {") and stream.event().startswith(b"event: beat")


def test_a_phone_that_reads_nothing_holds_nobody_up(gm):
    gm.command("add 400 Rat init=1")
    slow, quick = gm.seat("Brann"), gm.seat("Mira")
    with slow.listen(), quick.listen() as stream:
        for turn in range(120):
            assert stream.snapshot()["view"]["combatants"][-1]["tags"] == [
                {"name": "seen", "rounds": None}
            ] * (turn % 2)
            gm.undo() if turn % 2 else gm.command("tag Rat400 seen")
