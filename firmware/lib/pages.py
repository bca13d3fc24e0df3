"""Screens of text: whole pages, and cards that lie over the board.

A row is a string. Tabs part it into columns, and a first character may give its style.
"""

from micropython import const

from dpad import A
from paint import Painter, ink_on, rounded, shorten, text

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware import Handheld

_TITLE = const("#")
_FAINT = const("~")
_CHOSEN = const("*")

_ROWS = const(10)
_ROW_HEIGHT = const(12)
_CARD_LEFT = const(9)
_CARD_WIDTH = const(106)
_TABLE_STOPS = const((71, 104, 133, 158))  # Where the right ends of four figures fall.

HELP = const(
    "#How to play\n"
    "The pad slides all the tiles.\n"
    "Two alike merge into one.\n"
    "Each move adds a 2 or a 4.\n"
    "Make 2048 to win, 256 on 3x3.\n"
    "A hints on 4x4. B undoes.\n"
    "Classic deals two tiles,\n"
    "and fewer 4s than Arcade.\n"
    "Switch off whenever you like.\n"
    "~B: back"
)


def statistics(stats: list[list[int]]) -> list[str]:
    """Return the table of every mode's statistics."""
    rows = []
    for rules, name in enumerate(("#Arcade", "#Classic")):
        rows.append(name + "\tBest\tTile\tPlays\tWins")
        for size in range(3, 7):
            best, tile, games, wins = stats[2 * size - 6 + rules]
            figures = map(shorten, (best, tile and 1 << tile, games, wins), (7, 6, 4, 4))
            rows.append(f"{size}x{size}\t" + "\t".join(figures))
    return rows


class Pages:
    """Draws only the rows that differ from those on the panel."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self._shown = [""] * _ROWS

    def begin(self) -> None:
        """Clear the screen for a page."""
        self._painter.clear()
        self._shown = [""] * _ROWS

    def show(self, rows: list[str]) -> None:
        """Show a page of up to `_ROWS` rows."""
        top = (self._painter.lcd.height - _ROWS * _ROW_HEIGHT) // 2
        for index, row in enumerate(rows + [""] * (_ROWS - len(rows))):
            if row != self._shown[index]:
                self._shown[index] = row
                self._row(row, 0, top + index * _ROW_HEIGHT, 160)

    def card(self, rows: list[str]) -> None:
        """Show a few rows in a frame over the middle of the board."""
        self._card_top = top = (self._painter.lcd.height - len(rows) * _ROW_HEIGHT) // 2
        self.trim(0)
        for index, row in enumerate(rows):
            self._row(row, _CARD_LEFT, top + index * _ROW_HEIGHT, _CARD_WIDTH)

    def trim(self, step: int) -> None:
        """Draw the card's top and bottom: plain for step 0, and then with lights that chase."""
        painter = self._painter
        for y, edge in ((self._card_top - 6, 0), (painter.lcd.height - self._card_top, 1)):
            canvas = painter.begin(_CARD_WIDTH, 6)
            canvas.rect(0, -edge, _CARD_WIDTH, 7, painter.accent)
            for light in range(17 if step else 0):
                canvas.fill_rect(
                    3 + 6 * light, 2 - edge, 4, 3, painter.fills[(light + step) % 10 + 2]
                )
            painter.send(_CARD_LEFT, y)

    def _row(self, row: str, x: int, y: int, width: int) -> None:
        painter = self._painter
        canvas = painter.begin(width, _ROW_HEIGHT)
        style = row[:1]
        ink = {_TITLE: painter.accent, _FAINT: painter.faint}.get(style, painter.ink)
        if style == _CHOSEN:
            rounded(canvas, 2, 0, width - 4, _ROW_HEIGHT, painter.accent)
            ink = ink_on(painter.accent)
        if x:
            canvas.rect(0, -1, width, _ROW_HEIGHT + 2, painter.accent)
        first, *others = row.lstrip("#~*").split("\t")
        stops = _TABLE_STOPS if len(others) > 1 else (width - 8,)
        if others:
            text(canvas, first, 3 if len(others) > 1 else 8, 2, ink, 0)
        else:
            text(canvas, first, width // 2, 2, ink)
        for index, column in enumerate(others):
            painter.lcd.poll()
            text(canvas, column, stops[index], 2, ink, 2)
        painter.send(x, y)


def apologise(handheld: "Handheld") -> None:
    """Own up to an error, relying on nothing but the drivers, and wait for A."""
    lcd, dpad = handheld.lcd, handheld.dpad
    handheld.buzzer.hush()
    lcd.sleep(False)
    lcd.configure()
    pages = Pages(Painter(lcd))
    pages.begin()
    pages.show(["", "", "#Something went wrong", "The details went to USB.", "", "~A: restart"])
    lcd.light()
    while dpad.presses:
        dpad.presses.popleft()
    while not dpad.presses or dpad.presses.popleft() != A:
        lcd.wait(2)
