"""A real build and its loader, on MicroPython's unix port with the models for hardware."""

import shutil
from typing import NamedTuple

from host_sim.tools import build
from support.paths import SCENARIOS
from support.player import handheld

SCENARIO = SCENARIOS / "packed.py"
MAIN = "exec(open('/main.py').read())"


class Run(NamedTuple):
    lines: list[str]
    operations: int  # Erases and writes below the saves.


class Board:
    """Keeps its spare flash from run to run. Its files are those of the last `copy`."""

    def __init__(self, micropython, folder):
        self._micropython, self._folder = micropython, folder
        self.flash = folder.with_suffix(".flash")
        self.flash.touch()
        number = int(micropython("-c", "import sys; print(sys.implementation._mpy >> 10 & 15)"))
        self._architecture = {1: "x86", 2: "x64"}[number]

    def game(self, chip="samd"):
        return build.Firmware.compile(chip, self._architecture)

    def copy(self, tree=None, more=None):
        shutil.rmtree(self._folder, ignore_errors=True)
        return self.add((tree or self.game().files_to_copy()) | (more or {}))

    def add(self, tree):
        for path, data in tree.items():
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / path).write_bytes(data)
        return self

    def paths(self):
        return {path.relative_to(self._folder).as_posix() for path in self._folder.rglob("*")}

    def load(self, program, prepare="pass", board=None, setup=""):
        """Write what the scenario is to run, and return the folder to give it."""
        (self._folder / "program.py").write_text(program)
        made = handheld(board)
        wiring = f"wiring, chip = {made.wiring}, {made.chip!r}\ndef prepare(h): {prepare}\n"
        (self._folder / "setup.py").write_text(wiring + setup)
        return self._folder

    def run(self, program=MAIN, prepare="pass", board=None, setup="", heap="64M"):
        self.load(program, prepare, board, setup)
        *lines, operations = self._micropython(
            "-X", f"heapsize={heap}", SCENARIO, self._folder
        ).splitlines()
        assert operations.isdigit(), "\n".join([*lines, operations])
        return Run(lines, int(operations))
