"""Buttons, wired as a CF2 table says: to a pin, to a 74HC165, or to an analog stick."""

from host_sim.models.mcu import Mcu

KEYS = {"left": 47, "right": 48, "up": 49, "down": 50, "a": 4, "b": 5, "menu": 51}
_OTHER_KEYS = {"start": 69, "menu2": 74}
_LATCH, _CLOCK, _DATA = 71, 72, 73


def pin_of(wiring: dict[int, int], key: int) -> int | None:
    """Return an entry's low 16 bits, or None where the entry means no pin."""
    value = wiring.get(key, 0xFF)
    return value & 0xFFFF if 0 <= value < 1 << 31 and value & 0xFFFF != 0xFF else None


class Buttons:
    """Wires up the names in `held`. `tilt` is how far a held direction pushes a stick, up to 1."""

    def __init__(self, mcu: Mcu, wiring: dict[int, int], held: set[str]) -> None:
        self.tilt = 1.0
        self._mcu = mcu
        self._held = held
        self._shifted: list[tuple[str, int, bool]] = []
        self._axes: dict[int, list[tuple[str, int]]] = {}
        self._bits = 0
        for name, key in list(KEYS.items()) + list(_OTHER_KEYS.items()):
            number = pin_of(wiring, key)
            if number is None:
                continue
            if number < 1000:
                self._wire_pin(name, number, wiring[key] >> 16 & 0xFF)
            elif number < 1100:
                self._shifted.append((name, number % 50, number < 1050))
            else:
                self._wire_stick(name, number % 100, 1 if number < 1200 else -1)
        if self._shifted:
            self._latch = wiring[_LATCH]
            mcu.watchers[self._latch] = self._load
            mcu.watchers[wiring[_CLOCK]] = self._shift
            mcu.sources[wiring[_DATA]] = lambda: self._bits >> 7 & 1

    def _wire_pin(self, name: str, number: int, flags: int) -> None:
        active = flags & 1
        resting = 1 - active if flags >> 4 == 3 else None  # "No pull" means a resistor outside.
        self._mcu.sources[number] = lambda: active if name in self._held else resting

    def _wire_stick(self, name: str, number: int, sign: int) -> None:
        ends = self._axes.setdefault(number, [])
        ends.append((name, sign))
        self._mcu.voltages[number] = lambda: (
            0.5 + self.tilt * sum(way for end, way in ends if end in self._held) / 2
        )

    def _load(self, level: int) -> None:
        self._bits = 0
        for name, bit, high in self._shifted:
            self._bits |= ((name in self._held) == high) << bit

    def _shift(self, level: int) -> None:
        if level and self._mcu.outputs.get(self._latch):
            self._bits = self._bits << 1 & 0xFF
