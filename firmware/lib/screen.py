"""A frame buffer that can show itself, as those of MicroPython's own display drivers do.

It is quicker than `Lcd.show` because it knows its own format, and so can read its own bytes.
"""

from struct import pack

import micropython
from framebuf import GS4_HMSB, GS8, MONO_HLSB, MONO_HMSB, MONO_VLSB, RGB565, FrameBuffer

from hardware.lcd import swap_bytes

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from hardware.lcd import Lcd

_STRIP_ROWS = const(32)  # The buttons are polled after each strip, which takes about 7 ms.
_BITS = {MONO_VLSB: 1, MONO_HLSB: 1, MONO_HMSB: 1, GS4_HMSB: 4, GS8: 8, RGB565: 16}


@micropython.viper
def _look_up(
    target: ptr16,
    source: ptr32,
    colours: ptr16,
    shifts: ptr8,
    mask: int,
    words: int,
    sweeps: int,
    sweep_step: int,
    word_step: int,
):
    """Turn pixels into colours, in sweeps that each take four neighbours from every 32-bit word.

    `shifts` says where in a word its pixels are. Eight sweeps use up the `words`, so any more go
    on to the next ones. The steps are in bytes of the target. `view.pixels` explains the style.
    """
    target_start = uint(target)
    source_start = uint(source)
    for sweep in range(sweeps):
        target = ptr16(target_start + sweep * sweep_step)
        source = ptr32(source_start + (sweep >> 3) * 4 * words)
        at = 4 * (sweep & 7)
        first = shifts[at]
        second = shifts[at + 1]
        third = shifts[at + 2]
        fourth = shifts[at + 3]
        left = words
        while left:
            word = source[0]
            target[0] = colours[word >> first & mask]
            target[1] = colours[word >> second & mask]
            target[2] = colours[word >> third & mask]
            target[3] = colours[word >> fourth & mask]
            target = ptr16(uint(target) + word_step)
            source = ptr32(uint(source) + 4)
            left -= 1


class Screen(FrameBuffer):
    """Draw on it, and call `show`. It fills the panel, or else is centred on black.

    In any format but RGB565, a pixel is an index into `palette`. That is a list of RGB565
    colours, which at first run from black to white.
    """

    def __init__(self, lcd: "Lcd", width: int = 0, height: int = 0, format: int = RGB565) -> None:
        """Clear the panel. A 320x240 one has 120 rows, and leaves out any below those."""
        self.width = width = width or lcd.width
        self.height = height = height or lcd.height
        if width > 160 or height > 128 or width % 8:
            raise ValueError("a Screen is up to 160x128, and a multiple of 8 wide")
        if format not in _BITS:
            raise ValueError("invalid format")
        bits = _BITS[format]
        pixels = memoryview(bytearray((height + 7) // 8 * width * bits))
        super().__init__(pixels, width, height, format)
        shades = 0 if format == RGB565 else 1 << bits
        self.palette: list[int] = []
        for shade in range(shades):
            grey = 255 * shade // (shades - 1)
            self.palette.append(grey >> 3 << 11 | grey >> 2 << 5 | grey >> 3)
        # Two of the formats have a byte's leftmost pixel in its highest bits.
        flip = 8 - bits if format in (MONO_HLSB, GS4_HMSB) else 0
        shifts = bytearray(32)
        for at in range(32 // bits):
            shifts[at] = at // 4 + at % 4 * 8 if format == MONO_VLSB else at * bits ^ flip
        strip = memoryview(bytearray(2 * width * _STRIP_ROWS))
        self._parts = (lcd, format, bits, shifts, pixels, strip)
        self._colours = b""
        self._packed: list[int] | None = None  # The palette that `_colours` was made from.
        lcd.fill(0)

    def show(self) -> None:
        """Send the picture to the panel, and light it."""
        lcd, format, bits, shifts, pixels, strip = self._parts
        if self.palette != self._packed:  # Packing 256 colours takes over a millisecond.
            self._colours = pack(f">{len(self.palette)}H", *self.palette)  # The panel's byte order.
            self._packed = list(self.palette)
        colours = self._colours
        width, height = self.width, min(self.height, lcd.height)
        left, top = (lcd.width - width) // 2, (lcd.height - height) // 2
        lcd.configure()
        for y in range(0, height, _STRIP_ROWS):
            rows = min(_STRIP_ROWS, height - y)
            count = width * rows
            source = pixels[y * width * bits // 8 :]
            if format == RGB565:
                swap_bytes(strip, count, source)
            elif format == MONO_VLSB:  # A word is four columns of eight rows, and a sweep is a row.
                _look_up(strip, source, colours, shifts, 1, width // 4, rows, 2 * width, 8)
            else:  # A word is part of a row, and each sweep takes the next four pixels of it.
                mask, words = (1 << bits) - 1, (count * bits + 31) // 32
                _look_up(strip, source, colours, shifts, mask, words, 8 // bits, 8, 64 // bits)
            lcd.blit(left, top + y, width, rows, strip[: 2 * count])
        lcd.light_unless_asleep()
