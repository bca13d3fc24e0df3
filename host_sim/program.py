"""One of the owner's programs, as a file or a folder on this computer."""

import os
import traceback
from collections.abc import Iterable
from pathlib import Path

from host_sim import userdata
from host_sim.problem import Problem

LARGEST_BYTES = 1 << 20  # This is more than any board could run.
MAIN = "main.py"

Frame = tuple[str, int, str, str]  # A line of a traceback: its file, number, function and source.


class Program:
    """`file` is the one that it starts from: the path that was given, or that folder's main.py.

    On a board that file is `board_path`, and what lies beside it here is in `board_folder`.
    """

    def __init__(self, path: Path) -> None:
        self.file = file = path / MAIN if path.is_dir() else path
        if file.name == MAIN and file.parent.is_dir():
            names = os.listdir(file.parent)  # A board minds the case, even where a laptop does not.
            sources = [name for name in names if name.lower().endswith(".py")]
            if sources and MAIN not in names:
                raise Problem(no_main(str(file.parent), sources))
        if not file.is_file():
            raise Problem(f"There is no file {file}.")
        if file.stat().st_size > LARGEST_BYTES:
            raise Problem(f"{file} is over 1 MiB, which is more than any board could run.")
        self.folder = file.parent.resolve()
        self.source = userdata.read_text(file).encode()
        self.board_folder = f"/programs/{self.folder.name}" if file.name == MAIN else "/programs"
        self.board_path = f"{self.board_folder}/{file.name}"


def no_main(program: str, sources: list[str]) -> str:
    """Return what to say of a program's folder that has these sources, but no main.py."""
    likely = [name for name in sources if name.lower() == MAIN] or sources
    start = likely[0] if len(likely) == 1 else "the file that starts it"
    return f"{program} has no main.py, so a board does not list it. Rename {start} to main.py."


def describe_error(frames: Iterable[Frame], cause: str) -> str:
    """Return a traceback of the program's own lines, in the form that Python gives one."""
    lines = traceback.format_list(list(frames))
    return "".join(["Traceback (most recent call last):\n", *lines] if lines else []) + cause
