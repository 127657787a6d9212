"""Opening the table, getting a seat, and keeping or losing it."""

import re
import socket
import subprocess
import sys

import pytest
import segno

from scripts.phones import Phone, invite_on_loopback
from scripts.terminal import DREAMTRACK, Terminal
from tests.helpers import Fight, refusal
from tests.web.sharing import SharingKeys, fate, sharing, verbs


def is_listening(invite):
    with socket.socket() as probe:
        return probe.connect_ex((invite.address, invite.port)) == 0


def test_nothing_listens_until_the_gm_asks_or_after_they_stop():
    gm = SharingKeys(Fight.demo("dreamscape"))
    with gm.table:
        assert not is_listening(gm.press(" ").invite)
        assert Phone(gm.open_sharing().invite).enter().snapshot["view"]["turn"] == "Mira"
        assert "Sharing has stopped" in gm.press("s").words
        assert not is_listening(gm.invite)


def test_a_fight_is_played_without_loading_the_web_libraries(demo):
    script = (
        "import sys; from tests.helpers import *; Keys(Saved('Test')).next_turn().screen;"
        "print(*{'aiohttp', 'segno', 'ifaddr', 'tracker.web'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


def test_the_qr_code_is_the_link_and_fits_80_by_24_with_the_longest_address(gm):
    link = f"http://{gm.invite.address}:{gm.invite.port}/#{gm.invite.link}"
    wanted = [list(row) for row in segno.make(link, error="l", micro=False).matrix_iter(border=4)]
    lines = [line[: len(wanted)] for line in gm.open_sharing().screen.splitlines()[1:]]
    drawn = [[int(cell in half) for cell in line] for line in lines for half in ("▀█", "▄█")]
    assert drawn[: len(wanted)] == wanted
    gm.stack.sharing.seating.listen_at("192.168.178.123", 65535)
    assert "█▀▀▀▀▀█" in gm.screen and "192.168.178.123:65535" in gm.screen and "firewall" in gm.words


def test_a_player_picks_a_character_and_one_key_admits_them(gm):
    phone = Phone(gm.invite).enter()
    assert phone.snapshot["characters"] == ["Brann", "Mira", "Tamsin"]
    assert phone.post("/seat", "Ogre").status == 422
    phone.post("/seat", "Brann")
    assert phone.snapshot["seat"] == "asked" and "sheet" not in phone.snapshot
    assert phone.act("attack").status == 422
    assert "Brann asks for a seat" in gm.words
    gm.take()
    assert phone.snapshot["name"] == "Brann" and verbs(phone) == ["next", "attack", "check"]


def test_a_declined_phone_is_told_and_so_is_one_whose_character_leaves(gm):
    phone = Phone(gm.invite).enter()
    phone.post("/seat", "Brann")
    gm.decline()
    assert fate(phone) == ("declined", "The GM said no.") and "seat" not in phone.snapshot
    phone.post("/seat", "Mira")
    gm.command("remove Mira")
    assert fate(phone)[0] == "overtaken" and "asks for a seat" not in gm.words


def test_seats_last_from_fight_to_fight_and_through_a_rename(gm):
    phone = gm.seat("Mira")
    gm.command("set Mira name=Mirabel")
    assert phone.snapshot["name"] == "Mirabel"
    gm.open_home().new_fight("dreamscape", "Second")
    assert phone.snapshot["seat"] == "absent"
    gm.command("add Mirabel pc")
    assert phone.snapshot["seat"] == "seated"


def test_the_link_and_seats_last_across_a_restart():
    fight = Fight.demo("dreamscape")
    with sharing(fight) as gm:
        cookies, link = gm.seat("Brann", is_trusted=True).cookies, gm.invite.link
    with sharing(fight) as gm:
        phone = Phone(gm.invite)
        phone.cookies = cookies
        phone.act("attack", "Ogre")
        assert gm.invite.link == link and "Brann attacks Ogre" in gm.words


def test_removing_a_seat_and_renewing_the_link(gm):
    brann, mira = gm.seat("Brann"), gm.seat("Mira")
    gm.open_sharing().press("x")
    assert "sheet" not in brann.snapshot and "sheet" in mira.snapshot
    with mira.listen() as stream:
        stream.snapshot()
        gm.press("r").choose("Renew")
        assert stream.event() == b""
    assert mira.request("GET", "/events").status == 401
    assert mira.post("/enter", gm.invite.link).status == mira.post("/enter", gm.invite.code).status == 401


def test_a_damaged_file_of_seats_means_a_new_link_and_says_so(home):
    gm = SharingKeys(Fight.demo("dreamscape"))
    (home / "sharing" / "table.json").write_text("{", encoding="utf-8")
    with gm.table, pytest.MonkeyPatch.context() as patch:
        patch.setattr("tracker.web.addresses.chosen", lambda *_: "127.0.0.1")
        assert "everyone joins again" in gm.open_sharing().words


def test_share_names_what_is_wrong_with_an_address_a_port_or_a_second_window(gm, home):
    assert "sharing already" in refusal("share", "Test", "--address", "127.0.0.1")
    gm.open_sharing().press("s")
    assert "no address “203.0.113.9”" in refusal("share", "Test", "--address", "203.0.113.9")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port}" in refusal("share", "Test", "--address", "127.0.0.1", "--port", port)


def test_share_prints_the_link_first_and_takes_the_gms_answers(home):
    fight, invite = Fight.demo("dreamscape"), invite_on_loopback(home)
    with Terminal("share", "Test", "--address", "127.0.0.1", home=home, size=(120, 60)) as console:
        assert console.wait_for("Ctrl+C").text.split()[0] == f"http://127.0.0.1:{invite.port}/#{invite.link}"
        cells = [cell for row in console.screen.buffer.values() for cell in row.values() if cell.data == "█"]
        assert {(cell.fg, cell.bg) for cell in cells} == {("000000", "ffffff")}
        phone = Phone(invite).enter()
        phone.post("/seat", "Brann")
        console.wait_for("Brann asks for a seat").type("y\r")
        with phone.listen() as stream:
            while "sheet" not in stream.snapshot():
                pass
            phone.act("attack", "Ogre")
            console.wait_for("Brann asks to attack").type("n\r")
            fight.do("next")
            while stream.snapshot()["view"]["turn"] != "Mira":
                pass
        console.send("\x03")
        assert console.wait_for_exit() == 0 and "Traceback" not in console.text


@pytest.mark.posix
def test_share_goes_on_with_nothing_to_read_and_any_free_port(demo):
    arguments = [DREAMTRACK, "share", "Test", "--address", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        link = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/#[\w-]{22}\n", process.stdout.readline())
        socket.create_connection(("127.0.0.1", int(link[1]))).close()
        process.terminate()
        assert process.wait() == 0
