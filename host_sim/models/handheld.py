"""A whole handheld: the parts wired together, running the firmware's own main.py."""

import gc
import os
import sys
import time

from host_sim.models import PowerOff, StandIn, require
from host_sim.models.buttons import Buttons, pin_of
from host_sim.models.cache import Cache
from host_sim.models.chip import Adc, Chip, PinClass, Spi
from host_sim.models.clock import Clock, ticks_add, ticks_diff
from host_sim.models.files import Files
from host_sim.models.flash import BASE, Flash
from host_sim.models.memory import Memory, table_words
from host_sim.models.panel import Panel
from host_sim.models.seam import Seam, firmware_folder, micropython_module
from host_sim.models.sound import Dac, OldDac, Pwm, Speaker
from host_sim.models.supply import BROWN_OUT, POWER_ON, Supply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Script = Iterator[float]

_GAME_FOLDER = "/arcade2048/"
_HOST_OPEN = open
_AMPLIFIER, _SOUND, _MOTOR = 26, 65, 76
_BOOT_MS, _LONGEST_BOOT_MS, _QUIET_MS = 500, 10_000, 40


class Handheld:
    """A board wired as the CF2 table `wiring` says.

    Before `run`, a caller may replace what outlives the power: `flash` (None for a port with
    no partition), `files`, and `table`, which is what the bootloader publishes (None for
    nothing). It may set up `supply` and `cache` too. `minor_version` is MicroPython's, as in 1.29.
    """

    def __init__(self, wiring: dict[int, int], port: str = "samd", seed: int = 1) -> None:
        self.wiring = wiring
        self.port = port
        self.table: dict[int, int] | None = wiring
        self.flash: Flash | None = Flash() if port == "samd" else None
        self.files = Files()
        self.supply = Supply()
        self.cache = Cache()
        self.resets: list[str] = []  # "soft" or "brown-out", for each since `run` began.
        self.minor_version = 29
        self.clock = Clock()
        self.held: set[str] = set()
        self.errors: list[BaseException] = []  # Those whose traceback the firmware printed.
        self.at_prompt = False
        self._noise = seed

    def run(self, script: "Script", program: str | None = None) -> None:
        """Switch on and run main.py, or `program`, until the script ends or the power is cut.

        The script acts on the handheld, and yields each time that it wants to wait, in ms.
        """
        if program is None:
            with open(firmware_folder() + "/main.py") as file:
                program = file.read()
        self.resets = []
        seam = self.power_on(script)
        while self._execute(seam, program):
            seam = self.power_on(script)

    def _execute(self, seam: Seam, program: str) -> bool:
        """Run until the power goes or the chip resets, and return whether it was a reset."""
        try:
            with seam:
                try:
                    # Given a string, CPython would exit as if by Ctrl-C after any interrupt in it.
                    exec(compile(program, "main.py", "exec"), {"__name__": "__main__"})
                except SystemExit:
                    self._reset("soft")
                except KeyboardInterrupt:
                    if not self._interrupt_sent:
                        raise
                self.at_prompt = True
                while True:
                    self.clock.sleep_ms(100)
        except PowerOff:
            return self.clock.resetting

    def _reset(self, kind: str) -> None:
        self.resets.append(kind)
        self.clock.resetting = True

    def power_on(self, script: "Script | None" = None) -> Seam:
        """Reset the parts, and return the seam through which firmware reaches them."""
        wiring, clock = self.wiring, self.clock
        reset = self.resets[-1] if clock.resetting else None
        if reset != "soft":
            self.supply.power_on(BROWN_OUT if reset else POWER_ON, lambda: self._reset("brown-out"))
            self.cache.power_on(clock)
        self.at_prompt = self._interrupt_sent = False
        self.chip = chip = Chip(self.port, clock)
        self.panel = Panel(chip, wiring)
        self.buttons = Buttons(chip, wiring, self.held)
        amplifier = pin_of(wiring, _AMPLIFIER)
        switch = None if amplifier is None else (amplifier, 1 - (wiring[_AMPLIFIER] >> 16 & 1))
        self.speaker = Speaker(chip, pin_of(wiring, _SOUND), switch)
        self.motor_edges: list[tuple[int, int]] = []  # Time in microseconds, and level.
        if (motor := pin_of(wiring, _MOTOR)) is not None:
            chip.watchers[motor] = lambda level: self.motor_edges.append((clock.now_us, level))
        self.files.power_on(clock, self.port == "rp2", self._on_write)
        if self.flash:
            self.flash.power_on(clock, self._on_write)
        self.seam = seam = Seam(self._stand_ins(), self._open)

        def wake() -> float | None:
            if script is None:
                return 1e9
            seam.swap()
            try:
                wait_ms = next(script, None)
            finally:
                seam.swap()
            for sense in chip.interrupts.values():
                sense()
            return wait_ms

        clock.start(wake)
        return seam

    def load_progress(self, dice: int = 1) -> "Any":
        """Switch on without the game, and return the saves as the firmware's own code loads them.

        `dice` is the seed for any game that has to be dealt.
        """
        load = self.power_on().load
        samd = self.port == "samd"
        flash = load("hardware.flash").Flash(lambda: None, lambda: None) if samd else None
        open_store = load("saves.progress").open_store
        themes = [theme.name for theme in load("view.themes").THEMES]
        settings, loader = load("game.settings").Settings(2, themes), load("saves.progress")
        with self.seam:
            return loader.Progress(open_store(flash, lambda: None), settings, lambda: dice)

    def _open(self, path: str, mode: str = "r") -> "Any":
        """On a board, the data files of firmware/lib are in the game's folder."""
        if path.startswith(_GAME_FOLDER) and mode in ("r", "rb"):
            return _HOST_OPEN(firmware_folder() + "/lib/" + path[len(_GAME_FOLDER) :], mode)
        return self.files.open(path, mode)

    def _on_write(self) -> None:
        require(not self.rumbling(), "flash was written while the motor dragged the supply down")
        self.cache.flash_changed()

    def rumbling(self) -> bool:
        return bool(self.motor_edges and self.motor_edges[-1][1])

    def interrupt(self) -> None:
        """Send Ctrl-C."""
        self.clock.interrupted = self._interrupt_sent = True

    def boot(self) -> "Script":
        """Script: wait until the game is up, which takes longer on a large or slow panel."""
        yield _BOOT_MS
        for _ in range(_LONGEST_BOOT_MS // _QUIET_MS):
            drawn = self.panel.windows
            drawing = drawn and self.clock.now_us - drawn[-1][0] < 1000 * _QUIET_MS
            if self.at_prompt or (self.panel.lit() and not drawing):
                return
            yield _QUIET_MS

    def tap(self, button: str, down_ms: float = 40, then_ms: float = 300) -> "Script":
        """Script: press a button, let go, and wait."""
        self.held.add(button)
        yield down_ms
        self.held.discard(button)
        yield then_ms

    def _urandom(self, size: int) -> bytes:
        """Noise that the seed alone decides, on either interpreter."""
        data = bytearray()
        for _ in range(size):
            self._noise = (self._noise * 6364136223846793005 + 1442695040888963407) % (1 << 64)
            data.append(self._noise >> 56)
        return bytes(data)

    def _print_exception(self, error: BaseException) -> None:
        self.errors.append(error)
        self.seam.swap()
        try:
            report = getattr(sys, "print_exception", None)
            (report or __import__("traceback").print_exception)(error)
        finally:
            self.seam.swap()

    def _mask_irq(self, masked: bool = True) -> bool:
        require(self.flash, "interrupts were masked with no flash to write")
        if self.flash:
            masked, self.flash.irq_masked = self.flash.irq_masked, masked
        return masked

    def _stand_ins(self) -> "dict[str, Any]":
        chip, clock, flash, speaker = self.chip, self.clock, self.flash, self.speaker
        words = table_words(self.port, self.table)
        parts = (self.supply, self.cache) if self.port == "samd" else ()
        machine: dict[str, Any] = {
            "Pin": PinClass(chip),
            "SPI": lambda unit, baudrate, **pins: Spi(chip, unit, baudrate, **pins),
            "ADC": lambda pin, **options: Adc(chip, pin, **options),
            "mem16": Memory(self.port, 2, words, flash),
            "mem32": Memory(self.port, 4, words, flash, parts),
            "reset_cause": lambda: self.supply.cause,
            "disable_irq": self._mask_irq,
            "enable_irq": self._mask_irq,
        }
        if self.port == "rp2":
            machine["PWM"] = lambda pin: Pwm(speaker, pin)
        else:
            machine["DAC"] = (Dac if self.minor_version >= 29 else OldDac)(speaker)
        partition = flash.data if flash else -22
        vfs = {"rom_ioctl": lambda call, segment: partition} if self.minor_version >= 28 else {}
        timing = {name: getattr(clock, name) for name in ("sleep_ms", "ticks_ms", "ticks_us")}
        stand_ins = {
            "machine": StandIn(**machine),
            "vfs": StandIn(None, **vfs),
            "uctypes": StandIn(addressof=_address_of, bytearray_at=flash and flash.read),
            # These pass other names on, because CPython's own library imports them too.
            "os": StandIn(os, urandom=self._urandom, rename=self.files.rename),
            "time": StandIn(time, ticks_add=ticks_add, ticks_diff=ticks_diff, **timing),
            "sys": StandIn(sys, path=[], platform=self.port, print_exception=self._print_exception),
            # The models allocate where the hardware would not, so the heap cannot be locked.
            "micropython": StandIn(micropython_module, heap_lock=lambda: 0, heap_unlock=lambda: 0),
            "gc": StandIn(gc, collect=lambda: None),  # The host's heap is not the board's.
        }
        stand_ins.update({"u" + name: stand_ins[name] for name in ("machine", "os", "time")})
        return stand_ins


def _address_of(partition: bytearray) -> int:
    memoryview(partition)  # As on a board, anything but a buffer is a TypeError.
    return BASE
