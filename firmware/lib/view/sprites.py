"""The sprites of the tiles that are on the board, in memory that is taken only once."""

from micropython import const

from view.tiles import draw_sprite

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from view.themes import Theme

BOARD_PIXELS = const(124)  # The side of the square that the board may fill.

# A board shows at most a different tile in each cell, and the empty cell besides. That takes most
# on 3x3. The memory is taken at import, before the heap is fragmented, and every size reuses it.
_memory = memoryview(bytearray((3 * 3 + 1) * 2 * (BOARD_PIXELS // 3) ** 2))


class Sprites:
    """`drawn` has each sprite by its exponent. Only the latest of these objects may be used."""

    def __init__(self, pitch: int, theme: "Theme", poll: "Callable[[], None]") -> None:
        """`poll` is called after each sprite is drawn."""
        self._pitch = pitch
        self._theme = theme
        self.drawn: dict[int, memoryview] = {}
        self._poll = poll

    def draw_missing(self, cells: bytearray) -> None:
        """Draw any sprite that a board with these cells needs, and that is not there."""
        needed = b"\0" + cells
        for exponent in needed:
            if exponent not in self.drawn:
                sprite = self.drawn[exponent] = self._take_room(needed)
                draw_sprite(sprite, exponent, self._pitch, self._theme)
                self._poll()

    def _take_room(self, needed: bytes) -> memoryview:
        """Return memory that is unused, or else that of a sprite which is not `needed`."""
        length = 2 * self._pitch**2
        start = len(self.drawn) * length
        if start + length <= len(_memory):
            return _memory[start : start + length]
        return self.drawn.pop(min(set(self.drawn) - set(needed)))
