"""`arcade2048 flash`, from the bootloader to the game."""

import errno
import os
import struct
import sys
from types import SimpleNamespace

import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from host_sim.problem import Problem
from host_sim.tools import bootloader, build
from host_sim.wiring import boardfile
from host_sim.wiring import uf2 as uf2_reader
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
        monkeypatch.setattr("host_sim.tools.link.PROMPT_S", 0.01)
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
    monkeypatch.setattr("host_sim.tools.plan.Plan.works_on", lambda plan, survey: True)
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


@pytest.fixture
def drives(tmp_path, monkeypatch, board):
    """Makes bootloader drives. The board's port appears once one of them gets a file."""
    mounts = []
    port = SimpleNamespace(device="FAKE", vid=0xF055, pid=0x9802)
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: mounts)
    monkeypatch.setattr(
        "serial.tools.list_ports.comports", lambda: [port for _ in tmp_path.glob("*/NEW.UF2")]
    )
    monkeypatch.setattr(bootloader.time, "sleep", lambda seconds: None)
    (tmp_path / "mp.uf2").write_bytes(MICROPYTHON)

    def mount(name, board_id="SAMD51J19A-Arcade", fstype="vfat", current=uf2(bytes(1024))):  # noqa: B008
        path = tmp_path / name
        path.mkdir()
        (path / "INFO_UF2.TXT").write_text(f"Model: {name}\r\nBoard-ID: {board_id}\r\n")
        if current:
            (path / "CURRENT.UF2").write_bytes(current)
        mounts.append(SimpleNamespace(mountpoint=str(path), fstype=fstype))
        return path

    return mount


@pytest.mark.parametrize("fstype", ["vfat", "msdos", "FAT"])
def test_from_the_bootloader_to_the_game(cli, drives, board, tmp_path, data_folder, fstype):
    drive = drives("ARCADE", "a name that gives no chip", fstype)
    assert "micropython.org/download/SAMD_GENERIC_D51X19" in cli("flash", status=1)
    (data_folder / "backups").mkdir(parents=True)
    (data_folder / "backups" / "CURRENT.UF2").write_bytes(b"earlier")
    cli("flash", "--uf2", tmp_path / "mp.uf2")
    assert (drive / "NEW.UF2").read_bytes() == MICROPYTHON
    assert (data_folder / "backups" / "CURRENT.UF2").read_bytes() == b"earlier"
    assert (data_folder / "backups" / "CURRENT-2.UF2").read_bytes() == uf2(bytes(1024))
    assert board.files() == build.compile_tree("samd")


def test_with_several_drives_it_asks(cli, drives, tmp_path, monkeypatch):
    first, second = drives("A"), drives("B")
    monkeypatch.setattr("builtins.input", lambda prompt: "")
    assert "nothing was changed" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    monkeypatch.setattr("builtins.input", lambda prompt: " 2")
    cli("flash", "--uf2", tmp_path / "mp.uf2")
    assert (second / "NEW.UF2").exists() and not (first / "NEW.UF2").exists()


def test_a_pico_has_no_backup_to_take(cli, drives, tmp_path, monkeypatch):
    drives("PICO", "RPI-RP2", current=None)
    assert "RPI_PICO" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    (tmp_path / "mp.uf2").write_bytes(uf2(PROGRAM, 0x10000000, 0xE48BFF56))
    monkeypatch.setattr("host_sim.tools.device.open_transport", lambda name: FakeBoard("pico"))
    assert "no backup" in cli("flash", "--uf2", tmp_path / "mp.uf2", "--board", "pico")


def test_a_port_that_never_appears(cli, drives, tmp_path, monkeypatch):
    drives("A")
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    assert "did not appear" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"<!doctype html>", "not a UF2"),
        (MICROPYTHON[:-512], "cut short"),
        (MICROPYTHON[:-1], "cut short"),
        (MICROPYTHON[:512] * 4, "blocks missing"),
        (MICROPYTHON[:-1] + b"?", "damaged at block 3"),
        (uf2(PROGRAM, 0x2000, 0x68ED2B88), "not a program for the SAMD51"),
        (uf2(bytes(512), 0x4000), "not MicroPython"),
        (uf2(struct.pack("<I", 0x2003FFF8) + PROGRAM[4:], 0x4000), "more memory"),
    ],
    ids=range(8),
)
def test_a_wrong_file_never_reaches_the_drive(cli, drives, tmp_path, data, reason):
    drive = drives("A")
    (tmp_path / "mp.uf2").write_bytes(data)
    assert reason in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    assert not (drive / "NEW.UF2").exists()


@given(st.binary(max_size=600), st.integers(0, 2048), st.integers(0, 600))
def test_the_uf2_reader_takes_any_bytes(noise, start, dropped):
    for data in (
        noise,
        MICROPYTHON[:start] + noise + MICROPYTHON[start + len(noise) :],
        MICROPYTHON[dropped:],
    ):
        try:
            image = uf2_reader.parse(data, "f.uf2")
            image.wiring()
            image.check_is_micropython("samd")
        except Problem as problem:
            assert str(problem).startswith("f.uf2")
        else:
            assert len(image.data) == len(MICROPYTHON)
