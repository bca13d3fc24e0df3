"""`struct` keeps the low bits of a number that is too large, which `lcd.blit` may give it."""

import struct

print(struct.pack(">HbB", -2, 200, 300), struct.pack("<2s2hf", b"ab", 70000, -70000, 0.5))
buffer = bytearray(5)
struct.pack_into(">HH", buffer, 1, -2, 1)
print(buffer, struct.unpack_from(">h", buffer, 1))
