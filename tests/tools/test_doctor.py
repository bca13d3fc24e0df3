"""`arcade2048 doctor` and `bench`."""

import itertools
import struct
import zlib

import pytest
import zopfli.zlib

from host_sim import simulator
from host_sim.models.buttons import KEYS
from host_sim.models.flash import SIZE
from host_sim.models.memory import table_words
from host_sim.tools import build
from host_sim.tools.board import shell
from host_sim.tools.build import image
from host_sim.tools.doctor import walkthrough
from host_sim.wiring import boardfile
from support.builds import files_to_copy
from support.fake_board import FakeBoard, copy, plug_in, uf2
from support.journal import block, record, romfs
from support.paths import ROOT
from support.player import whole_state
from support.scenarios import saved
from support.scenarios.screens import MIDGAME


@pytest.fixture
def board(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard())
    saved.preset(board.handheld, MIDGAME, score=1234)
    cli("flash")
    return board


def state(board):
    return whole_state(saved.read(board.handheld.flash, board.handheld.files, "samd"))


def test_a_healthy_board_is_described_and_left_as_it_was(cli, board):
    before = board.files(), bytes(board.handheld.flash.data)
    report = " ".join(cli("doctor").split())
    for fact in (
        "MicroPython 1.29.0",
        "PIN_BTN_A PA13",
        "{0} of {0} match".format(sum(map(bool, board.files().values()))),
        "the game loads",
        "168000 B",
        "Runs from: flash, at 0x",
        "score 1234",
    ):
        assert fact in report
    assert report.endswith("No faults found.")
    assert (board.files(), bytes(board.handheld.flash.data)) == before


def test_each_fault_has_its_remedy(cli, board):
    board.fs.remove("lib/dpad.mpy")
    for path in ("main.py", "board.json"):
        copy(board.fs, path, b"?")
    copy(board.fs, "lib/dpad.py", (ROOT / "firmware" / "lib" / "dpad.py").read_bytes())
    board.handheld.table = board.handheld.wiring | {34: 5, 51: -1}
    board.handheld.flash.data[:8192] = block(1, record(b"G", b"?", 9))
    faults = [line for line in cli("doctor", status=1).splitlines() if line.startswith("FAULT")]
    causes = ["cannot read its board.json", "no SPI unit", "buttons: menu", "Missing: lib/dpad.mpy"]
    causes += ["this build: main.py", "lib/dpad.py", "newer version", "does not start"]
    for fault, cause in zip(faults, causes, strict=True):
        assert cause in fault
        assert "arcade2048" in fault
    board.handheld.flash.data[:] = romfs(SIZE)
    assert "no room to save" in cli("doctor", status=1)


