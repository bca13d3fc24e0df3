"""Finds boards that are in their UF2 bootloader, where they appear as drives."""

import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from host_sim.problem import Problem
from host_sim.wiring import uf2

DOWNLOADS = {
    "samd": "https://micropython.org/download/SAMD_GENERIC_D51X19/",
    "rp2": "https://micropython.org/download/RPI_PICO/",
}
# How Linux, macOS and Windows name FAT. Other mounts are left alone, as a remote one can hang.
_FAT = re.compile(r"v?fat\d*|msdos|lifs", re.IGNORECASE)


@dataclass(frozen=True)
class Drive:
    path: Path
    info: str  # The text of INFO_UF2.TXT.

    def __str__(self) -> str:
        model = re.search(r"Model: *([ -~]+)", self.info)
        return f"{self.path} ({model[1]})" if model else str(self.path)

    def port(self) -> str | None:
        """Return "samd" or "rp2", or None for another chip."""
        if "RPI-RP2" in self.info:
            return "rp2"
        if "SAMD51" in self.info.upper():
            return "samd"
        try:  # A maker need not name the chip, but its flash gives it away.
            current = uf2.load(self.path / "CURRENT.UF2")
        except Problem:
            return None
        family = uf2.FAMILIES["samd"]
        return (
            "samd" if family in current.families or current.wiring()[1].get(209) == family else None
        )


def at(path: Path) -> Drive | None:
    """Return the bootloader drive that is mounted here, if one is."""
    try:
        with (path / "INFO_UF2.TXT").open("rb") as file:
            return Drive(path, file.read(1024).decode("ascii", "replace"))
    except OSError:
        return None


def find() -> list[Drive]:
    mounts = {
        part.mountpoint for part in psutil.disk_partitions(True) if _FAT.fullmatch(part.fstype)
    }
    return [drive for mount in sorted(mounts) if (drive := at(Path(mount)))]


def download_advice(drive: Drive) -> str:
    port = drive.port()
    if port is None:
        return f"{drive} is in its bootloader, but does not look like a SAMD51 or an RP2040."
    return (
        f"{drive} is in its bootloader, and needs MicroPython first. Download the .uf2 of"
        f" version 1.29 from {DOWNLOADS[port]} and run `arcade2048 flash --uf2 FILE`."
    )
