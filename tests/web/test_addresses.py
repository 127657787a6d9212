"""Which of the laptop's addresses the link has. The adapters are made up, and nothing listens on them."""

import socket
from types import SimpleNamespace

import pytest

from tests.helpers import Fight
from tests.web.sharing import SharingKeys
from tracker.storage.data_folder import DataFolder
from tracker.web import addresses
from tracker.web.seating import Seating

LINUX = """Iface\tDestination\tGateway\tFlags
docker0\t000011AC\t00000000\t0001
wlan0\t00000000\t0100000A\t0003
eth0\t0001A8C0\t00000000\t0001"""
MACOS = """Destination        Gateway            Flags               Netif Expire
default            10.0.0.1           UGScg                 en0
192.168.64         link#20            UC              bridge100      !"""
WINDOWS = """Network Destination        Netmask          Gateway       Interface  Metric
          0.0.0.0          0.0.0.0         10.0.0.1         10.0.0.7     35
      192.168.1.0    255.255.255.0         On-link       192.168.1.2    281"""


@pytest.fixture
def laptop(monkeypatch):
    def laptop(routes, **adapters):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=number)])
            for name, number in ({"lo": "127.0.0.1"} | adapters).items()
        ]
        monkeypatch.setattr("ifaddr.get_adapters", lambda: found)
        monkeypatch.setattr(addresses, "_routes", lambda: routes)

    return laptop


@pytest.mark.parametrize(
    ("routes", "adapters"),
    [
        (LINUX, {"docker0": "172.17.0.1", "eth0": "192.168.1.2", "wlan0": "10.0.0.7"}),
        (MACOS, {"bridge100": "192.168.64.1", "en5": "192.168.1.2", "en0": "10.0.0.7"}),
        (WINDOWS, {"Ethernet": "192.168.1.2", "WiFi": "10.0.0.7"}),
        ("", {"bridge100": "192.168.64.1", "en0": "10.0.0.7"}),
        ("default 10.8.0.1 UGS utun3", {"utun3": "10.8.0.2", "en0": "10.0.0.7"}),
    ],
)
def test_the_default_routes_address_comes_first_unless_it_is_a_vpns(laptop, routes, adapters):
    laptop(routes, **adapters)
    assert addresses.chosen("", "") == "10.0.0.7"


@pytest.mark.parametrize(
    ("remembered", "is_chosen", "wanted"),
    [("172.17.0.1", False, "10.0.0.7"), ("172.17.0.1", True, "172.17.0.1"), ("10.9.9.9", True, "10.0.0.7")],
)
def test_only_an_address_that_the_gm_chose_is_kept(laptop, monkeypatch, home, remembered, is_chosen, wanted):
    laptop(LINUX, docker0="172.17.0.1", wlan0="10.0.0.7")
    monkeypatch.setattr(addresses, "listening", lambda *_: socket.create_server(("127.0.0.1", 0)))
    gm = SharingKeys(Fight.demo("dreamscape"))
    seating = Seating(DataFolder(home))
    seating.listen_at(remembered, 0, is_chosen)
    seating.close()
    with gm.table:
        assert f"open {wanted}:" in gm.open_sharing().words
        assert gm.stack.sharing.seating.invite.is_chosen == (wanted == remembered)


def test_wsl2_is_explained(gm, monkeypatch):
    monkeypatch.setattr("platform.release", lambda: "5.15.153.1-microsoft-standard-WSL2")
    gm.open_sharing().stack.sharing.seating.listen_at("172.20.1.2", 7531)
    assert "WSL2 has a network of its own" in gm.words
