"""Turns polled buttons into a queue of presses, however they are wired.

Buttons are polled because a SAMD51's pins share interrupt lines, and the pin map is not known
in advance.
"""

from collections import deque
from time import ticks_diff, ticks_ms

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from _mpy_shed.time_mp import _TicksMs
    from machine import ADC, Pin

    from hardware.pins import Output

    # Buttons are given as their bits in `Dpad.held`.
    Direct = list[tuple[int, Pin, int]]  # A button, its pin, and the level when pressed.
    Sticks = list[tuple[ADC, list[int]]]  # An axis, and the buttons at its high and low ends.
    # A 74HC165's latch, clock and data; then, from bit 7 down, what a 0 and a 1 mean is held.
    Register = tuple[Output, Output, Pin, list[list[int]]]

# The directions are numbered as in board2048.
LEFT = const(0)
RIGHT = const(1)
UP = const(2)
DOWN = const(3)
A = const(4)
B = const(5)
MENU = const(6)
DIRECTIONS = (LEFT, RIGHT, UP, DOWN)

_BOUNCE_MS = const(21)  # A worn contact may chatter for 20 ms after each edge.
_DROP_OUT_MS = const(3)  # It may also open for a moment while it is held.
_DIAGONAL_MS = const(34)  # 30 ms, counted from the poll before the first press was seen.
_BLIND_MS = const(20)  # A whole tap may hide in a gap between polls that is longer than this.


class Dpad:
    """`presses` queues each button as it goes down; `held` has a bit for each that is down.

    Where there are interrupts to spare, they may set bits in `caught` as buttons go down.
    """

    def __init__(
        self, pins: "Direct", register: "Register | None", sticks: "Sticks", threshold: int
    ) -> None:
        # The buttons' numbers are here too, so that a program needs no import for them.
        self.LEFT, self.RIGHT, self.UP, self.DOWN = DIRECTIONS
        self.A, self.B, self.MENU = A, B, MENU
        self._pins = pins
        self._register = register
        self._sticks = sticks
        self._threshold = threshold
        self.presses: deque[int] = deque((), 64)
        self.held = self.caught = 0
        self.held = self._closed = self._sample()  # One that is down at power-on is not a press.
        self._polled = ticks_ms()
        self._changes = [self._polled] * (MENU + 1)  # When each contact last opened or closed.
        self._edges: list[_TicksMs | None] = [None] * (MENU + 1)  # The last accepted edges.
        self._last_direction: _TicksMs | None = None  # When the last direction was pressed.

    def poll(self) -> None:
        """Read the buttons. Call this at least every 10 ms. Allocates nothing."""
        now = ticks_ms()
        closed = self._sample()
        if caught := self.caught:
            self.caught = 0
            if ticks_diff(now, self._polled) > _BLIND_MS:  # Put back the taps that came and went.
                self._debounce(self._closed | caught & ~closed, self._polled)
        if closed != self._closed or closed != self.held:
            self._debounce(closed, now)
        self._polled = now

    def is_held(self, button: int) -> bool:
        """Read the buttons, and return whether this one is down."""
        self.poll()
        return bool(self.held & 1 << button)

    def _debounce(self, closed: int, now: "_TicksMs") -> None:
        """Update `held` and `presses` from the contacts that are `closed`.

        A contact that closes is accepted at once, and one that opens once it has stayed open.
        After an accepted edge, changes are ignored for as long as the contact may bounce.
        """
        changed, self._closed = closed ^ self._closed, closed
        unsettled = changed | closed ^ self.held
        button = 0
        has_direction = False
        while unsettled >> button:
            bit = 1 << button
            if changed & bit:
                self._changes[button] = now
            if (closed ^ self.held) & bit and not _within(now, self._edges[button], _BOUNCE_MS):
                since = self._changes[button]
                if closed & bit or not _within(now, since, _DROP_OUT_MS):
                    self._edges[button] = since
                    self.held ^= bit
                if closed & bit and button not in DIRECTIONS:
                    self.presses.append(button)
                elif closed & bit and not (
                    has_direction or _within(now, self._last_direction, _DIAGONAL_MS)
                ):
                    # Date the press from the poll before it was seen. If this poll was late,
                    # the next real move would otherwise seem close enough to be a diagonal.
                    self._last_direction = self._polled if changed & bit else since
                    self.presses.append(button)
                    has_direction = True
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
        """As in MakeCode, a stick lets go at three quarters of the tilt at which it presses."""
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
