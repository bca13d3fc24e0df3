"""Where room is short or a copy has failed, each message is true and its remedy works."""

import contextlib

import pytest
from littlefs import LittleFSError

from host_sim.models.binary import PARTITION, Binary
from host_sim.tools import build
from host_sim.tools.board import shell
from host_sim.tools.build import compiler, image, trees
from support.fake_board import FakeBoard, plug_in

WHOLE = build.Firmware.compile("samd")
OWNERS = {"programs/snake.py": bytes(9000)}


@pytest.fixture
def board(monkeypatch):
    return plug_in(monkeypatch, FakeBoard())


def put_the_end_in_doubt(board):
    """Plant a decoy, so that the guard cannot tell where MicroPython ends."""
    binary = board.handheld.flash.binary
    binary.data[0x30000:0x30010] = binary.ram[:16]


def test_plain_flash_keeps_the_language_that_was_asked_for(cli, board):
    cli("flash", "--language", "zh")
    asked = board.files()["arcade2048.lang"]
    cli("flash")
    assert board.files()["arcade2048.lang"] == asked


def test_a_game_too_large_for_stock_micropython_is_refused_and_changes_nothing(cli, board, lib):
    board.handheld.flash.binary = Binary()
    board.put(OWNERS)
    cli("flash")
    before = board.files()
    (lib / "big").write_bytes(bytes(96 * 1024 - len(WHOLE.image) + 500))
    over = len(build.Firmware.compile("samd").image) - 96 * 1024
    printed = cli("flash", status=1)
    assert f"{over} bytes too large to fit beside this board's MicroPython" in printed
    assert "Stock MicroPython" not in printed
    assert board.files() == before
    assert board.has_image(WHOLE.image)
    assert "languages/zh.py, which frees" in printed
    (lib / "languages" / "zh.py").unlink()
    cli("flash")


def test_where_no_image_fits_beside_the_owners_files_both_tools_name_stock_micropython(cli, board):
    board.put(OWNERS)
    cli("flash")
    board.handheld.flash.binary = Binary(0x5C000)
    assert "Stock MicroPython" in cli("doctor", status=1)
    printed = cli("flash", status=1)
    assert "Stock MicroPython" in printed
    assert f"{len(WHOLE.image) - 8192} bytes too large" in printed
    board.handheld.flash.binary = Binary(0x40000)
    cli("flash")
    assert "No faults" in cli("doctor")


def test_flash_uses_a_whole_image_that_it_could_not_have_written(cli, board):
    romfs = WHOLE.image
    start = image.address(len(romfs), PARTITION)
    board.handheld.flash.binary.data[start : start + len(romfs)] = romfs
    put_the_end_in_doubt(board)
    cli("flash")
    assert "where its image is whole" in cli("doctor")


def test_a_copy_that_cannot_be_unpacked_is_a_fault_that_flash_alone_does_not_mend(cli, board):
    board.put(WHOLE.to_copy().files_to_copy())
    put_the_end_in_doubt(board)
    report = cli("doctor", status=1)
    assert "FAULT: The copy cannot be unpacked, since MicroPython is too large" in report
    assert "Run `arcade2048 flash`" not in report
    assert "bundle" in report


def test_a_copy_that_runs_out_of_room_keeps_the_header_and_flash_clears_it_up(cli, board):
    board.put(OWNERS)
    cli("flash")
    before = board.files()
    with pytest.raises(LittleFSError, match="NOSPC"):
        board.put(WHOLE.to_copy().files_to_copy())
    assert board.files()[image.HEADER_FILE] == before[image.HEADER_FILE]
    report = cli("doctor", status=1)
    assert "ran out of room, or was cut short, and left pack2048.00" in report
    assert "where its image is whole" in report
    cli("flash")
    assert board.files() == before


def test_doctor_does_not_judge_the_start_of_an_older_game_that_a_failed_copy_left(cli, board, lib):
    board.put(OWNERS)
    cli("flash")
    (lib / "app" / "start.py").write_text('"""The next version has no `load`."""')
    copy_until_full(board, build.Firmware.compile("samd").to_copy().files_to_copy())
    report = cli("doctor", status=1)
    assert "does not start" not in report
    assert "not tried, since this version is not installed" in report


