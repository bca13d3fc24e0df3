import contextlib
import functools
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import zlib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# tests/core runs where only pytest is installed, so nothing else is needed as this file loads.
with contextlib.suppress(ImportError):
    from hypothesis import HealthCheck, settings

    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")

# Every boot imports the firmware afresh, and the tests boot thousands of times. So bytecode is
# kept even where the environment says not to.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--record-screens", action="store_true", help="rewrite the reference pictures")
    parser.addoption("--no-skips", action="store_true", help="fail any test that would skip")
    parser.addoption("--whole-sweeps", action="store_true", help="try every cut, not a sample")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="session")
def quicker_libraries():
    """Parses each board file once, and spares littlefs from logging each of millions of reads."""
    import json5
    from littlefs import UserContext

    def read_block(context, config, block, offset, size):
        start = block * config.block_size + offset
        return context.buffer[start : start + size]

    json5.loads, UserContext.read = functools.cache(json5.loads), read_block


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test away from the user's own saves, and from boards that are plugged in."""
    monkeypatch.setenv("ARCADE2048_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda include_links=False: [])
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: [])
    return tmp_path / "data"


@pytest.fixture
def sample(request):
    """Picks `count` of a sweep's cases, the same ones on every run, or all with --whole-sweeps."""
    rng = random.Random(request.node.name)

    def pick(cases, count):
        if request.config.getoption("--whole-sweeps"):
            return list(cases)
        return sorted(rng.sample(cases, min(count, len(cases))))

    return pick


@pytest.fixture
def micropython():
    """Runs the unix port with some arguments, and returns what it prints. `start` leaves it."""
    program = os.environ.get("MICROPYTHON") or shutil.which("micropython")
    if not program:
        pytest.skip(
            "needs MicroPython's unix port on PATH or in $MICROPYTHON;"
            " conda-forge has it, as the package micropython"
        )
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests"), ".frozen"])

    def run(*arguments):
        command = [program, "-X", "heapsize=64M", *map(str, arguments)]
        done = subprocess.run(
            command, env=os.environ | {"MICROPYPATH": paths}, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(*arguments, **streams):
        command = [program, "-X", "heapsize=64M", *map(str, arguments)]
        return subprocess.Popen(command, env=os.environ | {"MICROPYPATH": paths}, **streams)

    run.start = start
    return run


@pytest.fixture
def cli(capsys):
    """Runs the command, checks its exit status, and returns all that it printed."""
    from host_sim.cli import main

    def run(*arguments, status=0):
        code = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert code == status, printed.out + printed.err
        return printed.out + printed.err

    return run


@pytest.fixture
def lib(tmp_path, monkeypatch):
    """A copy of firmware/lib, which the build and the simulator then use."""
    firmware = shutil.copytree(ROOT / "firmware", tmp_path / "firmware")
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # It would miss two edits in a second.
    monkeypatch.setattr("host_sim.models.seam.other_firmware", firmware.as_posix())
    return firmware / "lib"


@pytest.fixture
def unix_board(micropython, lib, tmp_path, monkeypatch):
    """Runs builds of `lib` on the unix port."""
    from host_sim.tools.build import image
    from support.unix_board import Board

    # This processor's machine code is longer than the board's, and zopfli is slow.
    monkeypatch.setattr(image, "PARTS", [f"pack2048.{number:02}" for number in range(20)])
    monkeypatch.setattr("zopfli.zlib.compress", lambda data, **options: zlib.compress(data))
    return Board(micropython, tmp_path / "board")
