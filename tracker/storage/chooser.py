"""Asking the GM which version of a file to go on with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from tracker.model.errors import Resolution, Undecided
from tracker.model.text import clean
from tracker.storage.safe_file import SafeFile
from tracker.storage.versions import Version, read_version

OTHER = " (other version)"
"""Added to the name of a fight or an entry that is kept from the version not chosen."""


def _whose(version: Version, main: Version) -> str:
    if version is main:
        return "The file as it is now"
    return "The second copy" if version.is_beside(main) else "As last saved here"


class VersionChooser(ABC):
    """Each list of versions begins with the file as it is now."""

    def __init__(self, file: SafeFile[Any], name: str, command: str) -> None:
        self.file, self.name, self.command = file, name, command

    @abstractmethod
    def _go_on_with(self, chosen: Version, versions: Sequence[Version]) -> str:
        """Make it the file, under the lock, and say what has become of the others."""

    def question(self, to_write: bool) -> Undecided | None:
        versions = self.file.rivals(to_write)
        if not versions:
            return None
        question = f"{self._what_happened(versions)} Both are kept."
        return Undecided(question, self._resolutions(versions), self.command)

    def _what_happened(self, versions: Sequence[Version]) -> str:
        main, other, name = versions[0], versions[1], self.name
        if other.identity != main.identity:
            return f"A different {self.file.holds} has been put in the place of {name}."
        if other.is_beside(main):
            return f"{name} was changed in two places, and there is a second copy: {clean(other.path.name)}."
        if other.includes(main):
            return f"An older copy has been put in the place of {name}."
        return f"{name} was changed in two places."

    def _resolutions(self, versions: Sequence[Version]) -> list[Resolution]:
        main, *others = versions
        return [
            Resolution(_whose(each, main), self.file.tell_apart(each), partial(self._choose, each, versions))
            for each in (*others, main)
        ]

    def _choose(self, chosen: Version, versions: Sequence[Version]) -> str:
        with self.file.locked():
            if self._has_changed_since(versions):
                return "That has been settled in another window, or the file has changed again."
            return self._go_on_with(chosen, versions)

    def _has_changed_since(self, offered: Sequence[Version]) -> bool:
        """A version that the GM was not shown must not be passed over."""
        main, contents = read_version(self.file.path), [each.content for each in offered]
        if main is None or main.content != contents[0]:
            return True
        return any(each.content not in contents for each in self.file.rivals(to_write=True))
