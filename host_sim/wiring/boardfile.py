"""Board files: read as people type them, and written in the plain form that the board reads."""

import contextlib
import difflib
import json
import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import json5

from host_sim.problem import Problem
from host_sim.wiring import cf2, cf2text, uf2, values

BUNDLED = Path(__file__).with_name("boards")
# The ARCADE's own table is unpublished, so Microsoft's reference design stands in for it.
_STAND_IN = {"samd": "itsybitsy", "rp2": "pico"}
LARGEST_FILE = 64 * 1024
LARGEST_ON_BOARD = 4096
_MOST_BRACKETS = 8  # The parser's time grows steeply with nesting, and the format has none.
_FLAGS = range(0, 0x1000000, 0x10000)
_CHECK = "BUILD_CHECK"
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ", "\ufeff\u200b\x1a")
_COMMENT = re.compile(r"(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


@dataclass(frozen=True)
class BoardFile:
    """Entries by CF2 key. `chip` is None unless the pins' names tell which it is."""

    source: str
    table: cf2.Table
    chip: str | None

    def check(self, chip: str, factory: cf2.Table | None = None) -> None:
        """Raise `Problem` unless the entries can work on this chip, over the `factory` table."""
        if self.chip not in (None, chip):
            raise Problem(
                f"{self.source} names {cf2.CHIPS[self.chip or chip]} pins,"
                f" but this is for the {cf2.CHIPS[chip]}."
            )
        if faults := list(cf2.faults(chip, (factory or {}) | self.table, self.table)):
            raise Problem(f"{self.source}: {'; '.join(faults)}.")


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.json5"))


def load(name: str) -> BoardFile:
    """Read the file of this name, or else the bundled board."""
    path = Path(os.path.expanduser(name))
    if not path.is_file() and name.lower() in bundled_names():
        path = BUNDLED / f"{name.lower()}.json5"
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
            if data.startswith(uf2.SIGNATURE):
                data += file.read(uf2.LARGEST_FILE - LARGEST_FILE)
        return parse(data, name)
    except FileNotFoundError:
        names = ", ".join(bundled_names())
        raise Problem(f"There is no file {name}. The bundled boards are: {names}.") from None
    except OSError as error:
        raise Problem(f"Cannot read {name}: {error.strerror}.") from None


def stand_in(chip: str) -> BoardFile:
    """Read the bundled board that is simulated for a chip, unless another is named."""
    return load(str(BUNDLED / f"{_STAND_IN[chip]}.json5"))


def parse(data: bytes, source: str) -> BoardFile:
    """Read JSON, a CF2 table as text, or a UF2 file. `source` names it in messages."""
    if data.startswith(uf2.SIGNATURE):
        return _from_uf2(uf2.parse(data, source, numbered=False))
    try:
        text = _text(data)
        table, chip = cf2text.parse(text, source) if cf2text.looks_like(text) else _from_json(text)
    except ValueError as error:
        raise Problem(f"{source}: {error}.") from None
    return BoardFile(source, table, chip)


def _from_uf2(image: uf2.Uf2) -> BoardFile:
    table = {key: value for key, value in image.table().items() if key in cf2.NAMES}
    if not table:
        raise Problem(
            f"{image.name} holds no whole pin table. Give a board's CURRENT.UF2,"
            " its bootloader update, or its maker's configuration file."
        )
    return BoardFile(image.name, table, image.chip())


def _from_json(text: str) -> tuple[cf2.Table, str | None]:
    table: cf2.Table = {}
    named_chips = set()
    for typed, value in _entries(text):
        name = _name(typed)
        if name == _CHECK:
            continue
        if cf2.KEYS[name] in table:
            raise ValueError(f"{name} is given twice")
        table[cf2.KEYS[name]], chip = _value(name, value)
        named_chips.add(chip)
    if {"samd", "rp2"} <= named_chips:
        raise ValueError("it mixes SAMD51 pins (PA06) with RP2040 pins (GP6)")
    return table, next(filter(None, named_chips), None)


def plain(table: cf2.Table) -> bytes:
    """Return the board.json for these entries, signed with a checksum of them."""
    entries = {name: table[key] for name, key in cf2.KEYS.items() if key in table}
    entries[_CHECK] = zlib.crc32(json.dumps(entries).encode()) >> 2
    return json.dumps(entries, separators=(",", ":")).encode() + b"\n"


def read_plain(data: bytes) -> cf2.Table | None:
    """Return the entries that the board would read from this file, or None if it would refuse."""
    try:
        table: cf2.Table = cf2.pinmap.parse_overrides(data[:LARGEST_ON_BOARD])
    except ValueError:
        return None
    table.pop(0, None)
    return table


class _Pairs(list[tuple[str, object]]):
    """An object's members in order, so that a repeated key is seen."""


def _text(data: bytes) -> str:
    """Return a file's text without its comments."""
    if len(data) > LARGEST_FILE:
        raise ValueError("the file is over the limit of 64 KiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise ValueError("it must be saved as UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text.translate(_TYPOGRAPHY))
    # Comments are blanked here, keeping their line breaks, because json5 is slow to skip them.
    text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    if not text.strip():
        raise ValueError("the file is empty")
    return text


def _entries(text: str) -> _Pairs:
    entries = None
    if text.count("{") + text.count("[") <= _MOST_BRACKETS:
        try:
            entries = json5.loads(text, object_pairs_hook=_Pairs)
        except (ValueError, RecursionError) as error:
            where = str(error).replace("<string>:", "line ")[:200]
            raise ValueError(
                f"not JSON ({where}); look for a missing comma or quotes there"
            ) from None
    if not isinstance(entries, _Pairs):
        raise ValueError('expected one flat object, such as {"PIN_BTN_A": "PA13"}')
    return entries


def _name(typed: str) -> str:
    name = re.sub(r"[\s-]+", "_", typed.strip()).upper()
    for spelling in (name, "PIN_" + name):
        if spelling in cf2.KEYS or spelling == _CHECK:
            return spelling
    if re.fullmatch(r"[0-9]{1,3}", name) and int(name) in cf2.NAMES:
        return cf2.NAMES[int(name)]
    close = difflib.get_close_matches(name[:40], cf2.KEYS, 1)
    advice = f"correct it if it is a slip for {close[0]}, or " if close else ""
    raise ValueError(
        f"unknown key {typed[:40]!r}; {advice}leave it out, as the game uses only the keys"
        " in docs/boards.md"
    )


def _value(name: str, typed: object) -> tuple[int, str | None]:
    """Return an entry's number, and the chip that its spelling belongs to."""
    is_pin = name.startswith("PIN_")
    text = str(int(typed) if isinstance(typed, float) and typed.is_integer() else typed)
    with contextlib.suppress(values.UnknownTerm):
        number, (first, *added) = values.parse(text.upper())  # JSON's null reads as NONE.
        number = -1 if number is None else number
        # Only a pin may be named, or have anything added to it, and that only flags.
        are_flags = all(term.number in _FLAGS for term in added)
        if (are_flags if is_pin else not (first.is_pin or added)) and cf2.is_in_range(name, number):
            return number, first.chip
    wanted = (
        'a pin, such as 6, "PA06", "GP6" or null'
        if is_pin
        else "a whole number from 0 to 0xFFFFFFFF"
    )
    raise ValueError(f"{name} is {str(typed)[:40]!r}, but must be {wanted}")
