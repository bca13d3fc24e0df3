"""Sent to the board to look around. It needs nothing installed, and changes nothing."""

import gc
import os
import struct
import sys

import machine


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


def unique_id() -> bytes:
    return machine.unique_id()


def reset_cause() -> int:
    return machine.reset_cause()


def peek(address: int, size: int) -> bytes:
    words = range(address, address + size, 4)
    return b"".join([struct.pack("<I", machine.mem32[at] & 0xFFFFFFFF) for at in words])
