"""Each program in `programs/` prints the same in the simulator as on MicroPython's unix port."""

import shutil
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("name", sorted(path.name for path in PROGRAMS.glob("[a-z]*")))
def test_it_prints_the_same_and_leaves_the_laptops_files_alone(cli, micropython, tmp_path, name):
    folder = shutil.copytree(PROGRAMS, tmp_path.resolve() / "programs")
    program, before = folder / name, contents(folder)
    # On an RP2040, as on the unix port, a program may write files.
    simulated = cli("play", program, "--for", "rp2", "--screenshot", tmp_path / "out.png")
    assert contents(folder) == before
    assert simulated
    assert simulated == micropython(program / "main.py" if program.is_dir() else program)
