"""Gathers the owner's programs for a bundle, as the files that they are on a board."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from host_sim import userdata
from host_sim.models.seam import Seam
from host_sim.problem import Problem
from host_sim.program import LARGEST_BYTES, MAIN, Program
from host_sim.tools.build import compiler, imports, languages, trial
from host_sim.tools.build.firmware import Firmware, Tree

FOLDER = "programs"


def gather(paths: Sequence[Path], firmware: Firmware, most_bytes: int) -> Tree:
    """Return the files of these programs, each checked. Each path is a file or a folder."""
    programs = [_program(path) for path in paths]
    listed = [path.name if path.is_dir() else path.stem for path in programs]
    tree: Tree = {}
    sources: Tree = {}  # By the same paths, but empty for any file that is not source.
    architecture = firmware.architecture
    for program, name in zip(programs, listed, strict=True):
        if listed.count(name) > 1:
            raise Problem(f"Two of the programs are called {name}. Rename one, or leave it out.")
        for file in _files(program):
            board_path = f"{FOLDER}/{file.relative_to(program.parent).as_posix()}"
            is_compiled = program.is_dir() and _is_wanted_compiled(file)
            room = LARGEST_BYTES if is_compiled else most_bytes - sum(map(len, tree.values()))
            if file.stat().st_size > room:
                raise Problem(
                    f"{file} takes the programs past {most_bytes} bytes, which is the whole of the"
                    " board's filesystem. Leave out what the programs do not need."
                )
            data = _checked(file, architecture)
            sources[board_path] = data if file.suffix.lower() == ".py" else b""
            if is_compiled:  # The .mpy that is there may be older than its source.
                data = compiler.compile_module(f"/{board_path}", data, architecture)
                board_path = board_path.removesuffix(".py") + ".mpy"
            tree[board_path] = data
    for path in paths:
        _check_imports(Program(path), sources, trial.stand_in(firmware.chip).power_on())
    for fault in languages.unreadable_names(listed):
        print(f"Warning: {fault}")
    return tree


def _program(path: Path) -> Path:
    """Return the file or the folder that goes into /programs. A main.py stands for its folder."""
    file = Program(path).file
    program = file.parent.resolve() if file.name == MAIN else file
    if program.name.startswith(".") or file.suffix.lower() != ".py":
        raise Problem(
            f"The handheld would not list {program}. A program is a .py file, or a folder with a"
            " main.py, and its name does not begin with a dot."
        )
    if not file.stat().st_size:
        raise Problem(f"{file} is empty, so it would do nothing. Save it, and try again.")
    return program


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir()):
        has_source = entry.suffix == ".mpy" and entry.with_suffix(".py").is_file()
        if not (has_source or userdata.is_litter(entry.name)):
            yield from _files(entry)


def _is_wanted_compiled(file: Path) -> bool:
    """The simulator needs a module's source, and a .mpy beside that is meant for the board."""
    return file.suffix == ".py" and file.name != MAIN and file.with_suffix(".mpy").is_file()


def _checked(file: Path, architecture: str) -> bytes:
    """Return a file's contents. Source must compile, and loses any byte-order mark."""
    if file.suffix.lower() != ".py":
        return file.read_bytes()
    source = userdata.read_text(file).encode()
    compiler.compile_module(file.name, source, architecture)
    return source


def _check_imports(program: Program, sources: Tree, seam: Seam) -> None:
    """Raise `Problem` for an import that would fail, in a program or in a module that it uses."""
    folder = program.board_folder.removeprefix("/")
    used = [f"{folder}/{program.file.name}"]
    for path in used:  # It grows as the program's own modules are found.
        for line, module, statement in imports.statements(sources[path]):
            pattern = re.escape(f"{folder}/{module}") + r"(/.*|\.m?py)"
            if own := [each for each in sources if re.fullmatch(pattern, each)]:
                used += [each for each in own if each not in used]
            elif (program.folder / f"{module}.py").is_file():
                raise Problem(
                    f"{program.file} imports {module}.py, which would be left behind. Put both in a"
                    f" folder, with {program.file.name} as its main.py, and give that folder."
                )
            elif cause := imports.failure(seam, statement):
                raise Problem(f"/{path}, line {line}, would fail on the board: {cause}")
