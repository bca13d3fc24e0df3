"""The game as a ROMFS image, and the header and packed copy that firmware/lib/_pack.py reads."""

import functools
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import zopfli.zlib
from mpremote.romfs import VfsRomWriter

from host_sim.problem import Problem

ERASE_BYTES = 8192
MARGIN_BYTES = 8192  # Nothing is written this close to MicroPython's end.
PART_BYTES = 4092  # Two of littlefs's blocks, less its pointer from one to the other.
PARTS = [f"pack2048.{number:02}" for number in range(12)]  # They sort after "lib" and "main.py".
_LAYOUT = struct.Struct("<4s6I")
_FORMAT = b"A2K1"
# `_unpack` needs these before it can write anything, so they come first.
_FIRST = ("_spare.mpy", "hardware/nvmctrl.mpy")


class Header(NamedTuple):
    """The start of the first part. `size` and `crc`, which are the image's, identify a build."""

    size: int
    crc: int
    unpacker_size: int = 0
    unpacker_crc: int = 0
    packed_size: int = 0
    packed_crc: int = 0

    @classmethod
    def of(cls, image: bytes) -> "Header":
        return cls(len(image), zlib.crc32(image))

    @classmethod
    def read(cls, first_part: bytes) -> "Header | None":
        if len(first_part) < _LAYOUT.size or not first_part.startswith(_FORMAT):
            return None
        return cls(*_LAYOUT.unpack_from(first_part)[1:])

    def __bytes__(self) -> bytes:
        return _LAYOUT.pack(_FORMAT, *self)


HEADER_BYTES = _LAYOUT.size


def romfs(files: Mapping[str, bytes]) -> bytes:
    """Return the image of these files."""
    if odd := [path for path in files if not path.isascii()]:
        raise Problem(f"firmware/lib/{odd[0]} cannot go on a board. Give it a name in ASCII.")
    writer = VfsRomWriter()
    # Modules that lie together compress better, so data files come after them.
    order = sorted(files, key=lambda path: (path not in _FIRST, not path.endswith(".mpy")))
    _add_folder(writer, {path: files[path] for path in order})
    return bytes(writer.finalise())


def _add_folder(writer: Any, files: Mapping[str, bytes]) -> None:
    for name in dict.fromkeys(path.partition("/")[0] for path in files):
        if name in files:
            writer.mkfile(name, files[name])
        else:
            inside = (path for path in files if path.startswith(f"{name}/"))
            writer.opendir(name)
            _add_folder(writer, {path.partition("/")[2]: files[path] for path in inside})
            writer.closedir()


def address(size: int, partition: int) -> int:
    """Return where an image goes: as high as it can below the partition, on an erase block."""
    return (partition - size) // ERASE_BYTES * ERASE_BYTES


def room(firmware_end: int, partition: int) -> int:
    """Return the size of the largest image that fits above a MicroPython."""
    return max(0, partition - firmware_end - MARGIN_BYTES) // ERASE_BYTES * ERASE_BYTES


@functools.cache
def pack(image: bytes, unpacker: bytes) -> bytes:
    """Return the header, and then one deflate stream of the unpacker and the image."""
    # Zopfli's stream is 1 KB shorter than zlib's. The slice drops its zlib header and checksum.
    stream = bytes(zopfli.zlib.compress(unpacker + image)[2:-4])
    figures = [figure for data in (image, unpacker, stream) for figure in Header.of(data)[:2]]
    return bytes(Header(*figures)) + stream


def split(packed: bytes) -> dict[str, bytes]:
    """Return every part. Those that are not needed are empty, to free an earlier build's blocks."""
    return {name: packed[at * PART_BYTES : (at + 1) * PART_BYTES] for at, name in enumerate(PARTS)}
