"""The tree of files that `arcade2048 build` writes, and how to know such files again."""

import re
import secrets
from pathlib import Path

from host_sim.problem import Problem
from host_sim.tools.build import firmware, image, languages
from host_sim.tools.build.firmware import FOLDER, LANGUAGE_FILE, MARK, UPDATE, Tree
from host_sim.wiring import boardfile, cf2

DEFAULT_BUNDLE = Path("build", "arcade2048.uf2")
# How any release's stub begins: the header of a .mpy, its file's name, "*", and the loader's.
_STUB = re.compile(rb"M\x06.{4}\x0b\x0f\n_pack\0", re.DOTALL)
_LARGEST_OF_OURS = 1 << 20


def with_pins(tree: Tree, overrides: cf2.Table | None) -> Tree:
    """Return a tree with a board.json added, if there are `overrides`."""
    pins = {} if overrides is None else {"board.json": boardfile.plain(overrides)}
    return firmware.in_copying_order(tree | pins)


def with_language(tree: Tree, code: str | None) -> Tree:
    """Return a tree with a file added that asks for a language, if there is a `code`.

    The game obeys each request once, and tells them apart by a random stamp.
    """
    request = (
        {LANGUAGE_FILE: f"{languages.resolve(code)} {secrets.token_hex(2)}".encode()}
        if code
        else {}
    )
    return firmware.in_copying_order(tree | request)


def is_update(path: str) -> bool:
    """Return whether a file or folder is part of a copy that an RP2040 has not moved into place."""
    return path.split("/")[0] in (UPDATE, firmware.UPDATES_HEADER)


def is_ours(path: str, data: bytes) -> bool:
    """Return whether some build made this file. Only board.json needs more than its start."""
    if path == "board.json":
        table = boardfile.read_plain(data)
        return table is not None and data == boardfile.plain(table)
    if path in (LANGUAGE_FILE, image.HEADER_FILE) or is_update(path):
        return True
    if path == "main.py":
        return data.startswith(b"# " + MARK)
    if re.fullmatch(rf"pack2048\.\d\d+|{FOLDER}/(BUILD|main\.py)", path):
        return True
    if path.startswith(f"{FOLDER}/"):
        return path.endswith(".mpy") and MARK + b"/" in data[:24]
    name = path.removeprefix("lib/").removesuffix(".mpy")
    signed = MARK + f"/{name}.py".encode(errors="replace") in data[:64]
    # An empty file holds nothing of anyone's.
    return path == f"lib/{name}.mpy" and (signed or not data or bool(_STUB.match(data)))


def write_tree(tree: Tree, out: Path) -> list[str]:
    """Write the tree, and remove what earlier builds left. Returns the other things in `out`."""
    folders = {str(parent) for path in tree for parent in Path(path).parents}
    inside = [path for top in (FOLDER, UPDATE) for path in (out / top).rglob("*")]
    found = [path for top in (out, out / "lib") if top.is_dir() for path in top.iterdir()] + inside
    ours, others = [], []
    for path in found:
        name = path.relative_to(out).as_posix()
        plain = path.is_file() and not path.is_symlink() and path.stat().st_size < _LARGEST_OF_OURS
        is_needed_folder = str(Path(name)) in folders
        if path.is_dir() and (is_needed_folder or name.split("/")[0] in (FOLDER, UPDATE)):
            continue
        if plain and is_ours(name, path.read_bytes()):
            ours.append(path)
        elif name in tree or is_needed_folder:
            raise Problem(f"{path} is in the way and is not ours. Move it, or use another --out.")
        else:
            others.append(name)
    for path in ours:
        path.unlink()
    for path in sorted([out / FOLDER, out / UPDATE, *inside], reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    for name, data in tree.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    return sorted(others)
