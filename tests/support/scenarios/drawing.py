"""Prints checksums of random drawing, so that the framebuf shim can be held to the real one."""

from binascii import crc32

from host_sim.models.seam import Seam

with Seam({}):
    from framebuf import MONO_VLSB, RGB565, FrameBuffer

state = 1


def roll(low, high):
    global state
    state = state * 48271 % 0x7FFFFFFF
    return low + state % (high - low)


pixels = bytearray(2 * 23 * 17)
canvas = FrameBuffer(pixels, 23, 17, RGB565)
palette = FrameBuffer(bytearray(4), 2, 1, RGB565)
for step in range(500):
    x, y, width, height, colour = (
        roll(-9, 26),
        roll(-9, 20),
        roll(1, 16),
        roll(1, 16),
        roll(0, 65536),
    )
    if step % 50 == 0:
        canvas.fill(colour)
    (canvas.fill_rect if step % 2 else canvas.rect)(x, y, width, height, colour)
    canvas.pixel(y, x, colour)
    palette.pixel(step % 2, 0, roll(0, 3))
    bits = bytes([roll(0, 256) for _ in range(32)])
    canvas.blit((bits, width, height, MONO_VLSB, 16), y, x, roll(0, 3), palette)
    print(crc32(pixels))
