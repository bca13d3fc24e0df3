"""The scripts set themselves up on laptops as people have them.

A tiny project with no dependencies stands in for this one, so that no network is needed.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from support.paths import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They use .venv/bin")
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
    "PIP_NO_DEPS": "1",
    **dict.fromkeys(("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT"), "elsewhere"),
    "PIP_NO_INDEX": "1",
    "PYTHONSAFEPATH": "",  # scripts/test sets it, and it would hide the random.py.
}


def run(folder, *command, status=0):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | AWKWARD, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "游戏"
    shutil.copytree(ROOT / "scripts", folder / "scripts", copy_function=shutil.copyfile)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def test_an_unzipped_folder_plays_before_and_after_it_is_moved(folder, tmp_path):
    assert run(folder, sys.executable, "scripts/play", "--text").endswith("ran play --text\n")
    assert run(folder, sys.executable, "scripts/arcade2048", "build") == "ran build\n"

    folder = folder.rename(tmp_path / "my games")
    assert run(folder, sys.executable, "scripts/arcade2048", "build").endswith("ran build\n")
    # Like mpremote, pip has a launcher that names its Python by an absolute path.
    assert str(folder) in run(folder, ".venv/bin/pip", "--version")


def test_a_package_on_pythonpath_is_installed_all_the_same(folder, monkeypatch):
    about = {
        "tool-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tool\nVersion: 1\n",
        "tool-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "tool-1.dist-info/entry_points.txt": "[console_scripts]\ntool = tool:main\n",
        "tool-1.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(folder / "tool-1-py3-none-any.whl", "w") as wheel:
        for name, text in about.items():
            wheel.writestr(name, text)
        wheel.extractall(folder / "theirs")
    needs_it = PROJECT.replace('version = "1"', 'version = "1"\ndependencies = ["tool"]')
    (folder / "pyproject.toml").write_text(needs_it, "utf-8")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(folder / "theirs"))
    run(folder, sys.executable, "scripts/play")
    assert (folder / ".venv" / "bin" / "tool").exists()


def test_a_colon_in_the_path_is_named_in_one_line(folder, tmp_path):
    folder = folder.rename(tmp_path / "games: 2")
    (line,) = run(folder, sys.executable, "scripts/play", status=1).splitlines()
    assert "that path has a ':'" in line


def test_the_environments_python_runs_a_file_beside_its_own_modules(folder):
    (folder / "mine.py").write_text("import board2048, other")
    (folder / "other.py").write_text("print('found')")
    assert run(folder, sys.executable, "scripts/python", "mine.py").endswith("found\n")


def upgrade_python(venv):
    """Python then looks for the packages under another version's name."""
    (library,) = venv.glob("lib/python3.*")
    library.rename(venv / "lib" / "python3.0")


def remove_python(venv):
    for link in venv.glob("bin/python*"):
        link.unlink()
        link.symlink_to(venv / "gone")


def hide_path_files(venv):
    for file in venv.rglob("*.pth"):
        file.unlink()


@pytest.mark.parametrize("change", [upgrade_python, remove_python, hide_path_files])
def test_a_laptop_that_changes_stops_no_script(folder, change):
    run(folder, sys.executable, "scripts/play")
    change(folder / ".venv")
    assert run(folder, sys.executable, "scripts/play").endswith("ran play\n")
    assert run(folder, sys.executable, "scripts/arcade2048", "build") == "ran build\n"
    assert run(folder, ".venv/bin/python", "-P", "-m", "host_sim") == "ran\n"


def play_without(*functions):
    """Return the command for `scripts/play`, on a drive that refuses some functions of `os`."""
    program = f"""
import os, runpy, sys
def refuse(*arguments, **options):
    raise PermissionError(1, "Operation not permitted")
vars(os).update(dict.fromkeys({functions}, refuse))
sys.path.insert(0, "scripts")
runpy.run_path("scripts/play")"""
    return sys.executable, "-P", "-c", program


def test_a_drive_with_no_symbolic_links_will_do(folder):
    assert run(folder, *play_without("symlink")).endswith("ran play\n")
    assert not [path for path in (folder / ".venv").rglob("*") if path.is_symlink()]


def test_a_drive_that_cannot_be_written_is_named_in_one_line(folder):
    (line,) = run(folder, *play_without("mkdir"), status=1).splitlines()
    assert ".venv cannot be set up: [Errno 1] Operation not permitted" in line


def test_an_environment_of_the_users_own_is_mended_and_keeps_its_files(folder):
    run(folder, sys.executable, "-P", "-m", "venv", "--without-pip", ".venv")
    (folder / ".venv" / "mine.txt").touch()
    remove_python(folder / ".venv")
    assert run(folder, sys.executable, "scripts/play").endswith("ran play\n")
    assert (folder / ".venv" / "mine.txt").exists()
