"""An ST7735 or ILI9341 panel on SPI, shown to its user as 160 pixels by 128 or 120.

`blit` takes RGB565, high byte first. A 320x240 panel shows each one doubled. The start-up
sequence and its delays are those of MakeCode and its bootloader (uf2-samdx1, src/screen.c).
"""

from struct import pack, pack_into
from time import sleep_ms, ticks_add, ticks_diff, ticks_ms

import micropython
from framebuf import RGB565, FrameBuffer

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from machine import SPI

    from hardware.pins import Output

    Bus = tuple[Callable[..., object], Output, bytearray]  # `write`, D/C, and an address range.

_SWRESET = const(b"\x01")
_SLPIN = const(b"\x10")
_SLPOUT = const(b"\x11")
_NORON = const(b"\x13")
_INVOFF = const(b"\x20")
_INVON = const(b"\x21")
_DISPON = const(b"\x29")
_CASET = const(b"\x2a")
_RASET = const(b"\x2b")
_RAMWR = const(b"\x2c")
_MADCTL = const(b"\x36")
_COLMOD = const(b"\x3a")
_FRMCTR1 = const(b"\xb1")
_GMCTRP1 = const(b"\xe0")
_GMCTRN1 = const(b"\xe1")

_MV = const(0x20)  # MakeCode streams columns and we stream rows, so this MADCTL bit is flipped.
_SETTLE_MS = const(120)
_WIDTH = const(160)
_STRIP_ROWS = const(8)
_ROWS_BETWEEN_POLLS = const(16)  # These take 2 ms on the wire, or 4 ms on the larger panel.


@micropython.viper
def swap_bytes(target: ptr32, count: int, source: ptr32):
    """Copy an even number of pixels, each with its two bytes exchanged.

    `framebuf` stores a pixel's low byte first, and the panel wants its high byte first.
    """
    low = 0x00FF00FF
    count >>= 1
    while count:
        count -= 1
        pair = source[count]
        target[count] = pair >> 8 & low | (pair & low) << 8


