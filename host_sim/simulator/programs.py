"""Runs one of the owner's programs on a simulated handheld."""

import asyncio
import builtins
import contextlib
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from host_sim.models import BoardModule, NotSimulated, PowerOff, StandIn
from host_sim.models.handheld import Handheld
from host_sim.problem import Problem
from host_sim.shims import asyncio as asyncio_shim

_FOLDER = "/programs/"
_LARGEST_BYTES = 1 << 20
_OPCODES, _OPCODES_US = 800, 1000  # About what a board takes, so that a busy loop lets time pass.
_RANDOM = ("choice", "getrandbits", "randint", "random", "randrange", "seed", "uniform")


@contextlib.contextmanager
def installed(handheld: Handheld, path: Path) -> Iterator[None]:
    """Within this, the handheld starts with the program, which can import its neighbours."""
    if not path.is_file():
        raise Problem(f"There is no file {path}.")
    if path.stat().st_size > _LARGEST_BYTES:
        raise Problem(f"{path} is over 1 MiB, which is more than any board could run.")
    handheld.own_program = _FOLDER + path.name
    handheld.files.contents[handheld.own_program] = path.read_bytes()
    handheld.more_modules = _modules(handheld)
    folder, tracer, ask = str(path.resolve().parent), sys.gettrace(), builtins.input
    neighbours = {str(file) for file in Path(folder).glob("*.py")}
    sys.path.append(folder)
    sys._getframe().f_trace_opcodes = True  # Python 3.12 reports none unless one frame has asked.
    sys.settrace(_Pacer(handheld, {handheld.own_program, *neighbours}).on_call)
    builtins.input = _no_input
    try:
        yield
    finally:
        sys.settrace(tracer)
        sys.path.remove(folder)
        builtins.input = ask


def _no_input(prompt: object = "") -> str:
    raise NotSimulated("input()")


def _modules(handheld: Handheld) -> dict[str, Any]:
    clock = handheld.clock
    generator = random.Random(handheld.urandom(8))  # So that --seed repeats a run.
    chance = StandIn(None, **{name: getattr(generator, name) for name in _RANDOM})
    additions = asyncio_shim.additions(clock, handheld.print_exception)
    lacking = "ThreadSafeFlag StreamReader StreamWriter open_connection start_server"
    tasks = BoardModule("asyncio", lacking, asyncio, **additions)
    return {"random": chance, "urandom": chance, "asyncio": tasks, "uasyncio": tasks}


class _Pacer:
    """Lets time pass as the program runs. Otherwise only waiting takes any."""

    def __init__(self, handheld: Handheld, files: set[str]) -> None:
        self._clock = handheld.clock
        self._files = files
        self._opcodes = 0

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in self._files:
            return None
        previous = -1

        def on_opcode(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal previous
            if event == "opcode":
                self._step(is_loop=frame.f_lasti <= previous)
                previous = frame.f_lasti
            return on_opcode

        # A loop may stay on one line. From Python 3.13, `f_trace` must be set before this is.
        frame.f_trace = on_opcode
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return on_opcode

    def _step(self, is_loop: bool) -> None:
        """A program may catch anything, so it is stopped between two turns of a loop."""
        self._opcodes += 1
        if not self._clock.powered:
            if is_loop:
                raise PowerOff
        elif not self._opcodes % _OPCODES:
            with contextlib.suppress(PowerOff):
                self._clock.advance(_OPCODES_US)
