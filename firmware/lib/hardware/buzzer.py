"""Tunes and tones on the speaker, and pulses of the vibration motor."""

from time import sleep_ms, ticks_add, ticks_diff, ticks_ms

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Protocol

    from _mpy_shed.time_mp import _TicksMs

    from hardware.pins import Output

    class Voice(Protocol):
        def set_volume(self, volume: int) -> None: ...
        def open(self) -> None: ...
        def start(self, hertz: int, duration_ms: int) -> None: ...
        def hold(self, hertz: int) -> None: ...
        def busy(self) -> bool: ...
        def close(self) -> None: ...


# The ARCADE's sounder hisses while it is driven (pxt-arcade, issue 4889), so the voice is closed
# after a short silence. An amplifier is slow to wake, so it stays on through a player's pauses.
_VOICE_OFF_MS = const(700)
_AMPLIFIER_OFF_MS = const(10_000)
_AMPLIFIER_WAKE_MS = const(100)  # As ST's TS488 takes. Which one each board has is unconfirmed.


def _check_pitch(hertz: object) -> None:
    """An RP2040's PWM goes no lower than 8 Hz."""
    if not (isinstance(hertz, (int, float)) and (hertz == 0 or 8 <= hertz <= 50_000)):
        raise ValueError("a pitch is 0, or 8 to 50000 Hz")


class Buzzer:
    """The speaker and the motor. `tick` keeps both going; without a voice, tunes are silent."""

    def __init__(
        self, voice: "Voice | None", amplifier: "Output | None", motor: "Output", volume: int
    ) -> None:
        self._voice = voice
        self._amplifier = amplifier
        self._motor = motor
        self._voice_on = False
        self._amplifier_ready: _TicksMs | None = None  # When it is awake; None while it is off.
        self._volume = volume
        self._notes: tuple[float, ...] = ()
        self._tone: float = 0  # The pitch that is being held.
        self._played = self._step_ms = 0
        self._next_note = ticks_ms()
        self.motor_off: _TicksMs | None = None  # When the motor is to stop, if it is running.

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 (off) to 3. Any tone, or the rest of any tune, is dropped."""
        if not (isinstance(volume, int) and 0 <= volume <= 3):
            raise ValueError("a volume is 0 to 3")
        if volume != self._volume:
            self._make_way()
            self._volume = volume
        if self._voice:
            self._voice.set_volume(volume)

    def play(self, notes: tuple[float, ...], step_ms: float) -> None:
        """Replace the tune. Notes are in hertz; 0 is a rest. One that is sounding ends first."""
        notes, step_ms = tuple(notes), round(step_ms)
        for hertz in notes:
            _check_pitch(hertz)
        if self._volume:
            self._make_way()
            self._notes = notes
            self._played = 0
            self._step_ms = step_ms
            self._next_note = ticks_ms()

    def tone(self, hertz: float) -> None:
        """Hold a pitch, in place of any other sound, until `stop`. It needs no `tick`.

        If the amplifier is off, this waits for it to wake, or a short beep would go unheard.
        """
        _check_pitch(hertz)
        if hertz and hertz == self._tone:
            return
        self.stop()  # Only closing the DAC is sure to end a sound cleanly.
        if hertz and self._volume and self._voice:
            if not self._power_up(self._voice, ticks_ms()):
                sleep_ms(_AMPLIFIER_WAKE_MS + 1)
            self._voice.hold(round(hertz))
            self._tone = hertz

    def stop(self) -> None:
        """End the tone or the tune at once."""
        self._notes = ()
        self._tone = 0
        self._next_note = ticks_ms()  # The amplifier's silence is counted from here.
        self._close_voice()

    def _make_way(self) -> None:
        """End a tone. A tune's note is left to fade, since cutting it short would click."""
        self._notes = ()
        if self._tone:
            self.stop()

    def rumble(self, duration_ms: float) -> None:
        """Run the motor for a while; 0 stops it."""
        duration_ms = round(duration_ms)
        self.motor_off = ticks_add(ticks_ms(), duration_ms) if duration_ms > 0 else None
        self._motor(duration_ms > 0)  # Only now, when it is sure to be stopped.

    def tick(self) -> None:
        """Start a note, or switch off the sound or the motor, if it is time. Allocates nothing."""
        if self.motor_off is not None and ticks_diff(ticks_ms(), self.motor_off) >= 0:
            self.rumble(0)
        voice = self._voice
        active = self._notes or self._voice_on or self._amplifier_ready is not None
        if self._tone or not (active and voice) or voice.busy():
            return
        now = ticks_ms()
        late_ms = ticks_diff(now, self._next_note)
        if not self._notes:
            if late_ms >= _VOICE_OFF_MS:
                self._close_voice()
            if late_ms >= _AMPLIFIER_OFF_MS:
                self._switch_amplifier_off()
        elif late_ms >= 0 and self._power_up(voice, now):
            if hertz := self._notes[self._played]:
                voice.start(round(hertz), self._step_ms)
            self._played += 1
            self._next_note = ticks_add(now, self._step_ms)
            if self._played == len(self._notes):
                self._notes = ()

    def _power_up(self, voice: "Voice", now: "_TicksMs") -> bool:
        """Switch on whatever is off, and return whether a note would now be heard."""
        if not self._voice_on:
            self._voice_on = True
            # Setting the volume takes some milliseconds, so it is not done at the start.
            voice.set_volume(self._volume)
            voice.open()
        if not self._amplifier:
            return True
        if self._amplifier_ready is None:
            self._amplifier(1)
            self._amplifier_ready = ticks_add(ticks_ms(), _AMPLIFIER_WAKE_MS + 1)
        return ticks_diff(now, self._amplifier_ready) >= 0

    def _close_voice(self) -> None:
        if self._voice and self._voice_on:
            self._voice_on = False
            self._voice.close()

    def _switch_amplifier_off(self) -> None:
        self._amplifier_ready = None
        if self._amplifier:
            self._amplifier(0)

    def close(self) -> None:
        """Switch the sound and the motor off. A soft reset alone would leave the motor running."""
        self.rumble(0)
        self._switch_amplifier_off()
        self.stop()
