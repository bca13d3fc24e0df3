"""littlefs on this computer, set up as MicroPython sets it up on a board."""

from typing import Any

from littlefs import LittleFS, UserContext, lfs

ENCODING = "latin-1"  # Names are given in this encoding, which can spell any bytes.


def littlefs(block_size: int, block_count: int, image: bytes | None = None) -> Any:
    """Return `image` mounted, or without one a new filesystem. Raises `LittleFSError`."""
    filesystem = LittleFS(
        UserContext(buffer=bytearray(image or b"\xff" * (block_size * block_count))),
        mount=False,
        filename_encoding=ENCODING,
        block_size=block_size,
        block_count=block_count,
        # From the ports' _boot.py, and extmod/vfs_lfsx.c.
        read_size=32,
        prog_size=256,
        cache_size=1024,
        lookahead_size=32,
        block_cycles=100,
        disk_version=0x00020001,  # A board formats over an image in a format newer than its own.
    )
    if not image:
        filesystem.format()
    filesystem.mount()
    return filesystem


def stored_name(path: str) -> str:
    """Return a path as littlefs must be given it, for a board to read it as UTF-8."""
    return path.encode("utf-8", "surrogateescape").decode(ENCODING)


def write(filesystem: Any, name: str, data: bytes) -> None:
    """Write a file. Raises `LittleFSError` if there is no room."""
    # A file object would close again after a close that failed, and littlefs would abort.
    file = lfs.file_open(filesystem.fs, name, "wb", ENCODING)
    try:
        lfs.file_write(filesystem.fs, file, data)
    finally:
        lfs.file_close(filesystem.fs, file)
