"""The strip beside the board: figures, a short notice, and what A and B do."""

from game.modes import RULES
from languages import is_tall, tr
from view.painter import rounded
from view.scene import scene
from view.text import LARGE, MIDDLE, NARROW, SLIM, START, TINY, shorten, text
from view.themes import ink_on

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from framebuf import FrameBuffer

    from game.play import Game
    from view.painter import Painter

_LEFT = const(125)
_WIDTH = const(35)
_CENTRE = const(17)
_ACTION_LEFT = const(11)  # Where the word beside a button begins, or a pixel sooner if tall.
_HEIGHT = const(120)
# From the top: SCORE, the score, the gain, BEST, the best, MOVES, the moves, the notice, A and B.
# Tall headings leave the gain no row, so it is shown as a notice.
_SHORT_LAYOUT = const((0, 12, 25, 33, 45, 53, 65, 73, 96, 107))
_TALL_LAYOUT = const((2, 14, 0, 28, 41, 50, 63, 71, 95, 107))
_NOTICE_HEIGHT = const(23)

FIRST_CHEER = const(3)  # The exponent of the first tile that is cheered.

if __debug__:  # The build checks words against these widths. A SAMD51 is spared them.
    ROOM = {"strip": _WIDTH, "action": _WIDTH - _ACTION_LEFT - 1}


class Sidebar:
    """Draws only what differs from what is on the panel.

    `gain`, `cheer` (a tile's exponent) and `hint` (a direction) are short-lived notices.
    Set them, and then call `show`.
    """

    def __init__(self, painter: "Painter") -> None:
        self._painter = painter
        self._top = (painter.height - _HEIGHT) // 2
        self._shown: dict[int, object] = {}
        self._layout: tuple[int, ...] = ()
        self.gain = self.cheer = 0
        self.hint: int | None = None

    def clear_notices(self) -> None:
        """Leave the notices out of the next `show`."""
        self.gain = self.cheer = 0
        self.hint = None

    def begin(self) -> None:
        """Clear the strip of whatever was there."""
        scene.page, scene.card = [], []
        self._shown.clear()
        painter = self._painter
        painter.clear(_LEFT, 0, _WIDTH, painter.height)
        self._layout = _TALL_LAYOUT if is_tall() else _SHORT_LAYOUT

    def show(self, game: "Game", status: str, a_does: str, b_does: str) -> None:
        """Bring the strip up to date. `status` is shown when there is no other notice.

        It and what the buttons do are keys for `tr`, or empty.
        """
        theme = self._painter.theme
        scene.game, scene.theme, scene.captions = game, theme, (status, a_does, b_does)
        scene.gain, scene.hint = self.gain, self.hint
        heading_y, score_y, gain_y, best_heading_y, best_y = self._layout[:5]
        moves_heading_y, moves_y, notice_y, a_y, b_y = self._layout[5:]
        gain = "+" + shorten(self.gain, 6) if self.gain else ""
        rules = "" if game.mode.rules is RULES[0] else game.mode.rules.name
        self._heading(heading_y, "side_score", "*" if game.aided else "")
        self._score(score_y, game.board.score)
        if gain_y:
            self._figure(gain_y, gain, theme.gain)
        self._heading(best_heading_y, "side_best")
        self._figure(best_y, shorten(game.best(), 7), theme.accent)
        self._heading(moves_heading_y, "side_moves")
        self._figure(moves_y, shorten(game.moves, 7), theme.ink)
        self._notice(notice_y, status, "" if gain_y else gain, rules)
        self._key(a_y, "A", a_does)
        self._key(b_y, "B", b_does)

    def _heading(self, y: int, key: str, mark: str = "") -> None:
        if canvas := self._field(y, 11, mark):
            text(canvas, tr(key) + mark, _CENTRE, 4, self._painter.theme.faint, MIDDLE, TINY)
            self._send(y)

    def _score(self, y: int, score: int) -> None:
        if canvas := self._field(y, 12, score):
            digits = shorten(score, 7)
            font = LARGE if len(digits) <= 4 else SLIM
            if len(digits) == 5 and digits.isdigit():  # That font has no K, M or G.
                font = NARROW
            text(canvas, digits, _CENTRE, 0, self._painter.theme.ink, MIDDLE, font)
            self._send(y)

    def _figure(self, y: int, figure: str, ink: int) -> None:
        if canvas := self._field(y, 7, figure):
            text(canvas, figure, _CENTRE, 0, ink)
            self._send(y)

    def _notice(self, y: int, status: str, gain: str, rules: str) -> None:
        """Show the first that there is of the hint, the cheer, and these three."""
        theme = self._painter.theme
        content = (self.hint, self.cheer, status or gain or rules)
        if canvas := self._field(y, _NOTICE_HEIGHT, content):
            if self.hint is not None:
                _arrow(canvas, self.hint, theme.accent)
            elif self.cheer:
                fill = theme.fill(self.cheer)
                cheers = tr("cheers").split()
                word = cheers[min(self.cheer - FIRST_CHEER, len(cheers) - 1)]
                rounded(canvas, 0, 0, _WIDTH - 1, _NOTICE_HEIGHT, fill)
                text(canvas, shorten(1 << self.cheer, 6), _CENTRE, 2, ink_on(fill))
                text(canvas, word, _CENTRE, 12, ink_on(fill))
            elif status:
                for line, words in enumerate(tr(status).split("\n")):
                    text(canvas, words, _CENTRE, 2 + 12 * line, theme.accent)
            elif gain or rules:
                text(canvas, gain or tr(rules), _CENTRE, 8, theme.gain if gain else theme.ink)
            self._send(y)

    def _key(self, y: int, button: str, action: str) -> None:
        theme = self._painter.theme
        if canvas := self._field(y, 11, action):
            if action:
                rounded(canvas, 0, 2, 9, 9, theme.faint)
                text(canvas, button, 3, 4, theme.ground, START, TINY)
                left = _ACTION_LEFT - 1 if is_tall() else _ACTION_LEFT
                text(canvas, tr(action), left, 4, theme.faint, START, TINY)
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
    for step in range(17):  # From the tip: a head of 9 slices, then the shaft.
        half = step if step < 9 else 2
        along = 8 - step if backwards else step - 8
        if vertical:
            canvas.fill_rect(_CENTRE - half, 12 + along, 2 * half + 1, 1, ink)
        else:
            canvas.fill_rect(_CENTRE + along, 12 - half, 1, 2 * half + 1, ink)
