"""The game screen: state in, pixels out. Time comes in as progress, from 1 to 256.

A whole frame takes 15 ms on the wire alone, so there is no frame buffer. Sprites go straight
to the panel, and only the strips that they uncover are drawn again. No pixel is sent twice
in a frame, so nothing flickers, and no frame allocates.
"""

from framebuf import RGB565, FrameBuffer
from micropython import const

from font import TINY
from paint import ink_on, label, measure, rounded, shorten, text
from pixels import crop, warp

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from board2048 import Board
    from game import Game
    from paint import Painter

_AREA = const(124)  # The square that the board may fill.
_STALE = const(255)  # In `_shown`, a cell that holds something other than its plain sprite.
_FULL = const(256)
_POP = const(64)  # How far a merged tile swells, in 256ths.
_NUDGE_PIXELS = const(3)
_OUTLINED_FROM = const(14)

_LEFT = const(125)
_WIDTH = const(35)
_MIDDLE = const(17)
_NOTE_Y = const(73)
_NOTE_HEIGHT = const(23)

FIRST_CHEER = const(3)  # The exponent of the tile that gets the first of these.
_CHEERS = const("Warm Tidy! Neat! Sharp! Bold! Slick! Huge! Epic! Wow! Wild! Giant! Titan!")

# Taken at import, while the heap is still in one piece. 3x3 needs the most: 11 sprites of 41x41.
_atlas = memoryview(bytearray(11 * 41 * 41 * 2))


