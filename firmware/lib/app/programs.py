"""The list of the owner's programs."""

import languages
from hardware.dpad import DIRECTIONS, A
from launcher2048 import handover

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_LONGEST_NAME = const(24)  # As many letters as fit a row.

last_run = 0  # The index in the list of the program that has just ended.


def exist() -> bool:
    """Return whether there is a program. This looks no further than the first."""
    from launcher2048 import (
        catalogue,
    )  # Importing it at the top would slow the start.

    return any(catalogue.paths())


def offer(inputs: "Input", pages: "Pages") -> None:
    """Show the list, and return if the player goes back. If they choose a program, run it."""
    from app.listing import Listing
    from launcher2048 import catalogue
    from view.pages import TITLE

    paths, count = catalogue.Catalogue(), sum(1 for _ in catalogue.paths())
    listing = Listing(
        inputs, pages, count, lambda at: catalogue.name_of(paths[at])[:_LONGEST_NAME] + "\t"
    )
    listing.chosen = last_run % count
    while (button := listing.next_press(TITLE, languages.tr("programs"))) in DIRECTIONS:
        pass
    if button == A:
        lcd, dpad = inputs.handheld.lcd, inputs.handheld.dpad
        inputs.handheld.buzzer.close()
        lcd.fill(0)
        lcd.deselect()
        while dpad.is_held(A):  # Otherwise the program would take this press for its own.
            lcd.wait(0)
        handover.leave(handover.RUN, languages.CODES.index(languages.chosen), listing.chosen)
