"""A file to import, which can be read again in another encoding or with other columns."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from tracker.library.exchange import decoding
from tracker.library.exchange.file_kinds import WORKBOOK
from tracker.library.exchange.formats import format_of
from tracker.library.exchange.spreadsheets.columns import Column
from tracker.library.exchange.spreadsheets.delimited import read_delimited
from tracker.library.exchange.spreadsheets.grid import Grid
from tracker.library.exchange.spreadsheets.layout import FileLayout, check_chosen, find_tables, read_tables
from tracker.model.errors import MAX_IMPORT_BYTES, Refusal, located
from tracker.model.library.entries import Entry
from tracker.model.text import clean
from tracker.rules.contract.rules import Rules
from tracker.storage.disk import reason


class ImportFile:
    def __init__(self, game: Rules, path: Path) -> None:
        self.game, self.name = game, clean(path.name)
        with located(self.name):
            try:
                with path.open("rb") as file:
                    self.data = file.read(MAX_IMPORT_BYTES + 1)
            except OSError as error:
                raise Refusal(f"It cannot be read: {reason(error)}.") from None
            if not self.data.strip():
                raise Refusal("It is empty.")
            self.format = format_of(self.data, path.suffix)
            self.is_workbook = self.format.kind == WORKBOOK
            if len(self.data) > MAX_IMPORT_BYTES:
                raise Refusal(f"It is over the limit of {MAX_IMPORT_BYTES // 1_000_000} MB for one import.")

    @cached_property
    def _workbook(self) -> tuple[dict[str, Grid], list[str]]:
        from tracker.library.exchange.spreadsheets.workbook import read_workbook

        return read_workbook(self.data)

    def layout(self, encoding: str, chosen: Mapping[str, Column], has_header: bool | None) -> FileLayout:
        """The arguments are what the GM has said of the file. What they have not said is worked out."""
        text = ""
        grids: dict[str, Grid] = {}
        notes: list[str] = []
        with located(self.name):
            if self.is_workbook:
                grids, notes = self._workbook
            else:
                text, encoding = decoding.decode(self.data, encoding)
                if self.format.read is None:
                    grid, notes = read_delimited(self.game, text, chosen, has_header)
                    grids = {"": grid}
            layout = FileLayout(encoding, text, find_tables(self.game, grids, chosen, has_header), notes)
            check_chosen(chosen, layout)
        return layout

    def read(self, layout: FileLayout, library: Mapping[str, Entry]) -> tuple[list[Entry], list[str]]:
        """All of the file's entries and the notes on them, or a refusal."""
        with located(self.name):
            if self.format.read:
                return self.format.read(self.game, layout.text, library)
            return read_tables(self.game, layout, library)
