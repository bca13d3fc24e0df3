"""Runs one of the owner's programs on a simulated handheld."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

from host_sim.models.handheld import Handheld
from host_sim.program import Program
from host_sim.simulator.interpreter import Check, Interpreter
from host_sim.simulator.neighbours import Neighbours


@contextlib.contextmanager
def installed(handheld: Handheld, path: Path, check: Check | None = None) -> Iterator[None]:
    """Within this, the handheld starts with the program, and has the files beside it.

    `path` is a file, or a folder with a main.py. `check` is given the program now, and each
    of its modules as that is imported.
    """
    program, files = Program(path), handheld.files
    if check and b"\0" not in program.source:  # The interpreter has a clearer message for that.
        check(program.board_path, program.source)
    files.contents[program.board_path] = program.source
    before = handheld.own_program, handheld.make_seam, files.on_use
    handheld.own_program = program.board_path
    handheld.make_seam = functools.partial(Interpreter, handheld, check=check)
    files.on_use = Neighbours(files, program.folder, program.board_folder).bring
    try:
        yield
    finally:
        handheld.own_program, handheld.make_seam, files.on_use = before
