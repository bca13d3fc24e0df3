"""Asks before something is thrown away."""

from time import ticks_diff, ticks_ms

from hardware.dpad import DIRECTIONS, DOWN, A
from languages import tr
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, TITLE

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_MOST_DETAILS = const(3)
_GUARD_MS = const(1400)  # A player who presses only Down for this long has seen the question.


def confirm(inputs: "Input", pages: "Pages", question: str) -> bool:
    """Return whether the player says yes. `question` has lines: a title, details, no and yes.

    Down moves to Yes, and any other direction back to No. After one of those, Down is guarded
    for a while, so that a player who is tapping in all directions stays on No.
    """
    title, *details, no, yes = question.split("\n")
    head = [(TITLE, title)] + [(PLAIN, line) for line in details]
    head += [BLANK] * (_MOST_DETAILS - len(details))
    foot = [
        (FAINT, tr("down_yes") + "\t" + tr("up_no")),
        (FAINT, tr("a_choose") + "\t" + tr("b_back")),
    ]
    on_yes = False
    while True:
        choices = [(PLAIN if on_yes else CHOSEN, no), (CHOSEN if on_yes else PLAIN, yes)]
        pages.show(head + choices + foot)
        button = inputs.next_press()
        if button not in DIRECTIONS:
            return on_yes and button == A
        on_yes = button == DOWN
        if not on_yes:
            _guard_down(inputs)


def _guard_down(inputs: "Input") -> None:
    began = ticks_ms()
    inputs.guard(lambda button, _: button == DOWN and ticks_diff(ticks_ms(), began) < _GUARD_MS)
