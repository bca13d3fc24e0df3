"""Font writers turn a slice of read-only bytes into a frame buffer by way of its address."""

import framebuf
from uctypes import addressof, bytearray_at, bytes_at

FONT = b"\x81\x42\x24\x18\xf0\x0f\xf0\x0f"
pixels = bytearray(8)
frame = framebuf.FrameBuffer(pixels, 16, 4, framebuf.MONO_HLSB)
for place in range(2):
    glyph = memoryview(FONT)[4 * place :]
    letter = framebuf.FrameBuffer(bytearray_at(addressof(glyph), 4), 8, 4, framebuf.MONO_HLSB)
    frame.blit(letter, 8 * place, 0)
print(list(pixels), addressof(pixels) == addressof(FONT), addressof(glyph) - addressof(FONT))

bytearray_at(addressof(pixels) + 2, 2)[1] = 99
print(list(bytes_at(addressof(pixels), 4)))
