"""The tiles' sprites: a rounded square of the theme's colour, with a label that fits."""

from framebuf import RGB565, FrameBuffer

from view.painter import rounded
from view.text import END, GIANT, HUGE, LARGE, MEDIUM, NARROW, SLIM, TEXT, measure, text
from view.themes import ink_on

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from view.text import Font
    from view.themes import Theme

_BOLD = (HUGE, LARGE, MEDIUM, NARROW, SLIM)
_LETTERED = (LARGE, SLIM)  # These have K, M and G.
_OUTLINED_FROM = const(14)  # 16384
_ACCENTED_FROM = const(17)  # 131072, the highest tile on 4x4.
_ROOM_FOR_GIANT = const(32)  # As on 3x3. On 4x4 one such digit would fit, but would look odd.
_ROOMY_PITCH = const(30)  # From this size, a tile can spare a pixel more around its label.


def _largest(fonts: "tuple[Font, ...]", lines: tuple[str, ...], room: int) -> "Font | None":
    """Return the first font that fits, taking every character to be as wide as its 0."""
    length = max(map(len, lines))
    for font in fonts:
        if len(lines) * (font.height + 1) <= room and length * (font.digit_width + 1) <= room + 1:
            return font
    return None


def label(exponent: int, room: int) -> "tuple[tuple[str, ...], Font]":
    """Return the lines and font for a tile: whole if that fits `room` pixels, else shortened."""
    digits = str(1 << exponent)
    fonts: tuple[Font, ...] = (GIANT,) + _BOLD if room >= _ROOM_FOR_GIANT else _BOLD
    if len(digits) < 5 and (font := _largest(fonts, (digits,), room)):
        return (digits,), font  # Nearly every tile's label fits like this.
    groups = (len(digits) - 1) // 3
    count, unit = digits[: len(digits) - 3 * groups], " KMG"[groups]
    whole = (count, digits[len(count) :])
    # The text font is thin and small, so a shortened label in any other is easier to read.
    for lines, fonts in ((whole, _BOLD), ((count + unit,), _LETTERED), (whole, (TEXT,))):
        if font := _largest(fonts, lines, room):
            return lines, font
    return (count, unit), TEXT


def draw_sprite(sprite: memoryview, exponent: int, pitch: int, theme: "Theme", grey: bool) -> None:
    """Draw a tile, or an empty cell, with a margin of one pixel of the board's colour."""
    canvas = FrameBuffer(sprite, pitch, pitch, RGB565)
    canvas.fill(theme.board)
    draw_tile(canvas, 0, 0, exponent, pitch, theme, grey)


def draw_tile(
    canvas: FrameBuffer,
    x: int,
    y: int,
    exponent: int,
    pitch: int,
    theme: "Theme",
    grey: bool = False,
) -> None:
    """Draw a tile in a square of side `pitch`, leaving a margin of one pixel."""
    fill = theme.faint if grey else theme.fill(exponent)
    ink = ink_on(fill) if grey else theme.digit_ink(exponent)
    inset = 1
    if exponent >= _OUTLINED_FROM:
        edge = theme.accent if exponent >= _ACCENTED_FROM else theme.ink
        rounded(canvas, x + 1, y + 1, pitch - 2, pitch - 2, edge)
        inset = 2
    rounded(canvas, x + inset, y + inset, pitch - 2 * inset, pitch - 2 * inset, fill)
    if exponent:
        spare = 1 if pitch >= _ROOMY_PITCH else 0
        lines, font = label(exponent, pitch - 4 - 2 * spare)
        leading = font.height + 1 + spare
        y += (pitch - font.height - leading * (len(lines) - 1)) // 2
        right = x + (pitch + 1 + max([measure(line, font) for line in lines])) // 2
        for line in lines:
            text(canvas, line, right, y, ink, END, font)
            y += leading
