"""Sends pixels to a 320x240 panel, each at twice its width and height."""

import micropython

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

_STEP = const(32)
_CHUNK = const(15 * _STEP)  # Pixels doubled at a time: 1.5 ms on the wire.
_BYTES = const(8)  # For each pixel, once it is doubled.


@micropython.viper
def _double(upper: ptr32, source: ptr16, at: int, start: int, stride: int, width: int, rows: int):
    """Write rows of `width` pixels, doubled, to the 32-bit words from `at`.

    In the source they begin at `start`, and are `stride` apart. `view.pixels` explains the style.
    """
    upper = ptr32(uint(upper) + 4 * at)
    source = ptr16(uint(source) + 2 * start)
    twice = 0x10001
    while rows:
        lower = ptr32(uint(upper) + 4 * width)
        left = width
        while left >= 4:
            upper[0] = lower[0] = source[0] * twice
            upper[1] = lower[1] = source[1] * twice
            upper[2] = lower[2] = source[2] * twice
            upper[3] = lower[3] = source[3] * twice
            upper = ptr32(uint(upper) + 16)
            lower = ptr32(uint(lower) + 16)
            source = ptr16(uint(source) + 8)
            left -= 4
        while left:
            upper[0] = lower[0] = source[0] * twice
            upper = ptr32(uint(upper) + 4)
            lower = ptr32(uint(lower) + 4)
            source = ptr16(uint(source) + 2)
            left -= 1
        upper = lower
        source = ptr16(uint(source) + 2 * (stride - width))
        rows -= 1


class Doubler:
    """A frame may not slice a buffer, as that allocates, and a view for every length costs 5 KB.

    So each chunk straddles a fixed offset in the buffer, and two ready-made views cover it: whole
    steps of pixels that end at that offset, and the odd pixels that begin there.
    """

    def __init__(self, write: "Callable[[memoryview], object]", poll: "Callable[[], None]") -> None:
        self._poll = poll
        self._write = write
        self._buffer = buffer = memoryview(bytearray(_BYTES * (_CHUNK + _STEP)))
        offset = _BYTES * _CHUNK
        self._steps = [buffer[start:offset] for start in range(offset, -1, -_BYTES * _STEP)]
        self._odd = [buffer[offset : offset + _BYTES * count] for count in range(_STEP)]

    def send(
        self, pixels: "bytes | memoryview", start: int, stride: int, width: int, height: int
    ) -> None:
        """Send a rectangle whose rows begin at `start` in `pixels`, and are `stride` apart."""
        while True:
            rows = min(_CHUNK // width, height)
            steps = rows * width // _STEP
            at = 2 * (_CHUNK - steps * _STEP)
            _double(self._buffer, pixels, at, start, stride, width, rows)  # type: ignore[arg-type]
            if steps:
                self._write(self._steps[steps])
            if odd := rows * width % _STEP:
                self._write(self._odd[odd])
            height -= rows
            if not height:
                return
            start += rows * stride
            if height * width > _CHUNK:  # `Lcd.blit` polls after the last chunk.
                self._poll()
