"""`framebuf` for CPython. It draws the same bytes as MicroPython's, but `text` has our font."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from host_sim.shims import shapes
from host_sim.shims.font8x8 import COLUMNS

MONO_VLSB = MVLSB = 0
RGB565 = 1
GS4_HMSB = 2
MONO_HLSB = 3
MONO_HMSB = 4
GS2_HMSB = 5
GS8 = 6

Glyph = tuple[bytes, int, int, int, int]

_BITS = {MONO_VLSB: 1, MONO_HLSB: 1, MONO_HMSB: 1, GS2_HMSB: 2, GS4_HMSB: 4, GS8: 8, RGB565: 16}
_LEFT_PIXEL_IS_HIGH = (MONO_HLSB, GS4_HMSB)
_LARGEST_SIDE = 0xFFFF

# What a pixel takes on an emulated SAMD51 at 3 cycles an instruction, in nanoseconds.
_FILL_NS = {MONO_VLSB: 180, MONO_HLSB: 230, MONO_HMSB: 230, GS2_HMSB: 600, GS4_HMSB: 55}
_WHOLE_BYTES_FILL_NS = 100
_SET_NS = 1200  # One of a line, a letter or a blit. A filled run takes this too, to begin.
_PALETTE_NS = 600


class _Pixels:
    """A buffer in one of the formats. Nothing here clips."""

    def __init__(
        self, buffer: Any, width: int, height: int, layout: int, stride: int | None = None
    ) -> None:
        stride = width if stride is None else stride
        if not (1 <= width <= stride <= _LARGEST_SIDE and 1 <= height <= _LARGEST_SIDE):
            raise ValueError("the width, height or stride is out of range")
        if layout not in _BITS:
            raise ValueError("invalid format")
        self.bits = bits = _BITS[layout]
        if layout == MONO_VLSB:
            needed = (height - 1) // 8 * stride + width
        else:  # Each row begins on a whole byte.
            stride += -stride % max(1, 8 // bits)
            needed = ((height - 1) * stride * bits + width * bits + 7) // 8
        memory = memoryview(buffer).cast("B")
        if len(memory) < needed:
            raise ValueError("the buffer is too small")
        self.memory = memory[:needed].cast("H") if layout == RGB565 else memory
        self.size = needed
        self.width, self.height, self.layout, self.stride = width, height, layout, stride

    def _locate(self, x: int, y: int) -> tuple[int, int]:
        """Return the byte that holds a pixel of under eight bits, and its shift."""
        if self.layout == MONO_VLSB:
            return (y >> 3) * self.stride + x, y & 7
        index, shift = divmod((y * self.stride + x) * self.bits, 8)
        return index, 8 - self.bits - shift if self.layout in _LEFT_PIXEL_IS_HIGH else shift

    def row(self, x: int, y: int, count: int) -> list[int]:
        if self.bits >= 8:
            return self.memory[y * self.stride + x :][:count].tolist()
        if self.layout == MONO_VLSB:
            return [
                byte >> (y & 7) & 1 for byte in self.memory[(y >> 3) * self.stride + x :][:count]
            ]
        places = (self._locate(column, y) for column in range(x, x + count))
        return [self.memory[index] >> shift & (1 << self.bits) - 1 for index, shift in places]

    def set(self, x: int, y: int, colour: int) -> None:
        mask = (1 << self.bits) - 1
        if self.bits >= 8:
            self.memory[y * self.stride + x] = colour & mask
        else:
            index, shift = self._locate(x, y)
            value = bool(colour) if self.bits == 1 else colour & mask
            self.memory[index] = self.memory[index] & ~(mask << shift) | value << shift

    def fill(self, columns: range, rows: range, colour: int) -> None:
        if self.layout != RGB565:
            if len(columns) * len(rows) * self.bits == 8 * self.size:
                # Every bit is to be set. A pixel at a time, that would hold a game up.
                mask = (1 << self.bits) - 1
                value = bool(colour) if self.bits == 1 else colour & mask
                self.memory[: self.size] = bytes([value * 0xFF // mask]) * self.size
                return
            for y in rows:
                for x in columns:
                    self.set(x, y, colour)
            return
        run = memoryview((colour & 0xFFFF).to_bytes(2, "little") * len(columns)).cast("H")
        for y in rows if columns else ():
            self.memory[y * self.stride + columns.start : y * self.stride + columns.stop] = run


class FrameBuffer:
    _spend_ns: Callable[[int], None] = staticmethod(lambda duration_ns: None)  # See `timed`.

    def __init__(
        self, buffer: Any, width: int, height: int, layout: int, stride: int | None = None
    ) -> None:
        # A subclass's own attributes must not clash with this one.
        self.__pixels = _Pixels(buffer, width, height, layout, stride)
        self.__buffer = buffer
        if self.__pixels.memory.readonly:
            raise TypeError("object with buffer protocol required")

    def __buffer__(self, flags: int) -> memoryview:
        """From Python 3.12, this lets it be used as bytes, as it can on a board."""
        return memoryview(self.__buffer)

    def _watch_drawing(self, colour: int) -> None:
        """The simulator replaces this, to warn of a program's slips."""

    def _watch_blit_from(self) -> None:
        """The simulator replaces this too, to learn that a `Screen` was shown through `lcd`."""

    def __fill_rect(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        pixels = self.__pixels
        x, y, width, height, colour = map(operator.index, (x, y, width, height, colour))
        self._watch_drawing(colour)
        columns = range(max(x, 0), min(x + width, pixels.width))
        rows = range(max(y, 0), min(y + height, pixels.height))
        pixels.fill(columns, rows, colour)
        each_ns = _FILL_NS.get(pixels.layout, _WHOLE_BYTES_FILL_NS)
        self._spend_ns(_SET_NS + each_ns * len(columns) * len(rows))

    def __draw(self, spans: shapes.Spans, x: int, y: int, colour: int) -> None:
        for left, top, width in spans:
            self.__fill_rect(x + left, y + top, width, 1, colour)

    def fill(self, colour: int) -> None:
        self.__fill_rect(0, 0, self.__pixels.width, self.__pixels.height, colour)

    def fill_rect(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        self.__fill_rect(x, y, width, height, colour)

    def hline(self, x: int, y: int, width: int, colour: int) -> None:
        self.__fill_rect(x, y, width, 1, colour)

    def vline(self, x: int, y: int, height: int, colour: int) -> None:
        self.__fill_rect(x, y, 1, height, colour)

    def rect(
        self, x: int, y: int, width: int, height: int, colour: int, fill: bool = False
    ) -> None:
        if fill:
            self.__fill_rect(x, y, width, height, colour)
            return
        for row in (y, y + height - 1):
            self.__fill_rect(x, row, width, 1, colour)
        for column in (x, x + width - 1):
            self.__fill_rect(column, y, 1, height, colour)

    def pixel(self, x: int, y: int, colour: int | None = None) -> int | None:
        pixels = self.__pixels
        if colour is not None:
            self.__fill_rect(x, y, 1, 1, colour)
        elif 0 <= x < pixels.width and 0 <= y < pixels.height:
            return pixels.row(x, y, 1)[0]
        return None

    def line(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        self.__draw(shapes.line(x1, y1, x2, y2), 0, 0, colour)

    def ellipse(
        self,
        x: int,
        y: int,
        x_radius: int,
        y_radius: int,
        colour: int,
        fill: bool = False,
        quadrants: int = 15,
    ) -> None:
        self.__draw(shapes.ellipse(x_radius, y_radius, fill, quadrants), x, y, colour)

    def poly(self, x: int, y: int, coordinates: Any, colour: int, fill: bool = False) -> None:
        numbers = memoryview(coordinates).tolist()
        self.__draw(
            shapes.polygon(list(zip(numbers[::2], numbers[1::2], strict=False)), fill), x, y, colour
        )

    def text(self, string: str | bytes, x: int, y: int, colour: int = 1) -> None:
        """As on a board, each byte of UTF-8 takes a cell of 8 by 8."""
        if not isinstance(string, str | bytes):
            raise TypeError(f"can't convert {type(string).__name__} to str implicitly")
        data = string.encode() if isinstance(string, str) else string
        for index, code in enumerate(data.partition(b"\0")[0]):
            start = 8 * (code - 32 if 32 <= code < 128 else 95)
            columns = enumerate(COLUMNS[start : start + 8])
            dots = ((left, top, 1) for left, bits in columns for top in range(8) if bits >> top & 1)
            self.__draw(dots, x + 8 * index, y, colour)

    def scroll(self, x_step: int, y_step: int) -> None:
        pixels = self.__pixels
        copy = (bytes(pixels.memory), pixels.width, pixels.height, pixels.layout, pixels.stride)
        FrameBuffer.blit(self, copy, x_step, y_step)

    def blit(self, glyph: Any, x: int, y: int, key: int = -1, palette: Any = None) -> None:
        """`glyph` and `palette` are each a FrameBuffer, or the arguments for one."""
        target, source = self.__pixels, FrameBuffer.__pixels_of(glyph)
        self._watch_drawing(0)
        if isinstance(glyph, FrameBuffer) and glyph is not self:
            glyph._watch_blit_from()
        colours = None
        if palette is not None:
            strip = FrameBuffer.__pixels_of(palette)
            colours = strip.row(0, 0, strip.width)
        left, right = max(x, 0), min(x + source.width, target.width)
        for row in range(max(y, 0), min(y + source.height, target.height)) if left < right else ():
            if source is target:  # Each pixel is read only once those before it are written.
                line: Any = (source.row(at - x, row - y, 1)[0] for at in range(left, right))
            else:
                line = source.row(left - x, row - y, right - left)
            for column, value in enumerate(line, left):
                colour = colours[value] if colours else value
                if colour != key:
                    target.set(column, row, colour)
            self._spend_ns((right - left) * (_SET_NS + (_PALETTE_NS if colours else 0)))

    @staticmethod
    def __pixels_of(frame: "FrameBuffer | Sequence[Any]") -> _Pixels:
        if isinstance(frame, FrameBuffer):
            return frame.__pixels
        if len(frame) not in (4, 5):
            raise ValueError(
                "a frame is a buffer, a width, a height, a format and perhaps a stride"
            )
        return _Pixels(*frame)


def FrameBuffer1(buffer: Any, width: int, height: int, stride: int | None = None) -> FrameBuffer:
    """The older way to make one in MONO_VLSB."""
    return FrameBuffer(buffer, width, height, MONO_VLSB, stride)


def timed(spend_ns: Callable[[int], None]) -> dict[str, Any]:
    """Return this module's names, with drawing that takes the board's time."""
    frame = type("FrameBuffer", (FrameBuffer,), {"_spend_ns": staticmethod(spend_ns)})

    def older(buffer: Any, width: int, height: int, stride: int | None = None) -> Any:
        return frame(buffer, width, height, MONO_VLSB, stride)

    formats = {name: value for name, value in globals().items() if isinstance(value, int)}
    return formats | {"FrameBuffer": frame, "FrameBuffer1": older}
