"""The owner's own programs: each .py file in /programs, and each folder there with a main.py."""

from os import listdir, stat

from hardware.dpad import DIRECTIONS, A
from languages import tr
from view.pages import TITLE

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from app.input import Input
    from view.pages import Pages

_FOLDER = const("/programs")
_LONGEST_NAME = const(24)  # As many letters as fit a row.


def find() -> list[tuple[str, str]]:
    """Return each program's name and path, in order. Hidden files, as macOS leaves, are none."""
    found = []
    try:
        entries = listdir(_FOLDER)
    except OSError:
        entries = []
    for entry in sorted(entries, key=str.lower):
        path = _FOLDER + "/" + entry
        try:
            stat(path + "/main.py")
            found.append((entry, path + "/main.py"))
        except OSError:
            if entry.lower().endswith(".py"):
                found.append((entry[:-3], path))
    return [(name, path) for name, path in found if not name.startswith(".")]


def choose(inputs: "Input", pages: "Pages", programs: list[tuple[str, str]]) -> str | None:
    """Return the path of the program that the player chooses, or None if they go back."""
    from app.listing import Listing  # Most starts do not need it.

    listing = Listing(
        inputs, pages, len(programs), lambda at: programs[at][0][:_LONGEST_NAME] + "\t"
    )
    while (button := listing.next_press(TITLE, tr("programs"))) in DIRECTIONS:
        pass
    return programs[listing.chosen][1] if button == A else None
