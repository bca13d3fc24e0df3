"""`arcade2048 flash`, from the bootloader to the game."""

import errno
import os
import struct
import sys
from types import SimpleNamespace

import pytest
import serial

from host_sim.tools import build
from host_sim.wiring import boardfile
from support.fake_board import FakeBoard, copy, plug_in, uf2

PROGRAM = struct.pack("<I", 0x2002FFF8) + b"MicroPython".ljust(1020)
MICROPYTHON = uf2(PROGRAM, 0x4000)


@pytest.fixture
def board(monkeypatch):
    return plug_in(monkeypatch, FakeBoard())


def test_it_installs_verifies_and_resets(cli, board):
    flash = bytes(board.handheld.flash.data)
    assert "100%" in cli("flash")
    assert board.files() == build.compile_tree("samd") and board.resets == 1
    assert ": 0 of " in cli("flash")
    assert board.handheld.flash.data == flash


def test_it_keeps_what_is_not_ours_and_clears_our_leftovers(cli, board, data_folder):
    board.fs.mkdir("lib")
    odd_name = 'it\'s "odd"); import os #.txt'
    theirs = {"lib/sensor.mpy": b"M\x06theirs", odd_name: b"x", "board.json": b'{"PIN_PWREN": 15}'}
    old = {
        "lib/old.mpy": b"M\x06\0\0arcade2048/old.py",
        "lib/view.py": b"edited",
        "main.py": b"mine",
    }
    for path, data in (theirs | old).items():
        copy(board.fs, path, data)
    cli("flash")
    copy(board.fs, "main.py", b"mine too")
    cli("flash")
    assert board.files() == build.compile_tree("samd") | theirs
    backups = {path.name: path.read_bytes() for path in (data_folder / "backups").iterdir()}
    del backups["samd-6669727374.zip"], backups["samd-6669727374-2.zip"]
    assert backups == {"view.py": b"edited", "main.py": b"mine", "main-2.py": b"mine too"}


def test_it_picks_the_rp2_build_and_rescues_that_chips_table(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    assert "board.json" in cli("flash", status=1)
    board.handheld.table = board.handheld.wiring
    cli("flash")
    assert board.files() == build.compile_tree("rp2", board.handheld.wiring)


def test_a_board_file_is_checked_against_the_board_and_installed_plain(cli, board, tmp_path):
    assert "RP2040" in cli("flash", "--board", "pico", status=1)
    path = tmp_path / "b.json"
    path.write_text('{"pin_vibration": "pa13"}', "utf-16")
    assert "both use PA13" in cli("flash", "--board", path, status=1)
    assert not board.files()
    path.write_text('{"pin_vibration": "pa14"}', "utf-16")
    cli("flash", "--board", path)
    assert boardfile.read_plain(board.files()["board.json"]) == {76: 14}


def test_a_few_entries_replace_earlier_ones_but_never_the_only_pin_map(cli, board):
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
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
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


if sys.platform != "win32":

    def test_a_port_on_which_nothing_answers(cli, monkeypatch):
        monkeypatch.setattr("host_sim.tools.board.link.PROMPT_S", 0.01)
        ours, theirs = os.openpty()
        printed = cli("flash", "--port", os.ttyname(theirs), status=1)
        assert "No MicroPython prompt" in printed and printed.count("\n") == 1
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
    theirs = {"photo.raw": bytes(9000), "main.py": b"mine"}
    for path, data in theirs.items():
        copy(board.fs, path, data)
    assert "photo.raw (9000 B)" in cli("flash", status=1)
    assert board.files() == theirs


def test_running_out_of_room_all_the_same_gets_the_remedy(cli, board, monkeypatch):
    copy(board.fs, "photo.raw", bytes(20000))
    monkeypatch.setattr("host_sim.tools.install.plan.Plan.works_on", lambda plan, survey: True)
    assert "filesystem is full" in cli("flash", status=1)


@pytest.mark.parametrize("calls", [0, 3, 30, 100, 150])
def test_a_pulled_cable_gets_one_message_and_a_second_run_mends_it(cli, board, calls):
    board.calls_until_unplugged = calls
    assert "Check the cable" in cli("flash", status=1)
    board.calls_until_unplugged = None
    cli("flash")
    assert board.files() == build.compile_tree("samd")


def test_a_bad_copy_fails_verification(cli, board):
    board.corrupt = True
    assert "did not arrive whole" in cli("flash", status=1)
