"""Viper's pointers keep the low bits of what is stored, and can be made from addresses."""

# ruff: noqa: F821

from array import array

import micropython
import uctypes


@micropython.viper
def store(b: ptr8, halves):
    b[0] = 300
    b[1] = -1
    h = ptr16(halves)
    h[1] = 0x12345
    last = ptr8(uint(b) + 4)
    last[0] = b[0] + 1
    last[-1] = 7


@micropython.viper
def second_byte(address) -> int:
    return ptr8(address)[1]


odd, halves = bytearray(5), array("H", (1, 2))
store(odd, halves)
print(list(odd), list(halves), second_byte(uctypes.addressof(odd)))
