"""Makes a SAMD51's filesystem read-only, since a power cut inside a write can wreck it."""

import builtins
import sys

import vfs
from uos import chdir, getcwd

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_EROFS = const(30)
_BLOCK_ERASE = const(6)  # The `ioctl` by which littlefs erases, even when it is mounted read-only.
_ADVICE = const("Files are read-only while a program runs. Keep values with savedata.")

_open = open
_writable: "Any" = None  # The port's own filesystem, while it is set aside.


class _ReadOnlyFlash:
    """The filesystem's block device, with no `writeblocks` and no erase."""

    def __init__(self) -> None:
        self._flash = __import__("samd").Flash()
        self.readblocks = self._flash.readblocks

    def ioctl(self, operation: int, block: int) -> "Any":
        return -_EROFS if operation == _BLOCK_ERASE else self._flash.ioctl(operation, block)


def _open_to_read(path: str, mode: str = "r", *others: "Any", **options: "Any") -> "Any":
    """littlefs refuses some writes only as the file is closed, which a program may never do."""
    if mode.strip("rbt"):
        raise OSError(_EROFS)
    return _open(path, mode, *others, **options)


def lock() -> None:
    """Refuse every write, until `unlock` or a soft reset."""
    global _writable
    if sys.platform != "samd":
        return
    mounts: Any = vfs.mount()
    _writable = next(filesystem for filesystem, path in mounts if path == "/")
    read_only = vfs.VfsLfs2(_ReadOnlyFlash(), progsize=256)  # type: ignore[abstract, arg-type, unused-ignore]
    vfs.umount("/")
    vfs.mount(read_only, "/", readonly=True)
    builtins.open = _open_to_read  # type: ignore[assignment, unused-ignore]


def unlock() -> None:
    """Allow writes again, if they were refused."""
    global _writable
    if _writable:
        folder = getcwd()
        vfs.umount("/")
        vfs.mount(_writable, "/")
        builtins.open, _writable = _open, None
        chdir(folder)


def explain(error: BaseException) -> object:
    """Return the message for an error. That of a refused write is only a number."""
    return _ADVICE if isinstance(error, OSError) and error.args == (_EROFS,) else error
