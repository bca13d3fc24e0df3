"""Waits for button presses, and puts the screen to sleep when none come."""

from time import sleep_ms, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

_POLL_MS = const(4)
_REPEAT_STEP_MS = const(20)
_IDLE_STEP_MS = const(500)
_SLEEP_AFTER_MS = const(120_000)


class Input:
    """`presses` is the queue of buttons that have been pressed and not yet handled.

    While `next_press` waits, it calls `on_idle` twice a second with the milliseconds waited.
    """

    def __init__(self, handheld: "Handheld", on_idle: "Callable[[int], None]") -> None:
        self._handheld = handheld
        self._on_idle = on_idle
        self.poll = handheld.poll
        self.presses = handheld.dpad.presses

    def wait(self, duration_ms: int) -> bool:
        """Sleep until a press is waiting or time is up, and return whether one is."""
        began = ticks_ms()
        self.poll()
        while not self.presses and (left := duration_ms - ticks_diff(ticks_ms(), began)) > 0:
            sleep_ms(min(left, _POLL_MS))
            self.poll()
        return bool(self.presses)

    def discard(self, duration_ms: int) -> None:
        """Throw away the presses that are waiting, and those that come for a while."""
        began = ticks_ms()
        while self.wait(duration_ms - ticks_diff(ticks_ms(), began)):
            self.presses.popleft()

    def next_press(self) -> int:
        """Return the next press. After two minutes without one, the screen sleeps."""
        idle_ms = 0
        while not self.presses:
            # `on_idle` may write to flash, which stops the motor, so a rumble ends first.
            if self._handheld.buzzer.motor_off is None:
                self._on_idle(idle_ms)
            if not self.wait(_IDLE_STEP_MS):
                idle_ms += _IDLE_STEP_MS
                if idle_ms >= _SLEEP_AFTER_MS:
                    self.sleep()
                    idle_ms = 0
        return self.presses.popleft()

    def repeats(self, button: int, delay_ms: int) -> bool:
        """Return whether a button stays down for this long, with no other pressed meanwhile."""
        dpad = self._handheld.dpad
        for _ in range(delay_ms // _REPEAT_STEP_MS):
            if not dpad.is_held(button) or self.wait(_REPEAT_STEP_MS):
                return False
        return dpad.is_held(button)

    def sleep(self) -> None:
        """Go dark until a button is pressed. That press does nothing else."""
        lcd = self._handheld.lcd
        lcd.sleep(True)
        while not self.wait(_IDLE_STEP_MS):
            pass
        lcd.sleep(False)
        lcd.light()
        self.discard(0)
