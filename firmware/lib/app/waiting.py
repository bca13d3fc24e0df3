"""Waiting for the player, and sleeping when nobody is there."""

from time import sleep_ms, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

_POLL_MS = const(4)
_CHORE_MS = const(500)
_SLEEP_AFTER_MS = const(120_000)


class Waiter:
    """`presses` is the queue of buttons. `chores` is called with how long the player has paused."""

    def __init__(self, handheld: "Handheld", chores: "Callable[[int], None]") -> None:
        self._handheld = handheld
        self._chores = chores
        self.poll = handheld.poll
        self.presses = handheld.dpad.presses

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
        """Return the next press. Until there is one, do the chores, and in the end sleep."""
        idle_ms = 0
        while not self.presses:
            if self._handheld.buzzer.motor_off is None:  # A write would cut the rumble short.
                self._chores(idle_ms)
            if not self.wait(_CHORE_MS):
                idle_ms += _CHORE_MS
                if idle_ms >= _SLEEP_AFTER_MS:
                    self.sleep()
                    idle_ms = 0
        return self.presses.popleft()

    def sleep(self) -> None:
        """Go dark until a button is pressed. That press does nothing else."""
        lcd = self._handheld.lcd
        lcd.sleep(True)
        while not self.wait(_CHORE_MS):
            pass
        lcd.sleep(False)
        lcd.light()
        self.ignore(0)
