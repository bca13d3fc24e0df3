"""`arcade2048 flash`, from the bootloader to the game."""

import errno
import io
import os
import re
import sys
import zipfile
from types import SimpleNamespace

import pytest
import serial

from host_sim.models.binary import Binary
from host_sim.tools import build
from host_sim.tools.build import trees
from host_sim.wiring import boardfile
from support.builds import files_to_copy
from support.fake_board import FakeBoard, copy, plug_in, skip_the_start

GAME = build.Firmware.compile("samd")
RP2_FILES = build.Firmware.compile("rp2").files()


@pytest.fixture
def board(monkeypatch):
    return plug_in(monkeypatch, FakeBoard())


def test_it_installs_verifies_and_resets(cli, board):
    flash = bytes(board.handheld.flash.data)
    assert "100%" in cli("flash")
    assert board.files() == GAME.files()
    assert board.resets == 1
    assert board.has_image(GAME.image)
    board.handheld.flash.operations.clear()
    assert ": 0 of " in cli("flash")
    assert not board.handheld.flash.operations
    assert board.handheld.flash.data == flash


def test_it_keeps_what_is_not_ours_and_clears_our_leftovers(cli, board, data_folder):
    board.fs.mkdir("lib")
    odd_name = 'it\'s "odd"); import os #.txt'
    theirs = {
        "lib/view.py": b"edited",
        "lib/sensor.mpy": b"M\x06theirs",
        odd_name: b"x",
        "board.json": b'{"PIN_PWREN": 15}',
    }
    old = {
        "lib/old.mpy": b"M\x06\0\0arcade2048/old.py",
        "main.py": b"mine",
    }
    for path, data in (theirs | old).items():
        copy(board.fs, path, data)
    cli("flash")
    copy(board.fs, "main.py", b"mine too")
    cli("flash")
    assert board.files() == GAME.files() | theirs
    backups = {path.name: path.read_bytes() for path in (data_folder / "backups").iterdir()}
    del backups["samd-6669727374.zip"], backups["samd-6669727374-2.zip"]
    assert backups == {"main.py": b"mine", "main-2.py": b"mine too"}


