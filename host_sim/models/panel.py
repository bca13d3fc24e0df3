"""An ST7735 or ILI9341 controller and its glass, decoding the bytes that come over SPI.

The wiring's DISPLAY_CFG0 says how the glass is mounted: with its low byte in MADCTL, row
addresses run along the picture's x and column addresses along its y.
"""

import sys
from struct import unpack

from host_sim.models import Violation, require
from host_sim.models.buttons import pin_of
from host_sim.models.mcu import Mcu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SWRESET, _SLPIN, _SLPOUT, _NORON, _INVOFF, _INVON, _DISPON = 1, 0x10, 0x11, 0x13, 0x20, 0x21, 0x29
_CASET, _RASET, _RAMWR, _MADCTL, _COLMOD = 0x2A, 0x2B, 0x2C, 0x36, 0x3A
_ARGUMENTS = {_CASET: 4, _RASET: 4, _MADCTL: 1, _COLMOD: 1, 0xB1: 3, 0xE0: 16, 0xE1: 16}
_BARE = (_SWRESET, _SLPIN, _SLPOUT, _NORON, _INVOFF, _INVON, _DISPON, _RAMWR)
_MY, _MX, _MV, _BGR = 0x80, 0x40, 0x20, 0x08
_SETTLE_US = 5_000  # After a reset or a change of sleep, before any command.
_SLEEP_US = 120_000  # After a reset or a change of sleep, before the next change of sleep.
_NOISE = b"\x5a\xa5"
_WARNING = (
    "arcade2048: warning: {}. lcd.blit does not clip, so keep it on the screen, with exactly"
    " width x height pixels. Such a rectangle is left out here; a board may show anything."
)


