"""The board's filesystem, with littlefs's guarantees: a file changes as it closes, all at once."""

from host_sim.models import NotSimulated, require
from host_sim.models.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

SAVE_FILES = ("2048.sav", "2048.bak")  # Where an RP2040 keeps the game.
_ENOENT, _EEXIST, _ENOTDIR, _EISDIR, _ENOSPC, _EROFS, _ENOTEMPTY = 2, 17, 20, 21, 28, 30, 39
_ERROR_NAMES = {_ENOENT: "ENOENT", _EEXIST: "EEXIST", _EISDIR: "EISDIR"}  # The rest have none.
_FOLDER, _FILE = 0x4000, 0x8000
_COMMIT_US = 20_000  # An RP2040 is held for 13 to 22 ms, or up to 90 ms if it must erase.


class Files:
    """`contents` maps paths to bytes, and outlives the power. `commits` counts its changes."""

    def __init__(self, contents: dict[str, bytes] | None = None) -> None:
        self.contents = dict(contents or {})
        self.folders = {""}  # A folder also exists if a file's path passes through it.
        self._working_folder = ""
        self.commits = 0
        self.full = False
        self.commit_us = _COMMIT_US
        self.on_change: Callable[[], None] = lambda: None
        # It is told each full path before that is used, and whether it is to be listed.
        self.on_use: Callable[[str, bool], None] = lambda path, to_list: None
        self._cut: int | None = None
        # `power_on` sets the rest.
        self._clock: Clock
        self._on_operation: Callable[[], None]
        self._writable = self.read_only = False

    def cut_at(self, nth: int) -> None:
        """Cut the power just before the nth change from now."""
        self._cut = self.commits + nth

    def power_on(
        self, clock: Clock, writable: bool, on_operation: "Callable[[], None]" = lambda: None
    ) -> None:
        self._clock, self._writable, self._on_operation = clock, writable, on_operation
        self._working_folder = ""
        self.read_only = False

    def mount(self, read_only: bool) -> None:
        """Only the launcher does this, and its program may take the risk of writing."""
        self.read_only, self._writable, self._working_folder = read_only, True, ""

    def _require_writable(self) -> None:
        if self.read_only:
            raise _error(_EROFS)

    def open(self, path: str, mode: str) -> "File":
        path, kind = self._use(path), mode.replace("b", "").replace("t", "")
        if kind not in ("r", "w", "a"):
            raise NotSimulated(f"file mode {mode}")
        if path not in self.contents:
            if self._is_folder(path):
                raise _error(_EISDIR)
            if kind == "r":
                raise _error(_ENOENT)
            self._require_parent(path)
            self.commit(path, b"")
        file = File(
            self, None if kind == "r" else path, b"" if kind == "w" else self.contents[path]
        )
        file.is_text = "b" not in mode
        return file

    def rename(self, old: str, new: str) -> None:
        old, new = self._use(old), self._use(new)
        if old not in self.contents:
            raise NotSimulated("renaming of folders") if self._is_folder(old) else _error(_ENOENT)
        self._require_parent(new)
        self.commit(new, self.contents[old], old)

    def remove(self, path: str) -> None:
        """Remove a file or an empty folder. In littlefs, `rmdir` is the same."""
        path = self._use(path)
        self.stat(path + "/")
        self._require_writable()
        if path in self.contents:
            del self.contents[path]
            self.folders.add(path.rpartition("/")[0])
        elif self.listdir(path + "/"):
            raise _error(_ENOTEMPTY)
        else:
            self.folders.discard(path)

    def mkdir(self, path: str) -> None:
        path = self._use(path)
        if self._is_folder(path) or path in self.contents:
            raise _error(_EEXIST)
        self._require_parent(path)
        self._require_writable()
        self.folders.add(path)

    def chdir(self, path: str) -> None:
        if not self.is_folder(path):
            raise _error(_ENOENT)
        self._working_folder = self._use(path)

    def getcwd(self) -> str:
        return self._working_folder or "/"

    def listdir(self, path: str = "") -> list[str]:
        path = self._use(path, True)
        if not self._is_folder(path):
            raise _error(_ENOTDIR if path in self.contents else _ENOENT)
        start = path + "/"
        paths = [
            each for each in list(self.contents) + list(self.folders) if each.startswith(start)
        ]
        return sorted({each[len(start) :].split("/")[0] for each in paths})

    def ilistdir(self, path: str = "") -> "Iterator[tuple[str, int, int, int]]":
        paths = [(name, self._use(path) + "/" + name) for name in self.listdir(path)]
        return iter([(name, self._kind(full), 0, self._size(full)) for name, full in paths])

    def stat(self, path: str) -> tuple[int, ...]:
        path = self._use(path)
        if path not in self.contents and not self._is_folder(path):
            raise _error(_ENOENT)
        return (self._kind(path), 0, 0, 0, 0, 0, self._size(path), 0, 0, 0)

    def _kind(self, path: str) -> int:
        return _FILE if path in self.contents else _FOLDER

    def _size(self, path: str) -> int:
        return len(self.contents.get(path, b""))

    def is_file(self, path: str) -> bool:
        return self._use(path) in self.contents

    def is_folder(self, path: str) -> bool:
        return self._is_folder(self._use(path))

    def _is_folder(self, path: str) -> bool:
        return path in self.folders or any(each.startswith(path + "/") for each in self.contents)

    def _require_parent(self, path: str) -> None:
        if not self._is_folder(path.rpartition("/")[0]):
            raise _error(_ENOENT)

    def _use(self, path: str, to_list: bool = False) -> str:
        """Return a path in full, in which form the root is the empty string."""
        full = "" if path.startswith("/") else self._working_folder
        for part in path.split("/"):
            if part == "..":
                full = full.rpartition("/")[0]
            elif part not in ("", "."):
                full += "/" + part
        self.on_use(full, to_list)
        return full

    def commit(self, path: str, data: bytes, remove: str = "") -> None:
        self._require_writable()
        self._on_operation()
        self._clock.advance(self.commit_us)
        require(self._writable, "writing a file is not safe against a power cut on this chip")
        if self.full:
            raise _error(_ENOSPC)
        self.commits += 1
        if self.commits == self._cut:
            self._clock.cut()
        self.contents.pop(remove, None)
        self.contents[path] = data
        self.on_change()


def _error(code: int) -> OSError:
    """Return the error as a board has it. CPython would not take a lone argument for `errno`."""
    error = OSError(code)
    if error.errno is None:
        error.errno = code
        if code in _ERROR_NAMES:
            error.strerror = _ERROR_NAMES[code]
    return error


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
        return self

    def __next__(self) -> "Any":
        if line := self.readline():
            return line
        raise StopIteration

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
        return list(self)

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
