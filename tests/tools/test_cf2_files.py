"""CF2 tables as MakeCode's makers share them: as text, and inside UF2 files."""

import pytest
from hypothesis import given, strategies as st

from host_sim.problem import Problem
from host_sim.wiring import boardfile, cf2
from support.fake_board import uf2
from support.uf2_files import RP2040, cf2_table, micropython, samd_bootloader, without_family

TEXT = """\
# A made-up handheld, with what the game does not use left in.
PINS_PORT_SIZE = PA_32
PIN_D9 = PA19
PIN_SCK = PA01
PIN_ACCELEROMETER_INT = PIN_D2
PIN_BTN_A = PIN_D9 // by its header's name
PIN_BTN_B = PB22 | BTN_FLAG_ACTIVE_HIGH
PIN_BTN_LEFT = BTN_OFFSET_ANALOG_MINUS + PB07
PIN_BTN_MENU = P_1004
PIN_BTN_MENU2 = null # or PB01
PIN_BTN_SLIDE = PA03
PIN_DISPLAY_MISO = PB23
PIN_DISPLAY_SCK = PIN_SCK
PIN_JACK_HPEN = DAL.PA04

ACCELEROMETER_TYPE = LIS3DH
DISPLAY_CFG0 = 0x01000080
DISPLAY_TYPE = ILI9341
UF2_FAMILY = ATSAMD51
_59 = 64
_912873465 = 0x77
"""
MEANT = {4: 19, 5: 0x110036, 47: 1239, 51: 1004, 74: -1, 32: 1, 39: 0x1000080, 78: 9341, 59: 64}
HEADER = """\
#define BOARD_ID "SAMD51J19A-Mine" // Not part of the table
const uint32_t config_data[] = {
    /* CF2 START */
    513675505, 539130489, // magic
    3, 100,
    4, 0xd, // PIN_BTN_A = PA12
    13, 0x17,
    209, 0x55114460,
    0, 0, 0, 0,
    /* CF2 END */
};
"""
SAMD = boardfile.load("pygamer").table
PICO = boardfile.load("pico").table
BOOTLOADER = samd_bootloader(SAMD | {100: 2, 209: 0x55114460})
PICO_CONFIG = uf2(cf2_table(PICO).ljust(256, b"\0"), 0x100FF000, RP2040)
UPDATER = without_family(uf2(bytes(0x400) + BOOTLOADER, 0x4000))


def read(text):
    board = boardfile.parse(text.encode() if isinstance(text, str) else text, "mine.cf2")
    return board.table, board.chip


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.lower(),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", " \r\n").encode("utf-8-sig"),
        TEXT.replace(" = ", "="),
        TEXT.replace(" = ", "\t=\u00a0").rstrip(),
        f"``` config\n{TEXT}```\n",
        "\n".join(reversed(TEXT.splitlines())),
        TEXT + "PIN_BTN_A = PA19",
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_is_saved(text):
    assert read(text) == (MEANT, "samd")


def test_the_table_in_a_bootloaders_header():
    assert read(HEADER) == ({4: 13}, "samd")


@pytest.mark.parametrize(
    ("text", "table", "chip"),
    [
        ("PIN_DISPLAY_SCK = P_2\nPIN_DISPLAY_MOSI = P_3", {32: 2, 34: 3}, "rp2"),
        ("PIN_DISPLAY_SCK = 45\nPIN_DISPLAY_MOSI = 47", {32: 45, 34: 47}, "samd"),
        ("PIN_DISPLAY_SCK = P22\nPIN_DISPLAY_MOSI = P23", {32: 22, 34: 23}, None),
        ("UF2_FAMILY = 0xe48bff56\nPIN_BTN_A = PA05", {4: 5}, "rp2"),
        ("BTN_A = GP6", {4: 6}, "rp2"),
        ("DISPLAY_CFG0 = null\nDISPLAY_WIDTH = 0320", {39: 0x40, 37: 320}, None),
    ],
)
def test_values_and_what_gives_the_chip_away(text, table, chip):
    assert read(text) == (table, chip)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nPIN_BTN_LEFFT = PA03", "line 2 .*slip for PIN_BTN_LEFT"),
        ("PIN_BTN_B = 3\nBUTTON_A = 4", "unknown key 'BUTTON_A'"),
        ("My board\nPIN_BTN_A = 3", "line 1 is 'My board'"),
        ("PIN_BTN_A = PIN_D10", "add a line for PIN_D10"),
        ("PIN_BTN_A = PIN_D1\nPIN_D1 = PIN_BTN_A", "circle"),
        ("PIN_BTN_A = 3\n\n_4 = 5", "twice, on lines 1 and 3"),
        ("PIN_BTN_A = PA32", "PIN_BTN_A is 'PA32'"),
        ("PIN_BTN_A =", "PIN_BTN_A is ''"),
        ("PIN_BTN_A = PA01 PIN_BTN_B = PA03", "not a number"),
        ("DISPLAY_CFG0 = 0xFFFFFFFF + 1", "out of range"),
        ("PIN_BTN_A = PA01\nPIN_BTN_B = GP6", "mixes"),
        ("PIN_LED = PA01", "none of the keys"),
        ("PIN_BTN_A = PB09\nPINS_PORT_SIZE = PA_16", "STM32F4.*not supported"),
        ("PIN_BTN_A = P1_9\nUF2_FAMILY = NRF52840", "NRF52840.*not supported"),
        (HEADER.replace("0x55114460", "0x68ed2b88"), "SAMD21.*not supported"),
        (HEADER[:150], "cut short"),
        ("_1=1\n" * 513, "limit of 512"),
    ],
    ids=lambda value: value[:24],
)
def test_the_message_names_the_cause(text, message):
    with pytest.raises(Problem, match=f"^mine.cf2.*{message}"):
        read(text)


