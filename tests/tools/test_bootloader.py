"""`arcade2048 flash --uf2`, from the bootloader to the game."""

import contextlib
import errno
import shlex
import struct
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, strategies as st

from host_sim.problem import Problem
from host_sim.tools import build
from host_sim.tools.install import bootloader
from host_sim.wiring import uf2 as uf2_reader
from support.fake_board import FakeBoard, plug_in, uf2
from support.uf2_files import micropython

PROGRAM = struct.pack("<I", 0x2002FFF8) + b"MicroPython v1.29.0".ljust(1020)
MICROPYTHON = uf2(PROGRAM, 0x4000)


@pytest.fixture
def board(monkeypatch):
    return plug_in(monkeypatch, FakeBoard())


@pytest.fixture
def drives(tmp_path, monkeypatch, board):
    """Makes bootloader drives. The board's port appears once one of them gets a file."""
    mounts = []
    port = SimpleNamespace(device="FAKE", vid=0xF055, pid=0x9802)
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: mounts)
    monkeypatch.setattr(
        "serial.tools.list_ports.comports", lambda *_: [port for _ in tmp_path.glob("*/NEW.UF2")]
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
    assert board.files() == build.Firmware.compile("samd").files()


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [("big", bytes(20_000), "too large to fit"), ("app/demo.py", b"import gmae", "gmae")],
    ids=["too large", "a mistake"],
)
def test_a_game_that_would_be_refused_leaves_micropython_as_it_is(
    cli, drives, lib, tmp_path, name, data, words
):
    drive = drives("ARCADE")
    (lib / name).write_bytes(data)
    padding = dict.fromkeys(range(0x4000, 0x47B00, 256), bytes(256))
    memory = padding | uf2_reader.parse(micropython(), "f").memory
    (tmp_path / "mp.uf2").write_bytes(uf2_reader.encode(memory, "samd"))
    assert words in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    assert not (drive / "NEW.UF2").exists()


def test_with_several_drives_it_asks(cli, drives, tmp_path, monkeypatch):
    first, second = drives("A"), drives("B")
    monkeypatch.setattr("builtins.input", lambda prompt: "")
    assert "nothing was changed" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    monkeypatch.setattr("builtins.input", lambda prompt: " 2")
    cli("flash", "--uf2", tmp_path / "mp.uf2")
    assert (second / "NEW.UF2").exists()
    assert not (first / "NEW.UF2").exists()


def test_a_pico_has_no_backup_to_take(cli, drives, tmp_path, monkeypatch):
    drives("PICO", "RPI-RP2", current=None)
    assert "RPI_PICO" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    (tmp_path / "mp.uf2").write_bytes(uf2(PROGRAM, 0x10000000, 0xE48BFF56))
    monkeypatch.setattr(
        "host_sim.tools.board.device.open_transport", lambda name: FakeBoard("pico")
    )
    assert "no backup" in cli("flash", "--uf2", tmp_path / "mp.uf2", "--board", "pico")


def test_a_bundle_is_installed_only_where_there_is_a_backup(cli, drives, tmp_path):
    for chip, board in (("samd", "feather"), ("rp2", "pico")):
        (tmp_path / "mp.uf2").write_bytes(micropython(chip))
        cli("bundle", tmp_path / "mp.uf2", "--board", board, "--out", tmp_path / f"{chip}.uf2")
    pico, arcade = drives("PICO", "RPI-RP2", current=None), drives("ARCADE")
    assert "no backup" in cli("flash", "--uf2", tmp_path / "rp2.uf2", "--drive", pico, status=1)
    assert not (pico / "NEW.UF2").exists()
    assert "replaces the board's" in cli("flash", "--uf2", tmp_path / "samd.uf2", "--drive", arcade)


@pytest.fixture
def clock(drives, monkeypatch):
    """Counts the time slept, and does what is in `events` once its second has come."""
    clock = SimpleNamespace(now=0, events={})

    def sleep(seconds):
        clock.now += seconds
        for second in [second for second in clock.events if second <= clock.now]:
            clock.events.pop(second)()

    monkeypatch.setattr(bootloader.time, "sleep", sleep)
    return clock


