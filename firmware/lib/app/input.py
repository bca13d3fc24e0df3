"""Waits for button presses, and puts the screen to sleep when none come."""

from time import sleep_ms, ticks_diff, ticks_ms

from hardware.dpad import A, B

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

_POLL_MS = const(3)
_REPEAT_STEP_MS = const(20)
_IDLE_STEP_MS = const(500)
_SLEEP_AFTER_MS = const(120_000)
_PAUSE_MS = const(700)  # Presses closer together than this are one burst of tapping.


class Input:
    """`presses` is the queue of buttons that have been pressed and not yet handled.

    `burst_before` is the button that came just before the last press, or None after a pause.
    Outside animations, `on_idle` is called twice a second with the milliseconds since a press.
    """

    def __init__(self, handheld: "Handheld", on_idle: "Callable[[int], None]") -> None:
        self.handheld = handheld
        self._on_idle = on_idle
        self.poll = handheld.poll
        self.presses = handheld.dpad.presses
        self.burst_before: int | None = None
        self._last: int | None = None
        self._last_ms = ticks_ms()
        self._ignoring_repeats = False

    def wait(self, duration_ms: int) -> bool:
        """Sleep until a press is waiting or time is up, and return whether one is."""
        began = ticks_ms()
        self.poll()
        while not self.presses and (left := duration_ms - ticks_diff(ticks_ms(), began)) > 0:
            sleep_ms(min(left, _POLL_MS))
            self.poll()
        return bool(self.presses)

    def rest(self, duration_ms: int, idle_ms: int = 0) -> bool:
        """Do as `wait` does, and call `on_idle` too, which may hold things up."""
        for left_ms in range(duration_ms, 0, -_IDLE_STEP_MS):
            self._on_idle(idle_ms)
            if self.wait(min(left_ms, _IDLE_STEP_MS)):
                return True
        return False

    def _take_press(self) -> int:
        button, now = self.presses.popleft(), ticks_ms()
        self.burst_before = self._last if 0 <= ticks_diff(now, self._last_ms) < _PAUSE_MS else None
        self._last, self._last_ms = button, now
        if button != self.burst_before:
            self._ignoring_repeats = False
        return button

    def ignore_repeats(self) -> None:
        """If an A or a B has just led to the board, drop any more of it that follow closely.

        There it would give a hint or undo a move, and mark the game as aided.
        """
        self._ignoring_repeats = self._last in (A, B)

    def discard(self, duration_ms: int) -> None:
        """Throw away the presses that are waiting, and those that come for a while."""
        began = ticks_ms()
        while self.wait(duration_ms - ticks_diff(ticks_ms(), began)):
            self._take_press()

    def next_press(self) -> int:
        """Return the next press. After two minutes without one, the screen sleeps."""
        idle_ms = 0
        while True:
            if self.rest(_IDLE_STEP_MS, idle_ms):
                button = self._take_press()
                if not self._ignoring_repeats:
                    return button
            elif (idle_ms := idle_ms + _IDLE_STEP_MS) >= _SLEEP_AFTER_MS:
                self.sleep()
                idle_ms = 0

    def repeats(self, button: int, delay_ms: int) -> bool:
        """Return whether a button stays down for this long, with no other pressed meanwhile."""
        dpad = self.handheld.dpad
        for _ in range(delay_ms // _REPEAT_STEP_MS):
            if not dpad.is_held(button) or self.rest(_REPEAT_STEP_MS):
                return False
        return dpad.is_held(button)

    def sleep(self) -> None:
        """Go dark until a button is pressed. That press does nothing else."""
        lcd = self.handheld.lcd
        lcd.sleep(True)
        while not self.wait(_IDLE_STEP_MS):
            pass
        lcd.sleep(False)
        lcd.light()
        self.discard(0)
        self.ignore_repeats()
