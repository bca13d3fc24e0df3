"""The build, and its budget in the board's 64 KiB."""

import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from host_sim.tools import build
from support.builds import files_to_copy
from support.paths import ROOT


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_rebuild_removes_its_own_leftovers_and_nothing_else(cli, tmp_path):
    out = tmp_path / "my out"
    cli("build", "--out", out, "--board", "pico")
    assert {"update2048/hardware/rp2.mpy", "board.json"} <= names(out)
    (out / "notes.txt").write_text("mine")
    (out / "lib" / "sensor.mpy").write_bytes(b"M\x06mine")
    printed = cli("build", "--out", out)
    assert names(out) == {*files_to_copy("samd"), "notes.txt", "lib/sensor.mpy"}
    assert not (out / "update2048").exists()
    assert "notes.txt" in printed
    assert f'"{out.as_posix()}/." : + reset' in printed


@pytest.mark.parametrize("name", ["main.py", "lib/dpad.mpy", "board.json", "lib"])
def test_a_file_of_the_users_is_never_overwritten(cli, tmp_path, name):
    path = tmp_path / "out" / name
    path.parent.mkdir(parents=True)
    path.write_text('{"PIN_BTN_A": 13}')
    assert "not ours" in cli("build", "--out", tmp_path / "out", "--board", "pybadge", status=1)
    assert names(tmp_path / "out") == {name}
    assert path.read_text("utf-8") == '{"PIN_BTN_A": 13}'


def test_a_built_board_json_that_was_edited_is_the_users(cli, tmp_path):
    cli("build", "--out", tmp_path, "--board", "pybadge")
    path = tmp_path / "board.json"
    path.write_text(path.read_text("utf-8").replace(":24,", ":12,"))
    cli("build", "--out", tmp_path)
    assert ":12," in path.read_text("utf-8")


def test_each_port_gets_its_own_machine_code():
    for chip, ours, theirs in (("samd", 7, 4), ("rp2", 4, 7)):
        stream = b"".join(build.Firmware.compile(chip).contents.values())
        headers = [b"M\x06" + bytes([architecture << 2 | 3, 31]) for architecture in (ours, theirs)]
        assert [header in stream for header in headers] == [True, False]


def test_bad_arguments_get_a_message(cli, tmp_path):
    assert "names RP2040 pins" in cli("build", "--for", "samd", "--board", "pico", status=1)
    (tmp_path / "file").touch()
    assert "file" in cli("build", "--out", tmp_path / "file", status=1)


def test_the_wheel_has_all_the_firmware_and_the_core_at_its_top(tmp_path):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    packed = set(zipfile.ZipFile(path).namelist())
    sources = {source.relative_to(ROOT).as_posix() for source in ROOT.glob("firmware/**/*.py")}
    assert {name for name in packed if "/firmware/" in name} == {f"host_sim/{s}" for s in sources}
    assert {name for name in packed if "/" not in name} == {"board2048.py"}
    assert {"host_sim/wiring/boards/pico.json5", "host_sim/tools/board/onboard/survey.py"} <= packed


@pytest.mark.parametrize("chip", ["samd", "rp2"])
def test_it_says_when_to_use_flash_where_a_copy_would_cost_the_programs(cli, tmp_path, chip):
    printed = cli("build", "--for", chip, "--out", tmp_path)
    assert ("use `arcade2048 flash` instead" in printed) == (chip == "samd")
