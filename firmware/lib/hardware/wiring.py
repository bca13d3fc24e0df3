"""Builds the drivers from a pin table. docs/boards.md explains its entries."""

import sys

from machine import SPI, mem32

from hardware.buttons import wire_buttons
from hardware.buzzer import Buzzer
from hardware.lcd import Lcd
from hardware.pinmap import combine, display_config, entry, pin_number, read_overrides, read_table
from hardware.pins import Pins

if sys.platform == "rp2":
    from hardware import rp2
else:
    from hardware.dac import dac_voice

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from hardware.buzzer import Voice
    from hardware.dpad import Dpad
    from hardware.flash import Flash
    from hardware.pins import Output

    Drivers = tuple[Lcd, Dpad, Buzzer, Flash | None, bool]

_ACTIVE_LOW = const(0x10000)  # A flag in the amplifier's entry.
_DAC_PIN = const(2)  # PA02. MakeCode plays there on any SAMD51, whatever the table says.
_TABLE_POINTER = const(0x3FF0)
_BOOTLOADER_END = const(0x4000)


def _spi(table: dict[int, int], pins: Pins) -> SPI:
    megahertz = entry(table, "DISPLAY_CFG2") & 0xFF or 15
    # The samd port rounds a request up, so ask for a rate that 24 MHz divides down to.
    baudrate = 24_000_000 // ((23 + megahertz) // megahertz)
    sck, mosi = (
        pins.take(entry(table, "PIN_DISPLAY_SCK")),
        pins.take(entry(table, "PIN_DISPLAY_MOSI")),
    )
    for unit in range(6):  # The port accepts some higher units that this chip lacks.
        try:  # Both ports start in mode 0, high bit first.
            return SPI(unit, baudrate, sck=sck, mosi=mosi, miso=None)
        except ValueError:
            pass
    raise ValueError("no SPI on the display's pins")


def wire(
    table: dict[int, int], before_writing: "Callable[[], None]", keep_picture: bool
) -> "Drivers":
    """Return the drivers, and whether the battery is low. The flash calls `before_writing`."""
    pins = Pins()

    def output(name: str, level: int, active_low: bool = False) -> "Output":
        return pins.output(pin_number(table, name), level, active_low)

    # Parts take their pins in order of need, in case the table gives a pin to two of them.
    output("PIN_PWREN", 1)  # It may feed the buttons, which are read at once.
    dpad = wire_buttons(table, pins)
    spi, select, command = (
        _spi(table, pins),
        output("PIN_DISPLAY_CS", 1),
        output("PIN_DISPLAY_DC", 0),
    )
    voice: Voice | None = None
    if sys.platform == "rp2":
        if pin_number(table, "PIN_JACK_SND") is not None:
            voice = rp2.PwmVoice(pins.take(entry(table, "PIN_JACK_SND")))
    else:
        voice = dac_voice(pins.take(_DAC_PIN))
    reset, backlight = output("PIN_DISPLAY_RST", 1), output("PIN_DISPLAY_BL", keep_picture)
    amplifier = None
    if pins.is_free(pin_number(table, "PIN_SPEAKER_AMP")):
        active_low = bool(entry(table, "PIN_SPEAKER_AMP") & _ACTIVE_LOW)
        amplifier = output("PIN_SPEAKER_AMP", 0, active_low)
    motor = output("PIN_VIBRATION", 0)
    lcd = Lcd(
        spi,
        select,
        command,
        reset,
        backlight,
        entry(table, "DISPLAY_WIDTH"),
        entry(table, "DISPLAY_HEIGHT"),
        display_config(table),
        entry(table, "DISPLAY_CFG1"),
        dpad.poll,
    )
    if not keep_picture:
        lcd.advance()
    flash, is_low = None, False
    if sys.platform != "rp2":
        from hardware.flash import Flash  # These two load while the panel is in its reset.
        from hardware.supply import arm_detector

        flash, is_low = Flash(dpad.poll, before_writing), arm_detector()
    if is_low:  # The motor would drag the supply down, so it counts as absent.
        motor = pins.output(None, 0)
    return lcd, dpad, Buzzer(voice, amplifier, motor, first_volume(table)), flash, is_low


def first_volume(table: dict[int, int]) -> int:
    """Return the table's volume, which runs to 255 or beyond, as one from 0 to 3."""
    return min(3, (abs(entry(table, "SPEAKER_VOLUME")) + 99) // 100)


def find_table() -> dict[int, int]:
    """Return this board's pin table. Raises ValueError if it has none that will do."""
    overrides = read_overrides()
    if sys.platform == "rp2":
        factory = rp2.rescue_table(overrides)
    else:
        factory = read_table(lambda at: mem32[at], mem32[_TABLE_POINTER], _BOOTLOADER_END)
    return combine(factory, overrides)
