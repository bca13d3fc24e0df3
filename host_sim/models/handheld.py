"""A whole handheld: the parts wired together, running the firmware's own main.py."""

import sys

from host_sim.models import PowerOff, require
from host_sim.models.backup import BackupMemory
from host_sim.models.buttons import Buttons, pin_of
from host_sim.models.cache import Cache
from host_sim.models.clock import Clock
from host_sim.models.files import Files
from host_sim.models.flash import Flash
from host_sim.models.mcu import Mcu
from host_sim.models.modules import open_file, stand_ins
from host_sim.models.panel import Panel
from host_sim.models.seam import Seam, firmware_folder
from host_sim.models.sound import Speaker
from host_sim.models.supply import BROWN_OUT, POWER_ON, Supply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Script = Iterator[float]

_AMPLIFIER, _SOUND, _MOTOR = 26, 65, 76
_BOOT_MS, _LONGEST_BOOT_MS, _QUIET_MS = 500, 10_000, 40
_FIRST_FRAME_MS = 250
_RESTART_MS = 100
# This is what main.py does once a program has been chosen from the list.
_LAUNCH = """from launcher2048 import catalogue, runner
paths = list(catalogue.Catalogue()) + [{0!r}]
runner.run({0!r}, 0, paths.index({0!r}))"""


