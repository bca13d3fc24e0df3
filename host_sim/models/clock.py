"""Virtual time. It passes in sleeps, on the SPI wire and in flash; Python itself takes none."""

from host_sim.models import PowerOff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PERIOD = 1 << 30  # Ticks wrap here on both ports.


class Clock:
    """Hands control to `wake` whenever the wait that it last returned, in milliseconds, is over."""

    def __init__(self, start_ms: int = 0) -> None:
        self.now_us = start_ms * 1000
        self.powered = False
        self.interrupted = False
        self.resetting = False  # Set this to unwind the firmware as a power cut would.
        self._wake: Callable[[], float | None] = lambda: None
        self._due_us = 0
        self._ticks_from_us = 0

    def start(self, wake: "Callable[[], float | None]") -> None:
        """Switch on. `wake` returns None to switch off."""
        self._wake = wake
        if not self.resetting:  # Across a reset, the wait that was under way goes on.
            self._due_us = self.now_us
        self.powered, self.resetting = True, False

    def restart_ticks(self) -> None:
        self._ticks_from_us = self.now_us - self.now_us % 1000

    def cut(self) -> None:
        """Lose power now."""
        self.powered = False
        raise PowerOff

    def advance(self, duration_us: int) -> None:
        """Let time pass. Without power it raises, so a `finally` block can change nothing."""
        if not self.powered or self.resetting:
            self.cut()
        end_us = self.now_us + duration_us
        while self._due_us <= end_us:
            self.now_us = self._due_us
            wait_ms = self._wake()
            if wait_ms is None:
                self.resetting = False
            else:
                self._due_us += int(wait_ms * 1000)
            if wait_ms is None or self.resetting:
                self.cut()
        self.now_us = end_us
        if self.interrupted:
            self.interrupted = False
            raise KeyboardInterrupt

    def sleep_ms(self, duration_ms: int) -> None:
        """Sleep until the given number of 1 ms ticks have come, and at least one."""
        self.advance(max(1, duration_ms) * 1000 - self.now_us % 1000)

    def sleep(self, duration_s: float) -> None:
        self.sleep_ms(int(duration_s * 1000))

    def sleep_us(self, duration_us: int) -> None:
        self.advance(max(1, duration_us))

    def ticks_ms(self) -> int:
        return (self.now_us - self._ticks_from_us) // 1000 % _PERIOD

    def ticks_us(self) -> int:
        return (self.now_us - self._ticks_from_us) % _PERIOD


def ticks_add(ticks: int, delta: int) -> int:
    if abs(delta) >= _PERIOD // 2:
        raise OverflowError("ticks interval overflow")
    return (ticks + delta) & (_PERIOD - 1)  # As on a board, a float is a TypeError.


def ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2
