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
_INDEX_ENTRY = const("<III")
_INDEX_ENTRY_BYTES = const(12)
_IS_FOLDER = const(0x4000)
_IS_FILE = const(0x8000)
_ENOENT = const(2)
_GET_BUFFER_SIZE = const(11)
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
        self._stream = _built_in("deflate").DeflateIO(stream)

    def readinto(self, buffer: bytearray) -> "Any":
        poll()
        return self._stream.readinto(buffer)

    def ioctl(self, request: int, argument: int) -> int:
        return 255 if request == _GET_BUFFER_SIZE else 0


class Pack:
    """A read-only filesystem, with no more methods than `import` needs.

    The stream begins with an index, which gives each path's place and size; a folder's size is 0.
    Paths are known by their hashes, because every string made costs a search of all names.
    Every entry ends in a CRC-32 seeded with `build`, so no module of another build can be loaded.
    """

    def __init__(self, index_bytes: int, build: int) -> None:
        self._build = build
        self._part = -1
        self._places: dict[int, tuple[int, int]] = {}
        index = self._read(0, index_bytes)
        for at in range(0, index_bytes - _CHECK_BYTES, _INDEX_ENTRY_BYTES):
            key, start, size = _struct.unpack_from(_INDEX_ENTRY, index, at)
            self._places[key] = (index_bytes + start, size)

    def mount(self, read_only: bool, make: bool) -> None:
        self.open("/.", "rb")  # The last entry is copied last, so this finds a cut install.

    def _place(self, path: str) -> tuple[int, int] | None:
        return self._places.get(_crc32(path) >> 2)

    def holds(self, name: str) -> bool:
        """Return whether there is a module or a package of this name."""
        return bool(self._place("/" + name) or self._place(f"/{name}.mpy"))

    def stat(self, path: str) -> tuple[int, ...]:
        if place := self._place(path):
            return (_IS_FILE if place[1] else _IS_FOLDER,) * 10
        raise OSError(_ENOENT)

    def open(self, path: str, mode: str) -> "Any":
        poll()
        start, size = self._places[_crc32(path) >> 2]
        data = self._read(start, start + size)
        stream = _io.BytesIO(data)
        return stream if data.startswith(b"M") else _Inflating(stream)

    def _read(self, start: int, end: int) -> bytes:
        """Return an entry. They lie in the order of their imports, so the part is kept open."""
        data = b""
        try:
            while start < end:
                part, offset = divmod(start, _PART_BYTES)
                if part != self._part:
                    self._file = open(f"/pack2048.{part:02}", "rb")  # noqa: SIM115
                    self._part = part
                self._file.seek(offset)
                count = min(end - start, _PART_BYTES - offset)
                data += self._file.read(count)
                start += count
        except OSError:
            pass
        check = _crc32(memoryview(data)[:-_CHECK_BYTES], self._build)
        if not data.endswith(check.to_bytes(_CHECK_BYTES, "little")):
            raise ImportError(_CUT_SHORT)
        return data


_mounted: Pack


def mount(index_bytes: int, build: int) -> None:
    """Let `import` find the pack's modules wherever it would look in /lib.

    What brings a program here is a stub in /lib, such as hardware.mpy, which only imports this
    module. The stub is then filled with the names of the module that it stands for.
    """
    global _mounted
    _mounted = Pack(index_bytes, build)
    _built_in("vfs").mount(_mounted, _FOLDER)
    sys.path.insert((sys.path + ["/lib"]).index("/lib"), _FOLDER)
    for name, module in list(sys.modules.items()):
        if _mounted.holds(name) and len(module.__dict__) <= 2:  # Only __name__ and __file__.
            del sys.modules[name]
            for key, value in __import__(name).__dict__.items():
                setattr(module, key, value)


def start() -> None:
    """Run firmware/main.py, whatever modules of the same names the owner has or has imported."""
    for name in list(sys.modules):
        if _mounted.holds(name.split(".")[0]):
            del sys.modules[name]
    for name in ("array", "binascii", "collections", "json", "machine", "os", "struct", "time"):
        sys.modules[name] = _built_in(name)  # Or each import would search the whole path first.
    sys.path.insert(0, _FOLDER)
    __import__("main")


def forget(name: str) -> None:
    """Let go of a package's module that has done its work, so that its memory can be collected."""
    package, _, module = name.rpartition(".")
    del sys.modules[name]
    delattr(sys.modules[package], module)
