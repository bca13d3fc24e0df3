"""Sent to the board to read and change its files. Paths are bytes, since names need not be text."""

import binascii
import hashlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# By way of ".", other filesystems' mount points are not seen, and listings stay bytes.
_ROOT = b"/./"
_FOLDER = 0x4000
_BLOCK_COUNT, _BLOCK_SIZE = 4, 5
_writing: "list[Any]" = []


def fs_list(folder: bytes, start: int, count: int) -> list[tuple[bytes, bool]]:
    """Return some of a folder's names, each with whether it is a folder."""
    found: list[Any] = []
    for index, entry in enumerate(os.ilistdir(_ROOT + folder if folder else b"/.")):
        if index >= start + count:
            break
        if index >= start:
            found.append((entry[0], entry[1] == _FOLDER))
    return found


def fs_stat(path: bytes) -> tuple[int, int]:
    """Return a file's size, and the second in which it was written."""
    figures = os.stat(_ROOT + path)
    return figures[6], figures[8]


def fs_digest(path: bytes) -> tuple[bytes, bytes]:
    """Return a file's first bytes and its SHA-256."""
    digest, head = hashlib.sha256(), b""
    with open(_ROOT + path, "rb") as file:
        while chunk := file.read(512):
            digest.update(chunk)
            head = head or chunk[:64]
    return head, digest.digest()


def fs_read(path: bytes, offset: int, size: int) -> bytes:
    with open(_ROOT + path, "rb") as file:
        file.seek(offset)
        return binascii.b2a_base64(file.read(size))


def fs_create(path: bytes) -> None:
    _writing.append(open(_ROOT + path, "wb"))  # noqa: SIM115


def fs_append(encoded: bytes) -> None:
    _writing[-1].write(binascii.a2b_base64(encoded))


def fs_close() -> None:
    _writing.pop().close()


def fs_change(action: str, *paths: bytes) -> None:
    """Call remove, mkdir or rename."""
    getattr(os, action)(*[_ROOT + path for path in paths])


def _flash() -> "Any":
    return __import__(sys.platform).Flash()


def fs_geometry() -> tuple[int, int]:
    """Return the block size and block count of the flash that the port's filesystem is in."""
    flash = _flash()
    return flash.ioctl(_BLOCK_SIZE, 0), flash.ioctl(_BLOCK_COUNT, 0)


def fs_block(number: int, size: int) -> bytes:
    block = bytearray(size)
    _flash().readblocks(number, block, 0)
    return binascii.b2a_base64(bytes(block))


def fs_format() -> None:
    """Make an empty filesystem, as the port's _boot.py does."""
    vfs, flash = __import__("vfs"), _flash()
    vfs.umount("/")
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")


def fs_crc(path: bytes, crc: int) -> int:
    """Carry a CRC-32 on over a small file."""
    with open(_ROOT + path, "rb") as file:
        return int(binascii.crc32(file.read(), crc))
