"""The owner's own programs: each .py file in /programs."""

from os import listdir

from micropython import const

from app.listing import Listing
from hardware.dpad import DIRECTIONS, A
from languages import tr
from view.pages import TITLE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_FOLDER = const("/programs")
_LONGEST_NAME = const(24)  # As many letters as fit a row.


def find() -> list[str]:
    """Return the programs' file names, in order. Hidden files, such as macOS leaves, are none."""
    try:
        names = listdir(_FOLDER)
    except OSError:
        return []
    found = [name for name in names if name.lower().endswith(".py") and name[0] != "."]
    return sorted(found, key=str.lower)


def choose(buttons: "Input", pages: "Pages", names: list[str]) -> str | None:
    """Return the path of the program that the player chooses, or None if they go back."""
    listing = Listing(buttons, pages, len(names), lambda at: names[at][:-3][:_LONGEST_NAME] + "\t")
    while (button := listing.next_press(TITLE, tr("programs"))) in DIRECTIONS:
        pass
    return _FOLDER + "/" + names[listing.chosen] if button == A else None
