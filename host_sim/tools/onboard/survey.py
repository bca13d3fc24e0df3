"""Sent to the board to look around. It needs nothing installed, and changes nothing."""

import binascii
import gc
import hashlib
import os
import struct
import sys

import machine

_FOLDER = 0x4000


def identity() -> dict[str, object]:
    gc.collect()
    implementation = sys.implementation
    return {
        "platform": sys.platform,
        "version": tuple(implementation.version[:3]),
        "machine": getattr(implementation, "_machine", ""),
        "mpy": getattr(implementation, "_mpy", 0),
        "heap": gc.mem_free(),
    }


def capacity() -> tuple[int, int]:
    """Return the filesystem's block size and block count."""
    figures = os.statvfs("/")
    return figures[0], figures[2]


def files(folder: str = "") -> dict[str, tuple[int, bytes, bytes] | None]:
    """Return each file's size, first bytes and SHA-256 by path. A folder has None."""
    found: dict[str, tuple[int, bytes, bytes] | None] = {}
    for name in os.listdir("/" + folder.rstrip("/")):
        path = folder + name
        if path == "rom":  # A ROMFS image is mounted here, outside this filesystem.
            continue
        if os.stat("/" + path)[0] & _FOLDER:
            found[path] = None
            found.update(files(path + "/"))
            continue
        digest, size, head = hashlib.sha256(), 0, b""
        with open("/" + path, "rb") as file:
            while chunk := file.read(512):
                digest.update(chunk)
                size += len(chunk)
                head = head or chunk[:64]
        found[path] = (size, head, digest.digest())
    return found


def peek(address: int, size: int) -> bytes:
    words = range(address, address + size, 4)
    return b"".join([struct.pack("<I", machine.mem32[at] & 0xFFFFFFFF) for at in words])


def partition(offset: int, size: int) -> bytes:
    """Return part of the ROMFS partition in base 64, or nothing if the port has none."""
    try:
        import vfs

        memory = memoryview(vfs.rom_ioctl(2, 0))
    except (ImportError, AttributeError, TypeError):
        return b""
    return binascii.b2a_base64(bytes(memory[offset : offset + size]))
