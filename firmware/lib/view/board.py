"""The board, at rest and in motion. An animation's `progress` runs from 1 to 256.

A whole frame takes 15 ms on the wire alone, so there is no frame buffer. Sprites go straight
to the panel, and only the strips that they uncover are drawn again. No pixel is sent twice
in a frame, so nothing flickers, and no frame allocates.
"""

from view.pixels import crop, warp
from view.sprites import Sprites

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from board2048 import Board
    from view.painter import Painter

_AREA = const(124)  # The square that the board may fill.
_STALE = const(255)  # In `_shown`, a cell that holds something other than its plain sprite.
_FULL = const(256)
_POP = const(64)  # How far a merged tile swells, in 256ths.
_NUDGE_PIXELS = const(3)


class BoardView:
    """An animation is a `begin_` call, then frames, then `draw_changed`."""

    def __init__(self, painter: "Painter", poll: "Callable[[], None]") -> None:
        """`poll` is called after each sprite is drawn."""
        self._painter = painter
        self._blit = painter.blit
        self._doubled = painter.doubled
        self._poll = poll
        self._sprites_for: object = None
        # `attach` sets these.
        self._board: Board
        self._pitch = self._span = self._left = self._top = 0
        self._sprites: dict[int, memoryview]
        self._draw_missing_sprites: Callable[[bytearray], None]
        self._strips: list[memoryview]  # Scratch, cut to each length of a strip one cell wide.
        self._shown: bytearray  # Each cell's exponent as the panel has it.
        self._before: bytearray  # The same, before the move.
        # `begin_move` sets these, and `begin_pop` the last two.
        self._eased = 0  # How far the last frame had got.
        self._geometry: tuple[Callable[..., None], int, int, int, int]
        self._plan: list[tuple[int, list[tuple[memoryview, int, int]]]]
        self._newest: int | None = None
        self._merged = b""

    def attach(self, board: "Board", grey: bool = False) -> None:
        """Get ready to show a board in the painter's theme, whatever is on the panel now."""
        self._board = board
        size = board.size
        painter = self._painter
        if self._sprites_for != (size, painter.theme, grey):
            self._sprites_for = (size, painter.theme, grey)
            self._pitch = pitch = painter.board_side // size
            self._span = pitch * size
            self._left = (_AREA - self._span) // 2
            self._top = (painter.height - self._span) // 2
            sprites = Sprites(painter.sprite_memory, pitch, painter.theme, grey, self._poll)
            self._sprites, self._draw_missing_sprites = sprites.drawn, sprites.draw_missing
            self._strips = [painter.scratch[: 2 * pitch * n] for n in range(pitch + 1)]
        self._shown = bytearray([_STALE] * size * size)
        self._before = bytearray(board.cells)
        self._draw_missing_sprites(self._board.cells)

    def clear_margins(self) -> None:
        """Cover all that lies between the board and the screen's edges or the sidebar."""
        clear, left, top, span = self._painter.clear, self._left, self._top, self._span
        clear(0, 0, _AREA + 1, top)
        clear(0, top + span, _AREA + 1, self._painter.height - top - span)
        clear(0, top, left, span)
        clear(left + span, top, _AREA + 1 - left - span, span)

    def draw_changed(self) -> None:
        """Draw every cell that is not as the board has it."""
        cells, shown = self._board.cells, self._shown
        self._draw_missing_sprites(self._board.cells)
        for cell in range(len(cells)):
            if shown[cell] != cells[cell]:
                shown[cell] = cells[cell]
                self._send_cell(cell, self._sprites[cells[cell]])

    def before_move(self) -> bool:
        """Remember the board just before a move, and return whether the panel shows it at rest."""
        self._before[:] = self._board.cells
        if self._shown == self._before:
            return True
        self._draw_missing_sprites(self._before)  # An undo may have brought back other tiles.
        return False

    def begin_move(self, direction: int, moved: bool) -> None:
        """Plan a `slide` if the board has moved, or else a `nudge`."""
        board, pitch = self._board, self._pitch
        self._eased = 0
        vertical, backwards = divmod(direction, 2)
        across, wall = (self._left, self._top) if vertical else (self._top, self._left)
        self._geometry = (self._blit, pitch, wall + self._span * backwards, backwards, vertical)
        # For each lane: its x or y, and its moving tiles, from the one furthest from the wall.
        # Each of those is a sprite, where it starts, and how far it goes, in pixels.
        self._plan = []
        paths, sprites, before, shown = board.paths, self._sprites, self._before, self._shown
        for lane in board.lanes(direction) if moved else ():
            movers = []
            step = lane[0] - lane[1]
            start = reach = self._span
            for cell in reversed(lane):
                start -= pitch
                if distance := paths[cell] - cell:
                    distance = distance // step * pitch
                    reach = start - distance
                    movers.append((sprites[before[cell]], start, distance))
                if start >= reach:  # A tile crosses this cell, and a press may stop it there.
                    shown[cell] = _STALE
            self._plan.append((across, movers))
            across += pitch

    def slide(self, progress: int) -> None:
        """Draw a frame of the tiles on their way. Positions are in pixels from the wall."""
        eased = progress + (progress * progress * (_FULL - progress) >> 16)  # Ease to a stop.
        last, pitch, empty = self._eased, self._pitch, self._sprites[0]
        for across, movers in self._plan:
            covered = _AREA  # This frame has drawn the lane from here outwards.
            for sprite, start, distance in movers:
                front = start - (distance * eased >> 8)
                back = front + pitch
                if back <= covered:
                    self._send_strip(sprite, across, front, pitch, 0)
                elif front < covered:
                    self._send_strip(sprite, across, front, covered - front, 0)
                if back < covered:  # Uncover the empty cells that it has left.
                    end = min(covered, start + pitch - (distance * last >> 8))
                    while back < end:
                        skip = back % pitch
                        self._send_strip(empty, across, back, min(end - back, pitch - skip), skip)
                        back += pitch - skip
                covered = front
        self._eased = eased

    def _send_strip(
        self, pixels: memoryview, across: int, along: int, length: int, skip: int
    ) -> None:
        """Send `length` pixels of a lane, from `skip` pixels into a sprite."""
        blit, pitch, wall, backwards, vertical = self._geometry
        if backwards:
            along = -along - length
            skip = pitch - skip - length
        along += wall
        if self._doubled:  # The wire is slow here, so the sprite's blank margins are not sent.
            if vertical:
                blit(across + 1, along, pitch - 2, length, pixels, skip * pitch + 1, pitch)
            else:
                blit(along, across + 1, length, pitch - 2, pixels, skip + pitch, pitch)
            return
        strip = pixels if length == pitch else self._strips[length]
        if vertical:
            if length != pitch:
                crop(strip, pixels, skip * pitch, length * pitch, length * pitch, 1)  # type: ignore[arg-type]
            blit(across, along, pitch, length, strip)
        else:
            if length != pitch:
                crop(strip, pixels, skip, pitch, length, pitch)  # type: ignore[arg-type]
            blit(along, across, length, pitch, strip)

    def begin_pop(self, newest: int | None) -> int:
        """Find the merges and the new tile, and return the highest merge's exponent, or 0."""
        cells, before, paths = self._board.cells, self._before, self._board.paths
        self._draw_missing_sprites(self._board.cells)
        self._newest = newest
        self._merged = bytes(
            {paths[at] for at in range(len(cells)) if 0 < before[at] < cells[paths[at]]}
        )
        return max([0] + [cells[cell] for cell in self._merged])

    def pop(self, progress: int) -> None:
        """Draw a frame of merged tiles swelling and settling, and of the new one growing."""
        swell = _POP * progress * (_FULL - progress) >> 14
        for cell in self._merged:
            self._warp(cell, _FULL + swell, 0, 0)
        if self._newest is not None:
            self._warp(self._newest, _FULL - ((_FULL - progress) ** 2 >> 8), 0, 0)

    def nudge(self, progress: int) -> None:
        """Draw a frame of the tiles leaning on the wall that blocks them, and easing off."""
        lean = _NUDGE_PIXELS - progress * _NUDGE_PIXELS // _FULL
        if lean != self._eased:
            _, _, _, backwards, vertical = self._geometry
            shift = lean if backwards else -lean
            for cell in range(len(self._before)):
                if self._before[cell]:
                    self._warp(cell, _FULL, shift * (1 - vertical), shift * vertical)
            self._eased = lean

    def _warp(self, cell: int, scale: int, right: int, down: int) -> None:
        exponent = self._board.cells[cell]
        pixels = self._sprites[exponent]
        if scale != _FULL or right or down:
            strip = self._strips[self._pitch]
            warp(strip, pixels, self._sprites[0], self._pitch, scale, right, down)
            pixels, exponent = strip, _STALE
        self._shown[cell] = exponent
        self._send_cell(cell, pixels)

    def _send_cell(self, cell: int, pixels: memoryview) -> None:
        pitch, size = self._pitch, self._board.size
        x, y = self._left + cell % size * pitch, self._top + cell // size * pitch
        self._blit(x, y, pitch, pitch, pixels)
