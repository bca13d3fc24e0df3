"""Words and numbers, drawn from `font`."""

from framebuf import MONO_VLSB, RGB565, FrameBuffer
from micropython import const

from view.font import TEXT

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    Font = tuple[int, int, str, bytes, bytes]

# Which part of a string is placed: these count the halves of its width that lie before that.
START = const(0)
MIDDLE = const(1)
END = const(2)

_NOTHING = const(0x0200)  # A dark blue that stands for a glyph's background, and is not drawn.

_inks = FrameBuffer(bytearray(4), 2, 1, RGB565)
_inks.pixel(0, 0, _NOTHING)


def measure(string: str, font: "Font" = TEXT) -> int:
    """Return a string's width in pixels."""
    _, _, characters, widths, _ = font
    width = -1
    for character in string:
        width += widths[characters.find(character)] + 1
    return width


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


def shorten(number: int, digits: int) -> str:
    """Return a number in at most `digits` characters, counting in K, M or G if it must."""
    written = str(number)
    for unit in "KMGT":
        if len(written) <= digits:
            break
        number //= 1000
        written = str(number) + unit
    return written
