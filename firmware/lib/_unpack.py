"""Unpacks the image that `mpremote cp` brought: into flash if it may, and otherwise into RAM.

The packed copy is one deflate stream, in the files /pack2048.00 and on. It holds this module,
and then the ROMFS image. Nothing here writes to the filesystem or to the saves.
"""

import gc
import sys
from binascii import crc32
from io import BytesIO, StringIO

from deflate import RAW, DeflateIO
from micropython import const

from _pack import CUT_SHORT, FOLDER, HEADER_BYTES, RamFiles

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_BLOCK = const(8192)
_DIRECTORY = const(4)  # A kind of ROMFS record (extmod/vfs_rom.c).
# The image begins with these two modules, which write it. They are imported by their last names.
_WRITERS = ("/_spare.mpy", "/hardware/nvmctrl.mpy")
# The game plays without these, and RAM is short.
_LEFT_OUT_OF_RAM = ("/hint/search.", "/hint/weights.")


class _RamFolder(RamFiles):
    """Adds what the game needs besides `import`: listings, and data files."""

    def ilistdir(self, path: str) -> "Any":
        start = path.rstrip("/") + "/"
        names = {name[len(start) :].split("/")[0] for name in self.files if name.startswith(start)}
        return iter([(name, 0, 0) for name in names])

    def open(self, path: str, mode: str) -> "Any":
        self.stat(path)
        if path.endswith(".mpy"):
            return super().open(path, mode)
        return (BytesIO if "b" in mode else StringIO)(self.files[path])


def unpack(
    files: dict[str, bytes], address: int, size: int, skip: int, packed_size: int, packed_crc: int
) -> RamFiles | None:
    """Write the image at `address`. If that cannot be done, return its files in RAM.

    `files` is mounted where `import` looks. `skip` is the length of this module in the stream.
    """
    packed = _read_parts(packed_size, packed_crc)
    for path, data in _files(_inflate(packed, skip)):
        if path in _WRITERS:
            files[path[path.rfind("/") :]] = data
        if len(files) == len(_WRITERS):
            break
    outer, sys.path = sys.path, [FOLDER]
    spare, nvmctrl = __import__("_spare"), __import__("nvmctrl")
    sys.path = outer
    for name in ("_unpack", "_spare", "nvmctrl"):
        del sys.modules[name]  # They are not needed again, and RAM may be short.
    obstacle = spare.obstacle(address)
    if not obstacle:
        image = _inflate(packed, skip)
        if all(
            spare.write_block(nvmctrl, at, image.read(_BLOCK))
            for at in range(address, address + size, _BLOCK)
        ):
            return None
        image = None
    print("arcade2048: running from RAM:", obstacle or "the flash could not be written")
    folder = _RamFolder()
    for path, data in _files(_inflate(packed, skip)):
        if not any(path.startswith(start) for start in _LEFT_OUT_OF_RAM):
            folder.files[path] = data
    return folder


def _read_parts(size: int, crc: int) -> BytesIO:
    """Return the whole packed copy. Raises ImportError unless it is as it was built."""
    gc.collect()
    packed, found_crc, part = BytesIO(size), 0, 0
    try:
        while packed.tell() < size:
            with open(f"/pack2048.{part:02}", "rb") as file:
                file.seek(0 if part else HEADER_BYTES)
                data = file.read(min(4096, size - packed.tell()))
            found_crc = crc32(data, found_crc)
            packed.write(data)
            part += 1
    except OSError:
        pass
    if packed.tell() != size or found_crc != crc:
        raise ImportError(CUT_SHORT)
    return packed


def _inflate(packed: BytesIO, skip: int) -> "Any":
    """Return a stream of the image from its start."""
    gc.collect()  # Each stream needs a window of 32 KiB.
    packed.seek(0)
    stream = DeflateIO(packed, RAW, 15)
    stream.read(skip)
    return stream


def _files(image: "Any") -> "Iterator[tuple[str, bytes]]":
    """Yield the path and the contents of each file in a stream of a ROMFS image."""
    position = 0

    def read(size: int) -> bytes:
        nonlocal position
        position += size
        return image.read(size)  # type: ignore[no-any-return]

    def number() -> int:
        value, byte = 0, 0x80
        while byte & 0x80:
            byte = read(1)[0]
            value = value << 7 | byte & 0x7F
        return value

    def folder(path: str, length: int, start: int) -> "Iterator[tuple[str, bytes]]":
        while position < start + length:
            kind, size, at = number(), number(), position
            name = path + "/" + read(number()).decode()
            if kind == _DIRECTORY:
                yield from folder(name, size, at)
            else:
                number()  # The kind of the record that holds the contents.
                yield name, read(number())

    number()  # The image's own mark.
    return folder("", number(), position)
