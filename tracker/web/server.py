"""The web server. It runs in the app's own event loop, so phones and keys take turns at the gate."""

import asyncio
import logging
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import msgspec
from aiohttp import web

from tracker.model.errors import Refusal
from tracker.public.phone import Body, Reply
from tracker.web import limits, taps
from tracker.web.hosting import Host
from tracker.web.seating import new_token

PAGE = Path(__file__).parent / "page"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "dreamtrack",
}
STATUSES = {"overtaken": 409, "declined": 422}
HEARTBEAT = 4.0
AWAY_AFTER = 20.0
AFTER_A_DROP = 0.05
A_YEAR = 365 * 24 * 3600
LINK, PHONE = "dreamtrack-link", "dreamtrack-phone"
"""The cookies: one lets a browser see the table, and the other tells it from the rest."""
_TOKEN = re.compile(r"[A-Za-z0-9_-]{22}")


class Denied(Exception):
    def __init__(self, status: int, why: str) -> None:
        self.status, self.why = status, why


class Stream(NamedTuple):
    token: str
    whose: str
    """Its token, but for a television's."""


def _reply(reply: Reply, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(reply), status=status, content_type="application/json")


def _is_same(given: str, secret: str) -> bool:
    return compare_digest(given.encode(errors="replace"), secret.encode())


