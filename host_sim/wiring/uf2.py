"""Reads and writes UF2 files (the format is described in microsoft/uf2's README)."""

import itertools
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from host_sim.problem import Problem
from host_sim.wiring import cf2, chips

LARGEST_FILE = 32 * 1024 * 1024  # 16 MiB of flash, which is the most that an RP2040 can have.
PAYLOAD = 256
PROGRAM_START = {"samd": 0x4000, "rp2": 0x10000000}
_BLOCK = struct.Struct("<8I476sI")
_MAGICS = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
SIGNATURE = struct.pack("<2I", *_MAGICS[:2])
_NOT_FOR_FLASH, _HAS_FAMILY = 0x0001, 0x2000
_SAMD51X19_RAM_END = 0x20030000
_STM32_FLASH = 0x08000000  # Its CURRENT.UF2 names no family (mmoskal/uf2-stm32f, ghostfat.c).
_CF2_MAGIC = struct.pack("<2I", 0x1E9E10F1, 0x20227A79)  # microsoft/uf2, cf2.md
_CF2_HEADER, _CF2_LONGEST = 16, 4096
_MOST_CF2_MAGICS = 64  # Programs that look for a table hold its magic too, but only a few times.


@dataclass(frozen=True)
class Uf2:
    name: str
    data: bytes
    families: frozenset[int]  # Empty if no block names one.
    memory: dict[int, bytes]  # Payloads by address.

    def chip(self) -> str:
        """Return the chip that this file is for. Raises `Problem` if it is not supported."""
        if ours := [chip for chip, family in chips.FAMILIES.items() if family in self.families]:
            return ours[-1]
        if self.families:
            return chips.of_family(min(self.families), self.name)
        if family := self._embedded_table().get(chips.FAMILY_KEY):
            return chips.of_family(family, self.name)
        start = min(self.memory)
        if start >> 24 == PROGRAM_START["rp2"] >> 24:
            return "rp2"
        if start >> 24 == _STM32_FLASH >> 24:
            raise chips.unsupported(self.name, "an STM32")
        if start not in (0, PROGRAM_START["samd"]):
            raise chips.unsupported(self.name, f"a chip whose programs start at {start:#x}")
        # A bootloader holds the text of its INFO_UF2.TXT.
        if other := re.search(rb"Board-ID: (SAM[DL]21)", self.read(0, cf2.SAMD_BOOTLOADER_END)):
            raise chips.unsupported(self.name, f"a {other[1].decode()}")
        return "samd"

    def read(self, start: int, most: int) -> bytes:
        """Return up to `most` bytes of flash, stopping where the file has a gap."""
        address, pieces = start - start % PAYLOAD, []
        while address < start + most and address in self.memory:
            pieces.append(self.memory[address])
            address += PAYLOAD
        return b"".join(pieces)[start % PAYLOAD :][:most]

    def joined(self) -> bytes:
        """Return all of the payloads end to end, whatever gaps lie between them."""
        return b"".join(data for _, data in sorted(self.memory.items()))

    def wiring(self) -> tuple[str, cf2.Table]:
        """Return the chip, and the CF2 table that a board with this flash would find, if any."""
        chip = self.chip()
        places = cf2.RP2_TABLES if chip == "rp2" else [0]
        near = {
            address: data
            for address, data in self.memory.items()
            if any(0 <= address - place < cf2.SAMD_BOOTLOADER_END for place in places)
        }
        return chip, cf2.read(chip, near)

    def table(self) -> cf2.Table:
        """Return a whole CF2 table from anywhere in the file, or an empty one.

        A bootloader's updater carries the table at an address of its own.
        """
        if self.chip() == "rp2":
            return self._table_among(cf2.RP2_TABLES)
        if pointer := self.read(cf2.SAMD_POINTER, 4):
            return self._table_among(struct.unpack("<I", pointer))
        return self._embedded_table()

    def _embedded_table(self) -> cf2.Table:
        return self._table_among(
            address + found.start()
            for address, data in sorted(self.memory.items())
            for found in re.finditer(_CF2_MAGIC[:4], data)
        )

    def _table_among(self, addresses: Iterable[int]) -> cf2.Table:
        tried = itertools.islice(addresses, _MOST_CF2_MAGICS)
        tables = (_whole_table(self.read(address, _CF2_LONGEST)) for address in tried)
        known = {*cf2.NAMES, chips.FAMILY_KEY}
        return next((table for table in tables if not known.isdisjoint(table)), {})

    def check_is_micropython(self, chip: str, large_chip: bool = False) -> None:
        """Raise `Problem` unless this is MicroPython for the chip. A large SAMD51 is an x20."""
        start = PROGRAM_START[chip]
        if (
            self.families - {chips.FAMILIES[chip]}
            or min(self.memory) > start
            or start not in self.memory
        ):
            raise Problem(f"{self.name} is not a program for the {cf2.CHIPS[chip]}.")
        if b"MicroPython" not in self.joined():
            raise Problem(f"{self.name} is not MicroPython.")
        stack_top = int.from_bytes(self.memory[start][:4], "little")
        if chip == "samd" and stack_top > _SAMD51X19_RAM_END and not large_chip:
            raise Problem(f"{self.name} is for a SAMD51 with more memory than this one.")


