"""The strip beside the board: figures, a short note, and what A and B do."""

from micropython import const

from languages import tr
from view.painter import rounded
from view.scene import scene
from view.text import LARGE, MIDDLE, NARROW, SLIM, START, TINY, shorten, text
from view.themes import ink_on

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from framebuf import FrameBuffer

    from game.play import Game
    from view.painter import Painter

_LEFT = const(125)
_WIDTH = const(35)
_CENTRE = const(17)
_HEIGHT = const(120)
_NOTE_Y = const(73)
_NOTE_HEIGHT = const(23)

FIRST_CHEER = const(3)  # The exponent of the first tile that is cheered.


class Sidebar:
    """Draws only what differs from what is on the panel.

    `gain`, `cheer` (a tile's exponent) and `hint` (a direction) are short-lived notes.
    Set them, and then call `show`.
    """

    def __init__(self, painter: "Painter") -> None:
        self._painter = painter
        self._top = (painter.height - _HEIGHT) // 2
        self._shown: dict[int, object] = {}
        self.clear_notes()

    def clear_notes(self) -> None:
        """Leave the notes out of the next `show`."""
        self.gain = self.cheer = 0
        self.hint: int | None = None

    def begin(self) -> None:
        """Clear the strip of whatever was there, and draw what never changes."""
        scene.page, scene.card = [], []
        self._shown.clear()
        painter = self._painter
        painter.clear(_LEFT, 0, _WIDTH, painter.height)
        self._heading(33, "side_best")
        self._heading(53, "side_moves")

    def show(self, game: "Game", status: str, a_does: str, b_does: str) -> None:
        """Bring the strip up to date. `status` is shown when there is no other note.

        It and what the buttons do are keys for `tr`, or empty.
        """
        theme = self._painter.theme
        scene.game, scene.theme, scene.captions = game, theme, (status, a_does, b_does)
        scene.gain, scene.hint = self.gain, self.hint
        self._heading(0, "side_score", game.aided)
        self._score(12, game.board.score)
        self._figure(25, self.gain or None, theme.gain, "+")
        self._figure(45, game.stats.best, theme.accent, "")
        self._figure(65, game.moves, theme.ink, "")
        self._note(status)
        self._key(97, "A", a_does)
        self._key(109, "B", b_does)

    def _heading(self, y: int, key: str, starred: bool = False) -> None:
        """A star beside the score's heading marks a game that has had an undo or a hint."""
        faint = self._painter.theme.faint
        if canvas := self._field(y, 12, starred):
            text(canvas, tr(key), _CENTRE, 4, faint, MIDDLE, TINY)
            if starred:
                text(canvas, "*", _WIDTH - 4, 4, faint, START, TINY)
            self._send(y)

    def _score(self, y: int, score: int) -> None:
        if canvas := self._field(y, 12, score):
            digits = shorten(score, 7)
            font = LARGE if len(digits) <= 4 else NARROW if len(digits) == 5 else SLIM
            text(canvas, digits, _CENTRE, 0, self._painter.theme.ink, MIDDLE, font)
            self._send(y)

    def _figure(self, y: int, number: int | None, ink: int, sign: str) -> None:
        if canvas := self._field(y, 7, number):
            if number is not None:
                text(canvas, sign + shorten(number, 7 - len(sign)), _CENTRE, 0, ink)
            self._send(y)

    def _note(self, status: str) -> None:
        theme = self._painter.theme
        if canvas := self._field(_NOTE_Y, _NOTE_HEIGHT, (self.hint, self.cheer, status)):
            if self.hint is not None:
                _arrow(canvas, self.hint, theme.accent)
            elif self.cheer:
                fill = theme.fill(self.cheer)
                cheers = tr("cheers").split()
                word = cheers[min(self.cheer - FIRST_CHEER, len(cheers) - 1)]
                rounded(canvas, 0, 0, _WIDTH - 1, _NOTE_HEIGHT, fill)
                text(canvas, shorten(1 << self.cheer, 6), _CENTRE, 2, ink_on(fill))
                text(canvas, word, _CENTRE, 13, ink_on(fill))
            elif status:
                for line, words in enumerate(tr(status).split("\n")):
                    text(canvas, words, _CENTRE, 2 + 12 * line, theme.accent)
            self._send(_NOTE_Y)

    def _key(self, y: int, button: str, action: str) -> None:
        theme = self._painter.theme
        if canvas := self._field(y, 11, action):
            if action:
                rounded(canvas, 1, 2, 9, 9, theme.faint)
                text(canvas, button, 4, 4, theme.ground, START, TINY)
                text(canvas, tr(action), 12, 4, theme.faint, START, TINY)
            self._send(y)

    def _field(self, y: int, height: int, content: object) -> "FrameBuffer | None":
        """Return a canvas for the field at `y`, unless it shows `content` already."""
        if self._shown.get(y) == content:
            return None
        self._shown[y] = content
        return self._painter.begin(_WIDTH, height)

    def _send(self, y: int) -> None:
        self._painter.send(_LEFT, self._top + y)


def _arrow(canvas: "FrameBuffer", direction: int, ink: int) -> None:
    vertical, backwards = divmod(direction, 2)
    for step in range(21):  # From the tip: a head of 11 slices, then the shaft.
        half = step if step < 11 else 3
        along = 10 - step if backwards else step - 10
        if vertical:
            canvas.fill_rect(_CENTRE - half, 11 + along, 2 * half + 1, 1, ink)
        else:
            canvas.fill_rect(_CENTRE + along, 11 - half, 1, 2 * half + 1, ink)
