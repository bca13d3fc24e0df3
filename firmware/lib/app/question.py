"""Asks before something is thrown away."""

from micropython import const

from hardware.dpad import DIRECTIONS, DOWN, A
from languages import tr
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, TITLE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_PAUSE_MS = const(700)  # Directions closer together than this are taken for play.


def confirm(buttons: "Input", pages: "Pages", question: str) -> bool:
    """Return whether the player says yes. `question` is four lines: title, detail, no and yes.

    Down moves to Yes, and any other direction back to No. A Down that follows another direction
    closely also goes to No, so that a player who is still tapping cannot say yes by accident.
    """
    title, detail, no, yes = question.split("\n")
    on_yes = False
    button = A
    while True:
        pages.show(
            [
                BLANK,
                (TITLE, title),
                (PLAIN, detail),
                BLANK,
                (PLAIN if on_yes else CHOSEN, no),
                (CHOSEN if on_yes else PLAIN, yes),
                BLANK,
                BLANK,
                (FAINT, tr("down_yes") + "\t" + tr("up_no")),
                (FAINT, tr("a_choose") + "\t" + tr("b_back")),
            ]
        )
        still_tapping = button in DIRECTIONS and buttons.wait(_PAUSE_MS)
        button = buttons.next_press()
        if button not in DIRECTIONS:
            return on_yes and button == A
        on_yes = button == DOWN and not still_tapping
