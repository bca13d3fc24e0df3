"""`arcade2048 flash --uf2`, from the bootloader to the game."""

import struct
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_sim.problem import Problem
from host_sim.tools import bootloader, build
from host_sim.wiring import uf2 as uf2_reader
from support.fake_board import FakeBoard, plug_in, uf2

PROGRAM = struct.pack("<I", 0x2002FFF8) + b"MicroPython".ljust(1020)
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
