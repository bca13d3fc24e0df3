"""How much of the SAMD51's filesystem a set of files takes, by littlefs's rules."""

from collections import Counter
from collections.abc import Mapping

BLOCK_BYTES, BLOCK_COUNT = 2048, 32
_ENTRY_BYTES = 20  # Three tags, and the time stamp that MicroPython gives each file.
_POINTER_BYTES = 8
_FOLDER_BYTES = {"": 40 + 12 + 15}  # The superblock, and links to the next folder and to /lib.


def blocks(size: int, block_size: int) -> int:
    """Return the littlefs blocks that a file takes. A small one lives in its folder's."""
    count = 0
    while size > (0 if count else block_size // 8):
        pointers = (count & -count).bit_length()  # Each block but the first starts with some.
        size -= block_size - 4 * pointers
        count += 1
    return count


def blocks_to_update(sizes: Mapping[str, int]) -> int:
    """Return the blocks needed to copy these files over themselves with `mpremote cp`.

    A folder takes two blocks for each half block of entries. A file's old blocks are kept
    until its new ones are written, so the largest counts twice.
    """
    entries = Counter({"lib": 12, **_FOLDER_BYTES})
    taken = [blocks(size, BLOCK_BYTES) for size in sizes.values()]
    for (path, size), count in zip(sizes.items(), taken, strict=True):
        folder, _, name = path.rpartition("/")
        entries[folder] += _ENTRY_BYTES + len(name) + (_POINTER_BYTES if count else size)
    pairs = sum(-(-size // (BLOCK_BYTES // 2)) for size in entries.values())
    return 2 * pairs + sum(taken) + max(taken)
