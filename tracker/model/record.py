"""What everything that is saved has in common."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]
Moment = Annotated[int, Meta(ge=0, le=2**33)]
"""In seconds since 1970, or 0 if it is not known."""


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that is saved."""
