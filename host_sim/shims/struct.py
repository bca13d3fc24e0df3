"""MicroPython's `struct` for CPython. It keeps the low bits of a number that is too large."""

import re
import struct
from struct import calcsize as calcsize, unpack as unpack, unpack_from as unpack_from
from typing import Any

_INTEGERS = "bBhHiIlLqQ"


def pack(layout: str, *values: Any) -> bytes:
    try:
        return struct.pack(layout, *values)
    except struct.error:
        order = layout[0] if layout[0] in "<>!=" else ""
        codes = "".join(
            code * (1 if code == "s" else int(count or 1))
            for count, code in re.findall(r"(\d*)([a-wyzA-Z])", layout)
        )
        wrapped = (_wrap(order + code, value) for code, value in zip(codes, values, strict=False))
        return struct.pack(layout, *wrapped)


def pack_into(layout: str, buffer: Any, offset: int, *values: Any) -> None:
    data = pack(layout, *values)
    struct.pack_into(f"{len(data)}s", buffer, offset, data)


def _wrap(layout: str, value: Any) -> Any:
    if layout[-1] not in _INTEGERS:
        return value
    span = 1 << 8 * calcsize(layout)
    lowest = -span // 2 if layout[-1].islower() else 0
    return (value - lowest) % span + lowest
