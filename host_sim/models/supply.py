"""The SAMD51's supply and its brown-out detector, BOD33 (asf4, supc.h and rstc.h)."""

from host_sim.models import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

POWER_ON, BROWN_OUT = 0x01, 0x04  # Causes of a reset.
_STATUS, _BOD33 = 0x4000180C, 0x40001810
_READY, _DETECTED, _SYNCHRONISED = 1, 2, 4
_ENABLE, _ACTION, _RESET = 0x02, 0x0C, 0x04
_FACTORY = 0x001C0204  # Disabled, at 1.67 V.


class Supply:
    """`at_boot` is what the bootloader leaves in BOD33. A `stuck` detector never answers."""

    addresses = (_STATUS, _BOD33)

    def __init__(self) -> None:
        self.volts = 3.3
        self.at_boot = self.detector = _FACTORY
        self.stuck = False
        self.cause = POWER_ON
        self._pending = False  # A write takes one read of STATUS to cross to the detector.
        self._brown_out: Callable[[], None] = lambda: None

    def power_on(self, cause: int, brown_out: "Callable[[], None]") -> None:
        self.detector, self.cause, self._brown_out = self.at_boot, cause, brown_out
        self._pending = False

    def set_volts(self, volts: float) -> None:
        self.volts = volts
        if self._is_low() and self.detector & _ACTION == _RESET:
            self._brown_out()

    def resets_at(self) -> float | None:
        """Return the voltage below which the chip would reset, if the detector is armed."""
        return self._level() if self.detector & (_ENABLE | _ACTION) == _ENABLE | _RESET else None

    def _level(self) -> float:
        return (1500 + 6 * (self.detector >> 16 & 0xFF)) / 1000

    def _is_low(self) -> bool:
        return bool(self.detector & _ENABLE) and self.volts < self._level()

    def load(self, address: int) -> int:
        if address == _BOD33:
            return self.detector
        if self._pending or self.stuck:
            self._pending = False
            return 0
        ready = _READY if self.detector & _ENABLE else 0
        return _SYNCHRONISED | ready | (_DETECTED if self._is_low() else 0)

    def store(self, address: int, value: int) -> None:
        require(address == _BOD33, "SUPC's status is read-only")
        require(not self._pending, "BOD33 was written before its last write was synchronised")
        if (value ^ self.detector) & ~_ENABLE:
            require(not self.detector & _ENABLE, "BOD33 was changed while it was enabled")
        self._pending = True
        self.detector = value
        self.set_volts(self.volts)
