"""MicroPython's `asyncio` for CPython: the real one, on a loop that keeps the simulator's time."""

import asyncio
import selectors
from collections.abc import Callable, Coroutine
from typing import Any


class _Selector(selectors.DefaultSelector):
    """Where the loop would wait, the handheld does."""

    def __init__(self, advance: Callable[[int], None]) -> None:
        super().__init__()
        self._advance = advance

    def select(self, timeout: float | None = None) -> list[Any]:
        self._advance(1000 if timeout is None else int(timeout * 1e6) + 1)
        return []


def additions(now_us: Callable[[], int], advance: Callable[[int], None]) -> dict[str, Any]:
    """Return the names in which the board's module differs from CPython's."""

    class Loop(asyncio.SelectorEventLoop):
        def time(self) -> float:
            return now_us() / 1e6

    loops: list[Loop] = []

    def get_event_loop() -> Loop:
        if not loops:
            loops.append(Loop(_Selector(advance)))
            # Tasks that the power switch leaves unfinished are no fault.
            loops[0].set_exception_handler(
                lambda loop, context: (
                    loop.default_exception_handler(context)
                    if isinstance(context.get("exception"), Exception)
                    else None
                )
            )
        return loops[0]

    def run(coroutine: Coroutine[Any, Any, Any]) -> Any:
        return get_event_loop().run_until_complete(coroutine)

    return {
        "run": run,
        "get_event_loop": get_event_loop,
        "new_event_loop": get_event_loop,
        "create_task": lambda coroutine: get_event_loop().create_task(coroutine),
        "sleep_ms": lambda duration_ms: asyncio.sleep(duration_ms / 1000),
        "wait_for_ms": lambda awaited, timeout_ms: asyncio.wait_for(awaited, timeout_ms / 1000),
    }
