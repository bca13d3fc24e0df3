"""What an RP2040 handheld does differently. Only the rp2 build carries this file."""

import json
from os import rename
from time import ticks_add, ticks_diff, ticks_ms

from machine import PWM, Pin, mem32

from hardware.pinmap import KEYS, PATH, read_table

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from _mpy_shed.time_mp import _TicksMs

    from hardware.dpad import Direct, Dpad

_FLASH = const(0x10000000)
_TABLE_BYTES = const(4096)
_DUTIES = const((0, 2048, 8192, 32768))  # A narrower pulse is quieter.


class PwmVoice:
    """Plays notes as square waves. It has the methods of `dac.DacVoice`."""

    def __init__(self, pin: Pin) -> None:
        self._pwm = PWM(pin)
        self._duty = 0
        self._until: _TicksMs | None = None
        self.close()

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 to 3."""
        self._duty = _DUTIES[volume]

    def open(self) -> None:
        """Do nothing: between notes the pin is low already."""

    def start(self, hertz: int, duration_ms: int) -> None:
        """Begin a note. It ends when `busy` finds its time up."""
        self.hold(hertz)
        self._until = ticks_add(ticks_ms(), duration_ms * 3 // 4)

    def hold(self, hertz: int) -> None:
        """Begin a tone that lasts until `close`."""
        self._pwm.freq(hertz)
        self._pwm.duty_u16(self._duty)

    def busy(self) -> bool:
        """Return whether a note is still sounding."""
        if self._until is not None and ticks_diff(ticks_ms(), self._until) >= 0:
            self.close()
        return self._until is not None

    def close(self) -> None:
        """Fall silent. `deinit` would only halt the counter, perhaps with the pin high."""
        self._pwm.duty_u16(0)
        self._until = None


def catch_presses(dpad: "Dpad", buttons: "Direct") -> None:
    """Have each button's edge interrupt tell `dpad` of its presses.

    A file write holds the CPU for up to 90 ms, which is longer than a tap. The interrupt
    stays pending meanwhile. Its handler is hard, because a soft one could swallow Ctrl-C.
    """
    for bit, pin, level in buttons:

        def caught(pin: Pin, bit: int = bit) -> None:
            dpad.caught |= bit

        pin.irq(caught, Pin.IRQ_RISING if level else Pin.IRQ_FALLING, hard=True)


def rescue_table(overrides: dict[int, int]) -> dict[int, int]:
    """Return the CF2 table, after adding to board.json whatever it lacks of it.

    On this chip the table lies inside the filesystem, where any save may overwrite it.
    """
    for power in range(5):  # It ends the first 1, 2, 4, 8 or 16 MiB.
        end = _FLASH + (0x100000 << power)
        if table := read_table(lambda at: mem32[at], end - _TABLE_BYTES, end):
            break
    if any(key in table and key not in overrides for key in KEYS.values()):
        table.update(overrides)
        try:
            with open("/board.new", "w") as file:
                file.write(
                    json.dumps({name: table[key] for name, key in KEYS.items() if key in table})
                )
            rename("/board.new", PATH)
        except OSError:  # If the filesystem is full, no save can overwrite the table either.
            pass
    return table
