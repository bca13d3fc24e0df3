"""Hands out the chip's pins, each to one part only."""

from machine import Pin

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    Output = Callable[[int], object]


class Pins:
    """A table may give a pin two roles, as the PewPew M4's does with its speaker and amplifier.

    The first part to ask has the pin. To an output that asks later, the pin is absent.
    """

    def __init__(self) -> None:
        self._taken: list[int] = []

    def is_free(self, number: int | None) -> bool:
        """Return whether there is such a pin, and no part has it yet."""
        return number is not None and number not in self._taken

    def take(self, entry: int) -> Pin:
        """Return the pin of a table's entry, not yet set up."""
        self._taken.append(entry & 0xFFFF)
        return Pin(entry & 0xFFFF)

    def output(self, number: int | None, level: int, active_low: bool = False) -> "Output":
        """Drive a pin to `level`, and return what sets it. An absent pin ignores its levels."""
        if number is None or not self.is_free(number):
            return lambda level: None
        pin = self.take(number)
        pin.init(Pin.OUT, value=level ^ active_low)
        return (lambda level: pin(not level)) if active_low else pin
