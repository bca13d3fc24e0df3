"""Keeps motion smooth: frames at an even pace, and garbage collected only between them."""

import gc
from time import sleep_ms, ticks_diff, ticks_ms

from micropython import const, heap_lock, heap_unlock

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from app.waiting import Waiter
    from hardware.dpad import Dpad

# The collector's stack holds 64 objects. If it overflows, a collection scans the heap twice,
# and outlasts a tap. All the modules at once, as `sys.modules` has them, would overflow it.
# But it starts from the globals of its caller, so here it meets them a package at a time.
_PACKAGES = [__import__(name) for name in ("app", "view", "saves", "hint", "game", "hardware")]

_FRAME_MS = const(16)
_RELEASE_MS = const(40)


def locked(frame: "Callable[[int], None]", share: int) -> None:
    """Draw a frame with the heap locked.

    No collection can then interrupt it. It is also a fifth faster: a function with many locals
    searches the heap for room on every call, and falls back on the stack only if that fails.
    """
    heap_lock()
    try:
        frame(share)
    finally:
        heap_unlock()


def animate(waiter: "Waiter", frame: "Callable[[int], None]", duration_ms: int) -> int:
    """Draw frames, with shares up to 256, until the last is drawn or a press is waiting.

    Each frame shows the moment at which it will be finished, so the first already shows
    movement, and a slow panel gets fewer frames in the same time. Returns the time taken.
    """
    began = now = ticks_ms()
    lead_ms, shown_ms = _FRAME_MS, 0
    while duration_ms > 0 and not waiter.presses:
        shown_ms = max(shown_ms + 1, ticks_diff(now, began) + lead_ms)  # Never backwards.
        # Finish now if one more frame would end later than this one is early.
        if shown_ms + lead_ms // 2 > duration_ms:
            locked(frame, 256)
            break
        locked(frame, shown_ms * 256 // duration_ms)
        lead_ms = max(_FRAME_MS, ticks_diff(ticks_ms(), now))
        waiter.wait(_FRAME_MS - ticks_diff(ticks_ms(), now))
        now = ticks_ms()
    return ticks_diff(ticks_ms(), began)


def collect(dpad: "Dpad", poll: "Callable[[], None]") -> None:
    """Collect garbage now, so that it never happens in a slide.

    That leaves the buttons unread for less time than a tap lasts, but for longer than
    the gap between two quick taps. So first give any button a moment to come up.
    """
    for _ in range(_RELEASE_MS):
        poll()
        if not dpad.held:
            break
        sleep_ms(1)
    gc.collect()
    poll()
