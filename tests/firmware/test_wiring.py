"""The firmware on everything that a pin table can describe."""

import json
import struct

import pytest
from hypothesis import given, strategies as st

from host_sim.models import Violation
from host_sim.models.handheld import Handheld
from host_sim.wiring import boardfile, cf2
from support.player import Player, handheld, start
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME

SLID_LEFT = [4, 8, 16, 16, 32, 128]


def rewired(board=None, **entries):
    wiring = handheld(board).wiring | {cf2.KEYS[name]: value for name, value in entries.items()}
    return preset(
        Handheld({key: value for key, value in wiring.items() if value is not None}), MIDGAME
    )


def assert_plays(made):
    player = Player(made, boot_ms=700)
    assert player.tiles() == MIDGAME
    player.tap("left")
    assert [player.tiles()[cell] for cell in (0, 1, 4, 8, 9, 12)] == SLID_LEFT
    for direction in ("right", "up", "down"):
        player.tap(f"b {direction}")
        assert player.tiles().count(0) < 16
        assert player.sees("8")
    player.tap("menu up a")
    assert player.sees("Matching tiles merge.")
    assert not made.errors
    return player


@pytest.mark.parametrize("board", boardfile.bundled_names())
def test_every_bundled_board_plays_with_sound(board):
    assert assert_plays(preset(handheld(board), MIDGAME)).pitches()


@pytest.mark.parametrize(("sck", "mosi"), [(5, 11), (17, 55), (8, 9), (16, 22), (45, 47), (62, 63)])
def test_any_sercom(sck, mosi):
    assert_plays(rewired(PIN_DISPLAY_SCK=sck, PIN_DISPLAY_MOSI=mosi))


@pytest.mark.parametrize("config", [None, 0x80, 0x08, 0xC8, 0x60, 0xA0, 0xFF, 0x020140, 0x1000080])
def test_any_orientation_offset_and_inversion_gives_the_same_picture(config):
    assert Player(rewired(DISPLAY_CFG0=config)).picture() == start(MIDGAME).picture()


@pytest.mark.parametrize(
    ("megahertz", "hertz"), [(None, 12e6), (10, 8e6), (12, 12e6), (24, 24e6), (50, 24e6)]
)
def test_the_clock_is_never_faster_than_the_table_asks(megahertz, hertz):
    assert Player(rewired(DISPLAY_CFG2=megahertz)).handheld.mcu.spi_hz == hertz


@pytest.mark.parametrize(
    ("entry", "sent"), [(0x012C2D, b"\x01\x2c\x2d"), (0x0E14FF, b"\x0e\x14"), (0xFFFFFF, None)]
)
def test_the_frame_rate_bytes(entry, sent):
    assert Player(rewired(DISPLAY_CFG1=entry)).handheld.panel.registers.get(0xB1) == sent


@pytest.mark.parametrize("flags", [0x20, 0x11, 0x30, 0x31])
def test_button_polarity_and_pulls(flags):
    wiring = handheld().wiring
    names = [name for name, key in cf2.KEYS.items() if "BTN_" in name and key in wiring]
    assert_plays(rewired(**{name: wiring[cf2.KEYS[name]] | flags << 16 for name in names}))


def test_inverted_register_bits_and_the_start_button():
    player = assert_plays(rewired("pybadge", PIN_BTN_LEFT=1050, PIN_BTN_B=1057))
    player.tap("b b start")
    assert player.sees("Resume")


def test_a_table_whose_only_register_button_is_1000():
    register = {"PIN_BTNMX_LATCH": 32, "PIN_BTNMX_CLOCK": 33, "PIN_BTNMX_DATA": 34}
    table = assert_plays(rewired(PIN_BTN_LEFT=1000, **register)).handheld.wiring
    assert list(cf2.faults("samd", table)) == []
    assert ("PIN_BTN_LEFT", "register bit 0") in cf2.describe("samd", table)
    assert "PIN_BTNMX_LATCH" in cf2.missing(handheld().wiring | {47: 1000})


