"""CF2 tables in the text form that MakeCode's makers share: lines such as `PIN_BTN_A = PA13`.

The syntax is in microsoft/uf2's cf2.md, and the named values are those of its patcher.
Like the patcher, this also reads the table out of a bootloader's C header.
"""

import difflib
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from host_sim.wiring import cf2, chips
from host_sim.wiring.values import NULLS, Term, UnknownTerm, parse as parse_value

_MOST_ENTRIES = 512  # A table fills at most 4 KiB.
_MOST_REFERENCES = 10  # The longest chain of names that MakeCode's patcher follows.
_ENTRY = re.compile(r"(\w+)\s*=\s*(.*)")
_DECORATION = re.compile(r"""["']|\bDAL\.""")  # As MakeCode's own source writes a value.
_FAMILY, _PORT_SIZE = "UF2_FAMILY", "PINS_PORT_SIZE"
_NUMBERED = cf2.NAMES | {chips.FAMILY_KEY: _FAMILY, 210: _PORT_SIZE}
_HEADER_TABLE = re.compile(r"\b513675505\s*,\s*539130489\b[^}]*")  # From the CF2 magic words on.
# How the names in pxt-common-packages' libs/base/configkeys.h start. `_123` is a maker's own key.
_MAKECODE_PREFIX = re.compile(
    r"_[0-9]|(PINS?|NUM|ACCELEROMETER|ANALOG|BOOTLOADER|CONTROLLER|CPU|DEFAULT|DISPLAY|FLASH|LOW"
    r"|MATRIX|POWER|RAM|SWD|SYSTEM|TIMERS|UF2)_"
)
# MakeCode's own keys that the game does not use, and that look like misspellings of ours.
_LOOKALIKES = re.compile(
    r"PIN_BTN_SLIDE|PIN_DISPLAY_MISO|DISPLAY_CFG3|PIN_JACK_(\w+EN|SENSE|\w+LED)"
)
_NAMED_VALUES = {
    "ST7735": 7735,
    "ILI9341": 9341,
    "BTN_FLAG_ACTIVE_HIGH": 0x110000,
    "BTN_FLAG_ACTIVE_LOW": 0x200000,
    "BTN_OFFSET_ANALOG_PLUS": 1100,
    "BTN_OFFSET_ANALOG_MINUS": 1200,
    "PA_16": 0x10,
    "PA_32": 0x20,
    "P0_16": 0x1010,
    "P0_32": 0x1020,
}
_FAMILY_NAMES = {
    "ATSAMD51": chips.FAMILIES["samd"],
    "SAMD51": chips.FAMILIES["samd"],
    "RP2040": chips.FAMILIES["rp2"],
}


class _Line(NamedTuple):
    number: int
    value: str


def looks_like(text: str) -> bool:
    """Return whether a text, with its comments blanked, is meant as this form and not as JSON."""
    return "=" in text and not text.lstrip().startswith(("{", "["))


def parse(text: str, source: str) -> tuple[cf2.Table, str | None]:
    """Return the entries that the game uses, and the chip if the text tells which it is.

    The comments must be blanked already. Raises ValueError for a line that cannot be read, and
    `Problem` for the table of another chip.
    """
    values = _Values(_lines(text))
    chip = _stated_chip(values, source)
    table = {key: values.entry(name) for name, key in cf2.KEYS.items() if name in values.lines}
    if not table:
        raise ValueError("it has none of the keys in docs/boards.md")
    if chip is None and len(values.named_chips) > 1:
        raise ValueError("it mixes SAMD51 pins (PA06) with RP2040 pins (GP6)")
    return table, chip or next(iter(values.named_chips), None) or _chip_with_this_bus(table)


def _lines(text: str) -> dict[str, list[_Line]]:
    """Return the lines that give each key."""
    lines: dict[str, list[_Line]] = {}
    header = _HEADER_TABLE.search(text)
    entries = list(islice(_in_header(header) if header else _in_text(text), _MOST_ENTRIES + 1))
    if len(entries) > _MOST_ENTRIES:
        raise ValueError(f"it is over the limit of {_MOST_ENTRIES} entries")
    for typed, line in entries:
        name = _name(typed)
        if name not in cf2.KEYS:
            _check_is_unused(name, line)
        lines.setdefault(name, []).append(line)
    return lines


