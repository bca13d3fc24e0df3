"""A safe place for a program's few small values, such as its best score.

A program's values are stored as one setting in the game's profile. The game saves back any setting
that it does not know, so the values have the guarantees of its own saves (docs/saves.md).
"""

import json
import sys

import hardware
from launcher2048 import files
from store2048 import open_store, profile, values
from store2048.records import GAME, PROFILE, VERSION

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_MOST_BYTES = const(240)  # For a program's name and values. A setting's length must fit a byte.
_NOT_JSON = const(
    "a value is None, True, False, a finite number, a string, a list or a dict with string keys"
)


class _Saved:
    """The saves as they are now. `by_key` has a named program's values, or the running one's."""

    def __init__(self, program: str | None = None) -> None:
        handheld = hardware.latest or hardware.build()
        if not handheld:
            raise OSError("the board has no pin table")
        self._store = open_store(handheld.flash, handheld.before_flash_write)
        self._version = VERSION
        self._settings: dict[bytes, bytes] = {}
        self._entries: dict[int, bytes] = {}
        self._store.load(PROFILE, self._read)
        self._store.load(GAME, lambda version, data: None)  # A store keeps only what was loaded.
        if program is None:  # The launcher puts the name in `argv`. At a prompt there is none.
            program = "".join(sys.argv[:1])
        self._name = values.setting_of(program)
        self.by_key: dict[str, Any] = json.loads(self._settings.get(self._name, b"{}").decode())

    def _read(self, version: int, data: memoryview) -> None:
        if version == VERSION:
            self._settings, self._entries = profile.decode(data)
        self._version = version

    def write(self) -> None:
        """Save `by_key`."""
        if self._version != VERSION:
            raise OSError("start 2048 once, to update the saves")
        self._settings.pop(self._name, None)
        if self.by_key:
            mine = {self._name: json.dumps(self.by_key).encode()}
            _check_room(sum(values.sizes(mine).values()), values.sizes(self._settings))
            self._settings.update(mine)
        self._store.save(PROFILE, *profile.encode(self._settings, self._entries))
        self._store.flush()
        if not self._store.ok:
            raise OSError("saving is off")


def _check_room(size: int, others: dict[bytes, int]) -> None:
    if size > _MOST_BYTES:
        raise ValueError("a program may save 240 bytes of JSON")
    if size + sum(others.values()) > values.MOST_BYTES_IN_ALL:
        largest = max(others, key=lambda name: others[name]).decode()
        raise ValueError(
            "all programs together may save 1024 bytes."
            + f" To free some: savedata.forget({json.dumps(largest)})"
        )


def _is_alike(one: "Any", other: "Any") -> bool:
    """Return whether two values are equal and of the same types, but for their floats' digits."""
    kind = type(one)
    if kind is not type(other):
        return False
    if kind is list:
        return len(one) == len(other) and all(map(_is_alike, one, other))
    if kind is dict:
        return set(one) == set(other) and all(_is_alike(one[key], other[key]) for key in one)
    return kind is float or bool(one == other)


def _as_stored(value: "Any") -> "Any":
    """Return a value as it would be loaded, or raise ValueError if that would be something else.

    MicroPython's `dumps` writes any object, and its `loads` accepts much that is not JSON.
    """
    try:
        stored = json.loads(json.dumps(value))
        if _is_alike(value, stored):
            return stored
    except (RuntimeError, TypeError, ValueError):  # RuntimeError is for a list that holds itself.
        pass
    raise ValueError(_NOT_JSON)


def load(key: str, default: "Any" = None) -> "Any":
    """Return the value that this program saved under a key, or else `default`."""
    return _Saved().by_key.get(key, default)


def save(key: str, value: "Any") -> None:
    """Keep a value. Raises ValueError if it cannot be kept, and OSError if nothing can be."""
    if not isinstance(key, str):
        raise ValueError("a key is a string")
    stored, saved = _as_stored(value), _Saved()
    old = saved.by_key
    if not (key in old and old[key] == stored and _is_alike(old[key], stored)):
        saved.by_key[key] = value
        saved.write()


def forget(program: str | None = None) -> None:
    """Erase all that a program has saved. It is named as in the list, and defaults to this one."""
    saved = _Saved(program)
    if saved.by_key:
        saved.by_key.clear()
        saved.write()


def allow_file_writes() -> None:
    """Let this program write files. On a SAMD51, a power cut in one can then damage any file."""
    files.unlock()
