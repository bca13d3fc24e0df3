"""The loader. It makes the compiled game appear in /arcade2048, and starts it.

On a SAMD51 that folder is a ROMFS image in spare flash, whose code runs in place and so takes
little heap. On an RP2040 it is an ordinary folder. The simulator runs the source, and needs none
of this. docs/design.md has the design.

Compiled, this file must fit one 2 KiB block, so what only an unpack needs is in `_unpack`.
"""

import sys

import vfs
from deflate import RAW, DeflateIO
from uctypes import addressof, bytearray_at

# Files may extend these built-in modules, so importing one first searches the whole path, which
# takes 15 ms. With the path empty it takes none.
_path, sys.path = sys.path, []
from binascii import crc32
from io import BytesIO
from os import listdir
from struct import unpack_from

sys.path = _path

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

FOLDER = const("/arcade2048")
# `mpremote cp` copies this file last, so until a copy is whole it names the game that was there.
HEADER_FILE = const("/pack2048.hdr")
# A format mark, and then the size and CRC-32 of each of the image, `_unpack` and the packed copy.
# The last two have sizes of 0 if there is no packed copy. Only the laptop reads what follows.
_HEADER = const("<4sIIHIHI")
_FORMAT = const(b"A2K2")
_FIRST_PART = const("/pack2048.00")
CUT_SHORT = const("the install was cut short. Run `arcade2048 flash`")
_OVERWRITTEN = const("the game's image was overwritten. Run `arcade2048 flash` on stock 1.29")
# The game imports these. They are put in `sys.modules` beforehand, to save the same searches.
_BUILT_INS = const("array binascii collections io json machine os struct time")

_GET_SEGMENT = const(2)  # The call of `vfs.rom_ioctl` that returns a ROMFS partition.
_ERASE_BYTES = const(8192)
_WINDOW_BITS = const(15)  # Deflate's window is 32 KiB.
_IS_FILE = const(0x8000)
_IS_FOLDER = const(0x4000)
_STAT_FIELDS = const(10)
_ENOENT = const(2)

_mounted = False


class RamFiles:
    """A read-only filesystem over a dictionary of paths, with just what `import` needs."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def mount(self, read_only: bool = True, make: bool = False) -> None:
        pass

    umount = mount

    def stat(self, path: str) -> tuple[int, ...]:
        """Return a path's kind in every field, since `import` reads only the first."""
        for name in self.files:
            if (name + "/").startswith(path + "/"):
                return (_IS_FILE if name == path else _IS_FOLDER,) * _STAT_FIELDS
        raise OSError(_ENOENT)

    def open(self, path: str, mode: str) -> "Any":
        """Open a module. It is imported only once, so its bytes are freed."""
        return BytesIO(self.files.pop(path))


def import_from(path: list[str], name: str) -> "Any":
    """Import a module with `path` in place of `sys.path`."""
    outer, sys.path = sys.path, path
    try:
        return __import__(name)
    finally:
        sys.path = outer


def _mount() -> None:
    global _mounted
    if _mounted:
        return
    if sys.platform == "rp2":
        __import__("_update").make_ready()
    else:
        vfs.mount(_open_image(*_read_header()), FOLDER)
    sys.path.append(FOLDER)
    _mounted = True


def _read_header() -> list[int]:
    """Return the header's sizes and CRCs."""
    try:
        with open(HEADER_FILE, "rb") as file:
            mark, *figures = unpack_from(_HEADER, file.read())
        if mark == _FORMAT:
            return figures
    except (OSError, ValueError):
        pass
    raise ImportError(CUT_SHORT)


def _open_image(size: int, crc: int, code_size: int, code_crc: int, *packed: int) -> "Any":
    """Return the image as a filesystem, unpacking it first if it is not in flash."""
    try:  # It ends just below the ROMFS partition, and begins on an erase block's edge.
        address = (addressof(vfs.rom_ioctl(_GET_SEGMENT, 0)) - size) & ~(_ERASE_BYTES - 1)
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
    try:
        with open(_FIRST_PART, "rb") as file:
            code: bytes = DeflateIO(file, RAW, _WINDOW_BITS).read(size)
        if crc32(code) == crc:
            return code
    except (OSError, EOFError):
        pass
    raise ImportError(CUT_SHORT)


def _module_names() -> list[str]:
    return [name.split(".")[0] for name in listdir(FOLDER)]


def replace(name: str) -> None:
    """Replace the stub in /lib that is being imported with the real module of its name."""
    stub = sys.modules.pop(name)
    _mount()
    if name not in _module_names():  # The stub is left from another build.
        raise ImportError(name + " is not in this build")
    for key, value in import_from([FOLDER] + sys.path, name).__dict__.items():
        setattr(stub, key, value)


def put_game_first_on_path() -> None:
    """Put the game's modules before any of the same names that the owner has or has imported."""
    _mount()
    for name in _BUILT_INS.split():
        sys.modules.setdefault(name, import_from([], name))
    sys.path.insert(0, FOLDER)
    ours = _module_names()
    for name, module in list(sys.modules.items()):
        if name.split(".")[0] in ours and not getattr(module, "__file__", "").startswith(FOLDER):
            del sys.modules[name]


def run_main() -> None:
    """Run the game's main.py."""
    put_game_first_on_path()
    execfile(FOLDER + "/main.py", {"__name__": "__main__"})  # noqa: F821
