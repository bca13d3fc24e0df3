"""The commands where a package is missing, or the environment is not on PATH."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import mpy_cross
import pytest

from support.paths import ROOT


def without(module, *arguments, cwd):
    program = f"import sys; sys.modules[{module!r}] = None; import host_sim.__main__"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("module", "arguments", "remedy"),
    [
        ("littlefs", ["play", "--screenshot", "a.png"], None),
        ("littlefs", ["build", "--for", "rp2"], None),
        ("littlefs", ["bundle", "any.uf2"], "`pip install littlefs-python`"),
        ("littlefs", ["flash", "--uf2", "any.uf2"], "Python 3.11 to 3.14"),
        ("littlefs", ["doctor"], "C compiler"),
        ("mpy_cross", ["play", "--screenshot", "a.png"], None),
        ("mpy_cross", ["build"], "MicroPython's compiler"),
    ],
)
def test_only_what_needs_a_package_misses_it(tmp_path, module, arguments, remedy):
    done = without(module, *arguments, cwd=tmp_path)
    assert done.returncode == (1 if remedy else 0), done.stderr
    assert (remedy or "") in done.stderr
    assert "Traceback" not in done.stderr


def test_it_builds_from_a_path_with_a_bracket(tmp_path):
    packages = tmp_path / "my [1] copy"
    shutil.copytree(
        Path(mpy_cross.__file__).parent,
        packages / "mpy_cross",
        ignore=shutil.ignore_patterns("archive"),
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(packages), str(ROOT)])}
    command = [sys.executable, "-m", "host_sim", "build", "--for", "rp2"]
    assert "Built" in subprocess.check_output(
        command, cwd=tmp_path, env=environment, encoding="utf-8"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="It splits commands as sh does")
def test_printed_commands_run_without_the_environment_on_path(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    copy = cli("build", "--for", "rp2", "--out", tmp_path / "out").splitlines()[-1]
    (listing,) = re.findall("`(.*?)`", cli("doctor", "--port", tmp_path / "none", status=1))
    for command in (copy, listing):
        assert "mpremote" in subprocess.check_output(
            [shlex.split(command)[0], "version"], encoding="utf-8"
        )


def test_reading_pin_tables_needs_no_simulated_handheld():
    program = "import sys, host_sim.wiring.cf2; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, encoding="utf-8")
    assert "host_sim.models.handheld" not in imported.split()
