"""A board's filesystem in this computer's memory, on the real littlefs, to try an install on.

Adding up sizes cannot say what fits. A folder splits if it is compacted while over half full, and
stays split, so its blocks depend on all that was ever written to it, and in what order.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping

from littlefs import LittleFSError

from host_sim.tools.build.filesystem import littlefs, stored_name, write
from host_sim.tools.install import leftovers

_TIME_STAMP = 1  # The attribute that MicroPython gives each file (extmod/vfs_lfs.c).
_STAMP_BYTES = 8
_STAMP_ENTRY_BYTES = 4 + _STAMP_BYTES  # In a folder, a stamp has a tag before it.


class Rehearsal:
    """Changes as a `Device` does, but raises `LittleFSError`. Without an `image` it is empty."""

    def __init__(self, block_size: int, block_count: int, image: bytes | None = None) -> None:
        self.stamps_apart = False  # Whether each stamp gets a commit of its own, and no padding.
        self._inline_bytes = block_size // 8
        self._fs = littlefs(block_size, block_count, image)

    @property
    def blocks_used(self) -> int:
        return int(self._fs.used_block_count)

    def fill(self, sizes: Mapping[str, int], folders: Iterable[str]) -> None:
        """Make these folders, and files of these sizes."""
        for folder in sorted(folders):
            self.make_folder(folder)
        for path in sorted(sizes):
            self._store(stored_name(path), bytes(sizes[path]), stamp=True)

    def write(self, path: str, data: bytes, progress: Callable[[int, int], object]) -> None:
        """Take the room that the board would. The file is not good for reading.

        The board stamps a file in the commit that closes it. littlefs-python would need another
        commit, which changes when folders split. So the stamp's size is added to what the folder
        holds anyway: a small file's contents, or a large file's name.
        """
        if self.stamps_apart:
            self._store(stored_name(path), data, stamp=True)
        elif len(data) + _STAMP_ENTRY_BYTES <= self._inline_bytes:
            self._store(stored_name(path), data + bytes(_STAMP_ENTRY_BYTES))
        elif path.endswith(leftovers.DRAFT):  # Its name must stay, since it is about to be renamed.
            self._store(stored_name(path), data, stamp=True)
        else:
            name_bytes = len(stored_name(path)) + _STAMP_ENTRY_BYTES
            self._store(stored_name(path).ljust(name_bytes), data)

    def _store(self, name: str, data: bytes, stamp: bool = False) -> None:
        write(self._fs, name, data)
        if stamp:
            self._fs.setattr(name, _TIME_STAMP, bytes(_STAMP_BYTES))

    def remove(self, path: str) -> None:
        self._fs.remove(stored_name(path))

    def make_folder(self, path: str) -> None:
        self._fs.mkdir(stored_name(path))

    def rename(self, old: str, new: str) -> None:
        self._fs.rename(stored_name(old), stored_name(new))

    def format(self) -> None:
        self._fs.unmount()
        self._fs.format()
        self._fs.mount()

    def sha256(self, path: str) -> bytes:
        with self._fs.open(stored_name(path), "rb") as file:
            return hashlib.sha256(file.read()).digest()

    def stamp(self, path: str) -> bytes | None:
        """Return a file's time stamp as it is stored. In nanoseconds, it is all but unique."""
        try:
            return bytes(self._fs.getattr(stored_name(path), _TIME_STAMP))
        except LittleFSError:
            return None


def blocks_for(sizes: Mapping[str, int], folders: set[str], block_size: int) -> int:
    """Return the blocks that these files and folders take in a new, roomy filesystem."""
    ample = 4 + 2 * len(folders) + sum(3 + 2 * size // block_size for size in sizes.values())
    rehearsal = Rehearsal(block_size, ample)
    rehearsal.fill(sizes, folders)
    return rehearsal.blocks_used
