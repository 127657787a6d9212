"""What everything that is saved has in common."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that is saved."""