class Handheld:
    """A board wired as the CF2 table `wiring` says.

    Before `run`, a caller may replace what outlives the power: `flash` (None for a port with
    no partition), `files`, and `table`, which is what the bootloader publishes (None for
    nothing). It may set up `supply` and `cache` too. `minor_version` is MicroPython's, as in 1.29.
    """

    def __init__(self, wiring: dict[int, int], chip: str = "samd", seed: int = 1) -> None:
        self.wiring = wiring
        self.chip = chip
        self.table: dict[int, int] | None = wiring
        self.flash: Flash | None = Flash() if chip == "samd" else None
        self.files = Files()
        self.supply = Supply()
        self.cache = Cache()
        self.backup = BackupMemory(chip)
        self.resets: list[str] = []  # "soft", "hard" or "brown-out", for each since `run` began.
        self.minor_version = 29
        self.clock = Clock()
        self.held: set[str] = set()
        self.errors: list[BaseException] = []  # Those whose traceback the firmware printed.
        self.at_prompt = False
        self.own_program: str | None = None  # The path of one to run in place of the first boot.
        self.make_seam: Callable[..., Seam] = Seam  # For a program, it is an `Interpreter`.
        self._noise = seed
        self._interrupt_sent = False
        # `power_on` makes the rest anew.
        self.seam: Seam
        self.mcu: Mcu
        self.panel: Panel
        self.buttons: Buttons
        self.speaker: Speaker
        self.motor_edges: list[tuple[int, int]]  # Time in microseconds, and level.

    def run(self, script: "Script", program: str | bytes | None = None) -> None:
        """Switch on and run main.py, or `program`, until the script ends or the power is cut.

        The script acts on the handheld, and yields each time that it wants to wait, in ms.
        """
        if program is None:
            with open(firmware_folder() + "/main.py", "rb") as file:
                program = file.read()
        self.resets = []
        seam = self.power_on(script)
        source = _LAUNCH.format(self.own_program) if self.own_program else program
        while self._execute(seam, source):
            seam, source = self.power_on(script), program

    def _execute(self, seam: Seam, program: str | bytes) -> bool:
        """Run until the power goes or the chip resets, and return whether it was a reset."""
        try:
            with seam:
                try:
                    if self.supply.cause == BROWN_OUT:  # Time must pass, or resets never end.
                        self.clock.sleep_ms(_RESTART_MS)
                    seam.run(program)
                except SystemExit:
                    self._reset("soft")
                except KeyboardInterrupt:
                    if not self._interrupt_sent:
                        raise
                self.at_prompt = True
                while True:
                    self.clock.sleep_ms(100)
        except PowerOff:
            if not self._is_in_a_soft_reset():
                self.clock.restart_ticks()
            return self.clock.resetting

    def _is_in_a_soft_reset(self) -> bool:
        return self.clock.resetting and self.resets[-1] == "soft"

    def reset(self) -> None:
        """`machine.reset`, which no program can catch."""
        self._reset("hard")
        self.clock.cut()

    def _reset(self, kind: str) -> None:
        self.resets.append(kind)
        self.clock.resetting = True

    def power_on(self, script: "Script | None" = None) -> Seam:
        """Reset the parts, and return the seam through which firmware reaches them."""
        clock = self.clock
        self.at_prompt = self._interrupt_sent = False
        if self._is_in_a_soft_reset():
            self.mcu.soft_reset()
            self.speaker.dac_on = False
            self.speaker.release()
        else:
            is_brown_out = clock.resetting and self.resets[-1] == "brown-out"
            self._reset_parts(BROWN_OUT if is_brown_out else POWER_ON)
        # Only the game must keep to the safe ways of writing.
        if self.own_program:
            self.files.power_on(clock, True)
        else:
            self.files.power_on(clock, self.chip == "rp2", self._on_write)
        if self.flash:
            self.flash.power_on(clock, self._on_write)
        self.seam = seam = self.make_seam(
            stand_ins(self), lambda path, mode="r", **_: open_file(self, path, mode)
        )

        def wake() -> float | None:
            if script is None:
                return 1e9
            seam.swap()
            try:
                wait_ms = next(script, None)
            finally:
                seam.swap()
            for sense in self.mcu.interrupts.values():
                sense()
            return wait_ms

        clock.start(wake)
        return seam

    def _reset_parts(self, cause: int) -> None:
        wiring, clock = self.wiring, self.clock
        self.supply.power_on(cause, lambda: self._reset("brown-out"))
        self.cache.power_on(clock)
        self.mcu = mcu = Mcu(self.chip, clock)
        self.panel = Panel(mcu, wiring, strict=not self.own_program)
        self.buttons = Buttons(mcu, wiring, self.held)
        amplifier = pin_of(wiring, _AMPLIFIER)
        switch = None if amplifier is None else (amplifier, 1 - (wiring[_AMPLIFIER] >> 16 & 1))
        self.speaker = Speaker(mcu, pin_of(wiring, _SOUND), switch)
        self.motor_edges = []
        if (motor := pin_of(wiring, _MOTOR)) is not None:
            mcu.watchers[motor] = lambda level: self.motor_edges.append((clock.now_us, level))

    def load_progress(self, dice: int = 1) -> "Any":
        """Switch on without the game, and return the saves as the firmware's own code loads them.

        `dice` is the seed for any game that has to be dealt.
        """
        load = self.power_on().load
        samd = self.chip == "samd"
        flash = load("hardware.flash").Flash(lambda: None, lambda: None) if samd else None
        themes = [theme.name for theme in load("view.themes").THEMES]
        settings = load("game.settings").Settings(2, themes, load("languages").CODES)
        open_store, progress = load("store2048").open_store, load("saves.progress")
        with self.seam:
            return progress.Progress(open_store(flash, lambda: None), settings, lambda: dice)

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
        lit_ms = 0
        for _ in range(_LONGEST_BOOT_MS // _QUIET_MS):
            drawn = self.panel.windows
            drawing = drawn and self.clock.now_us - drawn[-1][0] < 1000 * _QUIET_MS
            lit_ms = lit_ms + _QUIET_MS if self.panel.lit() else 0
            # A program may draw for ever, or clear the screen some time before its first frame.
            settled = lit_ms > _FIRST_FRAME_MS if self.own_program else not drawing
            if self.at_prompt or (self.panel.lit() and settled):
                return
            yield _QUIET_MS

    def tap(self, button: str, down_ms: float = 40, then_ms: float = 300) -> "Script":
        """Script: press a button, let go, and wait."""
        self.held.add(button)
        yield down_ms
        self.held.discard(button)
        yield then_ms

    def urandom(self, size: int) -> bytes:
        """Noise that the seed alone decides, on either interpreter."""
        data = bytearray()
        for _ in range(size):
            self._noise = (self._noise * 6364136223846793005 + 1442695040888963407) % (1 << 64)
            data.append(self._noise >> 56)
        return bytes(data)

    def print_exception(self, error: BaseException, file: "Any" = None) -> None:
        """`sys.print_exception`. An error that reaches the console is added to `errors`."""
        if file is None:
            self.errors.append(error)
        self.seam.swap()
        try:
            if report := getattr(sys, "print_exception", None):
                report(error, file or sys.stdout)
            else:
                __import__("traceback").print_exception(error, file=file)
        finally:
            self.seam.swap()
