"""Colours, text, and a scratch canvas that carries them to the panel."""

from framebuf import MONO_VLSB, RGB565, FrameBuffer
from micropython import const

from font import HUGE, LARGE, MEDIUM, NARROW, TEXT

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from lcd import Lcd

    Font = tuple[int, int, str, bytes, bytes]

BLACK = const(0)
WHITE = const(0xFFFF)

# A theme is three bytes (red, green, blue) for each colour. Small panels wash colours out,
# so tiles of neighbouring values alternate between light and dark.
_THEMES = const(
    (
        b"\x00\x00\x08\xf8\xf8\xf8\xa8\xb0\xd0\xf8\xe8\x00\x60\xe0\x98"  # Ground and inks.
        b"\x28\x28\x38"  # An empty cell.
        b"\xf8\xf8\xf0\xf8\xc8\x60\xe8\x70\x10\xa8\x10\x18\xf8\xa8\xc8\x50\x10\x88"  # 2 to 64
        b"\x90\xd8\xf8\x18\x68\xe8\x60\xe0\x98\x00\x60\x48\xf8\xe8\x00\xb8\x08\x70"  # to 4096
        b"\x50\xd8\xe0\x88\x48\x10\xb0\x98\xf8\x20\x28\x80\x00\x00\x00",  # to 131072
        b"\xf8\xf0\xe0\x38\x20\x10\x70\x58\x40\xa8\x30\x08\x18\x68\x30"
        b"\xe0\xd0\xb8"
        b"\xf8\xd0\x68\xe8\x90\x40\xb8\x40\x18\xf8\xa0\x98\x88\x18\x30\xc8\xc8\x50"
        b"\x48\x68\x20\x88\xd0\xb8\x18\x60\x70\xd8\xa8\xe0\xf8\xb8\x00\x68\x28\x78"
        b"\x98\xc0\xf0\x70\x40\x18\xf0\x78\x58\x28\x38\x78\x20\x10\x08",
    )
)
_NOTHING = const(0x0200)  # A dark blue that no theme uses: the key for a glyph's background.

_scratch = bytearray(160 * 12 * 2)  # A row of text, which is more than the largest tile.
_inks = FrameBuffer(bytearray(4), 2, 1, RGB565)
_inks.pixel(0, 0, _NOTHING)


def _rgb565(red: int, green: int, blue: int) -> int:
    """Return a colour with its bytes swapped, as framebuf stores low first and panels want high."""
    return red & 0xF8 | green >> 5 | (green & 0x1C) << 11 | (blue & 0xF8) << 5


def ink_on(colour: int) -> int:
    """Return black or white, whichever contrasts more with `colour`."""
    red, green, blue = colour >> 3 & 31, (colour & 7) << 2 | colour >> 14, colour >> 8 & 31
    return BLACK if 3 * red * red + 10 * green * green + blue * blue > 2800 else WHITE


def measure(string: str, font: "Font" = TEXT) -> int:
    """Return a string's width in pixels. It is too wide for any use if the font lacks a glyph."""
    _, _, characters, widths, _ = font
    width = -1
    for character in string:
        index = characters.find(character)
        width += 999 if index < 0 else widths[index] + 1
    return width


def text(
    canvas: FrameBuffer, string: str, x: int, y: int, ink: int, align: int = 1, font: "Font" = TEXT
) -> None:
    """Draw a string whose left end (`align` 0), middle (1) or right end (2) is at `x`."""
    _, height, characters, widths, bits = font
    if align:
        x -= measure(string, font) * align // 2
    size = len(bits) // len(widths)
    stride = size // ((height + 7) // 8)
    _inks.pixel(1, 0, ink)
    for character in string:
        index = characters.index(character)
        glyph = (bits[index * size : (index + 1) * size], widths[index], height, MONO_VLSB, stride)
        canvas.blit(glyph, x, y, _NOTHING, _inks)  # type: ignore[arg-type]  # The stubs lag.
        x += widths[index] + 1


def rounded(canvas: FrameBuffer, x: int, y: int, width: int, height: int, colour: int) -> None:
    """Fill a rectangle, all but its corners."""
    canvas.fill_rect(x + 2, y, width - 4, height, colour)
    canvas.fill_rect(x + 1, y + 1, width - 2, height - 2, colour)
    canvas.fill_rect(x, y + 2, width, height - 4, colour)


def shorten(number: int, digits: int) -> str:
    """Return a number in at most `digits` characters, counting in K, M or G if it must."""
    unit = ""
    for larger in "KMGT":
        if len(str(number) + unit) > digits:
            number //= 1000
            unit = larger
    return str(number) + unit


def label(exponent: int, room: int) -> "tuple[tuple[str, ...], Font]":
    """Return the lines and font for a tile: whole if that fits `room` pixels, else shortened."""
    digits = str(1 << exponent)
    groups = (len(digits) - 1) // 3
    count, unit = digits[: len(digits) - 3 * groups], " KMG"[groups]
    whole = (digits,) if len(digits) < 5 else (count, digits[len(count) :])
    for lines in (whole, (count + unit,), (count, unit)):
        # A 1 is narrower than the other digits, but should not earn a larger font.
        longest = max(lines, key=len).replace("1", "0")
        for font in (HUGE, LARGE, MEDIUM, NARROW, TEXT):
            if len(lines) * (font[0] + 1) <= room and measure(longest, font) <= room:
                return lines, font
    raise ValueError


class Painter:
    """Draws on the panel a rectangle at a time: `begin`, draw on the canvas, then `send`."""

    def __init__(self, lcd: "Lcd") -> None:
        self.lcd = lcd
        self.scratch = memoryview(_scratch)
        self.set_theme(0)

    def set_theme(self, theme: int) -> None:
        """Choose the colours. `fills` has the empty cell's, and then each tile's."""
        self.theme = theme
        table = _THEMES[theme]
        colours = [_rgb565(*table[at : at + 3]) for at in range(0, len(table), 3)]
        self.ground, self.ink, self.faint, self.accent, self.gain, *self.fills = colours

    def fill_of(self, exponent: int) -> int:
        """Return a tile's colour. Past 131072 they go round again."""
        return self.fills[exponent and (exponent - 1) % 17 + 1]

    def begin(self, width: int, height: int) -> FrameBuffer:
        """Return a canvas of bare ground."""
        self._size = (width, height)
        canvas = FrameBuffer(self.scratch, width, height, RGB565)
        canvas.fill(self.ground)
        return canvas

    def send(self, x: int, y: int) -> None:
        """Show the canvas."""
        width, height = self._size
        self.lcd.blit(x, y, width, height, self.scratch[: 2 * width * height])

    def clear(self) -> None:
        """Cover the screen with ground."""
        for y in range(0, self.lcd.height, 8):
            self.begin(160, 8)
            self.send(0, y)
