"""The loops over RGB565 pixels that framebuf lacks, or runs too slowly for a frame.

Viper compiles them to machine code. It checks no bounds, so callers must pass buffers that
are large enough; on the laptop the same lines run with checks. It rejects `-> None`.
"""

import micropython


@micropython.viper
def double(out, pixels, start: int, width: int, count: int):
    """Write `count` pixels, in rows of `width`, at twice their width and height."""
    pairs = ptr32(out)
    source = ptr16(pixels)
    end = start + count
    at = 0
    while start < end:
        row_end = start + width
        while start < row_end:
            pair = source[start]
            pair |= pair << 16
            pairs[at] = pair
            pairs[at + width] = pair
            at += 1
            start += 1
        at += width


@micropython.viper
def crop(at: int, pixel: int, end: int, out, sprite, side: int, width: int):
    """Copy rows of `width` from a square sprite's `pixel` to `out`, from `at` up to `end`.

    The busiest variables come first, because viper keeps only three in registers.
    """
    target = ptr16(out)
    source = ptr16(sprite)
    total = end
    while at < total:
        end = at + width - 3
        while at < end:  # Four at a time, since the loop costs as much as a copy.
            target[at] = source[pixel]
            target[at + 1] = source[pixel + 1]
            target[at + 2] = source[pixel + 2]
            target[at + 3] = source[pixel + 3]
            at += 4
            pixel += 4
        end += 3
        while at < end:
            target[at] = source[pixel]
            at += 1
            pixel += 1
        pixel += side - width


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