def test_an_rp2040s_unfinished_copy_is_reported_and_cleared(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    cli("flash", "--board", "pico")
    before = board.files()
    *most, last = build.Firmware.compile("rp2").files_to_copy().items()
    board.put(dict(most))
    assert "cut short, and left update2048/BUILD" in cli("doctor", status=1)
    board.put(dict([last]))
    assert "not tried" in cli("doctor")
    cli("flash")
    assert board.files() == before
    assert "update2048" not in board.fs.listdir("/")


def copy_until_full(board, tree, folder=""):
    with pytest.raises(LittleFSError, match="NOSPC"):
        board.put({folder + path: data for path, data in tree.items()})


@pytest.mark.parametrize("folder", ["samd", "build/samd", "my out"])
def test_a_build_that_was_copied_into_a_folder_is_named_and_cleared(cli, board, folder):
    tree = trees.with_pins(WHOLE.to_copy().files_to_copy(), {76: 14})
    board.put({"notes.txt": b"mine"})
    with contextlib.suppress(LittleFSError):
        board.put({f"{folder}/{path}": data for path, data in tree.items()})
    copy_until_full(board, WHOLE.to_copy().files_to_copy())
    assert f"copied into the folder {folder}, as when `/.` is left off" in cli("doctor", status=1)
    assert "Kept" not in cli("flash")
    assert board.files() == WHOLE.files() | {"notes.txt": b"mine"}
    assert set(board.fs.listdir("/")) == {"lib", "main.py", "notes.txt", "pack2048.hdr"}


def test_such_a_copy_that_got_no_further_than_its_folder_is_cleared_too(cli, board):
    board.put({"samd": None, "bare": None})
    assert "copied into the folder samd" in cli("doctor", status=1)
    cli("flash")
    assert {"samd", "bare"} & set(board.fs.listdir("/")) == {"bare"}


def test_the_owners_files_inside_such_a_folder_stay(cli, board):
    theirs = {"samd/notes.txt": b"mine", "samd/board.json": b'{"PIN_PWREN": 15}'}
    board.put({f"samd/{path}": data for path, data in WHOLE.files().items()} | theirs)
    cli("flash")
    assert board.files() == WHOLE.files() | theirs
    assert "No faults" in cli("doctor")


def test_the_source_is_cleared_from_a_folder_of_its_own_but_not_from_a_program(cli, board):
    theirs = {"programs/a/lib/board2048.py": compiler.source("lib/board2048.py")}
    board.put(theirs)
    copy_until_full(board, compiler.source_files(), "firmware/")
    cli("flash")
    assert board.files() == WHOLE.files() | theirs


@pytest.mark.parametrize("command", ["flash", "doctor"])
@pytest.mark.parametrize(
    ("path", "named"),
    [
        ("lib/screen.py", "lib/screen.py"),
        ("lib/screen.mpy", "lib/screen.mpy"),
        ("lib/savedata/mine.py", "lib/savedata"),
        ("hardware.py", "hardware.py"),
        ("dpad/notes.txt", "dpad"),
    ],
)
def test_a_module_of_the_owners_that_hides_ours_is_named_and_kept(cli, board, command, path, named):
    cli("flash")
    board.put({path: b"M\x06 mine", "screen": b"", "lib/screens.py": b""})
    printed = cli("flash") if command == "flash" else cli("doctor", status=1)
    assert f"On the board, {named} has a name that hides our own module" in printed
    assert f"rm -r :{named}`" in printed
    assert board.files()[path] == b"M\x06 mine"


def test_a_program_that_was_copied_to_a_path_with_a_backslash_is_named(cli, board):
    cli("flash")
    board.put({"programs\\hello.py": b"print(1)"})
    report = cli("doctor", status=1)
    assert "FAULT: programs\\hello.py has a backslash" in report
    assert "rm " + shell.quote(":programs\\hello.py") in report
