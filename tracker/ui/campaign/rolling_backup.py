"""The copy of the data folder that goes to `backup_folder`, made without holding up a key."""

import threading
from collections.abc import Callable
from pathlib import Path

from tracker.storage.data_folder import DataFolder


class RollingBackup:
    def __init__(self, folder: DataFolder, elsewhere: Path | None, wake: Callable[[], None]) -> None:
        self._folder, self._elsewhere, self._wake = folder, elsewhere, wake
        self._worker: threading.Thread | None = None
        self.trouble = ""
        """Why the last copy could not be made, until someone has told the GM."""

    def start(self, fight_id: str) -> None:
        if self._elsewhere:
            self._worker = threading.Thread(target=self._copy, args=(self._elsewhere, fight_id, self._worker))
            self._worker.start()

    def _copy(self, elsewhere: Path, fight_id: str, earlier: threading.Thread | None) -> None:
        from tracker.library.backup.archive import rolling_copy

        if earlier:
            earlier.join()
        self.trouble = rolling_copy(self._folder, elsewhere, fight_id)
        if self.trouble:
            self._wake()

    def finish(self) -> None:
        if self._worker:
            self._worker.join()
