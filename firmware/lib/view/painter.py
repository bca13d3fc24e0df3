"""The memory that is drawn in, and then sent to the panel, which has the only frame buffer."""

from framebuf import RGB565, FrameBuffer

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Protocol

    from view.themes import Theme

    class Panel(Protocol):
        height: int
        doubled: bool

        def blit(
            self,
            x: int,
            y: int,
            width: int,
            height: int,
            pixels: memoryview,
            start: int = 0,
            stride: int = 0,
        ) -> None: ...


WIDTH = const(160)
_BOARD_SIDE = const(124)  # Of the square that the board may fill, where the panel is as high.
_SCRATCH_ROWS = const(15)  # The tallest row of text, which is more than the largest tile.


def rounded(canvas: FrameBuffer, x: int, y: int, width: int, height: int, colour: int) -> None:
    """Fill a rectangle, all but its corners."""
    canvas.fill_rect(x + 2, y, width - 4, height, colour)
    canvas.fill_rect(x + 1, y + 1, width - 2, height - 2, colour)
    canvas.fill_rect(x, y + 2, width, height - 4, colour)


class Painter:
    """Draws on the panel a rectangle at a time: `begin`, draw on the canvas, then `send`."""

    def __init__(self, lcd: "Panel", theme: "Theme") -> None:
        self.blit = lcd.blit
        self.height = lcd.height
        self.doubled = lcd.doubled
        self.theme = theme
        self.scratch = memoryview(bytearray(2 * WIDTH * _SCRATCH_ROWS))
        self.board_side = min(_BOARD_SIDE, lcd.height)
        # A board shows at most a different tile in each cell, and the empty cell too. The ten large
        # sprites of 3x3 take the most room.
        self.sprite_memory = memoryview(bytearray(10 * 2 * (self.board_side // 3) ** 2))
        self._size = (0, 0)  # Of the canvas.

    def begin(self, width: int, height: int) -> FrameBuffer:
        """Return a canvas filled with the background colour."""
        self._size = (width, height)
        canvas = FrameBuffer(self.scratch, width, height, RGB565)
        canvas.fill(self.theme.ground)
        return canvas

    def send(self, x: int, y: int) -> None:
        """Show the canvas."""
        width, height = self._size
        self.blit(x, y, width, height, self.scratch[: 2 * width * height])

    def clear(self, x: int, y: int, width: int, height: int) -> None:
        """Fill a rectangle with the background colour."""
        if width:
            rows = WIDTH * _SCRATCH_ROWS // width
            self.begin(width, rows)
            for top in range(y, y + height, rows):
                self._size = (width, min(rows, y + height - top))
                self.send(x, top)
