"""The pages that say how to play."""

from board2048 import winning_tile
from hardware.dpad import MENU, B
from languages import tr
from view.pages import BLANK, FAINT, PLAIN, TITLE, rows_on_a_page

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages


def show_help(inputs: "Input", pages: "Pages", size: int) -> None:
    """Turn the pages on any press but B and Menu, which go back."""
    lines = tr("page_help").replace("{}", str(winning_tile(size))).split("\n")
    rows = [(PLAIN, line) for line in lines]
    per_page = rows_on_a_page() - 2  # Less the heading and the foot.
    rows += [BLANK] * (-len(rows) % per_page)
    page, count = 0, len(rows) // per_page
    while True:
        head = (TITLE, tr("help") + "\t" + tr("place", page + 1, count))
        foot = (FAINT, tr("a_more") + "\t" + tr("b_back"))
        pages.show([head] + rows[page * per_page : (page + 1) * per_page] + [foot])
        if inputs.next_press() in (B, MENU):
            return
        page = (page + 1) % count
