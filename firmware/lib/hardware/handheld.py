"""One handheld's drivers, together."""

from os import urandom

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from hardware.buzzer import Buzzer
    from hardware.dpad import Dpad
    from hardware.flash import Flash
    from hardware.lcd import Lcd
    from hardware.supply import Supply


class Handheld:
    """Everything that the game needs from a board, as `wiring` fits it."""

    lcd: "Lcd"
    dpad: "Dpad"
    buzzer: "Buzzer"
    volume: int  # The board's choice for a first start, from 0 to 3.
    flash: "Flash | None" = None  # Only on a SAMD51.
    supply: "Supply | None" = None  # Likewise.

    def seed(self) -> int:
        """Return 30 bits from the chip's noise source."""
        return int.from_bytes(urandom(4), "little") >> 2

    def poll(self) -> None:
        """Look after the buttons, the tune and the motor."""
        self.dpad.poll()
        self.buzzer.tick()

    def still(self) -> None:
        """Prepare for a flash write, during which the motor must not drag the supply down."""
        self.dpad.poll()
        self.buzzer.rumble(0)