class Panel:
    """`windows` logs each rectangle of pixels as (time in microseconds, x, y, width, height).

    Pixels that do not fit stop the game, but not a board. Unless `strict`, they get one warning.
    """

    def __init__(self, mcu: Mcu, wiring: dict[int, int], strict: bool = True) -> None:
        self._mcu = mcu
        self._strict, self._has_warned = strict, False
        self.width, self.height = wiring.get(37, 160), wiring.get(38, 128)
        self._glass = wiring.get(39, 0x40)
        if self._glass & 0xFF == 0xFF:
            self._glass = self._glass & ~0xFF | (_BGR if wiring.get(78) == 9341 else 0)
        self._left, self._top = self._glass >> 8 & 0xFF, self._glass >> 16 & 0xFF
        self._span_x, self._span_y = self.width + 2 * self._left, self.height + 2 * self._top
        self._memory = bytearray(_NOISE * (self._span_x * self._span_y))
        self._sck, self._mosi, self._cs, self._dc, reset, self._backlight = (
            pin_of(wiring, key) for key in (32, 34, 35, 36, 43, 44)
        )
        self.windows: list[tuple[int, int, int, int, int]] = []
        self.before_window: Callable[[int, int], None] = lambda x, y: None
        self._held_in_reset = self.awake = self._on = self._inverted = False
        self._madctl = self._command = self._cursor = 0
        self.registers: dict[int, bytes] = {}
        self._changed_us = mcu.clock.now_us - _SLEEP_US
        mcu.on_spi = self._receive
        if reset is not None:
            mcu.watchers[reset] = self._on_reset

    def backlit(self) -> bool:
        return self._backlight is None or self._mcu.outputs.get(self._backlight) == 1

    def lit(self) -> bool:
        return self.awake and self._on and self.backlit()

    def picture(self) -> bytes:
        """Return what the player sees, row by row, as RGB565 with the high byte first."""
        if not self.lit():
            return bytes(2 * self.width * self.height)
        first = 2 * (self._top * self._span_x + self._left)
        starts = range(first, first + 2 * self._span_x * self.height, 2 * self._span_x)
        picture = b"".join([bytes(self._memory[at : at + 2 * self.width]) for at in starts])
        flip = 0xFFFF * (self._inverted != bool(self._glass >> 24 & 1))
        swap = (self._madctl ^ self._glass) & _BGR
        if not (flip or swap):
            return picture
        pixels = [pixel ^ flip for pixel in unpack(f">{len(picture) // 2}H", picture)]
        if swap:
            pixels = [pixel >> 11 | pixel & 0x07E0 | (pixel & 31) << 11 for pixel in pixels]
        return b"".join([pixel.to_bytes(2, "big") for pixel in pixels])

    def _reset(self) -> None:
        self.awake = self._on = self._inverted = False
        self._madctl = 0
        self._command = self._cursor = 0
        self.registers = {}
        self._changed_us = self._mcu.clock.now_us

    def _on_reset(self, level: int) -> None:
        if self._held_in_reset or not level:
            self._reset()
        self._held_in_reset = not level

    def _receive(self, sck: int, mosi: int, data: bytes) -> None:
        outputs = self._mcu.outputs
        selected = self._cs is None or outputs.get(self._cs) == 0
        if (sck, mosi) != (self._sck, self._mosi) or self._held_in_reset or not selected:
            return
        require(self._dc in outputs, "the panel's D/C line is floating")
        if not outputs[self._dc or 0]:
            for code in data:
                self._begin(code)
        elif self._command == _RAMWR:
            try:
                self._paint(data)
            except Violation as violation:
                if self._strict:
                    raise
                if not self._has_warned:
                    print(_WARNING.format(violation), file=sys.stderr)
                self._has_warned = True
        else:
            data = self.registers.get(self._command, b"") + data
            require(len(data) <= _ARGUMENTS.get(self._command, 0), "too many arguments")
            self.registers[self._command] = data
            if self._command == _MADCTL:
                self._madctl = data[0]

    def _begin(self, code: int) -> None:
        since_us = self._mcu.clock.now_us - self._changed_us
        require(not code or code in _BARE or code in _ARGUMENTS, f"unknown command {code}")
        require(since_us >= _SETTLE_US, "a command came within 5 ms of a reset or sleep change")
        self._command, self._cursor = code, 0
        self.registers.pop(code, None)
        if code == _SWRESET:
            self._reset()
        elif code in (_SLPIN, _SLPOUT):
            require(since_us >= _SLEEP_US - 1000, "sleep changed within 120 ms of the last change")
            self.awake, self._changed_us = code == _SLPOUT, self._mcu.clock.now_us
        elif code in (_INVOFF, _INVON):
            self._inverted = code == _INVON
        elif code == _DISPON:
            self._on = True

    def _place(self, column: int, row: int) -> tuple[int, int]:
        """Return where on the glass an address is. MX and MY mirror the memory's own axes."""
        differs = self._madctl ^ self._glass
        x, y = (column, row) if differs & _MV else (row, column)
        mirrors_x, mirrors_y = (_MX, _MY) if self._glass & _MV else (_MY, _MX)
        require(x < self._span_x and y < self._span_y, "a window runs off the panel")
        return (
            self._span_x - 1 - x if differs & mirrors_x else x,
            self._span_y - 1 - y if differs & mirrors_y else y,
        )

    def _paint(self, data: bytes) -> None:
        require(self.registers.get(_COLMOD, b"\0")[0] & 7 == 5, "pixels are not set to 16 bits")
        require(_CASET in self.registers and _RASET in self.registers, "no window is set")
        left, right, top, bottom = unpack(">4H", self.registers[_CASET] + self.registers[_RASET])
        width, height = right + 1 - left, bottom + 1 - top
        first, self._cursor = self._cursor, self._cursor + len(data) // 2
        require(width > 0 and height > 0, "the window is empty")
        require(len(data) % 2 == 0 and self._cursor <= width * height, "pixels overrun the window")
        x, y = self._place(left, top)
        upright = self._place(right, bottom) == (x + width - 1, y + height - 1)
        if not first:
            self.before_window(x - self._left, y - self._top)
            now_us = self._mcu.clock.now_us
            self.windows.append((now_us, x - self._left, y - self._top, width, height))
        memory = memoryview(self._memory)
        if (
            upright
            and (self._madctl ^ self._glass) & _MV
            and not (first % width or len(data) % (2 * width))
        ):
            at = 2 * ((y + first // width) * self._span_x + x)
            for start in range(0, len(data), 2 * width):
                memory[at : at + 2 * width][:] = data[start : start + 2 * width]
                at += 2 * self._span_x
        else:
            for index in range(first, self._cursor):
                x, y = self._place(left + index % width, top + index // width)
                at, start = 2 * (y * self._span_x + x), 2 * (index - first)
                memory[at], memory[at + 1] = data[start], data[start + 1]
