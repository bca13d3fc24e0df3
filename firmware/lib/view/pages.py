"""Screens of text: whole pages, and cards that lie over the board.

A row is a style and a string, in which tabs separate the columns.
"""

from micropython import const

from view.painter import WIDTH, rounded
from view.scene import scene
from view.text import END, MEDIUM, MIDDLE, START, text
from view.themes import ink_on
from view.tiles import draw_tile

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from framebuf import FrameBuffer

    from view.painter import Painter
    from view.scene import Row

PLAIN = const(0)
TITLE = const(1)
FAINT = const(2)
CHOSEN = const(3)
LOGO = const(4)  # A title whose first column is digits, each on a tile.
BLANK = (PLAIN, "")

_ROWS = const(10)
_ROW_HEIGHT = const(12)
_MARGIN = const(8)
_COLUMN_WIDTH = const(42)  # Columns after the first are set from the right.
_CARD_LEFT = const(9)
_CARD_WIDTH = const(106)
_BORDER_HEIGHT = const(6)
_CARD_ROWS = const(9)
_MOST_TILE_ROWS = const(5)
_LOGO_TILES = (3, 6, 9, 11)  # The exponents whose colours they have.
_LIGHTS = const(17)


def _with_neighbours(rows: "list[Row]") -> "list[tuple[Row, bool]]":
    """Pair each row with whether the one above is chosen.

    A highlight takes the top line of the next row too, so that it surrounds the tallest glyphs.
    """
    return [(row, above[0] == CHOSEN) for above, row in zip([BLANK] + rows, rows)]


class Pages:
    """Draws only the rows that differ from those on the panel, and calls `poll` between words."""

    def __init__(self, painter: "Painter", poll: "Callable[[], None]") -> None:
        self._painter = painter
        self._poll = poll
        self._shown = [(BLANK, False)] * _ROWS

    def begin(self) -> None:
        """Clear the screen for a page."""
        self._painter.clear(0, 0, WIDTH, self._painter.height)
        self._shown = [(BLANK, False)] * _ROWS

    def show(self, rows: "list[Row]") -> None:
        """Show a page of up to ten rows."""
        scene.page, scene.theme = rows, self._painter.theme
        top = (self._painter.height - _ROWS * _ROW_HEIGHT) // 2
        for index, row in enumerate(_with_neighbours(rows + [BLANK] * (_ROWS - len(rows)))):
            if row != self._shown[index]:
                self._shown[index] = row
                self._row(*row, 0, top + index * _ROW_HEIGHT, WIDTH)

    def card(self, rows: "list[Row]", exponent: int = 0) -> None:
        """Show a few rows in a frame over the board, beneath a large tile if there is one."""
        scene.card = rows
        painter = self._painter
        tile_rows = min(_MOST_TILE_ROWS, _CARD_ROWS - len(rows)) if exponent else 0
        side = tile_rows * _ROW_HEIGHT
        self._card_top = top = (painter.height - side - len(rows) * _ROW_HEIGHT) // 2
        self.draw_lights(0)
        for y in range(0, side, _ROW_HEIGHT):
            canvas = self._begin_row(_CARD_WIDTH)
            draw_tile(canvas, (_CARD_WIDTH - side) // 2, -y, exponent, side, painter.theme)
            painter.send(_CARD_LEFT, top + y)
        for index, row in enumerate(_with_neighbours(rows)):
            self._row(*row, _CARD_LEFT, top + side + index * _ROW_HEIGHT, _CARD_WIDTH)

    def draw_lights(self, step: int) -> None:
        """Draw the card's top and bottom: plain for step 0, and then with lights that chase."""
        painter = self._painter
        theme, top = painter.theme, self._card_top
        for y, edge in ((top - _BORDER_HEIGHT, 0), (painter.height - top, 1)):
            canvas = painter.begin(_CARD_WIDTH, _BORDER_HEIGHT)
            canvas.rect(0, -edge, _CARD_WIDTH, _BORDER_HEIGHT + 1, theme.accent)
            for light in range(_LIGHTS if step else 0):
                canvas.fill_rect(3 + 6 * light, 2 - edge, 4, 3, theme.fill((light + step) % 10 + 2))
            painter.send(_CARD_LEFT, y)

    def _begin_row(self, width: int) -> "FrameBuffer":
        canvas = self._painter.begin(width, _ROW_HEIGHT)
        if width == _CARD_WIDTH:
            canvas.rect(0, -1, width, _ROW_HEIGHT + 2, self._painter.theme.accent)
        return canvas

    def _row(self, row: "Row", follows_chosen: bool, x: int, y: int, width: int) -> None:
        theme = self._painter.theme
        canvas = self._begin_row(width)
        style, words = row
        ink = (theme.ink, theme.accent, theme.faint, ink_on(theme.accent), theme.accent)[style]
        if style == CHOSEN:
            rounded(canvas, 2, 0, width - 4, _ROW_HEIGHT + 1, theme.accent)
        elif follows_chosen:
            canvas.fill_rect(4, 0, width - 8, 1, theme.accent)
        first, *others = words.split("\t")
        if style == LOGO:
            for place, digit in enumerate(first):
                fill, left = theme.fill(_LOGO_TILES[place]), _MARGIN + 15 * place
                rounded(canvas, left, 0, 14, _ROW_HEIGHT, fill)
                text(canvas, digit, left + 7, 1, ink_on(fill), MIDDLE, MEDIUM)
        elif others:
            text(canvas, first, _MARGIN, 3, ink, START)
        else:
            text(canvas, first, width // 2, 3, ink)
        for index, column in enumerate(reversed(others)):
            self._poll()
            text(canvas, column, width - _MARGIN - index * _COLUMN_WIDTH, 3, ink, END)
        self._painter.send(x, y)
