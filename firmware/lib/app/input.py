"""Waits for button presses, and puts the screen to sleep when none come.

When the screen changes under a player who is tapping, a guard keeps their next presses from acting
on it. A guard may ignore a press. It never does the opposite of the press, and it ends once the
player has shown that they have seen the screen: by a pause, or by a press that it lets through.
"""

from time import sleep_ms, ticks_diff, ticks_ms

from hardware.dpad import DIRECTIONS, MENU, A, B

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from hardware import Handheld

    # Takes a press and the one just before it in a burst, and returns whether to ignore it.
    Guard = Callable[[int, int], bool]

UNSEEN_MS = const(600)  # A player takes about this long to notice that the screen has changed.

_POLL_MS = const(3)
_REPEAT_STEP_MS = const(20)
_IDLE_STEP_MS = const(500)
_SLEEP_AFTER_MS = const(120_000)
_PAUSE_MS = const(700)  # Presses closer together than this are one burst of tapping.


def is_still_playing(button: int, before: int) -> bool:
    """Guard a card: ignore directions, and an A or a B that comes straight after a direction."""
    return button != MENU and (button in DIRECTIONS or before in DIRECTIONS)


def is_one_too_many(button: int, before: int) -> bool:
    """Guard the board: ignore a repeat of the A or B that led there, which would hint or undo."""
    return button == before and button in (A, B)


class Input:
    """`presses` is the queue of buttons that have been pressed and not yet handled.

    Outside animations, `on_idle` is called twice a second with the milliseconds since a press.
    """

    def __init__(self, handheld: "Handheld", on_idle: "Callable[[int], None]") -> None:
        self.handheld = handheld
        self._on_idle = on_idle
        self.poll = handheld.poll
        self.presses = handheld.dpad.presses
        self._last: int | None = None  # The last press, and when it came.
        self._last_ms = ticks_ms()
        self._guard: Guard | None = None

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

    def _take_press(self) -> int | None:
        """Return the first press that is waiting, or None if the guard ignores it."""
        button, before, now = self.presses.popleft(), self._last, ticks_ms()
        is_burst = 0 <= ticks_diff(now, self._last_ms) < _PAUSE_MS
        self._last, self._last_ms = button, now
        if is_burst and before is not None and self._guard and self._guard(button, before):
            return None
        self._guard = None
        return button

    def guard(self, guard: "Guard") -> None:
        """Put a guard in force, in place of any other."""
        self._guard = guard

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
                if (button := self._take_press()) is not None:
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
        self.guard(is_one_too_many)
