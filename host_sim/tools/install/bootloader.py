"""Installs MicroPython on a board that is in its bootloader."""

import os
import re
import time
from pathlib import Path

import serial
from serial.tools import list_ports

from host_sim import userdata
from host_sim.problem import Problem
from host_sim.tools.board import device, drives, shell
from host_sim.tools.board.drives import Drive
from host_sim.tools.build import Firmware, bundle, fit, stock, trial
from host_sim.wiring import uf2
from host_sim.wiring.boardfile import BoardFile
from host_sim.wiring.ports import DOWNLOADS, HOW_TO_ENTER, INFO, SUPPORTED_NAME

_POLLS, _POLL_S = 240, 0.25  # A minute.
_SETTLE_S = 2  # A new serial port can be listed before its permissions are set.
_TO_PROMPT = b"\x03\x02\r"  # Ctrl-C stops a program, and Ctrl-B leaves the raw prompt.
_MEANWHILE = (
    "Waiting up to a minute for the bootloader's drive. Ctrl-C stops.\n"
    f"  {HOW_TO_ENTER['samd']}\n"
    f"  {HOW_TO_ENTER['rp2']}\n"
    "  Use a cable that carries data. If the drive shows up unmounted, open it."
)


def choose_drive(path: Path | None) -> Drive:
    """Wait for the drive at `path`, or for any. If there are several, the user picks one."""
    found = _wait_for_drives(path)
    if len(found) == 1:
        return found[0]
    choices = {str(number): drive for number, drive in enumerate(found, 1)}
    for number, drive in choices.items():
        print(f"{number}. {drive}")
    try:
        return choices[input("Which is the handheld? Type its number: ").strip()]
    except (KeyError, EOFError):
        raise Problem("No drive was chosen, so nothing was changed. --drive names one.") from None


def _wait_for_drives(path: Path | None) -> list[Drive]:
    complaints: list[str] = []
    told = set()
    for poll in range(_POLLS + 1):
        if poll:
            time.sleep(_POLL_S)
        found, complaints = drives.look([path] if path else None)
        if found:
            return found
        if path and not complaints and _is_occupied(path):
            raise Problem(f"{path} is not a bootloader's drive: it has no {INFO}.")
        for message in (_MEANWHILE, *complaints):
            if message not in told:
                told.add(message)
                print(message, flush=True)
    if complaints:
        raise Problem(f"{' '.join(complaints)} Nothing was changed.")
    raise Problem(
        f"No bootloader drive found{f' at {path}' if path else ''}, so nothing was changed."
        f" Try another cable. If a drive with an {INFO} does not mount by itself,"
        " mount it and give its folder as --drive."
    )


def _is_occupied(path: Path) -> bool:
    """Return whether something other than a drive is here. An empty folder may await a mount."""
    try:
        names = [name.upper() for name in os.listdir(path)]
    except OSError:
        return os.path.isfile(path)
    return bool(names) and INFO not in names


def install_micropython(
    file: Path, drive_path: Path | None, serial_port: str | None, board: BoardFile | None
) -> str:
    """Back the board up, copy the file to it, and return MicroPython's serial port."""
    image = uf2.load(file)
    drive = choose_drive(drive_path)
    chip = drive.chip()
    if chip is None:
        raise Problem(drives.download_advice(drive))
    try:
        image.check_is_micropython(chip, bool(re.search(r"SAMD51[JNP]20", drive.info)))
        stock.check_version(image)
    except Problem as problem:
        remedy = f"Use version {SUPPORTED_NAME} from {DOWNLOADS[chip]}"
        raise Problem(f"{problem} Nothing was changed. {remedy}") from None
    if board:
        board.check(chip)
    firmware = Firmware.compile(chip)
    trial.warnings(firmware)  # The install prints them. Here it only matters that it may raise.
    if chip == "samd" and stock.has_stock_layout(image, chip):
        fit.check_beside(firmware, image)
    _back_up(drive, image, chip)
    watch = _SerialPortWatch(serial_port)
    print(f"Copying {file.name} to {drive}.", flush=True)
    _copy(image.data, drive)
    print("Waiting for MicroPython to start.", flush=True)
    for _ in range(_POLLS):
        if name := watch.micropython():
            time.sleep(_SETTLE_S)
            return name
        time.sleep(_POLL_S)
    raise Problem(
        "MicroPython's port did not appear. Press reset once and run"
        f" `{_finishing_command(serial_port, board)}`."
        " If the drive comes back instead, the copy was cut short: run this command again."
    )


def _back_up(drive: Drive, image: uf2.Uf2, chip: str) -> None:
    replaces_files = bundle.is_bundle(image, chip)
    if (drive.path / "CURRENT.UF2").exists():
        current = uf2.load(drive.path / "CURRENT.UF2")
        print(f"Kept what is on the board as {userdata.back_up('CURRENT.UF2', current.data)}")
        if replaces_files:
            print(f"{image.name} is a bundle, so it replaces the board's files.")
    elif replaces_files:
        raise Problem(
            f"{image.name} is a bundle, which replaces the board's files, and this bootloader"
            " offers no backup. Copy it onto the drive yourself, or give MicroPython's own file,"
            f" from {DOWNLOADS[chip]}"
        )
    else:
        print("This bootloader offers no CURRENT.UF2, so there is no backup.")


def _finishing_command(serial_port: str | None, board: BoardFile | None) -> str:
    words = ["arcade2048", "flash"]
    for option, value in (("--board", board and board.source), ("--port", serial_port)):
        if value:
            words += [option, shell.quote(shell.plain(value))]
    return " ".join(words)


class _SerialPortWatch:
    """Tells MicroPython's serial port from the bootloader's, which often has the same name.

    Make one while the board is still in its bootloader.
    """

    def __init__(self, wanted: str | None) -> None:
        self._wanted = wanted
        self._other_boards = set(device.micropython_ports())
        self._bootloader_ids = _usb_ids(wanted) if wanted else None

    def micropython(self) -> str | None:
        """Return the port on which MicroPython has started, if it has."""
        ports = set(device.micropython_ports())
        self._other_boards &= ports
        if wanted := self._wanted:
            if _device(wanted) in map(_device, ports):
                return wanted
            # Some boards' builds have their maker's ids. The bootloader's port is left shut,
            # since Linux would give MicroPython another name while that one is held.
            ids = _usb_ids(wanted)
            if (ids is None or ids != self._bootloader_ids) and _shows_prompt(wanted):
                return wanted
        new = min(ports - self._other_boards, default=None)
        if new and wanted:
            print(f"MicroPython is on {new}, not on {wanted}.")
        return new


def _device(name: str) -> str:
    return os.path.normcase(os.path.realpath(name) if os.path.islink(name) else name)


def _usb_ids(name: str) -> tuple[int | None, int | None] | None:
    ports = (port for port in list_ports.comports() if _device(port.device) == _device(name))
    return next(((port.vid, port.pid) for port in ports), None)


def _shows_prompt(name: str) -> bool:
    try:
        with serial.Serial(name, 115200, timeout=_POLL_S, write_timeout=_POLL_S) as line:
            line.write(_TO_PROMPT)
            return line.read_until(b">>> ").endswith(b">>> ")
    except OSError:
        return False


def _copy(data: bytes, drive: Drive) -> None:
    try:
        with (drive.path / "NEW.UF2").open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The board restarts on its last block, often before the system has finished with it.
        time.sleep(_SETTLE_S)
        still_there, _ = drives.look([drive.path])
        if still_there:
            raise Problem(f"Cannot write to {drive}: {error.strerror}.") from None