def test_it_picks_the_rp2_build_and_rescues_that_chips_table(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    assert "board.json" in cli("flash", status=1)
    board.handheld.table = board.handheld.wiring
    cli("flash")
    assert board.files() == trees.with_pins(RP2_FILES, board.handheld.wiring)


def test_a_board_file_is_checked_against_the_board_and_installed_plain(cli, board, tmp_path):
    assert "RP2040" in cli("flash", "--board", "pico", status=1)
    path = tmp_path / "b.json"
    path.write_text('{"pin_vibration": "pa13"}', "utf-16")
    assert "both use PA13" in cli("flash", "--board", path, status=1)
    assert not board.files()
    path.write_text('{"pin_vibration": "pa14"}', "utf-16")
    cli("flash", "--board", path)
    assert boardfile.read_plain(board.files()["board.json"]) == {76: 14}


def test_a_few_entries_replace_earlier_ones_but_never_the_only_pin_map(cli, board, monkeypatch):
    skip_the_start(monkeypatch)
    panel = boardfile.load("ili9341").table
    cli("flash", "--board", "feather")
    cli("flash", "--board", "ili9341")
    assert boardfile.read_plain(board.files()["board.json"]) == panel
    board.handheld.table = None
    cli("flash", "--board", "feather")
    cli("flash", "--board", "ili9341")
    assert (
        boardfile.read_plain(board.files()["board.json"]) == boardfile.load("feather").table | panel
    )


def test_no_board_and_several_boards(cli, monkeypatch):
    assert "No board found" in cli("flash", status=1)
    ids = [("COM1", 0x0403, 1), ("COM3", 0xF055, 0x9802), ("COM4", 0x2E8A, 5)]
    ports = [SimpleNamespace(device=name, vid=vid, pid=pid) for name, vid, pid in ids]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda *_: ports)
    assert "plugged in: COM3, COM4. Pick one with --port" in cli("flash", status=1)


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        ((errno.EBUSY, "busy"), "Close the program"),
        ((errno.EAGAIN, "Could not exclusively lock port"), "Close the program"),
        (("could not open port 'COM3': PermissionError(13, 'Access is denied.')",), "Close the"),
        ((errno.EACCES, "denied"), "dialout"),
        ((errno.ENOENT, "missing"), "There is no port"),
    ],
)
def test_a_port_that_will_not_open(cli, monkeypatch, error, remedy):
    def refuse(*arguments, **options):
        raise serial.SerialException(*error)

    monkeypatch.setattr("serial.Serial", refuse)
    assert remedy in cli("flash", "--port", "FAKE", status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_port_on_which_nothing_answers(cli, monkeypatch):
    monkeypatch.setattr("host_sim.tools.board.link.PROMPT_S", 0.01)
    ours, theirs = os.openpty()
    printed = cli("flash", "--port", os.ttyname(theirs), status=1)
    assert "No MicroPython prompt" in printed
    assert printed.count("\n") == 1
    assert printed.index("serial monitor") < printed.index("bundle")
    os.close(ours)
    os.close(theirs)


def test_old_micropython_and_other_chips_are_refused(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard(version=(1, 27, 0)))
    assert "1.27.0 on samd is too old" in cli("flash", status=1)
    board.implementation.version, board.implementation._mpy = (1, 29, 0), 4 << 10 | 0x306  # SAMD21
    assert "needs a SAMD51" in cli("flash", status=1)
    assert not board.files()
    plug_in(monkeypatch, FakeBoard(version=(1, 28, 0)))
    assert "silent" in cli("flash")


def test_a_full_filesystem_is_refused_before_anything_changes(cli, board):
    theirs = {"photo.raw": bytes(57000), "main.py": b"mine"}
    for path, data in theirs.items():
        copy(board.fs, path, data)
    assert "photo.raw (57000 B)" in cli("flash", status=1)
    assert board.files() == theirs


def test_running_out_of_room_all_the_same_gets_the_remedy(cli, board, monkeypatch):
    copy(board.fs, "photo.raw", bytes(57000))
    monkeypatch.setattr("host_sim.tools.install.plan.Plan.works_on", lambda plan, survey: True)
    assert "filesystem is full" in cli("flash", status=1)


@pytest.mark.parametrize("calls", [0, 3, 30, 60, 80, 95])
def test_a_pulled_cable_gets_one_message_and_a_second_run_mends_it(cli, board, calls):
    board.calls_until_unplugged = calls
    assert "Check the cable" in cli("flash", status=1)
    board.calls_until_unplugged = None
    cli("flash")
    assert board.files() == GAME.files()
    assert board.has_image(GAME.image)


def test_a_bad_copy_fails_verification(cli, board):
    board.corrupt = True
    assert "did not arrive whole" in cli("flash", status=1)


@pytest.mark.parametrize("fault", ["too large", "in doubt", "no ROMFS"])
def test_beside_a_micropython_that_will_not_do_it_changes_nothing(cli, board, fault):
    flash = board.handheld.flash
    flash.binary = Binary(0x5C000 if fault == "too large" else 0x47B00, fault != "in doubt")
    if fault == "no ROMFS":
        board.handheld.flash = None
    printed = cli("flash", status=1)
    assert fault in printed
    assert "Stock MicroPython 1.29 leaves room" in printed
    assert not board.files()
    assert not flash.operations


def test_a_write_that_fails_is_sent_to_the_bootloader(cli, board):
    board.handheld.flash.dead_blocks.add(-2)
    printed = cli("flash", status=1)
    assert "could not be written" in printed
    assert "install a bundle" in printed


@pytest.mark.parametrize("board_name", [None, "pico"])
def test_files_that_only_share_a_name_with_ours_stay(cli, monkeypatch, board_name):
    board = plug_in(monkeypatch, FakeBoard(board_name))
    names = "game/snake.py saves/scores.txt font.mpy dpad.mpy app.py board2048.py view/font.py"
    theirs = {f"lib/{name}": b"M\x06mine" for name in names.split()} | {"lib/empty.py": b""}
    board.put(theirs | {"arcade2048/notes.txt": b"mine"})
    for _ in range(2):
        cli("flash", "--board", board_name or "feather")
        assert board.files().items() >= theirs.items()
        assert "arcade2048/notes.txt" in board.files()
    (fault,) = cli("doctor", status=1).split("FAULT: ")[1:]
    assert re.findall(r"(\S+) has a name that hides", fault) == ["lib/board2048.py", "lib/dpad.mpy"]


@pytest.mark.parametrize("name", ["lib/_pack.py", "lib/_pack.mpy", "lib/_pack/x"])
def test_whatever_has_the_loaders_name_is_backed_up_and_replaced(cli, board, data_folder, name):
    board.put({name: b"mine"})
    cli("flash")
    assert board.files() == GAME.files()
    with zipfile.ZipFile(next(data_folder.glob("backups/*.zip"))) as archive:
        assert archive.read(name) == b"mine"


@pytest.mark.parametrize("name", ["lib/_pack.mpy", "lib/hardware.mpy", "main.py", "pack2048.hdr"])
def test_a_file_of_ours_that_a_cut_has_blanked_is_mended(cli, board, name):
    board.put(GAME.files() | {name: b"\xff" * 2000})
    assert "Run `arcade2048 flash`" in cli("doctor", status=1)
    cli("flash")
    assert board.files() == GAME.files()


def test_a_board_that_mpremote_filled_takes_an_update_beside_the_owners_files(cli, board):
    theirs = {f"note{number}.txt": bytes(250) for number in range(3)}
    board.put(files_to_copy("samd") | theirs)
    cli("flash")
    assert board.files() == GAME.files() | theirs
    assert (32 - board.fs.used_block_count) * 2048 >= 44_000


@pytest.mark.parametrize("error", [None, errno.EIO, errno.ENOMEM])
def test_only_damage_leads_to_a_format(cli, board, error):
    def interfere(code):
        if "fs_stat(*" in code and "log.txt" in code:
            board.on_call = calls.append
            board.fs.remove("log.txt")
            if error:
                raise OSError(error, "")

    calls = []
    board.put({"log.txt": b"goes", "notes.txt": b"stays"})
    board.on_call = interfere
    cli("flash", status=1 if error else 0)
    assert board.files()["notes.txt"] == b"stays"
    assert not [code for code in calls if "fs_format(*" in code]


def test_a_windows_device_path_reaches_mpremote_as_a_plain_name(cli, monkeypatch):
    def refuse(name):
        raise OSError(errno.EIO, f"opened {name}")

    monkeypatch.setattr("serial.Serial", lambda *arguments, **options: io.BytesIO())
    monkeypatch.setattr("host_sim.tools.board.device.Link", refuse)
    assert "opened COM10" in cli("flash", "--port", r"\\.\COM10", status=1)


def test_a_file_of_the_owners_in_the_update_folder_is_backed_up_as_it_goes(cli, board, data_folder):
    board.put({"update2048/notes.txt": b"mine"})
    assert "Kept the board's update2048/notes.txt" in cli("flash")
    assert (data_folder / "backups" / "notes.txt").read_bytes() == b"mine"


def test_a_boot_py_that_fails_is_the_installs_failure(cli, board):
    board.put({"boot.py": b"import network"})
    error = "ImportError: no module named 'network'"
    board.boot_output = f'Traceback (most recent call last):\n  File "boot.py", line 1\n{error}\n'
    printed = cli("flash", status=1)
    assert printed.endswith(f"{error}\n")
    assert "rm :boot.py`" in printed
    assert "restarting into the game" not in printed
    assert board.has_image(GAME.image)


def test_a_game_that_fails_as_it_starts_is_the_installs_failure(cli, board, lib, monkeypatch):
    monkeypatch.setattr("host_sim.tools.build.trial.check", lambda firmware: None)
    with (lib / "hardware" / "wiring.py").open("a", encoding="utf-8") as file:
        file.write("def first_volume(table): raise MemoryError('no room')\n")
    printed = cli("flash", status=1)
    assert "The game does not start" in printed
    assert printed.endswith("MemoryError: no room\n")
