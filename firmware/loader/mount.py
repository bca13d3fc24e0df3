"""Makes the compiled game appear in /arcade2048, and starts it. On a board it is lib/_pack.mpy.

On a SAMD51 that folder is a ROMFS image in spare flash, whose code runs in place and so takes
little heap. On an RP2040 it is an ordinary folder. The simulator runs the source, and needs no
loader. docs/design.md has the design.

Compiled, this file must fit one 2 KiB block, so the code that writes flash travels in the packed
copy, ahead of the image.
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

_FOLDER = const("/arcade2048")
# `mpremote cp` copies this file last. Until a copy is complete, it describes the earlier game.
_HEADER_FILE = const("/pack2048.hdr")
# A format mark, the image's size and CRC-32, the unpacker's size, and the packed copy's size and
# CRC-32. The last three are 0 if there is no packed copy. Only the laptop reads what follows.
_HEADER = const("<4sIIH4xHI")
_FORMAT = const(b"A2K2")
_CUT_SHORT = const("the install was cut short. Run `python3 scripts/arcade2048 flash`")
_OVERWRITTEN = const("the game's image was overwritten. Run `python3 scripts/arcade2048 flash`")
_NO_PARTITION = const("this MicroPython has no ROMFS. Install stock 1.29")

_GET_SEGMENT = const(2)  # The call of `vfs.rom_ioctl` that returns a ROMFS partition.
_ERASE_BYTES = const(8192)
_PART_BYTES = const(4092)
_WINDOW_BITS = const(15)  # Deflate's window is 32 KiB.

# The path for our own imports. It leaves out /, where a folder such as "time" would be imported.
_LIBRARIES = [".frozen", "/lib"]

_mounted = False
# The unpacker's ROMFS. MicroPython goes on pointing to the names inside it, even after it is
# unmounted, so it must never be collected.
_unpacker = b""


def _import_from(path: list[str], name: str) -> "Any":
    """Import a module with `path` in place of `sys.path`."""
    outer, sys.path = sys.path, path
    try:
        return __import__(name)
    finally:
        sys.path = outer


def _mount_romfs(image: "bytes | bytearray") -> None:
    vfs.mount(vfs.VfsRom(image), _FOLDER)  # type: ignore[abstract, attr-defined, unused-ignore]


def _mount() -> None:
    global _mounted
    if _mounted:
        return
    if sys.platform != "rp2":
        _mount_romfs(_find_image())
    elif not _import_from(_LIBRARIES, "_update").make_ready(_FOLDER, _HEADER_FILE):
        raise ImportError(_CUT_SHORT)
    sys.path.append(_FOLDER)
    _mounted = True


def _find_image() -> bytearray:
    """Return the flash that holds the image, having first unpacked it if it is not there."""
    try:
        with open(_HEADER_FILE, "rb") as file:
            mark, size, crc, unpacker_size, *packed = unpack_from(_HEADER, file.read())
    except (OSError, ValueError):
        mark = b""
    if mark != _FORMAT:
        raise ImportError(_CUT_SHORT)
    try:  # The image ends just below the ROMFS partition, and begins on an erase block's edge.
        address = (addressof(vfs.rom_ioctl(_GET_SEGMENT, 0)) - size) & ~(_ERASE_BYTES - 1)
    except (AttributeError, TypeError):
        raise ImportError(_NO_PARTITION)  # noqa: B904  (MicroPython warns of `from`.)
    if crc32(bytearray_at(address, size)) != crc:
        if not unpacker_size:
            raise ImportError(_OVERWRITTEN)
        _unpack(_open_packed_copy(*packed), unpacker_size, address)
    return bytearray_at(address, size)


def _open_packed_copy(size: int, crc: int) -> "Any":
    """Return the stream that /pack2048.00 and the files after it hold, if they are whole."""
    packed, found = BytesIO(size), 0
    try:
        for start in range(0, size, _PART_BYTES):
            with open(f"/pack2048.{start // _PART_BYTES:02}", "rb") as file:
                part = file.read(_PART_BYTES)
            packed.write(part)
            found = crc32(part, found)
    except OSError:
        found = -1
    if found != crc:
        raise ImportError(_CUT_SHORT)
    packed.seek(0)
    return DeflateIO(packed, RAW, _WINDOW_BITS)


def _unpack(stream: "Any", unpacker_size: int, address: int) -> None:
    """The stream begins with the unpacker, a small ROMFS whose modules write the rest to flash."""
    global _unpacker
    _unpacker = stream.read(unpacker_size)
    try:
        _mount_romfs(_unpacker)
    except OSError:  # The copy is an earlier version's, and this loader is from a later one.
        raise ImportError(_CUT_SHORT)  # noqa: B904
    try:
        _import_from([_FOLDER], "_unpack").write_image(stream, address)
    finally:
        vfs.umount(_FOLDER)


def _module_names() -> list[str]:
    return [name.split(".")[0] for name in listdir(_FOLDER)]


def replace(name: str) -> None:
    """Replace the stub in /lib that is being imported with the real module of its name."""
    stub = sys.modules.pop(name)
    _mount()
    if name not in _module_names():  # The stub is left from another build.
        raise ImportError(name + " is not in this build")
    for key, value in _import_from([_FOLDER] + _LIBRARIES, name).__dict__.items():
        setattr(stub, key, value)


def put_game_first_on_path() -> None:
    """Put the game's modules before any of the same names that the owner has or has imported."""
    _mount()
    sys.path.insert(0, _FOLDER)
    ours = _module_names()
    for name, module in list(sys.modules.items()):
        if name.split(".")[0] in ours and not getattr(module, "__file__", "").startswith(_FOLDER):
            del sys.modules[name]


def run_main() -> None:
    """Run the game's main.py."""
    put_game_first_on_path()
    execfile(_FOLDER + "/main.py", {"__name__": "__main__"})  # noqa: F821