class Server:
    def __init__(self, host: Host, on_bug: Callable[[Exception], None]) -> None:
        self.host, self.on_bug = host, on_bug
        self.files = {
            f"/{path.name}": (path.read_bytes(), TYPES[path.suffix])
            for path in PAGE.iterdir()
            if path.suffix in TYPES and not path.name.startswith(".")
        }
        self.files["/"] = self.files["/tv"] = self.files["/index.html"]
        self._watching: dict[asyncio.Event, Stream] = {}
        """Each stream, by what wakes it."""
        self._heard: dict[str, float] = {}
        """When each phone that has a stream last spoke."""
        self._building = asyncio.Lock()
        self._requests = limits.Allowance(**limits.REQUESTS)
        self._wrong_codes = limits.Allowance(**limits.WRONG_CODES)
        # A malformed request is the sender's affair, and must print nothing over the GM's screen.
        silent = logging.Logger("phones", logging.CRITICAL + 1)
        self._connections = limits.Connections(
            web.Server(
                self._handle, handler_cancellation=True, access_log=None, logger=silent, auto_decompress=False
            )
        )

    async def serve(self, listening: socket.socket) -> None:
        """Until it is cancelled."""
        loop = asyncio.get_running_loop()
        listening.setblocking(False)
        try:
            while True:
                # On Windows, asyncio's own server stops listening for good if a phone drops as it connects.
                try:
                    connection, _ = await loop.sock_accept(listening)
                    await loop.connect_accepted_socket(lambda: self._connections, connection)
                except OSError:
                    await asyncio.sleep(AFTER_A_DROP)
        finally:
            self._connections.close()

    def _is_here(self, token: str) -> bool:
        return monotonic() - self._heard[token] < AWAY_AFTER

    @property
    def in_touch(self) -> list[str]:
        """Whose each stream is. One outlasts its phone's being in range, so the page must speak too."""
        return [stream.whose for stream in self._watching.values() if self._is_here(stream.token)]

    def publish(self) -> None:
        for changed in self._watching:
            changed.set()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = await self._route(request)
        except Denied as denied:
            response = _reply(Reply(error=denied.why), denied.status)
        except Refusal as refusal:
            response = _reply(Reply(error=str(refusal)), 422)
        except (ConnectionError, web.RequestPayloadError):
            response = _reply(Reply(error="That did not arrive whole."), 400)
        except Exception as bug:
            self.on_bug(bug)
            response = _reply(Reply(error="Something went wrong. Ask the GM."), 500)
        if not response.prepared:
            response.headers.update(HEADERS)
        response.force_close()
        return response

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        invite, address = self.host.seating.invite, request.remote or ""
        if self._requests.is_spent(address):
            raise Denied(429, "That is too many requests; wait a moment.")
        self._requests.spend(address)
        # Another site may not have a browser ask on its behalf, nor point a name of its own at this address.
        here = f"{invite.address}:{invite.port}".removesuffix(":80")
        origins = (f"http://{here}",) if request.method == "POST" else (f"http://{here}", None)
        if request.headers.get("Host") != here or request.headers.get("Origin") not in origins:
            raise Denied(403, f"Open http://{here}/ instead.")
        if request.method == "GET" and request.path in self.files:
            file, content_type = self.files[request.path]
            return web.Response(body=file, content_type=content_type, charset="utf-8")
        if (request.method, request.path) == ("POST", "/enter"):
            return self._enter(request, await self._body(request))
        if (request.method, request.path) == ("GET", "/events"):
            return await self._stream(request)
        if request.method == "POST":
            body = await self._body(request)
            return self._play(request.path, self._phone(request), body, address)
        raise Denied(404, "There is no such page.")

    async def _body(self, request: web.BaseRequest) -> Body:
        if request.content_length is None or request.content_length > limits.MOST_BYTES:
            raise Denied(413, f"A request must say its length, which is at most {limits.MOST_BYTES:,} bytes.")
        try:
            return msgspec.json.decode(await request.read(), type=Body)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise Denied(400, "That is not a request from this page.") from None

    def _is_let_in(self, request: web.BaseRequest) -> bool:
        return _is_same(request.cookies.get(LINK, ""), self.host.seating.invite.link)

    def _phone(self, request: web.BaseRequest) -> str:
        token = request.cookies.get(PHONE, "")
        if not (self._is_let_in(request) and _TOKEN.fullmatch(token)):
            raise Denied(401, "The GM has made a new link. Scan it, or type the new code." if token else "")
        if token in self._heard:
            self._heard[token] = monotonic()
        return token

    def _enter(self, request: web.BaseRequest, body: Body) -> web.Response:
        invite, address = self.host.seating.invite, request.remote or ""
        if not _is_same(body.text, invite.link):
            if _TOKEN.fullmatch(body.text):
                raise Denied(401, "That link is no longer the GM's; ask for the new one.")
            if self._wrong_codes.is_spent(address):
                raise Denied(
                    429, "There have been too many wrong codes. Scan the link, or wait five minutes."
                )
            if not _is_same(re.sub(r"[\s-]", "", body.text).upper(), invite.code):
                self._wrong_codes.spend(address)
                raise Denied(401, "That is not the code on the GM's screen.")
        token = request.cookies.get(PHONE, "")
        if token not in self.host.seating.seats and token not in self.host.phones.by_token:
            token = new_token()
        response = _reply(Reply())
        for name, value in {LINK: invite.link, PHONE: token}.items():
            response.set_cookie(name, value, max_age=A_YEAR, httponly=True, samesite="Strict")
        return response

    def _play(self, path: str, token: str, body: Body, address: str) -> web.Response:
        if work := taps.BY_PATH.get(path):
            reply = taps.Tap(self.host, token, address, body).take(work)
            if reply.fate and reply.fate.state in STATUSES:
                reply.error = reply.fate.why
                return _reply(reply, STATUSES[reply.fate.state])
            return _reply(reply)
        if path == "/chronicle" and (seat := self.host.seating.seats.get(token)):
            return _reply(Reply(chapters=self.host.phones.campaign.chronicle(seat.character, body.skipping)))
        if path == "/knock":
            self._refuse_if_full()
        elif path != "/here":
            raise Denied(404, "There is no such page.")
        return _reply(Reply())

    def _refuse_if_full(self) -> None:
        if len(self._watching) >= limits.MOST_STREAMS:
            raise Denied(503, f"The table is full; it holds {limits.MOST_STREAMS} screens.")

    async def _snapshot(self, whose: str) -> bytes:
        """One at a time, with a turn of the loop between, so that a key never waits for them all."""
        async with self._building:
            await asyncio.sleep(0)
            return msgspec.json.encode(self.host.phones.snapshot(whose))

    async def _stream(self, request: web.BaseRequest) -> web.StreamResponse:
        """Each phone is sent only the latest, in its own time, and only if it can see the change."""
        token, transport = self._phone(request), request.transport
        self._refuse_if_full()
        if transport is None:
            raise ConnectionResetError
        whose = "" if "tv" in request.query else token
        response = web.StreamResponse(headers=HEADERS | {"Content-Type": "text/event-stream"})
        changed, sent, next_beat = asyncio.Event(), b"", 0.0
        self._watching[changed], self._heard[token], was_here = Stream(token, whose), monotonic(), True
        self._connections.streams.add(transport)
        self.host.on_change()
        clock = asyncio.get_running_loop().time
        try:
            await response.prepare(request)
            while True:
                changed.clear()
                snapshot = await self._snapshot(whose)
                if not self._is_let_in(request):
                    break
                if self._is_here(token) != was_here:
                    was_here = not was_here
                    self.host.on_change()
                if snapshot != sent or clock() >= next_beat:
                    event = b"event: beat\ndata:\n\n" if snapshot == sent else b"data: %b\n\n" % snapshot
                    await asyncio.wait_for(response.write(event), limits.REQUEST_SECONDS)
                    sent, next_beat = snapshot, clock() + HEARTBEAT
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), next_beat - clock())
        except (ConnectionError, TimeoutError):
            transport.abort()
        finally:
            del self._watching[changed]
            if all(stream.token != token for stream in self._watching.values()):
                del self._heard[token]
            self._connections.streams.discard(transport)
            self.host.on_change()
        return response
