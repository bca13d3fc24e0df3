"""The game as the player meets it: the loop, the menu, the endings, the demo, and their timing.

This file loads the rest, and minds the heap while it does.
"""

import gc
import sys

from micropython import const

import _pack

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.loop import App
    from hardware import Handheld

# Every allocation searches the heap from the bottom for room, and loaded code lies so close that
# this can take a millisecond. So the lowest gaps are kept, by filling them until all the code is
# in. What a move allocates then fits there.
_GAPS = const(20)
_GAP_BYTES = const(320)

gc.collect()
_fillers = [bytearray(_GAP_BYTES) for _ in range(_GAPS)]


def _release() -> None:
    """Give back the heap that is held only for loading."""
    _fillers.clear()
    _pack.rest()


def load(handheld: "Handheld") -> "App":
    """Load the game while the panel starts, and return it lit and ready to play.

    An import makes as much garbage as code. Unless that is collected as it goes, what
    survives lies scattered over the whole heap, and leaves no piece large enough for the sprites.
    """
    _pack.poll = handheld.lcd.advance
    for name in ("hardware.wiring", "hardware.buttons", "hardware.pinmap"):
        _pack.forget(name)
    gc.collect()
    import app.stage
    import hint.weights  # noqa: F401  (The search can wait, but this is one piece of 4 KB.)

    gc.collect()
    import app.loop

    gc.collect()
    running = app.loop.App(handheld, _release)
    _pack.poll = handheld.dpad.poll
    return running


def unload() -> None:
    """Let go of all that `load` has loaded so far."""
    _release()
    for name in list(sys.modules):
        package, _, module = name.partition(".")
        if module and package in ("app", "game", "hint", "saves", "view"):
            _pack.forget(name)
