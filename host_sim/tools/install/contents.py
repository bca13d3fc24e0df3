"""Reads what is on a board: its files, their blocks, and its wiring."""

import base64
import functools
import hashlib
import re
import struct
from typing import NamedTuple

from host_sim.problem import Problem
from host_sim.tools.board import names
from host_sim.tools.board.device import BoardError, Device
from host_sim.tools.build import stock
from host_sim.wiring import boardfile, cf2

_PAGE = 32  # A folder is listed this many names at a time, so that it cannot fill the heap.
_DEEPEST = 32  # Folders are followed no deeper, since a damaged one can seem to hold itself.
_LEAST_HASHED_PER_S = 5000
_MOST_BLOCKS_TO_FETCH = 64
# LFS2_ERR_CORRUPT, which is what littlefs gives for a bad checksum or a pointer that leads nowhere.
_DAMAGE = re.compile(r"OSError: \D*84\b")
_NOT_FOUND = re.compile(r"OSError: \D*2\b")
_CHANGING = (
    "The board's {} changed as it was read. If boot.py starts something that writes it, take"
    " that out. Then run the same command again."
)


class File(NamedTuple):
    size: int
    head: bytes
    sha256: bytes
    written: int = 0  # By the board's clock, in seconds. It is good only for telling writes apart.


class Contents:
    """Reads the board's files and wiring. Call `identify` first."""

    def __init__(self, device: Device, chip: str) -> None:
        self._device = device
        self.chip = chip
        self.board_id = f"{chip}-{device.call('unique_id').hex()}"
        self.folders: set[str] = set()
        self.files: dict[str, File] = {}
        self.unreadable: set[str] = set()
        self.damaged = False
        try:
            self.block_size, self.block_count = device.call("capacity")
        except BoardError as error:  # To answer, littlefs follows every pointer that it has.
            self._record_damage(error)
            self.block_size, self.block_count = device.file_call("geometry")
        self._walk("")
        self.factory = _read_table(device, chip)
        self.overrides: cf2.Table | None = {}  # None for a file that the board would refuse.
        if "board.json" in self.files:
            self.overrides = boardfile.read_plain(self.read("board.json"))

    def _record_damage(self, error: BoardError) -> None:
        """Record an error that shows the filesystem to be damaged, and raise any other."""
        if not _DAMAGE.search(error.report):
            raise error
        self.damaged = True

    def _walk(self, folder: str) -> None:
        for name, is_folder in self._list(folder).items():
            path = f"{folder}/{name}" if folder else name
            try:
                if not is_folder:
                    self.files[path] = self._examine(path)
                elif path.count("/") < _DEEPEST:
                    self._walk(path)
                    self.folders.add(path)
                else:
                    self.unreadable.add(path)
                    self.damaged = True
            except BoardError as error:
                if not _NOT_FOUND.search(error.report):
                    self._record_damage(error)
                    self.unreadable.add(path)
                elif name in self._list(folder):
                    if self._can_be_found(path):
                        raise Problem(_CHANGING.format(names.shown(path))) from None
                    self.damaged = True  # Its folder lists it, yet it is not there.
                    self.unreadable.add(path)

    def _can_be_found(self, path: str) -> bool:
        try:
            self._device.file_call("stat", names.to_board(path))
        except BoardError:
            return False
        return True

    def _list(self, folder: str) -> dict[str, bool]:
        found: dict[str, bool] = {}
        while True:
            count = len(found)
            page = self._device.file_call("list", names.to_board(folder), count, _PAGE)
            found |= {names.from_board(name): is_folder for name, is_folder in page}
            if len(found) < count + _PAGE:
                # MicroPython answers an error in mid-listing by repeating itself for ever.
                self.damaged |= len(found) < count + len(page)
                return found

    def _examine(self, path: str) -> File:
        call, name = self._device.file_call, names.to_board(path)
        size, written = call("stat", name)
        head, sha256 = call("digest", name, timeout_s=20 + size // _LEAST_HASHED_PER_S)
        return File(size, head, sha256, written)

    def read(self, path: str) -> bytes:
        """Return a file, which is certain to be as it was surveyed."""
        data = self._device.read(path)
        if not self.holds(path, data):
            raise Problem(_CHANGING.format(names.shown(path)))
        return data

    @functools.cached_property
    def image(self) -> bytes | None:
        """The filesystem's blocks, if it is the small one in a SAMD51's own flash."""
        size, count = self.block_size, self.block_count
        is_stock = (self.chip, size) == ("samd", stock.LAYOUTS["samd"].block_bytes)
        if not is_stock or count > _MOST_BLOCKS_TO_FETCH:
            return None
        call = self._device.file_call
        if call("geometry") != (size, count):
            return None
        return b"".join(base64.b64decode(call("block", number, size)) for number in range(count))

    @property
    def table(self) -> cf2.Table:
        return self.factory | (self.overrides or {})

    def holds(self, path: str, data: bytes) -> bool:
        return path in self.files and self.files[path].sha256 == hashlib.sha256(data).digest()


def _read_table(device: Device, chip: str) -> cf2.Table:
    if chip == "samd":
        memory = {cf2.SAMD_POINTER: device.call("peek", cf2.SAMD_POINTER, 4)}
        (start,) = struct.unpack("<I", memory[cf2.SAMD_POINTER])
        if 0 < start < cf2.SAMD_BOOTLOADER_END and not start % 4:
            memory[start] = device.call("peek", start, min(2048, cf2.SAMD_BOOTLOADER_END - start))
    else:
        memory = {start: device.call("peek", start, 2048) for start in cf2.RP2_TABLES}
    return cf2.read(chip, memory)
