"""The screen for an unexpected error. Any module may be at fault, so it uses as few as it can."""

from framebuf import RGB565, FrameBuffer
from micropython import const

from app.waiting import Waiter
from hardware.dpad import A

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware import Handheld

# RGB565 with its bytes swapped, as `view.themes` would give them.
_GROUND = const(0x0100)
_RED = const(0x0080)
_YELLOW = const(0x40FF)
_WHITE = const(0xDFFF)
_GREY = const(0x9AAD)

_WIDTH = const(160)
_BAND = const(4)  # Rows drawn at a time, as memory may be what ran out.


def apologise(handheld: "Handheld", error: Exception) -> None:
    """Own up to an error, and wait for A."""
    lines = [
        (24, "Something went wrong", _YELLOW),
        (36, type(error).__name__, _WHITE),
        (60, "A: restart", _GREY),
        (84, "If it happens again, plug in", _GREY),
        (96, "and run arcade2048 doctor.", _GREY),
    ]
    try:
        from view.text import text
    except Exception:  # noqa: BLE001  (With no words, a red screen still tells of trouble.)
        lines = []
    lcd = handheld.lcd
    lcd.sleep(False)
    lcd.configure()
    pixels = bytearray(2 * _WIDTH * _BAND)
    canvas = FrameBuffer(pixels, _WIDTH, _BAND, RGB565)
    for top in range(0, lcd.height, _BAND):
        canvas.fill(_GROUND if lines else _RED)
        for y, words, ink in lines:
            if -16 < top - y < 16:
                text(canvas, words, _WIDTH // 2, y + 6 - top, ink)
        lcd.blit(0, top, _WIDTH, _BAND, memoryview(pixels))
    lcd.light()
    waiter = Waiter(handheld, lambda idle_ms: None)
    waiter.ignore(0)
    while waiter.press() != A:
        pass
