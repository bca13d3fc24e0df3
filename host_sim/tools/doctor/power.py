"""Reports on a board's supply and its last reset. Registers are from asf4, supc.h and rstc.h."""

import struct

from host_sim.tools.board.device import Device
from host_sim.tools.doctor.report import Report

_STATUS = 0x4000180C  # BOD33 is the next word.
_READY, _BELOW_LEVEL = 1, 2
_ENABLE, _ACTION, _ACTION_RESET = 0x02, 0x0C, 0x04
_LOW_LEVEL = 50  # 1.8 V, which hardware/supply.py chooses for low cells.
_SAMD_CAUSES = (  # By bit of RCAUSE.
    "power-on",
    "core brown-out",
    "supply brown-out",
    "the flash controller (NVM)",
    "the reset button or pin",
    "the watchdog",
    "software, as at the end of each arcade2048 command",
    "waking from backup sleep",
)
_POWER_ON, _BROWN_OUTS = 0x01, 0x06
_RP2_CAUSES = {  # The port resets by way of the watchdog (ports/rp2/modmachine.c).
    1: "power-on, or anything else but the watchdog",
    3: "the watchdog or software, as at the end of each arcade2048 command",
}
_REMEDY = "Fit fresh batteries, or try another USB cable or port."


def examine(report: Report, device: Device, chip: str) -> None:
    """Call this before starting the game, which arms the detector."""
    cause = device.call("reset_cause")
    if chip != "samd":
        report.fact("Last reset", _RP2_CAUSES.get(cause, f"cause {cause}"))
        return
    causes = [name for bit, name in enumerate(_SAMD_CAUSES) if cause >> bit & 1]
    report.fact("Last reset", "; ".join(causes) or "no cause is recorded")
    if cause & _BROWN_OUTS and not cause & _POWER_ON:
        report.fault(f"The last reset was a brown-out. {_REMEDY}")
    status, detector = struct.unpack("<II", device.call("peek", _STATUS, 8))
    if not detector & _ENABLE:
        report.fact("Brown-out", "the detector is off, so not armed; the game arms it as it starts")
        return
    level = f"{1.5 + 0.006 * (detector >> 16 & 0xFF):.2f} V"
    state = "armed" if detector & _ACTION == _ACTION_RESET else "on but not armed"
    supply = "below" if status & _BELOW_LEVEL else "above"
    reading = f"the supply is {supply} that" if status & _READY else "it gives no reading"
    report.fact("Brown-out", f"the detector is {state} at {level}, and {reading}")
    if status & _READY and status & _BELOW_LEVEL:
        report.fault(f"The supply is below {level}. {_REMEDY}")
    elif state == "armed" and detector >> 16 & 0xFF == _LOW_LEVEL:
        report.fault(f"The game found the supply low, and so lowered that level. {_REMEDY}")
