"""Unpacks the image that `mpremote cp` brought: into flash if it may, and otherwise into RAM.

The packed copy is one deflate stream, in the files /pack2048.00 and on. It holds this module,
then `_spare`, then a list of the files that RAM has no room for, and then the ROMFS image. The
second and third each come after their length. Nothing here writes to the filesystem or the saves.
"""

import gc
import sys
from binascii import crc32
from io import BytesIO, StringIO

from deflate import RAW, DeflateIO

from _pack import CUT_SHORT, FOLDER, RamFiles, import_from

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_BLOCK = const(8192)
_PART_BYTES = const(4092)
_SLACK_BYTES = const(1024)  # Deflated data is never longer than its contents by this much.
_KIB_FOR_FILES = const(76)  # What the files take in RAM, with the gaps between them.
_DIRECTORY = const(4)  # A kind of ROMFS record (extmod/vfs_rom.c).
_DRIVER = const("/hardware/nvmctrl.mpy")  # It comes first in the image.
_WINDOW_BITS = const(15)
_FINISHED_WITH = const("unpack _write _import_writers _parts _check _Inflater _files")


class _RamFolder(RamFiles):
    """Adds what the game needs besides `import`: listings, and data files."""

    def ilistdir(self, path: str) -> "Any":
        start = path.rstrip("/") + "/"
        names = {name[len(start) :].split("/")[0] for name in self.files if name.startswith(start)}
        return iter([(name, 0, 0) for name in names])

    def open(self, path: str, mode: str) -> "Any":
        self.stat(path)
        if path.endswith(".mpy"):
            gc.collect()  # Collect first, to limit fragmentation.
            return super().open(path, mode)
        return (BytesIO if "b" in mode else StringIO)(self.files[path])


def unpack(
    files: dict[str, bytes], address: int, size: int, skip: int, packed_size: int, packed_crc: int
) -> RamFiles | None:
    """Write the image at `address`. If that cannot be done, return its files in RAM.

    `files` is mounted where `import` looks. `skip` is the length of this module in the stream.
    """
    _check(packed_size, packed_crc)
    obstacle = _write(files, address, size, packed_size, skip)
    if not obstacle:
        return None
    print("arcade2048: running from RAM:", obstacle)
    # The inflater's buffers should lie above the files. Once freed, they then join the top of the
    # heap, where the game's own large buffers must find room. So a filler keeps the files' place.
    gc.collect()
    filler = [bytearray(1024) for _ in range(_KIB_FOR_FILES)]
    folder, image = _RamFolder(), _Inflater(packed_size, skip)
    filler.clear()
    for path, data in _files(image):
        if path not in image.not_for_ram:
            folder.files[path] = data
    for name in _FINISHED_WITH.split():  # The folder keeps this module alive, and RAM is short.
        del globals()[name]
    return folder


def _write(files: dict[str, bytes], address: int, size: int, packed_size: int, skip: int) -> "Any":
    """Write the image, or return why that was not done."""
    spare, nvmctrl = _import_writers(files, _Inflater(packed_size, skip))
    if obstacle := spare.obstacle(address):
        return obstacle
    image = _Inflater(packed_size, skip)
    for at in range(address, address + size, _BLOCK):
        if not spare.write_block(nvmctrl, at, image.read(_BLOCK)):
            return "the flash could not be written"
    return None


def _import_writers(files: dict[str, bytes], image: "_Inflater") -> "list[Any]":
    files["/_spare.mpy"] = image.spare
    files["/nvmctrl.mpy"] = next(data for path, data in _files(image) if path == _DRIVER)
    modules = [import_from([FOLDER], name) for name in ("_spare", "nvmctrl")]
    for name in ("_unpack", "_spare", "nvmctrl"):
        del sys.modules[name]  # They are not needed again, and RAM may be short.
    return modules


def _parts(size: int) -> "Iterator[bytes]":
    """Yield the packed copy, which is `size` bytes long, a file at a time."""
    number = 0
    while size > 0:
        with open(f"/pack2048.{number:02}", "rb") as file:
            data = file.read(_PART_BYTES)
        yield data
        size -= _PART_BYTES
        number += 1


def _check(size: int, crc: int) -> None:
    """Raise ImportError unless the packed copy is as it was built."""
    found = 0
    try:
        for data in _parts(size):
            found = crc32(data, found)
    except OSError:
        found = -1
    if found != crc:
        raise ImportError(CUT_SHORT)


class _Inflater:
    """Reads the image in the packed copy. `spare` and `not_for_ram` are what comes before it.

    `DeflateIO` takes its input a byte at a time, which is too slow for a stream written in Python,
    and there may be no room for all the input. So it reads from a buffer that is topped up.
    """

    def __init__(self, packed_size: int, skip: int) -> None:
        gc.collect()  # Its window takes 32 KiB.
        self._parts = _parts(packed_size)
        self._input, self._end = BytesIO(_BLOCK + _SLACK_BYTES + _PART_BYTES), 0
        self._stream = DeflateIO(self._input, RAW, _WINDOW_BITS)
        self.position = 0
        self.read(skip)
        self.spare = self.read(self.number())
        self.not_for_ram = self.read(self.number()).decode().split()

    def read(self, size: int) -> bytes:
        while self._end - self._input.tell() < size + _SLACK_BYTES and self._top_up():
            gc.collect()  # Collect first, to limit fragmentation.
        self.position += size
        data: bytes = self._stream.read(size)
        return data

    def _top_up(self) -> bool:
        """Add the next part to the input that is still unread. Returns whether there was one."""
        buffer, part = self._input, next(self._parts, b"")
        unread = buffer.read(self._end - buffer.tell())
        buffer.seek(0)
        self._end = buffer.write(unread) + buffer.write(part)
        buffer.seek(0)
        return bool(part)

    def number(self) -> int:
        """Read one of ROMFS's numbers, which have seven bits to a byte."""
        value, byte = 0, 0x80
        while byte & 0x80:
            byte = self.read(1)[0]
            value = value << 7 | byte & 0x7F
        return value


def _files(image: _Inflater, folder: str = "", end: int = 0) -> "Iterator[tuple[str, bytes]]":
    """Yield the path and contents of each file in a ROMFS image, or in one folder up to `end`."""
    if not folder:
        image.number()  # The image's own mark.
        end = image.number() + image.position
    while image.position < end:
        kind, record_end = image.number(), image.number() + image.position
        path = folder + "/" + image.read(image.number()).decode()
        if kind == _DIRECTORY:
            yield from _files(image, path, record_end)
        else:
            image.number()  # The kind of the record that holds the contents.
            yield path, image.read(image.number())
