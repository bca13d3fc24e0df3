"""Notes from the SAMD51's DAC. The speaker's pin has no PWM."""

from array import array

from machine import DAC, Pin

_PEAKS = const((0, 500, 1500, 4000))  # For each volume, out of the DAC's 4095.
_ATTACK_CYCLES = const(3)


class DacVoice:
    """Plays notes by DMA, between `open` and `close`. At other times the DAC is off.

    A note is a square wave of two samples a cycle, so the sample rate sets its pitch. It
    swells from 0, where the pin rests, and fades back to 0, so neither end clicks.
    """

    def __init__(self, pin: Pin) -> None:
        self._pin = pin
        self._dac: DAC | None = None
        # The DMA controller reads these, and nothing else keeps them from the collector.
        self._waves = [array("H", bytearray(4 * cycles)) for cycles in (96, 48, 24, 12)]
        self._cycle = array("H", (0, 0))
        self.close()

    def set_volume(self, volume: int) -> None:
        """Set the loudness, from 0 to 3. A change takes some milliseconds."""
        if self._cycle[0] == _PEAKS[volume]:
            return
        self._cycle[0] = peak = _PEAKS[volume]
        for wave in self._waves:
            cycles = len(wave) // 2
            for cycle in range(cycles):
                level = peak * (cycles - cycle) // cycles
                wave[2 * cycle] = level * (cycle + 1) // 4 if cycle < _ATTACK_CYCLES else level

    def open(self) -> None:
        """Hand the pin to the DAC, which starts at 0."""
        self._dac = DAC(0)

    def start(self, hertz: int, duration_ms: int) -> None:
        """Begin the longest note that fits, or the shortest. Call this only when not `busy`."""
        for wave in self._waves:
            if len(wave) * 500 <= hertz * duration_ms:
                break
        if self._dac:
            self._dac.write_timed(wave, 2 * hertz)

    def hold(self, hertz: int) -> None:
        """Begin a tone that lasts until `close`. Call this only when not `busy`."""
        if self._dac:
            self._dac.write_timed(self._cycle, 2 * hertz, 0)  # A count of 0 repeats for ever.

    def busy(self) -> bool:
        """Return whether a note is still sounding."""
        return self._dac is not None and self._dac.busy()

    def close(self) -> None:
        """Drive the pin low, and only then stop the DAC, so that the pin never floats."""
        self._pin.init(Pin.OUT, value=0)
        if self._dac:
            self._dac.deinit()
            self._dac = None


def dac_voice(pin: Pin) -> DacVoice | None:
    """Return the voice, or None before MicroPython 1.29, whose DAC cannot play unattended."""
    return DacVoice(pin) if hasattr(DAC, "write_timed") else None
