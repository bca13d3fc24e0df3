"""Keeps motion smooth: frames at an even pace, and garbage collected only between them."""

import gc
from time import sleep_ms, ticks_diff, ticks_ms

from micropython import heap_lock, heap_unlock

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from app.input import Input
    from hardware.dpad import Dpad

# This list is never read, but it halves the time of a garbage collection. The collector starts from
# its caller's globals, so it finds the modules here, a package at a time. Otherwise it would find
# them all at once in `sys.modules`, which overflows its stack of 64 objects.
_PACKAGES_TO_MARK = [
    __import__(name)
    for name in "game store2048 saves launcher2048 app languages view hint hardware".split()  # noqa: SIM905
]

_FRAME_MS = const(16)
_RELEASE_MS = const(40)


def draw_locked(frame: "Callable[[int], None]", progress: int) -> None:
    """Draw a frame with the heap locked.

    No collection can then interrupt it. It is also a fifth faster: a function with many locals
    searches the heap for room on every call, and falls back on the stack only if that fails.
    The game's own frames allocate nothing. One that an edit has made allocate is drawn again.
    """
    heap_lock()
    try:
        return frame(progress)
    except MemoryError:
        pass
    finally:
        heap_unlock()
    frame(progress)


def animate(inputs: "Input", frame: "Callable[[int], None]", duration_ms: int) -> int:
    """Draw frames, with `progress` rising to 256, until the last is drawn or a press is waiting.

    Each frame shows the moment at which it will be finished, so the first already shows
    movement, and a slow panel gets fewer frames in the same time. Returns the time taken.
    """
    began = now = ticks_ms()
    frame_ms, shown_ms = _FRAME_MS, 0
    while duration_ms > 0 and not inputs.presses:
        shown_ms = max(shown_ms + 1, ticks_diff(now, began) + frame_ms)  # Never backwards.
        # Make this the last frame if it ends nearer to the due time than the next would.
        if shown_ms + frame_ms // 2 > duration_ms:
            draw_locked(frame, 256)
            break
        draw_locked(frame, shown_ms * 256 // duration_ms)
        frame_ms = max(_FRAME_MS, ticks_diff(ticks_ms(), now))
        inputs.wait(_FRAME_MS - ticks_diff(ticks_ms(), now))
        now = ticks_ms()
    return ticks_diff(ticks_ms(), began)


def collect(dpad: "Dpad", poll: "Callable[[], None]") -> None:
    """Collect garbage now, so that it never happens in a slide.

    The buttons are not read during a collection. That is too short a time to hide a tap, but
    it could hide the release between two taps. So first wait briefly for all buttons to be up.
    """
    for _ in range(_RELEASE_MS):
        poll()
        if not dpad.held:
            break
        sleep_ms(1)
    gc.collect()
    poll()
