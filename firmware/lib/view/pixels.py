"""The loops over RGB565 pixels that framebuf lacks, or runs too slowly for a frame.

Viper compiles them to machine code. It checks no bounds, so callers must pass buffers that
are large enough; on the laptop the same lines run with checks. It rejects `-> None`.

Viper keeps only a function's first two variables in registers, and a fixed offset from one of
those costs a fifth of what a computed one does. So the busiest loops step their pointers along,
and take four pixels at a time.
"""

import micropython


@micropython.viper
def crop(target: ptr16, source: ptr16, start: int, stride: int, width: int, rows: int):
    """Copy rows of `width` pixels. In the source they begin at `start`, and are `stride` apart."""
    source = ptr16(uint(source) + 2 * start)
    while rows:
        left = width
        while left >= 4:
            target[0] = source[0]
            target[1] = source[1]
            target[2] = source[2]
            target[3] = source[3]
            target = ptr16(uint(target) + 8)
            source = ptr16(uint(source) + 8)
            left -= 4
        while left:
            target[0] = source[0]
            target = ptr16(uint(target) + 2)
            source = ptr16(uint(source) + 2)
            left -= 1
        source = ptr16(uint(source) + 2 * (stride - width))
        rows -= 1


@micropython.viper
def warp(out, sprite, backdrop, side: int, scale: int, right: int, down: int):
    """Lay a square sprite over a backdrop, scaled about its middle by `scale` / 256, and moved.

    The colour of the sprite's first pixel is transparent, and the corners are left alone.
    """
    target = ptr16(out)
    source = ptr16(sprite)
    behind = ptr16(backdrop)
    key = source[0]
    step = 65536 // scale  # Positions in the sprite are in 256ths of a pixel.
    limit = side << 8
    start = limit - (side - 1) * step >> 1
    y = start - down * step
    at = 0
    for _ in range(side):
        x = start - right * step
        if y < 0 or y >= limit:
            x = limit
        row = (y >> 8) * side
        row_end = at + side
        while at < row_end:
            colour = key
            if x >= 0 and x < limit:
                colour = source[row + (x >> 8)]
            if colour == key:
                colour = behind[at]
            target[at] = colour
            at += 1
            x += step
        y += step
    target[0] = key
    target[side - 1] = key
    target[at - side] = key
    target[at - 1] = key
