"""Turns the firmware into the tree of files that a board runs. docs/design.md describes it."""

import re
from dataclasses import dataclass
from pathlib import Path

from host_sim.problem import Problem
from host_sim.tools.build import compiler, pack, room
from host_sim.wiring import boardfile, cf2

Tree = dict[str, bytes]  # Contents by path, such as "lib/hardware.mpy".

MARK = b"arcade2048"  # In main.py's first line, and in the source name inside a .mpy.
LOADER = "lib/_pack.mpy"  # It sorts first, so that any stub that is copied can import it.
_MAIN = b"""# arcade2048: the real main.py is in the pack.
import sys

sys.path.insert(0, "/lib")
import _pack

_pack.claim()
import main
"""
_ARCHITECTURES = {"samd": "armv7emsp", "rp2": "armv6m"}
_ONLY_FOR = {
    "hardware/dac": "samd",
    "hardware/flash": "samd",
    "hardware/supply": "samd",
    "saves/journal": "samd",
    "hardware/rp2": "rp2",
    "saves/savefile": "rp2",
}
_OWNERS_FILES = {"board.json": 600, "boot.py": 256}  # Room is always left for these sizes.
_TOO_MUCH = 1 << 16

# Each module of the first release was a file in /lib, and they filled a SAMD51. `mpremote cp`
# deletes nothing, so the build frees their blocks with empty files of the same names.
_FIRST_RELEASE = (
    "app board2048 buzzer console dpad font game hardware hint lcd menu nvm pages paint pinmap"
    " pixels progress saves stage view weights"
)
# /lib has room for only a few stubs more. These packages are reached by way of the others.
_WITHOUT_STUBS = {"game", "hint", "saves", "view", "main"}


@dataclass(frozen=True)
class Build:
    tree: Tree
    room_left: int | None  # Bytes of compiled code that would still fit; None if there is no limit.


def module_names() -> list[str]:
    """Return the firmware's top-level modules and packages, for all ports."""
    return sorted({name.split("/")[0] for name in compiler.sources()} - {"main"})


def compile_tree(port: str, overrides: cf2.Table | None = None) -> Tree:
    """Return the files for a port, with a board.json if there are `overrides`."""
    return make(port, overrides).tree


def make(port: str, overrides: cf2.Table | None = None, architecture: str | None = None) -> Build:
    """Build for a port. The files are in the order in which they must be copied, which is sorted.

    Raises `Problem` if they could not be copied over themselves.
    """
    architecture = architecture or _ARCHITECTURES[port]
    sources = compiler.sources()
    loader = sources.pop("_pack")
    sources = {
        name: source
        for name, source in sources.items()
        if _ONLY_FOR.get(name, port) == port and not _is_needless(name, sources)
    }
    early = compiler.start_up_order(sources)
    order = early + sorted(set(sources) - set(early))
    modules = compiler.compile_all({name: sources[name] for name in order}, architecture)
    room_left = None
    tree = _small_files(port, {name.split("/")[0] for name in modules}, architecture)
    if port == "samd":
        sizes = {path: len(data) for path, data in tree.items()} | _OWNERS_FILES
        sizes[LOADER] = len(_loader(loader, pack.lay_out(modules), architecture))
        modules, room_left = _squeeze(modules, early, _capacity(sizes))
    packed = pack.lay_out(modules)
    tree |= {LOADER: _loader(loader, packed, architecture)} | packed.parts()
    if overrides is not None:
        tree["board.json"] = boardfile.plain(overrides)
    return Build(dict(sorted(tree.items())), room_left)


def _is_needless(name: str, sources: dict[str, bytes]) -> bool:
    package, _, module = name.rpartition("/")
    has_more = any(other != name and other.startswith(package + "/") for other in sources)
    return module == "__init__" and has_more and compiler.is_only_a_docstring(sources[name])


def _loader(source: bytes, packed: pack.Pack, architecture: str) -> bytes:
    source += f"\nmount({packed.index_bytes}, {packed.build})\n".encode()
    return compiler.compile_module(f"{MARK.decode()}/_pack.py", source, architecture)


def _stub(architecture: str = _ARCHITECTURES["samd"]) -> bytes:
    """Return a module that only mounts the pack. It is plain bytecode, the same for any chip."""
    return compiler.compile_module("*", b"import _pack", architecture)


def _small_files(port: str, names: set[str], architecture: str) -> Tree:
    emptied = _FIRST_RELEASE.split() + (["pico", "savefile"] if port == "rp2" else [])
    tree = {f"lib/{name}.mpy": b"" for name in emptied}
    tree |= {f"lib/{name}.mpy": _stub(architecture) for name in names - _WITHOUT_STUBS}
    return tree | {"main.py": _MAIN}


def _capacity(sizes: dict[str, int]) -> int:
    """Return the longest pack that can be updated in place beside files of these sizes."""
    fits, too_long = 0, _TOO_MUCH
    while too_long - fits > 1:
        length = (fits + too_long) // 2
        parts = {path: len(data) for path, data in pack.Pack(bytes(length), 0, 0).parts().items()}
        if room.blocks_to_update(sizes | parts) <= room.BLOCK_COUNT:
            fits = length
        else:
            too_long = length
    return fits


def _squeeze(
    modules: dict[str, bytes], early: list[str], capacity: int
) -> tuple[dict[str, bytes], int]:
    """Deflate the late modules, and as few early ones as will do: each KiB costs 5 ms.

    Returns the modules, and the room that deflating them all would leave.
    """
    deflated = {name: pack.deflate(module) for name, module in modules.items()}
    room_left = capacity - len(pack.lay_out(deflated).stream)
    if room_left < 0:
        raise Problem(
            f"The firmware is {-room_left} bytes too large for a SAMD51, even compressed."
            " Remove some code or data. Comments, docstrings and annotations take no room."
        )
    stored = deflated | {name: modules[name] for name in early}
    plain = sorted(early, key=lambda name: len(deflated[name]) / len(modules[name]))
    while (excess := len(pack.lay_out(stored).stream) - capacity) > 0:
        # The smallest module that would be enough, or else the one that shrinks the most.
        enough = [name for name in plain if len(modules[name]) - len(deflated[name]) >= excess]
        name = min(enough, key=lambda name: len(modules[name]), default=plain[0])
        stored[name] = deflated[name]
        plain.remove(name)
    return stored, room_left


def is_ours(path: str, data: bytes) -> bool:
    """Return whether some build made this file. Only board.json needs more than its start."""
    if path == "board.json":
        table = boardfile.read_plain(data)
        return table is not None and data == boardfile.plain(table)
    if path == "main.py":
        return data.startswith(b"# " + MARK)
    if re.fullmatch(r"pack2048\.\d\d+", path):
        return True
    name = path.removeprefix("lib/").removesuffix(".mpy")
    signed = MARK + f"/{name}.py".encode(errors="replace") in data[:64]
    return path == f"lib/{name}.mpy" and (signed or data in (b"", _stub()))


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
