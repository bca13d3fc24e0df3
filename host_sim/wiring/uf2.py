"""Reads UF2 files (the format is described in microsoft/uf2's README)."""

import struct
from dataclasses import dataclass
from pathlib import Path

from host_sim.problem import Problem
from host_sim.wiring import cf2

FAMILIES = {"samd": 0x55114460, "rp2": 0xE48BFF56}
LARGEST_FILE = 32 * 1024 * 1024  # 16 MiB of flash, which is the most that an RP2040 can have.
_BLOCK = struct.Struct("<8I476sI")
_MAGICS = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
_NOT_FOR_FLASH, _HAS_FAMILY = 0x0001, 0x2000
_PAYLOAD = 256
_PROGRAM_START = {"samd": 0x4000, "rp2": 0x10000000}
_SAMD51X19_RAM_END = 0x20030000


@dataclass(frozen=True)
class Uf2:
    name: str
    data: bytes
    families: frozenset[int]  # Empty if no block names one.
    memory: dict[int, bytes]  # Payloads by address.

    def wiring(self) -> tuple[str, cf2.Table]:
        """Return the port that this looks made for, and the CF2 table in it, which may be empty."""
        port = "rp2" if FAMILIES["rp2"] in self.families else "samd"
        places = cf2.RP2_TABLES if port == "rp2" else [0]
        near = {
            address: data
            for address, data in self.memory.items()
            if any(0 <= address - place < cf2.SAMD_BOOTLOADER_END for place in places)
        }
        return port, cf2.read(port, near)

    def check_is_micropython(self, port: str, large_chip: bool = False) -> None:
        """Raise `Problem` unless this is MicroPython for the port. A large SAMD51 is an x20."""
        start = _PROGRAM_START[port]
        if self.families - {FAMILIES[port]} or min(self.memory) > start or start not in self.memory:
            raise Problem(f"{self.name} is not a program for the {cf2.CHIPS[port]}.")
        if b"MicroPython" not in b"".join(data for _, data in sorted(self.memory.items())):
            raise Problem(f"{self.name} is not MicroPython.")
        stack_top = int.from_bytes(self.memory[start][:4], "little")
        if port == "samd" and stack_top > _SAMD51X19_RAM_END and not large_chip:
            raise Problem(f"{self.name} is for a SAMD51 with more memory than this one.")


def load(path: Path) -> Uf2:
    try:
        with path.open("rb") as file:
            return parse(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None


def parse(data: bytes, name: str) -> Uf2:
    """Return a file's contents. Raises `Problem` unless every block is there and well formed."""
    if len(data) > LARGEST_FILE:
        raise Problem(f"{name} is over the limit of 32 MiB for a UF2 file.")
    if data[:8] != struct.pack("<2I", *_MAGICS[:2]):
        raise Problem(f"{name} is not a UF2 file. If it was downloaded, it may be a web page.")
    incomplete = Problem(f"{name} is cut short or has blocks missing. Download or copy it again.")
    if len(data) % _BLOCK.size:
        raise incomplete
    families, memory, numbers = set(), {}, set()
    for index, block in enumerate(_BLOCK.iter_unpack(data)):
        first, second, flags, address, size, number, count, family, payload, last = block
        if (first, second, last) != _MAGICS or size != _PAYLOAD or address % _PAYLOAD:
            raise Problem(f"{name} is damaged at block {index}. Download or copy it again.")
        if count != len(data) // _BLOCK.size or number >= count or number in numbers:
            raise incomplete
        numbers.add(number)
        if flags & _HAS_FAMILY:
            families.add(family)
        if not flags & _NOT_FOR_FLASH:
            memory[address] = payload[:size]
    if not memory:
        raise Problem(f"{name} holds nothing for a chip's flash.")
    return Uf2(name, data, frozenset(families), memory)
