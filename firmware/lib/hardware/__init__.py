"""The drivers, and `build`, which wires them up for whichever handheld this is."""

from os import urandom

from micropython import heap_lock, heap_unlock

from hardware.pinmap import REMEDY
from hardware.wiring import find_table, first_volume, wire


class Handheld:
    """Everything that the game needs from a board. On an RP2040, `flash` is None."""

    def __init__(self, table: dict[int, int], keep_picture: bool = False) -> None:
        """Build the drivers that a pin table describes."""
        drivers = wire(table, self.before_flash_write, keep_picture)
        self.lcd, self.dpad, self.buzzer, self.flash, self.battery_is_low = drivers
        self.volume = first_volume(table)

    def seed(self) -> int:
        """Return 30 bits from the chip's noise source."""
        return int.from_bytes(urandom(4), "little") >> 2

    def poll(self) -> None:
        """Read the buttons, and keep the tune and the motor going."""
        heap_lock()  # Calls then use the stack, and do not first search the heap for room.
        try:
            self.dpad.poll()
            self.buzzer.tick()
        finally:
            heap_unlock()

    def before_flash_write(self) -> None:
        """Read the buttons once more, and stop the motor, which would pull the supply down."""
        self.dpad.poll()
        self.buzzer.rumble(0)


latest: Handheld | None = None  # The drivers that were built last.


def close() -> None:
    """Switch off the sound and the motor of the drivers that were built last."""
    if latest:
        latest.buzzer.close()


def open_drivers(keep_picture: bool = False) -> Handheld:
    """Return this handheld's drivers. Raises ValueError if its wiring is unknown or impossible.

    They take the place of any that were built before. With `keep_picture`, a panel that is lit
    stays as it is until it is drawn on.
    """
    global latest
    close()  # The port loses a DMA channel if an open DAC is opened again.
    latest = Handheld(find_table(), keep_picture)
    return latest


def build(keep_picture: bool = False) -> Handheld | None:
    """Return the drivers as `open_drivers` does, or else print what is wrong and return None."""
    try:
        return open_drivers(keep_picture)
    except ValueError as error:
        print("arcade2048:", error, REMEDY)
        return None
