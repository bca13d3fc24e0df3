"""How a handheld is wired: the bootloader's CF2 table, overridden by an optional board.json.

Names and numbers are MakeCode's (pxt-common-packages, libs/base/configkeys.h).
"""

import json

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

PATH = const("/board.json")
_HEAD_BYTES = const(16)  # Of a table: two magic words, and two counts.
_ENTRY_BYTES = const(8)  # A word for its key, and one for its value.
# As in `buttons`: between these, a button's entry is a bit of a shift register.
_REGISTER_HIGH = const(1000)
_STICK_HIGH = const(1100)
_LONGEST_FILE = const(4096)
REMEDY = const(
    '\nList this board\'s pins in a board.json, such as {"PIN_DISPLAY_SCK": 1, "PIN_BTN_A": 13}.'
    "\ndocs/boards.md has the names."
    " Then run `python3 scripts/arcade2048 flash --board board.json`"
)

KEYS = {
    "BUILD_CHECK": 0,  # Not a setting, but a checksum by which `build` knows its own files.
    "PIN_BTN_A": 4,
    "PIN_BTN_B": 5,
    "PIN_SPEAKER_AMP": 26,
    "PIN_DISPLAY_SCK": 32,
    "PIN_DISPLAY_MOSI": 34,
    "PIN_DISPLAY_CS": 35,
    "PIN_DISPLAY_DC": 36,
    "DISPLAY_WIDTH": 37,
    "DISPLAY_HEIGHT": 38,
    "DISPLAY_CFG0": 39,
    "DISPLAY_CFG1": 40,
    "DISPLAY_CFG2": 41,
    "PIN_DISPLAY_RST": 43,
    "PIN_DISPLAY_BL": 44,
    "PIN_BTN_LEFT": 47,
    "PIN_BTN_RIGHT": 48,
    "PIN_BTN_UP": 49,
    "PIN_BTN_DOWN": 50,
    "PIN_BTN_MENU": 51,
    "SPEAKER_VOLUME": 59,
    "PIN_JACK_SND": 65,
    "PIN_BTN_SOFT_RESET": 69,
    "PIN_BTNMX_LATCH": 71,
    "PIN_BTNMX_CLOCK": 72,
    "PIN_BTNMX_DATA": 73,
    "PIN_BTN_MENU2": 74,
    "PIN_VIBRATION": 76,
    "PIN_PWREN": 77,
    "DISPLAY_TYPE": 78,
    "ANALOG_BUTTON_THRESHOLD": 213,
}
# What an absent entry means. For any other key it is -1, which stands for no pin.
DEFAULTS = {
    "DISPLAY_WIDTH": 160,
    "DISPLAY_HEIGHT": 128,
    "DISPLAY_CFG0": 0x40,
    "DISPLAY_CFG1": 0x000603,
    "DISPLAY_CFG2": 0,
    "SPEAKER_VOLUME": 128,
    "DISPLAY_TYPE": 7735,
    "ANALOG_BUTTON_THRESHOLD": 300,
}


def read_table(word: "Callable[[int], int]", address: int, end: int) -> dict[int, int]:
    """Return the CF2 table at `address`, or an empty one. Nothing is read from `end` on."""
    table: dict[int, int] = {}
    in_range = 0 < address < end - _HEAD_BYTES and not address % 4
    if in_range and word(address) == 0x1E9E10F1 and word(address + 4) == 0x20227A79:
        for at in range(address + _HEAD_BYTES, end - 4, _ENTRY_BYTES):
            key = word(at)
            if not key:
                break
            if 0 < key < 256:  # As in MakeCode, the first entry for a key counts.
                table.setdefault(key, word(at + 4))
    return table


def read_overrides() -> dict[int, int]:
    """Return the entries of board.json, if there is one. Raises ValueError unless it is plain."""
    try:
        with open(PATH, "rb") as file:
            return parse_overrides(file.read(_LONGEST_FILE))
    except OSError:
        return {}


def parse_overrides(data: bytes) -> dict[int, int]:
    """Read the plain form: a JSON object in ASCII, from the names in `KEYS` to integers."""
    try:
        entries = json.loads(data.decode()).items()
    except (ValueError, AttributeError, RuntimeError):  # RuntimeError is for deep nesting.
        entries = (("its syntax", None),)
    overrides = {}
    for name, value in entries:
        if name not in KEYS or type(value) is not int or abs(value) >> 32:
            raise ValueError(f"board.json is not in plain form ({name})")
        overrides[KEYS[name]] = value
    return overrides


def entry(table: dict[int, int], name: str) -> int:
    """Return the table's entry for one of the names in `KEYS`."""
    return table.get(KEYS[name], DEFAULTS.get(name, -1))


def pin_number(table: dict[int, int], name: str) -> int | None:
    """Return an entry without its flags, or None if the board has no such pin."""
    value = entry(table, name)
    return None if value >> 31 or value & 0xFFFF == 0xFF else value & 0xFFFF


def combine(table: dict[int, int], overrides: dict[int, int]) -> dict[int, int]:
    """Return the table with its overrides. Raises ValueError if a required pin is missing."""
    table.update(overrides)
    required = ["PIN_DISPLAY_SCK", "PIN_DISPLAY_MOSI", "PIN_DISPLAY_DC"]
    for name in KEYS:
        if not name.startswith("PIN_BTN_"):
            continue
        if _REGISTER_HIGH <= (pin_number(table, name) or 0) < _STICK_HIGH:
            required += ["PIN_BTNMX_LATCH", "PIN_BTNMX_CLOCK", "PIN_BTNMX_DATA"]
    for name in required:
        if pin_number(table, name) is None:
            raise ValueError(f"neither the bootloader nor a board.json gives {name}")
    return table


def display_config(table: dict[int, int]) -> int:
    """Return DISPLAY_CFG0. A low byte of 0xFF stands for the MADCTL that MakeCode leaves."""
    config = entry(table, "DISPLAY_CFG0")
    if config & 0xFF == 0xFF:
        config ^= 0xF7 if entry(table, "DISPLAY_TYPE") == 9341 else 0xFF
    return config
