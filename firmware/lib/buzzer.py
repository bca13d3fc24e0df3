"""Tunes on the speaker and pulses of the vibration motor. Nothing here waits."""

from micropython import const
from uarray import array
from utime import ticks_add, ticks_diff, ticks_ms

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    import sys
    from typing import Any, TypeAlias

    from _mpy_shed.time_mp import _TicksMs

    from hardware import Output
    from pico import PwmVoice

    if sys.platform == "samd":
        from machine import DAC
    else:
        DAC: TypeAlias = Any

    Voice: TypeAlias = "DacVoice | PwmVoice"

_PEAKS = const((0, 500, 1500, 4000))  # For each volume, out of the DAC's 4095.
_ATTACK_CYCLES = const(3)


class DacVoice:
    """Plays notes from the SAMD51's DAC by DMA.

    A note is a square wave of two samples a cycle, so the sample rate sets its pitch. It
    swells from 0, where the pin rests, and fades back to 0, so neither end clicks.
    """

    def __init__(self, dac: "DAC") -> None:
        self._dac = dac
        # The DMA controller reads these, and nothing else keeps them from the collector.
        self._waves = [array("H", [0] * 2 * cycles) for cycles in (96, 48, 24, 12)]
        self.busy = dac.busy
        self.close = dac.deinit

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 to 3."""
        peak = _PEAKS[volume]
        for wave in self._waves:
            cycles = len(wave) // 2
            for cycle in range(cycles):
                level = peak * (cycles - cycle) // cycles
                wave[2 * cycle] = level * (cycle + 1) // 4 if cycle < _ATTACK_CYCLES else level

    def start(self, hertz: int, duration_ms: int) -> None:
        """Begin the longest note that fits, or the shortest. Call this only when not `busy`."""
        for wave in self._waves:
            if len(wave) * 500 <= hertz * duration_ms:
                break
        self._dac.write_timed(wave, 2 * hertz)


class Buzzer:
    """The speaker and the motor. `tick` keeps both going; without a voice, tunes are silent."""

    def __init__(self, voice: "Voice | None", amplifier: "Output", motor: "Output") -> None:
        self._voice = voice
        self._amplifier = amplifier
        self._motor = motor
        self._volume = 0
        self._notes: tuple[int, ...] = ()
        self._played = self._step_ms = 0
        self._next_note = ticks_ms()
        self.motor_off: _TicksMs | None = None  # When the motor is to stop, if it is running.

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 (off) to 3."""
        if self._voice and volume != self._volume:
            self.hush()
            self._volume = volume
            self._voice.set_volume(volume)

    def play(self, notes: tuple[int, ...], step_ms: int) -> None:
        """Replace the tune. Notes are in hertz; 0 is a rest. One that is sounding ends first."""
        if self._volume:
            self._notes = notes
            self._played = 0
            self._step_ms = step_ms
            self._next_note = ticks_ms()

    def rumble(self, duration_ms: int) -> None:
        """Run the motor for a while; 0 stops it."""
        self._motor(duration_ms > 0)
        self.motor_off = ticks_add(ticks_ms(), duration_ms) if duration_ms else None

    def tick(self) -> None:
        """Start the next note or stop the motor, if it is time. Allocates nothing."""
        if self.motor_off is not None and ticks_diff(ticks_ms(), self.motor_off) >= 0:
            self.rumble(0)
        voice = self._voice
        if not self._notes or not voice or voice.busy():
            return
        now = ticks_ms()
        if self._played == len(self._notes):
            self._notes = ()
        elif ticks_diff(now, self._next_note) >= 0:
            if hertz := self._notes[self._played]:
                self._amplifier(1)  # It stays on between notes, because switching it can click.
                voice.start(hertz, self._step_ms)
            self._played += 1
            self._next_note = ticks_add(now, self._step_ms)

    def hush(self) -> None:
        """Drop the rest of the tune, and switch the amplifier and the motor off."""
        self._played = len(self._notes)
        self._amplifier(0)
        self.rumble(0)

    def close(self) -> None:
        """Stop for good. A soft reset alone would leave the motor running."""
        self.hush()
        if self._voice:
            self._voice.close()
