"""Takes all that the game needs of the heap in pieces of over 1 KB.

MicroPython never moves an object, so loading the game leaves the free heap in small pieces.
`Memory` is therefore made first, and nothing that comes after it may need a large piece.
"""

from game.history import History
from hint.search import HintSearch
from languages import read_request
from store2048 import open_store
from view.painter import Painter
from view.themes import THEMES

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from hardware import Handheld


class Memory:
    """The parts that own a large buffer, and those that read a file, which takes 1.1 KB to open."""

    def __init__(self, handheld: "Handheld") -> None:
        self.painter = Painter(handheld.lcd, THEMES[0])
        self.search = HintSearch(handheld.poll)
        self.history = History()
        self.language_request = read_request()
        self.store = open_store(handheld.flash, handheld.before_flash_write)