UF2_FILES = {
    "CURRENT.UF2": (uf2(BOOTLOADER.ljust(0x80000, b"\xff")), SAMD, "samd"),
    "an older CURRENT.UF2": (without_family(uf2(BOOTLOADER)), SAMD, "samd"),
    "a bootloader's updater": (UPDATER, SAMD, "samd"),
    "a Pico's table alone": (PICO_CONFIG, PICO, "rp2"),
    "one joined to a program": (micropython("rp2") + PICO_CONFIG, PICO, "rp2"),
}


@pytest.mark.parametrize("kind", UF2_FILES)
def test_a_table_in_a_uf2_is_built_in(cli, tmp_path, kind):
    data, table, chip = UF2_FILES[kind]
    (tmp_path / "b.uf2").write_bytes(data)
    cli("build", "--board", tmp_path / "b.uf2", "--out", tmp_path / "out")
    assert boardfile.read_plain((tmp_path / "out" / "board.json").read_bytes()) == table
    assert read(data)[1] == chip


def test_a_table_that_fills_its_only_block_needs_no_end_marker():
    table = dict.fromkeys(list(cf2.NAMES)[:30], 1)
    assert read(uf2(cf2_table(table), 0x100FF000, RP2040))[0] == table


def test_a_uf2_without_a_whole_table():
    for data in (micropython(), UPDATER[: 512 * 0x2F], UPDATER[: 512 * 0x30 - 1]):
        with pytest.raises(Problem, match=r"no whole pin table|cut short"):
            read(data)


OTHER_CHIPS = [
    ("STM32F4", without_family(uf2(samd_bootloader(SAMD | {209: 0x57755A57}), 0x08000000))),
    ("STM32", without_family(uf2(bytes(1024), 0x08000000))),
    ("nRF52", uf2(bytes(1024), 0x1000, 0xADA52840)),
    ("0x239a0029", uf2(bytes(1024), 0x1000, 0x239A0029)),  # Adafruit's use their USB ids.
    ("0x26000", without_family(uf2(bytes(1024), 0x26000))),
    ("SAMD21", uf2(bytes(1024), 0, 0x68ED2B88)),
    ("SAMD21", without_family(uf2(samd_bootloader({}, b"Board-ID: SAMD21G18A-Mine")))),
]


@pytest.mark.parametrize(("chip", "data"), OTHER_CHIPS, ids=range(len(OTHER_CHIPS)))
def test_another_chips_flash_is_named_as_unsupported(cli, tmp_path, chip, data):
    path = tmp_path / "CURRENT.UF2"
    path.write_bytes(data)
    for command in (["doctor", path], ["build", "--out", tmp_path / "out", "--board", path]):
        printed = cli(*command, status=1)
        assert chip in printed
        assert "not supported" in printed


def damaged(samples, noise):
    def splice(sample, place, dropped, added):
        start = int(place * len(sample))
        kept = len(added) if dropped is None else dropped
        return sample[:start] + added + sample[start + kept :]

    lengths = st.none() | st.integers(0, 40) | st.sampled_from([512, 1 << 20])
    places = st.integers(0, 9999).map(lambda n: n / 10000)
    return st.builds(splice, st.sampled_from(samples), places, lengths, noise)


WORDS = [b"=", b"+", b"|", b"\n", b",", b"null", b"PIN_BTN_A", b"PIN_D9", b"_209", b"9" * 5000]
text_noise = st.binary(max_size=8) | st.lists(st.sampled_from(WORDS), max_size=6).map(b"".join)


@given(
    damaged([TEXT.encode(), HEADER.encode()], text_noise)
    | damaged([PICO_CONFIG, UPDATER, uf2(BOOTLOADER)], st.binary(max_size=40))
)
def test_damaged_files_give_a_table_that_the_board_reads_or_a_clear_error(data):
    try:
        board = boardfile.parse(data, "mine")
        board.check(board.chip or "samd")
    except Problem as problem:
        assert str(problem).startswith("mine")
        assert len(str(problem)) < 2000
    else:
        assert boardfile.read_plain(boardfile.plain(board.table)) == board.table


@given(st.integers(0, len(UPDATER) // 512), st.integers(1, 4))
def test_lost_blocks_never_give_part_of_a_table(first, count):
    try:
        assert read(UPDATER[: 512 * first] + UPDATER[512 * (first + count) :])[0] == SAMD
    except Problem as problem:
        assert str(problem).startswith("mine.cf2")


pins = st.dictionaries(
    st.sampled_from([key for name, key in cf2.KEYS.items() if name.startswith("PIN_")]),
    st.integers(0, 127),
    min_size=1,
)


@given(pins, st.sampled_from([str, hex, "P_{}".format, lambda pin: cf2.pin_name("samd", pin)]))
def test_any_table_survives_both_forms(table, spell):
    text = "\n".join(f"{cf2.NAMES[key]} = {spell(pin)}" for key, pin in table.items())
    assert read(text)[0] == read(uf2(samd_bootloader(table)))[0] == table
