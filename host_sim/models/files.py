"""The board's filesystem, with littlefs's guarantees: a file changes as it closes, all at once."""

from host_sim.models import NotSimulated, require
from host_sim.models.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SAVE_FILES = ("2048.sav", "2048.bak")  # Where an RP2040 keeps the game.
_ENOENT, _EEXIST, _ENOSPC = 2, 17, 28
_FOLDER, _FILE = 0x4000, 0x8000
_COMMIT_US = 20_000  # An RP2040 is held for 13 to 22 ms, or up to 90 ms if it must erase.


class Files:
    """`contents` maps paths to bytes, and outlives the power. `commits` counts its changes."""

    def __init__(self, contents: dict[str, bytes] | None = None) -> None:
        self.contents = dict(contents or {})
        self._folders = {""}  # Besides those that hold a file.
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
        path, kind = _absolute(path), mode.replace("b", "").replace("t", "")
        if kind not in ("r", "w", "a"):
            raise NotSimulated(f"file mode {mode}")
        if path not in self.contents:
            if kind == "r" or not self._is_folder(path.rpartition("/")[0]):
                raise OSError(_ENOENT)
            self.commit(path, b"")
        file = File(
            self, None if kind == "r" else path, b"" if kind == "w" else self.contents[path]
        )
        file.is_text = "b" not in mode
        return file

    def rename(self, old: str, new: str) -> None:
        old = _absolute(old)
        if old not in self.contents:
            raise OSError(_ENOENT)
        self.commit(_absolute(new), self.contents[old], old)

    def remove(self, path: str) -> None:
        if self.contents.pop(_absolute(path), None) is None:
            raise OSError(_ENOENT)

    def mkdir(self, path: str) -> None:
        if self._is_folder(_absolute(path)) or _absolute(path) in self.contents:
            raise OSError(_EEXIST)
        self._folders.add(_absolute(path))

    def listdir(self, path: str = "") -> list[str]:
        start = _absolute(path) + "/"
        if not self._is_folder(start[:-1]):
            raise OSError(_ENOENT)
        paths = [
            each for each in list(self.contents) + list(self._folders) if each.startswith(start)
        ]
        return sorted({each[len(start) :].split("/")[0] for each in paths})

    def stat(self, path: str) -> tuple[int, ...]:
        path = _absolute(path)
        if path not in self.contents and not self._is_folder(path):
            raise OSError(_ENOENT)
        kind = _FILE if path in self.contents else _FOLDER
        return (kind, 0, 0, 0, 0, 0, len(self.contents.get(path, b"")), 0, 0, 0)

    def _is_folder(self, path: str) -> bool:
        return path in self._folders or any(each.startswith(path + "/") for each in self.contents)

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


def _absolute(path: str) -> str:
    """The working folder is always the root, which is the empty string here."""
    return "".join(["/" + part for part in path.split("/") if part not in ("", ".")])


class File:
    def __init__(self, files: Files, writing_to: str | None, data: bytes) -> None:
        self._files, self._writing_to, self._data = files, writing_to, data
        self._at = len(data) if writing_to else 0
        self.is_text = False

    def __enter__(self) -> "File":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> "Any":
        return iter(self.readlines())

    def flush(self) -> None:
        if self._writing_to:
            self._files.commit(self._writing_to, self._data)

    def close(self) -> None:
        self.flush()
        self._writing_to = None

    def read(self, size: int = -1) -> "Any":
        data = self._data[self._at :] if size < 0 else self._data[self._at : self._at + size]
        self._at += len(data)
        return data.decode() if self.is_text else data

    def readline(self) -> "Any":
        end = self._data.find(b"\n", self._at)
        return self.read(-1 if end < 0 else end + 1 - self._at)

    def readlines(self) -> "list[Any]":
        lines = []
        while line := self.readline():
            lines.append(line)
        return lines

    def readinto(self, buffer: bytearray) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = offset + (0, self._at, len(self._data))[whence]
        return self._at

    def tell(self) -> int:
        return self._at

    def write(self, data: bytes | str) -> int:
        added = data.encode() if isinstance(data, str) else bytes(data)
        self._data = self._data[: self._at] + added + self._data[self._at + len(added) :]
        self._at += len(added)
        return len(added)