def test_a_stick_has_a_threshold_and_hysteresis():
    player = start(MIDGAME, "pygamer", moves=0)
    player.handheld.held.add("left")
    moves = []
    for tilt in (0.55, 0.62, 0.5, 0.62, 0.4, 0.62):
        player.handheld.buttons.tilt = tilt
        player.wait(300)
        moves.append(player.saved().game.moves)
    assert moves == [0, 1, 1, 1, 1, 2]


@pytest.mark.parametrize("absent", [None, 0xFF, -1, 0xFFFFFFFF])
def test_optional_pins_may_be_absent(absent):
    names = ("DISPLAY_RST", "DISPLAY_BL", "DISPLAY_CS", "SPEAKER_AMP", "VIBRATION")
    assert assert_plays(rewired(**{f"PIN_{name}": absent for name in names})).pitches()


def test_an_active_low_amplifier_and_a_power_enable():
    player = Player(rewired(PIN_SPEAKER_AMP=0x10007, PIN_PWREN=15))
    assert player.handheld.mcu.outputs[7] == player.handheld.mcu.outputs[15] == 1
    player.tap("left")
    assert player.pitches()


def test_the_large_panel_is_filled_with_nothing_cropped():
    player = start(MIDGAME, "ili9341")
    panel = player.handheld.panel
    assert max(x + width for _, x, _, width, _ in panel.windows) == 320
    assert max(y + height for _, _, y, _, height in panel.windows) == 240
    image = player.image()
    assert image.getpixel((70, 118)) != image.getpixel((70, 119))  # A tile's edge.


def test_an_odd_panel_has_the_game_in_its_middle():
    image = Player(rewired(DISPLAY_WIDTH=240, DISPLAY_HEIGHT=240), boot_ms=700).image()
    assert image.getbbox() == (40, 56, 200, 184)
    assert image.crop(image.getbbox()).tobytes() == start(MIDGAME).image().tobytes()


def test_board_json_overrides_the_table_or_stands_in_for_it():
    made = rewired()
    made.table = made.wiring | {39: 0x48, 47: 22}
    made.files.contents["/board.json"] = b'{"DISPLAY_CFG0": 144,\r\n "PIN_BTN_LEFT": 21}'
    assert_plays(made)
    made = rewired()
    made.table, made.files.contents["/board.json"] = None, boardfile.plain(made.wiring)
    assert_plays(made)


@pytest.mark.parametrize("board", [None, "pico"])
def test_with_neither_table_nor_file_no_pin_is_driven(board, capsys):
    made = handheld(board)
    made.table, made.files.contents = None, {}
    Player(made)
    assert made.at_prompt
    assert not (made.mcu.outputs or made.mcu.pulls or made.mcu.muxed)
    assert "arcade2048 flash --board board.json" in capsys.readouterr().out


NOT_PLAIN = [
    b"",
    b"[1]",
    b'\xef\xbb\xbf{"PIN_BTN_A": 13}',
    '{"PIN_BTN_A": 13}'.encode("utf-16"),
    b'{"PIN_BTN_A": "PA13"}',
    b'{"pin_btn_a": 13}',
    b'{"DISPLAY_CFG0": 0x80}',
    b'{"PIN_BTN_A": 1.5}',
    b"[" * 4000,
]


@pytest.mark.parametrize("text", NOT_PLAIN, ids=range(len(NOT_PLAIN)))
def test_a_board_json_that_is_not_plain_gets_the_remedy(text, capsys):
    made = handheld()
    made.files.contents["/board.json"] = text
    Player(made)
    printed = capsys.readouterr().out
    assert "not in plain form" in printed
    assert "--board" in printed
    assert not made.mcu.outputs


