"""Imports modules from the pack, in which `arcade2048 build` lays them end to end.

On the SAMD51 every file rounds up to 2 KiB and takes milliseconds to find, so the modules are
stored as one stream, cut into parts that fill their blocks. The build compiles this file with
one line added, which calls `mount`. The simulator runs the source, and mounts nothing.

docs/design.md has the format. Compiled, this file should stay within one block.
"""

import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from io import IOBase
    from typing import Any

_FOLDER = const("/arcade2048")  # Where the pack appears.
_PART_BYTES = const(4092)  # Two blocks, less littlefs's pointer from one to the other.
_CHECK_BYTES = const(4)
_INTACT = const(0x2144DF1C)  # The CRC-32 of any bytes that end in their own.
_BUFFER_BYTES = const(512)
_INDEX_ROW = const("<IIH")
_INDEX_ROW_BYTES = const(10)
_IS_FOLDER = const(0x4000)
_IS_FILE = const(0x8000)
_ENOENT = const(2)
_CLOSE = const(4)
_GET_BUFFER_SIZE = const(11)
_BUILT_INS = const("array binascii collections json machine os struct time")
_CUT_SHORT = const(
    "the install of arcade2048 was cut short. Copy it again, or run `arcade2048 flash`"
)

# Called before each module loads, and every few milliseconds while a deflated one does.
poll: "Callable[[], None]" = lambda: None  # noqa: E731


def _built_in(name: str) -> "Any":
    """Import a built-in module without first searching the filesystem for one of its name."""
    path, sys.path = sys.path, []
    try:
        return __import__(name)
    finally:
        sys.path = path


_io, _struct = _built_in("io"), _built_in("struct")
_crc32 = _built_in("binascii").crc32
if not TYPE_CHECKING:
    IOBase = _io.IOBase


class _Inflating(IOBase):
    """A deflated module, as the stream that `import` reads."""

    def __init__(self, stream: "Any") -> None:
        self._stream = _built_in("deflate").DeflateIO(stream, 0, 0, True)  # It closes `stream`.

    def readinto(self, buffer: bytearray) -> "Any":
        poll()
        return self._stream.readinto(buffer)

    def ioctl(self, request: int, argument: int) -> int:
        if request == _CLOSE:
            self._stream.close()
        return 255 if request == _GET_BUFFER_SIZE else 0


class Pack:
    """A read-only filesystem, with no more methods than `import` needs.

    The stream begins with an index, which gives each path's place and size; a folder's size is 0.
    Paths are known by their hashes, because every string made costs a search of all names.
    Every entry ends in a CRC-32 seeded with `build`, so no module of another build can be loaded.
    """

    def __init__(self, index_bytes: int, build: int) -> None:
        self._build = build
        self.part = -1  # The one that `file` is open on.
        self.file: Any = None
        self._buffer = memoryview(bytearray(_BUFFER_BYTES))
        self._index = self._read(0, index_bytes).read()
        self._rows = {}
        for at in range(0, index_bytes - _CHECK_BYTES, _INDEX_ROW_BYTES):
            self._rows[_struct.unpack_from(_INDEX_ROW, self._index, at)[0]] = at

    def mount(self, read_only: bool, make: bool) -> None:
        self.open("/.", "rb")  # The last entry is copied last, so this finds a cut install.

    def _place(self, path: str) -> tuple[int, int]:
        """Return where a path's entry starts, and its size. Raises OSError if it has none."""
        at = self._rows.get(_crc32(path) >> 2)
        if at is None:
            raise OSError(_ENOENT)
        _, start, size = _struct.unpack_from(_INDEX_ROW, self._index, at)
        return len(self._index) + start, size

    def holds(self, name: str) -> bool:
        """Return whether there is a module or a package of this name."""
        folder = _crc32("/" + name)
        return folder >> 2 in self._rows or _crc32(".mpy", folder) >> 2 in self._rows

    def stat(self, path: str) -> tuple[int, ...]:
        return (_IS_FILE if self._place(path)[1] else _IS_FOLDER,) * 10

    def open(self, path: str, mode: str) -> "Any":
        poll()
        start, size = self._place(path)
        stream = self._read(start, size)
        is_plain = stream.read(1) == b"M"
        stream.seek(0)
        return stream if is_plain else _Inflating(stream)

    def _read(self, start: int, size: int) -> "Any":
        """Return an entry as a stream. Closing that frees its memory, so it leaves no garbage.

        Entries lie in the order of their imports, so the last part is kept open.
        """
        stream = _io.BytesIO(size)
        check = self._build
        end = start + size
        try:
            while start < end:
                part, offset = divmod(start, _PART_BYTES)
                if part != self.part:
                    self.file = open(f"/pack2048.{part:02}", "rb")  # noqa: SIM115
                    self.part = part
                self.file.seek(offset)
                piece = self._buffer[: min(end - start, _PART_BYTES - offset)]
                start += len(piece)
                piece = piece[: self.file.readinto(piece)]
                check = _crc32(piece, check)
                stream.write(piece)
        except OSError:
            pass
        if stream.tell() != size or check != _INTACT:
            raise ImportError(_CUT_SHORT)
        stream.seek(0)
        return stream


_mounted: list[Pack] = []  # The simulator has none.


def mount(index_bytes: int, build: int) -> None:
    """Let `import` find the pack's modules wherever it would look in /lib.

    What brings a program here is a stub in /lib, such as hardware.mpy, which only imports this
    module. The stub is then filled with the names of the module that it stands for.
    """
    pack = Pack(index_bytes, build)
    _mounted.append(pack)
    _built_in("vfs").mount(pack, _FOLDER)
    sys.path.insert((sys.path + ["/lib"]).index("/lib"), _FOLDER)
    for name, module in list(sys.modules.items()):
        if pack.holds(name) and len(module.__dict__) <= 2:  # Only __name__ and __file__.
            del sys.modules[name]
            for key, value in __import__(name).__dict__.items():
                setattr(module, key, value)


def claim() -> None:
    """Put the pack's modules before any of the same names that the owner's boot.py has imported."""
    for pack in _mounted:
        for name in list(sys.modules):
            if pack.holds(name.split(".")[0]):
                del sys.modules[name]
        for name in _BUILT_INS.split():
            sys.modules.setdefault(name, _built_in(name))  # Or each import would search the path.


def rest() -> None:
    """Let go of the open part, which holds 1 KB of heap."""
    for pack in _mounted:
        pack.part, pack.file = -1, None


def forget(name: str) -> None:
    """Let go of a package's module that has done its work, so that its memory can be collected."""
    package, _, module = name.rpartition(".")
    del sys.modules[name]
    delattr(sys.modules[package], module)
