"""Finds out whether an installed game starts, and if not, why."""

import re

from host_sim.tools import build
from host_sim.tools.board.device import BoardError, Device
from host_sim.tools.build.firmware import LOADER
from host_sim.tools.doctor.report import Report
from host_sim.tools.install.survey import Survey
from host_sim.wiring import cf2

_START_S = 60
# An error in compiling can come without the usual first line.
_ENDS_IN_ERROR = re.compile(r"^(Traceback .*\n( .*\n)+.+|MemoryError:.*)\s*\Z", re.MULTILINE)


def examine(
    report: Report, device: Device, survey: Survey, tree: build.Tree, is_in_place: bool
) -> None:
    """Call this last, since it restarts the board and fills its heap.

    The start is tried only if the game `is_in_place`, since otherwise it might write to flash.
    """
    if error := _ENDS_IN_ERROR.search(device.boot_output):
        report.fault(
            "boot.py ends in this error, after which MicroPython does not run main.py."
            f" {_boot_remedy(device)}\n{error[1]}"
        )
    pins_to_rescue = set(survey.factory) & set(cf2.NAMES) - set(survey.overrides or {})
    if not survey.holds(LOADER, tree[LOADER]):
        report.fact("Start", "not tried, since this version is not installed")
    elif not is_in_place:
        report.fact("Start", "not tried, since the game is not yet in its place")
    elif survey.chip == "rp2" and pins_to_rescue:
        report.fact("Start", "not tried, since the game would copy the pin table into board.json")
    elif failure := _try(device):
        remedy = f"Run {device.command('flash')}, and if that does not help, file this report."
        if "MemoryError" in failure and "boot.py" in survey.files:
            remedy = f"boot.py leaves it too little memory. {_boot_remedy(device)}"
        report.fact("Start", "the game does not start")
        report.fault(f"The game does not start. {remedy}\n{failure}")
    else:
        report.fact("Start", "the game loads, but only by hand" if error else "the game loads")


def _boot_remedy(device: Device) -> str:
    move = device.mpremote("cp", ":boot.py", ".", "+", "rm", ":boot.py")
    return f"Correct it, or move it to this folder with {move}."


def _try(device: Device) -> str | None:
    """Start the game without letting it write, and return what went wrong."""
    device.restart()
    try:
        device.load("start")
        complaint: str | None = device.call("start", timeout_s=_START_S)
    except BoardError as error:
        return error.report
    return complaint
