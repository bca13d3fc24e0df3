"""The board's filesystem, with littlefs's guarantees: a file changes as it closes, all at once."""

from host_sim.models import require
from host_sim.models.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SAVE_FILES = ("2048.sav", "2048.bak")  # Where an RP2040 keeps the game.
_ENOENT, _ENOSPC = 2, 28
_COMMIT_US = 20_000  # An RP2040 is held for 13 to 22 ms, or up to 90 ms if it must erase.


class Files:
    """`contents` maps paths to bytes, and outlives the power. `commits` counts its changes."""

    def __init__(self, contents: dict[str, bytes] | None = None) -> None:
        self.contents = dict(contents or {})
        self.commits = 0
        self.full = False
        self.commit_us = _COMMIT_US
        self.on_change: Callable[[], None] = lambda: None
        self._cut: int | None = None

    def cut_at(self, nth: int) -> None:
        """Cut the power just before the nth change from now."""
        self._cut = self.commits + nth

    def power_on(
        self, clock: Clock, writable: bool, on_operation: "Callable[[], None]" = lambda: None
    ) -> None:
        self._clock, self._writable, self._on_operation = clock, writable, on_operation

    def open(self, path: str, mode: str) -> "File":
        if mode == "rb":
            if path not in self.contents:
                raise OSError(_ENOENT)
            return File(self, None, self.contents[path])
        require(mode in ("w", "wb"), f"mode {mode} is not modelled")
        if path not in self.contents:
            self.commit(path, b"")
        return File(self, path, b"")

    def rename(self, old: str, new: str) -> None:
        if old not in self.contents:
            raise OSError(_ENOENT)
        self.commit(new, self.contents[old], old)

    def commit(self, path: str, data: bytes, remove: str = "") -> None:
        self._on_operation()
        self._clock.advance(self.commit_us)
        require(self._writable, "writing a file is not safe against a power cut on this chip")
        if self.full:
            raise OSError(_ENOSPC)
        self.commits += 1
        if self.commits == self._cut:
            self._clock.cut()
        self.contents.pop(remove, None)
        self.contents[path] = data
        self.on_change()


class File:
    def __init__(self, files: Files, writing_to: str | None, data: bytes) -> None:
        self._files, self._writing_to, self._data = files, writing_to, data

    def __enter__(self) -> "File":
        return self

    def __exit__(self, *error: object) -> None:
        if self._writing_to:
            self._files.commit(self._writing_to, self._data)

    def read(self, size: int) -> bytes:
        data, self._data = self._data[:size], self._data[size:]
        return data

    def write(self, data: bytes | str) -> None:
        self._data += data.encode() if isinstance(data, str) else data
