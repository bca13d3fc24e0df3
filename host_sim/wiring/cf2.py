"""CF2 tables on the laptop: reading them with the firmware's own parser, and judging them."""

import struct
from collections.abc import Iterable, Iterator, Mapping

from host_sim.models import StandIn
from host_sim.models.buttons import pin_of
from host_sim.models.mcu import ANALOG_PINS, PINS, spi_unit
from host_sim.models.seam import Seam, firmware_folder

Table = dict[int, int]

# The real `hardware` package imports the drivers, which need a chip, so an empty one stands in.
_package = StandIn(__path__=[f"{firmware_folder()}/lib/hardware"], __spec__=None)
pinmap = Seam({"hardware": _package}).load("hardware.pinmap")
KEYS: dict[str, int] = {name: key for name, key in pinmap.KEYS.items() if key}
NAMES = {key: name for name, key in KEYS.items()}
CHIPS = {"samd": "SAMD51", "rp2": "RP2040"}

SAMD_POINTER, SAMD_BOOTLOADER_END = 0x3FF0, 0x4000
RP2_TABLES = [0x10000000 + (0x100000 << power) - 4096 for power in range(5)]

_RESERVED = {2: "the speaker", 24: "USB", 25: "USB"}  # On the SAMD51.
# Roles that the firmware lets one pin have at once.
_MAY_SHARE = (
    {"PIN_BTN_MENU", "PIN_BTN_MENU2", "PIN_BTN_SOFT_RESET"},
    {"PIN_PWREN", "PIN_DISPLAY_BL", "PIN_SPEAKER_AMP"},
)
_RANGES = {
    "DISPLAY_WIDTH": (160, 480),
    "DISPLAY_HEIGHT": (120, 480),
    "DISPLAY_CFG0": (0, 0xFFFFFFFF),
    "DISPLAY_CFG1": (0, 0xFFFFFFFF),
    "DISPLAY_CFG2": (0, 0xFFFFFF),  # A top byte would ask for a parallel bus.
    "ANALOG_BUTTON_THRESHOLD": (1, 510),
}


def read(chip: str, memory: Mapping[int, bytes]) -> Table:
    """Return the table in a chip's flash, of which `memory` has some pieces, by address."""

    def word(address: int) -> int:
        for start, data in memory.items():
            if start <= address <= start + len(data) - 4:
                return int(struct.unpack_from("<I", data, address - start)[0])
        return 0

    if chip == "samd":
        return dict(pinmap.read_table(word, word(SAMD_POINTER), SAMD_BOOTLOADER_END))
    tables = (pinmap.read_table(word, start, start + 4096) for start in RP2_TABLES)
    return next(filter(None, tables), {})


def pin_name(chip: str, number: int) -> str:
    if chip == "rp2":
        return f"GP{number}"
    return f"P{'ABCD'[number // 32]}{number % 32:02}" if number < 128 else f"pin {number}"


def is_in_range(name: str, value: int) -> bool:
    """Return whether a key can hold a value. For a pin, -1 means none."""
    return (-1 if name.startswith("PIN_") else 0) <= value < 1 << 32


def _place(chip: str, name: str, number: int) -> tuple[str, int | None]:
    """Return where a pin entry is wired, and the chip's pin if it is wired to one."""
    if name.startswith("PIN_BTN_") and 1000 <= number < 1100 and number % 50 < 8:
        return f"register bit {number % 50}", None
    if name.startswith("PIN_BTN_") and 1100 <= number < 1300:
        end = "high" if number < 1200 else "low"
        return f"stick {end} on {pin_name(chip, number % 100)}", number % 100
    return pin_name(chip, number), number


def describe(chip: str, table: Table) -> Iterator[tuple[str, str]]:
    """Yield the name and meaning of each entry that the game uses."""
    for name, key in KEYS.items():
        if key not in table:
            continue
        value, number = table[key], pin_of(table, key)
        if not name.startswith("PIN_"):
            yield name, f"{value:#x}" if "CFG" in name else str(value)
        elif number is None:
            yield name, "none"
        else:
            flags = f", flags {value >> 16:#x}" if value >> 16 else ""
            yield name, _place(chip, name, number)[0] + flags


def faults(chip: str, table: Table, suspects: Iterable[int] | None = None) -> Iterator[str]:
    """Yield what is impossible in a table, or in those of its entries that are `suspects`."""
    judged = set(table if suspects is None else suspects)
    speaker = 2 if chip == "samd" else pin_of(table, KEYS["PIN_JACK_SND"])
    users: dict[object, tuple[str, str]] = {}
    for name, key in KEYS.items():
        if key in judged and name in _RANGES:
            low, high = _RANGES[name]
            if not low <= table[key] <= high:
                yield f"{name} is {table[key]}, but must be from {low} to {high}"
        number = pin_of(table, key) if name.startswith("PIN_") else None
        if number is None or (chip, name) == ("samd", "PIN_JACK_SND"):  # Always PA02.
            continue
        if name == "PIN_SPEAKER_AMP" and number == speaker:  # No amplifier, as on a PewPew M4.
            continue
        place, pin = _place(chip, name, number)
        if key in judged and pin is not None:
            if pin not in PINS[chip]:
                yield f"{name} is {place}, which the {CHIPS[chip]} does not have"
            elif chip == "samd" and pin in _RESERVED:
                yield f"{name} is {place}, which belongs to {_RESERVED[pin]}"
            elif place.startswith("stick") and pin not in ANALOG_PINS[chip]:
                yield f"{name} is {place}, which is not an analog pin"
        for spot in {place, place if pin is None else pin}:
            other, other_place = users.setdefault(spot, (name, place))
            two_ends = place != other_place and place[:5] == other_place[:5] == "stick"
            shared = two_ends or any({name, other} <= roles for roles in _MAY_SHARE)
            if other != name and not shared and judged & {key, KEYS[other]}:
                yield f"{name} and {other} both use {place}"
                break
    bus = (KEYS["PIN_DISPLAY_SCK"], KEYS["PIN_DISPLAY_MOSI"])
    sck, mosi = (pin_of(table, key) for key in bus)
    if sck is None or mosi is None or not judged & set(bus):
        return
    if spi_unit(chip, sck, mosi) is None:
        yield (
            f"no SPI unit has {pin_name(chip, sck)} as PIN_DISPLAY_SCK"
            f" and {pin_name(chip, mosi)} as PIN_DISPLAY_MOSI"
        )


def missing(table: Table) -> str | None:
    """Return the firmware's complaint about a vital pin that the table lacks, if it lacks one."""
    try:
        pinmap.combine(dict(table), {})
    except ValueError as error:
        return str(error)
    return None
