"""The game as a ROMFS image, and the header and packed copy that firmware/lib/_pack.py reads."""

import functools
import os
import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import zopfli.zlib

ERASE_BYTES = 8192
MARGIN_BYTES = 8192  # Nothing is written this close to MicroPython's end.
PART_BYTES = 4092  # Two of littlefs's blocks, less its pointer from one to the other.
PARTS = [f"pack2048.{number:02}" for number in range(12)]  # They sort after "lib" and "main.py".
_LAYOUT = struct.Struct("<4s6I")
_FORMAT = b"A2K1"
_ROMFS_MARK = b"\xd2\xcd\x31"
_DATA, _FOLDER, _FILE = b"\2", b"\4", b"\5"  # Kinds of record.
_ORDER = ("hardware", "board2048", "game", "saves", "app", "languages", "view", "hint")
# Within their folders: `_unpack` needs the first to write, and in RAM skips what follows English.
_EARLY = ("hardware/nvmctrl.mpy", "languages/__init__.mpy", "languages/en.mpy")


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

    def is_same_build(self, other: "Header") -> bool:
        return (self.size, self.crc) == (other.size, other.crc)

    def __bytes__(self) -> bytes:
        return _LAYOUT.pack(_FORMAT, *self)


HEADER_BYTES = _LAYOUT.size


def romfs(files: Mapping[str, bytes]) -> bytes:
    """Return the image of these files, as MicroPython's extmod/vfs_rom.c reads it.

    mpremote has a writer, but importing it ends the program if its path holds a `[`.
    """
    records = _records({path: files[path] for path in sorted(files, key=_place)})
    length = _number(len(records))
    padding = b"\x80" * ((len(_ROMFS_MARK) + len(length) + len(records)) % 2)  # To an even size.
    return _ROMFS_MARK + padding + length + records


def _place(path: str) -> tuple[int, bool, int]:
    """Order the files. Those that share names compress better side by side, and data goes last."""
    top = path.partition("/")[0].removesuffix(".mpy")
    folder = _ORDER.index(top) if top in _ORDER else len(_ORDER)
    return folder, not path.endswith(".mpy"), _EARLY.index(path) if path in _EARLY else len(_EARLY)


def _records(files: Mapping[str, bytes]) -> bytes:
    records = b""
    for name in dict.fromkeys(path.partition("/")[0] for path in files):
        if name in files:
            kind, contents = _FILE, _DATA + _sized(files[name])
        else:
            inside = (path for path in files if path.startswith(f"{name}/"))
            kind, contents = (
                _FOLDER,
                _records({path[len(name) + 1 :]: files[path] for path in inside}),
            )
        records += kind + _sized(_sized(os.fsencode(name)) + contents)
    return records


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _number(value: int) -> bytes:
    """Seven bits to a byte, highest first. Each byte but the last has its top bit set."""
    shifts = range(max(0, value.bit_length() - 1) // 7 * 7, 0, -7)
    return bytes([0x80 | value >> shift & 0x7F for shift in shifts] + [value & 0x7F])


def address(size: int, partition: int) -> int:
    """Return where an image goes: as high as it can below the partition, on an erase block."""
    return (partition - size) // ERASE_BYTES * ERASE_BYTES


def room(firmware_end: int, partition: int) -> int:
    """Return the size of the largest image that fits above a MicroPython."""
    return max(0, partition - firmware_end - MARGIN_BYTES) // ERASE_BYTES * ERASE_BYTES


@functools.cache
def pack(image: bytes, unpacker: bytes, guard: bytes) -> bytes:
    """Return the header, and then one deflate stream of `_unpack`, `_spare` and the image."""
    # Zopfli's stream is 1 KB shorter than zlib's. The slice drops its zlib header and checksum.
    stream = bytes(
        zopfli.zlib.compress(unpacker + _sized(guard) + image, blocksplittingmax=0)[2:-4]
    )
    figures = [figure for data in (image, unpacker, stream) for figure in Header.of(data)[:2]]
    return bytes(Header(*figures)) + stream


def split(packed: bytes) -> dict[str, bytes]:
    """Return every part. Those that are not needed are empty, to free an earlier build's blocks."""
    return {name: packed[at * PART_BYTES : (at + 1) * PART_BYTES] for at, name in enumerate(PARTS)}
