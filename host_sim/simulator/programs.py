"""Runs one of the owner's programs on a simulated handheld."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

from host_sim import userdata
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.simulator.interpreter import Check, Interpreter
from host_sim.simulator.neighbours import LARGEST_BYTES, Neighbours

_FOLDER = "/programs"
_MAIN = "main.py"


@contextlib.contextmanager
def installed(handheld: Handheld, path: Path, check: Check | None = None) -> Iterator[None]:
    """Within this, the handheld starts with the program, and has the files beside it.

    `path` is a file, or a folder with a main.py. `check` is given the program now, and each
    of its modules as that is imported.
    """
    path = userdata.program_file(path)
    if path.stat().st_size > LARGEST_BYTES:
        raise Problem(f"{path} is over 1 MiB, which is more than any board could run.")
    laptop, source = path.resolve().parent, userdata.read_text(path).encode()
    board = f"{_FOLDER}/{laptop.name}" if path.name == _MAIN else _FOLDER
    program, files = f"{board}/{path.name}", handheld.files
    if check and b"\0" not in source:  # The interpreter has a clearer message for that.
        check(program, source)
    files.contents[program] = source
    before = handheld.own_program, handheld.make_seam, files.on_use
    handheld.own_program = program
    handheld.make_seam = functools.partial(Interpreter, handheld, check=check)
    files.on_use = Neighbours(files, laptop, board).bring
    try:
        yield
    finally:
        handheld.own_program, handheld.make_seam, files.on_use = before
