"""Finds boards that are in their UF2 bootloader, where they appear as drives."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from host_sim.problem import Problem
from host_sim.wiring import chips, uf2
from host_sim.wiring.ports import DOWNLOADS, INFO, SUPPORTED_NAME

_NOT_ALLOWED = (
    "mount it as your own user, or on macOS allow this terminal to use removable volumes"
    " in Privacy & Security"
)
_OWN_BOOT_PARTITION = re.compile(r"/(boot|efi)(/.*)?")  # It is FAT too, but is no board's.
# How Linux, macOS and Windows name FAT. Other mounts are left alone, as a remote one can hang.
_FAT = re.compile(r"v?fat\d*|msdos|lifs", re.IGNORECASE)


@dataclass(frozen=True)
class Drive:
    path: Path
    info: str  # The text of INFO_UF2.TXT.

    def __str__(self) -> str:
        model = re.search(r"Model: *([ -~]+)", self.info)
        return f"{self.path} ({model[1]})" if model else str(self.path)

    def chip(self) -> str | None:
        """Return "samd" or "rp2", or None for another chip."""
        if "RPI-RP2" in self.info:
            return "rp2"
        if "SAMD51" in self.info.upper():
            return "samd"
        try:  # INFO_UF2.TXT need not name the chip, but CURRENT.UF2 has its family id.
            current = uf2.load(self.path / "CURRENT.UF2")
            named = {*current.families, current.wiring()[1].get(chips.FAMILY_KEY)}
        except Problem:
            return None
        return "samd" if chips.FAMILIES["samd"] in named else None


def look(places: list[Path] | None = None) -> tuple[list[Drive], list[str]]:
    """Return the drives at these places, or at any FAT mount, and why some cannot be read."""
    found, complaints = [], []
    for path in _fat_mounts() if places is None else places:
        try:
            with (path / INFO).open("rb") as file:
                found.append(Drive(path, file.read(1024).decode("ascii", "replace")))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            remedy = _NOT_ALLOWED if isinstance(error, PermissionError) else "plug it in again"
            complaints.append(
                f"There is a drive at {path}, but it cannot be read ({error.strerror})."
                f" If it is the handheld, {remedy}."
            )
    return found, complaints


def _fat_mounts() -> list[Path]:
    # Ask for every mount, or a FAT drive may be left out. On Windows that would query every
    # network share, so there only the local ones are asked for.
    parts = psutil.disk_partitions(sys.platform != "win32")
    mounts = {part.mountpoint for part in parts if _FAT.fullmatch(part.fstype)}
    return [Path(mount) for mount in sorted(mounts) if not _OWN_BOOT_PARTITION.fullmatch(mount)]


def download_advice(drive: Drive) -> str:
    chip = drive.chip()
    if chip is None:
        return f"{drive} is in its bootloader, but does not look like a SAMD51 or an RP2040."
    return (
        f"{drive} is in its bootloader, and needs MicroPython first. Download the .uf2 of"
        f" version {SUPPORTED_NAME} from {DOWNLOADS[chip]} and give it to `arcade2048 flash`"
        " with --uf2."
    )
