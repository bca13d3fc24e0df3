"""Asks before something is thrown away."""

from micropython import const

from board2048 import DOWN
from hardware.dpad import A
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, TITLE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.waiting import Waiter
    from view.pages import Pages

_PAUSE_MS = const(700)  # Directions closer together than this are a player still playing.


def confirm(waiter: "Waiter", pages: "Pages", title: str, detail: str, no: str, yes: str) -> bool:
    """Return whether the player says yes.

    Yes is reached only by a Down that stands alone. Any other direction goes back to No, and
    so does a Down that is one of a run of taps.
    """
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
                (FAINT, "Down: yes\tUp: no"),
                (FAINT, "A: choose\tB: back"),
            ]
        )
        in_a_run = button < A and waiter.wait(_PAUSE_MS)
        button = waiter.press()
        if button >= A:
            return on_yes and button == A
        on_yes = button == DOWN and not in_a_run
