"""The RP2040's store: the journal's records, kept in a file.

That port's littlefs blocks are whole erase sectors, so a rename is atomic there. The
previous file is kept to fall back on. To spare the flash, records wait a few seconds.
"""

from micropython import const
from uos import rename
from utime import ticks_diff, ticks_ms

from saves import VERSION, seal, unseal

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from _mpy_shed.time_mp import _TicksMs

_CURRENT = const("/2048.sav")
_PREVIOUS = const("/2048.bak")
_DRAFT = const("/2048.new")
_LONGEST_BYTES = const(4096)
_DELAY_MS = const(3000)  # Of the promised five seconds, two are left for the game to call `tend`.


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return bytes(file.read(_LONGEST_BYTES))
    except OSError:
        return b""


class SaveFile:
    """Has the methods of `saves.Journal`, and its `ok` and `newer`."""

    def __init__(self) -> None:
        self._files = (_read(_CURRENT), _read(_PREVIOUS))
        self._latest: dict[bytes, bytes] = {}
        self._unsaved_since: _TicksMs | None = None
        self.newer = any(version > VERSION for data in self._files for version, _ in unseal(data))
        self.ok = not self.newer

    def load(self, kind: bytes, take: "Callable[[bytes], bool]") -> bool:
        """Offer `take` each payload of a kind, newest first, and return whether it took one."""
        for data in self._files:
            for version, payload in unseal(data, kind):
                if version == VERSION and take(payload):
                    self._latest[kind] = payload
                    return True
        return False

    def save(self, kind: bytes, payload: bytes) -> None:
        """Take a record, to be written within a few seconds."""
        self._latest[kind] = payload
        if self._unsaved_since is None:
            self._unsaved_since = ticks_ms()
        self.tend(0)

    def tend(self, idle_ms: int) -> None:
        """Write what has waited long enough, whether or not the player has paused."""
        since = self._unsaved_since
        if since is not None and ticks_diff(ticks_ms(), since) >= _DELAY_MS:
            self.flush()

    def flush(self) -> None:
        """Write what is waiting."""
        if self.ok and self._unsaved_since is not None:
            data = b"".join([seal(kind, self._latest[kind]) for kind in sorted(self._latest)])
            try:
                with open(_DRAFT, "wb") as file:
                    file.write(data)
                self.ok = _read(_DRAFT) == data
                if self.ok:
                    if _read(_CURRENT):
                        rename(_CURRENT, _PREVIOUS)
                    rename(_DRAFT, _CURRENT)
            except OSError:
                self.ok = False
        self._unsaved_since = None
