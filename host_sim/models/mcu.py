"""Pins, SPI and analog inputs, by the rules of MicroPython's samd and rp2 ports."""

from host_sim.models import NotSimulated, require
from host_sim.models.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The SAMD51J19A's pins; PB is 32 and up. The port itself would accept more.
SAMD_PINS = [n for n in range(64) if n not in (26, 28, 29, 50, 51, 52, 53, 56, 57, 58, 59, 60, 61)]
PINS = {"samd": SAMD_PINS, "rp2": list(range(30))}
ANALOG_PINS = {"samd": list(range(2, 12)) + list(range(32, 42)), "rp2": [26, 27, 28, 29]}

# For each SERCOM, the pins that can be SCK and MOSI (ports/samd/mcu/samd51/pin-af-table.csv).
_SERCOMS = (
    ((5, 9), (4, 7, 8, 11)),
    ((1, 17), (0, 16, 19, 31, 55)),
    ((8, 13), (9, 11, 12, 15)),
    ((16, 23), (17, 19, 21, 22)),
    ((12, 41, 45), (13, 15, 40, 43, 44, 47)),
    ((22, 35, 49, 62), (21, 23, 33, 34, 48, 55, 63)),
)
_IN, _OUT, _PULL_UP, _PULL_DOWN = 0, 1, 1, 2
_FALLING, _RISING = 4, 8


def spi_unit(chip: str, sck: int, mosi: int) -> int | None:
    """Return the SPI unit that can drive these pins, if any can."""
    if chip == "rp2":
        unit = sck >> 3 & 1
        return unit if sck & 3 == 2 and mosi & 3 == 3 and mosi >> 3 & 1 == unit else None
    for unit, (clocks, outputs) in enumerate(_SERCOMS):
        if sck in clocks and mosi in outputs:
            return unit
    return None


class Mcu:
    """The chip's pins. Parts attach through `watchers`, `sources`, `voltages` and `on_spi`."""

    def __init__(self, chip: str, clock: Clock) -> None:
        self.chip = chip
        self.clock = clock
        self.outputs: dict[int, int] = {}
        self.pulls: dict[int, int | None] = {}  # For each input, the level that it is pulled to.
        self.muxed: dict[int, str] = {}  # Pins that a peripheral has.
        self.watchers: dict[int, Callable[[int], None]] = {}
        self.sources: dict[int, Callable[[], int | None]] = {}  # None leaves a pin to its pull.
        self.voltages: dict[int, Callable[[], float]] = {}  # As fractions of the supply.
        self.on_spi: Callable[[int, int, bytes], None] = lambda sck, mosi, data: None
        self.spi_hz = 0
        self.collects = True  # Whether the garbage collector is enabled.
        self.cpu_hz = 120_000_000 if chip == "samd" else 125_000_000
        self.interrupts: dict[int, Callable[[], None]] = {}  # Each looks for its pin's edge.

    def freq(self, hertz: int | None = None) -> int | None:
        """`machine.freq`. Code takes the same time here at any speed."""
        self.clock.advance(0)  # The launcher catches `PowerOff` too, and then calls this.
        if hertz is None:
            return self.cpu_hz
        self.cpu_hz = hertz
        return None

    def soft_reset(self) -> None:
        """The peripherals stop. The pins' levels and the CPU's speed stay."""
        self.muxed.clear()
        self.interrupts.clear()
        if self.chip == "samd":  # The rp2 port sets its collector up only once (main.c).
            self.collects = True

    def drive(self, number: int, level: int) -> None:
        require(number not in self.sources, f"pin {number} is driven against a button")
        if self.outputs.get(number) != level:
            self.outputs[number] = level
            if number in self.watchers:
                self.watchers[number](level)


class PinClass:
    """`machine.Pin`, for one chip."""

    IN, OUT, PULL_UP, PULL_DOWN = _IN, _OUT, _PULL_UP, _PULL_DOWN
    IRQ_FALLING, IRQ_RISING = _FALLING, _RISING

    def __init__(self, mcu: Mcu) -> None:
        self._mcu = mcu

    def __call__(
        self, number: int, mode: int | None = None, pull: int | None = None, *, value: int = 0
    ) -> "Pin":
        if isinstance(number, str):
            raise NotSimulated("pins by name")
        if number not in PINS[self._mcu.chip]:
            raise ValueError("invalid pin")
        pin = Pin(self._mcu, number)
        if mode is not None:
            pin.init(mode, pull, value=value)
        return pin


