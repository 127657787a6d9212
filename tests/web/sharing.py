"""The GM's keys beside an open table."""

from contextlib import contextmanager
from functools import partial

from scripts.open_table import OpenTable
from tests.helpers import shell
from tests.keys import Keys
from tracker import games


class SharingKeys(Keys):
    def __init__(self, fight):
        super().__init__(fight)
        self.table = OpenTable(self.stack)
        self.invite, self.seat = self.table.invite, self.table.seat

    def send(self, keys):
        return self.table.run(partial(super().send, keys))

    def paste(self, text):
        return self.table.run(partial(super().paste, text))

    def _frame_with_styles(self):
        return self.table.run(super()._frame_with_styles)

    def open_sharing(self):
        return self.press("O")

    def take(self):
        return self.press("y")

    def decline(self):
        return self.press("n")


@contextmanager
def sharing(fight):
    gm = SharingKeys(fight)
    with gm.table:
        yield gm.open_sharing().back()


def verbs(phone):
    return [action["verb"] for action in phone.snapshot.get("actions", [])]


def prompt(phone):
    return phone.snapshot.get("question", {}).get("prompt")


def call(phone):
    return phone.snapshot["call"]["words"]


def fate(phone):
    """Of its last tap."""
    last = phone.snapshot["fates"][-1]
    return last["state"], last["why"]


def rolls(phone):
    """As the page words them."""
    return [
        roll["step"]
        + ("" if roll["total"] is None else f" {roll['working']} = {roll['total']}")
        + (f" {roll['verdict']}" if roll["verdict"] else "")
        + ("" if roll["counts"] else " unused")
        + (" so far" if roll["is_partial"] else "")
        for roll in phone.snapshot.get("report", {}).get("rolls", [])
    ]


def news(phone):
    return phone.snapshot.get("report", {}).get("lines", [])


def gauges(phone):
    return {line["label"]: line["text"] for line in phone.snapshot["sheet"]["lines"] if line["gauge"]}


def added(key):
    """The name to play one of the example games by, once it is added. Any other is as it was."""
    if key not in games.examples():
        return key
    shell("game", "add", games.examples()[key])
    return key
