"""Where this laptop can be reached, and listening there."""

import errno
import os
import platform
import re
import socket
import subprocess
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

import ifaddr

from tracker.model.errors import Refusal
from tracker.model.text import brief, clean, listing

USUAL_PORT = 7531
_NOT_THE_ROOM = re.compile("docker|br-|bridge|veth|virbr|vmnet|vbox|virtual|tun|tap|wg|tailscale|zt")
"""Parts of the names of adapters that lead to a VPN or a virtual machine."""


class Address(NamedTuple):
    number: str
    adapter: str

    @property
    def is_this_laptop_only(self) -> bool:
        return IPv4Address(self.number).is_loopback


def _routes() -> str:
    """The system's table of routes, as text. Nothing is sent to find it."""
    with suppress(OSError):
        return Path("/proc/net/route").read_text(encoding="utf-8", errors="replace")
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(["netstat", "-rn"], capture_output=True, timeout=2).stdout.decode(
            errors="replace"
        )
    return ""


def _on_the_default_route() -> set[str]:
    """Linux and macOS name its adapter there, and Windows its address."""
    rows = map(str.split, _routes().splitlines())
    return {word for row in rows if {"default", "0.0.0.0", "00000000"} & set(row[:2]) for word in row}


def is_wsl2() -> bool:
    return "wsl2" in platform.release().lower()


def _remoteness(address: Address, routed: set[str]) -> tuple[bool, ...]:
    """A VPN often has the default route, and phones cannot follow it."""
    number = IPv4Address(address.number)
    is_virtual = bool(_NOT_THE_ROOM.search(address.adapter.lower()))
    is_at_home = address.number.startswith("192.168.")
    return (
        number.is_loopback,
        number.is_link_local,
        is_virtual,
        routed.isdisjoint(address),
        not number.is_private,
        not is_at_home,
    )


def addresses() -> list[Address]:
    """The likeliest to reach phones in the room comes first."""
    found = [
        Address(ip.ip, clean(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    routed = _on_the_default_route()
    return sorted(found, key=lambda address: _remoteness(address, routed))


def chosen(wanted: str, remembered: str) -> str:
    """`remembered` is the one that the GM chose before, if any."""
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
