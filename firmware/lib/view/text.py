"""Words and numbers, drawn from sheets of glyphs. A character that a font lacks draws as a box."""

from framebuf import MONO_VLSB, RGB565, FrameBuffer

from view import font as sheets
from view.extra_font import SHEETS as _EXTRA_SHEETS
from view.latin_font import TEXT_LATIN, TINY_LATIN

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    Sheet = tuple[int, bytes, bytes, bytes]  # As `view.font` describes.
    Glyph = tuple[Sheet, int, int, int]  # Its sheet and its index there, its rise, and its width.

# Which part of a string is placed: these count the halves of its width that lie before that.
START = const(0)
MIDDLE = const(1)
END = const(2)
# A choice between its two arrows. They are control codes, so that anyone's < and > stay themselves.
BETWEEN_ARROWS = const("\x11 {} \x10")

_LATIN_RISE = const(3)
_EXTRA_ASCENT = const(9)  # An extra glyph's rows above the baseline.
_NOTHING = const(0x0200)  # A dark blue that stands for a glyph's background, and is not drawn.

_inks = FrameBuffer(bytearray(4), 2, 1, RGB565)
_inks.pixel(0, 0, _NOTHING)


class Font:
    """`height` is that of a capital, and `digit_width` that of a 0."""

    def __init__(self, height: int, sheet: "Sheet", latin: "Sheet | None" = None) -> None:
        self.height = height
        self.digit_width = sheet[2][0]
        self._sheets = [(sheet, 0)]  # Each with how far it rises above the top of a capital.
        if latin:
            self._sheets.append((latin, _LATIN_RISE))
            self._sheets += [(extra, _EXTRA_ASCENT - height) for extra in _EXTRA_SHEETS]

    def find(self, character: bytes) -> "Glyph | None":
        """Return the glyph for one character's UTF-8, if there is one."""
        for sheet, rise in self._sheets:
            _, characters, widths, _ = sheet
            if (at := characters.find(character)) >= 0:
                return sheet, at // len(character), rise, widths[at // len(character)]
        return None

    def glyphs(self, string: str) -> "list[Glyph]":
        """Return a string's glyphs.

        This goes by bytes, since MicroPython looks each one-letter string up among all its names.
        """
        data, found, at = string.encode(), [], 0
        while at < len(data):
            first = data[at]  # It tells how many bytes the character has.
            end = at + (1 if first < 0xC0 else 2 if first < 0xE0 else 3 if first < 0xF0 else 4)
            found.append(self.find(data[at:end]) or self._box())
            at = end
        return found

    def _box(self) -> "Glyph":
        sheet, _ = self._sheets[0]
        widths = sheet[2]
        return sheet, len(widths) - 1, 0, widths[-1]


TEXT = Font(7, sheets.TEXT, TEXT_LATIN)
TINY = Font(5, sheets.TINY, TINY_LATIN)
# These have only digits. LARGE and SLIM have K, M and G too.
GIANT = Font(22, sheets.GIANT)
HUGE = Font(15, sheets.HUGE)
LARGE = Font(12, sheets.LARGE)
MEDIUM = Font(10, sheets.MEDIUM)
NARROW = Font(11, sheets.NARROW)
SLIM = Font(11, sheets.SLIM)


def _width(glyphs: "list[Glyph]") -> int:
    return sum([width + 1 for _, _, _, width in glyphs]) - 1


def measure(string: str, font: Font = TEXT) -> int:
    """Return a string's width in pixels."""
    return _width(font.glyphs(string))


def text(
    canvas: FrameBuffer,
    string: str,
    x: int,
    y: int,
    ink: int,
    align: int = MIDDLE,
    font: Font = TEXT,
) -> None:
    """Draw a string with its `START`, `MIDDLE` or `END` at `x`, and its capitals' top at `y`."""
    glyphs = font.glyphs(string)
    x -= _width(glyphs) * align // 2
    _inks.pixel(1, 0, ink)
    for (height, _, widths, bits), index, rise, width in glyphs:
        bands = (height + 7) // 8  # Each has a byte for each column.
        start = sum(memoryview(widths)[:index]) * bands
        glyph = (bits[start : start + width * bands], width, height, MONO_VLSB, width)
        canvas.blit(glyph, x, y - rise, _NOTHING, _inks)  # type: ignore[arg-type]  # The stubs lag.
        x += width + 1


def shorten(number: int, digits: int) -> str:
    """Return a number in at most `digits` characters, counting in K, M or G if it must."""
    written = str(number)
    for unit in "KMGT":
        if len(written) <= digits:
            break
        number //= 1000
        written = str(number) + unit
    return written