def _in_text(text: str) -> Iterator[tuple[str, _Line]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if entry := _ENTRY.fullmatch(line.upper()):
            yield entry[1], _Line(number, entry[2].rstrip(",;").strip())
        elif line and not line.startswith("```"):  # Tables are often copied from a README.
            raise ValueError(
                f"line {number} is {line[:40]!r}; write it like PIN_BTN_A = PA13,"
                " or put # before it"
            )


def _in_header(table: re.Match[str]) -> Iterator[tuple[str, _Line]]:
    """Yield the entries of the C array in a bootloader's board_config.h."""
    words = [
        _Line(number, word.strip().upper())
        for number, line in enumerate(
            table[0].split("\n"), table.string.count("\n", 0, table.start()) + 1
        )
        for word in line.split(",")
        if word.strip()
    ]
    for key, value in zip(words[4::2], words[5::2], strict=False):
        if key.value == "0":
            return
        yield key.value, value
    raise ValueError("its table is cut short")


def _check_is_unused(name: str, line: _Line) -> None:
    """Raise ValueError unless this can be one of MakeCode's keys that the game has no use for."""
    similar = difflib.get_close_matches(name[:40], cf2.KEYS, 1, cutoff=0.8)
    if _LOOKALIKES.fullmatch(name) or (_MAKECODE_PREFIX.match(name) and not similar):
        return
    advice = f"correct it if it is a slip for {similar[0]}, or " if similar else ""
    raise ValueError(
        f"line {line.number} has the unknown key {name[:40]!r}; {advice}put # before it,"
        " as the game uses only the keys in docs/boards.md"
    )


def _name(typed: str) -> str:
    if re.fullmatch(r"_?[0-9]{1,10}", typed):
        number = int(typed.lstrip("_"))
        return _NUMBERED.get(number, f"_{number}")
    return f"PIN_{typed}" if f"PIN_{typed}" in cf2.KEYS else typed


class _Values:
    """Works out values on demand, so that an entry which the game never needs cannot fail."""

    def __init__(self, lines: dict[str, list[_Line]]) -> None:
        self.lines = lines
        self.named_chips: set[str] = set()  # The chips whose pins have been named so far.
        self._known: dict[str, int | None] = {}

    def entry(self, name: str) -> int:
        """Return what board.json is to hold for one of the game's keys."""
        value = self.of(name)
        if value is None:
            # `null` removes an entry. A board.json can only override, so it gets the default.
            return int(cf2.pinmap.entry({}, name))
        if not cf2.is_in_range(name, value):
            raise self._complaint(name, "which is out of range")
        return value

    def of(self, name: str, depth: int = 0) -> int | None:
        """Return a key's value, or None if it is null or not given."""
        if name in self.lines and name not in self._known:
            if depth > _MOST_REFERENCES:
                raise self._complaint(name, "which leads round in a circle, or too far")
            first, *others = self.lines[name]
            self._known[name] = self._sum(name, first.value, depth)
            for other in others:
                if self._sum(name, other.value, depth) != self._known[name]:
                    raise ValueError(
                        f"{name[:40]} is given twice, on lines {first.number} and {other.number}"
                    )
        return self._known.get(name)

    def _sum(self, name: str, text: str, depth: int) -> int | None:
        def named(word: str) -> Term | None:
            if word in _NAMED_VALUES and (name == _PORT_SIZE) == word.startswith("P"):
                return Term(_NAMED_VALUES[word])
            return Term(self.of(_name(word), depth + 1)) if _name(word) in self.lines else None

        try:
            total, terms = parse_value(_DECORATION.sub("", text), named)
        except UnknownTerm as unknown:
            reason = "which is not a number, a pin such as PA06 or P_6, or null"
            if re.fullmatch(r"PIN_\w{1,30}", word := str(unknown)):
                reason = f"but the file does not say which pin {word} is; add a line for {word}"
            raise self._complaint(name, reason) from None
        self.named_chips.update(term.chip for term in terms if term.chip)
        return total

    def _complaint(self, name: str, reason: str) -> ValueError:
        number, value = self.lines[name][0]
        return ValueError(f"on line {number}, {name[:40]} is {value[:40]!r}, {reason}")


def _stated_chip(values: _Values, source: str) -> str | None:
    if _FAMILY in values.lines:
        typed = values.lines[_FAMILY][0].value
        if re.fullmatch(r"[A-Z]\w{1,30}", typed) and typed not in (*_FAMILY_NAMES, *NULLS):
            raise chips.unsupported(source, f"the {typed}")
        if family := _FAMILY_NAMES.get(typed) or values.of(_FAMILY):
            return chips.of_family(family, source)
    if (values.of(_PORT_SIZE) or 0) & 0xFFF == 16:
        raise chips.unsupported(source, "a chip with 16 pins to a port, such as an STM32F4")
    return None


def _chip_with_this_bus(table: cf2.Table) -> str | None:
    """Return the only chip that could drive the panel. A Pico's table has just numbers."""
    keys = (cf2.KEYS["PIN_DISPLAY_SCK"], cf2.KEYS["PIN_DISPLAY_MOSI"])
    bus = {key: table[key] for key in keys if key in table}
    able = [chip for chip in cf2.CHIPS if not any(cf2.faults(chip, bus))]
    return able[0] if len(bus) == len(keys) and len(able) == 1 else None
