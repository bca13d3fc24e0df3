"""Imports the game on a simulated handheld, to find the mistakes that no compiler does."""

import sys
import traceback
from pathlib import Path
from typing import Any

from host_sim.models import NotSimulated
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.tools.build import compiler, languages
from host_sim.tools.build.firmware import Firmware
from host_sim.wiring import boardfile


def check(firmware: Firmware) -> None:
    """Raise `Problem` for a line that fails on import, and warn of strings that would not show."""
    try:
        faults = list(languages.faults(import_game(firmware)))
    except NotSimulated as lack:
        faults = [f"The imports and the languages' strings were not checked, since {lack}."]
    for fault in faults:
        print(f"Warning: {fault}")


def import_game(firmware: Firmware) -> Any:
    """Import the game's modules, and return `view`. A maker's other modules might never return."""
    seam = Handheld(boardfile.stand_in(firmware.chip).table, firmware.chip).power_on()
    ours = (*compiler.GAMES_PACKAGES, "hardware", "savedata", "screen")
    try:
        for path in filter(compiler.is_module, firmware.sources):
            name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.partition(".")[0] in ours:
                seam.load(name)
    except NotSimulated:  # It would work on a board.
        raise
    except Exception as error:  # noqa: BLE001  (It is the maker's code.)
        raise _failure(error) from None
    return seam.load("view")


def _failure(error: Exception) -> Exception:
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    if missing and missing[0] == "u" and missing[1:] in sys.stdlib_module_names:
        return NotSimulated(missing)  # A board has `json` as `ujson` too, and so on.
    cause, library = f"{type(error).__name__}: {error}", compiler.library()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (path := Path(frame.filename)).is_relative_to(library):
            name = path.relative_to(library).as_posix()
            return Problem(f"{name}, line {frame.lineno}, would stop the game: {cause}")
    return Problem(f"The game cannot be imported: {cause}")  # None of its lines ran.
