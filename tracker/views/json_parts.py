"""The parts of a sheet as JSON, alike in a fight and in the library."""

from typing import Any

from tracker.model.sheet import Item, Tag, Track
from tracker.rules import tags


def track_json(track: Track) -> dict[str, Any]:
    extras = {"temp": track.temp, "dice": track.dice}
    return {"now": track.now, "max": track.max} | {key: value for key, value in extras.items() if value}


def tag_json(tag: Tag) -> dict[str, Any]:
    return {"name": tag.name, **tags.as_values(tag)}


def item_json(item: Item) -> dict[str, Any]:
    return {"kind": item.kind, "name": item.name} | item.stats | item.traits