def _whole_table(data: bytes) -> cf2.Table:
    """Return the table that these bytes start with, or an empty one if it is not all there."""
    if not data.startswith(_CF2_MAGIC) or len(data) < _CF2_HEADER:
        return {}
    (count,) = struct.unpack_from("<I", data, len(_CF2_MAGIC))
    pairs = list(struct.iter_unpack("<2I", data[_CF2_HEADER : len(data) // 8 * 8]))
    entries = list(itertools.takewhile(lambda pair: pair[0], pairs))
    # Makers who edit a table by hand leave its count wrong, so an end marker is enough.
    is_whole = len(entries) < len(pairs) or len(entries) == count
    # As in MakeCode, the first entry for a key counts.
    return dict(reversed(entries)) if is_whole and count < _CF2_LONGEST // 8 else {}


def load(path: Path) -> Uf2:
    try:
        with path.open("rb") as file:
            return parse(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None


def parse(data: bytes, name: str, numbered: bool = True) -> Uf2:
    """Return a file's contents. Raises `Problem` unless every block is there and well formed.

    Without `numbered`, the blocks' numbers are not checked, so files may be joined end to end.
    """
    if len(data) > LARGEST_FILE:
        raise Problem(f"{name} is over the limit of 32 MiB for a UF2 file.")
    if not data.startswith(SIGNATURE):
        raise Problem(f"{name} is not a UF2 file. If it was downloaded, it may be a web page.")
    incomplete = Problem(f"{name} is cut short or has blocks missing. Download or copy it again.")
    if len(data) % _BLOCK.size:
        raise incomplete
    families: set[int] = set()
    memory, numbers = {}, set()
    for index, block in enumerate(_BLOCK.iter_unpack(data)):
        first, second, flags, address, size, number, count, family, payload, last = block
        if (first, second, last) != _MAGICS or size != PAYLOAD or address % PAYLOAD:
            raise Problem(f"{name} is damaged at block {index}. Download or copy it again.")
        if flags & _HAS_FAMILY:
            families.add(family)
        if not flags & _NOT_FOR_FLASH:
            memory[address] = payload[:size]
        if numbered and (count != len(data) // _BLOCK.size or number >= count or number in numbers):
            if families and families.isdisjoint(chips.FAMILIES.values()):
                chips.of_family(min(families), name)  # A Pico 2's file is numbered in two parts.
            raise incomplete
        numbers.add(number)
    if not memory:
        raise Problem(f"{name} holds nothing for a chip's flash.")
    return Uf2(name, data, frozenset(families), memory)


def encode(memory: Mapping[int, bytes], chip: str) -> bytes:
    """Return these payloads as one file, numbered in the order of their addresses."""
    first, second, last = _MAGICS
    count, family = len(memory), chips.FAMILIES[chip]
    return b"".join(
        _BLOCK.pack(first, second, _HAS_FAMILY, address, PAYLOAD, number, count, family, data, last)
        for number, (address, data) in enumerate(sorted(memory.items()))
    )
