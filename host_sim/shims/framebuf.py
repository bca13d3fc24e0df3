"""`framebuf` for CPython: RGB565 canvases, and one-bit glyphs blitted through a palette."""

MONO_VLSB = 0
RGB565 = 1

Glyph = tuple[bytes, int, int, int, int]


class FrameBuffer:
    def __init__(
        self, buffer: bytearray | memoryview, width: int, height: int, layout: int
    ) -> None:
        if layout != RGB565 or min(width, height) < 1 or len(buffer) < 2 * width * height:
            raise ValueError("not a whole RGB565 buffer")
        self._bytes = memoryview(buffer)[: 2 * width * height]
        self._pixels = self._bytes.cast("H")
        self._width, self._height = width, height

    def fill(self, colour: int) -> None:
        self._bytes[:] = colour.to_bytes(2, "little") * len(self._pixels)

    def fill_rect(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        left, right = max(x, 0), min(x + width, self._width)
        if left < right:
            run = colour.to_bytes(2, "little") * (right - left)
            for row in range(max(y, 0), min(y + height, self._height)):
                start = 2 * (row * self._width + left)
                self._bytes[start : start + len(run)] = run

    def rect(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        for row in (y, y + height - 1):
            self.fill_rect(x, row, width, 1, colour)
        for column in (x, x + width - 1):
            self.fill_rect(column, y, 1, height, colour)

    def pixel(self, x: int, y: int, colour: int) -> None:
        self.fill_rect(x, y, 1, 1, colour)

    def blit(self, glyph: Glyph, x: int, y: int, key: int, palette: "FrameBuffer") -> None:
        bits, width, height, layout, stride = glyph
        if layout != MONO_VLSB or len(bits) < (height - 1) // 8 * stride + width:
            raise ValueError("not a whole MONO_VLSB glyph")
        colours = palette._pixels
        columns = range(max(0, -x), min(width, self._width - x))
        for row in range(max(0, -y), min(height, self._height - y)):
            page, start = row // 8 * stride, (y + row) * self._width + x
            for column in columns:
                colour = colours[bits[page + column] >> row % 8 & 1]
                if colour != key:
                    self._pixels[start + column] = colour
