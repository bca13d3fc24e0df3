"""What an RP2040 handheld does differently. Only the rp2 build carries this file."""

import ujson as json
from micropython import const
from umachine import PWM, Pin, mem32
from uos import rename
from utime import ticks_add, ticks_diff, ticks_ms

from pinmap import KEYS, PATH, pin_number, read_table
from savefile import SaveFile

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from _mpy_shed.time_mp import _TicksMs

__all__ = ("PwmVoice", "SaveFile", "rescue_table", "voice")

_JACK_SND = const(65)
_FLASH = const(0x10000000)
_TABLE_BYTES = const(4096)
_DUTIES = const((0, 2048, 8192, 32768))  # A narrower pulse is quieter.


class PwmVoice:
    """Plays notes as square waves. It has the methods of `buzzer.DacVoice`."""

    def __init__(self, pwm: PWM) -> None:
        self._pwm = pwm
        self._duty = 0
        self._until: _TicksMs | None = None
        self.close()

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 to 3."""
        self._duty = _DUTIES[volume]

    def start(self, hertz: int, duration_ms: int) -> None:
        """Begin a note. It ends when `busy` finds its time up."""
        self._pwm.freq(hertz)
        self._pwm.duty_u16(self._duty)
        self._until = ticks_add(ticks_ms(), duration_ms * 3 // 4)

    def busy(self) -> bool:
        """Return whether a note is still sounding."""
        if self._until is not None and ticks_diff(ticks_ms(), self._until) >= 0:
            self.close()
        return self._until is not None

    def close(self) -> None:
        """Fall silent. `deinit` would only halt the counter, perhaps with the pin high."""
        self._pwm.duty_u16(0)
        self._until = None


def voice(table: dict[int, int]) -> PwmVoice | None:
    """Return the handheld's voice, if it has a speaker."""
    number = pin_number(table, _JACK_SND)
    return None if number is None else PwmVoice(PWM(Pin(number)))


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
        except OSError:  # A full filesystem takes no saves either, so the table is in no danger.
            pass
    return table
