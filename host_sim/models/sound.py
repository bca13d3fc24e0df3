"""The speaker, and the two things that can drive it: the samd port's DAC and the rp2 port's PWM."""

from host_sim.models import require
from host_sim.models.mcu import Mcu, Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_DAC_PIN = 2
_FULL_SCALE = 4095
_WAKE_US = 100_000  # The time that a small amplifier takes to wake: ST's TS488, with 1 uF.


class Sound:
    """A run of samples from 0 to 4095. `hertz` is its pitch, found from how often they rise."""

    def __init__(self, at_us: int, samples: list[int], rate: int) -> None:
        self.at_us = at_us
        self.samples = samples
        self.rate = rate
        self.duration_us = len(samples) * 1_000_000 // rate
        rises = sum(1 for at in range(len(samples)) if samples[at] > samples[at - 1])
        self.hertz = rises * rate // len(samples)
        self.was_held = False  # Whether it has been heard already, as a speaker's `held`.


class Speaker:
    """Collects `sounds`, if they come on its pin while its amplifier is on and awake.

    A tone that goes on until it is stopped is `held` meanwhile, and joins `sounds` as it ends.
    """

    def __init__(self, mcu: Mcu, pin: int | None, amplifier: tuple[int, int] | None) -> None:
        self.mcu = mcu
        self.sounds: list[Sound] = []
        self.held: Sound | None = None  # One cycle of the tone that is being held.
        self.silent_from_us: float = 0
        self._pin = _DAC_PIN if mcu.chip == "samd" else pin
        self._amplifier = None if amplifier and amplifier[0] == self._pin else amplifier
        self.dac_on = False
        self.clicks = 0  # How often the DAC stopped in mid-note, or left an amplified pin floating.
        self._awake_from_us = 0
        if self._amplifier and self._amplifier[0] not in mcu.watchers:
            mcu.watchers[self._amplifier[0]] = self._on_amplifier

    def _on_amplifier(self, level: int) -> None:
        self._awake_from_us = self.mcu.clock.now_us + _WAKE_US

    def amplified(self) -> bool:
        """Whether the amplifier is on, or there is none to switch."""
        return not self._amplifier or self.mcu.outputs.get(self._amplifier[0]) == self._amplifier[1]

    def at_rest(self) -> bool:
        """Whether nothing is left that could hiss: no DAC, no amplifier, and the pin low."""
        mcu = self.mcu
        low = mcu.chip == "rp2" or (mcu.outputs.get(_DAC_PIN) == 0 and _DAC_PIN not in mcu.muxed)
        powered = self.dac_on or (self._amplifier is not None and self.amplified())
        return low and not (powered or self.sounding())

    def switch_dac(self, on: bool) -> None:
        floating = self.mcu.outputs.get(_DAC_PIN) != 0 or _DAC_PIN in self.mcu.muxed
        self.clicks += self.sounding() or (floating and self.amplified())
        self.dac_on = on

    def sounding(self) -> bool:
        return self.mcu.clock.now_us < self.silent_from_us

    def _reaches(self, pin: int, sound: Sound) -> bool:
        awake = self.amplified() and sound.at_us >= self._awake_from_us
        return pin == self._pin and pin in self.mcu.muxed and awake

    def hear(self, pin: int, sound: Sound) -> None:
        if self._reaches(pin, sound):
            self.sounds.append(sound)

    def hold(self, pin: int, cycle: Sound) -> None:
        """Repeat a sound until `release`."""
        self.silent_from_us = float("inf")
        self.held = cycle if self._reaches(pin, cycle) else None

    def release(self) -> None:
        """Fall silent."""
        cycle, self.held, self.silent_from_us = self.held, None, 0
        if cycle:
            samples = (self.mcu.clock.now_us - cycle.at_us) * cycle.rate // 1_000_000
            if cycles := samples // len(cycle.samples):
                self.sounds.append(Sound(cycle.at_us, cycle.samples * cycles, cycle.rate))
                self.sounds[-1].was_held = True


class OldDac:
    """`machine.DAC` before 1.29, which can only set a level."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._open = False

    def __call__(self, unit: int) -> "OldDac":
        require(unit == 0, "the speaker is on DAC 0")
        require(not self._open, "a second DAC(0) loses the first one's DMA channel")
        self._open = True
        self._speaker.switch_dac(True)
        self._speaker.mcu.muxed[_DAC_PIN] = "dac"
        return self


class Dac(OldDac):
    """`machine.DAC` in 1.29. As in the port, the class and its one instance are all there is."""

    def write_timed(self, samples: "Sequence[int]", rate: int, count: int = 1) -> None:
        """A `count` of 0 repeats the samples until `deinit`."""
        if not self._open:
            raise OSError(19)
        require(not self.busy(), "restarting the DAC while it is busy is not known to be clean")
        require(getattr(samples, "itemsize", 2) == 2, "samples are 16 bits")
        require(isinstance(rate, int) and rate > 0, "the rate is a whole number above 0")
        require(min(samples) >= 0 and max(samples) <= _FULL_SCALE, "a sample is out of range")
        require(samples[-1] == 0, "the last sample stays on the pin, so it must be the rest level")
        sound = Sound(self._speaker.mcu.clock.now_us, list(samples) * max(1, count), rate)
        if count:
            self._speaker.silent_from_us = sound.at_us + sound.duration_us
            self._speaker.hear(_DAC_PIN, sound)
        else:
            self._speaker.hold(_DAC_PIN, sound)

    def busy(self) -> bool:
        return self._speaker.sounding()

    def deinit(self) -> None:
        self._open = False
        self._speaker.switch_dac(False)
        self._speaker.release()


class Pwm:
    """`machine.PWM` on rp2."""

    def __init__(self, speaker: Speaker, pin: Pin) -> None:
        self._speaker = speaker
        self._pin = pin.number
        self._hertz = 0
        speaker.mcu.muxed[pin.number] = "pwm"

    def freq(self, hertz: int) -> None:
        if hertz < 8:
            raise ValueError("freq too small")
        self._hertz = hertz

    def duty_u16(self, duty: int) -> None:
        require(0 <= duty <= 0xFFFF and (self._hertz or not duty), "a tone needs a frequency")
        speaker = self._speaker
        speaker.release()
        if duty:
            level = min(_FULL_SCALE, duty >> 3)
            speaker.hold(self._pin, Sound(speaker.mcu.clock.now_us, [level, 0], 2 * self._hertz))
