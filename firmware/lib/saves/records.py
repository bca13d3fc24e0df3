"""The envelope around everything that is saved. docs/saves.md has the format."""

from binascii import crc32

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

VERSION = const(1)
_MAGIC = const(b"\xa7")  # Odd, so that no torn header can begin like a ROMFS image.


def _checksum(data: "bytes | bytearray") -> bytes:
    return int.to_bytes(crc32(data), 4, "little")


def seal(kind: bytes, payload: bytes) -> bytes:
    """Wrap a payload as a record: a whole number of 16-byte quad-words, checksum last."""
    size = len(payload)
    body = _MAGIC + kind + bytes((VERSION, size)) + payload + bytes((8 - size) % 16)
    return body + _checksum(body)


def unseal(data: "bytes | bytearray", kind: bytes = b"") -> "Iterator[tuple[int, bytes]]":
    """Yield the version and payload of each intact record of `kind` (or any), last first."""
    start = len(data) - 8
    while start > 0 and (start := data.rfind(_MAGIC + kind, 0, start)) >= 0:
        size = data[start + 3]
        end = start + 4 + size + (8 - size) % 16
        if not start % 16 and _checksum(data[start:end]) == data[end : end + 4]:
            yield data[start + 2], bytes(data[start + 4 : start + 4 + size])
