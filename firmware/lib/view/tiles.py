"""The tiles' sprites: each is drawn once, into one large buffer, ready for the panel."""

from framebuf import RGB565, FrameBuffer
from micropython import const

from view.font import HUGE, LARGE, MEDIUM, NARROW, TEXT
from view.painter import rounded
from view.text import END, measure, text
from view.themes import ink_on

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from view.text import Font
    from view.themes import Theme

_OUTLINED_FROM = const(14)  # 16384
_ACCENTED_FROM = const(17)  # 131072, the highest tile on 4x4.
_ROOMY_PITCH = const(30)  # From this size, a tile can spare a pixel more around its label.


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
            _, _, characters, _, _ = font
            fits = len(lines) * (font[0] + 1) <= room and measure(longest, font) <= room
            if fits and longest[-1] in characters:
                return lines, font
    raise ValueError


def draw_sprite(atlas: memoryview, exponent: int, pitch: int, theme: "Theme") -> memoryview:
    """Draw a tile, or an empty cell, with a margin of one pixel of ground, and return it."""
    length = 2 * pitch * pitch
    sprite = atlas[exponent * length : (exponent + 1) * length]
    canvas = FrameBuffer(sprite, pitch, pitch, RGB565)
    canvas.fill(theme.ground)
    fill = theme.fill(exponent)
    inset = 1
    if exponent >= _OUTLINED_FROM:
        edge = theme.accent if exponent >= _ACCENTED_FROM else theme.ink
        rounded(canvas, 1, 1, pitch - 2, pitch - 2, edge)
        inset = 2
    rounded(canvas, inset, inset, pitch - 2 * inset, pitch - 2 * inset, fill)
    if exponent:
        spare = 1 if pitch >= _ROOMY_PITCH else 0
        lines, font = label(exponent, pitch - 4 - 2 * spare)
        leading = font[0] + 1 + spare
        y = (pitch - font[0] - leading * (len(lines) - 1)) // 2
        right = (pitch + 1 + max(measure(lines[0], font), measure(lines[-1], font))) // 2
        for line in lines:
            text(canvas, line, right, y, ink_on(fill), END, font)
            y += leading
    return sprite
