"""Sharing, from its start to its stop, for the app and the shell alike. It needs a running event loop."""

import asyncio
import socket
from collections.abc import Callable
from importlib import import_module
from itertools import zip_longest
from typing import TYPE_CHECKING

import segno

from tracker.players.campaign import Campaign
from tracker.storage.data_folder import DataFolder
from tracker.web import addresses
from tracker.web.hosting import Host
from tracker.web.seating import Seating

if TYPE_CHECKING:
    from tracker.web.server import Server

LET_THE_PAINT_OUT = 0.004
TRY_AGAIN = 0.1
_USUAL_TIPS = (
    "Put the phones on the laptop's Wi-Fi, and not on a guest network, mobile data or a VPN.",
    "Allow Python through the laptop's firewall.",
    "If the Wi-Fi keeps its guests apart, put everyone on one phone's hotspot.",
)
UNDER_WSL2 = (
    "WSL2 has a network of its own. Turn on its mirrored networking, or run dreamtrack in Windows itself."
)
QUIET_ZONE = 4


def if_phones_cannot_reach_it() -> tuple[str, ...]:
    return (UNDER_WSL2, *_USUAL_TIPS) if addresses.is_wsl2() else _USUAL_TIPS


def qr_rows(link: str) -> list[str]:
    """Two rows of the code to each, to be drawn dark on light."""
    rows = list(segno.make(link, error="l", micro=False).matrix_iter(border=QUIET_ZONE))
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=(0,) * len(rows))
    return ["".join(" ▄▀█"[2 * a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]


class Sharing:
    def __init__(
        self,
        folder: DataFolder,
        campaign: Campaign,
        on_change: Callable[[], None],
        on_bug: Callable[[Exception], None],
        address: str = "",
        port: int | None = None,
    ) -> None:
        """`on_change` is called after the phones are seen to, as the GM may have something new to see."""
        self._loop, self._on_change, self._on_bug = asyncio.get_running_loop(), on_change, on_bug
        self.seating = Seating(folder)
        self.host = Host(self.seating, campaign)
        self.host.is_in_touch = lambda token: token in self.in_touch
        self.host.on_change, self.host.on_tap = self._soon, lambda: self._soon(0)
        self._server: Server | None = None
        self._serving: tuple[asyncio.Task[None], socket.socket] | None = None
        self._due: asyncio.TimerHandle | None = None
        try:
            self.listen(address, port)
        except BaseException:
            self.seating.close()
            raise

    @property
    def short_address(self) -> str:
        return f"{self.seating.invite.address}:{self.seating.invite.port}"

    @property
    def link(self) -> str:
        """Browsers keep what follows the # out of their requests."""
        return f"http://{self.short_address}/#{self.seating.invite.link}"

    @property
    def in_touch(self) -> list[str]:
        """The token of each screen that is connected."""
        return self._server.in_touch if self._server else []

    def listen(self, address: str = "", port: int | None = None) -> None:
        """At that address, and no longer at any other."""
        invite = self.seating.invite
        wanted, remembered = address, invite.address if invite.is_chosen else ""
        address = addresses.chosen(wanted, remembered)
        is_chosen = bool(wanted) or address == remembered
        if self._serving and address == invite.address:
            self.seating.listen_at(address, invite.port, is_chosen)
            return
        listening = addresses.listening(address, port, invite.port)
        self._stop_listening()
        self._serving = self._loop.create_task(self._serve(listening)), listening
        self.seating.listen_at(address, listening.getsockname()[1], is_chosen)

    async def _serve(self, listening: socket.socket) -> None:
        try:
            # aiohttp is slow to import, and the keys go on meanwhile.
            module = await asyncio.to_thread(import_module, "tracker.web.server")
            self._server = server = module.Server(self.host, self._on_bug)
            await server.serve(listening)
        except Exception as bug:
            self._on_bug(bug)
        finally:
            listening.close()

    def _stop_listening(self) -> None:
        if self._serving:
            task, listening = self._serving
            task.cancel()
            if self._server is None:
                listening.close()
        self._serving = self._server = None

    def stop(self) -> None:
        self._stop_listening()
        self.host.on_change = self.host.on_tap = lambda: None
        self.host.follow(None)
        self._call_off()
        self.seating.close()

    def _soon(self, delay: float = LET_THE_PAINT_OUT) -> None:
        when = self._loop.time() + delay
        if self._due is None or when < self._due.when():
            self._call_off()
            self._due = self._loop.call_at(when, self.see_to_the_phones)

    def _call_off(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = None

    def see_to_the_phones(self) -> None:
        self._call_off()
        try:
            if self.host.attend():
                self._soon(TRY_AGAIN)
        except Exception as bug:
            self.host.requests.drop(
                lambda request: not request.needs_leave, "Something went wrong. Ask the GM."
            )
            self._on_bug(bug)
        if self._server:
            self._server.publish()
        self._on_change()
