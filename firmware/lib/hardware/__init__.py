"""The drivers, and `build`, which wires them up for whichever handheld this is."""

from os import urandom

from micropython import heap_lock, heap_unlock


class Handheld:
    """Everything that the game needs from a board. An RP2040 has no `flash` or `supply`."""

    def __init__(self, table: dict[int, int]) -> None:
        """Build the drivers that a pin table describes."""
        from hardware.wiring import first_volume, wire

        self.lcd, self.dpad, self.buzzer, self.flash, self.supply = wire(table, self.still)
        self.volume = first_volume(table)

    def seed(self) -> int:
        """Return 30 bits from the chip's noise source."""
        return int.from_bytes(urandom(4), "little") >> 2

    def poll(self) -> None:
        """Look after the buttons, the tune and the motor."""
        heap_lock()  # Calls then use the stack, and do not first search the heap for room.
        try:
            self.dpad.poll()
            self.buzzer.tick()
        finally:
            heap_unlock()

    def still(self) -> None:
        """Prepare for a flash write, during which the motor must not drag the supply down."""
        self.dpad.poll()
        self.buzzer.rumble(0)


def build() -> Handheld | None:
    """Return this handheld's drivers, or print what is wrong with its wiring and return None."""
    from hardware.pinmap import REMEDY
    from hardware.wiring import find_table

    try:
        return Handheld(find_table())
    except ValueError as error:
        print("arcade2048:", error, REMEDY)
        return None
