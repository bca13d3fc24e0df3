"""The sprites of the tiles that are on the board, drawn when each is first needed."""

from view.tiles import draw_sprite

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from view.themes import Theme


class Sprites:
    """`drawn` has each sprite by its exponent. It takes `memory` over from any earlier one."""

    def __init__(
        self,
        memory: memoryview,
        pitch: int,
        theme: "Theme",
        grey: bool,
        poll: "Callable[[], None]",
    ) -> None:
        """`poll` is called after each sprite is drawn."""
        self._pitch = pitch
        self._theme = theme
        self._grey = grey
        self.drawn: dict[int, memoryview] = {}
        self._poll = poll
        length = 2 * pitch * pitch
        self._unused = (
            memory[end - length : end] for end in range(length, len(memory) + 1, length)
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
