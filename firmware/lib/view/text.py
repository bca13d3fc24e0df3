"""Words and numbers, drawn from `font`. A character that the font lacks draws as a box."""

from framebuf import MONO_VLSB, RGB565, FrameBuffer
from micropython import const

from view.font import TEXT

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    Font = tuple[int, int, bytes, bytes, bytes]

# Which part of a string is placed: these count the halves of its width that lie before that.
START = const(0)
MIDDLE = const(1)
END = const(2)

_UTF8_CONTINUATION = const(0x80)
_NOTHING = const(0x0200)  # A dark blue that stands for a glyph's background, and is not drawn.

_inks = FrameBuffer(bytearray(4), 2, 1, RGB565)
_inks.pixel(0, 0, _NOTHING)


def _glyphs(string: str, font: "Font") -> list[int]:
    """Return each character's place in a font. One that it lacks gets the last.

    This goes by bytes, since MicroPython looks each one-letter string up among all its names.
    """
    _, _, characters, widths, _ = font
    data = string.encode()
    return [
        characters.find(data[at : at + 1]) % len(widths)
        for at in range(len(data))
        if data[at] & 0xC0 != _UTF8_CONTINUATION
    ]


def _width(glyphs: list[int], widths: bytes) -> int:
    return sum([widths[glyph] + 1 for glyph in glyphs]) - 1


def measure(string: str, font: "Font" = TEXT) -> int:
    """Return a string's width in pixels."""
    return _width(_glyphs(string, font), font[3])


def text(
    canvas: FrameBuffer,
    string: str,
    x: int,
    y: int,
    ink: int,
    align: int = MIDDLE,
    font: "Font" = TEXT,
) -> None:
    """Draw a string with its `START`, `MIDDLE` or `END` at `x`, and its top at `y`."""
    _, height, _, widths, bits = font
    glyphs = _glyphs(string, font)
    x -= _width(glyphs, widths) * align // 2
    size = len(bits) // len(widths)
    stride = size // ((height + 7) // 8)
    _inks.pixel(1, 0, ink)
    strip = memoryview(bits)  # Its slices copy nothing.
    for index in glyphs:
        glyph = (strip[index * size : (index + 1) * size], widths[index], height, MONO_VLSB, stride)
        canvas.blit(glyph, x, y, _NOTHING, _inks)  # type: ignore[arg-type]  # The stubs lag.
        x += widths[index] + 1


def shorten(number: int, digits: int) -> str:
    """Return a number in at most `digits` characters, counting in K, M or G if it must."""
    written = str(number)
    for unit in "KMGT":
        if len(written) <= digits:
            break
        number //= 1000
        written = str(number) + unit
    return written