class Lcd:
    """A panel that starts dark. Call `fill` or `show`; or else `configure`, `blit`, and `light`.

    Starting takes 0.3 s, nearly all of it waiting. A caller with loading to do can call `advance`
    now and then meanwhile, and `configure` waits only for what is left.
    `poll` is called every few milliseconds of sending or waiting, so that no tap is missed.
    """

    def __init__(
        self,
        spi: "SPI",
        cs: "Output",
        dc: "Output",
        reset: "Output",
        backlight: "Output",
        width: int,
        height: int,
        config: int,
        frame_rate: int,
        poll: "Callable[[], None]",
    ) -> None:
        """`config` and `frame_rate` are CF2's DISPLAY_CFG0 and CFG1. Nothing is sent yet."""
        if not (_WIDTH <= width <= 480 and 120 <= height <= 480):
            raise ValueError("the display must be 160x120 to 480x480")
        self._scale = scale = min(2, width // _WIDTH, height // 120)
        self.width = _WIDTH
        self.height = min(128, height // scale)
        self.doubled = scale == 2
        self.poll = poll
        self._write, self._dc = spi.write, dc
        self._bus: Bus | None = None  # For `blit`. It is None until the panel has started.
        self._cs = cs
        self.is_asleep = self.is_lit = False
        self._backlight = backlight
        self._left = self._top = 0
        self._columns = self._rows = self._polled = -1
        self._steps: Iterator[int] | None = self._start(reset, width, height, config, frame_rate)
        self._due = ticks_ms()  # The panel must be left alone until then.
        if self.doubled:
            from hardware.doubling import Doubler  # Only a large panel needs this module.

            self._doubler = Doubler(spi.write, poll)

    def _start(
        self, reset: "Output", width: int, height: int, config: int, frame_rate: int
    ) -> "Iterator[int]":
        """Start the panel, yielding the milliseconds that it needs after each step."""
        command = self._command
        self._write(b"\0")  # Settles the clock line. To a panel with no CS pin, this is a NOP.
        reset(0)
        yield 20
        reset(1)
        yield 30
        command(_SWRESET)
        yield _SETTLE_MS
        command(_SLPOUT)
        yield _SETTLE_MS
        command(_INVON if config >> 24 & 1 else _INVOFF)
        command(_COLMOD, b"\x05")  # 16 bits a pixel.
        scale = self._scale
        if scale == 1:  # The ST7735's curves; larger panels keep their own.
            command(_GMCTRP1, b"\x02\x1c\x07\x12\x37\x32\x29\x2d\x29\x25\x2b\x39\x00\x01\x03\x10")
            command(_GMCTRN1, b"\x03\x1d\x07\x06\x2e\x2c\x29\x2d\x2e\x2e\x37\x3f\x00\x00\x02\x10")
        command(_NORON)
        yield 10
        command(_DISPON)
        yield 10
        command(_MADCTL, bytes((config & 0xFF ^ _MV,)))
        rate = (frame_rate & 0xFFFFFF).to_bytes(3, "big")
        if rate != b"\xff\xff\xff":
            command(_FRMCTR1, rate[:2] if rate[2] == 0xFF else rate)
        self._bus = (self._write, self._dc, bytearray(4))
        self._left, self._top = config >> 8 & 0xFF, config >> 16 & 0xFF
        spare_x, spare_y = width - _WIDTH * scale, height - self.height * scale
        if spare_x or spare_y:  # An odd size: centre the picture on black.
            self._flood(width, height, 0)
            self._left += spare_x // 2
            self._top += spare_y // 2

    def advance(self) -> None:
        """Take the next step in starting the panel, if it is due. This never waits."""
        if self._steps and not self._busy_ms():
            if wait_ms := next(self._steps, 0):
                self._pause_commands(wait_ms)
            else:
                self._steps = None

    def configure(self) -> None:
        """Finish starting or waking the panel."""
        self._wait_until_ready()
        while self._steps:
            self.advance()
            self._wait_until_ready()

    def light(self) -> None:
        """Switch the backlight on."""
        self._wait_until_ready()
        self._backlight(1)
        self.is_lit = True

    def sleep(self, asleep: bool) -> None:
        """Go dark, and put the panel to sleep or begin to wake it. The picture is kept."""
        self._backlight(0)
        self.is_lit = False
        self.is_asleep = asleep
        if asleep or not self._steps:  # A panel that is still starting will wake anyway.
            self.configure()
            self._command(_SLPIN if asleep else _SLPOUT)
            self._pause_commands(_SETTLE_MS)

    def blit(
        self,
        x: int,
        y: int,
        width: int,
        height: int,
        pixels: "bytes | memoryview",
        start: int = 0,
        stride: int = 0,
    ) -> None:
        """Send a rectangle of exactly `width * height` pixels. Allocates nothing.

        A `doubled` panel copies them anyway, so for it they may be part of a larger picture,
        beginning at the pixel `start`, in rows that are `stride` apart.

        A slide calls this some twenty times a frame, so the commands are spelt out here,
        and an address range that the panel already has is not sent again.
        """
        if not (bus := self._bus):
            raise RuntimeError("call lcd.fill or lcd.configure before lcd.blit")
        write, dc, span = bus
        scale = self._scale
        if (columns := x << 9 | width) != self._columns:
            self._columns = columns
            x = x * scale + self._left
            pack_into(">HH", span, 0, x, x + width * scale - 1)
            dc(0)
            write(_CASET)
            dc(1)
            write(span)
        if (rows := y << 9 | height) != self._rows:
            self._rows = rows
            y = y * scale + self._top
            pack_into(">HH", span, 0, y, y + height * scale - 1)
            dc(0)
            write(_RASET)
            dc(1)
            write(span)
        dc(0)
        write(_RAMWR)
        dc(1)
        if scale == 2:
            self._doubler.send(pixels, start, stride or width, width, height)
        else:
            write(pixels)
        if (moment := ticks_ms() >> 2) != self._polled:  # type: ignore[operator]
            self._polled = moment
            self._cs(1)  # Reselecting puts the panel back in step, should it have lost a clock.
            self._cs(0)
            self.poll()

    def fill(self, colour: int) -> None:
        """Fill the screen with an RGB565 colour, such as 0xF800 for red, and light it."""
        if colour >> 16:
            raise ValueError("a colour is 0 to 0xFFFF")
        self.configure()
        self._flood(_WIDTH * self._scale, self.height * self._scale, colour)
        self.light_unless_asleep()

    def _flood(self, width: int, height: int, colour: int) -> None:
        """Fill a rectangle of the panel's own pixels, from the picture's corner, as one window."""
        self._command(_CASET, pack(">HH", self._left, self._left + width - 1))
        self._command(_RASET, pack(">HH", self._top, self._top + height - 1))
        self._command(_RAMWR)
        self._columns = self._rows = -1
        row = pack(">H", colour) * width
        for y in range(height):
            self._write(row)
            if not y % _ROWS_BETWEEN_POLLS:
                self.poll()

    def show(self, frame: FrameBuffer, palette: FrameBuffer | None = None) -> None:
        """Show a frame buffer of RGB565 colours from the top left corner, and light the screen.

        A frame in another format needs a `palette`, as `FrameBuffer.blit` takes.
        """
        self.configure()
        pixels = memoryview(bytearray(2 * _WIDTH * _STRIP_ROWS))
        strip = FrameBuffer(pixels, _WIDTH, _STRIP_ROWS, RGB565)
        for top in range(0, self.height, _STRIP_ROWS):
            rows = min(_STRIP_ROWS, self.height - top)
            strip.fill(0)
            strip.blit(frame, 0, -top, -1, palette)
            swap_bytes(pixels, _WIDTH * rows, pixels)  # type: ignore[arg-type]
            self.blit(0, top, _WIDTH, rows, pixels[: 2 * _WIDTH * rows])
        self.light_unless_asleep()

    def light_unless_asleep(self) -> None:
        """Switch the backlight on, unless `sleep` has put the panel to sleep."""
        if not self.is_asleep:
            self.light()

    def deselect(self) -> None:
        """Have the panel ignore the bus. Call this last, before a soft reset lets the bus go."""
        self._cs(1)

    def _command(self, code: bytes, data: bytes = b"") -> None:
        write, dc = self._write, self._dc
        self._cs(1)
        self._cs(0)
        dc(0)
        write(code)
        dc(1)
        if data:
            write(data)

    def _pause_commands(self, duration_ms: int) -> None:
        self._due = ticks_add(ticks_ms(), duration_ms + 1)  # Part of the present tick has passed.

    def _busy_ms(self) -> int:
        """Return how long the panel must still be left alone, even if the ticks have wrapped."""
        left_ms = ticks_diff(self._due, ticks_ms())
        return left_ms if 0 < left_ms <= _SETTLE_MS + 1 else 0

    def _wait_until_ready(self) -> None:
        while self._busy_ms():
            self.wait(0)

    def wait(self, duration_ms: float) -> None:
        """Let at least this long pass, calling `poll` meanwhile."""
        for _ in range(round(duration_ms) // 2 + 1):
            sleep_ms(2)
            self.poll()
