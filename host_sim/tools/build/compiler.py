"""Finds the firmware's files, and compiles its modules with mpy-cross."""

import codecs
import functools
import importlib.util
import os
import subprocess
import tempfile
from pathlib import Path

from host_sim.models.seam import firmware_folder
from host_sim.problem import Problem
from host_sim.userdata import is_litter

# These are the game's alone. No program imports them, so they need no stubs.
GAMES_PACKAGES = ("app", "game", "hint", "languages", "launcher2048", "saves", "store2048", "view")


def library() -> Path:
    return Path(firmware_folder(), "lib")


def source_files() -> dict[str, bytes]:
    """Return all that is in firmware/ by its path there, such as "lib/game/play.py"."""
    top, found = Path(firmware_folder()), {}
    for path in sorted(top.rglob("*")):
        parts = path.relative_to(top).parts
        if path.is_file() and not any(map(is_litter, parts)):
            found["/".join(parts)] = path.read_bytes()
    return found


def files() -> dict[str, bytes]:
    """Return main.py, and all that is in firmware/lib by its path there, such as "game/play.py"."""
    every = source_files()
    wanted = (path for path in every if path.startswith("lib/") or path == "main.py")
    return {path.removeprefix("lib/"): every[path] for path in wanted}


def source(path: str) -> bytes:
    """Return one file of firmware/, such as "loader/guard.py"."""
    return Path(firmware_folder(), path).read_bytes()


def is_module(path: str) -> bool:
    """Return whether `import` can name a file. Any other is data."""
    if path.startswith("languages/"):  # A language's name, such as pt-BR, may have a hyphen.
        path = path.replace("-", "_")
    parts = path.removesuffix(".py").split("/")
    return path.endswith(".py") and all(part.isidentifier() for part in parts)


@functools.cache
def _mpy_cross() -> Path:
    """Return the compiler. Its package's own search fails if the path to it has a `[`."""
    package = importlib.util.find_spec("mpy_cross")
    for program in (
        Path(package.origin).parent.glob("mpy-cross*") if package and package.origin else ()
    ):
        if not os.access(program, os.X_OK):
            program.chmod(0o755)
        return program
    raise Problem(
        "This needs MicroPython's compiler, which is not installed. Run"
        ' `pip install "mpy-cross==1.29.*"`. On Windows on ARM, it needs an x64 Python.'
    )


@functools.cache
def compile_module(name: str, source: bytes, architecture: str, line_numbers: bool = True) -> bytes:
    """Return a module's .mpy. Tracebacks will give `name` as its file.

    The level of optimisation that drops the line numbers drops each `assert` too.
    """
    with tempfile.TemporaryDirectory() as scratch:
        # Relative names keep mpy-cross away from folder names outside Windows' code page.
        Path(scratch, "module.py").write_bytes(source.removeprefix(codecs.BOM_UTF8))
        options = [f"-march={architecture}", "-O0" if line_numbers else "-O3", "-s", name]
        options += ["-o", "module.mpy", "module.py"]
        compiler = subprocess.Popen(
            [_mpy_cross(), *options],
            cwd=scratch,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        _, complaint = compiler.communicate()
        if compiler.returncode:
            complaint = complaint.strip().replace("module.py", name)
            raise Problem(f"mpy-cross cannot compile {name}:\n{complaint}")
        return Path(scratch, "module.mpy").read_bytes()
