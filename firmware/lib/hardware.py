"""Builds the drivers for whichever handheld this is. docs/boards.md explains the entries."""

import sys

from micropython import const
from umachine import ADC, SPI, Pin, mem32
from uos import urandom

from buzzer import Buzzer, DacVoice
from dpad import Dpad
from lcd import Lcd
from pinmap import REMEDY, combine, display_config, pin_number, read_overrides, read_table

if sys.platform == "rp2":
    import pico

    _ADC_OPTIONS: "dict[str, Any]" = {}
else:
    from umachine import DAC

    import saves
    from nvm import Flash

    _ADC_OPTIONS: "dict[str, Any]" = {"vref": 1}  # Measure against the supply, as MakeCode does.

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from buzzer import Voice
    from savefile import SaveFile
    from saves import Journal

    Output = Callable[[int], object]

_SPEAKER_AMP = const(26)
_SCK = const(32)
_MOSI = const(34)
_CS = const(35)
_DC = const(36)
_WIDTH = const(37)
_HEIGHT = const(38)
_CFG1 = const(40)
_CFG2 = const(41)
_RESET = const(43)
_BACKLIGHT = const(44)
_VOLUME = const(59)
_LATCH = const(71)
_CLOCK = const(72)
_DATA = const(73)
_VIBRATION = const(76)
_POWER = const(77)
_THRESHOLD = const(213)
# Left, right, up, down, A, B, menu; then the second menu button and Start, which open it too.
_BUTTONS = const((47, 48, 49, 50, 4, 5, 51, 74, 69))
_MENU = const(6)

_TABLE_POINTER = const(0x3FF0)
_BOOTLOADER_END = const(0x4000)


def _output(table: dict[int, int], key: int, level: int, inverted: int = 0) -> "Output":
    """Drive a pin to `level`, and return what sets it. An absent pin ignores its levels."""
    number = pin_number(table, key)
    if number is None:
        return lambda level: None
    pin = Pin(number, Pin.OUT, value=level ^ inverted)
    return (lambda level: pin(not level)) if inverted else pin


def _spi(table: dict[int, int]) -> SPI:
    megahertz = table.get(_CFG2, 0) & 0xFF or 15
    # The samd port rounds a request up, so ask for a rate that 24 MHz divides down to.
    baudrate = 24_000_000 // ((23 + megahertz) // megahertz)
    sck, mosi = Pin(table[_SCK] & 0xFFFF), Pin(table[_MOSI] & 0xFFFF)
    for unit in range(6):  # The port accepts some higher units that this chip lacks.
        try:  # Both ports start in mode 0, high bit first.
            return SPI(unit, baudrate, sck=sck, mosi=mosi, miso=None)
        except ValueError:
            pass
    raise ValueError("no SPI on the display's pins")


def _dpad(table: dict[int, int]) -> Dpad:
    """Sort the buttons by how they are wired (pxt, libs/game/controllerbuttons.cpp)."""
    pins = []
    shifted = [[0, 0] for _ in range(8)]
    axes: dict[int, list[int]] = {}
    for index, key in enumerate(_BUTTONS):
        bit = 1 << min(index, _MENU)
        number = pin_number(table, key)
        if number is None:
            continue
        if number < 1000:
            flags = table[key] >> 16 & 0xFF or 0x20
            pull: Any = {1: Pin.PULL_DOWN, 2: Pin.PULL_UP}.get(flags >> 4)  # The stubs omit None.
            pins.append((bit, Pin(number, Pin.IN, pull), flags & 1))
        elif number < 1100 and number % 50 < 8:
            shifted[7 - number % 50][number < 1050] |= bit
        elif 1100 <= number < 1300:
            axes.setdefault(number % 100, [0, 0])[number >= 1200] |= bit
        else:
            raise ValueError(f"{number} is not a button")
    register = None
    if max(map(max, shifted)):
        latch, clock = _output(table, _LATCH, 1), _output(table, _CLOCK, 1)
        register = (latch, clock, Pin(table[_DATA] & 0xFFFF, Pin.IN, Pin.PULL_DOWN), shifted)
    sticks = [(ADC(Pin(pin), **_ADC_OPTIONS), ends) for pin, ends in axes.items()]
    return Dpad(pins, register, sticks, table.get(_THRESHOLD, 300))


class Handheld:
    """Everything that the game needs from a board."""

    def __init__(self, table: dict[int, int]) -> None:
        _output(table, _POWER, 1)
        self.volume = min(3, (abs(table.get(_VOLUME, 128)) + 99) // 100)  # 0 to 255, as 0 to 3.
        self.dpad = _dpad(table)
        self.open_store: Callable[[], Journal | SaveFile]
        voice: Voice | None
        if sys.platform == "rp2":
            self.open_store, voice = pico.SaveFile, pico.voice(table)
        else:
            self.open_store = lambda: saves.Journal(Flash(self.dpad.poll))
            # The speaker's pin has no PWM, and before 1.29 its DAC cannot play unattended.
            voice = DacVoice(DAC(0)) if hasattr(DAC, "write_timed") else None
        amplifier = _output(table, _SPEAKER_AMP, 0, table.get(_SPEAKER_AMP, 0) >> 16 & 1)
        self.buzzer = Buzzer(voice, amplifier, _output(table, _VIBRATION, 0))
        self.lcd = Lcd(
            _spi(table),
            _output(table, _CS, 1),
            _output(table, _DC, 0),
            _output(table, _RESET, 1),
            _output(table, _BACKLIGHT, 0),
            table.get(_WIDTH, 160),
            table.get(_HEIGHT, 128),
            display_config(table),
            table.get(_CFG1, 0x000603),
            self.dpad.poll,
        )

    def seed(self) -> int:
        """Return 30 bits from the chip's noise source."""
        return int.from_bytes(urandom(4), "little") >> 2


def build() -> Handheld | None:
    """Return this handheld's drivers, or print what is wrong with its wiring and return None."""
    try:
        overrides = read_overrides()
        if sys.platform == "rp2":
            factory = pico.rescue_table(overrides)
        else:
            factory = read_table(lambda at: mem32[at], mem32[_TABLE_POINTER], _BOOTLOADER_END)
        return Handheld(combine(factory, overrides))
    except ValueError as error:
        print("arcade2048:", error, REMEDY)
        return None
