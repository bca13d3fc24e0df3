"""The game as the player meets it: the loop, the menu, the endings, the demo, and their timing.

This file loads the rest, in an order that matters. If the heap fills up during imports, what
survives lies scattered all over it. So the large buffers come first, and garbage is collected
between the larger imports.
"""

import gc

from micropython import const

import _pack

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from app.loop import App
    from hardware.handheld import Handheld

_ATLAS_BYTES = const(11 * 41 * 41 * 2)  # 3x3 needs the most: eleven sprites, of 41 pixels a side.
_FINDER_BYTES = const(4096)
# Every allocation searches the heap from the bottom for a gap that is large enough, and the
# code is so closely packed that it can take a millisecond. So a gap is kept at the bottom, by
# filling it until all the code is in. What a move allocates then fits there.
_GAP_BYTES = const(8192)


def reserve() -> list[bytearray]:
    """Return the gap, the sprites' atlas and the hint's finder, or nothing if there is no room."""
    gc.collect()
    try:
        return [bytearray(_GAP_BYTES), bytearray(_ATLAS_BYTES), bytearray(_FINDER_BYTES)]
    except MemoryError:  # `load` will say so, once there is a screen to say it on.
        return []


def load(handheld: "Handheld", buffers: list[bytearray]) -> "App":
    """Load the game while the panel starts, and return it lit and ready to play."""
    if not buffers:
        raise MemoryError
    _pack.poll = handheld.lcd.advance
    for name in ("hardware.wiring", "hardware.buttons", "hardware.pinmap"):
        _pack.forget(name)
    gc.collect()
    import app.stage
    import hint.weights  # noqa: F401  (The search can wait, but this is one piece of 4 KB.)

    gc.collect()
    import app.loop

    gc.collect()
    running = app.loop.App(handheld, buffers)
    _pack.poll = handheld.dpad.poll
    return running
