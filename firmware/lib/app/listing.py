"""A list that scrolls under a heading, for the menu and the programs."""

from micropython import const

from hardware.dpad import DOWN, UP
from languages import tr
from view.pages import BLANK, CHOSEN, FAINT, PLAIN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from app.input import Input
    from view.pages import Pages
    from view.scene import Row

_VISIBLE = const(8)
_FIRST_REPEAT_MS = const(400)
_REPEAT_MS = const(100)


class Listing:
    """`chosen` is the place of the highlighted item, of `count`."""

    def __init__(
        self, buttons: "Input", pages: "Pages", count: int, words: "Callable[[int], str]"
    ) -> None:
        """`words` gives the row for an item's place."""
        self._buttons = buttons
        self._pages = pages
        self._count = count
        self._words = words
        self.chosen = self._top = 0

    def next_press(self, style: int, title: str) -> int:
        """Show the list, follow Up and Down, and return the first other button that is pressed."""
        while True:
            self._show(style, title)
            button = self._buttons.next_press()
            if button not in (UP, DOWN):
                return button
            step = 1 if button == DOWN else -1
            self._choose((self.chosen + step) % self._count)
            delay_ms = _FIRST_REPEAT_MS
            while 0 <= self.chosen + step < self._count:  # A tap wraps round, but holding stops.
                self._show(style, title)
                if not self._buttons.repeats(button, delay_ms):
                    break
                self._choose(self.chosen + step)
                delay_ms = _REPEAT_MS

    def _choose(self, place: int) -> None:
        self.chosen = place
        self._top = max(min(self._top, place), place - _VISIBLE + 1)

    def _show(self, style: int, title: str) -> None:
        if self._buttons.presses:  # The player is already past this page.
            return
        rows: list[Row] = [(style, title + "\t" + tr("place", self.chosen + 1, self._count))]
        for place in range(self._top, self._top + _VISIBLE):
            row_style = CHOSEN if place == self.chosen else PLAIN
            rows.append((row_style, self._words(place)) if place < self._count else BLANK)
        self._pages.show(rows + [(FAINT, tr("a_choose") + "\t" + tr("b_back"))])
