"""The loader. It makes the compiled game appear in /arcade2048, and starts it.

On a SAMD51 that folder is a ROMFS image in spare flash, whose code runs in place and so takes
little heap. On an RP2040 it is an ordinary folder. The simulator runs the source, and needs none
of this. docs/design.md has the design.

Compiled, this file must fit one 2 KiB block, so what only an unpack needs is in `_unpack`.
"""

import sys

import vfs
from deflate import RAW, DeflateIO
from micropython import const
from uctypes import addressof, bytearray_at

# Files may extend these built-in modules, so importing one first searches the whole path, which
# takes 15 ms. With the path empty it takes none.
_path, sys.path = sys.path, []
from binascii import crc32
from io import BytesIO
from os import listdir
from struct import unpack

sys.path = _path

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

FOLDER = const("/arcade2048")
_FIRST_PART = const("/pack2048.00")
# A format mark; the image's size and CRC-32; and the same for `_unpack` and for the packed copy,
# whose sizes are 0 if there is none.
_HEADER = const("<4s6I")
HEADER_BYTES = const(28)
_FORMAT = const(b"A2K1")
CUT_SHORT = const(
    "the install of arcade2048 was cut short. Copy it again, or run `arcade2048 flash`"
)
_OVERWRITTEN = const("the game's image in flash was overwritten. Run `arcade2048 flash`")
# The game imports these. They are put in `sys.modules` beforehand, to save the same searches.
_BUILT_INS = const("array binascii collections io json machine os struct time")

_mounted = False


class RamFiles:
    """A read-only filesystem over a dictionary of paths, with just what `import` needs."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def mount(self, read_only: bool = True, make: bool = False) -> None:
        pass

    umount = mount

    def stat(self, path: str) -> tuple[int, ...]:
        for name in self.files:
            if (name + "/").startswith(path + "/"):
                return (0x8000 if name == path else 0x4000,) * 10  # A file, or a folder.
        raise OSError(2)

    def open(self, path: str, mode: str) -> "Any":
        """Open a module. It is imported only once, so its bytes are let go."""
        return BytesIO(self.files.pop(path))


def import_from(path: list[str], name: str) -> "Any":
    outer, sys.path = sys.path, path
    try:
        return __import__(name)
    finally:
        sys.path = outer


def _mount() -> None:
    global _mounted
    if _mounted:
        return
    try:
        with open(_FIRST_PART, "rb") as file:
            header = file.read(HEADER_BYTES)
        mark, size, crc, *packed = unpack(_HEADER, header)
        if sys.platform == "rp2":  # This file is copied first, and the header last.
            with open(FOLDER + "/BUILD", "rb") as file:
                mark = file.read() == header and mark
    except (OSError, ValueError):
        mark = None
    if mark != _FORMAT:
        raise ImportError(CUT_SHORT)
    if sys.platform != "rp2":
        vfs.mount(_open_image(size, crc, *packed), FOLDER)
    sys.path.append(FOLDER)
    _mounted = True


def _open_image(size: int, crc: int, code_size: int, code_crc: int, *packed: int) -> "Any":
    """Return the image as a filesystem, unpacking it first if it is not in flash."""
    try:  # It ends just below the ROMFS partition, and begins on an erase block's edge.
        address = addressof(vfs.rom_ioctl(2, 0)) - size & ~0x1FFF
    except (AttributeError, TypeError):  # This MicroPython has no such partition.
        address = 0
    if address <= 0 or crc32(bytearray_at(address, size)) != crc:
        if not code_size:
            raise ImportError(_OVERWRITTEN)
        ram = RamFiles()
        ram.files["/_unpack.mpy"] = _read_unpacker(code_size, code_crc)
        vfs.mount(ram, FOLDER)
        try:
            unpacker = import_from([FOLDER], "_unpack")
            if in_ram := unpacker.unpack(ram.files, address, size, code_size, *packed):
                return in_ram
        finally:
            vfs.umount(FOLDER)
    return vfs.VfsRom(bytearray_at(address, size))  # type: ignore[abstract, attr-defined, unused-ignore]


def _read_unpacker(size: int, crc: int) -> bytes:
    """`_unpack` comes first in the packed copy, so it lies within the first part."""
    with open(_FIRST_PART, "rb") as file:
        file.seek(HEADER_BYTES)
        try:
            code: bytes = DeflateIO(file, RAW, 15).read(size)
        except (OSError, EOFError):
            code = b""
    if crc32(code) != crc:
        raise ImportError(CUT_SHORT)
    return code


def stand_in_for(name: str) -> None:
    """Turn the stub in /lib that is being imported into the real module of its name."""
    stub = sys.modules.pop(name)
    _mount()
    for key, value in import_from([FOLDER] + sys.path, name).__dict__.items():
        setattr(stub, key, value)


def claim() -> None:
    """Put the game's modules before any of the same names that the owner has or has imported."""
    _mount()
    for name in _BUILT_INS.split():
        sys.modules.setdefault(name, import_from([], name))
    sys.path.insert(0, FOLDER)
    ours = [name.split(".")[0] for name in listdir(FOLDER)]
    for name, module in list(sys.modules.items()):
        if name.split(".")[0] in ours and not getattr(module, "__file__", "").startswith(FOLDER):
            del sys.modules[name]


def run_main() -> None:
    """Run the game's main.py."""
    claim()
    execfile(FOLDER + "/main.py", {"__name__": "__main__"})  # noqa: F821
