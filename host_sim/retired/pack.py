"""Lays compiled modules end to end, as the loader of version 1.1 read them."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath

from host_sim.problem import Problem

PART_BYTES = 4092  # Two of the SAMD51's blocks, less littlefs's pointer from one to the other.
_LARGEST_MODULE = 0xFFFF
_WINDOW_BITS = 10  # The board needs a buffer of this size to inflate.


@dataclass(frozen=True)
class Pack:
    stream: bytes
    index_bytes: int
    build: int  # A checksum of all the modules, which seeds each module's own.

    def parts(self) -> dict[str, bytes]:
        """Return the stream as files. Their names sort after "lib" and "main.py"."""
        starts = range(0, len(self.stream), PART_BYTES)
        return {
            f"pack2048.{at // PART_BYTES:02}": self.stream[at : at + PART_BYTES] for at in starts
        }


def deflate(module: bytes) -> bytes:
    """Return a module as a zlib stream, or as it is if that is no shorter."""
    tries = [module]
    for strategy in (zlib.Z_DEFAULT_STRATEGY, zlib.Z_FILTERED):
        for memory in range(1, 10):  # This sets how often it changes its codes.
            packer = zlib.compressobj(9, zlib.DEFLATED, _WINDOW_BITS, memory, strategy)
            tries.append(packer.compress(module) + packer.flush())
    return min(tries, key=len)


def lay_out(modules: dict[str, bytes]) -> Pack:
    """Return the pack of these modules, each compiled and perhaps deflated, in this order."""
    build = zlib.crc32(repr(modules).encode()) >> 2  # A small int on the board.

    def checked(entry: bytes) -> bytes:
        return entry + zlib.crc32(entry, build).to_bytes(4, "little")

    places: dict[str, tuple[int, int]] = {}
    body = b""
    files = {f"/{name}.mpy": module for name, module in modules.items()}
    for path, module in (files | {"/.": b""}).items():  # The last entry is only a checksum.
        places |= {str(folder): (0, 0) for folder in PurePosixPath(path).parents[:-1]}
        if len(checked(module)) > _LARGEST_MODULE:
            raise Problem(f"{path[1:]} is over the limit of 64 KiB for one module. Split it.")
        places[path] = (len(body), len(checked(module)))
        body += checked(module)
    index = checked(
        b"".join(
            struct.pack("<IIH", zlib.crc32(path.encode()) >> 2, *place)
            for path, place in places.items()
        )
    )
    return Pack(index + body, len(index), build)
