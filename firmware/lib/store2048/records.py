"""The header and checksum around everything that is saved. docs/saves.md has the format."""

from binascii import crc32

import micropython

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    # Takes a record's version and payload, and raises ValueError if they make no sense.
    Loader = Callable[[int, bytes], None]

VERSION = const(3)
GAME = const(b"G")
PROFILE = const(b"P")
_MAGIC = const(b"\xa7")  # Odd, so that no torn header can begin like a ROMFS image.
_LONG = const(255)  # In place of a length, this says that the next two bytes give it.
_QUAD_WORD = const(16)
_CRC_BYTES = const(4)


def encode_record(kind: bytes, payload: bytes, version: int = VERSION) -> bytes:
    """Wrap a payload as a record: a whole number of 16-byte quad-words, checksum last."""
    size = len(payload)
    head = (version, size) if size < _LONG else (version, _LONG, size & 0xFF, size >> 8)
    record = _MAGIC + kind + bytes(head) + payload
    record += bytes(-(len(record) + _CRC_BYTES) % _QUAD_WORD)
    crc: int = crc32(record)
    return record + crc.to_bytes(_CRC_BYTES, "little")


@micropython.viper
def _find(data, start: int, tag: int, mask: int) -> int:
    """Return the last quad-word before `start` that begins with `tag`, or a negative number.

    `rfind` would take 4 ms for a block, since it tries every byte.
    """
    memory = ptr8(data)
    start -= _QUAD_WORD
    while start >= 0 and (memory[start] | memory[start + 1] << 8) & mask != tag:
        start -= _QUAD_WORD
    return start


def find_records(data: "bytes | bytearray", kind: bytes = b"") -> "Iterator[tuple[int, bytes]]":
    """Yield the version and payload of each intact record of `kind` (or any), last first."""
    tag = int.from_bytes(_MAGIC + kind, "little")
    start = len(data) // _QUAD_WORD * _QUAD_WORD
    while (start := _find(data, start, tag, 0xFFFF if kind else 0xFF)) >= 0:
        at, size = start + 4, data[start + 3]
        if size == _LONG:
            at, size = at + 2, data[at] | data[at + 1] << 8
        end = at + size + (12 - at - size) % _QUAD_WORD
        if end < len(data) and crc32(data[start:end]).to_bytes(4, "little") == data[end : end + 4]:
            yield data[start + 2], bytes(data[at : at + size])


def try_load(loader: "Loader", version: int, payload: bytes) -> bool:
    """Give a payload to `loader`, and return whether it could be loaded."""
    try:
        if 0 < version <= VERSION:
            loader(version, payload)
            return True
    except ValueError:
        pass
    return False
