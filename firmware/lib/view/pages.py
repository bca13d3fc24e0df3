"""Screens of text: whole pages, and cards that lie over the board.

A row is a style and a string, in which tabs separate the columns.
"""

from languages import is_tall
from view.painter import WIDTH, rounded
from view.scene import scene
from view.text import END, START, TEXT, text
from view.themes import ink_on
from view.tiles import draw_tile

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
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

# A page has nine short rows, or eight tall ones. Either fits the 120 pixels of the lowest panel.
_SHORT_ROWS = const(9)
_SHORT_ROW_HEIGHT = const(13)
_TALL_ROWS = const(8)
_TALL_ROW_HEIGHT = const(15)
_MARGIN = const(8)
_COLUMN_WIDTH = const(42)  # Columns after the first are set from the right.
_CARD_LEFT = const(9)
_CARD_WIDTH = const(106)
_BORDER_HEIGHT = const(6)
_CARD_HEIGHT = const(108)  # At most, within its borders.
_LARGEST_TILE = const(60)
_LOGO_SIDE = const(11)
_LOGO_TILES = const((3, 6, 9, 11))  # The exponents whose colours they have.
_LIGHTS = const(17)

if __debug__:  # The build checks words against these widths. A SAMD51 is spared them.
    ROOM = {"page": WIDTH, "row": WIDTH - 2 * _MARGIN, "column": _COLUMN_WIDTH}
    ROOM.update({"card": _CARD_WIDTH - 2, "card row": _CARD_WIDTH - 2 * _MARGIN})


def rows_on_a_page() -> int:
    """Return how many rows a page should have in the chosen language."""
    return _TALL_ROWS if is_tall() else _SHORT_ROWS


class Pages:
    """Draws only the rows that differ from those on the panel, and calls `poll` between words."""

    def __init__(self, painter: "Painter", poll: "Callable[[], None]") -> None:
        self._painter = painter
        self._poll = poll
        self._shown: list[Row] = []
        self._card_top = self._card_bottom = 0

    def begin(self) -> None:
        """Clear the screen for a page."""
        self._painter.clear(0, 0, WIDTH, self._painter.height)
        self._shown = []

    def show(self, rows: "list[Row]") -> None:
        """Show a page of eight or nine rows."""
        scene.page, scene.theme = rows, self._painter.theme
        if len(rows) != len(self._shown):
            if self._shown:  # Every row moves.
                self.begin()
            self._shown = [BLANK] * len(rows)
        height = _TALL_ROW_HEIGHT if len(rows) <= _TALL_ROWS else _SHORT_ROW_HEIGHT
        top = (self._painter.height - len(rows) * height) // 2
        for index, row in enumerate(rows):
            if row != self._shown[index]:
                self._shown[index] = row
                self._row(row, 0, top + index * height, WIDTH, height)

    def card(self, rows: "list[Row]", exponent: int = 0) -> None:
        """Show a few rows in a frame over the board, beneath a large tile if there is one."""
        scene.card = rows
        painter = self._painter
        height = _TALL_ROW_HEIGHT if is_tall() else _SHORT_ROW_HEIGHT
        side = min(_LARGEST_TILE, _CARD_HEIGHT - len(rows) * height) if exponent else 0
        self._card_top = top = (painter.height - side - len(rows) * height) // 2
        self._card_bottom = top + side + len(rows) * height
        self.draw_lights(0)
        for y in range(0, side, height):
            canvas = self._begin_row(_CARD_WIDTH, min(height, side - y))
            draw_tile(canvas, (_CARD_WIDTH - side) // 2, -y, exponent, side, painter.theme)
            painter.send(_CARD_LEFT, top + y)
        for index, row in enumerate(rows):
            self._row(row, _CARD_LEFT, top + side + index * height, _CARD_WIDTH, height)

    def draw_lights(self, step: int) -> None:
        """Draw the card's top and bottom: plain for step 0, and then with lights that chase."""
        painter = self._painter
        theme, top = painter.theme, self._card_top
        for y, edge in ((top - _BORDER_HEIGHT, 0), (self._card_bottom, 1)):
            canvas = painter.begin(_CARD_WIDTH, _BORDER_HEIGHT)
            canvas.rect(0, -edge, _CARD_WIDTH, _BORDER_HEIGHT + 1, theme.accent)
            for light in range(_LIGHTS if step else 0):
                canvas.fill_rect(3 + 6 * light, 2 - edge, 4, 3, theme.fill((light + step) % 10 + 2))
            painter.send(_CARD_LEFT, y)

    def _begin_row(self, width: int, height: int) -> "FrameBuffer":
        canvas = self._painter.begin(width, height)
        if width == _CARD_WIDTH:
            canvas.rect(0, -1, width, height + 2, self._painter.theme.accent)
        return canvas

    def _row(self, row: "Row", x: int, y: int, width: int, height: int) -> None:
        theme = self._painter.theme
        canvas = self._begin_row(width, height)
        style, words = row
        ink = (theme.ink, theme.accent, theme.faint, ink_on(theme.accent), theme.accent)[style]
        top = (height - TEXT.height) // 2
        if style == CHOSEN:
            rounded(canvas, 2, 0, width - 4, height, theme.accent)
        first, *others = words.split("\t")
        if style == LOGO:
            for index, digit in enumerate(first):
                fill, left = theme.fill(_LOGO_TILES[index]), _MARGIN + (_LOGO_SIDE + 1) * index
                rounded(canvas, left, top - 3, _LOGO_SIDE, _LOGO_SIDE, fill)
                text(canvas, digit, left + _LOGO_SIDE // 2, top - 1, ink_on(fill))
        elif others:
            text(canvas, first, _MARGIN, top, ink, START)
        else:
            text(canvas, first, width // 2, top, ink)
        for index, column in enumerate(reversed(others)):
            self._poll()
            text(canvas, column, width - _MARGIN - index * _COLUMN_WIDTH, top, ink, END)
        self._painter.send(x, y)
