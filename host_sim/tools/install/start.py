"""Finds out whether an installed game starts, and if not, why."""

import re

from host_sim.tools.board.device import BoardError, Device
from host_sim.tools.install.contents import Contents

_START_S = 60
# An error in compiling can come without the usual first line.
_ENDS_IN_ERROR = re.compile(r"^(Traceback .*\n( .*\n)+.+|MemoryError:.*)\s*\Z", re.MULTILINE)


def boot_fault(device: Device) -> str | None:
    """Return what to say if boot.py failed at the last restart."""
    if error := _ENDS_IN_ERROR.search(device.boot_output):
        cause = "boot.py ends in this error, after which MicroPython does not run main.py."
        return f"{cause} {_boot_remedy(device)}\n{error[1]}"
    return None


def game_fault(device: Device, contents: Contents, remedy: str) -> str | None:
    """Restart, start the game without letting it save, and return what to say if that fails."""
    device.restart()
    try:
        device.load("start")
        failure: str | None = device.call("start", timeout_s=_START_S)
    except BoardError as error:
        failure = error.report
    if failure and "MemoryError" in failure and "boot.py" in contents.files:
        remedy = f"boot.py leaves it too little memory. {_boot_remedy(device)}"
    return failure and f"The game does not start. {remedy}\n{failure}"


def _boot_remedy(device: Device) -> str:
    move = device.mpremote("cp", ":boot.py", ".", "+", "rm", ":boot.py")
    return f"Correct it, or move it to this folder with {move}."
