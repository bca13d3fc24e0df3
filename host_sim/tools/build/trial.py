"""Tries a build on a simulated handheld, to find the mistakes that no compiler does."""

import contextlib
import functools
import io
import re
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

from host_sim import simulator
from host_sim.models import NotSimulated, Violation, seam as seams
from host_sim.models.handheld import Handheld
from host_sim.models.seam import Seam
from host_sim.problem import Problem
from host_sim.simulator.interpreter import Interpreter
from host_sim.tools.build import compiler, imports, languages
from host_sim.tools.build.firmware import Firmware

# A maker's other modules are run only if the game imports them, since they might never return.
_OURS = (*compiler.GAMES_PACKAGES, "board2048", "dpad", "hardware", "savedata", "screen")


def check(firmware: Firmware) -> None:
    """Raise `Problem` for a line that would fail, and warn of strings that would not show."""
    for fault in warnings(firmware):
        print(f"Warning: {fault}")


def warnings(firmware: Firmware) -> list[str]:
    """Return what is wrong with the strings. Raises `Problem` for a line that would fail."""
    try:
        with _unpacked(firmware) as lib, _blaming_a_line(lib):
            seam = stand_in(firmware.chip).power_on()
            _import_everything(seam, firmware)
            _check_values(seam, firmware)
            _play(stand_in(firmware.chip))
            view, names = seam.load("view"), languages.names_in_the_code(seam)
        return list(languages.faults(view, names))
    except (NotSimulated, Violation) as reason:  # A board may well run it.
        return [f"The game and its strings were not checked, since {reason}."]


def stand_in(chip: str) -> Handheld:
    """Return a simulated handheld that has only the modules and built-ins of a board."""
    handheld = simulator.assemble(chip)
    handheld.make_seam = functools.partial(Interpreter, handheld, paced=False)
    return handheld


@contextlib.contextmanager
def _unpacked(firmware: Firmware) -> Iterator[Path]:
    """Within this, the simulator runs exactly this build's sources. It gives their folder."""
    with tempfile.TemporaryDirectory() as scratch:
        lib = Path(scratch, "lib")
        for path, data in firmware.sources.items():
            file = Path(scratch, path) if path == "main.py" else lib / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        usual, seams.other_firmware = seams.other_firmware, Path(scratch).as_posix()
        try:
            yield lib
        finally:
            seams.other_firmware = usual


@contextlib.contextmanager
def _blaming_a_line(lib: Path) -> Iterator[None]:
    """Turn an error in the firmware into a `Problem`, and hide whatever it prints."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            yield
    except (NotSimulated, Problem):
        raise
    except Exception as error:  # noqa: BLE001  (It is the maker's code.)
        cause, frames = (
            f"{type(error).__name__}: {error}",
            traceback.extract_tb(error.__traceback__),
        )
        frames[:] = [frame for frame in frames if Path(frame.filename).is_relative_to(lib)]
        if not frames:
            raise Problem(f"The game cannot start: {cause}") from None
        # A value that fails an assertion was written where the calls in that file begin.
        in_that_file = [frame for frame in frames if frame.filename == frames[-1].filename]
        frame = in_that_file[0 if isinstance(error, AssertionError) else -1]
        raise _problem(
            Path(frame.filename).relative_to(lib).as_posix(), frame.lineno, cause
        ) from None


def _problem(path: str, line: int | None, cause: str) -> Problem:
    return Problem(f"{path}, line {line}, would stop the game: {cause}")


def _import_everything(seam: Seam, firmware: Firmware) -> None:
    """Import the game's modules, and then try each import statement, those in functions too."""
    paths = list(filter(compiler.is_module, firmware.sources))
    names = [path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in paths]
    makers = {name.partition(".")[0] for name in names} - set(_OURS)
    for name in names:
        if name.partition(".")[0] in _OURS:
            seam.load(name)
    for path in paths:
        for line, module, statement in imports.statements(firmware.sources[path]):
            if module not in makers and (cause := imports.failure(seam, statement)):
                raise _problem(path, line, cause)


def _check_values(seam: Seam, firmware: Firmware) -> None:
    """Check the tunes and the winning tiles. Rule sets, themes and settings check themselves."""

    def problem(path: str, name: str, cause: str) -> Problem:
        before = re.split(rb"(?m)^(?:def )?%s\b" % name.encode(), firmware.sources[path])[0]
        return _problem(path, before.count(b"\n") + 1, f"{name} must {cause}")

    played = re.findall(rb"\btunes\.([A-Z_]+)\b", b"\n".join(firmware.sources.values()))
    buzzer = seam.load("hardware.buzzer").Buzzer(None, None, None, 0)
    for name, tune in vars(seam.load("app.tunes")).items():
        try:
            if name.encode() in played:
                notes, step_ms = tune
                buzzer.play(notes + (), step_ms)  # noqa: RUF005  (The game joins tunes so.)
        except (TypeError, ValueError) as error:
            form = f"be a tuple of pitches and then milliseconds, such as (440,), 50 ({error})"
            raise problem("app/tunes.py", name, form) from None
    for size in seam.load("game.modes").SIZES:
        tile = seam.load("board2048").winning_tile(size)
        if type(tile) is not int or tile < 4 or tile.bit_count() != 1:
            form = f"give a power of two from 4 up, not {tile!r}"
            raise problem("board2048.py", "winning_tile", form)


def _play(handheld: Handheld) -> None:
    """Start, ask for a hint, win, and open the help and the statistics. Raises any error."""

    def script() -> Iterator[float]:
        yield from handheld.boot()
        if game := handheld.seam.load("view.scene").scene.game:
            game.board.cells[:2] = (10, 10)  # Two 1024s.
            for button in ("a", "left", "menu", "up", "a", "b", "up", "up", "a"):
                yield from handheld.tap(button, then_ms=900)

    handheld.run(script())
    if handheld.errors:
        raise handheld.errors[0]