@pytest.mark.parametrize("named", [False, True])
def test_it_waits_for_the_drive_and_says_what_to_do(cli, drives, clock, board, tmp_path, named):
    command = ["flash", "--uf2", tmp_path / "mp.uf2", *["--drive", tmp_path / "A"] * named]
    assert "No bootloader drive" in cli(*command, status=1)
    assert clock.now == 60
    clock.events[60 + 55] = lambda: drives("A")
    assert cli(*command).count("plug USB in and then switch on") == 1
    assert board.files() == build.Firmware.compile("samd").files()


def test_a_folder_that_is_no_drive_is_refused_at_once(cli, clock, tmp_path):
    printed = cli("flash", "--uf2", tmp_path / "mp.uf2", "--drive", tmp_path, status=1)
    assert "has no INFO_UF2.TXT" in printed
    assert clock.now == 0


def test_a_drive_that_cannot_be_read_is_reported(cli, drives, tmp_path, monkeypatch):
    mounts = [SimpleNamespace(mountpoint=path, fstype="vfat") for path in ("/boot/efi", "ARCADE")]
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: mounts)
    usual_open = Path.open

    def refuse(path, *arguments, **options):
        if path.name == "INFO_UF2.TXT":
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual_open(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    printed = cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    assert printed.count("ARCADE, but it cannot be read (Permission denied)") == 2
    assert "efi" not in printed


def test_another_chips_drive_is_refused(cli, drives, tmp_path):
    drive = drives("F4", "STM32F4xx-Arcade", current=uf2(bytes(512), 0x08000000, 0x57755A57))
    assert "does not look like a SAMD51" in cli("flash", "--uf2", tmp_path / "mp.uf2", status=1)
    assert not (drive / "NEW.UF2").exists()


@pytest.mark.parametrize(("same_name", "vid"), [(True, 0xF055), (False, 0xF055), (True, 0x239A)])
def test_the_bootloaders_port_is_not_taken_for_micropythons(
    drives, clock, tmp_path, monkeypatch, same_name, vid
):
    drives("A")
    first = tmp_path / "ttyACM0"
    first.touch()
    then = first if same_name else tmp_path / "ttyACM1"
    ports = [SimpleNamespace(device=str(first), vid=0x239A, pid=0x0033)]
    started = SimpleNamespace(device=str(then), vid=vid, pid=0x9802)
    clock.events = {9: ports.clear, 10: lambda: ports.append(started)}
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda *_: ports)
    tries = []

    def open_port(name, *arguments, **options):
        tries.append(clock.now)
        line = SimpleNamespace(write=len, read_until=lambda end: end if clock.now >= 11 else b"")
        return contextlib.nullcontext(line)

    monkeypatch.setattr("serial.Serial", open_port)
    assert bootloader.install_micropython(tmp_path / "mp.uf2", None, str(first), None) == str(then)
    assert clock.now == (12 if vid == 0xF055 else 13)
    assert min(tries) >= 9


def test_a_port_that_never_appears(cli, drives, tmp_path, monkeypatch):
    drives("A")
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    board = tmp_path / "Bob's board.json"
    board.write_text("{}")
    printed = cli("flash", "--uf2", tmp_path / "mp.uf2", "--board", board, status=1)
    assert "did not appear" in printed
    assert shlex.split(printed.split("`")[1]) == ["arcade2048", "flash", "--board", str(board)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"<!doctype html>", "not a UF2"),
        (MICROPYTHON[:-512], "cut short"),
        (MICROPYTHON[:-1], "cut short"),
        (MICROPYTHON[:512] * 4, "blocks missing"),
        (MICROPYTHON[:20] + struct.pack("<I", 4) + MICROPYTHON[24:], "blocks missing"),
        (MICROPYTHON[:-1] + b"?", "damaged at block 3"),
        (uf2(PROGRAM, 0x2000, 0x68ED2B88), "not a program for the SAMD51"),
        (uf2(bytes(512), 0x4000), "not MicroPython"),
        (uf2(struct.pack("<I", 0x2003FFF8) + PROGRAM[4:], 0x4000), "more memory"),
        (micropython(version="1.27.0"), "which is too old"),
        (micropython(version="1.30.0"), "copy CURRENT.UF2 off the drive as a backup"),
        (micropython(version=""), "which version"),
    ],
    ids=range(12),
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


def test_on_windows_only_local_drives_are_asked_about(cli, monkeypatch):
    asked = []
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: asked.append(everything) or [])
    monkeypatch.setattr("host_sim.tools.board.drives.sys", SimpleNamespace(platform="win32"))
    cli("flash", status=1)
    assert asked == [False]
