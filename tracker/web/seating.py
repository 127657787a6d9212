"""What lasts from one evening's sharing to the next: the link, the short code, the address and the seats."""

import secrets
from collections.abc import Sequence

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.model.record import Record
from tracker.players.table import Character
from tracker.storage.data_folder import SHARING, DataFolder
from tracker.storage.database import Database
from tracker.storage.migration import FORMAT

CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
CODE_LENGTH = 6


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Seat(Record, frozen=True):
    """One phone's right to play one character."""

    token: str
    game: str
    name: str
    origin: str = ""
    """The character's id in the library, which outlasts their name."""
    is_trusted: bool = False

    def character_among(self, players: Sequence[Character]) -> Character | None:
        """By name only if they are not found by id, as when the GM has typed them in afresh."""
        same = [who for who in players if self.origin and who.origin == self.origin]
        return next(iter(same or [who for who in players if who.name == self.name]), None)


class Invite(Record, frozen=True):
    """How a phone gets in. Its table in the file is called `door`."""

    format: int
    link: str
    code: str
    address: str = ""
    port: int = 0


def _new_invite() -> Invite:
    return Invite(FORMAT, new_token(), "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)))


class Seating:
    """Only one window shares at a time. It holds the lock until `close`."""

    def __init__(self, folder: DataFolder) -> None:
        home = folder.path / SHARING
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(home / "lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Refusal("Another window is sharing already; stop that one first.") from None
        self._path, self._scratch = home / "table.json", home / "writing"
        self.invite, self.seats = _new_invite(), dict[str, Seat]()
        self.remark = ""
        try:
            database = Database(self._path, self._scratch)
            self.invite = database.read("door", Invite)[1]
            self.seats = {seat.token: seat for seat in database.read("seats", Seat).values()}
        except FileNotFoundError:
            pass
        except (Refusal, KeyError, ValueError, msgspec.MsgspecError):
            self.remark = f"{self._path.name} could not be read, so the link is new and everyone joins again."

    def close(self) -> None:
        self._lock.release()

    def _save(self) -> None:
        database = Database.empty(self._path, self._scratch)
        database.store("door", {1: self.invite})
        database.store("seats", dict(enumerate(self.seats.values(), 1)))
        database.flush()

    def listen_at(self, address: str, port: int) -> None:
        self.invite = replace(self.invite, address=address, port=port)
        self._save()

    def renew(self) -> None:
        """Nobody who had the old link, the old code or a seat is let in."""
        self.invite = replace(_new_invite(), address=self.invite.address, port=self.invite.port)
        self.seats = {}
        self._save()

    def put(self, seat: Seat) -> None:
        self.seats[seat.token] = seat
        self._save()

    def remove(self, seat: Seat) -> None:
        self.seats.pop(seat.token, None)
        self._save()
