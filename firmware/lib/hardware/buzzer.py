"""Tunes on the speaker and pulses of the vibration motor. Nothing here waits."""

from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Protocol

    from _mpy_shed.time_mp import _TicksMs

    from hardware.pins import Output

    class Voice(Protocol):
        def set_volume(self, volume: int) -> None: ...
        def open(self) -> None: ...
        def start(self, hertz: int, duration_ms: int) -> None: ...
        def busy(self) -> bool: ...
        def close(self) -> None: ...


# The ARCADE's sounder hisses while it is powered (pxt-arcade, issue 4889). Switching an
# amplifier can click, so it stays on between notes, and goes off after this much silence.
_POWER_DOWN_MS = const(700)


class Buzzer:
    """The speaker and the motor. `tick` keeps both going; without a voice, tunes are silent."""

    def __init__(self, voice: "Voice | None", amplifier: "Output", motor: "Output") -> None:
        self._voice = voice
        self._amplifier = amplifier
        self._motor = motor
        self._powered = False
        self._volume = 0
        self._notes: tuple[int, ...] = ()
        self._played = self._step_ms = 0
        self._next_note = ticks_ms()
        self.motor_off: _TicksMs | None = None  # When the motor is to stop, if it is running.

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 (off) to 3. The rest of any tune is dropped."""
        if self._voice and volume != self._volume:
            self._notes = ()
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
        """Start a note, power down or stop the motor, if it is time. Allocates nothing."""
        if self.motor_off is not None and ticks_diff(ticks_ms(), self.motor_off) >= 0:
            self.rumble(0)
        voice = self._voice
        if not (self._notes or self._powered) or not voice or voice.busy():
            return
        now = ticks_ms()
        late_ms = ticks_diff(now, self._next_note)
        if not self._notes:
            if late_ms >= _POWER_DOWN_MS:
                self._power_down()
        elif late_ms >= 0:
            if hertz := self._notes[self._played]:
                if not self._powered:  # The amplifier wakes to a voice that is already at rest.
                    self._powered = True
                    voice.open()
                    self._amplifier(1)
                voice.start(hertz, self._step_ms)
            self._played += 1
            self._next_note = ticks_add(now, self._step_ms)
            if self._played == len(self._notes):
                self._notes = ()

    def _power_down(self) -> None:
        self._powered = False
        self._amplifier(0)
        if self._voice:
            self._voice.close()

    def hush(self) -> None:
        """Drop the rest of the tune, and switch the sound and the motor off."""
        self._notes = ()
        self.rumble(0)
        self._power_down()

    def close(self) -> None:
        """Call this before a program ends. A soft reset alone would leave the motor running."""
        self.hush()