def test_the_saves_of_an_rp2040(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    files = saved.preset(board.handheld, MIDGAME, score=88).files
    copy(board.fs, "2048.sav", files.contents["/2048.sav"])
    cli("flash", "--board", "pico")
    assert "score 88" in cli("doctor")


@pytest.mark.parametrize(
    ("detector", "volts", "cause", "words", "status"),
    [
        (0x001C0204, 3.3, 0x01, "power-on Brown-out: the detector is off", 0),
        (0x00C80006, 3.3, 0x40, "armed at 2.70 V, and the supply is above", 0),
        (0x00E90002, 2.8, 0x10, "not armed at 2.90 V, and the supply is below", 1),
        (0x00320006, 2.5, 0x01, "armed at 1.80 V, and the supply is above", 1),
        (0x00C80006, 3.3, 0x04, "Last reset: supply brown-out", 1),
        (0x00C80006, 3.3, 0x20, "Last reset: the watchdog", 0),
    ],
)
def test_the_supply_is_reported_as_it_was_before_the_game_started(
    cli, board, detector, volts, cause, words, status
):
    supply = board.handheld.supply
    supply.at_boot, supply.volts = detector, volts
    board.after_restart = lambda: setattr(supply, "cause", cause)
    report = " ".join(cli("doctor", status=status).split())
    assert words in report
    assert ("fresh batteries" in report) == bool(status)


def test_an_rp2040_gives_its_own_cause_and_is_not_made_to_write(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    board.put(build.Firmware.compile("rp2").files())
    board.handheld.table = board.handheld.wiring
    board.after_restart = lambda: setattr(board.handheld.supply, "cause", 3)
    report = cli("doctor")
    assert "watchdog or software" in report
    assert "Brown-out" not in report
    assert "not tried" in report
    assert not board.handheld.files.commits


TRACEBACK = 'Traceback (most recent call last):\r\n  File "boot.py", line 1\r\nValueError: no\r\n'


def test_a_boot_py_that_fails_is_shown_but_not_one_that_recovers(cli, board):
    board.boot_output = "hello\r\n" + TRACEBACK
    report = cli("doctor", status=1)
    assert "does not run main.py" in report
    assert report.endswith("line 1\nValueError: no\n")
    board.boot_output = TRACEBACK + "going on without it\r\n"
    assert "No faults" in cli("doctor")


@pytest.mark.parametrize(
    ("error", "remedy"),
    [(MemoryError("4096 B"), "rm :boot.py`"), (ImportError("cut short"), "`arcade2048 flash`")],
)
def test_a_game_that_does_not_start_shows_its_error(cli, board, error, remedy):
    def fail(code):
        if "repr(start(" in code:
            raise error

    board.put({"boot.py": b""})
    board.on_call = fail
    report = cli("doctor", status=1)
    assert remedy in report
    assert report.endswith(f"{type(error).__name__}: {error}\n")


def test_a_packed_copy_is_known_whatever_compressed_it(cli, board):
    game = build.Firmware.compile("samd").to_copy()
    packed = zopfli.zlib.compress(zlib.decompress(game.packed, -15), blocksplittingmax=0)[2:-4]
    assert packed != game.packed
    header = game.header._replace(packed_size=len(packed), packed_crc=zlib.crc32(packed))
    board.put(image.split(packed) | {image.HEADER_FILE: bytes(header)})
    assert "cut short" not in cli("doctor", status=1)


def test_a_copy_that_is_not_unpacked_gets_both_causes_and_is_left_so(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard())
    board.put(files_to_copy("samd"))
    report = cli("doctor", status=1)
    assert "has not been unpacked" in report
    assert "could not be written" in report
    assert "not tried" in report
    assert "Left over" not in report
    board.put({"pack2048.04": b"?"})
    assert "cut short" in cli("doctor", status=1)


def test_an_image_that_was_overwritten_is_a_fault_that_flash_mends(cli, board):
    board.handheld.flash.binary.data[0x58000] ^= 1
    assert "was overwritten" in cli("doctor", status=1)
    cli("flash")
    assert "No faults" in cli("doctor")


def test_a_current_uf2_is_decoded_without_a_board(cli, tmp_path):
    image, path = bytearray(b"\xff" * 0x80000), tmp_path / "CURRENT.UF2"
    path.write_bytes(uf2(image))
    assert "neither the bootloader" in cli("doctor", path, status=1)
    for address, word in table_words("samd", boardfile.load("pygamer").table).items():
        struct.pack_into("<I", image, address, word)
    path.write_bytes(uf2(image))
    report = " ".join(cli("doctor", path).split())
    assert "PIN_BTN_LEFT stick low on PB07" in report
    assert "PIN_BTN_A register bit 6" in report
    path.write_bytes(uf2(image[0x4000:], 0x4000))
    assert "no bootloader" in cli("doctor", path, status=1)


class Owner:
    """Answers the questions by looking at the simulated handheld, and presses its buttons."""

    def __init__(self, board, monkeypatch):
        self._handheld = board.handheld
        self._buttons = itertools.cycle(KEYS)
        self._next = None
        board.script, board.on_call = self._fingers, self._notice
        monkeypatch.setattr("builtins.input", self._answer)

    def _notice(self, code):
        if "repr(press(" in code:
            self._next = next(self._buttons)

    def _fingers(self):
        while True:
            yield 20
            if self._next:
                button, self._next = self._next, None
                yield from self._handheld.tap(button, 15, 0)

    def _answer(self, question):
        image = simulator.picture(self._handheld.panel)
        corners = {
            "top left": (8, 8),
            "top right": (151, 8),
            "bottom left": (8, 119),
            "bottom right": (151, 119),
        }
        ground = max(image.getcolors())[1]
        corner = next(name for name, at in corners.items() if image.getpixel(at) != ground)
        colours = {colour: count for count, colour in image.getcolors()}
        patches = {
            (255, 0, 0): "red",
            (0, 0, 255): "blue",
            (0, 255, 255): "cyan",
            (255, 255, 0): "yellow",
        }
        largest = patches[max(patches, key=lambda colour: colours.get(colour, 0))]
        right = (corner, largest) == ("top left", "red") and image.getpixel((159, 127)) == (
            255,
        ) * 3
        answers = {
            "exactly so": "Yes" if right else "n",
            "blank": "card",
            "right size": "y",
            "corner": corner.upper().replace(" ", "-"),
            "lie flat": "flat",
            "colour": largest,
            "right edge": "0" if image.getpixel((159, 60)) == (255,) * 3 else "2",
            "bottom edge": "",
            "rising notes": "y" if len(self._handheld.speaker.sounds) == 3 else "n",
            "vibrate": "y" if len(self._handheld.motor_edges) == 3 else "n",
        }
        return next(answer for words, answer in answers.items() if words in question)


def test_the_walkthrough_passes_a_good_board_and_spares_its_saves(cli, board, monkeypatch):
    before, files = state(board), board.files()
    Owner(board, monkeypatch)
    report = cli("doctor", "--test")
    assert report.count("works") == 7
    assert "written and read back" in report
    assert (state(board), board.files()) == (before, files)


def test_the_walkthrough_leaves_the_speaker_and_the_motor_off(cli, board, monkeypatch):
    Owner(board, monkeypatch)
    cli("doctor", "--test")
    assert len(board.handheld.speaker.sounds) == 3
    assert board.handheld.speaker.at_rest()
    assert not board.handheld.rumbling()


@pytest.mark.parametrize("glass", [0x10, 0xD0, 0x50, 0x98, 0x1000090, 0x1000018, 0x0290])
def test_the_walkthrough_gives_the_line_that_puts_the_picture_right(cli, board, monkeypatch, glass):
    made = board.handheld
    made.wiring = made.wiring | {39: glass, 4: made.wiring[5], 5: made.wiring[4]}
    Owner(board, monkeypatch)
    line = cli("doctor", "--test", status=1).splitlines()[-1]
    assert boardfile.parse(line.encode(), "line").table == {
        key: made.wiring[key] for key in (4, 5, 39)
    }


@pytest.mark.parametrize("glass", range(0, 256, 32))
@pytest.mark.parametrize("guess", range(0, 256, 32))
def test_any_orientation_is_worked_out_from_the_first_two_pixels(glass, guess):
    made = FakeBoard().handheld
    made.wiring = made.wiring | {39: glass}
    made.power_on()
    made.panel._madctl = guess ^ 0x20
    (x, y), (next_x, _) = made.panel._place(0, 0), made.panel._place(1, 0)
    corner = f"{'bottom' if y else 'top'} {'right' if x else 'left'}"
    assert walkthrough.turned(guess, corner, next_x == x) == glass


def test_bench_measures_and_spares_the_saves(cli, board):
    before = state(board)
    report = cli("bench")
    assert all(name in report for name in ("Slide frame", "Board.move", "Save a 4x4", "Free heap"))
    assert state(board) == before


@pytest.mark.parametrize("command", [["bench"], ["doctor", "--test"]])
def test_they_need_the_game_installed(cli, monkeypatch, command):
    plug_in(monkeypatch, FakeBoard())
    assert "arcade2048 flash" in cli(*command, status=1)


def test_it_lists_the_programs_values_and_how_to_forget_those_of_one_that_is_gone(cli, board):
    progress = board.handheld.load_progress()
    progress.stored_settings |= {b"/snake": b'{"best": 12}', b"/Bob's $1": b'{"a": 1}'}
    progress.save_profile()
    board.put({"programs/snake.py": b"#", "programs/pong/main.py": b"#", "programs/._a.py": b""})
    report = " ".join(cli("doctor").split())
    assert "Programs: pong, snake Values: 37 of 1024 B are saved" in report
    assert "Bob's $1 18 B, but not on the board" in report
    assert "snake 19 B Start" in report
    forget = shell.quote('import savedata; savedata.forget("Bob\'s $1")')
    assert f"`mpremote connect FAKE exec {forget}`" in report


def test_a_file_in_place_of_the_programs_folder_is_a_fault(cli, board):
    board.put({"programs": b"print('copied before the folder was made')"})
    report = " ".join(cli("doctor", status=1).split())
    assert "/programs is a file" in report
    assert "`mpremote connect FAKE rm :programs + mkdir :programs`" in report


def test_programs_that_the_build_cannot_run_are_a_fault_that_flash_mends(cli, board):
    copied = build.Firmware.compile("samd").to_copy()
    board.put(
        {image.HEADER_FILE: bytes(copied.header._replace(packed_size=1)), "programs/snake.py": b"#"}
    )
    assert "cannot run them. Run `arcade2048 flash`" in cli("doctor", status=1)
    cli("flash")
    assert "No faults" in cli("doctor")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"Tetris/Tetris.py": b"#"}, "/programs/Tetris has no main.py"),
        ({"Maze/Main.py": b"#", "Maze/wall.py": b"#"}, "Rename Main.py to main.py"),
        ({"pong/pong/main.py": b"#"}, "Rename pong/main.py to main.py"),
        ({"snake.py": b""}, "/programs/snake.py is empty"),
        ({"pong/main.py": b"#", "pong/ball.mpy": b""}, "/programs/pong/ball.mpy is empty"),
        ({"pong.py": b"#", "pong/main.py": b"#"}, "Two programs are listed as pong"),
    ],
)
def test_a_program_that_cannot_run_is_a_fault_with_its_cause(cli, board, files, words):
    board.put({f"programs/{path}": data for path, data in files.items()})
    (fault,) = [line for line in cli("doctor", status=1).splitlines() if line.startswith("FAULT")]
    assert words in fault


def test_a_programs_packages_and_data_are_no_fault(cli, board):
    files = {"a.py": b"from parts import ball", "parts/ball.py": b"#", "parts/__init__.py": b""}
    files |= {"a/level.txt": b"", "b/main.py": b"#", "b/kit/bat.py": b"#", ".git/x.py": b""}
    board.put({f"programs/{path}": data for path, data in files.items()})
    assert "No faults" in cli("doctor")
