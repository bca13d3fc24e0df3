"""Makes the project's own virtual environment, .venv, for the scripts beside this one.

It must load on an old Python too, such as a Mac's own 3.9, to say which is needed.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Without -P, a file such as random.py in the current folder would replace the library's module.
RUN_MODULE = [str(PYTHON), "-P", "-m"]


def check_version() -> None:
    if sys.version_info < (3, 11):
        sys.exit(
            f"arcade2048 needs Python 3.11 or later, and this is {sys.version.split()[0]}."
            " Get one from https://www.python.org/downloads/"
        )


def prepare(extras: str = "") -> None:
    """Install the project with some extras, unless that was done for this pyproject.toml."""
    check_version()
    stamp = FOLDER / f"installed-{extras}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    print("Installing what this needs in .venv. It happens once.", flush=True)
    is_made = any(FOLDER.glob("installed-*")) and PYTHON.exists()
    is_moved = is_made and _has_moved()
    try:
        if is_moved or not is_made:
            venv.create(FOLDER, clear=is_moved, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make an environment. On Debian or Ubuntu, install python3-venv.")
    if pip("--editable", f".[{extras}]" if extras else "."):
        sys.exit(
            "The packages could not be installed, and pip says why above. If it could not connect,"
            " check the network. If it could not build one, use an earlier Python, such as 3.13."
        )
    _make_paths_relative()
    # From Python 3.15 this may need a C compiler. Only some commands use it, and they say so.
    if sys.version_info >= (3, 15):
        pip("--quiet", "--quiet", "littlefs-python")
    stamp.write_text(wanted, "utf-8")


def _has_moved() -> bool:
    """Return whether the environment was made elsewhere, so that its programs cannot start."""
    return f" {FOLDER.resolve()}\n" not in (FOLDER / "pyvenv.cfg").read_text("utf-8")


def _make_paths_relative() -> None:
    """Keep the project folder's name, which may be Chinese, out of the .pth file that leads to it.

    That file is written in UTF-8, but Python before 3.13 reads it in the locale's encoding.
    """
    for file in FOLDER.glob("[Ll]ib/**/site-packages/*arcade2048.pth"):
        folders = [file.parent / line for line in file.read_text("utf-8").splitlines()]
        lines = [os.path.relpath(folder, file.parent) + "\n" for folder in folders]
        file.write_text("".join(lines), "utf-8")


def run(*arguments: str, cwd: Path | None = None) -> int:
    """Run `python -m` in the environment, and return its exit status."""
    try:
        return subprocess.call([*RUN_MODULE, *arguments], cwd=cwd)
    except KeyboardInterrupt:
        return 130


def become(*arguments: str) -> None:
    """Run `python -m` in place of this process, so that Ctrl-Z and other signals reach it."""
    if os.name == "nt":  # There, exec would give the prompt back while the program still runs.
        sys.exit(run(*arguments))
    os.execv(PYTHON, [*RUN_MODULE, *arguments])


def pip(*arguments: str) -> int:
    """Install into the environment, even if the user's settings for pip name another place."""
    for setting in ("PIP_PREFIX", "PIP_PYTHON", "PIP_ROOT", "PIP_TARGET", "PIP_USER"):
        os.environ.pop(setting, None)
    options = ["--quiet", "--disable-pip-version-check"]
    options += ["--no-user", "--target="]  # These overrule the same settings in pip.conf.
    return run("pip", "install", *options, *arguments, cwd=ROOT)
