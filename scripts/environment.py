"""Makes the project's own virtual environment, .venv, for the scripts beside this one.

It must load on an old Python too, such as a Mac's own 3.9, to say which is needed.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Without -P, a file such as random.py in the current folder would replace the library's module.
RUN_MODULE = ["-P", "-m"]
# With any of these, pip would install elsewhere, or leave a package out.
_MISLEADING_TO_PIP = {
    *(f"PIP_{name}" for name in ("NO_DEPS", "PREFIX", "PYTHON", "ROOT", "TARGET", "USER")),
    "PYTHONPATH",
}
# Small modules for site-packages, which lead to the project's own.
_LINKS = {
    "host_sim/__init__.py": f"__path__ = [{str(ROOT / 'host_sim')!a}]\n",
    "arcade2048_lib/__init__.py": f"__path__ = [{str(ROOT / 'firmware' / 'lib')!a}]\n",
    "board2048.py": "from arcade2048_lib.board2048 import *\n",
}


def check_version() -> None:
    if sys.version_info < (3, 11):
        sys.exit(
            f"arcade2048 needs Python 3.11 or later, and this is {sys.version.split()[0]}."
            " Get one from https://www.python.org/downloads/"
        )


def prepare(extras: str = "") -> None:
    """Install the project with some extras, unless that was done for this pyproject.toml."""
    check_version()
    if os.pathsep in str(ROOT):
        sys.exit(
            f"Python cannot make an environment in {ROOT}, since that path has a {os.pathsep!r}."
            " Rename the folder, or move the project."
        )
    stamp = FOLDER / f"installed-{extras}"
    recipe = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + Path(__file__).read_bytes()
    wanted = hashlib.sha256(recipe).hexdigest()
    works = _works()
    if works and stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    print("Installing what this needs in .venv. It happens once.", flush=True)
    try:
        if not works or _has_moved():
            _make()
        _install(extras)
        stamp.write_text(wanted, "utf-8")
    except OSError as error:
        sys.exit(
            f"{FOLDER} cannot be set up: {error}. Delete it, or move the project to a drive where"
            " you may write files and run programs."
        )


def _works() -> bool:
    """Return whether its Python starts and finds its packages, as after an upgrade it does not."""
    try:
        return not subprocess.run(
            [PYTHON, "-I", "-c", "import pip"], capture_output=True
        ).returncode
    except OSError:
        return False


def _has_moved() -> bool:
    """Return whether the environment was made elsewhere, so that its programs cannot start."""
    return f" {FOLDER.resolve()}\n" not in (FOLDER / "pyvenv.cfg").read_text("utf-8")


def _make() -> None:
    """Make the environment afresh if it is ours. One that the user has made keeps its packages."""
    if any(FOLDER.glob("installed-*")):
        shutil.rmtree(FOLDER.resolve())
    for link in FOLDER.glob("bin/python*"):
        if not link.exists():  # Its Python has been removed.
            link.unlink()
    # venv would make this a symbolic link, and fail on a drive that has none.
    (FOLDER.resolve() / "lib64").mkdir(parents=True, exist_ok=True)
    try:
        venv.create(FOLDER.resolve(), with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make an environment. On Debian or Ubuntu, install python3-venv.")


def _install(extras: str) -> None:
    if pip("--editable", f".[{extras}]" if extras else "."):
        sys.exit(
            "The packages could not be installed, and pip says why above. If it could not connect,"
            " check the network. If it could not build one, use an earlier Python, such as 3.13."
        )
    _replace_path_file()
    # From Python 3.15 this may need a C compiler. Only some commands use it, and they say so.
    if sys.version_info >= (3, 15):
        pip("--quiet", "--quiet", "littlefs-python")


def _replace_path_file() -> None:
    """Lead to the project with modules, in place of the .pth file that pip writes.

    Python skips that file if it is hidden, as iCloud is reported to make it. Before 3.13 it also
    reads it in the locale's encoding, which garbles a folder's Chinese name.
    """
    for path_file in list(FOLDER.glob("[Ll]ib/**/site-packages/*arcade2048.pth")):
        for name, source in _LINKS.items():
            (path_file.parent / name).parent.mkdir(exist_ok=True)
            (path_file.parent / name).write_text(source, "utf-8")
        path_file.unlink()


def run(*arguments: str, cwd: Path | None = None) -> int:
    """Run `python -m` in the environment, and return its exit status."""
    return _call(*RUN_MODULE, *arguments, cwd=cwd)


def _call(*arguments: str, cwd: Path | None = None, env: dict[str, str] | None = None) -> int:
    try:
        return subprocess.call([PYTHON, *arguments], cwd=cwd, env=env)
    except KeyboardInterrupt:
        return 130


def become(*arguments: str) -> None:
    """Run the environment's Python in place of this process, so that signals reach it."""
    if os.name == "nt":  # There, exec would give the prompt back while the program still runs.
        sys.exit(_call(*arguments))
    os.execv(PYTHON, [str(PYTHON), *arguments])


def pip(*arguments: str) -> int:
    """Install into the environment, whatever the user's settings name or already hold."""
    settings = {name: value for name, value in os.environ.items() if name not in _MISLEADING_TO_PIP}
    options = ["--quiet", "--disable-pip-version-check"]
    options += ["--no-user", "--target="]  # These overrule the same settings in pip.conf.
    return _call(*RUN_MODULE, "pip", "install", *options, *arguments, cwd=ROOT, env=settings)
