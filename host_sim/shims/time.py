"""MicroPython's `time` for a program, on the handheld's clock and with the port's calendar."""

import operator
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

# The year that each port counts from, and the one in which it starts (its mpconfigport.h, main.c).
_YEARS = {"samd": (2000, 2000), "rp2": (1970, 2021)}
_SECOND = timedelta(seconds=1)


def functions(clock: Any, chip: str) -> dict[str, Any]:
    """Return the module's functions by name. Only `sleep` takes a float."""
    epoch, start = (datetime(year, 1, 1) for year in _YEARS[chip])

    def time_ns() -> int:
        return int((start - epoch) // _SECOND * 10**9 + clock.now_us * 1000)

    def time() -> int:
        return time_ns() // 10**9

    def localtime(seconds: int | None = None) -> tuple[int, ...]:
        moment = epoch + _SECOND * operator.index(time() if seconds is None else seconds)
        return moment.timetuple()[:8]

    def mktime(fields: Sequence[int]) -> int:
        if len(fields) not in (8, 9):
            raise TypeError("mktime needs a tuple of length 8 or 9")
        year, month, day, hour, minute, second = fields[:6]
        first = datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
        return (first - epoch) // _SECOND + ((day * 24 - 24 + hour) * 60 + minute) * 60 + second

    return {
        "time": time,
        "time_ns": time_ns,
        "localtime": localtime,
        "gmtime": localtime,
        "mktime": mktime,
        "sleep_ms": lambda duration_ms: clock.sleep_ms(operator.index(duration_ms)),
        "sleep_us": lambda duration_us: clock.sleep_us(operator.index(duration_us)),
    }