class Pin:
    def __init__(self, mcu: Mcu, number: int) -> None:
        self._mcu = mcu
        self.number = number

    def init(self, mode: int, pull: int | None = None, *, value: int = 0) -> None:
        mcu, number = self._mcu, self.number
        mcu.muxed.pop(number, None)
        if mode == _OUT:
            if pull is not None:
                raise ValueError("OUT incompatible with pull")
            mcu.pulls.pop(number, None)
            mcu.drive(number, int(bool(value)))
        elif mode == _IN:
            mcu.outputs.pop(number, None)
            mcu.pulls[number] = None if pull is None else int(pull == _PULL_UP)

    def value(self, level: int | None = None) -> int | None:
        return self(level)

    def on(self) -> None:
        self(1)

    def off(self) -> None:
        self(0)

    def __getattr__(self, name: str) -> object:
        if name in ("disable", "drive", "high", "low", "toggle"):
            raise NotSimulated(f"Pin.{name}")
        raise AttributeError(name)

    def irq(self, handler: "Callable[[Pin], None]", trigger: int, hard: bool) -> None:
        require(self._mcu.chip == "rp2", "a SAMD51's pins share their interrupt lines")
        require(hard, "a soft interrupt can swallow Ctrl-C")
        levels = [self()]

        def sense() -> None:
            levels.append(self())
            if levels.pop(0) != levels[0] and trigger & (_RISING if levels[0] else _FALLING):
                handler(self)

        self._mcu.interrupts[self.number] = sense

    def __call__(self, level: int | None = None) -> int | None:
        mcu, number = self._mcu, self.number
        if level is not None:
            require(number in mcu.outputs, "a pin that is not an output was written")
            mcu.drive(number, 1 if level else 0)
            return None
        require(number in mcu.pulls, "a pin that is not an input was read")
        level = mcu.sources[number]() if number in mcu.sources else None
        level = mcu.pulls[number] if level is None else level
        require(level is not None, "a floating pin was read")
        return level


class Spi:
    def __init__(
        self,
        mcu: Mcu,
        unit: int,
        baudrate: int,
        *,
        sck: Pin,
        mosi: Pin,
        miso: None,
    ) -> None:
        require(0 <= unit <= 5, f"the chip has no SERCOM{unit}")
        require(miso is None, "a MISO pin would be taken over")
        if spi_unit(mcu.chip, sck.number, mosi.number) != unit:
            raise ValueError("invalid pin for sck or mosi")
        self._mcu, self._sck, self._mosi = mcu, sck.number, mosi.number
        mcu.muxed[sck.number] = mcu.muxed[mosi.number] = "spi"
        if mcu.chip == "samd":  # This port rounds the rate up, and idles a clock for each byte.
            mcu.spi_hz, self._clocks = 24_000_000 // max(1, 24_000_000 // baudrate), 9
        else:
            mcu.spi_hz, self._clocks = 24_000_000 // -(-24_000_000 // baudrate), 8

    def write(self, buffer: bytes) -> None:
        mcu = self._mcu
        require(self._sck in mcu.muxed and self._mosi in mcu.muxed, "SPI has lost its pins")
        mcu.on_spi(self._sck, self._mosi, bytes(buffer))
        mcu.clock.advance(len(buffer) * self._clocks * 1_000_000 // mcu.spi_hz)


class Adc:
    def __init__(self, mcu: Mcu, pin: Pin, **options: int) -> None:
        if pin.number not in ANALOG_PINS[mcu.chip] or mcu.muxed.get(pin.number) == "adc":
            raise ValueError("ADC pin used")
        wanted = {"vref": 1} if mcu.chip == "samd" else {}
        require(options == wanted, "a stick is read against the supply, and rp2 takes no vref")
        mcu.muxed[pin.number] = "adc"
        self._voltage = mcu.voltages.get(pin.number, lambda: 0.5)

    def read_u16(self) -> int:
        return int(self._voltage() * 4095) << 4
