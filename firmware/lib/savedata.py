"""A safe place for a program's few small values, such as its best score.

Each program has one piece of the game's profile, which the game keeps as it does any setting that
it does not know. So the values have the guarantees of the game's own saves (docs/saves.md).
"""

import json
import sys

import hardware
from launcher2048 import files
from store2048 import open_store
from store2048.records import GAME, PROFILE, VERSION, join, split

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_MOST_BYTES = const(240)  # For one program's name and values. A piece's length is one byte.
_MOST_BYTES_IN_ALL = const(1024)  # The game holds them all in RAM.
_MARK = const(b"/")  # It begins each program's piece, and no setting's.


class _Profile:
    """What is saved now. `values` are those of one program, or else of the one that is running."""

    def __init__(self, program: str | None = None) -> None:
        handheld = hardware.latest or hardware.build()
        if not handheld:
            raise OSError("the board has no pin table")
        self._supply = handheld.supply
        self._store = open_store(handheld.flash, handheld.before_flash_write)
        self._version, self._pieces = VERSION, [b""]
        self._store.load(PROFILE, self._read)
        self._store.load(GAME, lambda version, data: None)  # A store keeps only what was loaded.
        if program is None:  # The launcher gives its name. One that is run from a prompt has none.
            program = "".join(sys.argv[:1])
        # In a piece, the first = ends the name. No file's name has a slash, so that replaces any.
        self._start = _MARK + program.replace("=", "/").encode() + b"="
        self.values: dict[str, Any] = {}
        for piece in self._settings():
            if piece.startswith(self._start):
                self.values = json.loads(piece[len(self._start) :].decode())

    def _read(self, version: int, data: bytes) -> None:
        if version == VERSION:
            pieces = split(data)
            pieces.index(b"")  # Like `split`, this raises ValueError for nonsense.
            self._pieces = pieces
        self._version = version

    def _settings(self) -> list[bytes]:
        return self._pieces[: self._pieces.index(b"")]

    def write(self) -> None:
        """Save `values`, unless they are saved already."""
        if self._version != VERSION:
            raise OSError("start 2048 once, to update the saves")
        text = json.dumps(self.values)
        json.loads(text)  # MicroPython's `dumps` writes any object, whether or not it is JSON.
        old = self._settings()
        new = [piece for piece in old if not piece.startswith(self._start)]
        if self.values:
            new.append(self._start + text.encode())
            if len(new[-1]) > _MOST_BYTES:
                raise ValueError("a program may save 240 bytes of JSON")
            if sum([len(piece) for piece in new if piece.startswith(_MARK)]) > _MOST_BYTES_IN_ALL:
                raise ValueError("all programs together may save 1024 bytes")
        if set(new) != set(old):
            if self._supply:
                self._supply.guard()
            self._store.save(PROFILE, join(new + self._pieces[len(old) :]))
            self._store.flush()
            if not self._store.ok:
                raise OSError("saving is off")


def load(key: str, default: "Any" = None) -> "Any":
    """Return the value that this program saved under a key, or else `default`."""
    return _Profile().values.get(key, default)


def save(key: str, value: "Any") -> None:
    """Keep a value. Raises ValueError past the limits, and OSError if nothing can be saved."""
    if not isinstance(key, str):
        raise ValueError("a key is a string")
    profile = _Profile()
    profile.values[key] = value
    profile.write()


def forget(program: str | None = None) -> None:
    """Erase all that a program has saved. It is named as in the list, and defaults to this one."""
    profile = _Profile(program)
    profile.values.clear()
    profile.write()


def allow_file_writes() -> None:
    """Let this program write files. On a SAMD51, a power cut in one can then damage any file."""
    files.unlock()
