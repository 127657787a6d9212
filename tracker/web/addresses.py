"""Where this laptop can be reached, and listening there."""

import errno
import os
import re
import socket
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr

from tracker.model.errors import Refusal
from tracker.model.text import brief, clean, listing

USUAL_PORT = 7531
_NOT_THE_ROOM = re.compile("docker|br-|veth|virbr|vmnet|vbox|virtual|tun|tap|wg|tailscale|zt")
"""Parts of the names of adapters that lead to a VPN or a virtual machine."""


class Address(NamedTuple):
    number: str
    adapter: str

    @property
    def is_this_laptop_only(self) -> bool:
        return IPv4Address(self.number).is_loopback


def _remoteness(address: Address) -> tuple[bool, ...]:
    number = IPv4Address(address.number)
    is_virtual = bool(_NOT_THE_ROOM.search(address.adapter.lower()))
    is_at_home = address.number.startswith("192.168.")
    return number.is_loopback, number.is_link_local, is_virtual, not number.is_private, not is_at_home


def addresses() -> list[Address]:
    """The likeliest to reach phones in the room comes first."""
    found = [
        Address(ip.ip, clean(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted(found, key=_remoteness)


def chosen(wanted: str, remembered: str) -> str:
    numbers = [address.number for address in addresses()]
    wanted = "127.0.0.1" if wanted == "localhost" else wanted
    if wanted and wanted not in numbers:
        raise Refusal(f"This laptop has no address {brief(wanted)}; choose {listing(numbers)}.")
    if not numbers:
        raise Refusal("This laptop is on no network; join the Wi-Fi, or start a hotspot on a phone.")
    return wanted or (remembered if remembered in numbers else numbers[0])


def listening(address: str, port: int | None, remembered: int) -> socket.socket:
    """A port that was asked for is insisted on. Otherwise any will do if the usual one is taken."""
    first = (remembered or USUAL_PORT) if port is None else port
    try:
        return socket.create_server((address, first))
    except OSError as error:
        if port is None and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return listening(address, 0, 0)
        why = os.strerror(error.errno or 0).lower()
        raise Refusal(f"Port {first} at {address} cannot be used: {why}.") from None