def test_micropython_refuses_the_same_files(micropython):
    program = f"""
from host_sim.models.handheld import Handheld
parse = Handheld({{}}).power_on().load("hardware.pinmap").parse_overrides
for text in {[*NOT_PLAIN, boardfile.plain({4: 13, 76: -1, 39: 0xFF000080})]}:
    try:
        print(sorted(parse(text).items())[1:])
    except ValueError:
        print("refused")
"""
    expected = ["refused"] * len(NOT_PLAIN) + ["[(4, 13), (39, 4278190208), (76, -1)]"]
    assert micropython("-c", program).splitlines() == expected


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({34: 5}, "no SPI"),
        ({37: 128}, "160x120"),
        ({4: 1300}, "not a button"),
        ({4: 1000}, "BTNMX"),
    ],
)
def test_impossible_wiring_is_named_without_a_traceback(entries, reason, capsys):
    made = handheld()
    made.table = made.wiring | entries
    Player(made)
    assert made.at_prompt
    assert reason in capsys.readouterr().out


def test_an_rp2_table_is_moved_out_of_harms_way():
    made = preset(handheld("pico"), MIDGAME)
    made.table, made.files.contents["/board.json"] = made.wiring | {39: 0}, b'{"DISPLAY_CFG0": 128}'
    Player(made).switch_off()
    assert json.loads(made.files.contents["/board.json"])["DISPLAY_CFG0"] == 128
    made.table = None
    assert_plays(made)


MAGIC = struct.pack("<2I", 0x1E9E10F1, 0x20227A79)


@given(st.integers(0, 2**32 - 1) | st.just(0x3F00), st.booleans(), st.binary(max_size=232))
def test_the_table_reader_takes_any_bytes(pointer, magic, rest):
    memory = {0x3FF0: struct.pack("<I", pointer), 0x3F00: MAGIC * magic + rest}
    table = cf2.read("samd", memory)
    assert not table or (pointer == 0x3F00 and magic)
    assert all(isinstance(fault, str) for fault in cf2.faults("samd", table))


def test_a_table_without_an_end_stops_at_the_bootloaders():
    read = []
    table = cf2.pinmap.read_table(
        lambda at: read.append(at) or {16: 0x1E9E10F1, 20: 0x20227A79}.get(at, 4), 16, 0x4000
    )
    assert table == {4: 4}
    assert max(read) < 0x4000


@pytest.mark.parametrize(
    ("misdeed", "complaint"),
    [
        ("Pin(14, Pin.IN)(1)", "not an output"),
        ("Pin(14, Pin.IN)()", "floating"),
        ("Pin(13, Pin.OUT)", "against a button"),
        ("SPI(7, 1, sck=Pin(1), mosi=Pin(0), miso=None)", "no SERCOM7"),
        ("lcd._command(b'\\x77')", "unknown command"),
        ("lcd.blit(150, 0, 20, 1, bytes(40))", "off the panel"),
        ("lcd.blit(0, 0, 2, 1, bytes(6))", "overrun"),
        ("DAC(0), DAC(0)", "DMA channel"),
        ("mem16[0x41004000] = 0xC000", "wait states"),
        ("mem16[0x41004004] = 0xA515", "caches off"),
        ("open('/save', 'wb')", "not safe"),
    ],
)
def test_the_models_are_strict(misdeed, complaint):
    program = "import hardware\nfrom umachine import DAC, SPI, Pin, mem16\n"
    program += f"lcd = hardware.build().lcd\nlcd.sleep(False)\nlcd.configure()\n{misdeed}"
    with pytest.raises(Violation, match=complaint):
        handheld().run(iter([2000]), program)


def test_waking_a_panel_that_is_still_starting_does_not_wait():
    made, woken_us = handheld(), []

    def script():
        while not made.at_prompt:
            yield 1
        woken_us.append(made.clock.now_us)

    made.run(script(), "import hardware\nhardware.build().lcd.sleep(False)")
    assert woken_us[0] < 5000


@pytest.mark.parametrize("board", [None, "pygamer", "pico"])
def test_the_drivers_can_be_built_again_even_in_mid_note(board):
    program = """
import hardware
for _ in range(6):
    handheld = hardware.build()
    handheld.buzzer.set_volume(2)
    handheld.buzzer.play((440,), 200)
    for _ in range(60):
        handheld.lcd.wait(0)
        handheld.buzzer.tick()
handheld.buzzer.close()
"""
    made = handheld(board)
    made.run(iter([2000]), program)
    assert len(made.speaker.sounds) == 6
