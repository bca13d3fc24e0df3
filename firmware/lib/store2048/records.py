"""The header and checksum around everything that is saved. docs/saves.md has the format."""

from binascii import crc32

import micropython

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    # Takes a record's version and payload, and raises ValueError if they make no sense.
    Loader = Callable[[int, memoryview], None]
    Found = Iterator[tuple[int, memoryview]]  # Records' versions and payloads.

VERSION = const(3)
GAME = const(b"G")
PROFILE = const(b"P")
_MAGIC = const(b"\xa7")  # Odd, so that no torn header can begin like a ROMFS image.
_LONG = const(255)  # In place of a length, this says that the next two bytes give it.
_VERSION_AT = const(2)  # After the magic byte and the kind.
_LENGTH_AT = const(3)
_HEAD_BYTES = const(4)
_LONG_LENGTH_BYTES = const(2)
_QUAD_WORD = const(16)
_CRC_BYTES = const(4)
_PART_BYTES = const(256)


def _padding(payload_end: int) -> int:
    """Return how many zeros follow a payload, so that the checksum ends a quad-word."""
    return -(payload_end + _CRC_BYTES) % _QUAD_WORD


def _crc(*parts: "bytes | memoryview") -> bytes:
    crc = 0
    for part in parts:
        crc = crc32(part, crc)
    return crc.to_bytes(_CRC_BYTES, "little")


def encode_record(
    kind: bytes, *payload: "bytes | memoryview", version: int = VERSION
) -> list[bytes]:
    """Wrap the pieces of a payload as a record: whole 16-byte quad-words, with a checksum last.

    The record comes in parts of up to 256 bytes, since the heap may have no room for it whole.
    """
    size = sum(map(len, payload))
    head = (version, size) if size < _LONG else (version, _LONG, size & 0xFF, size >> 8)
    parts, last = [], _MAGIC + kind + bytes(head)
    for piece in payload + (bytes(_padding(len(last) + size)),):
        while len(last) + len(piece) >= _PART_BYTES:
            room = _PART_BYTES - len(last)
            parts.append(last + piece[:room])
            last, piece = b"", piece[room:]
        last += piece
    return parts + [last + _crc(*parts, last)]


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


def find_records(data: "bytes | bytearray", kind: bytes = b"") -> "Found":
    """Yield the version and payload of each intact record of `kind` (or any), last first.

    A payload is a view of `data`, so copy whatever is to be kept.
    """
    tag, view = int.from_bytes(_MAGIC + kind, "little"), memoryview(data)
    start = len(data) // _QUAD_WORD * _QUAD_WORD
    while (start := _find(data, start, tag, 0xFFFF if kind else 0xFF)) >= 0:
        at, size = start + _HEAD_BYTES, data[start + _LENGTH_AT]
        if size == _LONG:
            at, size = at + _LONG_LENGTH_BYTES, data[at] | data[at + 1] << 8
        crc_at = at + size + _padding(at + size)
        if crc_at < len(data) and _crc(view[start:crc_at]) == data[crc_at : crc_at + _CRC_BYTES]:
            yield data[start + _VERSION_AT], view[at : at + size]


def try_load(loader: "Loader", version: int, payload: memoryview) -> bool:
    """Give a payload to `loader`, and return whether it could be loaded."""
    try:
        if 0 < version <= VERSION:
            loader(version, payload)
            return True
    except ValueError:
        pass
    return False
