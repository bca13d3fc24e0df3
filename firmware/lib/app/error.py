"""The screen for an unexpected error.

It uses neither `view.pages` nor the themes, so that it can report a mistake in those too.
"""

from framebuf import RGB565, FrameBuffer
from micropython import const

from app.input import Input
from hardware.dpad import A
from view.text import text

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware import Handheld

# RGB565 with its bytes swapped, as `view.themes` would give them.
_GROUND = const(0x0100)
_YELLOW = const(0x40FF)
_WHITE = const(0xDFFF)
_GREY = const(0x9AAD)

_ROW_HEIGHT = const(12)


def show_error(handheld: "Handheld", error: Exception) -> None:
    """Show the error, and wait for A."""
    lcd = handheld.lcd
    lcd.fill(_GROUND)
    pixels = bytearray(2 * lcd.width * _ROW_HEIGHT)
    canvas = FrameBuffer(pixels, lcd.width, _ROW_HEIGHT, RGB565)
    for y, words, ink in (
        (28, "Something went wrong", _YELLOW),
        (40, type(error).__name__, _WHITE),
        (64, "A: restart", _GREY),
        (88, "If it happens again, plug in", _GREY),
        (100, "and run arcade2048 doctor.", _GREY),
    ):
        canvas.fill(_GROUND)
        text(canvas, words, lcd.width // 2, 2, ink)
        lcd.blit(0, y, lcd.width, _ROW_HEIGHT, memoryview(pixels))
    lcd.light()
    buttons = Input(handheld, lambda idle_ms: None)
    buttons.discard(0)
    while buttons.next_press() != A:
        pass
