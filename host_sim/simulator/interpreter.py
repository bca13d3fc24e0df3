"""Runs source as a board would, with built-ins and modules that are all its own.

The game needs none of this. A program may use any name, and so must never meet CPython's.
"""

import __future__

import ast
import functools
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from host_sim.models import NotSimulated
from host_sim.models.handheld import Handheld
from host_sim.models.modules import GAME_FOLDER, on_laptop
from host_sim.models.seam import Seam
from host_sim.problem import Problem
from host_sim.shims import micropython, pointers, streams
from host_sim.simulator import library, stack
from host_sim.simulator.imports import Importer
from host_sim.simulator.pacing import Pacer, add_charges
from host_sim.simulator.slips import Slips

# Compiles a file's source by its name, as a board would. It raises `Problem` if it cannot.
Check = Callable[[str, bytes], object]

_NUL_REMEDY = "Delete it, or if the file is in UTF-16, save it as UTF-8."
_DRIVERS = ("hardware", "screen")  # These take time, as a program does. The game takes none.


class Interpreter(Seam):
    """Gives code the board's imports and built-ins. Unlike `Seam`, it leaves CPython's alone."""

    def __init__(
        self,
        handheld: Handheld,
        stand_ins: dict[str, Any],
        board_open: Callable[..., Any],
        check: Check | None = None,
        paced: bool = True,
    ) -> None:
        """Unless it is `paced`, the drivers take no time, and the simulation is quicker."""
        self._open_file, self._check, self._is_paced = board_open, check, paced
        pacer, memory = Pacer(handheld.clock), pointers.AddressSpace()
        built_in = library.modules(handheld, stand_ins, board_open, pacer.spend, memory)
        self._errors, self._slips = handheld.errors, Slips(handheld.files)
        frame_class = built_in["framebuf"].FrameBuffer
        frame_class._watch_drawing = lambda frame, colour: self._slips.check_colour(colour)
        system = built_in["sys"]
        self._import = Importer(handheld.files, built_in, lambda: system.path, self._execute)
        self.modules = system.modules = self._import.modules
        system.path = [GAME_FOLDER, "", ".frozen", "/lib", GAME_FOLDER]  # As the loader leaves it.
        built_in["builtins"] = ModuleType("builtins")
        self._builtins = vars(built_in["builtins"])
        self._builtins |= library.built_ins() | pacer.builtins | memory.casts
        self._builtins.update(
            __check_depth__=functools.partial(stack.check_depth, handheld.chip),
            __import__=self._import,
            compile=self._compile,
            const=micropython.const,
            exec=self._exec,
            input=_no_input,
            open=board_open,
            print=streams.print_,
            micropython=built_in["micropython"],  # The board's compiler knows it with no import.
        )

    def __enter__(self) -> "Interpreter":
        return self

    def __exit__(self, *error: object) -> None:
        if not self._errors:  # An error may have kept the program from its `show`.
            self._slips.finish()

    def swap(self) -> None:
        pass

    def load(self, name: str) -> Any:
        self._import(name)
        return self.modules[name]

    def run(self, source: str | bytes) -> None:
        self._exec(compile(source, "main.py", "exec"), {"__name__": "__main__"})

    def _execute(self, path: str, module: ModuleType) -> None:
        """Run a module's file."""
        if ours := on_laptop(path):
            module.__file__ = ours
            vars(module).update(micropython.CASTS)  # These casts are quicker than a program's.
            if self._is_paced and module.__name__.partition(".")[0] in _DRIVERS:
                code = _paced(Path(ours).read_text("utf-8"), ours)
            else:
                code = SourceFileLoader(module.__name__, ours).get_code(module.__name__)
        else:
            module.__file__ = path
            with self._open_file(path, "rb") as file:
                code = self._compile(file.read(), path, "exec")
        self._exec(code, vars(module))
        if ours and module.__name__ == "screen":
            self._slips.watch(module.Screen)

    def _compile(self, source: str | bytes, path: str, mode: str) -> Any:
        try:
            text = source if isinstance(source, str) else source.decode()
        except UnicodeDecodeError:
            raise ValueError(f"{path} must be saved as UTF-8") from None
        if "\0" in text:  # CPython refuses one anywhere, and MicroPython outside a comment.
            line = text.count("\n", 0, text.index("\0")) + 1
            raise SyntaxError(f"{path}, line {line}, has a NUL byte. {_NUL_REMEDY}")
        if mode != "exec":
            return compile(text, path, mode)
        if self._check and path.endswith(".py"):
            try:
                self._check(path, text.encode())
            except Problem as problem:
                raise SyntaxError(str(problem)) from None
        return _paced(text, path)

    def _exec(self, code: Any, globals: dict[str, Any] | None = None, locals: Any = None) -> None:
        if globals is None:
            caller = sys._getframe(1)
            globals, locals = caller.f_globals, caller.f_locals
        if not isinstance(code, CodeType):
            code = self._compile(code, "<string>", "exec")
        globals["__builtins__"] = self._builtins
        exec(code, globals, locals)


def _paced(text: str, path: str) -> Any:
    tree = ast.parse(text, path)
    add_charges(tree)
    stack.add_checks(tree)
    # MicroPython never evaluates annotations.
    return compile(tree, path, "exec", __future__.annotations.compiler_flag)


def _no_input(prompt: object = "") -> str:
    raise NotSimulated("input()")
