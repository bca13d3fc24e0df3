"""Puts the laptop's folder that a program is in into the simulated board's filesystem."""

import contextlib
from pathlib import Path

from host_sim.models.files import Files
from host_sim.program import LARGEST_BYTES
from host_sim.userdata import is_litter

_MOST_LISTED = 256


class Neighbours:
    """The folder may be huge, so a file is copied only when it is first named. None is written."""

    def __init__(self, files: Files, laptop: Path, board: str) -> None:
        self._files = files
        self._waiting: dict[str, Path] = {}  # What may yet be copied, by its path on the board.
        self._list_entries(board, laptop)

    def bring(self, path: str, with_entries: bool) -> None:
        """Copy what is at a full path, unless that was done, and perhaps name its entries."""
        parts = path.split("/")
        for depth in range(2, len(parts)):
            self._add("/".join(parts[:depth]), with_contents=False)
        self._add(path, with_contents=True)
        if with_entries:
            entries = [each for each in self._waiting if each.rpartition("/")[0] == path]
            for entry in entries[:_MOST_LISTED]:
                self._add(entry, with_contents=False)

    def _add(self, path: str, with_contents: bool) -> None:
        """A file that is added without its contents is all zeros, and goes on waiting for them."""
        if source := self._waiting.pop(path, None):
            with contextlib.suppress(OSError):  # What cannot be read is not there.
                if source.is_dir():
                    self._files.folders.add(path)
                    self._list_entries(path, source)
                elif source.is_file() and (size := source.stat().st_size) <= LARGEST_BYTES:
                    if with_contents:
                        self._files.contents[path] = source.read_bytes()
                    else:
                        self._files.contents[path], self._waiting[path] = bytes(size), source

    def _list_entries(self, board: str, laptop: Path) -> None:
        """Going by a listing keeps names case-sensitive, as the board's are, on any laptop."""
        with contextlib.suppress(OSError):
            for entry in sorted(laptop.iterdir()):
                path = f"{board}/{entry.name}"
                if not is_litter(entry.name) and path not in self._files.contents:
                    self._waiting[path] = entry
