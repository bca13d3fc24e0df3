"""Addresses for CPython's buffers, so that a program can use viper's pointers and `uctypes`.

A pointer that strays from its buffer raises here, where on a board it would corrupt memory.
"""

import bisect
import ctypes
import functools
from collections.abc import Callable
from typing import Any, Literal

RAM = 0x20000000  # RAM begins at this address on both chips.
_BLOCK = 16  # The heap's unit.
_ITEMS: dict[int, Literal["B", "H", "I"]] = {1: "B", 2: "H", 4: "I"}


class AddressSpace:
    """Gives each buffer an address when one is first asked for, and keeps it from then on."""

    def __init__(self) -> None:
        self._addresses: dict[int, int] = {}  # By the `id` of a whole buffer.
        self._buffers: list[tuple[int, Any]] = []  # In order of address.
        self._next = RAM
        self.casts: dict[str, Callable[[Any], Any]] = {
            name: functools.partial(Pointer, self, size)
            for name, size in (("ptr", 1), ("ptr8", 1), ("ptr16", 2), ("ptr32", 4))
        }
        self.casts["uint"] = lambda value: int(value) & 0xFFFFFFFF

    def address_of(self, buffer: Any) -> int:
        whole = memoryview(buffer).obj
        if id(whole) not in self._addresses:
            self._addresses[id(whole)] = self._next
            self._buffers.append((self._next, whole))
            self._next += (memoryview(whole).nbytes // _BLOCK + 1) * _BLOCK
        return self._addresses[id(whole)] + _real_address(buffer) - _real_address(whole)

    def from_address(self, address: int) -> memoryview:
        """Return the bytes from an address to the end of the buffer that it is in."""
        if not RAM <= address < self._next:
            raise IndexError(f"the simulator has no buffer at the address {address:#x}")
        index = bisect.bisect(self._buffers, address, key=lambda entry: entry[0])
        start, whole = self._buffers[index - 1]
        return memoryview(whole).cast("B")[address - start :]

    def bytearray_at(self, address: int, size: int) -> memoryview | bytearray:
        """CPython's `bytes` cannot be written to, so part of one is a copy."""
        part = self.from_address(address)[:size]
        return bytearray(part) if part.readonly else part


class Pointer:
    """What a cast makes of a buffer, an address or a pointer. A store keeps the low bits."""

    def __init__(self, space: AddressSpace, size: int, target: Any) -> None:
        if isinstance(target, int):
            target = space.from_address(target)
        self._space, self._size = space, size
        self._bytes = memoryview(getattr(target, "_bytes", target)).cast("B")
        self._items = self._bytes[: len(self._bytes) // size * size].cast(_ITEMS[size])

    def __int__(self) -> int:
        return self._space.address_of(self._bytes)

    def __getitem__(self, index: int) -> int:
        value = self._items[index] if index >= 0 else self._moved(index)[0]
        return value - (value >> 31 << 32)  # Viper's words are signed.

    def __setitem__(self, index: int, value: int) -> None:
        if index >= 0:
            self._items[index] = value & (1 << 8 * self._size) - 1
        else:
            self._moved(index)[0] = value

    def _moved(self, index: int) -> "Pointer":
        """A negative index reaches back before the pointer, and not from the buffer's end."""
        return Pointer(self._space, self._size, int(self) + index * self._size)


def _real_address(buffer: Any) -> int:
    """Return where CPython has a buffer. Nothing else tells how far into its whole a slice is."""
    view = (ctypes.c_size_t * 16)()  # Room for a Py_buffer, whose first field is the address.
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(buffer), view, 0)
    address: int = view[0]
    ctypes.pythonapi.PyBuffer_Release(view)
    return address
