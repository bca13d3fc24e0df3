"""What is on a board, and how that differs from a build."""

import hashlib
import struct
from dataclasses import dataclass
from typing import NamedTuple

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.device import Device
from host_sim.tools.drives import DOWNLOADS
from host_sim.tools.room import blocks
from host_sim.wiring import boardfile, cf2

SUPPORTED, OLDEST = (1, 29), (1, 28)
_MPY_FORMAT = 0x306  # 6.3, in the low ten bits of sys.implementation._mpy.
_ARCHITECTURES = {"samd": (7, 8), "rp2": (4, 5, 6, 7, 8)}  # Those that load our machine code.


class File(NamedTuple):
    size: int
    head: bytes
    sha256: bytes


@dataclass(frozen=True)
class Identity:
    platform: str
    version: tuple[int, int, int]
    machine: str
    mpy: int
    heap: int

    def __str__(self) -> str:
        return f"MicroPython {'.'.join(map(str, self.version))} on {self.machine or self.platform}"

    @property
    def silent(self) -> bool:
        """Whether this MicroPython's DAC is too old to play the game's sounds."""
        return self.platform == "samd" and self.version[:2] < SUPPORTED

    def check(self) -> None:
        """Raise `Problem` unless the game can run on this MicroPython."""
        wrong_chip = Problem(f"This is {self}. The game needs a SAMD51 or an RP2040.")
        if self.platform not in DOWNLOADS:
            raise wrong_chip
        remedy = (
            f"Download 1.29 from {DOWNLOADS[self.platform]}, run `mpremote bootloader`,"
            " and then `arcade2048 flash --uf2 FILE`. That may erase the board's files."
        )
        if self.version[:2] < OLDEST:
            raise Problem(f"{self} is too old. {remedy}")
        if self.mpy >> 10 & 15 not in _ARCHITECTURES[self.platform]:
            raise wrong_chip
        if self.mpy & 0x3FF != _MPY_FORMAT:
            raise Problem(f"{self} cannot load modules compiled for 1.29. {remedy}")


def identify(device: Device) -> Identity:
    device.load("survey")
    return Identity(**device.call("identity"))


class Survey:
    """Reads the board's files and wiring. Call `identify` first."""

    def __init__(self, device: Device, port: str) -> None:
        self.port = port
        self.block_size, self.block_count = device.call("capacity")
        entries = device.call("files", timeout_s=120)
        self.folders = {path for path, entry in entries.items() if entry is None}
        self.files = {path: File(*entry) for path, entry in entries.items() if entry}
        self.factory = _read_table(device, port)
        self.overrides: cf2.Table | None = {}  # None for a file that the board would refuse.
        if "board.json" in self.files:
            self.overrides = boardfile.read_plain(device.read("board.json"))

    @property
    def table(self) -> cf2.Table:
        return self.factory | (self.overrides or {})

    def changed(self, tree: build.Tree) -> list[str]:
        """Return the build's files that the board lacks, or has otherwise."""
        return [
            path
            for path, data in tree.items()
            if path not in self.files or self.files[path].sha256 != hashlib.sha256(data).digest()
        ]

    def stale(self, tree: build.Tree) -> list[str]:
        """Return modules of other builds, and source files that would hide our modules."""
        hiding = {f"lib/{name}.py" for name in build.module_names()}
        return sorted(
            path
            for path, file in self.files.items()
            if path in hiding
            or (path not in tree and path != "board.json" and build.is_ours(path, file.head))
        )

    def in_the_way(self, tree: build.Tree) -> list[str]:
        """Return folders that would hide our modules, and a file where our folder must go."""
        names = {path.removesuffix(".mpy") for path in tree} | set(tree)
        return sorted(self.folders & names | {"lib"} & set(self.files))

    def blocks_with(self, tree: build.Tree) -> int:
        """Return the blocks in use once the build is installed. statvfs is not to be trusted."""
        stale = self.stale(tree)
        sizes = {path: file.size for path, file in self.files.items() if path not in stale}
        sizes |= {path: len(data) for path, data in tree.items()}
        folders = self.folders | {"", "lib"}
        return 2 * len(folders) + sum(blocks(size, self.block_size) for size in sizes.values())


def _read_table(device: Device, port: str) -> cf2.Table:
    if port == "samd":
        memory = {cf2.SAMD_POINTER: device.call("peek", cf2.SAMD_POINTER, 4)}
        (start,) = struct.unpack("<I", memory[cf2.SAMD_POINTER])
        if 0 < start < cf2.SAMD_BOOTLOADER_END and not start % 4:
            memory[start] = device.call("peek", start, min(2048, cf2.SAMD_BOOTLOADER_END - start))
    else:
        memory = {start: device.call("peek", start, 2048) for start in cf2.RP2_TABLES}
    return cf2.read(port, memory)


def survey_installed(device: Device) -> tuple[Identity, Survey]:
    """Survey a board for a program that uses the game's modules, so needs this version of them."""
    identity = identify(device)
    identity.check()
    survey = Survey(device, identity.platform)
    if any(path != "main.py" for path in survey.changed(build.compile_tree(survey.port))):
        raise Problem("The board does not have this version. Run `arcade2048 flash` first.")
    return identity, survey
