"""Joins stock MicroPython, the game and a filesystem into one UF2 file."""

from pathlib import Path

from littlefs import LittleFSError

from host_sim import userdata
from host_sim.problem import Problem
from host_sim.tools.build import fit, image as game_image, programs, stock, trees, trial
from host_sim.tools.build.filesystem import littlefs, stored_name, write
from host_sim.tools.build.firmware import MARK, Firmware, Tree
from host_sim.wiring import cf2, ports, uf2
from host_sim.wiring.boardfile import BoardFile
from host_sim.wiring.uf2 import Uf2

_RP2_SECTOR = 4096
_BLANK = b"\xff" * uf2.PAYLOAD
_LOSSES = {
    "samd": "The saved game stays. To keep the files too, use the flash command, with --uf2.",
    "rp2": "On an RP2040 the saved game is one of them, and MakeCode's pin table goes too.",
}


def bundle(
    file: Path, out: Path, board: BoardFile | None, language: str | None, program_paths: list[Path]
) -> None:
    """Write the bundle of this MicroPython file, and say how to use it."""
    image = uf2.load(file)
    micropython = stock.examine(image)
    chip = micropython.chip
    _check_wiring(chip, board)
    if out.is_dir():
        out /= trees.DEFAULT_BUNDLE.name
    _check_destination(out, file)
    firmware = Firmware.compile(chip)
    trial.check(firmware)
    if chip == "samd":
        fit.check_beside(firmware, image)
    tree = trees.with_pins(firmware.files(), board.table if board else None)
    tree = trees.with_language(tree, language)
    most_bytes = len(stock.LAYOUTS[chip].filesystem)
    tree |= programs.gather(program_paths, firmware, most_bytes)
    data = join(image, chip, tree, firmware.image if chip == "samd" else b"")
    out.parent.mkdir(parents=True, exist_ok=True)
    userdata.write_whole(out.resolve(), data)
    print(f"Wrote {out}: the game and {micropython.description}.")
    if program_paths:
        print("To list its programs, hold A as the handheld starts, or look in the menu.")
    if micropython.silent:
        print("The game is silent on this MicroPython. Sound needs 1.29.")
    print(f"Copy it onto the bootloader's drive. To get the drive:\n  {ports.HOW_TO_ENTER[chip]}")
    print(f"It replaces all of the board's files, board.json too.\n{_LOSSES[chip]}")


def join(image: Uf2, chip: str, tree: Tree, romfs: bytes = b"") -> bytes:
    """Return one UF2 file with this MicroPython, the game's `romfs`, and a filesystem of the tree.

    It covers the filesystem's blank blocks too, so that nothing is left of another program,
    and it has no block in the SAMD51's saves, which the bootloader therefore leaves alone.
    """
    layout = stock.LAYOUTS[chip]
    memory = dict(image.memory)
    if chip == "rp2":
        # Erratum RP2040-E14: the boot ROM erases once for every 16 block numbers, whatever their
        # addresses (pico-bootrom-rp2040, virtual_disk.c). So every sector must be whole.
        for sector in {address - address % _RP2_SECTOR for address in memory}:
            for address in range(sector, sector + _RP2_SECTOR, uf2.PAYLOAD):
                memory.setdefault(address, _BLANK)
    if romfs:
        memory |= _payloads(game_image.address(len(romfs), layout.program_end), romfs)
    memory |= _payloads(layout.filesystem.start, _filesystem(layout, tree))
    return uf2.encode(memory, chip)


def _payloads(start: int, data: bytes) -> dict[int, bytes]:
    offsets = range(0, len(data), uf2.PAYLOAD)
    return {start + at: data[at : at + uf2.PAYLOAD].ljust(uf2.PAYLOAD, b"\xff") for at in offsets}


def is_bundle(image: Uf2, chip: str) -> bool:
    """Return whether `join` made this. A backup of a board has the game too, but has no gap."""
    filesystem = stock.LAYOUTS[chip].filesystem
    files = image.read(filesystem.start, len(filesystem))
    has_gap = filesystem.start - uf2.PAYLOAD not in image.memory
    return has_gap and len(files) == len(filesystem) and b"# " + MARK in files


def _filesystem(layout: stock.Layout, tree: Tree) -> bytes:
    filesystem = littlefs(layout.block_bytes, len(layout.filesystem) // layout.block_bytes)
    try:
        for path, data in tree.items():
            if folder := path.rpartition("/")[0]:
                filesystem.makedirs(stored_name(folder), exist_ok=True)
            write(filesystem, stored_name(path), data)
    except LittleFSError:
        largest = sorted(tree, key=lambda path: -len(tree[path]))[:3]
        listing = ", ".join(f"{path} ({len(tree[path])} B)" for path in largest)
        raise Problem(
            f"The {len(tree)} files do not fit the board's filesystem. The largest are {listing}."
            f" Files take whole blocks of {layout.block_bytes} bytes, and a folder takes two."
        ) from None
    return bytes(filesystem.context.buffer)


def _check_wiring(chip: str, board: BoardFile | None) -> None:
    if board:
        board.check(chip)
    if chip != "rp2":
        return
    if not board:
        raise Problem(
            "A Pico has no pin map of its own, so its bundle needs --board. Add `--board pico`"
            " for the wiring in docs/boards.md, or give your board's file."
        )
    if complaint := cf2.missing(board.table):
        raise Problem(f"{board.source}: {complaint}. A Pico's bundle needs the whole pin map.")


def _check_destination(out: Path, file: Path) -> None:
    if (out.parent / ports.INFO).exists():
        raise Problem(
            f"{out.parent} is a bootloader's drive. Write the bundle elsewhere, then copy it there."
        )
    if not out.exists():
        return
    if out.samefile(file):
        raise Problem(f"{out} is the file that the bundle is made from. Use another --out.")
    if not _is_earlier_bundle(out):
        raise Problem(f"{out} is in the way and is not a bundle. Move it, or use another --out.")


def _is_earlier_bundle(path: Path) -> bool:
    if not path.is_file():
        return False
    if not path.stat().st_size:  # There is nothing to lose.
        return True
    try:
        image = uf2.load(path)
        return is_bundle(image, image.chip())
    except Problem:
        return False
