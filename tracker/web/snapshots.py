"""All that one phone is shown. It is always sent whole."""

from typing import Literal

from msgspec import Struct

from tracker.public.fight import PublicFight
from tracker.public.phone import Move, PublicQuestion
from tracker.public.sheet import PublicSheet


class Snapshot(Struct, omit_defaults=True):
    view: PublicFight | None = None
    """None while the GM has no fight open."""
    seat: Literal["none", "asked", "absent", "seated"] = "none"
    name: str = ""
    """Their character's."""
    is_hidden: bool = False
    """From the other players."""
    characters: list[str] = []
    """Those whom they could ask to play."""
    moment: str = ""
    """A request carries the one that it was made in, and is taken only if that still stands."""
    sheet: PublicSheet | None = None
    question: PublicQuestion | None = None
    offers: list[str] = []
    actions: list[Move] = []
    waiting: str = ""
    can_withdraw: bool = False
    rolls: list[str] = []
    notice: str = ""
    tones: dict[str, dict[str, str]] = {}
    """The colour of each track in the view, by name and then by track."""
