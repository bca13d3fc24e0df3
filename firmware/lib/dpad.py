"""Turns polled buttons into a queue of presses, however they are wired.

Buttons are polled because pins share interrupt lines, and the pin map is not known in advance.
"""

from micropython import const
from ucollections import deque
from utime import ticks_diff, ticks_ms

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from _mpy_shed.time_mp import _TicksMs
    from machine import ADC, Pin

    from hardware import Output

    # Buttons are given as their bits in `Dpad.held`.
    Pins = list[tuple[int, Pin, int]]  # A button, its pin, and the level when pressed.
    Sticks = list[tuple[ADC, list[int]]]  # An axis, and the buttons at its high and low ends.
    # A 74HC165's latch, clock and data; then, from bit 7 down, what a 0 and a 1 mean is held.
    Register = tuple[Output, Output, Pin, list[list[int]]]

# The directions come first, as 0 to 3: left, right, up, down.
A = const(4)
B = const(5)
MENU = const(6)

_BOUNCE_MS = const(10)
_DIAGONAL_MS = const(34)  # 30 ms, counted from the poll before the first press was seen.


class Dpad:
    """`presses` queues each button as it goes down; `held` has a bit for each that is down."""

    def __init__(
        self, pins: "Pins", register: "Register | None", sticks: "Sticks", threshold: int
    ) -> None:
        self._pins = pins
        self._register = register
        self._sticks = sticks
        self._threshold = threshold
        self.presses: deque[int] = deque((), 64)
        self.held = 0
        self.held = self._sample()  # A button that is down at power-on is not a press.
        self._polled = ticks_ms()
        self._edges: list[_TicksMs | None] = [None] * (MENU + 1)
        # The earliest that the last direction can have gone down.
        self._direction: _TicksMs | None = None

    def poll(self) -> None:
        """Read the buttons. Call this at least every 10 ms. Allocates nothing."""
        now = ticks_ms()
        if changed := self._sample() ^ self.held:
            self._note(changed, now)
        self._polled = now

    def _note(self, changed: int, now: "_TicksMs") -> None:
        button = 0
        turned = False
        while changed:
            if changed & 1 and not _within(now, self._edges[button], _BOUNCE_MS):
                self._edges[button] = now
                self.held ^= 1 << button
                if not self.held >> button & 1:
                    pass  # A release.
                elif button >= A:
                    self.presses.append(button)
                elif not (turned or _within(now, self._direction, _DIAGONAL_MS)):
                    # Erring early means that a late poll cannot pass a move off as a diagonal.
                    self._direction = self._polled
                    self.presses.append(button)
                    turned = True
            changed >>= 1
            button += 1

    def _sample(self) -> int:
        down = 0
        for bit, pin, level in self._pins:
            if pin() == level:
                down |= bit
        if self._register:
            down |= _shift_in(self._register)
        if self._sticks:
            down |= self._tilts()
        return down

    def _tilts(self) -> int:
        down = 0
        for axis, (high, low) in self._sticks:
            tilt = (axis.read_u16() >> 6) - 512
            bits = high if tilt > 0 else low
            if 4 * abs(tilt) > self._threshold * (3 if self.held & bits else 4):
                down |= bits
        return down


def _shift_in(register: "Register") -> int:
    latch, clock, data, shifted = register
    down = 0
    latch(0)
    latch(1)
    for buttons in shifted:  # The first bit is there before any clock.
        down |= buttons[data()]
        clock(0)
        clock(1)
    return down


def _within(now: "_TicksMs", then: "_TicksMs | None", span_ms: int) -> bool:
    return then is not None and 0 <= ticks_diff(now, then) < span_ms
