"""The scripts set themselves up on laptops as people have them.

A tiny project with no dependencies stands in for this one, so that no network is needed.
"""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.paths import ROOT

PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["tools"]

[project]
name = "arcade2048"
version = "1"

[tool.hatch.build.targets.wheel]
packages = ["host_sim"]
dev-mode-dirs = [".", "firmware/lib"]
"""
BACKEND = f"""
import sys
sys.path.append({sysconfig.get_path("purelib")!r})
from hatchling.build import build_editable
"""
FILES = {
    "pyproject.toml": PROJECT,
    "tools/backend.py": BACKEND,
    "host_sim/__init__.py": "",
    "host_sim/__main__.py": "import board2048, random, sys; print('ran', *sys.argv[1:])",
    "firmware/lib/board2048.py": "",
    "random.py": "raise SystemExit('The random.py in the current folder was run.')",
    "pip.conf": "[install]\nuser = true\ntarget = elsewhere\n",
}
AWKWARD = {
    "LC_ALL": "C",
    "PIP_CONFIG_FILE": "pip.conf",
    "PIP_USER": "1",
    **dict.fromkeys(("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT"), "elsewhere"),
    "PIP_NO_INDEX": "1",
    "PYTHONSAFEPATH": "",  # scripts/test sets it, and it would hide the random.py.
}


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | AWKWARD, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="It uses .venv/bin")
def test_an_unzipped_folder_plays_before_and_after_it_is_moved(tmp_path):
    folder = tmp_path / "游戏"
    shutil.copytree(ROOT / "scripts", folder / "scripts", copy_function=shutil.copyfile)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    assert run(folder, sys.executable, "scripts/play", "--text").endswith("ran play --text\n")
    assert run(folder, sys.executable, "scripts/arcade2048", "build") == "ran build\n"

    folder = folder.rename(tmp_path / "my games")
    assert run(folder, sys.executable, "scripts/arcade2048", "build").endswith("ran build\n")
    # Like mpremote, pip has a launcher that names its Python by an absolute path.
    assert str(folder) in run(folder, ".venv/bin/pip", "--version")
