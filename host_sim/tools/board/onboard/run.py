"""Sent to the board by `arcade2048 run`, after mpremote's classes for a mounted folder."""

import builtins
import sys

import vfs
from micropython import kbd_intr

from launcher2048 import handover
from launcher2048.runner import execute, print_failure, state_of_the_panel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    RemoteCommand: Any = None
    RemoteFS: Any = None

_EROFS = 30
_ATTENTION = b"\x18"  # It begins a request, and the laptop answers with the same.


class _Requests(RemoteCommand):  # type: ignore[misc]
    """Ctrl-C is off during a request for a file. mpremote would drop one that came then."""

    _was_interrupted = False

    def begin(self, request: int) -> None:
        kbd_intr(-1)
        self.fout.write(_ATTENTION + bytes((request,)))
        while self.fin.read(1) != _ATTENTION:
            self._was_interrupted = True

    def end(self) -> None:
        super().end()
        if self._was_interrupted:
            self._was_interrupted = False
            raise KeyboardInterrupt


class _ReadOnlyFolder(RemoteFS):  # type: ignore[misc]
    def open(self, path: str, mode: str) -> "Any":
        if mode.strip("rbt"):
            raise OSError(_EROFS)
        return super().open(path, mode)

    def remove(self, *paths: str) -> None:
        raise OSError(_EROFS)

    mkdir = rename = rmdir = remove


def run(folder: str, path: str) -> None:
    """Run a program with the laptop's folder in the place that its own would have. Soft-resets."""
    vfs.mount(_ReadOnlyFolder(_Requests()), folder)
    # The link has taken / off the path, and may have silenced `print`.
    sys.path.insert(1, "")
    try:
        del builtins.print
    except (AttributeError, KeyError):
        pass
    if (failure := execute(path)) is None:
        handover.leave(state_of_the_panel(), 0, 0)
    else:
        print(end="\x04")  # The raw prompt puts this between a program's output and its error.
        print_failure(failure)
        sys.exit()
