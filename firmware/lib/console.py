"""Time as the player meets it: waiting for a press, pacing frames, and the chores in between."""

import gc

from micropython import const, heap_lock, heap_unlock
from utime import sleep_ms, ticks_diff, ticks_ms

from paint import Painter
from progress import RUMBLE, THEME, VOLUME, Progress

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

_POLL_MS = const(4)
_FRAME_MS = const(16)
_CHORE_MS = const(500)
_SLEEP_AFTER_MS = const(120_000)
_RELEASE_MS = const(40)


def locked(frame: "Callable[[int], None]", progress: int) -> None:
    """Draw a frame with the heap locked.

    No collection can then interrupt it. It is also a fifth faster: a function with many locals
    searches the heap for room on every call, and falls back on the stack only if that fails.
    """
    heap_lock()
    try:
        frame(progress)
    finally:
        heap_unlock()


class Console:
    """The handheld with the player's progress loaded: what the game and the menu share."""

    def __init__(self, handheld: "Handheld") -> None:
        self.painter = Painter(handheld.lcd)
        self.buzzer = handheld.buzzer
        self.presses = handheld.dpad.presses
        self._dpad = handheld.dpad
        self._lcd = handheld.lcd
        self.progress = Progress(handheld.open_store(), handheld.seed, handheld.volume, self.still)
        self.settings = self.progress.settings
        self.apply_settings()

    def apply_settings(self) -> None:
        """Put the volume and the theme into effect."""
        self.buzzer.set_volume(self.settings[VOLUME])
        self.painter.set_theme(self.settings[THEME])

    def poll(self) -> None:
        """Look after the buttons, the tune and the motor."""
        self._dpad.poll()
        self.buzzer.tick()

    def rumble(self, duration_ms: int) -> None:
        """Pulse the motor, if the player likes that."""
        self.buzzer.rumble(duration_ms * self.settings[RUMBLE])

    def still(self) -> None:
        """Prepare for a flash write, during which the motor must not drag the supply down."""
        self.poll()
        self.buzzer.rumble(0)

    def wait(self, duration_ms: int) -> bool:
        """Doze until a press is waiting or time is up, and return whether one is."""
        began = ticks_ms()
        self.poll()
        while not self.presses and (left := duration_ms - ticks_diff(ticks_ms(), began)) > 0:
            sleep_ms(min(left, _POLL_MS))
            self.poll()
        return bool(self.presses)

    def ignore(self, duration_ms: int) -> None:
        """Throw away the presses that are waiting, and those that come for a while."""
        began = ticks_ms()
        while self.wait(duration_ms - ticks_diff(ticks_ms(), began)):
            self.presses.popleft()

    def press(self) -> int:
        """Return the next press. Meanwhile tend the saves, and in the end let the panel sleep."""
        idle_ms = 0
        while True:
            if self.buzzer.motor_off is None:
                self.progress.store.tend(idle_ms)
            if self.presses or self.wait(_CHORE_MS):
                return self.presses.popleft()
            idle_ms += _CHORE_MS
            if idle_ms >= _SLEEP_AFTER_MS:
                self.buzzer.hush()
                self._lcd.sleep(True)
                while not self.wait(_CHORE_MS):
                    pass
                self._lcd.sleep(False)
                self._lcd.light()
                self.ignore(0)
                idle_ms = 0

    def animate(self, frame: "Callable[[int], None]", duration_ms: int) -> int:
        """Draw frames, with progress up to 256, until the last is drawn or a press is waiting.

        Each frame shows the moment at which it will be finished, so the first already shows
        movement, and a slow panel gets fewer frames in the same time. Returns the time taken.
        """
        began = now = ticks_ms()
        lead_ms, shown_ms = _FRAME_MS, 0
        while duration_ms > 0 and not self.presses:
            shown_ms = max(shown_ms + 1, ticks_diff(now, began) + lead_ms)  # Never backwards.
            # Finish now if one more frame would end later than this one is early.
            if shown_ms + lead_ms // 2 > duration_ms:
                locked(frame, 256)
                break
            locked(frame, shown_ms * 256 // duration_ms)
            lead_ms = max(_FRAME_MS, ticks_diff(ticks_ms(), now))
            self.wait(_FRAME_MS - ticks_diff(ticks_ms(), now))
            now = ticks_ms()
        return ticks_diff(ticks_ms(), began)

    def collect(self) -> None:
        """Collect garbage now, so that it never happens in a slide.

        That leaves the buttons unread for less time than a tap lasts, but for longer than
        the gap between two quick taps. So first give any button a moment to come up.
        """
        for _ in range(_RELEASE_MS):
            self.poll()
            if not self._dpad.held:
                break
            sleep_ms(1)
        gc.collect()
        self.poll()
