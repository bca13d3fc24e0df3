"""Takes all that the game needs of the heap in pieces of over 1 KB.

MicroPython never moves an object, so loading the game leaves the free heap in small pieces.
`Memory` is therefore made first, and nothing that comes after it may need a large piece.
"""

import sys

from game.history import History
from hint.search import HintSearch
from languages import read_request
from store2048 import open_store
from view.painter import Painter
from view.themes import THEMES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from hardware import Handheld

_LATE_MODULES = const(16)


class Memory:
    """The parts that own a large buffer, and those that read a file, which takes 1.1 KB to open."""

    def __init__(self, handheld: "Handheld") -> None:
        self.painter = Painter(handheld.lcd, THEMES[0])
        self.search = HintSearch(handheld.poll)
        self.history = History()
        self.language_request = read_request()
        self.store = open_store(handheld.flash, handheld.before_flash_write)

    def make_room_for_modules(self) -> None:
        """Grow `sys.modules` as the start ends. Otherwise a late import would, in a worse heap."""
        for number in range(_LATE_MODULES):
            sys.modules[number] = sys  # type: ignore[index]
        for number in range(_LATE_MODULES):
            del sys.modules[number]  # type: ignore[arg-type]
