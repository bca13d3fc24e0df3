"""What is on a board, and how that differs from a build."""

import base64
import functools
import hashlib
import struct
from typing import NamedTuple

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.board import names
from host_sim.tools.board.device import BoardError, Device
from host_sim.tools.board.identity import Identity as Identity, identify as identify
from host_sim.tools.build import room
from host_sim.tools.install import leftovers, rehearsal
from host_sim.wiring import boardfile, cf2
from host_sim.wiring.ports import OLDEST as OLDEST, SUPPORTED as SUPPORTED

blocks = room.blocks  # A released name.
_PAGE = 32  # Names to a listing, so that a large folder cannot fill the heap.
_DEEPEST = 32  # A damaged folder can hold itself.
_LEAST_HASHED_PER_S = 5000
_MOST_BLOCKS_TO_FETCH = 64


class File(NamedTuple):
    size: int
    head: bytes
    sha256: bytes
    written: int = 0  # By the board's clock, in seconds. It is good only for telling writes apart.


class Survey:
    """Reads the board's files and wiring. Call `identify` first."""

    def __init__(self, device: Device, port: str) -> None:
        self._device = device
        self.port = port
        self.board_id = f"{port}-{device.call('unique_id').hex()}"
        self.folders: set[str] = set()
        self.files: dict[str, File] = {}
        self.unreadable: set[str] = set()
        self.damaged = False
        try:
            self.block_size, self.block_count = device.call("capacity")
        except BoardError as error:  # To answer, littlefs follows every pointer that it has.
            self._note_damage(error)
            self.block_size, self.block_count = device.file_call("geometry")
        self._walk("")
        self.factory = _read_table(device, port)
        self.overrides: cf2.Table | None = {}  # None for a file that the board would refuse.
        if "board.json" in self.files:
            self.overrides = boardfile.read_plain(self.read("board.json"))

    def _note_damage(self, error: BoardError) -> None:
        if "OSError" not in error.report:  # Such as a full heap, which says nothing of the files.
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
                self._note_damage(error)
                self.unreadable.add(path)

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
            raise Problem(
                f"The board's {names.shown(path)} changed as it was read. If boot.py starts"
                " something that writes it, take that out. Then run the same command again."
            )
        return data

    @functools.cached_property
    def image(self) -> bytes | None:
        """The filesystem's blocks, if it is the small one in a SAMD51's own flash."""
        size, count = self.block_size, self.block_count
        if (self.port, size) != ("samd", room.BLOCK_BYTES) or count > _MOST_BLOCKS_TO_FETCH:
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

    def theirs(self, tree: build.Tree) -> set[str]:
        """Return the files that no build can bring back. Owners edit main.py and board.json."""
        return {
            path
            for path, file in self.files.items()
            if (path == "main.py" and not self.holds(path, tree[path])) or not _is_ours(path, file)
        }

    def changed(self, tree: build.Tree) -> list[str]:
        """Return the build's files that the board lacks, or has otherwise."""
        return [path for path, data in tree.items() if not self.holds(path, data)]

    def faulty(self, tree: build.Tree) -> list[str]:
        """Return the `changed` files that the game needs, which the empty ones are not."""
        return [path for path in self.changed(tree) if tree[path]]

    def stale(self, tree: build.Tree) -> list[str]:
        """Return the files and folders that an install clears, each folder after its contents."""
        every = {*self.files, *self.folders}
        old = {
            path for path, file in self.files.items() if path not in tree and _is_ours(path, file)
        }
        found = old | leftovers.sources(every, tree) | leftovers.litter(every)
        return sorted(found, reverse=True)

    def in_the_way(self, tree: build.Tree) -> list[str]:
        """Return folders where our files must go, and a file where our folder must."""
        return sorted(self.folders & set(tree) | {"lib"} & set(self.files))

    def blocks_with(self, tree: build.Tree) -> int:
        """Return the blocks that the build and the board's other files take, if written afresh."""
        stale = set(self.stale(tree))
        sizes = {path: file.size for path, file in self.files.items() if path not in stale}
        sizes |= {path: len(data) for path, data in tree.items()}
        return rehearsal.blocks_for(sizes, self.folders - stale | {"lib"}, self.block_size)


def _is_ours(path: str, file: File) -> bool:
    return path != "board.json" and path.isascii() and build.is_ours(path, file.head)


def _read_table(device: Device, port: str) -> cf2.Table:
    if port == "samd":
        memory = {cf2.SAMD_POINTER: device.call("peek", cf2.SAMD_POINTER, 4)}
        (start,) = struct.unpack("<I", memory[cf2.SAMD_POINTER])
        if 0 < start < cf2.SAMD_BOOTLOADER_END and not start % 4:
            memory[start] = device.call("peek", start, min(2048, cf2.SAMD_BOOTLOADER_END - start))
    else:
        memory = {start: device.call("peek", start, 2048) for start in cf2.RP2_TABLES}
    return cf2.read(port, memory)


def survey_installed(device: Device) -> tuple[Identity, Survey]:
    """Survey a board for a program that uses the game's modules, so needs this version of them."""
    identity = identify(device)
    identity.check()
    survey = Survey(device, identity.platform)
    if any(path != "main.py" for path in survey.faulty(build.compile_tree(survey.port))):
        raise Problem(f"The board does not have this version. Run {device.command('flash')} first.")
    return identity, survey
