"""MicroPython's `asyncio` for CPython: the real one, on a loop that keeps the simulator's time."""

import asyncio
import contextlib
import selectors
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any

_TURN_US = 300  # About what a board takes to switch to a task.


class _Selector(selectors.DefaultSelector):
    """Where the loop would wait, the handheld does."""

    def __init__(self, clock: Any) -> None:
        super().__init__()
        self._clock = clock

    def select(self, timeout: float | None = None) -> list[Any]:
        if timeout == 0:
            self._clock.advance(_TURN_US)
        else:
            self._clock.sleep_ms(round(1000 * (timeout or 0)))
        return []


class _Loop(asyncio.SelectorEventLoop):
    """It counts whole milliseconds, as a board's does."""

    def __init__(self, clock: Any, report: Callable[[BaseException], None]) -> None:
        super().__init__(_Selector(clock))
        self._clock, self._report = clock, report
        # A timer that is due within this runs now. CPython would use the laptop's own tick.
        self._clock_resolution = 0.0005

    def time(self) -> float:
        return float(self._clock.now_us // 1000 / 1000)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        """Tasks that the power switch leaves unfinished are no fault."""
        if isinstance(error := context.get("exception"), Exception):
            self._report(error)

    def close(self) -> None:
        """On a board this does nothing, and the loop can be run again."""


class _Sleep:
    """On a board this is no coroutine. It can be awaited, but not run or made into a task."""

    def __init__(self, duration_ms: int) -> None:
        self._duration_ms = duration_ms

    def __await__(self) -> Generator[Any, None, None]:
        return asyncio.sleep(self._duration_ms / 1000).__await__()


def additions(clock: Any, report: Callable[[BaseException], None]) -> dict[str, Any]:
    """Return the names in which the board's module differs from CPython's."""
    loops: list[_Loop] = []

    def new_event_loop() -> _Loop:
        loops.append(_Loop(clock, report))
        return loops[-1]

    def get_event_loop(*old_queue_lengths: int) -> _Loop:
        return loops[-1] if loops else new_event_loop()

    def run(coroutine: Coroutine[Any, Any, Any]) -> Any:
        """If the power goes before it has begun, CPython would warn of it unless it is closed."""
        task = get_event_loop().create_task(coroutine)
        with contextlib.closing(coroutine):
            return get_event_loop().run_until_complete(task)

    async def gather(*awaited: Awaitable[Any], return_exceptions: bool = False) -> Any:
        """CPython's looks for a loop as it is called, which may be before `run`."""
        return await asyncio.gather(*awaited, return_exceptions=return_exceptions)

    return {
        "run": run,
        "gather": gather,
        "get_event_loop": get_event_loop,
        "new_event_loop": new_event_loop,
        "create_task": lambda coroutine: get_event_loop().create_task(coroutine),
        "sleep": lambda duration_s: _Sleep(int(duration_s * 1000)),
        "sleep_ms": _Sleep,
        "wait_for_ms": lambda awaited, timeout_ms: asyncio.wait_for(awaited, timeout_ms / 1000),
    }
