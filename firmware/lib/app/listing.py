"""A list that scrolls under a heading, for the menu and the programs."""

from hardware.dpad import DOWN, UP
from languages import tr
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, rows_on_a_page

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from app.input import Input
    from view.pages import Pages
    from view.scene import Row

_FIRST_REPEAT_MS = const(400)
_REPEAT_MS = const(100)


class Listing:
    """`chosen` is the index of the highlighted item, of `count`."""

    def __init__(
        self,
        inputs: "Input",
        pages: "Pages",
        count: int,
        words: "Callable[[int], str]",
        explanation: "Callable[[int], str]" = lambda index: "",
    ) -> None:
        """`words` gives the row for an item's index. Any `explanation` shows while it is chosen."""
        self._inputs = inputs
        self._pages = pages
        self._count = count
        self._words = words
        self._explanation = explanation
        self.chosen = self._top = 0

    def next_press(self, style: int, title: str) -> int:
        """Show the list, follow Up and Down, and return the first other button that is pressed."""
        self._show(style, title)
        while (button := self._inputs.next_press()) in (UP, DOWN):
            step = 1 if button == DOWN else -1
            self.chosen = (self.chosen + step) % self._count
            self._show(style, title)
            delay_ms = _FIRST_REPEAT_MS
            # A tap wraps round, but holding stops at the end.
            while 0 <= self.chosen + step < self._count and self._inputs.repeats(button, delay_ms):
                self.chosen += step
                self._show(style, title)
                delay_ms = _REPEAT_MS
        return button

    def _show(self, style: int, title: str) -> None:
        chosen, visible = self.chosen, rows_on_a_page() - 2  # Less the heading and the foot.
        self._top = max(min(self._top, chosen), chosen - visible + 1)
        if self._inputs.presses:  # The player is already past this page.
            return
        rows: list[Row] = [(style, title + "\t" + tr("place", chosen + 1, self._count))]
        for index in range(self._top, self._top + visible):
            row_style = CHOSEN if index == chosen else PLAIN
            rows.append((row_style, self._words(index)) if index < self._count else BLANK)
        foot = self._explanation(chosen) or tr("a_choose") + "\t" + tr("b_back")
        self._pages.show(rows + [(FAINT, foot)])
