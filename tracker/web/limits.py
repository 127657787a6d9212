"""How much any phone, or anything else on the network, may ask of the laptop."""

import asyncio
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import cast

MOST_BYTES = 4096
MOST_CONNECTIONS = 200
MOST_FROM_ONE_ADDRESS = 60
MOST_STREAMS = 40
REQUEST_SECONDS = 10
"""A connection that has not become a stream of events by then is closed."""
REQUESTS = {"each": 250, "in_all": 1000, "seconds": 5}
WRONG_CODES = {"each": 5, "in_all": 20, "seconds": 300}


class Allowance:
    """So many in each span of time from one address, and so many from all."""

    def __init__(self, each: int, in_all: int, seconds: float) -> None:
        self.each, self.in_all, self.seconds = each, in_all, seconds
        self._counts: Counter[str] = Counter()
        self._since = monotonic()

    def is_spent(self, address: str) -> bool:
        if monotonic() - self._since > self.seconds:
            self._counts, self._since = Counter(), monotonic()
        return self._counts[address] >= self.each or self._counts.total() >= self.in_all

    def spend(self, address: str) -> None:
        self._counts[address] += 1


class Connections(asyncio.Protocol):
    """Every connection comes here first, and is counted before the web server hears of it."""

    def __init__(self, handler: Callable[[], asyncio.BaseProtocol]) -> None:
        self._handler = handler
        self._open: dict[asyncio.BaseTransport, str] = {}
        self.streams: set[asyncio.BaseTransport] = set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport = cast(asyncio.Transport, transport)
        address = (transport.get_extra_info("peername") or ("",))[0]
        self._open = {each: origin for each, origin in self._open.items() if not each.is_closing()}
        from_there = list(self._open.values()).count(address)
        if len(self._open) >= MOST_CONNECTIONS or from_there >= MOST_FROM_ONE_ADDRESS:
            transport.abort()
            return
        self._open[transport] = address
        handler = self._handler()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        asyncio.get_running_loop().call_later(REQUEST_SECONDS, self._hurry, transport)

    def _hurry(self, transport: asyncio.Transport) -> None:
        if transport not in self.streams and not transport.is_closing():
            transport.abort()

    def close(self) -> None:
        for transport in self._open:
            transport.close()