def _sprite(painter: "Painter", exponent: int, pitch: int) -> memoryview:
    """Draw a tile, or an empty cell, with a margin of one pixel of ground."""
    length = 2 * pitch * pitch
    sprite = _atlas[exponent * length : (exponent + 1) * length]
    canvas = FrameBuffer(sprite, pitch, pitch, RGB565)
    canvas.fill(painter.ground)
    fill = edge = painter.fill_of(exponent)
    if exponent >= _OUTLINED_FROM:
        edge = painter.accent if exponent > 16 else painter.ink
    rounded(canvas, 1, 1, pitch - 2, pitch - 2, edge)
    rounded(canvas, 2, 2, pitch - 4, pitch - 4, fill)
    if exponent:
        lines, font = label(exponent, pitch - 4 - pitch // 30 * 2)
        leading = font[0] + 1 + pitch // 30
        y = (pitch - font[0] - leading * (len(lines) - 1)) // 2
        right = (pitch + 1 + max(measure(lines[0], font), measure(lines[-1], font))) // 2
        for line in lines:
            text(canvas, line, right, y, ink_on(fill), 2, font)
            y += leading
    painter.lcd.poll()
    return sprite


class View:
    """Draws `board`. An animation is a `begin_` call, then frames, then `rest`."""

    def __init__(self, painter: "Painter") -> None:
        self._painter = painter
        self._lcd = painter.lcd
        self._look = (0, 0)

    def attach(self, board: "Board") -> None:
        """Get ready to show a board in the painter's theme, whatever is on the panel now."""
        self._board = board
        size = board.size
        painter = self._painter
        if self._look != (size, painter.theme):
            self._look = (size, painter.theme)
            self._pitch = pitch = min(_AREA, painter.lcd.height) // size
            self._span = pitch * size
            self._left = (_AREA - self._span) // 2
            self._top = (painter.lcd.height - self._span) // 2
            self._sprites: list[memoryview] = []
            # The scratch buffer, cut to each length of a strip that is one cell wide.
            self._strips = [painter.scratch[: 2 * pitch * n] for n in range(pitch + 1)]
        self._shown = bytearray([_STALE] * size * size)
        self._before = bytearray(board.cells)
        self._stock()

    def _stock(self) -> None:
        """Draw the sprites up to the board's highest tile. Higher ones can wait."""
        sprites = self._sprites
        while len(sprites) <= max(self._board.cells):
            sprites.append(_sprite(self._painter, len(sprites), self._pitch))

    def rest(self) -> None:
        """Draw every cell that is not as the board has it."""
        cells, shown = self._board.cells, self._shown
        for cell in range(len(cells)):
            if shown[cell] != cells[cell]:
                shown[cell] = cells[cell]
                self._put(cell, self._sprites[cells[cell]])

    def before_move(self) -> bool:
        """Note the board just before a move, and return whether the panel shows it at rest."""
        self._before[:] = self._board.cells
        return self._shown == self._before

    def begin_move(self, direction: int, moved: bool) -> None:
        """Plan a `slide` if the board has moved, or else a `nudge`."""
        board, pitch = self._board, self._pitch
        self._done = 0
        upright, backwards = divmod(direction, 2)
        across, wall = (self._left, self._top) if upright else (self._top, self._left)
        self._course = (self._lcd.blit, pitch, wall + self._span * backwards, backwards, upright)
        self._plan = []  # Each lane's place, and its movers from the back: sprite, start, distance.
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
        """Draw a frame of the tiles on their way. Places are in pixels from the wall."""
        done = progress + (progress * progress * (_FULL - progress) >> 16)  # Ease to a stop.
        last, self._done = self._done, done
        pitch, empty = self._pitch, self._sprites[0]
        for across, movers in self._plan:
            covered = _AREA  # From here outwards, the tile behind has been drawn.
            for sprite, start, distance in movers:
                front = start - (distance * done >> 8)
                back = front + pitch
                if back <= covered:
                    self._piece(sprite, across, front, pitch, 0)
                elif front < covered:
                    self._piece(sprite, across, front, covered - front, 0)
                if back < covered:  # Uncover the empty cells that it has left.
                    end = min(covered, start + pitch - (distance * last >> 8))
                    while back < end:
                        skip = back % pitch
                        self._piece(empty, across, back, min(end - back, pitch - skip), skip)
                        back += pitch - skip
                covered = front

    def _piece(self, pixels: memoryview, across: int, place: int, length: int, skip: int) -> None:
        """Send `length` pixels of a lane, from `skip` pixels into a sprite."""
        blit, pitch, wall, backwards, upright = self._course
        if backwards:
            place = -place - length
            skip = pitch - skip - length
        if length != pitch:
            sprite, pixels = pixels, self._strips[length]
            if upright:
                crop(0, skip * pitch, length * pitch, pixels, sprite, pitch, length * pitch)
            else:
                crop(0, skip, length * pitch, pixels, sprite, pitch, length)
        if upright:
            blit(across, wall + place, pitch, length, pixels)
        else:
            blit(wall + place, across, length, pitch, pixels)

    def begin_pop(self, newest: int | None) -> int:
        """Note the merges and the new tile, and return the highest merge's exponent, or 0."""
        cells, before, paths = self._board.cells, self._before, self._board.paths
        self._stock()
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
        if lean != self._done:
            self._done = lean
            _, _, _, backwards, upright = self._course
            lean = lean if backwards else -lean
            for cell in range(len(self._before)):
                if self._before[cell]:
                    self._warp(cell, _FULL, lean * (1 - upright), lean * upright)

    def _warp(self, cell: int, scale: int, right: int, down: int) -> None:
        exponent = self._board.cells[cell]
        pixels = self._sprites[exponent]
        if scale != _FULL or right or down:
            strip = self._strips[self._pitch]
            warp(strip, pixels, self._sprites[0], self._pitch, scale, right, down)
            pixels, exponent = strip, _STALE
        self._shown[cell] = exponent
        self._put(cell, pixels)

    def _put(self, cell: int, pixels: memoryview) -> None:
        pitch, size = self._pitch, self._board.size
        x, y = self._left + cell % size * pitch, self._top + cell // size * pitch
        self._lcd.blit(x, y, pitch, pitch, pixels)


class Sidebar:
    """The strip beside the board. It draws only what differs from what is there.

    `gain`, `cheer` (a tile's exponent) and `hint` (a direction) are passing notes, which
    the owner sets and `show` draws.
    """

    def __init__(self, painter: "Painter") -> None:
        self._painter = painter
        self._top = (painter.lcd.height - 120) // 2
        self._shown: dict[int, object] = {}
        self.drop_notes()

    def drop_notes(self) -> None:
        """Leave the passing notes out of the next `show`."""
        self.gain = self.cheer = 0
        self.hint: int | None = None

    def forget(self) -> None:
        """Draw the headings on a screen that was just cleared."""
        self._shown.clear()
        painter = self._painter
        for y, heading in ((1, "SCORE"), (31, "BEST"), (52, "MOVES")):
            text(painter.begin(_WIDTH, 5), heading, _MIDDLE, 0, painter.faint, 1, TINY)
            painter.send(_LEFT, self._top + y)

    def show(self, game: "Game", status: str, a_does: str, b_does: str) -> None:
        """Bring the strip up to date. `status` is words to show when there is no other note."""
        painter = self._painter
        self._figure(9, game.board.score, painter.ink, "")
        self._figure(19, self.gain or None, painter.gain, "+")
        self._figure(39, game.stats[0], painter.accent, "")
        self._figure(60, game.moves, painter.ink, "")
        if canvas := self._begin(_NOTE_Y, _NOTE_HEIGHT, (self.hint, self.cheer, status)):
            if self.hint is not None:
                _arrow(canvas, self.hint, painter.accent)
            elif self.cheer:
                fill = painter.fill_of(self.cheer)
                cheers = _CHEERS.split()
                word = cheers[min(self.cheer - FIRST_CHEER, len(cheers) - 1)]
                rounded(canvas, 0, 0, _WIDTH - 1, _NOTE_HEIGHT, fill)
                text(canvas, shorten(1 << self.cheer, 6), _MIDDLE, 3, ink_on(fill))
                text(canvas, word, _MIDDLE, 12, ink_on(fill))
            else:
                for line, word in enumerate(status.split()):
                    text(canvas, word, _MIDDLE, 2 + 10 * line, painter.accent)
            painter.send(_LEFT, self._top + _NOTE_Y)
        for y, button, action in ((99, "A", a_does), (110, "B", b_does)):
            if canvas := self._begin(y, 9, action):
                if action:
                    rounded(canvas, 2, 0, 9, 9, painter.faint)
                    text(canvas, button, 5, 2, painter.ground, 0, TINY)
                    text(canvas, action, 14, 2, painter.faint, 0, TINY)
                painter.send(_LEFT, self._top + y)

    def _figure(self, y: int, number: int | None, ink: int, sign: str) -> None:
        if canvas := self._begin(y, 7, number):
            if number is not None:
                text(canvas, sign + shorten(number, 7 - len(sign)), _MIDDLE, 0, ink)
            self._painter.send(_LEFT, self._top + y)

    def _begin(self, y: int, height: int, content: object) -> "FrameBuffer | None":
        """Return a canvas for the field at `y`, unless it shows `content` already."""
        if self._shown.get(y) == content:
            return None
        self._shown[y] = content
        return self._painter.begin(_WIDTH, height)


def _arrow(canvas: "FrameBuffer", direction: int, ink: int) -> None:
    for step in range(21):  # From the tip: a head of 11 slices, then the shaft.
        half = step if step < 11 else 3
        along = 10 - step if direction & 1 else step - 10
        if direction > 1:
            canvas.fill_rect(_MIDDLE - half, 11 + along, 2 * half + 1, 1, ink)
        else:
            canvas.fill_rect(_MIDDLE + along, 11 - half, 1, 2 * half + 1, ink)
