"""The sprites of the tiles that are on the board, in memory that is taken only once."""

from micropython import const

from view.tiles import draw_sprite

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from view.themes import Theme

# A board shows at most a different tile in each cell, and the empty cell too. These buffers hold
# that many sprites on any size: 10, 17, 27 and 40. One buffer for them all would not be found
# when the game runs from RAM.
_THREE_OF_3X3 = const(3 * 2 * 41 * 41)
_TWO_OF_4X4 = const(2 * 2 * 31 * 31)
_BUFFER_BYTES = (_THREE_OF_3X3, _THREE_OF_3X3, _THREE_OF_3X3, _TWO_OF_4X4)
_buffers: list[memoryview] = []


def take_memory() -> None:
    """Take the buffers, unless that has been done. They are kept for as long as the game runs."""
    if not _buffers:
        _buffers.extend(memoryview(bytearray(size)) for size in _BUFFER_BYTES)


class Sprites:
    """`drawn` has each sprite by its exponent. It needs `take_memory`. Use only the latest."""

    def __init__(self, pitch: int, theme: "Theme", grey: bool, poll: "Callable[[], None]") -> None:
        """`poll` is called after each sprite is drawn."""
        self._pitch = pitch
        self._theme = theme
        self._grey = grey
        self.drawn: dict[int, memoryview] = {}
        self._poll = poll
        length = 2 * pitch * pitch
        self._unused = (
            buffer[end - length : end]
            for buffer in _buffers
            for end in range(length, len(buffer) + 1, length)
        )

    def draw_missing(self, cells: bytearray) -> None:
        """Draw any sprite that a board with these cells needs, and that is not there."""
        needed = b"\0" + cells
        for exponent in needed:
            if exponent not in self.drawn:
                sprite = self.drawn[exponent] = self._take_room(needed)
                draw_sprite(sprite, exponent, self._pitch, self._theme, self._grey)
                self._poll()

    def _take_room(self, needed: bytes) -> memoryview:
        """Return memory that is unused, or else that of a sprite which is not `needed`."""
        return next(self._unused, None) or self.drawn.pop(min(set(self.drawn) - set(needed)))
