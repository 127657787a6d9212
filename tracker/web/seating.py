"""What lasts from one evening's sharing to the next: the link, the short code, the address and the seats."""

import secrets
from collections.abc import Iterable
from itertools import count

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
    number: int = 0
    """By which the GM tells its phone from the others."""
    address: str = ""

    @property
    def character(self) -> Character:
        return Character(0, self.game, self.name, self.origin)


class Invite(Record, frozen=True):
    """How a phone gets in. Its table in the file is called `door`."""

    format: int
    link: str
    code: str
    address: str = ""
    port: int = 0
    is_chosen: bool = False
    """The GM chose that address, so it is kept for as long as the laptop has it."""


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
            for place, seat in database.read("seats", Seat).items():
                self.seats[seat.token] = replace(seat, number=seat.number or place)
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

    def listen_at(self, address: str, port: int, is_chosen: bool = True) -> None:
        self.invite = replace(self.invite, address=address, port=port, is_chosen=is_chosen)
        self._save()

    def renew(self) -> None:
        """Nobody who had the old link, the old code or a seat is let in."""
        new = _new_invite()
        self.invite = replace(self.invite, link=new.link, code=new.code)
        self.seats = {}
        self._save()

    def held_for(self, who: Character) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.character.among([who])]

    def free_number(self, asking: Iterable[int]) -> int:
        in_use = {*asking, *(seat.number for seat in self.seats.values())}
        return next(number for number in count(1) if number not in in_use)

    def put(self, seat: Seat) -> None:
        self.seats[seat.token] = seat
        self._save()

    def remove(self, seat: Seat) -> None:
        self.seats.pop(seat.token, None)
        self._save()
