"""Choosing a version of a library, or combining them. The others are set aside."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tracker.model.errors import Resolution
from tracker.storage.chooser import OTHER, VersionChooser
from tracker.storage.versions import Version, read_version, read_versions

if TYPE_CHECKING:
    from tracker.library.service import Library


class LibraryChooser(VersionChooser):
    def __init__(self, library: Library) -> None:
        command = f"dreamtrack library recover --game {library.game.key}"
        super().__init__(library.file, f"the {library.game.title} library", command)
        self.library = library

    def _what_happened(self, versions: Sequence[Version]) -> str:
        sentence = super()._what_happened(versions)
        return sentence[0].upper() + sentence[1:]

    def _resolutions(self, versions: Sequence[Version]) -> list[Resolution]:
        resolutions = super()._resolutions(versions)
        if not any(all(map(each.includes, versions)) for each in versions):
            resolutions.insert(
                0, Resolution("Combine them", "every change from both", partial(self._combine, versions))
            )
        return resolutions

    def set_aside(self) -> list[Resolution]:
        """Going back to a version that the GM once passed over."""
        file, main = self.file, read_version(self.file.path)
        if main is None:
            return []
        paths = sorted(file.folder.glob("aside-*/version-*.json"), reverse=True)
        return [
            Resolution("Set aside earlier", file.tell_apart(each), partial(self._choose, each, [main, each]))
            for each in read_versions(paths)
        ]

    def _go_on_with(self, chosen: Version, versions: Sequence[Version]) -> str:
        aside = self.file.go_on_with(chosen, versions)
        self.library.reload()
        return f"The library goes on from save {chosen.revision}. The other is kept in {aside}."

    def _combine(self, versions: Sequence[Version]) -> str:
        from tracker.library.merging import merge

        others = [self.library.as_in(version) for version in versions if version is not versions[1]]
        self._choose(versions[1], versions)
        remarks = []
        for other in others:
            remarks += merge(self.library, other, "another version", OTHER).remarks
        return " ".join(["The two are combined.", *remarks])
