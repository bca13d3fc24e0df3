"""Compiles the firmware into the tree of files that a board runs."""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from host_sim.models.seam import firmware_folder
from host_sim.problem import Problem
from host_sim.wiring import boardfile, cf2

Tree = dict[str, bytes]  # Contents by path, such as "lib/app.mpy".

MARK = b"arcade2048"  # In main.py's first line, and in the source name inside each .mpy.
_ARCHITECTURES = {"samd": "armv7emsp", "rp2": "armv6m"}
_ONLY_FOR = {"nvm": "samd", "pico": "rp2", "savefile": "rp2"}


def module_names() -> list[str]:
    """Return the firmware's modules, for all ports."""
    return sorted(path.stem for path in Path(firmware_folder(), "lib").glob("*.py"))


def compile_tree(port: str, overrides: cf2.Table | None = None) -> Tree:
    """Return the files for a port, with a board.json if there are `overrides`. main.py is last."""
    firmware = Path(firmware_folder())
    tree: Tree = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in module_names():
            if _ONLY_FOR.get(name, port) == port:
                tree[f"lib/{name}.mpy"] = _compile(firmware / "lib" / f"{name}.py", port, scratch)
    if overrides is not None:
        tree["board.json"] = boardfile.plain(overrides)
    # Read as text, so that a checkout with Windows line ends gives the same bytes.
    tree["main.py"] = (firmware / "main.py").read_text(encoding="utf-8").encode()
    return tree


def _compile(source: Path, port: str, scratch: str) -> bytes:
    target = Path(scratch, "module.mpy")
    options = [f"-march={_ARCHITECTURES[port]}", "-s", f"{MARK.decode()}/{source.name}"]
    # Relative names keep mpy-cross away from folder names outside Windows' code page.
    Path(scratch, "module.py").write_bytes(source.read_bytes())
    compiler = mpy_cross.run(
        *options, "-o", target.name, "module.py", cwd=scratch, stderr=subprocess.PIPE, text=True
    )
    _, complaint = compiler.communicate()
    if compiler.returncode:
        raise Problem(f"mpy-cross cannot compile {source}:\n{complaint.strip()}")
    return target.read_bytes()


def is_ours(path: str, data: bytes) -> bool:
    """Return whether some build made this file. The start of a .mpy is enough to tell."""
    if path == "board.json":
        table = boardfile.read_plain(data)
        return table is not None and data == boardfile.plain(table)
    if path == "main.py":
        return data.startswith(b"# " + MARK)
    name = path.removeprefix("lib/").removesuffix(".mpy")
    return path == f"lib/{name}.mpy" and MARK + f"/{name}.py".encode() in data[:64]


def write_tree(tree: Tree, out: Path) -> list[str]:
    """Write the tree, and remove what earlier builds left. Returns the other things in `out`."""
    found = [path for folder in (out, out / "lib") if folder.is_dir() for path in folder.iterdir()]
    ours, others = [], []
    for path in found:
        name = path.relative_to(out).as_posix()
        small_file = path.is_file() and not path.is_symlink() and path.stat().st_size < 1 << 16
        if small_file and is_ours(name, path.read_bytes()):
            ours.append(path)
        elif name in tree or (name == "lib" and not path.is_dir()):
            raise Problem(f"{path} is in the way and is not ours. Move it, or use another --out.")
        elif name != "lib":
            others.append(name)
    (out / "lib").mkdir(parents=True, exist_ok=True)
    for path in ours:
        path.unlink()
    for name, data in tree.items():
        (out / name).write_bytes(data)
    return sorted(others)
