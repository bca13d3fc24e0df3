"""Installs MicroPython on a board that is in its bootloader."""

import os
import re
import time
from pathlib import Path

from host_sim import userdata
from host_sim.problem import Problem
from host_sim.tools import device, drives
from host_sim.tools.drives import Drive
from host_sim.wiring import uf2
from host_sim.wiring.boardfile import BoardFile

_POLLS, _POLL_S = 120, 0.25
_SETTLE_S = 2  # A new port can be listed before its permissions are set.


def choose_drive(path: Path | None) -> Drive:
    """Return the drive at `path`, or the only one, or the one that the user picks."""
    if path:
        if drive := drives.at(path):
            return drive
        raise Problem(f"{path} is not a bootloader's drive: it has no INFO_UF2.TXT.")
    found = drives.find()
    if not found:
        raise Problem(
            "No bootloader drive found. Plug the board in, switch it on, and press reset once"
            " (from MakeCode) or twice quickly (from MicroPython); hold BOOTSEL on a Pico."
            " If the drive does not mount by itself, mount it and give its folder as --drive."
        )
    if len(found) == 1:
        return found[0]
    choices = {str(number): drive for number, drive in enumerate(found, 1)}
    for number, drive in choices.items():
        print(f"{number}. {drive}")
    try:
        return choices[input("Which is the handheld? Type its number: ").strip()]
    except (KeyError, EOFError):
        raise Problem("No drive was chosen, so nothing was changed. --drive names one.") from None


def install_micropython(
    file: Path, drive_path: Path | None, port_name: str | None, board: BoardFile | None
) -> str:
    """Back the board up, copy the file to it, and return the serial port that appears."""
    image = uf2.load(file)
    drive = choose_drive(drive_path)
    port = drive.port()
    if port is None:
        raise Problem(drives.download_advice(drive))
    try:
        image.check_is_micropython(port, bool(re.search(r"SAMD51[JNP]20", drive.info)))
    except Problem as problem:
        raise Problem(f"{problem} The right file is at {drives.DOWNLOADS[port]}") from None
    if board:
        board.check(port)
    if (drive.path / "CURRENT.UF2").exists():
        current = uf2.load(drive.path / "CURRENT.UF2")
        print(f"Kept what is on the board as {userdata.back_up('CURRENT.UF2', current.data)}")
    else:
        print("This bootloader offers no CURRENT.UF2, so there is no backup.")
    known = set(device.micropython_ports())
    print(f"Copying {file.name} to {drive}.")
    _copy(image.data, drive)
    print("Waiting for MicroPython to start.")
    for _ in range(_POLLS):
        new = sorted(set(device.micropython_ports()) - known)
        if new or (port_name and Path(port_name).exists()):
            time.sleep(_SETTLE_S)
            return port_name or new[0]
        time.sleep(_POLL_S)
    raise Problem(
        "MicroPython's port did not appear. Press reset once and run `arcade2048 flash`."
        " If the drive comes back instead, the copy was cut short: run this command again."
    )


def _copy(data: bytes, drive: Drive) -> None:
    try:
        with (drive.path / "NEW.UF2").open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The board restarts on its last block, often before the system has finished with it.
        time.sleep(_SETTLE_S)
        if drives.at(drive.path):
            raise Problem(f"Cannot write to {drive}: {error.strerror}.") from None
