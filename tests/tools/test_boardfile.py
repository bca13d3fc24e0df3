"""Board files as people type them."""

import codecs
import json

import pytest
from hypothesis import given, strategies as st

from host_sim.problem import Problem
from host_sim.wiring import boardfile, cf2

CLEAN = '{\n  "PIN_DISPLAY_BL": "PA06",\n  "DISPLAY_CFG0": 128\n}\n'


@pytest.mark.parametrize(
    "data",
    [
        *[CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32")],
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        *[CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r")],
        CLEAN.lower().encode(),
        b"# Mine\r\n" + CLEAN.encode(),
        *[CLEAN.replace('"PA06"', pin).encode() for pin in ("6", '"pa6"', '" 06 "', "0x6", "6.0")],
        *[CLEAN.replace("128", hexadecimal).encode() for hexadecimal in ("0x80", '"0X80"')],
        b"{display_bl: 'PA6', '39': 128,} // caf\xc3\xa9 [[[[[[[[[[",
        "{\u201cPIN_DISPLAY_BL\u201d:\u00a06, /* a\nb */ \u201cdisplay cfg0\u201d: 128}".encode(),
    ],
    ids=lambda data: repr(data[:24]),
)
def test_ordinary_files_read_like_a_clean_one(data):
    assert boardfile.parse(data, "f").table == {44: 6, 39: 128}


@pytest.mark.parametrize(
    ("value", "number", "chip"),
    [
        ("PB13", 45, "samd"),
        ("GP6", 6, "rp2"),
        ("pa6 + 0x110000", 0x110006, "samd"),
        ("gpio6", 6, "rp2"),
        (None, -1, None),
        (0, 0, None),
    ],
)
def test_pin_spellings(value, number, chip):
    board = boardfile.parse(json.dumps({"PIN_BTN_A": value}).encode(), "f")
    assert (board.table, board.chip) == ({4: number}, chip)


@pytest.mark.parametrize(
    ("text", "chip", "message"),
    [
        (
            '{"PIN_BTN_LEFFT": 3}',
            "samd",
            "unknown key 'PIN_BTN_LEFFT'.*slip for PIN_BTN_LEFT",
        ),
        ('{"PIN_BTN_A": 3, "btn_a": 4}', "samd", "PIN_BTN_A is given twice"),
        ('{"PIN_BTN_A": "PA32"}', "samd", "PIN_BTN_A is 'PA32'"),
        ('{"PIN_BTN_A": true}', "samd", "PIN_BTN_A is 'True'"),
        ('{"PIN_BTN_A": "PB20"}', "samd", "PB20, which the SAMD51 does not have"),
        ('{"PIN_BTN_A": "PC01"}', "samd", "PC01, which the SAMD51 does not have"),
        ('{"PIN_BTN_A": "GP30"}', "rp2", "GP30, which the RP2040 does not have"),
        ('{"PIN_BTN_A": "PA24"}', "samd", "belongs to USB"),
        ('{"PIN_BTN_A": 1020}', "samd", "pin 1020"),
        ('{"PIN_BTN_A": 1120}', "samd", "not an analog pin"),
        ('{"PIN_BTN_A": 6, "PIN_BTN_B": "pa6"}', "samd", "PIN_BTN_B and PIN_BTN_A both use PA06"),
        ('{"PIN_BTN_A": 1001, "PIN_BTN_B": 1051}', "samd", "both use register bit 1"),
        ('{"PIN_BTN_A": 1105, "PIN_BTN_B": 5}', "samd", "both use PA05"),
        ('{"PIN_DISPLAY_SCK": 1, "PIN_DISPLAY_MOSI": 5}', "samd", "no SPI unit has PA01"),
        ('{"PIN_BTN_A": "GP6"}', "samd", "names RP2040 pins"),
        ('{"PIN_BTN_A": "GP6", "PIN_BTN_B": "PA07"}', "samd", "mixes"),
        ('{"PIN_BTN_A": "PA06 + 0x11"}', "samd", "must be a pin"),
        ('{"DISPLAY_WIDTH": "P_160"}', "samd", "whole number"),
        ('{"DISPLAY_WIDTH": null}', "samd", "whole number"),
        ('{"DISPLAY_WIDTH": 80}', "samd", "from 160 to 480"),
        ('{"DISPLAY_CFG0": -1}', "samd", "whole number"),
        ('{\n"PIN_BTN_A": PA13}', "samd", "line 2"),
        ("[]", "samd", "one flat object"),
        ("[" * 30000, "samd", "one flat object"),
        (" ", "samd", "empty"),
        (" " * 65537, "samd", "64 KiB"),
    ],
    ids=lambda value: value[:24],
)
def test_the_message_names_the_cause(text, chip, message):
    with pytest.raises(Problem, match=f"mine.json.*{message}"):
        boardfile.parse(text.encode(), "mine.json").check(chip)


def test_a_pin_that_the_bootloader_already_uses_is_named():
    with pytest.raises(Problem, match="PIN_VIBRATION and PIN_BTN_A both use PA13"):
        boardfile.parse(b'{"PIN_VIBRATION": 13}', "f").check("samd", {4: 13})


def test_a_missing_file_lists_the_bundled_boards(tmp_path):
    with pytest.raises(Problem, match="pybadge"):
        boardfile.load("pybadg")
    with pytest.raises(Problem, match="Cannot read"):
        boardfile.load(str(tmp_path))


@pytest.mark.parametrize("name", boardfile.bundled_names())
def test_bundled_boards_are_sound_and_survive_the_plain_form(name):
    board = boardfile.load(name.upper())
    board.check(board.chip or "samd")
    plain = boardfile.plain(board.table)
    assert boardfile.read_plain(plain) == boardfile.parse(plain, "f").table == board.table
    assert len(plain) <= 600


values = st.none() | st.integers() | st.floats() | st.text(max_size=6) | st.integers(0, 1300)
files = st.dictionaries(st.sampled_from(list(cf2.KEYS)), values).map(
    lambda d: json.dumps(d).encode()
)


@given(st.binary(max_size=200) | files | st.text('{}[]":,0x\\u/* ', max_size=30).map(str.encode))
def test_any_bytes_give_a_result_or_a_clear_error(data):
    assert isinstance(boardfile.read_plain(data), dict | None)
    try:
        board = boardfile.parse(data, "mine.json")
        board.check("samd")
    except Problem as problem:
        assert str(problem).startswith("mine.json")
    else:
        assert boardfile.read_plain(boardfile.plain(board.table)) == board.table


@pytest.mark.parametrize(
    ("pin", "number"),
    [("PA06", 6), ("PA_6", 6), ("pb_31", 63), ("GP6", 6), ("GPIO_6", 6), ("P_6", 6), ("P0_6", 6)],
)
@pytest.mark.parametrize("form", ['{{"PIN_BTN_A": "{}"}}', "PIN_BTN_A = {}"])
def test_both_forms_of_file_spell_pins_alike(form, pin, number):
    assert boardfile.parse(form.format(pin).encode(), "f").table == {4: number}


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_a_file_in_a_local_code_page_is_told_to_be_utf_8(encoding):
    with pytest.raises(Problem, match=r"mine\.json: it must be saved as UTF-8"):
        boardfile.parse((CLEAN + "// é").encode(encoding), "mine.json")
