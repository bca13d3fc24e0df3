"""Asks before something is thrown away."""

from hardware.dpad import DIRECTIONS, DOWN, A
from languages import tr
from view.pages import BLANK, CHOSEN, FAINT, PLAIN, TITLE

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_MOST_DETAILS = const(3)


def confirm(inputs: "Input", pages: "Pages", question: str) -> bool:
    """Return whether the player says yes. `question` has lines: a title, details, no and yes.

    Down moves to Yes, and any other direction back to No. A Down that follows another direction
    closely also goes to No, so that a player who is still tapping cannot say yes by accident.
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
        on_yes = button == DOWN and inputs.burst_before not in DIRECTIONS
