"""The RP2040's store: the journal's records, kept in a file.

That port's littlefs blocks are whole erase sectors, so a rename is atomic there. The
previous file is kept to fall back on. To spare the flash, records wait a few seconds.
"""

from os import rename
from time import ticks_diff, ticks_ms

from store2048.records import GAME, VERSION, encode_record, find_records, try_load

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from _mpy_shed.time_mp import _TicksMs

    from store2048.records import Found, Loader

_CURRENT = const("/2048.sav")
_PREVIOUS = const("/2048.bak")
_DRAFT = const("/2048.new")
_LONGEST_BYTES = const(16384)
# The file keeps this many game records, since undo after a restart needs an earlier one. Any more
# would make the file too large for littlefs to write without an erase.
_GAMES_KEPT = const(6)
_DELAY_MS = const(3000)  # A power cut may lose 5 s of play, so 2 s are left to find a pause in.


def _read(path: str, most_bytes: int = _LONGEST_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            return bytes(file.read(most_bytes))
    except OSError:
        return b""


class SaveFile:
    """Has the methods of `Journal`, and its `ok` and `newer`."""

    def __init__(self, before_writing: "Callable[[], None]") -> None:
        """`before_writing` is called before each step of a save, as any may hold the CPU."""
        self._before_writing = before_writing
        self._files = (_read(_CURRENT), _read(_PREVIOUS))
        self._latest: dict[bytes, list[list[bytes]]] = {}  # Each kind's records, oldest first.
        self._unsaved_since: _TicksMs | None = None
        self.newer = any(
            version > VERSION for data in self._files for version, _ in find_records(data)
        )
        self.ok = not self.newer

    def load(self, kind: bytes, loader: "Loader") -> bool:
        """Give `loader` each payload of a kind, newest first, and return whether one loaded."""
        for data in self._files:
            found = list(find_records(data, kind))
            for index, (version, payload) in enumerate(found):
                if try_load(loader, version, payload):
                    for old_version, old in reversed(found[index:]):
                        self._keep(kind, encode_record(kind, old, version=old_version))
                    return True
        return False

    def history(self, kind: bytes) -> "Found":
        """Yield the version and payload of each record of a kind at start-up, newest first."""
        for data in self._files:
            yield from find_records(data, kind)

    def _keep(self, kind: bytes, record: list[bytes]) -> None:
        kept = _GAMES_KEPT if kind == GAME else 1
        self._latest[kind] = (self._latest.get(kind, []) + [record])[-kept:]

    def save(self, kind: bytes, *payload: bytes) -> None:
        """Take a record, to be written within a few seconds."""
        self._keep(kind, encode_record(kind, *payload))
        if self._unsaved_since is None:
            self._unsaved_since = ticks_ms()

    def maintain(self, idle_ms: int) -> None:
        """Write what has waited long enough, whether or not the player has paused."""
        self.flush(_DELAY_MS)

    def flush(self, after_ms: int = 0) -> None:
        """Write what is waiting, if it has waited this long."""
        since = self._unsaved_since
        if since is None or ticks_diff(ticks_ms(), since) < after_ms:
            return
        if self.ok:
            records = [record for kind in sorted(self._latest) for record in self._latest[kind]]
            try:
                self.ok = self._replace([part for record in records for part in record])
            except OSError:
                self.ok = False
        self._unsaved_since = None

    def _replace(self, parts: list[bytes]) -> bool:
        self._before_writing()
        with open(_DRAFT, "wb") as file:
            self._before_writing()
            for part in parts:
                file.write(part)
        with open(_DRAFT, "rb") as file:
            if any(file.read(len(part)) != part for part in parts):
                return False
        if _read(_CURRENT, 1):
            self._before_writing()
            rename(_CURRENT, _PREVIOUS)
        self._before_writing()
        rename(_DRAFT, _CURRENT)
        return True
